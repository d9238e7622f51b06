package main

// A table is columns of equal length. Decimals are fixed-point, dates are day numbers, and strings are dictionary codes.
type table [][]int32

// A query is SELECT aggregates FROM table WHERE where.
type query struct {
	aggregates []aggregate
	where      *expr
}

// An aggregate reduces an expression over the rows that pass the filter.
type aggregate struct {
	op op // opAdd, opMin or opMax
	of *expr
}

// An expr computes a 64-bit integer, or a truth value, from a row.
type expr struct {
	op          op
	value       int64 // of opConstant; the index of opColumn
	left, right *expr
}

type op uint8

const (
	opConstant op = iota
	opColumn
	opAdd
	opSub
	opMul
	opMin
	opMax
	opEq
	opNe
	opLt
	opLe
	opGt
	opGe
	opAnd
	opOr
)

// identity returns what the aggregate is over no rows.
func (a aggregate) identity() int64 {
	switch a.op {
	case opMin:
		return 1<<63 - 1
	case opMax:
		return -1 << 63
	}
	return 0
}
