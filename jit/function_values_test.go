package jit_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

type pair struct {
	Small int8
	Large float64
}

func TestFunctionValues(t *testing.T) {
	m := new(ir.Module)
	inGo := ir.Host1(m, "in_go", func(_ context.Context, x int8) (pair, error) { return pair{-x, 1}, nil })
	inIR := m.Func("in_ir", ir.TypeOf[pair](), ir.Int8)
	result := inIR.Var(ir.TypeOf[pair]())
	inIR.Set(inIR.Field(result, "Small"), inIR.Param(0))
	inIR.Return(result)

	f := m.Func("choose", ir.TypeOf[pair](), ir.Bool, ir.Int8)
	f.Return(f.CallValue(f.Select(f.Param(0), f.FuncValue(inGo), f.FuncValue(inIR)), f.Param(1)))

	f = m.Func("compare", ir.Bool, ir.Bool)
	held := f.Var(f.FuncValue(inGo).Type())
	f.If(f.Param(0), func() { f.Set(held, f.FuncValue(inGo)) })
	f.Return(f.And(f.Eq(held, f.FuncValue(inGo)), f.Ne(held, f.FuncValue(inIR))))

	f = m.Func("apply", ir.Void, ir.FuncOf(ir.Void))
	f.CallValue(f.Param(0))

	// It has no loop and no direct call, and takes 2^depth steps.
	f = m.Func("forks", ir.Void, ir.Int)
	f.If(f.Gt(f.Param(0), f.Const(0)), func() {
		f.CallValue(f.FuncValue(f), f.Sub(f.Param(0), f.Const(1)))
		f.CallValue(f.FuncValue(f), f.Sub(f.Param(0), f.Const(1)))
	})

	inEachMode(t, m, func(t *testing.T, p *jit.Program) {
		ctx := t.Context()
		choose, compare := must(jit.Func2[bool, int8, pair](p, "choose")), must(jit.Func1[bool, bool](p, "compare"))
		wantEqual(t, must(choose(ctx, true, -3)), pair{3, 1})
		wantEqual(t, must(choose(ctx, false, -3)), pair{-3, 0})
		wantEqual(t, must(compare(ctx, true)), true)
		wantEqual(t, must(compare(ctx, false)), false)

		for _, err := range []error{errorOf(jit.Func1[func(), jit.Void](p, "apply")), errorOf(jit.Func1[uint64, jit.Void](p, "apply"))} {
			if err == nil || !strings.Contains(err.Error(), "func(func() struct{})") {
				t.Errorf("Go may pass a function: %v", err)
			}
		}

		short, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		wantError(t, errorOf(must(jit.Func1[int, jit.Void](p, "forks"))(short, 60)), context.DeadlineExceeded)
	})
}
