package wasm_test

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/honejit/hone/wasm"
)

// env builds instances in one mode, and ends the test if that fails.
type env struct {
	testing.TB
	options *wasm.Options
}

// inEveryMode runs a test with guard pages, lazily and eagerly, in portable mode and on the interpreter.
func inEveryMode(t *testing.T, test func(e env)) {
	t.Run("default", func(t *testing.T) { test(env{t, &wasm.Options{}}) })
	t.Run("eager", func(t *testing.T) { test(env{t, &wasm.Options{Verify: true}}) })
	t.Run("portable", func(t *testing.T) { test(env{t, &wasm.Options{Verify: true, Portable: true}}) })
	t.Run("interpreter", func(t *testing.T) { test(env{t, &wasm.Options{Verify: true, Interpreter: true}}) })
}

// must returns a value whose making is not what is being tested.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (e env) compile(source string) *wasm.Module {
	e.Helper()
	module, err := wasm.Compile(e.Context(), []byte(source), e.options)
	e.ok(err)
	return module
}

func (e env) start(module *wasm.Module, imports ...*wasm.Imports) *wasm.Instance {
	e.Helper()
	instance, err := module.Instantiate(e.Context(), &wasm.Config{Imports: imports})
	e.ok(err)
	return instance
}

func (e env) instantiate(source string, imports ...*wasm.Imports) *wasm.Instance {
	e.Helper()
	return e.start(e.compile(source), imports...)
}

// call calls an export with i32 arguments, and returns its i32 result if it has one.
func (e env) call(instance *wasm.Instance, name string, args ...int32) (int32, error) {
	values := make([]wasm.Value, len(args))
	for i, arg := range args {
		values[i] = wasm.I32(arg)
	}
	results, err := instance.Func(name).Call(e.Context(), values...)
	if len(results) == 0 {
		return 0, err
	}
	return results[0].I32(), err
}

func (e env) returns(want int32, instance *wasm.Instance, name string, args ...int32) {
	e.Helper()
	if got, err := e.call(instance, name, args...); got != want || err != nil {
		e.Errorf("%s%v = %d, %v; want %d", name, args, got, err, want)
	}
}

func (e env) fails(want error, instance *wasm.Instance, name string, args ...int32) {
	e.Helper()
	_, err := e.call(instance, name, args...)
	e.is(err, want)
}

func (e env) ok(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e env) is(err, want error) {
	e.Helper()
	if !errors.Is(err, want) {
		e.Errorf("got error %v, want %v", err, want)
	}
}

// eventually collects garbage until a condition holds.
func (e env) eventually(what string, holds func() bool) {
	e.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Now().After(deadline) {
			e.Fatalf("it never happened that %s", what)
		}
	}
}

func one(name string, extern wasm.Extern) *wasm.Imports {
	return new(wasm.Imports).Define("env", name, extern)
}

func exportsOf(instance *wasm.Instance) *wasm.Imports {
	return new(wasm.Imports).DefineInstance("env", instance)
}

// action is a host function of no parameters or results.
func action(do func(*wasm.Caller) error) *wasm.HostFunc {
	return wasm.Host0(func(c *wasm.Caller) (wasm.Void, error) { return wasm.Void{}, do(c) })
}

// cell is a module with a memory, whose function "host" calls env.host and then reads address 0.
const cell = `
	(import "env" "host" (func $host))
	(memory (export "memory") 1)
	(func (export "host") (result i32) (call $host) (i32.load (i32.const 0)))
	(func (export "load") (param i32) (result i32) (i32.load (local.get 0)))
	(func (export "store") (param i32 i32) (i32.store (local.get 0) (local.get 1)))
	(func (export "grow") (param i32) (result i32) (memory.grow (local.get 0)))`

func (e env) cell(host func(*wasm.Caller) error) *wasm.Instance {
	e.Helper()
	return e.instantiate(cell, one("host", action(host)))
}
