package arm

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// test sets the flags, and returns the condition that holds if the integer v is not zero.
func (s *selector) test(v ssa.Value) armbase.Cond {
	in := *s.Func.Inst(v)
	if order, ok := s.asPairOrder(in); ok {
		return s.comparePairs(order)
	}
	if c, ok := s.asChain(in); ok {
		return s.testChain(c)
	}
	switch x, y := in.Args[0], in.Args[1]; {
	case in.Op != ssa.OpCmp:
		return s.testBits(v, ssa.NoValue)
	case in.Cond().IsFloat():
		return s.compareFloats(in.Cond(), x, y)
	case in.Cond() == ssa.Ne && s.IsConst(y, 0):
		return s.testBits(x, v)
	case in.Cond() == ssa.Eq && s.IsConst(y, 0):
		return s.testBits(x, v).Negated()
	case s.folds(x) && !s.folds(y):
		return s.compare(always, in.Cond().Swapped(), y, x)
	default:
		return s.compare(always, in.Cond(), x, y)
	}
}

// chain is an "and" or an "or" of two comparisons of integers that leave the same condition.
type chain struct {
	first, second analysis.Relation
	either        bool
}

func (s *selector) asChain(in ssa.Inst) (c chain, ok bool) {
	if in.Op != ssa.OpAnd && in.Op != ssa.OpOr || s.Func.Inst(in.Args[0]).Op != ssa.OpCmp || s.Func.Inst(in.Args[1]).Op != ssa.OpCmp {
		return c, false
	}
	c = chain{analysis.RelationOf(s.Func, in.Args[0], true), analysis.RelationOf(s.Func, in.Args[1], true), in.Op == ssa.OpOr}
	if s.Func.Inst(c.first.Y).Op == ssa.OpConst {
		c.first, c.second = c.second, c.first
	}
	if c.first.Cond != c.second.Cond {
		c.first = c.first.Swapped()
	}
	return c, c.first.Cond == c.second.Cond
}

// testChain makes the second comparison only if the first does not settle the outcome.
// In a bounds check the second is of the difference that the first has taken.
func (s *selector) testChain(c chain) armbase.Cond {
	x, y, outcome := c.first.X, c.first.Y, armbase.Conds[c.first.Cond]
	open, last := outcome, s.combine(comparison, c.second.X, c.second.Y)
	if c.either {
		open = open.Negated()
	}
	if difference := s.Func.Inst(last.first); difference.Op == ssa.OpSub && difference.Args == [3]ssa.Value{x, y} && last.last == ssa.NoValue {
		s.emit(last.when(open), s.compute(s.withOperand(subs, x, y)))
		return outcome
	}
	s.compare(always, c.first.Cond, x, y)
	s.setFlags(open, last)
	return outcome
}

// compare compares two integers if cc holds, and returns the condition that then means the relation.
func (s *selector) compare(cc armbase.Cond, relation ssa.Cond, x, y ssa.Value) armbase.Cond {
	s.setFlags(cc, s.combine(comparison, x, y))
	return armbase.Conds[relation]
}

var (
	testingAnd = &operation{direct: tst, reversed: tst}
	testingXor = &operation{direct: teq, reversed: teq}
	testingOr  = &operation{direct: orrs, reversed: orrs}
)

// testBits sets the zero flag from v, perhaps for a comparison with zero, and returns the condition that it is clear.
func (s *selector) testBits(v, compare ssa.Value) armbase.Cond {
	switch in := *s.Func.Inst(v); {
	case in.Op == ssa.OpOr && s.IsPrivate(v) && (s.isDifference(in.Args[0]) || s.isDifference(in.Args[1])):
		s.setFlags(always, s.zeroTest(in.Args[0]))
		s.setFlags(armbase.EQ, s.zeroTest(in.Args[1]))
	case in.Op == ssa.OpAdd && !s.hasCarry(in) && s.Neighbour(in.Op, in.Args[0], in.Args[1], compare) == v:
		s.startPair(addingLow, v, in.Args[0], in.Args[1]) // a counter that runs to zero
	default:
		s.setFlags(always, s.zeroTest(v))
	}
	return armbase.NE
}

func (s *selector) isDifference(v ssa.Value) bool {
	_, ok := s.Private(v, ssa.OpXor)
	return ok
}

// zeroTest returns an instruction that sets the zero flag from v.
func (s *selector) zeroTest(v ssa.Value) step {
	switch in := *s.Func.Inst(v); {
	case !s.IsPrivate(v):
	case in.Op == ssa.OpAnd:
		return s.combine(testingAnd, in.Args[0], in.Args[1])
	case in.Op == ssa.OpXor:
		return s.combine(testingXor, in.Args[0], in.Args[1])
	case in.Op == ssa.OpOr:
		return s.combine(testingOr, in.Args[0], in.Args[1])
	}
	return step{inst: cmp.imm.plain(), first: v}
}

func (s *selector) compareFloats(relation ssa.Cond, x, y ssa.Value) armbase.Cond {
	if in := *s.Func.Inst(y); in.Op == ssa.OpConst && in.Imm == 0 {
		s.emit(vcmpZero.of(in.Type), s.Reg(x))
	} else {
		s.emit(vcmp.of(in.Type), s.Reg(x), s.Reg(y))
	}
	s.emit(vmrs.plain())
	return armbase.Conds[relation]
}

// boolean makes 0 or 1 of a test.
func (s *selector) boolean(ssa.Inst) mach.VReg {
	return s.Update(ssa.I32, mach.Inst(mov.imm.with(1).when(s.test(s.Current()))), s.Copyable(s.constant(0)))
}

// choose starts from one value, and overwrites it with the other under a condition. That instruction may also compute it.
func (s *selector) choose(in ssa.Inst) mach.VReg {
	if _, ok := s.asPairOrder(in); ok {
		return s.boolean(in)
	}
	x, y, cc := in.Args[1], in.Args[2], s.test(in.Args[0])
	if in.Type.IsFloat() {
		return s.Update(in.Type, mach.Inst(vmov.of(in.Type).when(cc)), s.Copyable(y), s.Reg(x))
	}
	st, saves := s.making(x)
	if other, savesToo := s.making(y); savesToo && (!saves || other.first == x) {
		st, y, cc = other, x, cc.Negated()
	}
	if st.first == y {
		st.inst, st.first = st.inPlace(), ssa.NoValue
	}
	regs := s.sources(st)
	return s.Update(in.Type, mach.Inst(st.when(cc)), s.Copyable(y), regs[:]...)
}

// making returns one instruction that puts v in a register, and whether v then needs none of its own.
func (s *selector) making(v ssa.Value) (st step, saves bool) {
	if n, ok := s.Func.IntConst(v); ok {
		if st.inst, saves = moveOf(uint32(n)); saves {
			return st, true
		}
	} else if in := *s.Func.Inst(v); s.IsPrivate(v) && !s.hasCarry(in) {
		if st, saves = s.stepOf(in); saves {
			return st, true
		}
	}
	return step{inst: mov.shifted.plain(), last: v}, false
}
