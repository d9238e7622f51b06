package jit_test

import (
	"context"
	"math"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

type record struct {
	Flag  bool
	Score float64
	small int16
	Inner struct {
		Bytes [3]uint8
		Count int32
	}
	Large [41]int32
	_     struct{}
}

func TestIndexesAreChecked(t *testing.T) {
	var m ir.Module
	f := m.Func("at", ir.Uint8, ir.String, ir.Int8)
	f.Return(f.Index(f.Param(0), f.Param(1)))
	f = m.Func("middle", ir.Int, ir.SliceOf(ir.Int), ir.Int64, ir.Int64)
	part := f.Var(ir.SliceOf(ir.Int))
	f.Set(part, f.Slice(f.Param(0), f.Param(1), f.Param(2)))
	f.Set(f.Index(part, f.Const(0)), f.Const(-1))
	f.Return(f.Len(part))
	f = m.Func("local", ir.Int16, ir.Uint64)
	array := f.Var(ir.ArrayOf(5, ir.Int16))
	f.Set(f.Index(array, f.Param(0)), f.Const(int16(9)))
	f.Return(f.Index(array, f.Const(4)))

	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		ctx, at := t.Context(), must(jit.Func2[string, int8, byte](p, "at"))
		wantEqual(t, must(at(ctx, "abc", 2)), 'c')
		wantError(t, errorOf(at(ctx, "abc", 3)), jit.TrapOutOfRange)
		wantError(t, errorOf(at(ctx, string(make([]byte, 300)), -1)), jit.TrapOutOfRange)
		wantEqual(t, errorOf(at(ctx, "", 0)).Error(), "trap: index out of range\n\tin at")

		middle, items := must(jit.Func3[[]int, int64, int64, int](p, "middle")), make([]int, 4, 8)
		wantEqual(t, must(middle(ctx, items, 1, 4)), 3)
		for _, bounds := range [][2]int64{{0, 5}, {3, 2}, {-1, 2}, {2, 2}, {0, math.MinInt64}, {1 << 32, 1<<32 + 1}} {
			wantError(t, errorOf(middle(ctx, items, bounds[0], bounds[1])), jit.TrapOutOfRange)
		}
		wantEqual(t, [8]int(items[:8]), [8]int{1: -1})

		local := must(jit.Func1[uint64, int16](p, "local"))
		wantEqual(t, must(local(ctx, 4)), 9)
		wantEqual(t, must(local(ctx, 3)), 0)
		wantError(t, errorOf(local(ctx, 5)), jit.TrapOutOfRange)
	})
}

func TestStructsHaveValueSemantics(t *testing.T) {
	var m ir.Module
	typ := ir.TypeOf[record]()
	inGo := ir.Host2(&m, "inGo", func(_ context.Context, add int8, r record) (record, error) {
		r.Large[40] += int32(add)
		return r, nil
	})
	// It changes the slice after its argument was read from there.
	touch := m.Func("touch", typ, typ, ir.SliceOf(typ))
	touch.Set(touch.Field(touch.Index(touch.Param(1), touch.Const(0)), "small"), touch.Const(int16(-5)))
	touch.Return(touch.Call(inGo, touch.Const(int8(-3)), touch.Param(0)))

	f := m.Func("swap", typ, ir.SliceOf(typ), ir.PointerTo(typ))
	first, other := f.Index(f.Param(0), f.Const(0)), f.Deref(f.Param(1))
	old := f.Get(first)
	f.Set(first, other)
	f.Set(other, old)
	result := f.Var(typ)
	f.Set(result, f.Call(touch, first, f.Param(0)))
	f.Set(f.Index(f.Field(f.Field(result, "Inner"), "Bytes"), f.Const(2)), f.Const(byte(7)))
	f.Set(f.Field(result, "Flag"), f.Not(f.Field(f.Param(1), "Flag")))
	f.Return(result)

	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		a, b := record{Score: 1.5, small: 1}, record{Score: 2.5, small: 2, Large: [41]int32{0: 4, 40: 10}}
		b.Inner.Count = 11
		swap, items, other := must(jit.Func2[[]record, *record, record](p, "swap")), []record{a, a}, b
		want, stored := b, b
		want.Flag, want.Large[40], want.Inner.Bytes[2], stored.small = true, 7, 7, -5
		wantEqual(t, must(swap(t.Context(), items, &other)), want)
		wantEqual(t, [3]record{items[0], items[1], other}, [3]record{stored, a, a})
		wantError(t, errorOf(swap(t.Context(), items, nil)), jit.TrapNilPointer)
	})
}

func TestVariablesStartAsZeroInEachRound(t *testing.T) {
	var m ir.Module
	f := m.Func("f", ir.Int)
	total := f.Var(ir.Int)
	f.For(f.Const(0), f.Const(40), func(i ir.Value) {
		for _, place := range []ir.Value{f.Var(ir.Int), f.Index(f.Var(ir.ArrayOf(33, ir.Int)), f.Rem(i, f.Const(33)))} {
			f.Set(place, f.Add(place, f.Const(1)))
			f.Set(total, f.Add(total, place))
		}
	})
	f.Return(total)
	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		wantEqual(t, must(must(jit.Func0[int](p, "f"))(t.Context())), 80)
	})
}

func TestArgumentsMayOverlap(t *testing.T) {
	type pair struct{ Items [2]int64 }
	var m ir.Module
	f := m.Func("f", ir.Int64, ir.TypeOf[*pair](), ir.SliceOf(ir.Int64))
	first := f.Index(f.Field(f.Param(0), "Items"), f.Const(0))
	f.For(f.Const(0), f.Len(f.Param(1)), func(i ir.Value) {
		item := f.Index(f.Param(1), i)
		f.Set(item, f.Add(item, first))
	})
	f.Return(first)
	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		both := pair{[2]int64{1, 10}}
		wantEqual(t, must(must(jit.Func2[*pair, []int64, int64](p, "f"))(t.Context(), &both, both.Items[:])), 2)
		wantEqual(t, both.Items, [2]int64{2, 12})
	})
}

func growStack(depth int) int {
	var room [1024]byte
	if depth == 0 {
		return 0
	}
	return growStack(depth-1) + int(room[depth])
}

func TestArgumentsStayAliveAndInPlace(t *testing.T) {
	var m ir.Module
	var meanwhile func()
	disturb := ir.Host0(&m, "disturb", func(context.Context) (jit.Void, error) {
		meanwhile()
		return jit.Void{}, nil
	})
	f := m.Func("f", ir.Void, ir.TypeOf[[][]int](), ir.TypeOf[[]int]())
	row := f.Get(f.Index(f.Param(0), f.Const(0)))
	f.Call(disturb)
	f.Set(f.Index(f.Param(1), f.Const(0)), f.Index(row, f.Const(1)))
	f.Set(f.Index(f.Param(1), f.Const(1)), f.Len(f.Index(f.Param(0), f.Const(0))))

	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		rows := [][]int{slices.Repeat([]int{42}, 100)}
		watched := weak.Make(&rows[0][0])
		meanwhile = func() {
			rows[0] = nil
			growStack(500)
			runtime.GC()
			wantEqual(t, watched.Value() != nil, true)
		}
		var local [2]int
		fn := must(jit.Func2[[][]int, []int, jit.Void](p, "f"))
		must(fn(t.Context(), rows, local[:]))
		wantEqual(t, local, [2]int{42, 100})
		runtime.GC()
		wantEqual(t, watched.Value(), nil)
		runtime.KeepAlive(fn)
	})
}

// A float maximum may read its operand from memory only if nothing else needs that load.
func TestComparedLoadWithAnotherUse(t *testing.T) {
	var m ir.Module
	f := m.Func("f", ir.Float32, ir.Float32, ir.PointerTo(ir.Float32))
	y := f.Get(f.Deref(f.Param(1)))
	x := f.Sub(f.Param(0), y)
	f.Return(f.Select(f.Gt(x, y), x, y))
	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		wantEqual(t, must(must(jit.Func2[float32, *float32, float32](p, "f"))(t.Context(), 10, new(float32(3)))), 7)
	})
}
