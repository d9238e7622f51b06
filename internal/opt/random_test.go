package opt_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/testenv"
)

// TestRandomPrograms runs each program through both levels, and through the
// passes in an order of its own, in which each of them is sometimes first.
func TestRandomPrograms(t *testing.T) {
	usual, inFrame := newContext(t, "unroll-searches.min-iterations=0", "unroll-searches.size-limit=40"), newContext(t, "build-ssa.work-limit=0")
	anyOrder := slices.DeleteFunc(slices.Sorted(maps.Keys(passes)), func(name string) bool {
		return name == "build-ssa" || name == "narrow-compares"
	})
	ran := 0
	for seed := range uint64(testenv.Count(t, "HONE_RANDOM_PROGRAMS", 300)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			ran++
			usual.Addressing = opt.Addressing(seed / 4 % 3)
			options := irgen.Options{NoVectors: seed%2 == 0, NoFloats: seed%4 == 0, NoSmallInts: seed%3 == 0}
			if seed%7 == 0 {
				options.Pointer = ssa.I32
			}
			program := irgen.New(seed, options)
			want, err := irgen.Run(program.Funcs(), program.Memory())
			if err != nil {
				t.Fatal(err)
			}
			check := func(c *opt.Context, stages ...[]string) []*ssa.Func {
				funcs := program.Funcs()
				for i, names := range stages {
					for _, f := range funcs {
						run(t, c, f, names...)
					}
					got, err := irgen.Run(funcs, program.Memory())
					if diff := want.Diff(got); err != nil || diff != "" {
						t.Fatalf("after %v: error %v; %s", stages[:i+1], err, diff)
					}
				}
				return funcs
			}
			requireNoSmallIntegers(t, check(usual, levelO0))
			requireNoSmallIntegers(t, check(usual, levelO2))

			stages := [][]string{{"build-ssa"}}
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(anyOrder)) {
				stages = append(stages, anyOrder[i:i+1])
			}
			check(usual, append(stages, []string{"narrow-compares"})...)
			if seed%4 == 1 {
				check(inFrame, levelO2)
			}
		})
	}
	if ran >= 100 {
		for _, name := range []string{
			"counters_widened", "addresses_reduced", "pointers_stepped", "counters_merged", "exit_tests_rewritten", "loads_carried", "searches_unrolled", "divisions_shared", "switches_tabulated",
			"loops_unrolled", "loops_rotated", "invariants_hoisted", "loops_cloned", "loop_checks_removed", "loads_hoisted_behind_guards", "checks_proved", "checks_narrowed", "entry_polls_sunk",
			"wide_products_recognized", "carries_recognized", "loads_split", "late_frames_planned", "stores_selected", "switches_lowered", "chains_shortened",
		} {
			if n := metric(t, usual.Record, name); n < ran/50 {
				t.Errorf("%s is only %d in %d programs", name, n, ran)
			}
		}
	}
}

func requireNoSmallIntegers(t *testing.T, funcs []*ssa.Func) {
	t.Helper()
	for _, f := range funcs {
		for _, block := range f.Blocks {
			values := slices.Concat(block.Params, block.Insts)
			for _, v := range block.Insts {
				values = append(values, f.Args(v)...)
			}
			if slices.ContainsFunc(values, func(v ssa.Value) bool { return f.Type(v) == ssa.I8 || f.Type(v) == ssa.I16 }) {
				t.Fatalf("%s still has a small integer", f.Name)
			}
		}
	}
}
