package arm64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// test sets the flags, and returns the condition that holds if the integer v is not zero.
func (s *selector) test(v ssa.Value) cond {
	switch in := *s.Func.Inst(v); {
	case in.Op == ssa.OpVAnyTrue || in.Op == ssa.OpVAllTrue:
		s.emit(cmp.imm.of(ssa.I64), s.summary(in))
		if in.Op == ssa.OpVAllTrue {
			return eq
		}
	case s.isChain(v, maxChain):
		return s.testChain(in)
	case in.Op != ssa.OpCmp:
		s.testBits(v)
	case in.Cond().IsFloat():
		s.compareFloat(s.Reg(in.Args[0]), in.Args[1])
		return armbase.Conds[in.Cond()]
	case s.Merges && s.testsCarry(v):
		return hs
	default:
		return s.compareIntegers(in.Args[0], in.Args[1], in.Cond())
	}
	return ne
}

// maxChain is the most conditional compares in a row. Each waits for the one before it.
const maxChain = 3

// isChain reports whether v is a private "and" or "or" of an integer comparison with another comparison or chain.
func (s *selector) isChain(v ssa.Value, links int) bool {
	in := s.Func.Inst(v)
	if links == 0 || in.Op != ssa.OpAnd && in.Op != ssa.OpOr || !s.IsPrivate(v) {
		return false
	}
	last, ok := s.Private(in.Args[1], ssa.OpCmp)
	return ok && !last.Cond().IsFloat() && (s.Func.Inst(in.Args[0]).Op == ssa.OpCmp || s.isChain(in.Args[0], links-1))
}

// testChain makes the last comparison only if what came before does not settle the outcome.
func (s *selector) testChain(in ssa.Inst) cond {
	last := *s.Func.Inst(in.Args[1])
	t, outcome := s.Func.Type(last.Args[0]), armbase.Conds[last.Cond()]
	op, x, y := ccmp.of(t), s.reg(last.Args[0]), mach.NoVReg
	if n, ok := s.Func.IntConst(last.Args[1]); ok && n < 32 {
		op = op.as(ccmpImm).with(int64(n))
	} else {
		y = s.reg(last.Args[1])
	}
	open, settled := s.test(in.Args[0]), outcome.Negated()
	if in.Op == ssa.OpOr {
		open, settled = open.Negated(), outcome
	}
	s.emit(op.and(flagsMeeting[settled]).when(open), x, y)
	return outcome
}

// testBits sets the zero flag from v.
func (s *selector) testBits(v ssa.Value) {
	if in, ok := s.Private(v, ssa.OpAnd); ok {
		op, x, y := s.logicalOperands(tst, in.Type, in.Args[0], in.Args[1])
		s.emit(op, x, y)
		return
	}
	s.compareWithZero(v)
}

// compareWithZero is for a test that any sum which makes v can do as well.
func (s *selector) compareWithZero(v ssa.Value) {
	op := cmp.imm.of(s.Func.Type(v))
	op.Cond = signAndZero
	s.emit(op, s.reg(v))
}

func (s *selector) compareIntegers(x, y ssa.Value, relation ssa.Cond) cond {
	if relation <= ssa.Ne && s.IsConst(y, 0) {
		s.testBits(x)
		return armbase.Conds[relation]
	}
	if in := s.Func.Inst(x); relation.IsSigned() && s.IsConst(y, 0) && (in.Op == ssa.OpAdd || in.Op == ssa.OpSub) && in.Flags&ssa.FlagNoSignedWrap != 0 {
		s.compareWithZero(x)
		return armbase.Conds[relation]
	}
	if s.foldsBetter(x, y) {
		x, y, relation = y, x, relation.Swapped()
	}
	op, first, second := s.arithmeticOperands(cmp, cmn, s.Func.Type(x), x, y)
	s.emit(op, first, second)
	return armbase.Conds[relation]
}

func (s *selector) compareFloat(x mach.VReg, y ssa.Value) {
	if in := *s.Func.Inst(y); in.Op == ssa.OpConst && in.Imm == 0 {
		s.emit(fcmpZero.of(in.Type), x)
	} else {
		s.emit(fcmp.of(in.Type), x, s.Reg(y))
	}
}

// boolean makes 0 or 1 of a test. cset writes the whole register, so nothing is left to extend.
func (s *selector) boolean(in ssa.Inst) mach.VReg {
	if in.Op == ssa.OpCmp && in.Cond() == ssa.SLt && s.IsConst(in.Args[1], 0) {
		t := s.Func.Type(in.Args[0])
		return s.define(ssa.I32, shifts[lsr].byImm.of(t).with(int64(t.Bits()-1)), s.reg(in.Args[0]))
	}
	return s.define(ssa.I32, cset.of(ssa.I32).when(s.test(s.Current())))
}

func (s *selector) choose(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, in.Args[1], in.Args[2]
	switch {
	case t.IsVector():
		mask := s.define(ssa.I32, csetm.of(ssa.I32).when(s.test(in.Args[0])))
		return s.blend(s.vector(dup.of(ssa.I32), mask), s.Reg(x), s.Reg(y))
	case t.IsFloat():
		first, second := s.Reg(x), s.Reg(y)
		return s.define(t, fcsel.of(t).when(s.test(in.Args[0])), first, second)
	}
	op, second := s.otherwise(y)
	flip := cond(0)
	if swapped, source := s.otherwise(x); op == csel && swapped != csel {
		op, x, second, flip = swapped, y, source, 1
	}
	first, other := s.regOrZero(x), s.regOrZero(second)
	return s.define(t, op.of(t).when(s.test(in.Args[0])^flip), first, other)
}

// otherwise returns the conditional select that makes v if its condition fails, and from what.
func (s *selector) otherwise(v ssa.Value) (opcode, ssa.Value) {
	if in, ok := s.Private(v, ssa.OpAdd); ok && s.IsConst(in.Args[1], 1) {
		return csinc, in.Args[0]
	}
	if x, ok := s.Complemented(v); ok {
		return csinv, x
	}
	if in, ok := s.Private(v, ssa.OpSub); ok && s.IsConst(in.Args[0], 0) {
		return csneg, in.Args[1]
	}
	switch t := s.Func.Type(v); {
	case s.IsConst(v, 1):
		return csinc, s.Func.Const(t, 0)
	case s.IsConst(v, -1):
		return csinv, s.Func.Const(t, 0)
	}
	return csel, v
}
