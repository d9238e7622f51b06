package arm64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// The 0 or 1 of a comparison is added or subtracted straight from the flags.

// truth returns the comparison whose 0 or 1 is v, if that is private.
func (s *selector) truth(v ssa.Value) (ssa.Value, bool) {
	if in, ok := s.Private(v, ssa.OpZExt); ok {
		v = in.Args[0]
	}
	_, ok := s.Private(v, ssa.OpCmp)
	return v, ok
}

// carried returns the terms of a sum, if a comparison asks whether adding them has wrapped.
func (s *selector) carried(comparison ssa.Value) (x, y ssa.Value, ok bool) {
	in := s.Func.Inst(comparison)
	total, term := in.Args[0], in.Args[1]
	if in.Cond() == ssa.UGt {
		total, term = term, total
	}
	sum := s.Func.Inst(total)
	ok = (in.Cond() == ssa.ULt || in.Cond() == ssa.UGt) && sum.Op == ssa.OpAdd && s.IsLocal(total) && s.Func.Inst(sum.Args[1]).Op != ssa.OpConst
	return sum.Args[0], sum.Args[1], ok && (term == sum.Args[0] || term == sum.Args[1])
}

// testsCarry reports whether a comparison asks for a carry, which it has then put in the flags.
func (s *selector) testsCarry(comparison ssa.Value) bool {
	x, y, ok := s.carried(comparison)
	if ok {
		s.emit(cmn.shifted.of(s.Func.Type(x)), s.reg(x), s.reg(y))
	}
	return ok
}

func (s *selector) addTruth(t ssa.Type, other, comparison ssa.Value) mach.VReg {
	rest, isSum := s.Private(other, ssa.OpAdd)
	if _, _, ok := s.carried(comparison); ok && isSum {
		first, second := s.reg(rest.Args[0]), s.reg(rest.Args[1])
		s.testsCarry(comparison)
		return s.define(t, adc.of(t).when(hs), first, second)
	}
	r := s.reg(other)
	return s.define(t, csinc.of(t).when(s.test(comparison).Negated()), r, r)
}

// subtractTruth reports whether one instruction can take a comparison from x.
func (s *selector) subtractTruth(t ssa.Type, x, comparison ssa.Value) (mach.VReg, bool) {
	if s.IsConst(x, 0) {
		return s.define(t, csetm.of(t).when(s.test(comparison))), true
	}
	in := *s.Func.Inst(comparison)
	lower, upper := in.Args[0], in.Args[1]
	if in.Cond() == ssa.UGt {
		lower, upper = upper, lower
	} else if in.Cond() != ssa.ULt {
		return mach.NoVReg, false
	}
	taken := s.Func.Const(t, 0)
	if rest, ok := s.Private(x, ssa.OpSub); ok {
		x, taken = rest.Args[0], rest.Args[1]
	}
	first, second := s.regOrZero(x), s.regOrZero(taken)
	compare, left, right := s.arithmeticOperands(cmp, cmn, s.Func.Type(lower), lower, upper)
	s.emit(compare, left, right)
	return s.define(t, sbc.of(t).when(lo), first, second), true
}
