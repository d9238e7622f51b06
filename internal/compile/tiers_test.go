package compile_test

import (
	"fmt"
	"testing"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/internal/tuning"
)

// sizelessUnit gives all functions the same threshold: an eighth of the knob.
type sizelessUnit struct{ randomUnit }

func (sizelessUnit) Size(ssa.Symbol) int { return 0 }

// TestRandomProgramsInTiers changes tiers after the first few calls and iterations, and compares with the interpreter.
func TestRandomProgramsInTiers(t *testing.T) {
	for seed := range testenv.Count(t, "HONE_RANDOM_PROGRAMS", 200) {
		program := irgen.New(uint64(seed), irgen.Options{NoSlots: true, NoPinned: true, Pointer: hostPointer})
		want, err := irgen.Run(program.Funcs(), program.Memory())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		settings, err := tuning.ParseSettings(fmt.Sprint("tiers.threshold=", 8*(seed%7)), "tiers.background=false")
		if err != nil {
			t.Fatal(err)
		}
		options := compile.Options{Settings: settings, Verify: true}
		loaded := engine.CompileLazily(sizelessUnit{randomUnit{program}}, engine.Choose(engine.Portable), options)
		if loaded == nil {
			t.Skip("nothing is compiled on demand here")
		}
		if got, err := runLoaded(t, program, loaded); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		} else if diff := want.Diff(got); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}
