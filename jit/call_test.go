package jit_test

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

func TestControlFlow(t *testing.T) {
	want := func(n int) (total int) {
		for i := range n {
			if i%3 == 0 {
				continue
			}
			for j := 0; ; {
				if j++; j > i {
					break
				} else if total > 500 {
					return -total
				}
				total += j
			}
		}
		for total > 10 {
			total /= 2
		}
		return total
	}
	var m ir.Module
	f := m.Func("f", ir.Int, ir.Int)
	total := f.Var(ir.Int)
	f.For(f.Const(0), f.Param(0), func(i ir.Value) {
		f.If(f.Eq(f.Rem(i, f.Const(3)), f.Const(0)), f.Continue)
		j := f.Var(ir.Int)
		f.Loop(func() {
			f.Set(j, f.Add(j, f.Const(1)))
			f.IfElse(f.Gt(j, i), f.Break, func() {
				f.If(f.Gt(total, f.Const(500)), func() {
					f.Return(f.Neg(total))
					f.While(func() ir.Value { return f.Lt(i, j) }, f.Continue) // never runs
					f.Break()
				})
			})
			f.Set(total, f.Add(total, j))
		})
	})
	f.While(func() ir.Value { return f.Gt(total, f.Const(10)) }, func() { f.Set(total, f.Div(total, f.Const(2))) })
	f.Return(total)
	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		fn := must(jit.Func1[int, int](p, "f"))
		for n := -2; n < 25; n++ {
			wantEqual(t, must(fn(t.Context(), n)), want(n))
		}
	})
}

// endless has functions that run for ever, or as good as.
func endless() *ir.Module {
	m := new(ir.Module)
	m.Func("spin", ir.Void, ir.Int).Loop(func() {})
	tree := m.Func("tree", ir.Void, ir.Int)
	tree.If(tree.Gt(tree.Param(0), tree.Const(0)), func() {
		less := tree.Sub(tree.Param(0), tree.Const(1))
		tree.Call(tree, less)
		tree.Call(tree, less)
	})
	ping, pong := m.Func("ping", ir.Int), m.Func("pong", ir.Int)
	ping.Return(ping.Add(ping.Call(pong), ping.Const(1)))
	pong.Return(pong.Mul(pong.Call(ping), pong.Const(3)))
	return m
}

func TestCancelling(t *testing.T) {
	text := must(ir.Parse("func spin(x: i32) {\njump a\na:\nbranch x, a, b\nb:\njump a\n}"))
	soon := func(t *testing.T) context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}
	inEachMode(t, endless(), func(t *testing.T, p *jit.Program) {
		for _, name := range []string{"spin", "tree"} {
			wantError(t, errorOf(must(jit.Func1[int, jit.Void](p, name))(soon(t), 90)), context.DeadlineExceeded)
		}
	})
	inEachMode(t, text, func(t *testing.T, p *jit.Program) {
		wantError(t, errorOf(must(jit.Func1[int32, jit.Void](p, "spin"))(soon(t), 0)), context.DeadlineExceeded)
	})
}

func TestStackOverflow(t *testing.T) {
	inEachMode(t, endless(), func(t *testing.T, p *jit.Program) {
		trap, ok := errors.AsType[*jit.Trap](errorOf(must(jit.Func0[int](p, "ping"))(t.Context())))
		if !ok || trap.Code != jit.TrapStackOverflow || !slices.Contains(trap.Backtrace, "pong") {
			t.Errorf("got %v", trap)
		}
	})
}

func TestCallsIntoGo(t *testing.T) {
	var m ir.Module
	var outer func(context.Context, int) (int, error)
	errNegative := errors.New("negative")
	again := ir.Host1(&m, "again", func(ctx context.Context, n int) (int, error) {
		switch {
		case n == 1000:
			panic(errNegative)
		case n < 0:
			return 0, errNegative
		case n == 0:
			return 0, nil
		}
		return outer(ctx, n-1)
	})
	mix := ir.Host4(&m, "mix", func(_ context.Context, a bool, b float32, c int16, d float64) (float64, error) {
		wantEqual(t, a, true)
		return float64(b) + float64(c) + d, nil
	})
	f := m.Func("outer", ir.Int, ir.Int)
	one := f.Call(mix, f.Const(true), f.Const(float32(1.5)), f.Const(int16(-3)), f.Const(2.5))
	f.Return(f.Add(f.Call(again, f.Param(0)), f.Mul(f.Param(0), f.Convert(ir.Int, one))))

	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		outer = must(jit.Func1[int, int](p, "outer"))
		wantError(t, errorOf(outer(t.Context(), -1)), errNegative)
		func() {
			defer func() { wantEqual[any](t, recover(), errNegative) }()
			must(outer(t.Context(), 1002))
		}()
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() { wantEqual(t, must(outer(t.Context(), 100)), 5050) })
		}
		group.Wait()
	})
}

func TestCallsDoNotAllocate(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("pools drop items at random under -race")
	}
	if !native.CanRun() {
		t.Skip("here the engine allocates to tell goroutines apart")
	}
	var m ir.Module
	twice := ir.Host1(&m, "twice", func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	f := m.Func("f", ir.TypeOf[record](), ir.TypeOf[[]string](), ir.TypeOf[record](), ir.TypeOf[*int]())
	f.Set(f.Deref(f.Param(2)), f.Call(twice, f.Len(f.Index(f.Param(0), f.Const(1)))))
	f.Return(f.Param(1))
	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		ctx, words, length := t.Context(), []string{"a", "bcd"}, new(int)
		fn := must(jit.Func3[[]string, record, *int, record](p, "f"))
		wantEqual(t, testing.AllocsPerRun(100, func() { must(fn(ctx, words, record{}, length)) }), 0)
		wantEqual(t, *length, 6)
	})
}

func TestBindingChecksTypes(t *testing.T) {
	type celsius float64
	var m ir.Module
	f := m.Func("f", ir.Float64, ir.SliceOf(ir.Float64))
	f.Return(f.Index(f.Param(0), f.Const(0)))
	p := must(jit.Compile(t.Context(), &m, nil))
	for want, err := range map[string]error{
		`no function is named "g"`: errorOf(jit.Func0[int](p, "g")),
		`function "f" is func([]float64) float64, not func([]int64) float64`: errorOf(jit.Func1[[]int64, float64](p, "f")),
		"not func([]float64) struct{}":                                       errorOf(jit.Func1[[]float64, jit.Void](p, "f")),
		"not func() float64":                                                 errorOf(jit.Func0[float64](p, "f")),
		"generated code has no map[int]int":                                  errorOf(jit.Func1[map[int]int, float64](p, "f")),
		"not made by Compile":                                                errorOf(jit.Func0[int](nil, "f")),
		"invalid options":                                                    errorOf(jit.Compile(t.Context(), &m, &jit.Options{Workers: -1})),
		"the module is nil":                                                  errorOf(jit.Compile(t.Context(), nil, nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	fn := must(jit.Func1[[]celsius, celsius](p, "f"))
	wantEqual(t, must(fn(t.Context(), []celsius{21})), 21)
	wantError(t, p.Close(), nil)
	wantError(t, errorOf(fn(t.Context(), nil)), jit.ErrClosed)
	wantError(t, errorOf(jit.Func1[[]celsius, celsius](p, "f")), jit.ErrClosed)
}

func TestEmptyModule(t *testing.T) {
	inEachMode(t, new(ir.Module), func(t *testing.T, p *jit.Program) {
		wantEqual(t, errorOf(jit.Func0[int](p, "f")) != nil, true)
	})
}

func TestText(t *testing.T) {
	m := must(ir.Parse(`
func divide(x: i16, y: i16) -> (i16, i16) {
    q: i16 = sdiv x, y
    r: i16 = srem x, y
    return q, r
}
func sum(x: i16, y: i16) -> (i16) {
    q: i16, r: i16 = call @divide(x, y)
    s: i16 = add q, r
    return s
}`))
	inEachMode(t, m, func(t *testing.T, p *jit.Program) {
		sum := must(jit.Func2[int16, int16, int16](p, "sum"))
		wantEqual(t, must(sum(t.Context(), -17, 5)), -5)
		wantError(t, errorOf(sum(t.Context(), 1, 0)), jit.TrapDivideByZero)
		wantEqual(t, errorOf(jit.Func2[int16, int16, int16](p, "divide")) != nil, true)
	})
}

// A goroutine that calls often enters by a gate.
func TestFrequentCallsTrapAndSeeClose(t *testing.T) {
	var m ir.Module
	f := m.Func("at", ir.Int, ir.SliceOf(ir.Int), ir.Int)
	f.Return(f.Index(f.Param(0), f.Param(1)))
	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		at, items := must(jit.Func2[[]int, int, int](p, "at")), []int{5, 6}
		for i := range 30_000 {
			if got, err := at(t.Context(), items, i%2); got != items[i%2] || err != nil {
				t.Fatalf("call %d gave %d, %v", i, got, err)
			}
			if i%1000 == 0 && errorOf(at(t.Context(), items, 2)) == nil {
				t.Fatalf("call %d did not trap", i)
			}
		}
		wantError(t, p.Close(), nil)
		wantError(t, errorOf(at(t.Context(), items, 0)), jit.ErrClosed)
	})
}
