package wasm_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"time"

	"github.com/honejit/hone/wasm"
)

// A goroutine that calls often enters by a shortcut. These tests make the call after that do something else.

const habits = `
	(import "env" "host" (func $host))
	(memory 1)
	(global $count (mut i32) (i32.const 0))
	(func $do (export "do") (param $what i32) (result i32)
		(if (i32.eq (local.get $what) (i32.const 1)) (then (call $host)))
		(if (i32.eq (local.get $what) (i32.const 2)) (then (drop (i32.load (i32.const -1)))))
		(loop (br_if 0 (i32.eq (local.get $what) (i32.const 3))))
		(global.set $count (i32.add (global.get $count) (i32.const 1)))
		(global.get $count))`

const (
	justCount int32 = iota
	callHost
	trap
	spin

	habitCalls = 10_000
)

type habit struct {
	*wasm.Instance
	do func(context.Context, int32) (int32, error)
}

func (e env) formHabit(host func(*wasm.Caller) error) habit {
	instance := e.instantiate(habits, one("host", action(host)))
	h := habit{instance, must(wasm.Func1[int32, int32](instance, "do"))}
	for range habitCalls {
		must(h.do(context.Background(), justCount))
	}
	return h
}

// inPass reports whether a host function's caller came through a gate.
func inPass() bool { return bytes.Contains(debug.Stack(), []byte("hostInPass")) }

// deepen makes Go move the goroutine's stack.
func deepen(levels int) (sum byte) {
	var frame [1024]byte
	if levels > 0 {
		frame[levels%len(frame)] = deepen(levels - 1)
	}
	return frame[levels/2%len(frame)]
}

func TestShortcutSurvivesHostCallsUntilTheyAreMany(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system may give no permits")
	}
	inEveryMode(t, func(e env) {
		var passed bool
		module := e.compile(`(import "env" "host" (func $host))
			(func (export "repeat") (param i64) (result i64 i64) (local i64)
				(loop (call $host) (br_if 0 (i64.lt_u (local.tee 1 (i64.add (local.get 1) (i64.const 1))) (local.get 0))))
				(local.get 1) (i64.const -7))`)
		if module.Interpreted() {
			e.Skip("the interpreter has no gates")
		}
		host := func() {}
		instance := e.start(module, one("host", action(func(*wasm.Caller) error { host(); return nil })))
		repeat := must(wasm.Func1[int64, wasm.Pair[int64, int64]](instance, "repeat"))
		e.eventually("a call took the shortcut", func() bool {
			for range habitCalls {
				must(repeat(e.Context(), 1))
			}
			host = func() { passed = inPass(); deepen(1000) }
			defer func() { host = func() {} }()
			if got := must(repeat(e.Context(), 3)); got.First != 3 || got.Second != -7 {
				e.Errorf("got %v", got)
			}
			return passed
		})
		for range habitCalls {
			must(repeat(e.Context(), 10))
		}
		host = func() { passed = inPass() }
		if must(repeat(e.Context(), 1)); passed {
			e.Error("a function that calls its host often still takes the shortcut")
		}
	})
}

func TestShortcutPassesEveryKindOfValue(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.instantiate(`(memory 1) (data (i32.const 0) "a")
			(func (export "integers") (param i32 i64 i32 i64 i32 i64) (result i64 i64 i32)
				(i64.sub (i64.extend_i32_u (local.get 0)) (local.get 1))
				(i64.xor (i64.mul (i64.extend_i32_u (local.get 2)) (local.get 3)) (local.get 5))
				(i32.sub (i32.load8_u (i32.const 0)) (local.get 4)))
			(func (export "mixed") (param f32 i32 f64 i64 f64 f32) (result f64 i64 f32)
				(f64.sub (local.get 2) (local.get 4))
				(i64.sub (i64.extend_i32_u (local.get 1)) (local.get 3))
				(f32.sub (local.get 0) (local.get 5)))`)
		type (
			fromIntegers = wasm.Triple[int64, int64, int32]
			fromMixed    = wasm.Triple[float64, int64, float32]
		)
		integers := must(wasm.Func6[int32, int64, int32, int64, int32, int64, fromIntegers](instance, "integers"))
		mixed := must(wasm.Func6[float32, int32, float64, int64, float64, float32, fromMixed](instance, "mixed"))
		for i := range int32(2 * habitCalls) {
			n, wide := int64(i), int64(uint32(-i))
			if got := must(integers(e.Context(), -i, n, -i, 3, i, -n)); got != (fromIntegers{wide - n, wide*3 ^ -n, 'a' - i}) {
				e.Fatalf("call %d of integers gave %v", i, got)
			}
			if got := must(mixed(e.Context(), float32(i), -i, 0.5, n, float64(i), 1)); got != (fromMixed{0.5 - float64(i), wide - n, float32(i - 1)}) {
				e.Fatalf("call %d of mixed gave %v", i, got)
			}
		}
	})
}

// isFree checks that another goroutine can enter.
func (e env) isFree(h habit) {
	e.Helper()
	ctx, cancel := context.WithTimeout(e.Context(), 10*time.Second)
	defer cancel()
	done := make(chan error)
	go func() { _, err := h.do(ctx, justCount); done <- err }()
	e.ok(<-done)
}

func TestShortcutEndsInEveryWay(t *testing.T) {
	inEveryMode(t, func(e env) {
		h := e.formHabit(nil)
		_, err := h.do(e.Context(), trap)
		if trap, ok := errors.AsType[*wasm.Trap](err); !ok || len(trap.Backtrace) != 1 {
			e.Errorf("got %v, want a trap in one function", err)
		}
		e.isFree(h)

		h = e.formHabit(nil)
		ctx, cancel := context.WithTimeout(e.Context(), 5*time.Millisecond)
		defer cancel()
		_, err = h.do(ctx, spin)
		e.is(err, context.DeadlineExceeded)
		e.isFree(h)

		h = e.formHabit(nil)
		_, err = h.do(ctx, justCount)
		e.is(err, context.DeadlineExceeded)
		e.isFree(h)

		h = e.formHabit(func(*wasm.Caller) error { panic("host") })
		func() {
			defer func() { _ = recover() }()
			_, err = h.do(e.Context(), callHost)
			e.Errorf("returned %v", err)
		}()
		e.isFree(h)

		exited := make(chan struct{})
		go func() {
			defer close(exited)
			h = e.formHabit(func(*wasm.Caller) error { runtime.Goexit(); return nil })
			_, _ = h.do(e.Context(), callHost)
		}()
		<-exited
		e.isFree(h)
	})
}

func TestShortcutNestsAndLinks(t *testing.T) {
	inEveryMode(t, func(e env) {
		var h habit
		h = e.formHabit(func(c *wasm.Caller) error {
			for range 3 { // this merges the group into a larger one
				e.instantiate(`(import "env" "do" (func (param i32) (result i32))) (import "env" "memory" (memory 1))`,
					exportsOf(e.cell(nil)), exportsOf(h.Instance))
			}
			_, err := h.do(c.Context(), justCount)
			return err
		})
		if got, err := h.do(e.Context(), callHost); got != habitCalls+2 || err != nil {
			e.Errorf("got %d, %v", got, err)
		}
		e.isFree(h)
	})
}

func TestShortcutExcludesOthersAndSeesClose(t *testing.T) {
	inEveryMode(t, func(e env) {
		h := e.formHabit(nil)
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				for range 2 * habitCalls {
					must(h.do(context.Background(), justCount))
				}
			})
		}
		callers.Wait()
		e.returns(7*habitCalls+1, h.Instance, "do", justCount)

		own := e.formHabit(nil)
		e.ok(own.Close())
		_, err := own.do(e.Context(), justCount)
		e.is(err, wasm.ErrClosed)

		time.AfterFunc(10*time.Millisecond, func() { _ = h.Close() })
		for err = nil; err == nil; {
			_, err = h.do(context.Background(), justCount)
		}
		e.is(err, wasm.ErrClosed)
	})
}
