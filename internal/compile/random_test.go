package compile_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/internal/tuning"
)

var hostPointer = ssa.IntOfSize(native.PointerSize)

type randomUnit struct{ *irgen.Program }

func (u randomUnit) NewTranslator() compile.Translator { return u.Build }

// InlinedSize has calls of most functions inlined, and some in each other.
func (u randomUnit) InlinedSize(symbol ssa.Symbol) int { return int(symbol*7) % 5 }

type randomHost struct{}

func (randomHost) Dispatch(_ *engine.Call, x, y, z uint64) (uint64, error) {
	return irgen.HostCall(x, y, z), nil
}

// variant is one way to compile. The stress knobs make small programs reach the allocator's rare paths.
type variant struct {
	level    compile.Level
	baseline bool // use no optional feature of the CPU
	settings []string
	counters func(ssa.Symbol, profile.Shape) (profile.Place, bool)
	counts   func(ssa.Symbol) *profile.Counts
}

var variants = []variant{
	{level: compile.O2},
	{level: compile.O0},
	{level: compile.Quick},
	{level: compile.Quick, baseline: true},
	{level: compile.O2, baseline: true},
	{level: compile.O2, settings: []string{"vectorize-loops.min-speedup=0", "vectorize-loops.min-percent=0"}},
	{level: compile.O2, settings: []string{"inline.size-limit=1000"}},
	{level: compile.O0, baseline: true, settings: []string{"allocate.registers=4"}},
	{level: compile.O2, settings: []string{"allocate.registers=2"}},
	{level: compile.O2, settings: []string{"allocate.spill-all=true"}},
	{level: compile.O2, settings: []string{"allocate.coalesce=false", "allocate.liveness-budget=0"}},
	{level: compile.O2, settings: []string{"legalize.vectors=true", "legalize.operations=true"}},
	{level: compile.O2, settings: []string{"legalize.vectors=true", "legalize.int64=true"}},
	{level: compile.Quick, settings: []string{"legalize.vectors=true", "legalize.int64=true", "legalize.operations=true"}},
}

// TestRandomPrograms runs every program at -O2 and in one other way, and compares with the interpreter.
func TestRandomPrograms(t *testing.T) {
	if !compile.HasBackEnd(abi.Arch(runtime.GOARCH)) || engine.Choose(engine.Portable) != engine.Portable {
		testenv.Missing(t, "a way to run native code")
	}
	first := testenv.Count(t, "HONE_FIRST_SEED", 0)
	count := testenv.Count(t, "HONE_RANDOM_PROGRAMS", 600)
	shards := runtime.GOMAXPROCS(0)
	for shard := range shards {
		t.Run(fmt.Sprint("shard", shard), func(t *testing.T) {
			t.Parallel()
			for seed := first + shard; seed < first+count && !t.Failed(); seed += shards {
				checkRandomProgram(t, seed)
			}
		})
	}
}

func checkRandomProgram(t *testing.T, seed int) {
	other := variants[1+seed%(len(variants)-1)]
	wide := seed%5 > 2 && !other.baseline && runtime.GOARCH == "amd64" && engine.Portable.Platform().Features&abi.X86V3 != 0
	program := irgen.New(uint64(seed), irgen.Options{NoVectors: seed%5 == 0, NoFloats: seed%10 == 0, Wide: wide, Kernels: seed%7 < 2, Pointer: hostPointer})
	want, err := irgen.Run(program.Funcs(), program.Memory())
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	for _, v := range []variant{variants[0], other} {
		got, err := runNatively(t, program, v)
		if err != nil {
			t.Errorf("seed %d, %+v: %v", seed, v, err)
		} else if diff := want.Diff(got); diff != "" {
			t.Errorf("seed %d, %+v: %s", seed, v, diff)
		}
	}
}

// runNatively uses portable mode, since the programs poll.
func runNatively(t *testing.T, program *irgen.Program, v variant) (irgen.Outcome, error) {
	settings, err := tuning.ParseSettings(v.settings...)
	if err != nil {
		return irgen.Outcome{}, err
	}
	options := compile.Options{Platform: engine.Portable.Platform(), Level: v.level, Settings: settings, Verify: true, Workers: 1}
	options.Counters, options.Counts = v.counters, v.counts
	if v.baseline {
		options.Platform.Features = 0
	}
	image, err := compile.Compile(t.Context(), randomUnit{program}, options)
	if err != nil {
		return irgen.Outcome{}, err
	}
	loaded, err := engine.Load(image, engine.Portable, program.Name)
	if err != nil {
		return irgen.Outcome{}, err
	}
	return runLoaded(t, program, loaded)
}

// runLoaded runs a program that has been compiled, and closes it.
func runLoaded(t *testing.T, program *irgen.Program, loaded *engine.Program) (irgen.Outcome, error) {
	defer loaded.Close()
	call, err := loaded.Begin(t.Context(), randomHost{})
	if err != nil {
		return irgen.Outcome{}, err
	}
	defer call.End()

	block := native.NewBlock(irgen.MemorySize)
	address, memory := block.Address(), block.Bytes()[:irgen.MemorySize]
	copy(memory, program.Memory())
	_, err = call.Run(loaded.Address(0), address, 0, 0, 0)
	outcome := irgen.Outcome{Memory: bytes.Clone(memory)}
	if trap, ok := errors.AsType[*engine.Trap](err); ok {
		outcome.Trapped, outcome.Trap, err = true, trap.Code, nil
	}
	return outcome, err
}
