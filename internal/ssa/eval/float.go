package eval

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

// CanonicalNaN returns the bits of the positive quiet NaN without a payload.
func CanonicalNaN(t ssa.Type) uint64 {
	if t == ssa.F32 {
		return 0x7fc0_0000
	}
	return 0x7ff8_0000_0000_0000
}

// widen reads a float of either type. That is exact, but for a NaN's payload.
func widen(t ssa.Type, x uint64) float64 {
	if t == ssa.F32 {
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(x)
}

// narrow rounds x to a float of type t. It hides which NaN the host's CPU chose.
func narrow(t ssa.Type, x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return CanonicalNaN(t)
	case t == ssa.F32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// float computes an operation from floats of type t to one.
func float(op ssa.Op, t ssa.Type, x, y uint64) uint64 {
	switch sign := signBit(t); op {
	case ssa.OpFNeg:
		return x ^ sign
	case ssa.OpFAbs:
		return x &^ sign
	case ssa.OpFCopySign:
		return x&^sign | y&sign
	}
	// Rounding twice is harmless here: an f64 has more than twice the digits of an f32, plus two.
	return narrow(t, arithmetic(op, widen(t, x), widen(t, y)))
}

func arithmetic(op ssa.Op, x, y float64) float64 {
	switch op {
	case ssa.OpFAdd:
		return x + y
	case ssa.OpFSub:
		return x - y
	case ssa.OpFMul:
		return x * y
	case ssa.OpFDiv:
		return x / y
	case ssa.OpFMin:
		return min(x, y) // unlike math.Min, NaN even beside an infinity
	case ssa.OpFMax:
		return max(x, y)
	case ssa.OpFSqrt:
		return math.Sqrt(x)
	case ssa.OpFCeil:
		return math.Ceil(x)
	case ssa.OpFFloor:
		return math.Floor(x)
	case ssa.OpFTrunc:
		return math.Trunc(x)
	case ssa.OpFNearest:
		return math.RoundToEven(x)
	}
	panic("eval: " + op.String() + " is not an operation on floats")
}

func compareFloats(cond ssa.Cond, x, y float64) bool {
	switch cond {
	case ssa.FEq:
		return x == y
	case ssa.FLt:
		return x < y
	case ssa.FLe:
		return x <= y
	case ssa.FGt:
		return x > y
	}
	return x >= y
}

func fromSigned(t ssa.Type, x int64) uint64 {
	if x < 0 {
		return fromUnsigned(t, -uint64(x)) | signBit(t)
	}
	return fromUnsigned(t, uint64(x))
}

func fromUnsigned(t ssa.Type, x uint64) uint64 {
	const digits = 53 // of an f64
	if excess := bits.Len64(x) - digits; t == ssa.F32 && excess > 0 {
		// Fold the bits that an f64 would lose into one that it keeps, so that only narrow rounds.
		lost := uint64(1)<<excess - 1
		x = x&^lost | bit(x&lost != 0)<<excess
	}
	return narrow(t, float64(x))
}

// toInteger truncates x. Beside a trap it returns what the saturating operation gives.
func toInteger(t ssa.Type, signed bool, x float64) (uint64, ssa.TrapCode, bool) {
	lowest, highest := uint64(0), t.Mask()
	low, end := 0.0, 2*float64(signBit(t))
	if signed {
		lowest, highest = signBit(t), signBit(t)-1
		low, end = -end/2, end/2
	}
	switch x = math.Trunc(x); {
	case math.IsNaN(x):
		return 0, ssa.TrapInvalidConversion, true
	case x < low:
		return lowest, ssa.TrapIntegerOverflow, true
	case x >= end:
		return highest, ssa.TrapIntegerOverflow, true
	case signed:
		return uint64(int64(x)) & t.Mask(), 0, false
	}
	return uint64(x), 0, false
}
