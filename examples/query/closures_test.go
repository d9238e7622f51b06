package main

// This is the usual way to run a query in Go without a compiler: a tree of typed
// closures, built once, that calls no more of a filter than it must.

func interpret(q *query, t table) func(results []int64) {
	where := conditionClosure(q.where, t)
	steps := make([]func(row int) int64, len(q.aggregates))
	totals := make([]int64, len(q.aggregates))
	for i, a := range q.aggregates {
		steps[i] = arithmeticClosure(a.op, func(int) int64 { return totals[i] }, numberClosure(a.of, t))
	}
	return func(results []int64) {
		for i, a := range q.aggregates {
			totals[i] = a.identity()
		}
		for row := range t[0] {
			if where(row) {
				for i, step := range steps {
					totals[i] = step(row)
				}
			}
		}
		copy(results, totals)
	}
}

func numberClosure(e *expr, t table) func(int) int64 {
	switch value := e.value; e.op {
	case opConstant:
		return func(int) int64 { return value }
	case opColumn:
		column := t[value]
		return func(row int) int64 { return int64(column[row]) }
	}
	return arithmeticClosure(e.op, numberClosure(e.left, t), numberClosure(e.right, t))
}

func arithmeticClosure(kind op, x, y func(int) int64) func(int) int64 {
	return map[op]func(int) int64{
		opAdd: func(row int) int64 { return x(row) + y(row) },
		opSub: func(row int) int64 { return x(row) - y(row) },
		opMul: func(row int) int64 { return x(row) * y(row) },
		opMin: func(row int) int64 { return min(x(row), y(row)) },
		opMax: func(row int) int64 { return max(x(row), y(row)) },
	}[kind]
}

func conditionClosure(e *expr, t table) func(int) bool {
	if e.op == opAnd || e.op == opOr {
		x, y := conditionClosure(e.left, t), conditionClosure(e.right, t)
		if e.op == opAnd {
			return func(row int) bool { return x(row) && y(row) }
		}
		return func(row int) bool { return x(row) || y(row) }
	}
	x, y := numberClosure(e.left, t), numberClosure(e.right, t)
	return map[op]func(int) bool{
		opEq: func(row int) bool { return x(row) == y(row) },
		opNe: func(row int) bool { return x(row) != y(row) },
		opLt: func(row int) bool { return x(row) < y(row) },
		opLe: func(row int) bool { return x(row) <= y(row) },
		opGt: func(row int) bool { return x(row) > y(row) },
		opGe: func(row int) bool { return x(row) >= y(row) },
	}[e.op]
}
