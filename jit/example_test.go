package jit_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

func Example() {
	var m ir.Module
	f := m.Func("sum", ir.Int64, ir.SliceOf(ir.Int64))
	items, total := f.Param(0), f.Var(ir.Int64)
	f.For(f.Const(0), f.Len(items), func(i ir.Value) {
		f.Set(total, f.Add(total, f.Index(items, i)))
	})
	f.Return(total)

	ctx := context.Background()
	program, err := jit.Compile(ctx, &m, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = program.Close() }()
	sum, err := jit.Func1[[]int64, int64](program, "sum")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sum(ctx, []int64{1, 2, 3}))
	// Output: 6 <nil>
}

// A struct is the way to return several values.
func Example_structs() {
	type point struct{ X, Y float64 }
	var m ir.Module
	f := m.Func("corner", ir.TypeOf[point](), ir.TypeOf[[]point]())
	points, corner := f.Param(0), f.Var(ir.TypeOf[point]())
	f.Set(corner, f.Index(points, f.Const(0)))
	f.For(f.Const(1), f.Len(points), func(i ir.Value) {
		for _, axis := range []string{"X", "Y"} { // this loop runs now, and the other one later
			f.Set(f.Field(corner, axis), f.Max(f.Field(corner, axis), f.Field(f.Index(points, i), axis)))
		}
	})
	f.Return(corner)

	ctx := context.Background()
	program, err := jit.Compile(ctx, &m, nil)
	if err != nil {
		log.Fatal(err)
	}
	topRight, err := jit.Func1[[]point, point](program, "corner")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(topRight(ctx, []point{{1, 5}, {3, 2}}))
	_, err = topRight(ctx, nil)
	fmt.Println(errors.Is(err, jit.TrapOutOfRange))
	// Output:
	// {3 5} <nil>
	// true
}

func Example_callingGo() {
	var m ir.Module
	found := ir.Host1(&m, "found", func(_ context.Context, at int) (jit.Void, error) {
		fmt.Println("a comma at", at)
		return jit.Void{}, nil
	})
	f := m.Func("commas", ir.Void, ir.String)
	f.For(f.Const(0), f.Len(f.Param(0)), func(i ir.Value) {
		f.If(f.Eq(f.Index(f.Param(0), i), f.Const(byte(','))), func() { f.Call(found, i) })
	})

	ctx := context.Background()
	program, err := jit.Compile(ctx, &m, nil)
	if err != nil {
		log.Fatal(err)
	}
	commas, err := jit.Func1[string, jit.Void](program, "commas")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := commas(ctx, "a,bc,d"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// a comma at 1
	// a comma at 4
}
