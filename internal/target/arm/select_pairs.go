package arm

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// This file finds the instructions for pairs of registers in what legalization has made of i64:
//
//	low   = add a, b                    adds low, a, b
//	carry = cmp ult, low, a       =>    adc high, c, d
//	high  = add (add c, d), carry

// No immediate of these is negated, which would turn the carry around.
var (
	addingLow       = &operation{direct: adds, reversed: adds}
	subtractingLow  = &operation{direct: subs, reversed: rsbs}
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
	case s.isCarry(carry) && isPrivate:
		return inner.Args[0], inner.Args[1], carry, true
	case s.isCarry(carry):
		return x, y, carry, true
	}
	// Folding moves a constant term to the outside.
	if inner, isPrivate = s.Private(in.Args[0], ssa.OpAdd); isPrivate && in.Op == ssa.OpAdd && s.isCarry(inner.Args[1]) {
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

// pairOrder is a comparison of two pairs: as low says of the low halves if the high ones are equal, and else as high says of those.
type pairOrder struct{ low, high ssa.Inst }

// asPairOrder recognizes one in a select.
func (s *selector) asPairOrder(in ssa.Inst) (o pairOrder, ok bool) {
	if in.Op != ssa.OpSelect {
		return o, false
	}
	same := s.Func.Inst(in.Args[0])
	o = pairOrder{*s.Func.Inst(in.Args[1]), *s.Func.Inst(in.Args[2])}
	return o, same.Op == ssa.OpCmp && o.low.Op == ssa.OpCmp && o.high.Op == ssa.OpCmp &&
		same.Cond() == ssa.Eq && same.Args == o.high.Args &&
		o.low.Cond().IsOrder() && !o.low.Cond().IsSigned() && o.high.Cond().IsOrder() && o.low.Cond().IsLess() == o.high.Cond().IsLess()
}

func (s *selector) comparePairs(o pairOrder) armbase.Cond {
	relation, x, y := o.low.Cond(), 0, 1
	if !o.high.Cond().IsSigned() {
		s.setFlags(always, s.combine(comparison, o.high.Args[x], o.high.Args[y]))
		s.setFlags(armbase.EQ, s.combine(comparison, o.low.Args[x], o.low.Args[y]))
		return armbase.Conds[relation]
	}
	// A subtraction of pairs leaves no zero flag of the whole, so it tells only < from >=.
	if relation == ssa.UGt || relation == ssa.ULe {
		relation, x, y = relation.Swapped(), y, x
	}
	s.startPair(subtractingLow, ssa.NoValue, o.low.Args[x], o.low.Args[y])
	s.setFlags(always, s.combine(comparingHigh, o.high.Args[x], o.high.Args[y]))
	return armbase.Conds[relation-ssa.ULt+ssa.SLt]
}

func (s *selector) hasCarry(in ssa.Inst) bool {
	if in.Op != ssa.OpAdd && in.Op != ssa.OpSub {
		return false
	}
	_, _, _, ok := s.carryIn(in)
	return ok
}
