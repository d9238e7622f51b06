package wasm

import (
	"context"
	"testing"
	"time"

	"github.com/honejit/hone/internal/ssa"
)

func TestRunningGuestGetsFinalAddresses(t *testing.T) {
	module, err := Compile(t.Context(), []byte(`
		(func $leaf) (func $idle) (table funcref (elem $leaf $idle))
		(func (export "spin") (loop (call_indirect (i32.const 0)) (br 0)))`), &Options{Level: O0})
	if err != nil {
		t.Fatal(err)
	}
	in, err := module.Instantiate(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	program, table := module.code.program, in.tables[0]
	stub := table.entry(0)[entryCode]
	for limit := 50 * time.Millisecond; table.entry(0)[entryCode] == stub; limit *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		_, err := in.Func("spin").Call(ctx)
		if cancel(); program.Moves() == 0 && limit > 100*time.Millisecond {
			t.Skip("nothing is compiled on demand here")
		} else if err != context.DeadlineExceeded || limit > time.Minute {
			t.Fatalf("got %v, and the table still has the stub", err)
		}
	}
	for i := range table.Size() {
		if got, want := table.entry(i)[entryCode], program.Address(ssa.Symbol(i)); got != want {
			t.Errorf("element %d has %#x, want %#x", i, got, want)
		}
	}
}
