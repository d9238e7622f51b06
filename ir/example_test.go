package ir_test

import (
	"errors"
	"fmt"
	"log"
	"path"

	"github.com/honejit/hone/ir"
)

func ExampleModule_Text() {
	var m ir.Module
	f := m.Func("half", ir.Float64, ir.Int32)
	f.Return(f.Div(f.Convert(ir.Float64, f.Param(0)), f.Const(2.0)))
	text, err := m.Text()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// func half(v0: i32) -> (f64) {
	// b0:
	//     v1: f64 = from_signed v0
	//     v2: f64 = fdiv v1, 2
	//     return v2
	// }
}

func ExampleError() {
	var m ir.Module
	f := m.Func("next", ir.Int64, ir.Int64)
	f.Return(f.Add(f.Param(0), f.Const(1)))
	if err, ok := errors.AsType[*ir.Error](m.Finish()); ok {
		fmt.Println(path.Base(err.File), err.Call, err.Message)
	}
	// Output: example_test.go Func.Add mismatched types int64 and int
}

func ExampleParse() {
	_, err := ir.Parse(`
func peek(address: i64) -> (i32) {
    x: i32 = load [address]
    return x
}`)
	fmt.Println(err)
	// Output: func peek, `v1: i32 = load [v0]`: a text may not use load, which cannot be checked
}
