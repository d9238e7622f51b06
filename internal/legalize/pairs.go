package legalize

import "github.com/honejit/hone/internal/ssa"

// This file holds the arithmetic of 64-bit integers that are pairs of i32.

func (b *builder) constPair(bits uint64) pair    { return pair{b.i32(bits), b.i32(bits >> 32)} }
func (b *builder) unsignedPair(x ssa.Value) pair { return pair{x, b.i32(0)} }
func (b *builder) signedPair(x ssa.Value) pair   { return pair{x, b.with(ssa.OpAShr, x, 31)} }
func (b *builder) anyBits(x pair) ssa.Value      { return b.or(x.low, x.high) }

// signOf returns all ones if x is negative, and otherwise zero.
func (b *builder) signOf(x pair) pair {
	sign := b.with(ssa.OpAShr, x.high, 31)
	return pair{sign, sign}
}

// negateIf negates x if mask is all ones, and not if it is zero.
func (b *builder) negateIf(mask, x pair) pair { return b.subPairs(b.each(ssa.OpXor, x, mask), mask) }

func (b *builder) unaryPair(in *ssa.Inst, x pair) pair {
	if in.Op == ssa.OpSExtLow {
		return b.signedPair(b.signExtend(in.Part, x.low))
	}
	low, high := b.unary(in.Op, x.low), b.unary(in.Op, x.high)
	switch in.Op {
	case ssa.OpClz:
		return b.unsignedPair(b.choose(x.high, high, b.with(ssa.OpAdd, low, 32)))
	case ssa.OpCtz:
		return b.unsignedPair(b.choose(x.low, low, b.with(ssa.OpAdd, high, 32)))
	case ssa.OpPopcnt:
		return b.unsignedPair(b.add(low, high))
	case ssa.OpByteSwap:
		return pair{high, low}
	}
	return pair{}
}

func (b *builder) binaryPair(in *ssa.Inst, x, y pair) pair {
	switch in.Op {
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return b.each(in.Op, x, y)
	case ssa.OpAdd:
		return b.addPairs(x, y)
	case ssa.OpSub:
		return b.subPairs(x, y)
	case ssa.OpMul:
		return b.mulPairs(x, y)
	case ssa.OpUMulHigh:
		return b.mulPairsHigh(x, y)
	case ssa.OpSMulHigh: // in the unsigned product, a negative factor counts 2^64 too much
		excess := b.addPairs(b.each(ssa.OpAnd, b.signOf(x), y), b.each(ssa.OpAnd, b.signOf(y), x))
		return b.subPairs(b.mulPairsHigh(x, y), excess)
	case ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem:
		return b.dividePairs(in, x, y)
	}
	return pair{}
}

// below returns the carry or borrow x < y.
func (b *builder) below(x, y ssa.Value) ssa.Value {
	if x == y || b.is(y, 0) {
		return b.i32(0)
	}
	return b.compare(ssa.ULt, x, y)
}

func (b *builder) addPairs(x, y pair) pair {
	low := b.add(x.low, y.low)
	return pair{low, b.add(b.add(x.high, y.high), b.below(low, x.low))}
}

func (b *builder) subPairs(x, y pair) pair {
	return pair{b.sub(x.low, y.low), b.sub(b.sub(x.high, y.high), b.below(x.low, y.low))}
}

// product returns all 64 bits of the product of two unsigned i32.
func (b *builder) product(x, y ssa.Value) pair {
	return pair{b.mul(x, y), b.binary(ssa.OpUMulHigh, x, y)}
}

func (b *builder) mulPairs(x, y pair) pair {
	p := b.product(x.low, y.low)
	return pair{p.low, b.add(b.add(p.high, b.mul(x.low, y.high)), b.mul(x.high, y.low))}
}

// mulPairsHigh multiplies as on paper. A product of two digits has room for two more digits.
func (b *builder) mulPairsHigh(x, y pair) pair {
	plus := func(sum pair, digit ssa.Value) pair { return b.addPairs(sum, b.unsignedPair(digit)) }
	first := plus(b.product(x.high, y.low), b.binary(ssa.OpUMulHigh, x.low, y.low))
	second := plus(b.product(x.low, y.high), first.low)
	return plus(plus(b.product(x.high, y.high), first.high), second.high)
}

func (b *builder) comparePairs(cond ssa.Cond, x, y pair) ssa.Value {
	switch {
	case !cond.IsOrder():
		return b.test(cond, b.anyBits(b.each(ssa.OpXor, x, y)), 0)
	case b.is(y.low, 0) && cond.IsLess() != (cond == cond.OrEqual()): // < and >=, which no low half can tip
		return b.compare(cond, x.high, y.high)
	}
	unsigned := cond
	if cond.IsSigned() {
		unsigned += ssa.ULt - ssa.SLt
	}
	return b.choose(b.compare(ssa.Eq, x.high, y.high), b.compare(unsigned, x.low, y.low), b.compare(cond, x.high, y.high))
}

// shiftPair shifts or rotates by an i32. Bit 5 of the count moves whole halves, and shifts of i32 ignore it.
func (b *builder) shiftPair(op ssa.Op, x pair, count ssa.Value) pair {
	far := b.with(ssa.OpAnd, count, 32)
	switch op {
	case ssa.OpShl:
		low := b.binary(op, x.low, count)
		return b.choosePair(far, pair{b.i32(0), low}, pair{low, b.funnel(op, x.high, x.low, count)})
	case ssa.OpLShr, ssa.OpAShr:
		high, fill := b.binary(op, x.high, count), b.i32(0)
		if op == ssa.OpAShr {
			fill = b.signOf(x).low
		}
		return b.choosePair(far, pair{high, fill}, pair{b.funnel(ssa.OpLShr, x.low, x.high, count), high})
	}
	shift, _ := shiftsOf(op)
	x = b.choosePair(far, pair{x.high, x.low}, x)
	return pair{b.funnel(shift, x.low, x.high, count), b.funnel(shift, x.high, x.low, count)}
}

// shiftPairOut is a logical shift without choices. Of the two shifts that move bits between the
// halves, the one that does not apply has a count of 32, or a negative one, and gives 0.
func (b *builder) shiftPairOut(op ssa.Op, x pair, count ssa.Value) pair {
	n := b.with(ssa.OpAnd, count, 63)
	shift := func(forth, back ssa.Op, from, into ssa.Value) (ssa.Value, ssa.Value) {
		near := b.or(b.binary(forth, into, n), b.binary(back, from, b.sub(b.i32(32), n)))
		return b.binary(forth, from, n), b.or(near, b.binary(forth, from, b.with(ssa.OpSub, n, 32)))
	}
	if op == ssa.OpShl {
		x.low, x.high = shift(ssa.OpShlOut, ssa.OpLShrOut, x.low, x.high)
	} else {
		x.high, x.low = shift(ssa.OpLShrOut, ssa.OpShlOut, x.high, x.low)
	}
	return x
}

// shiftsOf returns the logical shift that goes the way of a shift or rotate, and the one that goes back.
func shiftsOf(op ssa.Op) (forth, back ssa.Op) {
	if op == ssa.OpShl || op == ssa.OpRotL {
		return ssa.OpShl, ssa.OpLShr
	}
	return ssa.OpLShr, ssa.OpShl
}

// funnel shifts x by count modulo 32, and fills it from its neighbour.
func (b *builder) funnel(shift ssa.Op, x, neighbour, count ssa.Value) ssa.Value {
	_, back := shiftsOf(shift)
	n, known := b.f.IntConst(count)
	switch n %= 32; {
	case !known: // two steps, since one cannot shift by 32
		return b.or(b.binary(shift, x, count), b.binary(back, b.with(back, neighbour, 1), b.not(count)))
	case n == 0:
		return x
	}
	return b.or(b.with(shift, x, n), b.with(back, neighbour, 32-n))
}
