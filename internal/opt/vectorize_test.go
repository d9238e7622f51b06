package opt_test

import (
	"testing"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/testenv"
)

// TestRandomKernels compares vectorized programs with the interpreter's run of their source. Their
// loops run for no, few or many iterations, over arrays that may overlap or end past the memory.
func TestRandomKernels(t *testing.T) {
	eager := []string{"vectorize-loops.min-speedup=0", "vectorize-loops.min-percent=0"}
	contexts := []*opt.Context{newContext(t, eager...), newContext(t, eager...), newContext(t)}
	contexts[1].Vectors.Widest, contexts[1].Addressing = ssa.V128, opt.IndexOrOffset
	first, count, traps := testenv.Count(t, "HONE_FIRST_SEED", 0), testenv.Count(t, "HONE_RANDOM_PROGRAMS", 300), 0
	for seed := first; seed < first+count; seed++ {
		program := irgen.New(uint64(seed), irgen.Options{Kernels: true, Faults: true, NoFloats: seed%2 == 0})
		want, err := irgen.Run(program.Funcs(), program.Memory())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if want.Trapped && want.Trap == ssa.TrapMemoryBounds {
			traps++
		}
		funcs := program.Funcs()
		for _, f := range funcs {
			run(t, contexts[seed%5%len(contexts)], f, levelO2...)
		}
		if got, err := irgen.Run(funcs, program.Memory()); err != nil || want.Diff(got) != "" {
			t.Errorf("seed %d: error %v; %s", seed, err, want.Diff(got))
		}
	}
	for _, name := range []string{"loops_vectorized", "loops_widened", "loops_rerolled"} {
		if n := metric(t, contexts[0].Record, name); n < count/20 {
			t.Errorf("%s is only %d in %d programs", name, n, count)
		} else {
			t.Logf("%s is %d", name, n)
		}
	}
	if traps < count/100 {
		t.Errorf("only %d of %d programs leave the memory", traps, count)
	}
}
