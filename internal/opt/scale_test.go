package opt_test

import (
	"testing"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/tuning"
)

func TestPassesReuseTheirStorage(t *testing.T) {
	c := newContext(t)
	c.Func = new(ssa.Func)
	program := irgen.New(1, irgen.Options{NoSmallInts: true}) // widening makes new signatures
	allocations := func(names []string) float64 {
		return testing.AllocsPerRun(20, func() {
			for symbol := range ssa.Symbol(program.NumFuncs()) {
				if err := program.Build(symbol, c.Func); err != nil {
					t.Fatal(err)
				}
				for _, name := range names {
					passes[name](c)
				}
			}
		})
	}
	for _, level := range [][]string{levelO0, levelO2} {
		allocations(level)
		if with, without := allocations(level), allocations(nil); with > without {
			t.Errorf("%v allocate %v times", level, with-without)
		}
	}
}

func metric(t *testing.T, record *tuning.Record, name string) int {
	t.Helper()
	for _, m := range tuning.Metrics() {
		if m.Name == name {
			return record.Value(m)
		}
	}
	t.Fatalf("there is no metric %q", name)
	return 0
}

// buildLoopNest makes loops nested to a depth, of which the innermost counts in each of some variables.
func buildLoopNest(f *ssa.Func, depth, variables int) {
	f.Reset("nest", &ssa.Signature{Params: []ssa.Type{ssa.I32}, Results: []ssa.Type{ssa.I32}}, ssa.I64)
	var b ssa.Builder
	b.Start(f)
	headers := make([]ssa.Block, depth)
	for i := range headers {
		headers[i] = f.NewBlock()
		b.Jump(headers[i])
		b.SetBlock(headers[i])
	}
	sum := f.Block(ssa.Entry).Params[0]
	for range variables {
		variable := f.NewVar(ssa.I32)
		sum = b.Binary(ssa.OpAdd, sum, b.Get(variable))
		b.Set(variable, sum)
	}
	for i := range headers {
		exit := f.NewBlock()
		again := b.Binary(ssa.OpAnd, sum, b.Const(ssa.I32, uint64(i+1)))
		b.Branch(again, ssa.Destination{Block: headers[depth-1-i]}, ssa.Destination{Block: exit})
		b.SetBlock(exit)
	}
	b.Return(sum)
}

// The frontiers of this nest have 400 million members, unless runners skip inner loops.
func TestDeepLoopNestStaysWithinTheWorkLimit(t *testing.T) {
	const depth = 20_000
	c, f := newContext(t), new(ssa.Func)
	buildLoopNest(f, depth, 2)
	run(t, c, f, levelO2...)
	if placed, left := metric(t, c.Record, "parameters_placed"), metric(t, c.Record, "variables_left_in_frame"); placed != 2*depth || left != 0 {
		t.Errorf("placed %d parameters and left %d variables, want %d and 0", placed, left, 2*depth)
	}
}

func TestQuadraticSSAIsCutShort(t *testing.T) {
	const n = 6000 // too many for liveness as well
	c, f := newContext(t, "build-ssa.work-limit=4"), new(ssa.Func)
	buildLoopNest(f, n, n)
	run(t, c, f, levelO2...)
	if placed, left := metric(t, c.Record, "parameters_placed"), metric(t, c.Record, "variables_left_in_frame"); placed > 20*n || left == 0 {
		t.Errorf("placed %d parameters and left %d variables", placed, left)
	}
}
