package legalize

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
)

// Every CPU that hone targets divides f64, so integers are divided with that: no loop or call is needed.

func isSignedDivision(op ssa.Op) bool { return op == ssa.OpSDiv || op == ssa.OpSRem }
func isRemainder(op ssa.Op) bool      { return op == ssa.OpSRem || op == ssa.OpURem }

// divide expands a division of i32. A quotient that is no integer is further from
// one than 2^-32 of its size, so rounding it to an f64 does not change its integer part.
func (e *expander) divide(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	if in.MayTrap() {
		e.trapIf(e.test(ssa.Eq, y, 0), ssa.TrapDivideByZero)
	}
	if in.Op == ssa.OpSRem { // -1 leaves what 1 does, which cannot overflow
		y = e.choose(e.test(ssa.Eq, y, math.MaxUint32), e.i32(1), y)
	} else if in.Op == ssa.OpSDiv && in.MayTrap() {
		e.trapIf(e.and(e.test(ssa.Eq, x, signBit(ssa.I32)), e.test(ssa.Eq, y, math.MaxUint32)), ssa.TrapIntegerOverflow)
	}
	from, to := ssa.OpFromUnsigned, ssa.OpToUnsigned
	if isSignedDivision(in.Op) {
		from, to = ssa.OpFromSigned, ssa.OpToSigned
	}
	exact := e.binary(ssa.OpFDiv, e.legal(from, ssa.F64, x, ssa.NoValue), e.legal(from, ssa.F64, y, ssa.NoValue))
	quotient := e.legalTruncate(to, ssa.I32, exact)
	if isRemainder(in.Op) {
		return e.sub(x, e.mul(quotient, y))
	}
	return quotient
}

func (b *builder) dividePairs(in *ssa.Inst, x, y pair) pair {
	if in.MayTrap() {
		b.trapIf(b.test(ssa.Eq, b.anyBits(y), 0), ssa.TrapDivideByZero)
	}
	if in.Op == ssa.OpSDiv && in.MayTrap() {
		lowest, minusOne := b.constPair(signBit(ssa.I64)), b.constPair(math.MaxUint64)
		b.trapIf(b.and(b.comparePairs(ssa.Eq, x, lowest), b.comparePairs(ssa.Eq, y, minusOne)), ssa.TrapIntegerOverflow)
	}
	xSign, ySign := b.constPair(0), b.constPair(0)
	if isSignedDivision(in.Op) {
		xSign, ySign = b.signOf(x), b.signOf(y)
	}
	quotient, remainder := b.divideMagnitudes(b.negateIf(xSign, x), b.negateIf(ySign, y))
	if isRemainder(in.Op) {
		return b.negateIf(xSign, remainder)
	}
	return b.negateIf(b.each(ssa.OpXor, xSign, ySign), quotient)
}

// divideMagnitudes divides unsigned pairs by estimating the quotient twice.
//
// An estimate rounds four times, which changes it by at most 2^-51 of its size. The
// reciprocal is made 2^-50 too small, so no estimate is too large, and no remainder
// wraps. The first falls short by less than 2^16, and the second then by at most 1.
func (b *builder) divideMagnitudes(x, y pair) (quotient, remainder pair) {
	divisor := b.floatOfPair(ssa.OpFromUnsigned, ssa.F64, y)
	reciprocal := b.binary(ssa.OpFDiv, b.float(divisor, 1-0x1p-50), divisor)
	estimate := func(x pair) ssa.Value {
		return b.binary(ssa.OpFMul, b.floatOfPair(ssa.OpFromUnsigned, ssa.F64, x), reciprocal)
	}
	first := b.truncateToPair(estimate(x))
	x = b.subPairs(x, b.mulPairs(first, y))
	second := b.truncate(ssa.OpToUnsigned, ssa.I32, estimate(x))
	x = b.subPairs(x, b.mulPairs(b.unsignedPair(second), y))
	short := b.comparePairs(ssa.UGe, x, y)
	return b.addPairs(first, b.unsignedPair(b.add(second, short))), b.choosePair(short, b.subPairs(x, y), x)
}
