package engine

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// endless is a unit whose one function is a loop that never ends.
type endless struct{}

func (endless) NumFuncs() int          { return 1 }
func (endless) Name(ssa.Symbol) string { return "spin" }
func (endless) Size(ssa.Symbol) int    { return 0 }

func (endless) NewTranslator() compile.Translator {
	return func(_ ssa.Symbol, f *ssa.Func) error {
		f.Reset("", &ssa.Signature{}, word)
		var b ssa.Builder
		b.Start(f)
		loop := f.NewBlock()
		b.Jump(loop)
		b.SetBlock(loop)
		b.Emit(ssa.Inst{Op: ssa.OpPoll})
		b.Jump(loop)
		return nil
	}
}

func TestRunningLoopMovesToOptimizedCode(t *testing.T) {
	program := CompileLazily(endless{}, Choose(Portable), compile.Options{})
	if program == nil {
		t.Skip("nothing is compiled on demand here")
	}
	defer program.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	call, err := program.Begin(ctx, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer call.End()

	l := program.code.Load().lazy
	go func() {
		defer cancel()
		for ctx.Err() == nil && !hasContinuation(l) {
			time.Sleep(time.Millisecond)
		}
	}()
	if _, err := call.Run(program.Address(0), 0, 0, 0, 0); err != context.Canceled {
		t.Fatalf("got %v before the loop had a continuation", err)
	}
	if l.links[0].final == 0 {
		t.Error("the function was not optimized")
	}
}

func hasContinuation(l *lazyCode) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.ContainsFunc(l.pieces, func(p piece) bool { return p.continues })
}
