package wasm_test

import (
	"context"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/honejit/hone/wasm"
)

func TestShortcutRestoresPreemption(t *testing.T) {
	e := env{t, &wasm.Options{}}
	h := e.formHabit(nil)
	ctx, cancel := context.WithTimeout(e.Context(), 5*time.Millisecond)
	defer cancel()
	signal.Ignore(syscall.SIGURG)
	_, err := h.do(ctx, spin)
	e.is(err, context.DeadlineExceeded)
}
