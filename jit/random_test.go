package jit_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

// generator builds a random function of two slices, with loops that end and indexes that are often out of range.
type generator struct {
	*ir.Func
	*rand.Rand
	places, values []ir.Value // of type int32
	loops          int
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) small() ir.Value { return g.Const(g.Int32N(9) - 1) }

func (g *generator) slice() ir.Value { return g.Param(g.IntN(2)) }

func (g *generator) bound() ir.Value {
	return pick(g, g.small(), g.Convert(ir.Int32, g.Len(g.slice())), g.Param(2))
}

func (g *generator) place() ir.Value {
	if g.IntN(2) == 0 {
		return pick(g, g.places...)
	}
	index := g.values[len(g.values)-1] // the innermost counter
	return g.Index(g.slice(), pick(g, index, index, index, g.Add(index, g.Const(int32(1))), g.Sub(g.Param(2), index), g.Const(0)))
}

func (g *generator) expr(depth int) ir.Value {
	switch choice := g.IntN(3 + 2*depth); choice {
	case 0:
		return pick(g, g.small(), pick(g, g.values...))
	case 1, 2:
		return g.place()
	}
	return pick(g, g.Add, g.Sub, g.Mul, g.Xor, g.Min, g.Shr)(g.expr(depth-1), g.expr(depth-1))
}

func (g *generator) condition() ir.Value { return pick(g, g.Lt, g.Ge, g.Ne)(g.expr(1), g.expr(0)) }

func (g *generator) block(depth int) {
	inner := func() { g.block(depth - 1) }
	for range 1 + g.IntN(3) {
		switch choice := g.IntN(4 + min(depth, 1)*4); {
		case choice == 3 && g.loops > 0:
			g.If(g.condition(), pick(g, g.Break, g.Continue, func() { g.Return(g.expr(1)) }))
		case choice == 4:
			g.IfElse(g.condition(), inner, inner)
		case choice > 4:
			g.loop(inner)
		default:
			g.Set(g.place(), g.expr(2))
		}
	}
}

func (g *generator) loop(body func()) {
	counter := pick(g, ir.Int, ir.Int, ir.Int32, ir.Int8)
	round := func(i ir.Value) {
		g.values, g.loops = append(g.values, g.Convert(ir.Int32, i)), g.loops+1
		body()
		g.values, g.loops = g.values[:len(g.values)-1], g.loops-1
	}
	switch g.IntN(4) {
	case 0:
		g.For(g.Const(g.IntN(3)), g.Len(g.slice()), round)
		return
	case 1, 2:
		g.For(g.Convert(counter, pick(g, g.Const(0), g.small())), g.Convert(counter, g.bound()), round)
		return
	}
	i := g.Var(counter)
	g.Set(i, g.Convert(counter, g.bound()))
	g.While(func() ir.Value { return g.Gt(i, g.Convert(counter, g.Const(0))) }, func() {
		g.Set(i, g.Sub(i, g.Convert(counter, g.Const(1+g.IntN(2)))))
		round(i)
	})
}

func randomModule(seed uint64) *ir.Module {
	m := new(ir.Module)
	items := ir.SliceOf(ir.Int32)
	g := generator{Func: m.Func("f", ir.Int32, items, items, ir.Int32), Rand: rand.New(rand.NewPCG(seed, 0))}
	local := g.Var(ir.ArrayOf(2, ir.Int32))
	g.places = []ir.Value{g.Var(ir.Int32), g.Index(local, g.Const(1)), g.Index(local, g.And(g.Param(2), g.Const(int32(1))))}
	g.values = []ir.Value{g.Param(2), g.Const(int32(0))}
	g.loop(func() { g.block(g.IntN(3)) })
	g.Return(g.Add(g.places[0], g.places[1]))
	return m
}

// outcomes runs a random function on slices of one array.
func outcomes(t *testing.T, m *ir.Module, options jit.Options) (all []outcome) {
	p := must(jit.Compile(t.Context(), m, &options))
	defer func() { _ = p.Close() }()
	fn := must(jit.Func3[[]int32, []int32, int32, int32](p, "f"))
	for _, spans := range [][4]int{{0, 10, 10, 20}, {0, 12, 1, 20}, {3, 15, 0, 12}, {0, 3, 8, 20}, {0, 9, 9, 9}} {
		for _, n := range []int32{-1, 0, 1, 7, 9} {
			var o outcome
			for i := range o.memory {
				o.memory[i] = int32(i*i%17 - 5)
			}
			result, err := fn(t.Context(), o.memory[spans[0]:spans[1]], o.memory[spans[2]:spans[3]], n)
			o.result, o.trapped = result, err != nil
			all = append(all, o)
		}
	}
	return all
}

type outcome struct {
	memory  [20]int32
	result  int32
	trapped bool
}

// FuzzRandomFunctions compares compiled code with the interpreter, which runs no pass.
func FuzzRandomFunctions(f *testing.F) {
	for seed := range uint64(100) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		m := randomModule(seed)
		want := outcomes(t, m, modes["interpreter"])
		for _, mode := range []string{"default", "portable"} {
			if got := outcomes(t, m, modes[mode]); !slices.Equal(got, want) {
				t.Fatalf("seed %d, %s: got %v, want %v for\n%s", seed, mode, got, want, must(m.Text()))
			}
		}
	})
}
