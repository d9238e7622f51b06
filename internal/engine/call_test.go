package engine

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

const highBit = 1 << (8*native.PointerSize - 1)

var errHost = errors.New("the host failed")

func TestHostCall(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		ctx := t.Context()
		got, err := g.call(ctx, hostFunc(func(call *Call, x, y, z uint64) (uint64, error) {
			if call.Context() != ctx {
				t.Error("the host has the wrong context")
			}
			return x + 10*y + 100*z, nil
		}), "host", highBit, 2, 3)
		if got != highBit+320 || err != nil {
			t.Errorf("got %#x, %v", got, err)
		}

		_, err = g.call(ctx, hostFunc(func(*Call, uint64, uint64, uint64) (uint64, error) { return 0, errHost }), "hostLoop", 5)
		expectError(t, err, errHost)
		g.expectHealthy(t)
	})
}

func TestCallsDoNotAllocate(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		if !native.CanRun() {
			t.Skip("telling goroutines apart allocates here")
		}
		address := g.address("host")
		for _, ctx := range []context.Context{context.Background(), t.Context()} {
			if n := testing.AllocsPerRun(1000, func() { _, _ = g.run(ctx, echo, address, [4]uint64{}) }); n != 0 {
				t.Errorf("%v allocations in a call", n)
			}
		}
	})
}

func deepen(n uint64) uint64 {
	if n == 0 {
		return 0
	}
	return deepen(n-1) + 1
}

func TestHostMovesGoStack(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		total := uint64(0)
		_, err := g.call(t.Context(), hostFunc(func(_ *Call, left, _, _ uint64) (uint64, error) {
			total += deepen(left % 2 * 50_000)
			runtime.GC() // shrinks the stack again
			return 0, nil
		}), "hostLoop", 6)
		if total != 150_000 || err != nil {
			t.Errorf("got %d, %v", total, err)
		}
	})
}

func TestHostPanicsOrExits(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		panicking := hostFunc(func(*Call, uint64, uint64, uint64) (uint64, error) { panic(errHost) })
		enter := func() { _, _ = g.call(t.Context(), panicking, "host") }
		for range 2 * maxDepth {
			if value := recovered(enter); value != errHost {
				t.Fatalf("recovered %v", value)
			}
		}

		calls := 0
		_, err := g.call(t.Context(), hostFunc(func(*Call, uint64, uint64, uint64) (uint64, error) {
			calls++
			return 0, errors.Unwrap(recovered(enter).(error))
		}), "hostLoop", 3)
		if calls != 3 || err != nil {
			t.Errorf("after recovering in the host: %d calls, %v", calls, err)
		}

		var group sync.WaitGroup
		group.Go(func() {
			_, _ = g.call(t.Context(), hostFunc(func(*Call, uint64, uint64, uint64) (uint64, error) {
				runtime.Goexit()
				return 0, nil
			}), "host")
			t.Error("Goexit returned")
		})
		group.Wait()
		g.expectHealthy(t)
	})
}

func TestReentry(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		var triangle hostFunc
		triangle = func(_ *Call, n, _, _ uint64) (uint64, error) {
			if n == 0 {
				runtime.GC()
				return 0, nil
			}
			rest, err := g.call(context.Background(), triangle, "host", n-1)
			return n + rest, err
		}
		if got, err := g.call(t.Context(), triangle, "host", 100); got != 5050 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
		_, err := g.call(t.Context(), triangle, "host", highBit)
		expectTrap(t, err, ssa.TrapStackOverflow, fullBacktrace("host")...)
		g.expectHealthy(t)
	})
}

func TestModesNest(t *testing.T) {
	var guests []guest
	for _, v := range variants {
		if v.available() {
			guests = append(guests, v.load(t))
		}
	}
	var next hostFunc
	next = func(_ *Call, n, _, _ uint64) (uint64, error) {
		g := guests[n%uint64(len(guests))]
		if _, err := g.call(t.Context(), nil, "recurse"); n == 0 || err == nil {
			return 0, nil
		}
		depth, err := g.call(t.Context(), next, "host", n-1)
		return depth + 1, err
	}
	if got, err := next(nil, 12, 0, 0); got != 12 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestThousandsOfGoroutinesInside(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		count := 2000
		if native.PointerSize == 4 {
			count = 150 // as each has a stack
		}
		var inside, finished sync.WaitGroup
		inside.Add(count)
		waiting := hostFunc(func(call *Call, x, _, _ uint64) (uint64, error) {
			inside.Done()
			inside.Wait()
			return g.call(call.Context(), echo, "host", x)
		})
		for i := range uint64(count) {
			finished.Go(func() {
				if got, err := g.call(t.Context(), waiting, "host", i); got != i || err != nil {
					t.Errorf("got %d, %v, want %d", got, err, i)
				}
			})
		}
		finished.Wait()
		eventually(t, "idle threads are freed", func() bool {
			runtime.GC()
			return !threads.sweeping.Load()
		})
		g.expectHealthy(t)
	})
}

func TestClose(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		address := g.address("sum")
		got, err := g.call(t.Context(), hostFunc(func(*Call, uint64, uint64, uint64) (uint64, error) {
			g.Close()
			runtime.GC()
			runtime.GC()
			return 7, nil
		}), "host")
		if got != 7 || err != nil {
			t.Errorf("closed while running: %d, %v", got, err)
		}
		_, err = g.call(t.Context(), nil, "sum")
		expectError(t, err, ErrClosed)
		g.Close()
		expectFreed(t, address)
	})
}

func TestDroppedProgramIsFreed(t *testing.T) {
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) {
			g := v.load(t)
			g.expectHealthy(t)
			expectFreed(t, g.address("sum"))
		})
	}
}

func expectFreed(t *testing.T, address uint64) {
	eventually(t, "the code is freed", func() bool {
		runtime.GC()
		placements.RLock()
		defer placements.RUnlock()
		i := placeBefore(address)
		return i < 0 || !placements.list[i].holds(address)
	})
}

func TestInterpreterTranslatesLazily(t *testing.T) {
	unit := newTextUnit(t, guestSource)
	unit.source = "not IR"
	program, err := Compile(t.Context(), unit, Interpreter, compile.Options{})
	check(t, err)
	if _, err := (guest{program, unit.names}).call(t.Context(), nil, "sum"); err == nil {
		t.Error("the translator's error was lost")
	}
}

func TestHostSeesGuestStack(t *testing.T) {
	unit := newTextUnit(t, `func f(x: i64) -> (i64) {
		slot words: 16 !align=8
		store.i64 [&words], x !no_trap
		_: i64 = call_host &words, 0, 0
		doubled: i64 = load [&words + 8] !no_trap
		return doubled
	}`)
	for mode := range Interpreter + 1 {
		program, err := Compile(t.Context(), unit, Choose(mode), compile.Options{})
		check(t, err)
		got, err := guest{program, unit.names}.call(t.Context(), hostFunc(func(_ *Call, address, _, _ uint64) (uint64, error) {
			words := native.Words(address, 2)
			words[1] = 2 * words[0]
			return 0, nil
		}), "f", 21)
		if got != 42 || err != nil {
			t.Errorf("%v: got %d, %v", mode, got, err)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	eachVariant(b, func(b *testing.B, _ variant, g guest) {
		ctx, address := context.Background(), g.address("sum")
		b.ReportAllocs()
		for b.Loop() {
			_, _ = g.run(ctx, nil, address, [4]uint64{})
		}
	})
}

func BenchmarkHostCall(b *testing.B) {
	eachVariant(b, func(b *testing.B, _ variant, g guest) {
		b.ResetTimer()
		_, err := g.call(context.Background(), echo, "hostLoop", uint64(b.N))
		check(b, err)
	})
}
