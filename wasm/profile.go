package wasm

import (
	"io"
	"sync"

	"github.com/honejit/hone/internal/engine"
)

// StartCPUProfile samples the call stacks of every guest in the process, those
// that are running already too, until stop is called. That writes them to w for
// "go tool pprof". Time in a host function counts for the guest that called it.
//
// Only one such profile can be taken at a time, but one of [runtime/pprof] may run beside it.
func StartCPUProfile(w io.Writer) (stop func() error, err error) {
	profiler, err := engine.StartProfiler()
	if err != nil {
		return nil, err
	}
	return sync.OnceValue(func() error { return profiler.Stop().Write(w) }), nil
}
