package wasm_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/honejit/hone/wasm"
)

// inEveryLazyMode runs a test in each way of compiling a module while it runs.
func inEveryLazyMode(t *testing.T, test func(e env)) {
	for name, options := range map[string]*wasm.Options{
		"default":       nil,
		"portable":      {Portable: true},
		"no tiers":      {Settings: []string{"tiers=false"}},
		"tiers soon":    {Settings: []string{"tiers.threshold=24"}},
		"tiers at once": {Settings: []string{"tiers.threshold=0", "tiers.background=false"}},
	} {
		t.Run(name, func(t *testing.T) { test(env{t, options}) })
	}
}

// fan is a module whose function "run" calls n others so many times each, directly and through
// a table. Function i adds i to its argument. The calls lie at every alignment.
func fan(n int) string {
	var functions, calls, elements strings.Builder
	for i := range n {
		fmt.Fprintf(&functions, "(func $f%d (type $t) (i32.add (local.get 0) (i32.const %[1]d)))\n", i)
		fmt.Fprintf(&calls, "(call $f%d) (call_indirect (type $t) (i32.const %[1]d))\n", i)
		fmt.Fprintf(&elements, "$f%d ", i)
	}
	return fmt.Sprintf(`(type $t (func (param i32) (result i32))) (table funcref (elem %s)) %s
		(func (export "run") (param $rounds i32) (result i32)
			(i32.const 0)
			(loop (param i32) (result i32)
				%s
				(br_if 0 (local.tee $rounds (i32.sub (local.get $rounds) (i32.const 1))))))`, &elements, &functions, &calls)
}

func TestGoroutinesShareCodeWhileItIsCompiled(t *testing.T) {
	const functions, goroutines = 100, 16
	inEveryLazyMode(t, func(e env) {
		for range 4 {
			module := e.compile(fan(functions))
			var group sync.WaitGroup
			for g := range int32(goroutines) {
				instance := e.start(module)
				group.Go(func() {
					for _, rounds := range []int32{1 + g, 2000, 3} {
						e.returns(rounds*functions*(functions-1), instance, "run", rounds)
					}
				})
			}
			group.Wait()
		}
	})
}

func TestFirstCallKeepsEveryArgument(t *testing.T) {
	var params, args, sum strings.Builder
	const each = 10
	for i := range each {
		params.WriteString("i32 v128 ")
		fmt.Fprintf(&args, "(i32.const %d) (v128.const i32x4 0 0 0 %d) ", 1<<(2*i), 2<<(2*i))
		fmt.Fprintf(&sum, "(i32.add (local.get %d)) (i32.add (i32x4.extract_lane 3 (local.get %d))) ", 2*i, 2*i+1)
	}
	source := fmt.Sprintf(`(func $sum (param %s) (result i32) (i32.const 0) %s)
		(func (export "run") (result i32) (call $sum %s))`, &params, &sum, &args)
	inEveryLazyMode(t, func(e env) { e.returns(1<<(2*each)-1, e.instantiate(source), "run") })
}

func TestBacktraceOfCodeCompiledOnDemand(t *testing.T) {
	inEveryLazyMode(t, func(e env) {
		instance := e.instantiate(`(memory 1)
			(func $inner (param i32) (loop (drop (i32.load (local.get 0)))
				(local.set 0 (i32.add (local.get 0) (i32.const 1))) (br 0)))
			(func $middle (loop (loop (call $inner (i32.const 0)) (br 0))))
			(func $outer (export "run") (call $middle))`)
		for range 3 {
			_, err := e.call(instance, "run")
			trap, ok := errors.AsType[*wasm.Trap](err)
			if want := []string{"inner", "middle", "outer"}; !ok || !slices.Equal(trap.Backtrace, want) {
				e.Fatalf("got %#v, want a trap in %v", err, want)
			}
		}
	})
}

// The loop is counted with one target, and then meets the other in its continuation.
func TestContinuationTestsForTheUsualTarget(t *testing.T) {
	e := env{t, &wasm.Options{Verify: true, Settings: []string{"tiers.threshold=2000", "tiers.background=false"}}}
	e.returns(9*1000+2*1000, e.instantiate(`
		(type $t (func (param i32) (result i32))) (table funcref (elem $one $two))
		(func $one (type $t) (i32.add (local.get 0) (i32.const 1)))
		(func $two (type $t) (i32.add (local.get 0) (i32.const 2)))
		(func (export "run") (result i32) (local $i i32) (local $sum i32)
			(loop
				(local.set $sum (call_indirect (type $t) (local.get $sum) (i32.ge_u (local.get $i) (i32.const 9000))))
				(local.set $i (i32.add (local.get $i) (i32.const 1)))
				(loop
					(local.set $sum (call_indirect (type $t) (local.get $sum) (i32.ge_u (local.get $i) (i32.const 9000))))
					(br_if 0 (i32.rem_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 100))))
				(br_if 0 (i32.lt_u (local.get $i) (i32.const 10000))))
			(local.get $sum))`), "run")
}

func TestFunctionThatIsNeverCalledIsValidated(t *testing.T) {
	if _, err := wasm.Compile(t.Context(), []byte(`(func (result i32))`), nil); err == nil {
		t.Error("an invalid module compiled")
	}
}
