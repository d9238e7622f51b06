package wasm_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/honejit/hone/wasm"
)

// The background optimizes the function, and redirects its calls, while they run
// as fast as they can. The stores in front move the calls over every alignment.
func TestCallsAreRedirectedWhileTheyRun(t *testing.T) {
	rounds := 400
	if testing.Short() {
		rounds = 16
	}
	for round := range rounds {
		source := fmt.Sprintf(`(module (memory 1) (func $f (export "f") %s (call $f) (call $f)))`,
			strings.Repeat("(i32.store8 (i32.const 0) (i32.const 1))", round%8))
		module := must(wasm.Compile(t.Context(), []byte(source), nil))
		instance := must(module.Instantiate(t.Context(), nil))
		_, err := instance.Func("f").Call(t.Context())
		if trap, ok := errors.AsType[*wasm.Trap](err); !ok || trap.Code != wasm.TrapStackOverflow {
			t.Fatalf("got %v, want the stack to overflow", err)
		}
		if err := errors.Join(instance.Close(), module.Close()); err != nil {
			t.Fatal(err)
		}
	}
}
