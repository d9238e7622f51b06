package ir_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/honejit/hone/ir"
)

type (
	endless []endless
	linked  struct{ Next, Prev *linked }
)

func thisLine() int {
	_, _, line, _ := runtime.Caller(1)
	return line
}

func inBranch(f *ir.Func, build func() ir.Value) (v ir.Value) {
	f.If(f.Const(true), func() { v = build() })
	return v
}

func copyOf[T any](original *T) *T { return new(*original) }

func nothing(context.Context) (struct{}, error) { return struct{}{}, nil }

func TestMisuseNamesTheCallAndItsLine(t *testing.T) {
	var m *ir.Module
	var f *ir.Func // func(int, string, [][]int, [2]int) int
	var one ir.Value
	for _, c := range []struct {
		line          int
		call, message string
		misuse        func()
	}{
		{thisLine(), "Func.Add", "mismatched types int and float64", func() { f.Add(one, f.Const(1.0)) }},
		{thisLine(), "Func.Min", "mismatched types int and int64", func() { f.Min(one, f.Const(int64(1))) }},
		{thisLine(), "Func.Rem", "float64, not an integer", func() { f.Rem(f.Const(1.0), one) }},
		{thisLine(), "Func.Neg", "the zero Value", func() { f.Neg(ir.Value{}) }},
		{thisLine(), "Func.Add", "belongs to g, not to f", func() { f.Add(one, m.Func("g", ir.Void).Const(1)) }},
		{thisLine(), "Func.Return", "branch or loop that has ended", func() { f.Return(inBranch(f, func() ir.Value { return f.Neg(one) })) }},
		{thisLine(), "Func.Set", "branch or loop that has ended", func() { f.Set(inBranch(f, func() ir.Value { return f.Var(ir.Int) }), one) }},
		{thisLine(), "Func.Const", "the module is finished", func() { f.Return(one); _ = m.Finish(); f.Const(1) }},
		{thisLine(), "Module.Func", "missing return: g", func() { f.Return(one); m.Func("g", ir.Int) }},
		{thisLine(), "Module.Func", "missing return: g", func() { f.Trap(); g := m.Func("g", ir.Int); g.Loop(g.Break) }},
		{thisLine(), "Module.Func", "inside a branch", func() { f.Trap(); g := m.Func("g", ir.Void); g.Loop(func() { _ = m.Finish() }) }},
		{thisLine(), "Module.Func", `"f" is empty or taken`, func() { m.Func("f", ir.Int) }},
		{thisLine(), "Module.Func", "result is string", func() { m.Func("g", ir.String).Return() }},
		{thisLine(), "Module.Func", "parameter is no type", func() { m.Func("g", ir.Int, ir.Type{}).Param(0) }},
		{thisLine(), "Func.Return", "returns int, not bool", func() { f.Return(f.Const(true)) }},
		{thisLine(), "Func.Return", "not 0 values", func() { f.Return() }},
		{thisLine(), "Func.Param", "no parameter 4", func() { f.Param(4) }},
		{thisLine(), "Func.Const", "<nil>, not a number", func() { f.Const(nil) }},
		{thisLine(), "Func.Break", "not inside a loop", func() { f.Break() }},
		{thisLine(), "Func.If", "int, not a bool", func() { f.If(one, func() {}) }},
		{thisLine(), "Func.While", "int, not a bool", func() { f.While(func() ir.Value { return one }, func() {}) }},
		{thisLine(), "Func.Loop", "is nil", func() { f.Loop(nil) }},
		{thisLine(), "Func.Set", "not a place", func() { f.For(one, one, func(i ir.Value) { f.Set(i, one) }) }},
		{thisLine(), "Func.Set", "not a place", func() { f.Set(f.Index(f.Param(3), one), one) }},
		{thisLine(), "Func.Set", "cannot be set", func() { f.Set(f.Index(f.Param(1), one), f.Const(byte(0))) }},
		{thisLine(), "Func.Set", "cannot be set", func() { f.Set(f.Index(f.Param(2), one), f.Var(ir.SliceOf(ir.Int))) }},
		{thisLine(), "Func.Index", "not a slice, a string or an array", func() { f.Index(one, one) }},
		{thisLine(), "Func.Slice", "not a slice or a string", func() { f.Slice(f.Param(3), one, one) }},
		{thisLine(), "Func.Field", `no field "X"`, func() { f.Field(f.Var(ir.Void), "X") }},
		{thisLine(), "Func.Convert", "*int, not a number", func() { f.Convert(ir.PointerTo(ir.Int), one) }},
		{thisLine(), "Func.Call", "takes 4 arguments, not 1", func() { f.Call(f, one) }},
		{thisLine(), "Func.Call", "argument 2 of f is int, not string", func() { f.Call(f, one, one, one, one) }},
		{thisLine(), "Func.Call", "not a function of this module", func() { f.Call(new(ir.Module).Func("g", ir.Void)) }},
		{thisLine(), "Func.Call", "not a function of this module", func() { f.Call(nil) }},
		{thisLine(), "Func.FuncValue", "not a function of this module", func() { f.FuncValue(new(ir.Module).Func("g", ir.Void)) }},
		{thisLine(), "Func.CallValue", "int, not a function", func() { f.CallValue(one) }},
		{thisLine(), "Func.CallValue", "func(bool) int is int, not bool", func() { f.CallValue(f.Var(ir.FuncOf(ir.Int, ir.Bool)), one) }},
		{thisLine(), "Func.Set", "mismatched types func() int and func(int, ", func() { f.Set(f.Var(ir.FuncOf(ir.Int)), f.FuncValue(f)) }},
		{thisLine(), "Func.Convert", "func() int, not a number", func() { f.Convert(ir.Int, f.Var(ir.FuncOf(ir.Int))) }},
		{thisLine(), "Func.Convert", "func() int, not a number", func() { f.Convert(ir.FuncOf(ir.Int), one) }},
		{thisLine(), "Func.Var", "slice cannot hold func() int", func() { f.Var(ir.SliceOf(ir.FuncOf(ir.Int))) }},
		{thisLine(), "Func.Var", "result cannot hold string", func() { f.Var(ir.FuncOf(ir.String)) }},
		{thisLine(), "Module.Func", "result is func() int", func() { m.Func("g", ir.FuncOf(ir.Int)) }},
		{thisLine(), "Func.Var", "more than 262144 bytes", func() { f.Var(ir.ArrayOf(1<<20, ir.Int)) }},
		{thisLine(), "Func.Var", "cannot have -1", func() { f.Var(ir.ArrayOf(-1, ir.Int)) }},
		{thisLine(), "Func.Var", "struct cannot hold string", func() { f.Var(ir.TypeOf[struct{ S string }]()) }},
		{thisLine(), "Func.Var", "slice cannot hold []string", func() { f.Var(ir.TypeOf[[][]string]()) }},
		{thisLine(), "Func.Var", "refers to itself", func() { f.Var(ir.TypeOf[endless]()) }},
		{thisLine(), "Func.Var", "refers to itself", func() { f.Var(ir.TypeOf[linked]()) }},
		{thisLine(), "Func.Var", "malformed or taken", func() { f.Var(ir.StructOf(ir.Field{Type: ir.Int})) }},
		{thisLine(), "Func.Trap", "Func was copied", func() { copyOf(f).Trap() }},
		{thisLine(), "Module.Finish", "Module was copied", func() { m = copyOf(m); _ = m.Finish() }},
		{thisLine(), "Func.Trap", "written in Go", func() { ir.Host0(m, "g", nothing).Trap() }},
		{thisLine(), "Host0", "is nil", func() { ir.Host0[int](m, "g", nil) }},
		{thisLine(), "Host1", "string, not a type without pointers", func() { ir.Host1[string, int](m, "g", nil) }},
	} {
		m = new(ir.Module)
		f = m.Func("f", ir.Int, ir.Int, ir.String, ir.TypeOf[[][]int](), ir.ArrayOf(2, ir.Int))
		one = f.Const(1)
		c.misuse()
		err, ok := errors.AsType[*ir.Error](m.Finish())
		if !ok || err.Call != c.call || !strings.Contains(err.Message, c.message) || err.Line != c.line || !strings.HasSuffix(err.File, "misuse_test.go") {
			t.Errorf("line %d: got %v, want %s: %s", c.line, err, c.call, c.message)
		}
	}
}

func TestTypesAreStructural(t *testing.T) {
	type id uint16
	type row struct {
		ID   id
		Tags [3]bool
	}
	built := ir.SliceOf(ir.StructOf(ir.Field{Name: "ID", Type: ir.Uint16}, ir.Field{Name: "Tags", Type: ir.ArrayOf(3, ir.Bool)}))
	if got := ir.TypeOf[[]row](); got != built || got.String() != "[]struct{ID uint16; Tags [3]bool}" {
		t.Errorf("got %v, want %v", got, built)
	}
}
