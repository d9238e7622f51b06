package legalize

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
)

// checkedFloat is the operand of a conversion to an integer, made safe to convert.
type checkedFloat struct {
	op              ssa.Op    // OpToSigned or OpToUnsigned
	value           ssa.Value // in range
	tooLow, tooHigh ssa.Value // conditions under which the result saturates
	lowest, highest uint64
}

// check emits the traps of a conversion to an integer, or what it needs to saturate.
func (b *builder) check(in *ssa.Inst) checkedFloat {
	x, t := in.Args[0], in.Type
	c := checkedFloat{op: ssa.OpToUnsigned, value: x, tooLow: b.i32(0), tooHigh: b.i32(0), highest: t.Mask()}
	above, start, end := ssa.FGt, -1.0, math.Ldexp(1, int(t.Bits()))
	if in.Op == ssa.OpToSigned || in.Op == ssa.OpToSignedSat {
		c.op, c.lowest, c.highest = ssa.OpToSigned, signBit(t), signBit(t)-1
		above, start, end = ssa.FGe, -end/2, end/2
		if b.f.Type(x).Bits() > t.Bits() { // only then are there floats between start-1 and start
			above, start = ssa.FGt, start-1
		}
	}
	switch {
	case in.MayTrap():
		b.trapIf(b.compare(ssa.FNe, x, x), ssa.TrapInvalidConversion)
		b.trapIf(b.compare(above.Negated(), x, b.float(x, start)), ssa.TrapIntegerOverflow)
		b.trapIf(b.compare(ssa.FGe, x, b.float(x, end)), ssa.TrapIntegerOverflow)
	case in.Op != c.op:
		c.tooHigh = b.compare(ssa.FGe, x, b.float(x, end))
		if c.op == ssa.OpToSigned {
			c.tooLow = b.compare(ssa.FLt, x, b.float(x, -end))
		}
		zero := b.float(x, 0)
		c.value = b.choose(c.tooHigh, zero, b.choose(b.compare(above, x, b.float(x, start)), x, zero))
	}
	return c
}

// saturate replaces a result, or the half of it from a bit upward, if the operand was out of range.
func (b *builder) saturate(c *checkedFloat, result ssa.Value, bit uint) ssa.Value {
	return b.choose(c.tooHigh, b.like(result, c.highest>>bit), b.choose(c.tooLow, b.like(result, c.lowest>>bit), result))
}

// toInteger expands a conversion that may trap or saturate.
func (e *expander) toInteger(in *ssa.Inst) ssa.Value {
	c := e.check(in)
	return e.saturate(&c, e.legalTruncate(c.op, in.Type, c.value), 0)
}

// legalTruncate converts a float that is in range, with a signed conversion if there is no other.
func (e *expander) legalTruncate(op ssa.Op, t ssa.Type, x ssa.Value) ssa.Value {
	switch {
	case op == ssa.OpToSigned || e.lacks&UnsignedConversions == 0:
		return e.truncate(op, t, x)
	case t == ssa.I32 && e.hasInt64:
		return e.convert(ssa.OpTrunc, t, e.truncate(ssa.OpToSigned, ssa.I64, x))
	}
	middle := e.float(x, float64(signBit(t)))
	upper := e.compare(ssa.FGe, x, middle)
	rest := e.truncate(ssa.OpToSigned, t, e.choose(upper, e.binary(ssa.OpFSub, x, middle), x))
	return e.choose(upper, e.with(ssa.OpXor, rest, signBit(t)), rest)
}

func (e *expander) fromUnsigned(in *ssa.Inst) ssa.Value {
	x, t := in.Args[0], in.Type
	switch {
	case e.f.Type(x) == ssa.I64: // halve a large one, keeping its last bit for the rounding
		large := e.test(ssa.SLt, x, 0)
		half := e.or(e.with(ssa.OpLShr, x, 1), e.with(ssa.OpAnd, x, 1))
		result := e.convert(ssa.OpFromSigned, t, e.choose(large, half, x))
		return e.choose(large, e.binary(ssa.OpFAdd, result, result), result)
	case e.hasInt64:
		return e.convert(ssa.OpFromSigned, t, e.convert(ssa.OpZExt, ssa.I64, x))
	}
	lowered := e.convert(ssa.OpFromSigned, ssa.F64, e.with(ssa.OpXor, x, signBit(ssa.I32)))
	return e.convert(ssa.OpFDemote, t, e.binary(ssa.OpFAdd, lowered, e.float(lowered, 0x1p31)))
}

// floatOfPair converts with op, rounding only once: each half is exact as an f64.
func (b *builder) floatOfPair(op ssa.Op, t ssa.Type, x pair) ssa.Value {
	if t == ssa.F32 {
		x.low = b.roundToOdd(op, x)
	}
	high := b.convert(op, ssa.F64, x.high)
	high = b.binary(ssa.OpFMul, high, b.float(high, 0x1p32))
	return b.convert(ssa.OpFDemote, t, b.binary(ssa.OpFAdd, high, b.convert(ssa.OpFromUnsigned, ssa.F64, x.low)))
}

// roundToOdd returns a low half with which x is exact as an f64, and rounds to the
// same f32. Past 53 bits, the last 11 are folded into the one above them.
func (b *builder) roundToOdd(op ssa.Op, x pair) ssa.Value {
	const lost, exactHighs = 1<<11 - 1, 1 << (53 - 32)
	var large ssa.Value
	if op == ssa.OpFromSigned {
		large = b.test(ssa.UGe, b.with(ssa.OpAdd, x.high, exactHighs), 2*exactHighs)
	} else {
		large = b.test(ssa.UGe, x.high, exactHighs)
	}
	sticky := b.with(ssa.OpAdd, b.with(ssa.OpAnd, x.low, lost), lost)
	return b.choose(large, b.with(ssa.OpAnd, b.or(x.low, sticky), ^uint64(lost)), x.low)
}

// pairOfFloat expands any conversion of a float to an i64.
func (b *builder) pairOfFloat(in *ssa.Inst) pair {
	c := b.check(in)
	x := b.convert(ssa.OpFPromote, ssa.F64, c.value)
	sign := b.i32(0)
	if c.op == ssa.OpToSigned {
		sign, x = b.neg(b.compare(ssa.FLt, x, b.float(x, 0))), b.unary(ssa.OpFAbs, x)
	}
	result := b.negateIf(pair{sign, sign}, b.truncateToPair(x))
	return pair{b.saturate(&c, result.low, 0), b.saturate(&c, result.high, 32)}
}

// truncateToPair converts an f64 above -1 and below 2^64. Taking away its high half is exact.
func (b *builder) truncateToPair(x ssa.Value) pair {
	high := b.truncate(ssa.OpToUnsigned, ssa.I32, b.binary(ssa.OpFMul, x, b.float(x, 0x1p-32)))
	taken := b.binary(ssa.OpFMul, b.convert(ssa.OpFromUnsigned, ssa.F64, high), b.float(x, 0x1p32))
	return pair{b.truncate(ssa.OpToUnsigned, ssa.I32, b.binary(ssa.OpFSub, x, taken)), high}
}
