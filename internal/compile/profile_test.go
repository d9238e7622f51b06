package compile_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/ir"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/testenv"
)

// TestRandomProfiles checks that neither counting nor counts, however false, change what a program does.
func TestRandomProfiles(t *testing.T) {
	if engine.Choose(engine.Portable) != engine.Portable {
		testenv.Missing(t, "a way to run native code")
	}
	for seed := range uint64(testenv.Count(t, "HONE_RANDOM_PROGRAMS", 600) / 6) {
		program := irgen.New(seed, irgen.Options{Pointer: hostPointer})
		funcs := program.Funcs()
		want, err := irgen.Run(funcs, program.Memory())
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(seed, 0))
		lies := func(symbol ssa.Symbol) *profile.Counts {
			shape := profile.ShapeOf(funcs[symbol])
			words := make([]uint64, shape.Words())
			for i := range words {
				words[i] = random.Uint64() >> random.IntN(100)
			}
			return shape.Read(words, func(uint64) (ssa.Symbol, bool) { return ssa.Symbol(random.IntN(len(funcs))), true })
		}
		counters := engine.NewCounters(randomUnit{program})
		for name, v := range map[string]variant{"counting": {level: compile.Level(seed % 2), counters: counters.Place}, "lied to": {counts: lies}} {
			got, err := runNatively(t, program, v)
			if diff := want.Diff(got); err != nil || diff != "" {
				t.Fatalf("seed %d, %s: %v %s", seed, name, err, diff)
			}
		}
	}
}

// skewed has a branch that is seldom taken, and a call that mostly has one target.
const skewed = `
func skewed(n: i32) -> (i32) {
    jump loop(0, 0)
loop(i: i32, total: i32):
    low: i32 = and i, 127
    branch low, join(total), rare
rare:
    more: i32 = add total, 5
    jump join(more)
join(sum: i32):
    callee: i64 = select low, @usual, @other
    y: i32 = call_indirect callee(sum)
    next: i32 = add i, 1
    again: i32 = cmp ult, next, n
    branch again, loop(next, y), done
done:
    return y
}
func usual(x: i32) -> (i32) {
    return x
}
func other(x: i32) -> (i32) {
    return 1
}
`

func countSkewed(t *testing.T) *profile.Counts {
	funcs, err := irtext.Parse(skewed)
	if err != nil {
		t.Fatal(err)
	}
	const base = 4096
	shape := profile.ShapeOf(funcs[0])
	new(profile.Instrumenter).Instrument(funcs[0], shape, profile.Place{Address: base})
	block := native.NewBlock(8 * shape.Words())
	host := interp.Flat{Funcs: funcs, Memory: block.Bytes(), MemoryBase: base}
	if _, err := host.Call(0, interp.Value{Lo: 256}); err != nil {
		t.Fatal(err)
	}
	return shape.Read(block.Words(), func(address uint64) (ssa.Symbol, bool) { return ssa.Symbol(address - interp.FlatFuncBase), true })
}

func TestCounting(t *testing.T) {
	c := countSkewed(t)
	if c.Entries != 1 || !slices.Equal(c.Edges, []uint64{254, 2, 255, 1}) || !slices.Equal(c.Calls, []profile.Call{{Total: 256, Target: 1, Lead: 252}}) {
		t.Errorf("counted %+v", c)
	}
}

func TestCountsSteerThePasses(t *testing.T) {
	unit, err := ir.Read(skewed)
	if err != nil {
		t.Fatal(err)
	}
	stale := countSkewed(t)
	stale.Checksum++
	for _, c := range []struct {
		name            string
		counts          *profile.Counts
		iterations      float64
		direct, selects int
	}{{"none", nil, 8, 0, 2}, {"stale", stale, 8, 0, 2}, {"fitting", countSkewed(t), 230, 1, 1}} {
		inspector := compile.NewInspector(unit, compile.Options{
			Platform: abi.Platform{Arch: abi.AMD64}, Verify: true, Counts: func(ssa.Symbol) *profile.Counts { return c.counts },
		})
		var f *ssa.Func
		inspector.AfterPass = func(run compile.PassRun) { f = cmp.Or(run.IR, f) }
		if _, err := inspector.Compile(0); err != nil {
			t.Fatal(err)
		}
		iterations, ops := 0.0, map[ssa.Op]int{}
		for _, b := range f.Dominators().Order {
			iterations = max(iterations, float64(f.Block(b).Weight))
			for _, v := range f.Block(b).Insts {
				ops[f.Inst(v).Op]++
			}
		}
		if math.Abs(iterations/c.iterations-1) > 0.15 || ops[ssa.OpCall] != c.direct || ops[ssa.OpSelect] != c.selects {
			t.Errorf("with %s counts, want %+v:\n%s", c.name, c, irtext.Print(f))
		}
	}
}
