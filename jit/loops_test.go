package jit_test

import (
	"slices"
	"testing"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

// eachBelow adds a function of a count, two slices and a factor, whose loop sets to[i].
func eachBelow(m *ir.Module, name string, count, elem ir.Type, value func(f *ir.Func, to, from, i ir.Value) ir.Value) {
	f := m.Func(name, ir.Void, count, ir.SliceOf(elem), ir.SliceOf(elem), elem)
	f.For(f.Convert(count, f.Const(0)), f.Param(0), func(i ir.Value) {
		v := f.Get(value(f, f.Param(1), f.Param(2), i))
		f.Set(f.Index(f.Param(1), i), v)
	})
}

// loops has the twins of the C functions that show rotation and cloning.
func loops() *ir.Module {
	m := new(ir.Module)
	eachBelow(m, "max_array", ir.Uint64, ir.Float32, func(f *ir.Func, to, from, i ir.Value) ir.Value {
		x, y := f.Get(f.Index(to, i)), f.Get(f.Index(from, i))
		return f.Select(f.Gt(x, y), x, y)
	})
	eachBelow(m, "broadcast", ir.Int32, ir.Int32, func(f *ir.Func, _, from, _ ir.Value) ir.Value {
		return f.Index(from, f.Const(0))
	})
	eachBelow(m, "add_first", ir.Int32, ir.Int32, func(f *ir.Func, to, from, i ir.Value) ir.Value {
		return f.Add(f.Index(to, i), f.Index(from, f.Const(0)))
	})
	eachBelow(m, "scale", ir.Uint64, ir.Int32, func(f *ir.Func, _, from, i ir.Value) ir.Value {
		return f.Mul(f.Index(from, i), f.Param(3))
	})

	f := m.Func("stir", ir.Uint32, ir.SliceOf(ir.Uint32), ir.Uint64, ir.Uint32)
	x := f.Var(ir.Uint32)
	f.Set(x, f.Param(2))
	f.For(f.Const(uint64(0)), f.Param(1), func(i ir.Value) {
		for range 10 {
			f.Set(x, f.Xor(x, f.Shl(x, f.Const(13))))
			f.Set(x, f.Xor(x, f.Shr(x, f.Const(17))))
			f.Set(x, f.Xor(x, f.Shl(x, f.Const(5))))
			f.Set(x, f.Add(x, f.Const(uint32(0x9e3779b9))))
		}
		f.If(f.Eq(f.Rem(x, f.Const(uint32(65521))), f.Const(uint32(0))), func() { f.Set(x, f.Add(x, f.Index(f.Param(0), i))) })
	})
	f.Return(x)

	stepType := ir.FuncOf(ir.Int32, ir.Int32, ir.Int32)
	plus, minus := m.Func("plus", ir.Int32, ir.Int32, ir.Int32), m.Func("minus", ir.Int32, ir.Int32, ir.Int32)
	plus.Return(plus.Add(plus.Param(0), plus.Param(1)))
	minus.Return(minus.Sub(minus.Param(1), minus.Param(0)))
	fold := m.Func("fold", ir.Int32, ir.SliceOf(ir.Int32), stepType)
	f = fold
	total := f.Var(ir.Int32)
	f.For(f.Const(0), f.Len(f.Param(0)), func(i ir.Value) { f.Set(total, f.CallValue(f.Param(1), total, f.Index(f.Param(0), i))) })
	f.Return(total)

	// It folds with plus, with minus, or with nil.
	f = m.Func("fold_by", ir.Int32, ir.SliceOf(ir.Int32), ir.Int)
	step := f.Var(stepType)
	for i, choice := range []*ir.Func{plus, minus} {
		f.If(f.Eq(f.Param(1), f.Const(i)), func() { f.Set(step, f.FuncValue(choice)) })
	}
	f.Return(f.Call(fold, f.Param(0), step))

	// No float can lie where an integer does, so the load and the conversion leave the loop.
	f = m.Func("broadcast_float", ir.Void, ir.SliceOf(ir.Float64), ir.SliceOf(ir.Int64))
	f.For(f.Const(0), f.Len(f.Param(0)), func(i ir.Value) {
		f.Set(f.Index(f.Param(0), i), f.Convert(ir.Float64, f.Index(f.Param(1), f.Const(0))))
	})

	f = m.Func("local_struct", ir.Int, ir.Int)
	point := f.Var(ir.TypeOf[struct{ X, Y int }]())
	f.For(f.Const(0), f.Param(0), func(i ir.Value) {
		f.Set(f.Field(point, "X"), f.Add(f.Field(f.Get(point), "Y"), i))
		f.Set(f.Field(point, "Y"), f.Neg(f.Field(point, "X")))
	})
	f.Return(f.Field(point, "Y"))
	return m
}

func panics(run func()) (did bool) {
	defer func() { did = recover() != nil }()
	run()
	return false
}

// checkLoop compares a function of eachBelow with Go, over all short slices of one array. So
// they overlap in every way, and what is stored before a trap counts.
func checkLoop[N int32 | uint64, T int32 | float32](t *testing.T, p *jit.Program, name string, value func(to, from []T, i N) T) {
	fn, items := must(jit.Func4[N, []T, []T, T, jit.Void](p, name)), [5]T{3, -1, 4, 1, -5}
	var spans [][2]int
	for end := range len(items) + 1 {
		for start := range end + 1 {
			spans = append(spans, [2]int{start, end})
		}
	}
	for _, count := range []int{-1, 0, 1, 3, 5} {
		for _, to := range spans {
			for _, from := range spans {
				got, want := items, items
				traps := panics(func() {
					for i := N(0); i < N(count); i++ {
						want[to[0]:to[1]][i] = value(want[to[0]:to[1]], want[from[0]:from[1]], i)
					}
				})
				if _, err := fn(t.Context(), N(count), got[to[0]:to[1]], got[from[0]:from[1]], 7); got != want || traps != (err != nil) {
					t.Fatalf("%s(%d, %v, %v) left %v, %v; want %v", name, count, to, from, got, err, want)
				}
			}
		}
	}
}

func stir(table []uint32, n int, x uint32) uint32 {
	for i := range n {
		for range 10 {
			x ^= x << 13
			x ^= x >> 17
			x ^= x << 5
			x += 0x9e3779b9
		}
		if x%65521 == 0 {
			x += table[i]
		}
	}
	return x
}

func TestLoopsAgreeWithGo(t *testing.T) {
	seed := uint32(0) // one that reads the table
	for !panics(func() { stir(nil, 8, seed) }) {
		seed++
	}
	inEachMode(t, loops(), func(t *testing.T, p *jit.Program) {
		checkLoop(t, p, "max_array", func(to, from []float32, i uint64) float32 { return max(to[i], from[i]) })
		checkLoop(t, p, "broadcast", func(_, from []int32, _ int32) int32 { return from[0] })
		checkLoop(t, p, "add_first", func(to, from []int32, i int32) int32 { return to[i] + from[0] })
		checkLoop(t, p, "scale", func(_, from []int32, i uint64) int32 { return from[i] * 7 })

		ctx, table := t.Context(), slices.Repeat([]uint32{5}, 8)
		stirred := must(jit.Func3[[]uint32, uint64, uint32, uint32](p, "stir"))
		wantEqual(t, must(stirred(ctx, table, 8, seed)), stir(table, 8, seed))
		wantEqual(t, must(stirred(ctx, nil, 8, seed+1)), stir(nil, 8, seed+1))
		wantError(t, errorOf(stirred(ctx, nil, 8, seed)), jit.TrapOutOfRange)
		fold, items := must(jit.Func2[[]int32, int, int32](p, "fold_by")), []int32{1, 10, 100}
		wantEqual(t, must(fold(ctx, items, 0)), 111)
		wantEqual(t, must(fold(ctx, items, 1)), 91)
		wantEqual(t, must(fold(ctx, nil, 2)), 0)
		wantError(t, errorOf(fold(ctx, items, 2)), jit.TrapNilPointer)
		wantEqual(t, must(must(jit.Func1[int, int](p, "local_struct"))(ctx, 6)), -3)

		var floats [3]float64
		broadcast := must(jit.Func2[[]float64, []int64, jit.Void](p, "broadcast_float"))
		must(broadcast(ctx, nil, nil))
		must(broadcast(ctx, floats[:2], []int64{4}))
		wantError(t, errorOf(broadcast(ctx, floats[:], nil)), jit.TrapOutOfRange)
		wantEqual(t, floats, [3]float64{4, 4, 0})
	})
}
