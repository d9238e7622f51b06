package engine

import (
	"context"
	"runtime"
	"sync"
	"testing"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// calling is a unit whose first function calls the second from every alignment, and whose third returns the address of that.
type calling struct{ endless }

const (
	caller ssa.Symbol = iota
	callee
	pointer
)

func (calling) NumFuncs() int { return 3 }

func (calling) NewTranslator() compile.Translator {
	return func(symbol ssa.Symbol, f *ssa.Func) error {
		f.Reset("", &ssa.Signature{Results: []ssa.Type{word}}, word)
		var b ssa.Builder
		b.Start(f)
		b.Emit(ssa.Inst{Op: ssa.OpPoll})
		for i := 0; i < 8 && symbol == caller; i++ {
			b.Call(callee, f.Signature, nil, nil)
		}
		result := b.Const(word, 0)
		if symbol == pointer {
			result = b.SymbolAddr(callee)
		}
		b.Return(result)
		return nil
	}
}

// lazily returns a program of calling without tiers, and its linker.
func lazily(t *testing.T) (guest, *lazyCode) {
	program := CompileLazily(calling{}, Choose(Portable), compile.Options{Level: compile.O0})
	if program == nil {
		t.Skip("nothing is compiled on demand here")
	}
	t.Cleanup(program.Close)
	return guest{program, []string{"caller", "callee", "pointer"}}, program.code.Load().lazy
}

func TestRunningCallsAreAllRedirected(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("elsewhere calls may keep going through stubs, on an emulator too")
	}
	for range 10 {
		g, l := lazily(t)
		ctx, cancel := context.WithCancel(t.Context())
		var callers sync.WaitGroup
		for range 2 {
			callers.Go(func() {
				for err := error(nil); err == nil; {
					_, err = g.call(ctx, nil, "caller")
				}
			})
		}
		eventually(t, "the calls are redirected", func() bool {
			l.mu.RLock()
			defer l.mu.RUnlock()
			return l.links[callee].final != 0 && len(l.due) == 0
		})
		cancel()
		callers.Wait()

		for _, call := range l.waiting {
			end := l.start + uint64(call.reference) + 4
			if to := end + uint64(*native.Variable[int32](end - 4)); to != g.address("callee") {
				t.Errorf("the call that ends at %#x leads to %#x, want %#x", end, to, g.address("callee"))
			}
		}
		if len(l.waiting) != 8 {
			t.Fatalf("%d calls waited, want 8", len(l.waiting))
		}
	}
}

func TestAddressMovesUnlessCodeComparesIt(t *testing.T) {
	for _, order := range [][]string{{"callee", "pointer"}, {"pointer", "callee"}} {
		g, _ := lazily(t)
		stub := g.address("callee")
		for _, name := range order {
			_, err := g.call(t.Context(), nil, name)
			check(t, err)
		}
		got, err := g.call(t.Context(), nil, "pointer")
		if moved := got != stub; got != g.address("callee") || moved != (order[0] == "callee") || err != nil {
			t.Errorf("after %v, code has %#x and Go %#x for the stub at %#x: %v", order, got, g.address("callee"), stub, err)
		}
	}
}

func TestCallsReachAcrossAHeap(t *testing.T) {
	g, l := lazily(t)
	const gap = native.PointerSize * native.PointerSize << 22 // twice the reach of a call on either Arm
	heap, err := native.NewCodeHeap(len(l.links), 2*gap)
	check(t, err)
	heap.Add(nil, gap)
	far := &Program{mode: g.mode}
	far.install(heap, calling{}, compile.Options{})
	defer far.Close()
	_, err = guest{far, g.names}.call(t.Context(), nil, "caller")
	check(t, err)
}
