package opt

import (
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var divisionsReduced = tuning.NewMetric("divisions_reduced", "divisions and remainders by a constant turned into multiplications or shifts")

func (p *folder) foldDivision(in *ssa.Inst) ssa.Value {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	dividend, divisor := p.known.Of(x), p.known.Of(y)
	if dividend.NonNegative(t) && divisor.NonNegative(t) {
		switch in.Op {
		case ssa.OpSDiv:
			in.Op = ssa.OpUDiv
		case ssa.OpSRem:
			in.Op = ssa.OpURem
		}
	}
	overflows := in.Op == ssa.OpSDiv && !dividend.Excludes(signBit(t)) && !divisor.Excludes(t.Mask())
	if overflows || !divisor.Excludes(0) {
		return ssa.NoValue
	}
	in.Flags |= ssa.FlagNoTrap
	d, constant := p.f.IntConst(y)
	if !constant {
		return ssa.NoValue
	}
	p.record.Count(divisionsReduced)
	if p.record.Explaining {
		p.record.Decide("replaced %s.%s by %#x with cheaper operations", in.Op, t, d)
	}
	return p.divideByConstant(in.Op, x, d)
}

func (p *folder) divideByConstant(op ssa.Op, x ssa.Value, d uint64) ssa.Value {
	t := p.f.Type(x)
	negative := (op == ssa.OpSDiv || op == ssa.OpSRem) && d >= signBit(t)
	if negative {
		d = -d & t.Mask()
	}
	remainder := func(quotient ssa.Value) ssa.Value {
		return p.binary(ssa.OpSub, x, p.binaryConst(ssa.OpMul, quotient, d))
	}
	switch {
	case op == ssa.OpUDiv:
		return p.unsignedQuotient(x, d)
	case op == ssa.OpURem && isPowerOfTwo(d):
		return p.binaryConst(ssa.OpAnd, x, d-1)
	case op == ssa.OpURem:
		return remainder(p.unsignedQuotient(x, d))
	case op == ssa.OpSRem:
		return remainder(p.signedQuotient(x, d))
	case negative:
		return p.negate(p.signedQuotient(x, d))
	}
	return p.signedQuotient(x, d)
}

// reciprocal is a fixed-point fraction just above 1/d: factor / 2^(width+shift).
type reciprocal struct {
	factor, shift uint64
}

// findReciprocal returns the shortest reciprocal of d, which is not a power of
// two, that divides all integers of the given precision exactly. That holds if
// it exceeds 1/d by at most 1/(d * 2^precision) (Granlund and Montgomery). One
// that fits the width exists whenever the precision is below the width.
func findReciprocal(d, width, precision uint64) (r reciprocal, fits bool) {
	for shift := range log2(d) + 1 {
		factor, excess := scaledInverse(1<<shift, d, width)
		if spare := width + shift - precision; spare >= 64 || excess <= 1<<spare {
			return reciprocal{factor, shift}, true
		}
	}
	return reciprocal{}, false
}

// scaledInverse returns n * 2^width / d rounded up, for n < d, and by how much d times it is too large.
func scaledInverse(n, d, width uint64) (factor, excess uint64) {
	quotient, remainder := bits.Div64(n>>(64-width), n<<width, d)
	return quotient + 1, d - remainder
}

// hasDoubleWidth reports whether the machine multiplies integers twice as wide as t.
func (p *folder) hasDoubleWidth(t ssa.Type) bool { return t == ssa.I32 && p.f.Pointer == ssa.I64 }

func (p *folder) unsignedQuotient(x ssa.Value, d uint64) ssa.Value {
	t, limit := p.f.Type(x), p.known.Of(x).Max()
	switch {
	case isPowerOfTwo(d):
		return p.binaryConst(ssa.OpLShr, x, log2(d))
	case d > limit/2: // the quotient is 0 or 1
		return p.resize(ssa.OpZExt, t, p.compareConst(ssa.UGe, x, d))
	}
	width, precision := uint64(t.Bits()), log2(limit)+1
	r, fits := findReciprocal(d, width, precision)
	if !fits && d%2 == 0 { // dividing by the even part first spares a bit
		zeros := uint64(bits.TrailingZeros64(d))
		x = p.binaryConst(ssa.OpLShr, x, zeros)
		r, fits = findReciprocal(d>>zeros, width, precision-zeros)
	}
	switch {
	case fits && p.hasDoubleWidth(t):
		return p.wideProduct(ssa.OpZExt, ssa.OpLShr, x, r)
	case fits:
		return p.binaryConst(ssa.OpLShr, p.binaryConst(ssa.OpUMulHigh, x, r.factor), r.shift)
	case p.hasDoubleWidth(t):
		factor, _ := scaledInverse(1, d, 64)
		return p.convert(ssa.OpTrunc, t, p.binaryConst(ssa.OpUMulHigh, p.convert(ssa.OpZExt, ssa.I64, x), factor))
	}
	// The factor has one bit too many. Multiply by the others, and add x without overflowing.
	factor, _ := scaledInverse(2<<log2(d)-d, d, width)
	high := p.binaryConst(ssa.OpUMulHigh, x, factor)
	half := p.binaryConst(ssa.OpLShr, p.binary(ssa.OpSub, x, high), 1)
	return p.binaryConst(ssa.OpLShr, p.binary(ssa.OpAdd, half, high), log2(d))
}

// signedQuotient divides by the magnitude d, rounding toward zero.
func (p *folder) signedQuotient(x ssa.Value, d uint64) ssa.Value {
	if d == 1 {
		return x
	}
	t := p.f.Type(x)
	width := uint64(t.Bits())
	sign := p.binaryConst(ssa.OpAShr, x, width-1)
	if isPowerOfTwo(d) {
		bias := p.binaryConst(ssa.OpLShr, sign, width-log2(d)) // d-1 if x is negative
		return p.binaryConst(ssa.OpAShr, p.binary(ssa.OpAdd, x, bias), log2(d))
	}
	r, _ := findReciprocal(d, width, width-1)
	if p.hasDoubleWidth(t) {
		return p.binary(ssa.OpSub, p.wideProduct(ssa.OpSExt, ssa.OpAShr, x, r), sign)
	}
	high := p.binaryConst(ssa.OpSMulHigh, x, r.factor)
	if r.factor >= signBit(t) { // it was read as factor - 2^width
		high = p.binary(ssa.OpAdd, high, x)
	}
	return p.binary(ssa.OpSub, p.binaryConst(ssa.OpAShr, high, r.shift), sign)
}

// wideProduct multiplies the i32 x by r in 64 bits, rounding down.
func (p *folder) wideProduct(extension, shift ssa.Op, x ssa.Value, r reciprocal) ssa.Value {
	product := p.binaryConst(ssa.OpMul, p.convert(extension, ssa.I64, x), r.factor)
	return p.convert(ssa.OpTrunc, ssa.I32, p.binaryConst(shift, product, 32+r.shift))
}
