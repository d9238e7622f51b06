package wasm_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/wasm"
)

func TestTypedValuesKeepTheirBits(t *testing.T) {
	type triple = wasm.Triple[float32, int64, float64]
	signalling := math.Float32frombits(0x7fa00001)
	host := wasm.Host3(func(_ *wasm.Caller, a float64, b int64, c float32) (triple, error) { return triple{c, b, a}, nil })
	inEveryMode(t, func(e env) {
		instance := e.instantiate(`
			(import "env" "reverse" (func $reverse (param f64 i64 f32) (result f32 i64 f64)))
			(export "reverse" (func $reverse))
			(func (export "widen") (param i32 i32) (result i64 i32) (i64.extend_i32_u (local.get 0)) (local.get 1))`, one("reverse", host))
		got, err := must(wasm.Func3[float64, int64, float32, triple](instance, "reverse"))(e.Context(), -0.1, math.MinInt64+1, signalling)
		if err != nil || math.Float32bits(got.First) != 0x7fa00001 || got.Second != math.MinInt64+1 || got.Third != -0.1 {
			e.Errorf("reverse = %v, %v", got, err)
		}
		pair, err := must(wasm.Func2[int32, uint32, wasm.Pair[uint64, int32]](instance, "widen"))(e.Context(), -1, math.MaxUint32)
		if err != nil || pair.First != math.MaxUint32 || pair.Second != -1 {
			e.Errorf("widen = %v, %v", pair, err)
		}
	})
}

func TestNineParameters(t *testing.T) {
	digits := wasm.Host9(func(_ *wasm.Caller, a, b, c, d, e, f, g, h, i int32) (int32, error) {
		var n int32
		for _, digit := range []int32{a, b, c, d, e, f, g, h, i} {
			n = 10*n + digit
		}
		return n, nil
	})
	inEveryMode(t, func(e env) {
		instance := e.instantiate(`(func (export "f") (import "env" "f") (param i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32))`, one("f", digits))
		e.returns(123456789, instance, "f", 1, 2, 3, 4, 5, 6, 7, 8, 9)
	})
}

func TestUntypedValues(t *testing.T) {
	types := []wasm.ValueType{wasm.TypeV128, wasm.TypeI32, wasm.TypeExternRef, wasm.TypeFuncRef}
	echo := wasm.NewHostFunc(wasm.FuncType{Params: types, Results: types}, func(_ *wasm.Caller, args, results []wasm.Value) error {
		copy(results, args)
		return nil
	})
	inEveryMode(t, func(e env) {
		other := e.instantiate(`(func (export "seven") (result i32) (i32.const 7))`)
		instance := e.instantiate(`(func (export "echo") (import "env" "echo") (param v128 i32 externref funcref) (result v128 i32 externref funcref))`, one("echo", echo))
		args := []wasm.Value{wasm.V128([16]byte{1, 15: 2}), wasm.I32(-3), instance.NewRef("text").Value(), wasm.FuncRef(other.Func("seven"))}
		results, err := instance.Func("echo").Call(e.Context(), args...)
		e.ok(err)
		if !slices.Equal(results[:3], args[:3]) {
			e.Errorf("got %v, want %v", results, args)
		}
		if seven, err := results[3].FuncRef().Call(e.Context()); err != nil || seven[0].I32() != 7 {
			e.Errorf("the funcref returned %v, %v", seven, err)
		}

		ref := results[2].ExternRef()
		if value, _ := other.Deref(ref); value != "text" {
			e.Errorf("a linked instance finds %v behind the externref", value)
		}
		if value, ok := e.instantiate("(module)").Deref(ref); ok {
			e.Errorf("a stranger finds %v behind the externref", value)
		}
		instance.DropRef(ref)
		if value, ok := instance.Deref(ref); ok {
			e.Errorf("%v is still behind a dropped externref", value)
		}
	})
}

func TestWrongTypesAreRefused(t *testing.T) {
	e := env{t, nil}
	instance := e.cell(nil)
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		`no function is exported as "memory"`:          second(wasm.Func0[wasm.Void](instance, "memory")),
		"is func [i32] -> [i32], not func [i64] -> []": second(wasm.Func1[int64, wasm.Void](instance, "load")),
		"result type string":                           second(wasm.Func0[string](instance, "host")),
		"takes 1 arguments":                            second(instance.Func("load").Call(t.Context())),
		"value 1 is f32, not i32":                      second(instance.Func("load").Call(t.Context(), wasm.F32(0))),
		"nil *wasm.Func":                               second(instance.Func("missing").Call(t.Context())),
		`import "env" "host": unknown import`:          second(e.compile(cell).Instantiate(t.Context(), nil)),
		"result type bool": second(e.compile(cell).Instantiate(t.Context(), &wasm.Config{
			Imports: []*wasm.Imports{one("host", wasm.Host0(func(*wasm.Caller) (bool, error) { return false, nil }))},
		})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestTrapNamesItsFunctions(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.instantiate(`(memory 1)
			(func $inner (param i32) (memory.fill (i32.const 1) (i32.const 0) (local.get 0)))
			(func (export "outer") (param i32) (result i32) (call $inner (local.get 0)) (i32.const 1))`)
		_, err := e.call(instance, "outer", wasm.PageSize)
		trap, ok := errors.AsType[*wasm.Trap](err)
		if !ok || !errors.Is(err, wasm.TrapMemoryBounds) || !slices.Equal(trap.Backtrace, []string{"inner", "outer"}) {
			e.Errorf("got %v", err)
		}
		e.returns(1, instance, "outer", 1)
	})
}

func TestHostErrorsAndPanicsUnwind(t *testing.T) {
	inEveryMode(t, func(e env) {
		failure := errors.New("exit")
		e.fails(failure, e.cell(func(*wasm.Caller) error { return failure }), "host")

		instance := e.cell(func(*wasm.Caller) error { panic(failure) })
		func() {
			defer func() {
				if got := recover(); got != failure {
					e.Errorf("recovered %v", got)
				}
			}()
			e.fails(nil, instance, "host")
		}()
		var group sync.WaitGroup
		group.Go(func() { e.returns(0, instance, "load", 0) })
		group.Wait()
	})
}

func TestReentry(t *testing.T) {
	inEveryMode(t, func(e env) {
		depth := int32(0)
		instance := e.cell(func(c *wasm.Caller) (err error) {
			outer := c.Context()
			if depth++; depth < 50 {
				_, err = c.Instance().Func("host").Call(context.WithoutCancel(outer))
			} else {
				e.returns(1, c.Instance(), "grow", 100)
				e.fails(wasm.TrapMemoryBounds, c.Instance(), "load", -1)
				e.returns(0, c.Instance(), "store", 0, depth)
			}
			if c.Context() != outer {
				e.Error("an inner call changed the caller's context")
			}
			return err
		})
		e.returns(50, instance, "host")

		e.fails(wasm.TrapStackOverflow, e.cell(func(c *wasm.Caller) error {
			_, err := e.call(c.Instance(), "host")
			return err
		}), "host")
	})
}

func TestCancellation(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.instantiate(`(memory 256)
			(func (export "spin") (loop (br 0)))
			(func $tree (param i32) (if (local.get 0) (then
				(call $tree (i32.sub (local.get 0) (i32.const 1))) (call $tree (i32.sub (local.get 0) (i32.const 1))))))
			(func (export "recurse") (call $tree (i32.const 100)))
			(func (export "fill") (loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 0x1000000)) (br 0)))`)
		for _, name := range []string{"spin", "recurse", "fill"} {
			ctx, cancel := context.WithTimeout(e.Context(), 5*time.Millisecond)
			_, err := instance.Func(name).Call(ctx)
			cancel()
			e.is(err, context.DeadlineExceeded)
		}
	})
}

func TestWaitingCallIsCancelled(t *testing.T) {
	e := env{t, nil}
	e.returns(0, e.cell(func(c *wasm.Caller) error {
		var group sync.WaitGroup
		defer group.Wait()
		group.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			_, err := c.Instance().Func("load").Call(ctx, wasm.I32(0))
			e.is(err, context.DeadlineExceeded)
		})
		return nil
	}), "host")
}

func TestStateIsPerInstance(t *testing.T) {
	type counter struct{ calls int }
	imports := one("host", action(func(c *wasm.Caller) error {
		state, _ := wasm.State[*counter](c)
		state.calls++
		return nil
	}))
	inEveryMode(t, func(e env) {
		module := e.compile(cell)
		var group sync.WaitGroup
		for want := range 16 {
			group.Go(func() {
				var state counter
				instance := must(module.Instantiate(e.Context(), &wasm.Config{Imports: []*wasm.Imports{imports}, State: []any{"other", &state}}))
				for range want {
					e.returns(0, instance, "host")
				}
				if e.is(instance.Close(), nil); state.calls != want {
					e.Errorf("%d calls, want %d", state.calls, want)
				}
			})
		}
		group.Wait()
	})
}

const adder = `
	(import "env" "add" (func $add (param i32 i32) (result i32)))
	(func (export "add") (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1)))
	(func (export "count") (param $n i32) (result i32) (local $sum i32)
		(loop
			(local.set $sum (call $add (local.get $sum) (i32.const 1)))
			(br_if 0 (i32.lt_u (local.get $sum) (local.get $n))))
		(local.get $sum))`

func (e env) adder() *wasm.Instance {
	return e.instantiate(adder, one("add", wasm.Host2(func(_ *wasm.Caller, a, b int32) (int32, error) { return a + b, nil })))
}

func TestCallsDoNotAllocate(t *testing.T) {
	if !native.CanRun() {
		t.Skip("telling goroutines apart allocates here")
	}
	inEveryMode(t, func(e env) {
		count := must(wasm.Func1[int32, int32](e.adder(), "count"))
		view := must(wasm.Func0[int32](e.cell(func(c *wasm.Caller) error {
			return c.Memory().View(0, 4, func(data []byte) error { data[0]++; return nil })
		}), "host"))
		for _, ctx := range []context.Context{context.Background(), e.Context()} {
			if n := testing.AllocsPerRun(100, func() { must(count(ctx, 3)); must(view(ctx)) }); n != 0 {
				e.Errorf("%v allocations with %v", n, ctx)
			}
		}
	})
}

func BenchmarkCall(b *testing.B) {
	add := must(wasm.Func2[int32, int32, int32](env{b, nil}.adder(), "add"))
	for name, ctx := range map[string]context.Context{"background": context.Background(), "cancellable": b.Context()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(add(ctx, 1, 2))
			}
		})
	}
}

func BenchmarkHostCall(b *testing.B) {
	count := must(wasm.Func1[int32, int32](env{b, nil}.adder(), "count"))
	b.ResetTimer()
	must(count(b.Context(), int32(b.N)))
}

func BenchmarkInstantiate(b *testing.B) {
	e := env{b, nil}
	module, imports := e.compile(cell), one("host", action(nil))
	for b.Loop() {
		instance := e.start(module, imports)
		must(must(wasm.Func2[int32, int32, wasm.Void](instance, "store"))(context.Background(), 0, 1))
		e.ok(instance.Close())
	}
}

func TestGuestNamesCannotForgeLines(t *testing.T) {
	e := env{t, nil}
	_, err := e.call(e.instantiate(`(func (export "é\n\1b[0m") unreachable)`), "é\n\x1b[0m")
	if err == nil || !strings.HasSuffix(err.Error(), "\n\tin é??[0m") {
		t.Errorf("got %q", err)
	}
}

// The first wait for an instance races with an unlock that has no fence.
func TestFirstWaiterIsWoken(t *testing.T) {
	e := env{t, nil}
	module := e.compile(`(func (export "f"))`)
	ctx, cancel := context.WithTimeout(e.Context(), time.Minute)
	defer cancel()
	for range 2000 {
		f := must(wasm.Func0[wasm.Void](e.start(module), "f"))
		var callers sync.WaitGroup
		for range 2 {
			callers.Go(func() {
				for range 200 {
					must(f(ctx))
				}
			})
		}
		callers.Wait()
	}
}
