package wasm_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/honejit/hone/wasm"
)

func Example() {
	ctx := context.Background()
	module, err := wasm.Compile(ctx, []byte(`
		(func (export "add") (param i32 i32) (result i32)
			(i32.add (local.get 0) (local.get 1)))`), nil)
	if err != nil {
		log.Fatal(err)
	}
	instance, err := module.Instantiate(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = instance.Close() }()

	add, err := wasm.Func2[int32, int32, int32](instance, "add")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(add(ctx, 40, 2))
	// Output: 42 <nil>
}

// One set of imports serves every instance. Each has its own state.
func ExampleHost2() {
	type user struct{ name string }
	imports := new(wasm.Imports).Define("env", "say", wasm.Host2(func(c *wasm.Caller, address, length uint32) (wasm.Void, error) {
		u, _ := wasm.State[*user](c)
		return wasm.Void{}, c.Memory().View(uint64(address), uint64(length), func(text []byte) error {
			fmt.Printf("%s, %s\n", text, u.name)
			return nil
		})
	}))

	ctx := context.Background()
	module, err := wasm.Compile(ctx, []byte(`
		(import "env" "say" (func $say (param i32 i32)))
		(memory 1) (data (i32.const 0) "Hello")
		(func $greet (call $say (i32.const 0) (i32.const 5)))
		(start $greet)`), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"Ada", "Grace"} {
		instance, err := module.Instantiate(ctx, &wasm.Config{Imports: []*wasm.Imports{imports}, State: []any{&user{name}}})
		if err != nil {
			log.Fatal(err)
		}
		_ = instance.Close()
	}
	// Output:
	// Hello, Ada
	// Hello, Grace
}

func ExampleImports_DefineInstance() {
	ctx := context.Background()
	instantiate := func(source string, imports ...*wasm.Imports) *wasm.Instance {
		module, err := wasm.Compile(ctx, []byte(source), nil)
		if err != nil {
			log.Fatal(err)
		}
		instance, err := module.Instantiate(ctx, &wasm.Config{Imports: imports})
		if err != nil {
			log.Fatal(err)
		}
		return instance
	}
	library := instantiate(`(func (export "square") (param f64) (result f64) (f64.mul (local.get 0) (local.get 0)))`)
	program := instantiate(`
		(import "math" "square" (func $square (param f64) (result f64)))
		(func (export "fourth") (param f64) (result f64) (call $square (call $square (local.get 0))))`,
		new(wasm.Imports).DefineInstance("math", library))
	fmt.Println(program.Func("fourth").Call(ctx, wasm.F64(3)))
	// Output: [81] <nil>
}

// A guest that faults, or that runs for too long, costs the host only an error.
func ExampleTrap() {
	ctx := context.Background()
	module, err := wasm.Compile(ctx, []byte(`
		(func $divide (export "divide") (param i32) (result i32) (i32.div_u (i32.const 1) (local.get 0)))
		(func (export "spin") (loop (br 0)))`), nil)
	if err != nil {
		log.Fatal(err)
	}
	instance, err := module.Instantiate(ctx, &wasm.Config{MaxMemory: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	_, err = instance.Func("divide").Call(ctx, wasm.I32(0))
	if trap, ok := errors.AsType[*wasm.Trap](err); ok {
		fmt.Println(trap.Code, trap.Backtrace)
	}

	ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	_, err = instance.Func("spin").Call(ctx)
	fmt.Println(err)
	// Output:
	// integer divide by zero [divide]
	// context deadline exceeded
}
