package jit_test

import (
	"slices"
	"testing"
	"time"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

// straight builds 50 operations that do not fold.
func straight(f *ir.Func) {
	x, y := f.Index(f.Param(0), f.Const(0)), f.Param(1)
	for i := range 10 {
		x = f.Add(f.Mul(x, y), f.Const(int64(i+1)))
		y = f.Xor(f.Sub(y, x), f.Shr(x, f.Const(i+3)))
	}
	f.Return(y)
}

// looping builds 50 instructions, of which most are in a loop with checked accesses and branches.
func looping(f *ir.Func) {
	items, key, total := f.Param(0), f.Param(1), f.Var(ir.Int64)
	f.For(f.Const(0), f.Len(items), func(i ir.Value) {
		x := f.Get(f.Index(items, i))
		f.If(f.Lt(x, key), f.Continue)
		for round := range 5 {
			x = f.Add(f.Mul(f.Xor(x, f.Shr(x, f.Const(round+7))), key), total)
		}
		f.IfElse(f.Gt(x, total), func() { f.Set(total, f.Sub(x, total)) }, func() { f.Set(f.Index(items, i), x) })
	})
	f.Return(total)
}

// BenchmarkCompile goes from an empty module to a Go function, calls it once, and frees it.
func BenchmarkCompile(b *testing.B) {
	for name, build := range map[string]func(*ir.Func){"straight": straight, "looping": looping} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var times []time.Duration
			for items := []int64{1}; b.Loop(); {
				start := time.Now()
				var m ir.Module
				build(m.Func("f", ir.Int64, ir.SliceOf(ir.Int64), ir.Int64))
				p := must(jit.Compile(b.Context(), &m, nil))
				fn := must(jit.Func2[[]int64, int64, int64](p, "f"))
				times = append(times, time.Since(start))
				must(fn(b.Context(), items, 2))
				_ = p.Close()
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "median-ns-to-func")
		})
	}
}

func BenchmarkCall(b *testing.B) {
	var m ir.Module
	f := m.Func("f", ir.Int, ir.SliceOf(ir.Int))
	f.Return(f.Index(f.Param(0), f.Const(0)))
	fn := must(jit.Func1[[]int, int](must(jit.Compile(b.Context(), &m, nil)), "f"))
	b.ReportAllocs()
	for ctx, items := b.Context(), []int{1}; b.Loop(); {
		must(fn(ctx, items))
	}
}
