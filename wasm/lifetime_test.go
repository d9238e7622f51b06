package wasm_test

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/honejit/hone/wasm"
)

func TestHandlesAfterClose(t *testing.T) {
	inEveryMode(t, func(e env) {
		module := e.compile(cell + `(table (export "table") 1 funcref) (global (export "global") i32 (i32.const 1))`)
		imports := one("host", action(nil))
		instance := e.start(module, imports)
		memory := instance.Memory("memory")
		e.ok(errors.Join(instance.Close(), instance.Close()))
		next := e.start(module, imports)
		e.ok(module.Close())
		e.returns(0, next, "store", 0, 1)

		e.fails(wasm.ErrClosed, instance, "load", 0)
		second := func(_ any, err error) error { return err }
		for _, err := range []error{
			second(memory.ReadAt(make([]byte, 1), 0)), second(memory.Grow(1)), memory.ViewAll(nil),
			second(instance.Table("table").Get(0)), second(instance.Global("global").Get()),
			second(module.Instantiate(e.Context(), nil)),
			second(e.compile(`(import "env" "memory" (memory 0))`).Instantiate(e.Context(), &wasm.Config{Imports: []*wasm.Imports{exportsOf(instance)}})),
		} {
			e.is(err, wasm.ErrClosed)
		}
	})
}

func TestCloseWaitsForCallsAndViews(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.cell(func(c *wasm.Caller) error { return c.Instance().Close() })
		e.returns(0, instance, "store", 0, 5)
		e.returns(5, instance, "host")
		e.eventually("the memory was freed", func() bool { return instance.Memory("memory").Size() == 0 })

		viewed := e.cell(nil)
		e.returns(0, viewed, "store", 0, 5)
		e.ok(viewed.Memory("memory").ViewAll(func(data []byte) error {
			e.ok(viewed.Close())
			e.returns(0, e.cell(nil), "store", 0, 6)
			if data[0] != 5 {
				e.Errorf("the view shows %d", data[0])
			}
			return nil
		}))
	})
}

func TestCloseRaces(t *testing.T) {
	inEveryMode(t, func(e env) {
		module, imports := e.compile(cell), one("host", action(func(*wasm.Caller) error { runtime.Gosched(); return nil }))
		for range 30 {
			instance := e.start(module, imports)
			var group sync.WaitGroup
			for _, use := range []func() error{
				func() error { _, err := e.call(instance, "host"); return err },
				func() error { _, err := e.call(instance, "grow", 1); return err },
				func() error { _, err := instance.Memory("memory").WriteAt([]byte{1}, 100); return err },
				func() error { runtime.Gosched(); return instance.Close() },
			} {
				group.Go(func() {
					for range 20 {
						if err := use(); err != nil {
							e.is(err, wasm.ErrClosed)
						}
					}
				})
			}
			group.Wait()
		}
	})
}

func TestDroppedInstanceIsCollected(t *testing.T) {
	inEveryMode(t, func(e env) {
		var cycle struct{ instance *wasm.Instance }
		config := &wasm.Config{Imports: []*wasm.Imports{one("host", action(func(*wasm.Caller) error { return nil }))}, State: []any{&cycle}}
		cycle.instance = must(e.compile(cell).Instantiate(e.Context(), config))
		e.returns(0, cycle.instance, "host")
		memory := weak.Make(cycle.instance.Memory("memory"))
		e.eventually("the memory was collected", func() bool { return memory.Value() == nil })
	})
}

// library counts its calls in its memory, and calls the function in its table.
const library = `
	(memory (export "memory") 1)
	(table (export "table") 1 funcref)
	(func (export "count") (result i32)
		(i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 1)))
		(i32.load (i32.const 0)))
	(func (export "dispatch") (result i32) (call_indirect (result i32) (i32.const 0)))`

// plugin puts into the library's table a function that reads the plugin's own memory.
const plugin = `
	(import "env" "table" (table 1 funcref))
	(memory (export "memory") 1) (data (i32.const 0) "\2a")
	(func $answer (result i32) (i32.load (i32.const 0)))
	(func (export "install") (table.set (i32.const 0) (ref.func $answer)))
	(elem (i32.const 0) $answer)`

const client = `(func (export "count") (import "env" "count") (result i32))`

func freed(instance *wasm.Instance) bool { return instance.Memory("memory").Size() == 0 }

func TestImportKeepsItsInstance(t *testing.T) {
	inEveryMode(t, func(e env) {
		lib := e.instantiate(library)
		user := e.instantiate(client, exportsOf(lib))
		e.ok(lib.Close())
		e.returns(1, user, "count")
		e.fails(wasm.ErrClosed, lib, "count")
		if e.ok(user.Close()); !freed(lib) {
			e.Error("the library outlived its last user")
		}

		user = e.instantiate(client, exportsOf(e.instantiate(library)))
		runtime.GC()
		e.returns(1, user, "count")
	})
}

func TestTableKeepsItsInstances(t *testing.T) {
	inEveryMode(t, func(e env) {
		lib := e.instantiate(library)
		closed := e.instantiate(plugin, exportsOf(lib))
		e.ok(closed.Close())
		e.returns(42, lib, "dispatch")
		if results, err := must(lib.Table("table").Get(0)).FuncRef().Call(e.Context()); err != nil || results[0].I32() != 42 {
			e.Errorf("the table's function returned %v, %v", results, err)
		}

		idle := e.instantiate(plugin, exportsOf(lib))
		dropped := weak.Make(e.instantiate(plugin, exportsOf(lib)))
		runtime.GC()
		e.returns(42, lib, "dispatch")

		e.ok(lib.Table("table").Set(0, wasm.FuncRef(nil)))
		e.ok(e.instantiate(client, exportsOf(lib)).Close())
		if !freed(closed) {
			e.Error("a closed instance outlived the last reference to it")
		}
		e.eventually("the dropped instance was collected", func() bool { return dropped.Value() == nil })

		e.returns(0, idle, "install")
		e.ok(idle.Close())
		e.returns(42, lib, "dispatch")
		if e.ok(lib.Close()); !freed(lib) || !freed(idle) {
			e.Error("closed instances keep each other alive")
		}
	})
}

func TestLibraryDoesNotKeepItsClients(t *testing.T) {
	e := env{t, nil}
	lib := e.instantiate(library)
	dropped := weak.Make(e.instantiate(client, exportsOf(lib)))
	e.eventually("the client was collected", func() bool { return dropped.Value() == nil })
	e.returns(1, lib, "count")
}

func TestLinkedInstancesTakeTurns(t *testing.T) {
	const goroutines, rounds = 6, 40
	inEveryMode(t, func(e env) {
		a, b := e.instantiate(library), e.instantiate(library)
		module := e.compile(`(import "env" "a" (func $a (result i32))) (import "env" "b" (func $b (result i32)))
			(func (export "both") (drop (call $a)) (drop (call $b)))`)
		orders := []*wasm.Imports{
			one("a", a.Func("count")).Define("env", "b", b.Func("count")),
			one("b", a.Func("count")).Define("env", "a", b.Func("count")),
		}
		var group sync.WaitGroup
		for i := range goroutines {
			group.Go(func() {
				for range rounds {
					instance := must(module.Instantiate(e.Context(), &wasm.Config{Imports: orders[i%2:]}))
					e.returns(0, instance, "both")
					e.is(instance.Close(), nil)
				}
			})
		}
		group.Wait()
		e.returns(goroutines*rounds+1, a, "count")
		e.returns(goroutines*rounds+1, b, "count")
	})
}

func TestHostDefinedExterns(t *testing.T) {
	inEveryMode(t, func(e env) {
		memory := must(wasm.NewMemory(wasm.MemoryType{Limits: wasm.Limits{Min: 1}}))
		table := must(wasm.NewTable(wasm.TableType{Elem: wasm.TypeFuncRef}))
		global := must(wasm.NewGlobal(wasm.I32(1), true))
		instance := e.instantiate(`
			(import "env" "memory" (memory 1)) (import "env" "table" (table 0 funcref)) (import "env" "global" (global (mut i32)))
			(func (export "sum") (result i32)
				(i32.add (call_indirect (result i32) (i32.const 2)) (i32.add (global.get 0) (i32.load (i32.const 0x10000)))))`,
			one("memory", memory), one("table", table), one("global", global))
		must(memory.Grow(1))
		must(memory.WriteAt([]byte{100}, wasm.PageSize))
		must(table.Grow(3, wasm.FuncRef(e.instantiate(`(func (export "f") (result i32) (i32.const 3))`).Func("f"))))
		e.ok(errors.Join(global.Set(wasm.I32(20)), memory.Close()))
		runtime.GC()
		e.returns(123, instance, "sum")
		if e.ok(instance.Close()); memory.Size() != 0 {
			e.Error("the closed memory outlived its user")
		}
		e.is(table.Set(3, wasm.FuncRef(nil)), wasm.ErrOutOfBounds)
		if global.Set(wasm.I64(0)) == nil || must(wasm.NewGlobal(wasm.I32(1), false)).Set(wasm.I32(2)) == nil {
			e.Error("a global took a value that it must not")
		}
	})
}

func TestModesDoNotMix(t *testing.T) {
	module := env{t, nil}.compile(client)
	if module.Interpreted() {
		t.Skip("there is only one mode here")
	}
	lib := env{t, &wasm.Options{Interpreter: true}}.instantiate(library)
	_, err := module.Instantiate(t.Context(), &wasm.Config{Imports: []*wasm.Imports{exportsOf(lib)}})
	if _, ok := errors.AsType[*wasm.LinkError](err); !ok {
		t.Errorf("got %v, want a LinkError", err)
	}
}

func TestOnClose(t *testing.T) {
	e, errHook := env{t, nil}, errors.New("from the hook")
	var calls atomic.Int32
	start := func(module *wasm.Module, imports ...*wasm.Imports) (*wasm.Instance, error) {
		calls.Store(0)
		return module.Instantiate(e.Context(), &wasm.Config{Imports: imports, OnClose: func() error { calls.Add(1); return errHook }})
	}
	called := func(want int32, when string) {
		t.Helper()
		if got := calls.Load(); got != want {
			t.Errorf("%s, the hook had run %d times, want %d", when, got, want)
		}
	}
	ranOnce := func() bool { return calls.Load() == 1 }
	module := e.compile(cell)
	closeSelf := one("host", action(func(c *wasm.Caller) error {
		defer called(0, "during a call")
		return c.Instance().Close()
	}))

	instance := must(start(module, closeSelf))
	e.is(instance.Close(), errHook)
	e.ok(instance.Close())
	called(1, "after closing twice")

	e.returns(0, must(start(module, closeSelf)), "host")
	e.eventually("the hook ran after the call", ranOnce)

	instance = must(start(module, closeSelf))
	importer := e.instantiate(`(import "env" "memory" (memory 1))`, exportsOf(instance))
	e.ok(instance.Close())
	called(0, "while it was imported")
	e.ok(importer.Close())
	e.eventually("the hook ran after the importer closed", ranOnce)

	for _, when := range []string{"after failing to link", "after using a closed module"} {
		if _, err := start(module); err == nil {
			t.Errorf("no error %s", when)
		}
		called(1, when)
		e.ok(module.Close())
	}
}
