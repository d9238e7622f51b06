package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// widen extends an i64 to a pair, by the signedness of t.
func (l *lowerer) widen(t *types.Type, low ssa.Value) value {
	if t.IsSigned() {
		return value{low: low, high: l.shifted(ssa.OpAShr, low, 63)}
	}
	return value{low: low, high: l.int64(0)}
}

// isBelow returns the i64 1 if x is below y as unsigned numbers, which is how a carry shows.
func (l *lowerer) isBelow(x, y ssa.Value) ssa.Value {
	return l.Convert(ssa.OpZExt, ssa.I64, l.Compare(ssa.ULt, x, y))
}

func (l *lowerer) pairArithmetic(op ast.Op, t *types.Type, x, y value) value {
	switch op {
	case ast.Mul:
		return l.multiplyPairs(x, y)
	case ast.Div:
		return l.callRoutine(bySign(t, dividePairs, divideUnsignedPairs), t, typed{t, x}, typed{t, y})
	case ast.Rem:
		return l.callRoutine(bySign(t, remainderOfPairs, remainderOfUnsignedPairs), t, typed{t, x}, typed{t, y})
	case ast.Shl, ast.Shr:
		return l.shiftPair(bySign(t, operations[op].signed, operations[op].unsigned), x, l.resize(ssa.OpZExt, ssa.I32, y.low))
	}
	each := operations[op].unsigned
	result := value{low: l.Binary(each, x.low, y.low), high: l.Binary(each, x.high, y.high)}
	switch op {
	case ast.Add:
		result.high = l.Binary(each, result.high, l.isBelow(result.low, x.low))
	case ast.Sub:
		result.high = l.Binary(each, result.high, l.isBelow(x.low, y.low))
	}
	return result
}

func (l *lowerer) multiplyPairs(x, y value) value {
	low := l.Binary(ssa.OpMul, x.low, y.low)
	if l.isSignExtended(x) && l.isSignExtended(y) {
		return value{low: low, high: l.Binary(ssa.OpSMulHigh, x.low, y.low)}
	}
	cross := l.Binary(ssa.OpAdd, l.Binary(ssa.OpMul, x.low, y.high), l.Binary(ssa.OpMul, x.high, y.low))
	return value{low: low, high: l.Binary(ssa.OpAdd, l.Binary(ssa.OpUMulHigh, x.low, y.low), cross)}
}

func (l *lowerer) isSignExtended(x value) bool {
	high := *l.Func.Inst(x.high)
	return high.Op == ssa.OpAShr && high.Args[0] == x.low && high.Args[1] == l.int32(63)
}

// shiftPair shifts x by the i32 count. Bits leave one half, the source, for the other.
func (l *lowerer) shiftPair(op ssa.Op, x value, count ssa.Value) value {
	source, other := x.high, x.low
	forward, backward := ssa.OpLShr, ssa.OpShl
	if op == ssa.OpShl {
		source, other, forward, backward = other, source, backward, forward
	}
	vacated := l.int64(0)
	if op == ssa.OpAShr {
		vacated = l.shifted(op, source, 63)
	}
	// Two steps, since a shift by 64 would be one by 0.
	crossing := l.Binary(backward, l.shifted(backward, source, 1), l.withConst(ssa.OpXor, count, 63))
	source, other = l.Binary(op, source, count), l.Binary(ssa.OpOr, l.Binary(forward, other, count), crossing)
	far := l.withConst(ssa.OpAnd, count, 64)
	source, other = l.Select(far, vacated, source), l.Select(far, source, other)
	if op == ssa.OpShl {
		return value{low: source, high: other}
	}
	return value{low: other, high: source}
}

func (l *lowerer) comparePairs(op ast.Op, t *types.Type, x, y value) ssa.Value {
	if op == ast.Eq || op == ast.Ne {
		differing := l.Binary(ssa.OpOr, l.Binary(ssa.OpXor, x.low, y.low), l.Binary(ssa.OpXor, x.high, y.high))
		return l.Compare(relation(op, t), differing, l.int64(0))
	}
	byLow, byHigh := l.Compare(relations[op].unsigned, x.low, y.low), l.Compare(relation(op, t), x.high, y.high)
	return l.Select(l.Compare(ssa.Eq, x.high, y.high), byLow, byHigh)
}
