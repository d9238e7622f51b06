package main

import (
	"context"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

// A plan runs a query over a table, and stores one result for each aggregate.
type plan func(ctx context.Context, t table, results []int64) (jit.Void, error)

var instructions = [...]func(f *ir.Func, x, y ir.Value) ir.Value{
	opAdd: (*ir.Func).Add, opSub: (*ir.Func).Sub, opMul: (*ir.Func).Mul, opMin: (*ir.Func).Min, opMax: (*ir.Func).Max,
	opEq: (*ir.Func).Eq, opNe: (*ir.Func).Ne, opLt: (*ir.Func).Lt, opLe: (*ir.Func).Le, opGt: (*ir.Func).Gt, opGe: (*ir.Func).Ge,
	opAnd: (*ir.Func).And, opOr: (*ir.Func).Or,
}

// compile turns a query into one loop of machine code. The filter is computed
// whole, so a row costs one branch, and not one for each condition.
func compile(ctx context.Context, q *query, options *jit.Options) (plan, error) {
	var m ir.Module
	f := m.Func("scan", ir.Void, ir.TypeOf[table](), ir.TypeOf[[]int64]())
	s := scan{Func: f, rows: f.Len(f.Index(f.Param(0), f.Const(0))), columns: map[int64]ir.Value{}}

	totals := make([]ir.Value, len(q.aggregates))
	for i, a := range q.aggregates {
		totals[i] = f.Var(ir.Int64)
		f.Set(totals[i], f.Const(a.identity()))
		s.open(a.of)
	}
	s.open(q.where)
	f.For(f.Const(0), s.rows, func(row ir.Value) {
		f.If(s.evaluate(q.where, row), func() {
			for i, a := range q.aggregates {
				f.Set(totals[i], instructions[a.op](f, totals[i], s.evaluate(a.of, row)))
			}
		})
	})
	for i, total := range totals {
		f.Set(f.Index(f.Param(1), f.Const(i)), total)
	}

	program, err := jit.Compile(ctx, &m, options)
	if err != nil {
		return nil, err
	}
	return jit.Func2[table, []int64, jit.Void](program, "scan")
}

type scan struct {
	*ir.Func
	rows    ir.Value
	columns map[int64]ir.Value
}

// open fetches the columns that e reads, and checks once that each is long enough.
func (s *scan) open(e *expr) {
	if e.left != nil {
		s.open(e.left)
		s.open(e.right)
	} else if _, known := s.columns[e.value]; e.op == opColumn && !known {
		s.columns[e.value] = s.Slice(s.Index(s.Param(0), s.Const(e.value)), s.Const(0), s.rows)
	}
}

func (s *scan) evaluate(e *expr, row ir.Value) ir.Value {
	switch e.op {
	case opConstant:
		return s.Const(e.value)
	case opColumn:
		return s.Convert(ir.Int64, s.Index(s.columns[e.value], row))
	}
	return instructions[e.op](s.Func, s.evaluate(e.left, row), s.evaluate(e.right, row))
}
