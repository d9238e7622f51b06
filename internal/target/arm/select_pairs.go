package arm

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// This file finds the instructions for pairs of registers in what legalization has made of i64:
//
//	low   = add a, b                    adds low, a, b
//	carry = cmp ult, low, a       =>    adc high, c, d
//	high  = add (add c, d), carry

var (
	addingLow       = &operation{direct: adds, reversed: adds, negated: subs.imm}
	subtractingLow  = &operation{direct: subs, reversed: rsbs, negated: adds.imm}
	addingHigh      = &operation{direct: adc, reversed: adc, complemented: sbc.imm}
	subtractingHigh = &operation{direct: sbc, reversed: rsc, complemented: adc.imm}
	comparingHigh   = &operation{direct: sbcs, reversed: rscs}
)

// withCarry selects a sum or a difference, if an unsigned comparison is among its terms.
func (s *selector) withCarry(in ssa.Inst) (mach.VReg, bool) {
	x, y, carry, ok := s.carryIn(in)
	if !ok {
		return mach.NoVReg, false
	}
	less := *s.Func.Inst(carry)
	a, b := less.Args[0], less.Args[1]
	if less.Cond() == ssa.UGt {
		a, b = b, a
	}
	if in.Op == ssa.OpSub {
		s.startPair(subtractingLow, s.Neighbour(ssa.OpSub, a, b, carry), a, b)
		return s.compute(s.combine(subtractingHigh, x, y)), true
	}
	sum := *s.Func.Inst(a)
	if sum.Op != ssa.OpAdd || b != sum.Args[0] && b != sum.Args[1] {
		return mach.NoVReg, false
	}
	s.startPair(addingLow, s.Neighbour(ssa.OpAdd, sum.Args[0], sum.Args[1], carry), sum.Args[0], sum.Args[1])
	return s.compute(s.combine(addingHigh, x, y)), true
}

// carryIn returns the terms of x + y + carry or x - y - carry, in which y may be zero.
func (s *selector) carryIn(in ssa.Inst) (x, y, carry ssa.Value, ok bool) {
	x, y, carry = in.Args[0], s.constant(0), in.Args[1]
	if in.Op == ssa.OpAdd && !s.isCarry(carry) {
		x, carry = carry, x
	}
	inner, isPrivate := s.Private(x, in.Op)
	switch {
	case s.isCarry(carry) && isPrivate && !s.isCarry(inner.Args[0]) && !s.isCarry(inner.Args[1]):
		return inner.Args[0], inner.Args[1], carry, true
	case s.isCarry(carry):
		return x, y, carry, true
	}
	// Folding moves a constant term to the outside.
	if inner = *s.Func.Inst(in.Args[0]); inner.Op == ssa.OpAdd && s.Vanishes(in.Args[0]) && in.Op == ssa.OpAdd && s.isCarry(inner.Args[1]) {
		return inner.Args[0], in.Args[1], inner.Args[1], true
	}
	return x, y, carry, false
}

func (s *selector) isCarry(v ssa.Value) bool {
	in, ok := s.Private(v, ssa.OpCmp)
	return ok && (in.Cond() == ssa.ULt || in.Cond() == ssa.UGt)
}

// startPair sets the carry flag from x and y, and computes low by the same instruction unless that is NoValue.
func (s *selector) startPair(op *operation, low, x, y ssa.Value) {
	if st := s.combine(op, x, y); low == ssa.NoValue {
		s.setFlags(always, st)
	} else {
		s.Provide(low, s.compute(st))
	}
}

// mulHigh gets the low half of the product for nothing.
func (s *selector) mulHigh(in ssa.Inst) mach.VReg {
	product := s.Neighbour(ssa.OpMul, in.Args[0], in.Args[1], ssa.NoValue)
	low, high := s.words(umull.plain(), s.Reg(in.Args[0]), s.Reg(in.Args[1]))
	if product != ssa.NoValue {
		s.Provide(product, low)
	}
	return high
}

// pairOrder is an order of two pairs. Their halves are given left first.
type pairOrder struct {
	relation  ssa.Cond // without regard to signs
	signed    bool
	low, high [2]ssa.Value
}

// asPairOrder recognizes a select that compares the low halves if the high ones are equal, and else those.
func (s *selector) asPairOrder(in ssa.Inst) (o pairOrder, ok bool) {
	if in.Op != ssa.OpSelect {
		return o, false
	}
	same, ifSame, otherwise := analysis.RelationOf(s.Func, in.Args[0], true), in.Args[1], in.Args[2]
	if same.Cond == ssa.Ne {
		same.Cond, ifSame, otherwise = ssa.Eq, otherwise, ifSame
	}
	low, high := *s.Func.Inst(ifSame), *s.Func.Inst(otherwise)
	if same.Cond != ssa.Eq || low.Op != ssa.OpCmp || !low.Cond().IsOrder() || low.Cond().IsSigned() {
		return o, false
	}
	o = pairOrder{relation: low.Cond(), low: [2]ssa.Value(low.Args[:]), high: [2]ssa.Value{same.X, same.Y}}
	comparesHigh := high.Op == ssa.OpCmp && [2]ssa.Value(high.Args[:]) == o.high
	if comparesHigh && high.Cond().IsOrder() {
		o.signed = high.Cond().IsSigned()
		return o, high.Cond().IsLess() == o.relation.IsLess()
	}
	// An unsigned half that is not zero is greater, so folding has simplified its comparison.
	fails := s.IsConst(otherwise, 0) || comparesHigh && high.Cond() == ssa.Eq
	holds := s.IsConst(otherwise, 1) || comparesHigh && high.Cond() == ssa.Ne
	return o, s.IsConst(same.Y, 0) && (fails && o.relation.IsLess() || holds && !o.relation.IsLess())
}

func (s *selector) comparePairs(o pairOrder) armbase.Cond {
	relation, x, y := o.relation, 0, 1
	if !o.signed {
		s.setFlags(always, s.combine(comparison, o.high[x], o.high[y]))
		s.setFlags(armbase.EQ, s.combine(comparison, o.low[x], o.low[y]))
		return armbase.Conds[relation]
	}
	// A subtraction of pairs leaves no zero flag of the whole, so it tells only < from >=.
	if relation == ssa.UGt || relation == ssa.ULe {
		relation, x, y = relation.Swapped(), y, x
	}
	s.startPair(subtractingLow, ssa.NoValue, o.low[x], o.low[y])
	s.setFlags(always, s.combine(comparingHigh, o.high[x], o.high[y]))
	return armbase.Conds[relation-ssa.ULt+ssa.SLt]
}

func (s *selector) hasCarry(in ssa.Inst) bool {
	if in.Op != ssa.OpAdd && in.Op != ssa.OpSub {
		return false
	}
	_, _, _, ok := s.carryIn(in)
	return ok
}
