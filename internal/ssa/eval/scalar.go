// Package eval gives the meaning of the IR's pure operations, once for the
// interpreter and the constant folder.
//
// The results are those of WebAssembly 2.0, and the same bits on every host.
// Where a NaN's payload is left open, eval gives the positive canonical NaN.
package eval

import (
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

// IsScalar reports whether [Scalar] computes op.
func IsScalar(op ssa.Op) bool { return ssa.OpAdd <= op && op <= ssa.OpLShrOut && op != ssa.OpSelect }

// Scalar computes a scalar operation other than a select, an access or a call.
// The type of x is operand. A unary operation ignores y. Operands and result are
// zero-extended bits. Flags play no part.
func Scalar(in *ssa.Inst, operand ssa.Type, x, y uint64) (result uint64, trap ssa.TrapCode, trapped bool) {
	t := in.Type
	switch in.Op {
	case ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem:
		return divide(in.Op, t, x, y)
	case ssa.OpToSigned, ssa.OpToUnsigned:
		return toInteger(t, in.Op == ssa.OpToSigned, widen(operand, x))
	case ssa.OpToSignedSat, ssa.OpToUnsignedSat:
		result, _, _ = toInteger(t, in.Op == ssa.OpToSignedSat, widen(operand, x))
	case ssa.OpCmp:
		result = bit(Compare(in.Cond(), operand, x, y))
	case ssa.OpSExtLow:
		result = uint64(in.Part.Signed(x))
	case ssa.OpSExt:
		result = uint64(operand.Signed(x))
	case ssa.OpZExt, ssa.OpTrunc, ssa.OpBitcast, ssa.OpLowHalf:
		result = x
	case ssa.OpHighHalf:
		result = x >> 32
	case ssa.OpFromHalves:
		result = y<<32 | x
	case ssa.OpFPromote, ssa.OpFDemote:
		result = narrow(t, widen(operand, x))
	case ssa.OpFromSigned:
		result = fromSigned(t, operand.Signed(x))
	case ssa.OpFromUnsigned:
		result = fromUnsigned(t, x)
	default:
		if t.IsFloat() {
			return float(in.Op, t, x, y), 0, false
		}
		result = integer(in.Op, t, x, y)
	}
	return result & t.Mask(), 0, false
}

// integer computes an operation that cannot trap. The caller masks the result.
func integer(op ssa.Op, t ssa.Type, x, y uint64) uint64 {
	width := uint64(t.Bits())
	count := y & (width - 1)
	switch op {
	case ssa.OpAdd:
		return x + y
	case ssa.OpSub:
		return x - y
	case ssa.OpMul:
		return x * y
	case ssa.OpSMulHigh:
		return signedMulHigh(t, x, y)
	case ssa.OpUMulHigh:
		high, _ := bits.Mul64(x<<(64-width), y)
		return high
	case ssa.OpAnd:
		return x & y
	case ssa.OpOr:
		return x | y
	case ssa.OpXor:
		return x ^ y
	case ssa.OpShl:
		return x << count
	case ssa.OpLShr:
		return x >> count
	case ssa.OpAShr:
		return uint64(t.Signed(x) >> count)
	case ssa.OpShlOut:
		return x << uint8(y)
	case ssa.OpLShrOut:
		return x >> uint8(y)
	case ssa.OpRotL:
		return x<<count | x>>(width-count)
	case ssa.OpRotR:
		return x>>count | x<<(width-count)
	case ssa.OpClz:
		return width - uint64(bits.Len64(x))
	case ssa.OpCtz:
		return min(width, uint64(bits.TrailingZeros64(x)))
	case ssa.OpPopcnt:
		return uint64(bits.OnesCount64(x))
	case ssa.OpByteSwap:
		return bits.ReverseBytes64(x) >> (64 - width)
	}
	panic("eval: " + op.String() + " is not an operation on " + t.String())
}

// signedMulHigh corrects the unsigned product, in which a negative factor counts 2^width too much.
func signedMulHigh(t ssa.Type, x, y uint64) uint64 {
	return integer(ssa.OpUMulHigh, t, x, y) - y*bit(t.Signed(x) < 0) - x*bit(t.Signed(y) < 0)
}

func divide(op ssa.Op, t ssa.Type, x, y uint64) (uint64, ssa.TrapCode, bool) {
	switch {
	case y == 0:
		return 0, ssa.TrapDivideByZero, true
	case op == ssa.OpUDiv:
		return x / y, 0, false
	case op == ssa.OpURem:
		return x % y, 0, false
	case op == ssa.OpSRem:
		return uint64(t.Signed(x)%t.Signed(y)) & t.Mask(), 0, false
	case x == signBit(t) && y == t.Mask():
		return 0, ssa.TrapIntegerOverflow, true
	}
	return uint64(t.Signed(x)/t.Signed(y)) & t.Mask(), 0, false
}

// Compare reports whether x cond y holds for two scalars of type t.
func Compare(cond ssa.Cond, t ssa.Type, x, y uint64) bool {
	var holds bool
	switch positive := cond &^ 1; positive { // each relation stands before its negation
	case ssa.Eq:
		holds = x == y
	case ssa.SLt:
		holds = t.Signed(x) < t.Signed(y)
	case ssa.SLe:
		holds = t.Signed(x) <= t.Signed(y)
	case ssa.ULt:
		holds = x < y
	case ssa.ULe:
		holds = x <= y
	default:
		holds = compareFloats(positive, widen(t, x), widen(t, y))
	}
	return holds == (cond&1 == 0)
}

// Wraps returns those of FlagNoSignedWrap and FlagNoUnsignedWrap that would be
// false of an add, sub, mul or shl of x and y. A shift is a product with a power of two.
func Wraps(in *ssa.Inst, x, y uint64) ssa.Flags {
	var signed, unsigned bool
	t := in.Type
	switch in.Op {
	case ssa.OpAdd:
		sum := (x + y) & t.Mask()
		signed, unsigned = t.Signed((sum^x)&(sum^y)) < 0, sum < x
	case ssa.OpSub:
		signed, unsigned = t.Signed((x^y)&((x-y)^x)) < 0, x < y
	case ssa.OpMul:
		signed = t.Signed(signedMulHigh(t, x, y)) != t.Signed(x*y)>>63
		unsigned = integer(ssa.OpUMulHigh, t, x, y) != 0
	case ssa.OpShl:
		count := y % uint64(t.Bits())
		signed, unsigned = t.Signed(x<<count)>>count != t.Signed(x), x<<count&t.Mask()>>count != x
	}
	return ssa.FlagNoSignedWrap*ssa.Flags(bit(signed)) | ssa.FlagNoUnsignedWrap*ssa.Flags(bit(unsigned))
}

func signBit(t ssa.Type) uint64 { return 1 << (t.Bits() - 1) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
