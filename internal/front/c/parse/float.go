package parse

import (
	"math/big"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// workingPrecision is more than twice that of any format, so rounding a sum,
// product or quotient to it, and then to the format, is the same as rounding once.
const workingPrecision = 256

// format is a binary floating-point format. Values are *big.Float, with nil for NaN.
type format struct {
	precision, exponentBits int
	// explicit says that the significand's leading bit is stored, as the x87 does.
	explicit bool
}

func formatOf(t *types.Type) format {
	switch t.Kind {
	case types.Float:
		return format{24, 8, false}
	case types.Double:
		return format{53, 11, false}
	case types.LongDouble:
		return format{64, 15, true}
	}
	return format{113, 15, false}
}

// storedBits is the width of the significand's field.
func (f format) storedBits() int {
	if f.explicit {
		return f.precision
	}
	return f.precision - 1
}

func (f format) signBit() int     { return f.storedBits() + f.exponentBits }
func (f format) maxExponent() int { return 1<<f.exponentBits - 1 }
func (f format) bias() int        { return f.maxExponent() / 2 }

// pack assembles a number from its sign, its biased exponent and the bits after the point.
func (f format) pack(negative bool, exponent int, fraction *big.Int) *big.Int {
	bits := big.NewInt(int64(exponent))
	bits.Lsh(bits, uint(f.storedBits())).Or(bits, fraction)
	if f.explicit && exponent != 0 {
		bits.SetBit(bits, f.precision-1, 1)
	}
	if negative {
		bits.SetBit(bits, f.signBit(), 1)
	}
	return bits
}

// unpack is the inverse of pack.
func (f format) unpack(bits *big.Int) (negative bool, exponent int, fraction *big.Int) {
	exponent = int(new(big.Int).Rsh(bits, uint(f.storedBits())).Int64()) & f.maxExponent()
	return bits.Bit(f.signBit()) == 1, exponent, lowBits(bits, f.precision-1)
}

func lowBits(n *big.Int, count int) *big.Int {
	return new(big.Int).Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(count)))
}

// nan returns a NaN that carries as much of payload as fits.
func (f format) nan(negative, quiet bool, payload *big.Int) *big.Int {
	fraction := lowBits(payload, f.precision-2)
	if quiet {
		fraction.SetBit(fraction, f.precision-2, 1)
	} else if fraction.Sign() == 0 {
		fraction.SetBit(fraction, f.precision-3, 1)
	}
	return f.pack(negative, f.maxExponent(), fraction)
}

// encode rounds x to the nearest number of the format, ties to even.
func (f format) encode(x *big.Float) *big.Int {
	switch {
	case x == nil:
		return f.nan(false, true, new(big.Int))
	case x.IsInf():
		return f.pack(x.Signbit(), f.maxExponent(), new(big.Int))
	}
	exponent := max(x.MantExp(nil)-1+f.bias(), 1)
	scaled := new(big.Float).SetMantExp(x, f.precision-1-(exponent-f.bias()))
	significand := roundToEven(scaled.Abs(scaled))
	switch length := significand.BitLen(); {
	case length > f.precision:
		exponent++
	case length < f.precision:
		exponent = 0
	}
	if exponent >= f.maxExponent() {
		return f.pack(x.Signbit(), f.maxExponent(), new(big.Int))
	}
	return f.pack(x.Signbit(), exponent, lowBits(significand, f.precision-1))
}

// roundToEven returns the integer nearest to x, which is not negative.
func roundToEven(x *big.Float) *big.Int {
	halves, accuracy := new(big.Float).SetMantExp(x, 1).Int(nil)
	up := halves.Bit(0) == 1 && (accuracy != big.Exact || halves.Bit(1) == 1)
	if halves.Rsh(halves, 1); up {
		halves.Add(halves, big.NewInt(1))
	}
	return halves
}

func (f format) decode(bits *big.Int) *big.Float {
	negative, exponent, significand := f.unpack(bits)
	x := new(big.Float)
	if exponent == f.maxExponent() {
		if significand.Sign() != 0 {
			return nil
		}
		return x.SetInf(negative)
	}
	if exponent != 0 {
		significand.SetBit(significand, f.precision-1, 1)
	}
	if x.SetMantExp(x.SetInt(significand), max(exponent, 1)-f.bias()-(f.precision-1)); negative {
		x.Neg(x)
	}
	return x
}

func bitsOf(e *ast.Expr) *big.Int { return joinBits(e.Int, e.High()) }

func (p *parser) floatOf(e *ast.Expr) *big.Float { return formatOf(e.Type).decode(bitsOf(e)) }

func (p *parser) fromBits(pos token.Pos, t *types.Type, bits *big.Int) *ast.Expr {
	low, high := splitBits(bits)
	return p.constant(pos, t, low, high)
}

// fromFloat returns x rounded to the floating type t.
func (p *parser) fromFloat(pos token.Pos, t *types.Type, x *big.Float) *ast.Expr {
	return p.fromBits(pos, t, formatOf(t).encode(x))
}

func (p *parser) infinity(pos token.Pos, t *types.Type) *ast.Expr {
	return p.fromFloat(pos, t, new(big.Float).SetInf(false))
}

func (p *parser) signOf(e *ast.Expr) bool { return bitsOf(e).Bit(formatOf(e.Type).signBit()) == 1 }

func (p *parser) withSign(e *ast.Expr, negative bool) *ast.Expr {
	bits, sign := bitsOf(e), uint(0)
	if negative {
		sign = 1
	}
	return p.fromBits(e.Pos, e.Type, bits.SetBit(bits, formatOf(e.Type).signBit(), sign))
}

// foldFloatConversion converts a constant to or from a floating type.
func (p *parser) foldFloatConversion(pos token.Pos, e *ast.Expr, t *types.Type) *ast.Expr {
	if !e.Type.IsFloat() {
		return p.fromFloat(pos, t, new(big.Float).SetInt(bigOf(e)))
	}
	from, x := formatOf(e.Type), p.floatOf(e)
	switch to := formatOf(t); {
	case !t.IsFloat():
		return p.fromBig(pos, t, saturate(x, t))
	case from == to:
		return p.constant(pos, t, e.Int, e.High())
	case x == nil:
		negative, _, payload := from.unpack(bitsOf(e))
		payload.Lsh(payload, uint(to.precision)).Rsh(payload, uint(from.precision))
		return p.fromBits(pos, t, to.nan(negative, true, payload))
	}
	return p.fromFloat(pos, t, x)
}

// saturate truncates x to the nearest value of the integer type t, as gcc does with constants.
func saturate(x *big.Float, t *types.Type) *big.Int {
	low, high := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(8*t.Size()))
	if t.IsSigned() {
		low.Neg(high.Rsh(high, 1))
	}
	switch {
	case x == nil:
		return new(big.Int)
	case x.Cmp(new(big.Float).SetInt(low)) <= 0:
		return low
	case x.Cmp(new(big.Float).SetInt(high)) >= 0:
		return high.Sub(high, big.NewInt(1))
	}
	n, _ := x.Int(nil)
	return n
}

// foldFloats folds arithmetic or a comparison. What would raise a floating-point
// exception other than inexact or underflow is left to run time where it can be.
func (p *parser) foldFloats(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	a, b := p.floatOf(x), p.floatOf(y)
	switch {
	case isComparison(op) && (a == nil || b == nil):
		return p.truth(pos, p.u.Int, op == ast.Ne)
	case isComparison(op):
		return p.truth(pos, p.u.Int, ordered(op, a.Cmp(b)))
	case a == nil:
		return x
	case b == nil:
		return y
	}
	e := p.fromFloat(pos, x.Type, computeFloat(op, a, b))
	if result := p.floatOf(e); !p.static && (result == nil || result.IsInf() && !a.IsInf() && !b.IsInf()) {
		return nil
	}
	return e
}

// computeFloat returns nil for an invalid operation.
func computeFloat(op ast.Op, a, b *big.Float) *big.Float {
	z, infinite := new(big.Float).SetPrec(workingPrecision), a.IsInf() && b.IsInf()
	switch {
	case op == ast.Add && (!infinite || a.Sign() == b.Sign()):
		return z.Add(a, b)
	case op == ast.Sub && (!infinite || a.Sign() != b.Sign()):
		return z.Sub(a, b)
	case op == ast.Mul && (a.Sign()*b.Sign() != 0 || !a.IsInf() && !b.IsInf()):
		return z.Mul(a, b)
	case op == ast.Div && !infinite && (a.Sign() != 0 || b.Sign() != 0):
		return z.Quo(a, b)
	}
	return nil
}
