package wasm_test

import (
	"context"
	"errors"
	"runtime"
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
