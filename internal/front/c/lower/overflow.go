package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// checkedArithmetic stores the low bits of an exact sum, difference or product,
// and reports whether they are not all of it.
func (l *lowerer) checkedArithmetic(e *ast.Expr) value {
	args := l.operandsOf(e)
	op, x, y, t := ast.Add+ast.Op(e.Builtin-ast.AddOverflow), args[0], args[1], args[2].typ.Elem
	var result value
	var overflow ssa.Value
	switch {
	case isWord(t) && l.fitsIn(t, x) && l.fitsIn(t, y) && (t.Size() == 8 || t.Size() == 4 && op != ast.Mul):
		result.low, overflow = l.checkedInWord(op, t, l.convertTo(t, x).low, l.convertTo(t, y).low)
	case isWord(x.typ) && isWord(y.typ) && isWord(t):
		result, overflow = l.checkedByWidening(op, t, x, y)
	default:
		result, overflow = l.checkedInPairs(op, t, x, y)
	}
	l.write(place{typ: t, at: pointerTo(args[2].low)}, result)
	return scalar(overflow)
}

func (l *lowerer) convertTo(t *types.Type, x typed) value { return l.convert(x.typ, t, x.value) }

// fitsIn reports whether the integer type t surely has the value x.
func (l *lowerer) fitsIn(t *types.Type, x typed) bool {
	bits, constant := l.Func.IntConst(x.low)
	return holdsAll(t, x.typ) || constant && isWord(x.typ) && bits < 1<<31 && t.Size() >= 4
}

func (l *lowerer) checkedInWord(op ast.Op, t *types.Type, x, y ssa.Value) (result, overflow ssa.Value) {
	result = l.Binary(operations[op].unsigned, x, y)
	zero := l.like(x, 0)
	switch {
	case op == ast.Mul:
		high := l.Binary(bySign(t, ssa.OpSMulHigh, ssa.OpUMulHigh), x, y)
		return result, l.Compare(ssa.Ne, high, l.widen(t, result).high)
	case !t.IsSigned() && op == ast.Add:
		return result, l.Compare(ssa.ULt, result, x)
	case !t.IsSigned():
		return result, l.Compare(ssa.ULt, x, y)
	}
	// Adding y takes x down, and subtracting it takes x up, exactly if y is negative.
	moved := ssa.SLt
	if op == ast.Sub {
		moved = ssa.SGt
	}
	return result, l.Binary(ssa.OpXor, l.Compare(moved, result, x), l.Compare(ssa.SLt, y, zero))
}

// checkedByWidening computes in a type that holds every outcome.
func (l *lowerer) checkedByWidening(op ast.Op, t *types.Type, x, y typed) (value, ssa.Value) {
	size := 2 * max(x.typ.Size(), y.typ.Size(), t.Size(), 4)
	exact := l.types.Integer(size, op != ast.Mul || x.typ.IsSigned() || y.typ.IsSigned())
	whole := l.arithmetic(op, exact, l.convertTo(exact, x), l.convertTo(exact, y))
	result := l.convert(exact, t, whole)
	overflow := l.compare(ast.Ne, exact, l.convert(t, exact, result), whole)
	if !exact.IsSigned() && t.IsSigned() { // a huge product can look like a negative number
		overflow = l.Binary(ssa.OpOr, overflow, l.Compare(ssa.SLt, result.low, l.like(result.low, 0)))
	}
	return result, overflow
}

// triple is an integer of 192 bits.
type triple struct {
	value
	top ssa.Value
}

func (l *lowerer) tripleOf(x typed) triple {
	pair := l.convertTo(l.types.UInt128, x)
	return triple{pair, l.widen(x.typ, pair.high).high}
}

func (l *lowerer) checkedInPairs(op ast.Op, t *types.Type, x, y typed) (value, ssa.Value) {
	pairs := l.types.UInt128
	a, b := l.tripleOf(x), l.tripleOf(y)
	whole := triple{value: l.arithmetic(op, pairs, a.value, b.value)}
	if op == ast.Mul {
		whole.top = l.topOfProduct(a, b, whole.value)
	} else {
		carry := l.comparePairs(ast.Lt, pairs, whole.value, a.value)
		if op == ast.Sub {
			carry = l.comparePairs(ast.Lt, pairs, a.value, b.value)
		}
		each := operations[op].unsigned
		whole.top = l.Binary(each, l.Binary(each, a.top, b.top), l.resize(ssa.OpZExt, ssa.I64, carry))
	}
	result := l.convert(pairs, t, whole.value)
	kept := l.tripleOf(typed{t, result})
	return result, l.Binary(ssa.OpOr, l.comparePairs(ast.Ne, pairs, kept.value, whole.value), l.Compare(ssa.Ne, kept.top, whole.top))
}

// topOfProduct returns the sign extension of a product whose low 128 bits are given, or 1 if its magnitude needs more.
func (l *lowerer) topOfProduct(a, b triple, product value) ssa.Value {
	pairs, zero := l.types.UInt128, l.int64(0)
	magnitude := func(x triple) value {
		signs := value{low: x.top, high: x.top}
		return l.arithmetic(ast.Sub, pairs, l.arithmetic(ast.Xor, pairs, x.value, signs), signs)
	}
	x, y := magnitude(a), magnitude(b)
	// Unless both high halves are set, only one of the cross products is not zero.
	carried := l.Binary(ssa.OpUMulHigh, x.low, y.low)
	lost := l.Binary(ssa.OpOr, l.Binary(ssa.OpUMulHigh, x.high, y.low), l.Binary(ssa.OpUMulHigh, x.low, y.high))
	lost = l.Binary(ssa.OpOr, lost, l.isBelow(l.multiplyPairs(x, y).high, carried))
	lost = l.Binary(ssa.OpOr, lost, l.Select(x.high, y.high, zero))
	sign := l.Select(l.isNonZero(pairs, product), l.Binary(ssa.OpXor, a.top, b.top), zero)
	return l.Select(lost, l.int64(1), sign)
}
