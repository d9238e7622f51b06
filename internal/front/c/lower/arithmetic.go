package lower

import (
	"math/bits"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// operations holds the IR's operation for each binary operator, by the kind of its operands.
var operations = [...]struct{ signed, unsigned, float ssa.Op }{
	ast.Add: {ssa.OpAdd, ssa.OpAdd, ssa.OpFAdd},
	ast.Sub: {ssa.OpSub, ssa.OpSub, ssa.OpFSub},
	ast.Mul: {ssa.OpMul, ssa.OpMul, ssa.OpFMul},
	ast.Div: {ssa.OpSDiv, ssa.OpUDiv, ssa.OpFDiv},
	ast.Rem: {signed: ssa.OpSRem, unsigned: ssa.OpURem},
	ast.And: {signed: ssa.OpAnd, unsigned: ssa.OpAnd},
	ast.Or:  {signed: ssa.OpOr, unsigned: ssa.OpOr},
	ast.Xor: {signed: ssa.OpXor, unsigned: ssa.OpXor},
	ast.Shl: {signed: ssa.OpShl, unsigned: ssa.OpShl},
	ast.Shr: {signed: ssa.OpAShr, unsigned: ssa.OpLShr},
}

var relations = [...]struct{ signed, unsigned, float ssa.Cond }{
	ast.Eq: {ssa.Eq, ssa.Eq, ssa.FEq},
	ast.Ne: {ssa.Ne, ssa.Ne, ssa.FNe},
	ast.Lt: {ssa.SLt, ssa.ULt, ssa.FLt},
	ast.Le: {ssa.SLe, ssa.ULe, ssa.FLe},
	ast.Gt: {ssa.SGt, ssa.UGt, ssa.FGt},
	ast.Ge: {ssa.SGe, ssa.UGe, ssa.FGe},
}

// relation returns what a comparison operator means for a real or pointer type.
func relation(op ast.Op, t *types.Type) ssa.Cond {
	if t.IsFloat() {
		return relations[op].float
	}
	return bySign(t, relations[op].signed, relations[op].unsigned)
}

// arithmetic applies a binary operator whose result has the type t.
func (l *lowerer) arithmetic(op ast.Op, t *types.Type, x, y value) value {
	switch t.Kind {
	case types.Float, types.Double:
		return scalar(l.Binary(operations[op].float, x.low, y.low))
	case types.LongDouble:
		return l.extendedArithmetic(op, x, y)
	case types.Float128:
		return l.callRoutine(wideOperations[op].quad, t, typed{t, x}, typed{t, y})
	case types.Int128, types.UInt128:
		return l.pairArithmetic(op, t, x, y)
	case types.Complex:
		return l.complexArithmetic(op, t, x, y)
	case types.Vector:
		return l.vectorArithmetic(op, t, x, y)
	}
	result := l.flagged(bySign(t, operations[op].signed, operations[op].unsigned), l.promises(op, t), x.low, y.low)
	return scalar(l.normalize(t, result))
}

// promises returns what C's undefined behaviour lets an integer operation assume.
// Like gcc, it leaves a left shift free to overflow.
func (l *lowerer) promises(op ast.Op, t *types.Type) ssa.Flags {
	switch op {
	case ast.Div, ast.Rem:
		return ssa.FlagNoTrap
	case ast.Add, ast.Sub, ast.Mul:
		if t.IsSigned() && !l.unit.options.WrapSigned && !l.object.Is(ast.WrapSigned) {
			return ssa.FlagNoSignedWrap
		}
	}
	return 0
}

// compare returns the i32 1 or 0 for a comparison of two scalars of type t.
func (l *lowerer) compare(op ast.Op, t *types.Type, x, y value) ssa.Value {
	switch t.Kind {
	case types.LongDouble:
		return l.compareExtended(op, x, y)
	case types.Float128:
		return l.compareQuads(op, x, y)
	case types.Int128, types.UInt128:
		return l.comparePairs(op, t, x, y)
	case types.Complex:
		return l.compareComplex(op, t, x, y)
	}
	return l.Compare(relation(op, t), x.low, y.low)
}

// isNonZero returns the i32 1 or 0.
func (l *lowerer) isNonZero(t *types.Type, x value) ssa.Value {
	if t.Kind == types.Complex {
		re, im := l.parts(t, x)
		return l.Binary(ssa.OpOr, l.isNonZero(t.Elem, re), l.isNonZero(t.Elem, im))
	}
	return l.compare(ast.Ne, t, x, l.constant(t, 0, 0))
}

func (l *lowerer) negate(t *types.Type, x value) value {
	switch {
	case isNativeFloat(t):
		return scalar(l.Unary(ssa.OpFNeg, x.low))
	case t.IsFloat():
		return l.withSign(t, x, l.not(l.sign(t, x)))
	case t.Kind == types.Complex:
		re, im := l.parts(t, x)
		return l.makeComplex(t, l.negate(t.Elem, re), l.negate(t.Elem, im))
	case t.Kind == types.Vector:
		return l.negateVector(t, x)
	}
	return l.arithmetic(ast.Sub, t, l.constant(t, 0, 0), x)
}

func (l *lowerer) complement(t *types.Type, x value) value {
	const ones = ^uint64(0)
	switch t.Kind {
	case types.Complex:
		re, im := l.parts(t, x)
		return l.makeComplex(t, re, l.negate(t.Elem, im))
	case types.Vector:
		return l.arithmetic(ast.Xor, t, x, l.splat(t, l.constant(t.Elem, ones, ones)))
	}
	return l.arithmetic(ast.Xor, t, x, l.constant(t, ones, ones))
}

// divideExactly divides the i64 x by n, which leaves no remainder: it shifts the
// twos out, and multiplies by the inverse of the rest modulo 2^64.
func (l *lowerer) divideExactly(x ssa.Value, n uint64) ssa.Value {
	twos := bits.TrailingZeros64(n)
	x, odd := l.shifted(ssa.OpAShr, x, twos), n>>twos
	if odd == 1 {
		return x
	}
	inverse := odd
	for inverse*odd != 1 { // each of Newton's steps doubles the bits that are right
		inverse *= 2 - inverse*odd
	}
	return l.withConst(ssa.OpMul, x, inverse)
}

// not returns the i32 1 if the integer x is zero, and else 0.
func (l *lowerer) not(x ssa.Value) ssa.Value { return l.Compare(ssa.Eq, x, l.like(x, 0)) }
