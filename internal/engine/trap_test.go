package engine

import (
	"context"
	"runtime"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

func TestBacktraces(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant, g guest) {
		other := v.load(t)
		defer other.Close()
		_, err := g.call(t.Context(), nil, "apply", other.address("unreachable"))
		expectTrap(t, err, ssa.TrapUnreachable, "unreachable", "apply")

		_, err = g.call(t.Context(), hostFunc(func(call *Call, _, _, _ uint64) (uint64, error) {
			return 0, call.Trap(ssa.TrapTableBounds)
		}), "apply", other.address("host"))
		expectTrap(t, err, ssa.TrapTableBounds, "host", "apply")

		_, err = g.call(t.Context(), hostFunc(func(call *Call, _, _, _ uint64) (uint64, error) {
			return other.call(call.Context(), nil, "unreachable")
		}), "apply", g.address("host"))
		expectTrap(t, err, ssa.TrapUnreachable, "unreachable", "host", "apply")
		g.expectHealthy(t)
	})
}

func TestEndlessRecursion(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant, g guest) {
		name := "recurse"
		if v.handmade && v.mode == Portable {
			name = "recursePortable"
		}
		for range 2 {
			_, err := g.call(t.Context(), nil, name)
			expectTrap(t, err, ssa.TrapStackOverflow, fullBacktrace(name)...)
		}
		if !v.handmade {
			_, err := g.call(t.Context(), nil, "recurseHuge")
			if trap, ok := err.(*Trap); !ok || trap.Code != ssa.TrapStackOverflow {
				t.Errorf("huge frames: %v", err)
			}
		}
		g.expectHealthy(t)
	})
}

func TestDivisionByZero(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant, g guest) {
		if v.handmade && v.mode != GuardPages {
			t.Skip("the handmade division relies on a signal")
		}
		_, err := g.call(t.Context(), nil, "divide", 1, 0)
		expectTrap(t, err, ssa.TrapDivideByZero, "divide")
	})
}

func guardedMemory(t testing.TB) *native.Memory {
	memory, err := native.NewMemory(1<<16, 1<<20, true)
	check(t, err)
	t.Cleanup(memory.Free)
	return memory
}

func TestGuardPages(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant, g guest) {
		if v.mode != GuardPages {
			t.Skip("needs guard pages")
		}
		memory := guardedMemory(t)
		memory.Bytes()[1<<16-8] = 9
		if got, err := g.call(t.Context(), nil, "load", memory.Address()+1<<16-8); got != 9 || err != nil {
			t.Errorf("the last word: %d, %v", got, err)
		}
		for _, offset := range []uint64{1<<16 - 7, 1 << 16, 1<<32 - 1 + native.MaxUncheckedOffset + 24} {
			_, err := g.call(t.Context(), nil, "load", memory.Address()+offset)
			expectTrap(t, err, ssa.TrapMemoryBounds, "load")
		}
		_, err := g.call(t.Context(), nil, "apply", g.address("load"), memory.Address()+1<<16)
		expectTrap(t, err, ssa.TrapMemoryBounds, "load", "apply")
		check(t, memory.Grow(2<<16))
		if got, err := g.call(t.Context(), nil, "load", memory.Address()+1<<16); got != 0 || err != nil {
			t.Errorf("after growing: %d, %v", got, err)
		}
	})
}

func TestUnforeseenFaultsAreNotTraps(t *testing.T) {
	g, memory := variants[0].load(t), guardedMemory(t)
	for _, test := range []struct {
		function string
		argument uint64
	}{
		{"unrecordedLoad", memory.Address() + 1<<16},
		{"load", 8},       // recorded, but outside every reservation
		{"load", 1 << 63}, // for which the CPU reports no address
		{"unrecordedInstruction", 0},
		{"unrecordedTrap", 0},
	} {
		value := recovered(func() { _, _ = g.call(t.Context(), nil, test.function, test.argument) })
		if fault, ok := value.(*Fault); !ok || !slices.Equal(fault.Backtrace, []string{test.function}) {
			t.Errorf("%s(%#x) recovered %v, want a fault", test.function, test.argument, value)
		}
	}
	g.expectHealthy(t)
}

var (
	nilPointer *uint64
	zero       uint64
)

func TestGoFaultsStillPanic(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		dereference := hostFunc(func(*Call, uint64, uint64, uint64) (uint64, error) { return *nilPointer, nil })
		for i, fault := range []func(){
			func() { *nilPointer = 1 },
			func() { zero = 1 / zero },
			func() { _, _ = g.call(t.Context(), dereference, "host") },
		} {
			if _, ok := recovered(fault).(runtime.Error); !ok {
				t.Errorf("fault %d did not panic with a runtime error", i)
			}
		}
		g.expectHealthy(t)
	})
}

func BenchmarkMemoryTrap(b *testing.B) {
	g, memory := variants[0].load(b), guardedMemory(b)
	for b.Loop() {
		_, _ = g.call(context.Background(), nil, "load", memory.Address()+1<<16)
	}
}
