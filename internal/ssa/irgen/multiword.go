package irgen

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
)

// The idioms here are those of arithmetic on several words.

// longProduct multiplies by halves, in one of the ways that libraries do, and sometimes gets a detail wrong.
func (g *generator) longProduct(ssa.Value) ssa.Value {
	slip := g.IntN(40) // the operation to get wrong, if there are so many
	exactly := func(c uint64) uint64 {
		if slip--; slip == 0 {
			return oneOf(g.dice, c-1, c+1)
		}
		return c
	}
	low := func(v ssa.Value) ssa.Value { return g.with(ssa.OpAnd, v, exactly(math.MaxUint32)) }
	high := func(v ssa.Value) ssa.Value { return g.with(ssa.OpLShr, v, exactly(32)) }
	up := func(v ssa.Value) ssa.Value { return g.with(ssa.OpShl, v, exactly(32)) }
	add := func(x, y ssa.Value) ssa.Value { return g.Binary(ssa.OpAdd, x, y) }
	carry := func(sum, term ssa.Value) ssa.Value {
		return g.Convert(ssa.OpZExt, ssa.I64, g.Compare(ssa.ULt, sum, term))
	}

	x := g.pick(ssa.I64)
	y := oneOf(g.dice, g.like(x), g.like(x), x, g.Const(ssa.I64, g.Uint64()))
	xl, xh, yl, yh := low(x), high(x), low(y), high(y)
	ll, lh, hl, hh := g.Binary(ssa.OpMul, xl, yl), g.Binary(ssa.OpMul, xl, yh), g.Binary(ssa.OpMul, xh, yl), g.Binary(ssa.OpMul, xh, yh)
	var bottom ssa.Value
	top := []ssa.Value{hh}
	switch g.IntN(5) {
	case 0:
		first := add(hl, high(ll))
		second := add(lh, low(first))
		bottom, top = g.Binary(ssa.OpOr, up(second), low(ll)), append(top, high(first), high(second))
	case 1:
		cross := add(add(high(ll), low(hl)), low(lh))
		bottom, top = g.Binary(ssa.OpOr, up(cross), low(ll)), append(top, high(hl), high(lh), high(cross))
	case 2:
		middle := add(lh, hl)
		bottom = add(ll, up(middle))
		top = append(top, g.Binary(ssa.OpOr, up(carry(middle, lh)), high(middle)), carry(bottom, ll))
	case 3:
		first := add(ll, up(lh))
		bottom = add(first, up(hl))
		top = append(top, high(lh), high(hl), carry(first, ll), carry(bottom, first))
	default: // the middle may overflow unseen
		middle := add(add(lh, hl), high(ll))
		bottom, top = g.Binary(ssa.OpOr, up(middle), low(ll)), append(top, high(middle), g.like(x))
	}
	if g.oneIn(3) {
		top = append(top, g.like(x))
	}
	g.Shuffle(len(top), func(i, k int) { top[i], top[k] = top[k], top[i] })
	sum := top[0]
	for _, term := range top[1:] {
		sum = add(sum, term)
	}
	return g.Binary(ssa.OpXor, sum, bottom)
}

// wideProduct asks for both halves of a product, in either order.
func (g *generator) wideProduct(x ssa.Value) ssa.Value {
	y, ops := g.like(x), [...]ssa.Op{ssa.OpMul, oneOf(g.dice, ssa.OpUMulHigh, ssa.OpSMulHigh)}
	first := g.IntN(2)
	half := g.Binary(ops[first], x, y)
	g.add(half)
	return g.Binary(ssa.OpSub, g.Binary(ops[1-first], y, x), half)
}

// carry adds or subtracts the carry of a sum or the borrow of a difference, or something like it.
func (g *generator) carry(x ssa.Value) ssa.Value {
	t, y, op := g.Func.Type(x), g.like(x), oneOf(g.dice, ssa.OpAdd, ssa.OpSub)
	result := g.Binary(op, x, y)
	not := func(v ssa.Value) ssa.Value { return g.with(ssa.OpXor, v, t.Mask()) }
	var bit ssa.Value
	if g.oneIn(2) {
		bit = g.resize(t, g.Compare(oneOf(g.dice, ssa.ULt, ssa.ULt, ssa.UGt), oneOf(g.dice, result, result, x), oneOf(g.dice, x, y)))
	} else {
		sure, perhaps := g.Binary(ssa.OpAnd, x, y), g.Binary(ssa.OpAnd, g.Binary(ssa.OpOr, x, y), not(result))
		if (op == ssa.OpSub) != g.oneIn(8) {
			sure, perhaps = g.Binary(ssa.OpAnd, not(x), y), g.Binary(ssa.OpAnd, not(g.Binary(ssa.OpXor, x, y)), result)
		}
		bit = g.with(ssa.OpLShr, g.Binary(ssa.OpOr, sure, perhaps), g.nearly(g.width(x)-1))
	}
	terms := []ssa.Value{g.like(x), oneOf(g.dice, result, g.like(x), g.constant(t)), bit}
	if g.oneIn(3) {
		terms[1], terms[2] = terms[2], terms[1]
	}
	return g.Binary(op, g.Binary(op, terms[0], terms[1]), terms[2])
}
