package arm64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func addControlRules() {
	rules.AddEffect(func(s *selector, _ ssa.Inst) { s.emit(poll.plain()) }, ssa.OpPoll)
	rules.AddEffect(func(s *selector, _ ssa.Inst) { s.Return(mach.Inst(leave.plain())) }, ssa.OpReturn)
	rules.AddEffect((*selector).call, ssa.OpCall, ssa.OpCallIndirect, ssa.OpCallHost)
	rules.AddEffect(func(s *selector, in ssa.Inst) { s.trapIf(branch{inst: jump.plain()}, in.TrapCode()) }, ssa.OpTrap)
	rules.AddEffect(func(s *selector, in ssa.Inst) { s.trapIf(s.branchOn(in.Args[0]), in.TrapCode()) }, ssa.OpTrapIf)
	rules.AddEffect(func(s *selector, in ssa.Inst) {
		b := s.branchOn(in.Args[0])
		b.Traits |= mach.Conditional
		s.emit(b.inst, b.tested)
	}, ssa.OpBranch)
	rules.AddEffect(func(s *selector, in ssa.Inst) {
		s.emit(jumpTable.plain().with(s.SwitchLimit()), s.reg(in.Args[0]))
	}, ssa.OpSwitch)
}

func (s *selector) call(ssa.Inst) {
	s.CallBy(mach.Opcode(callSymbol), mach.Opcode(blr), mach.Opcode(callHost))
}

// branch is a branch that has yet to be told where it goes.
type branch struct {
	inst
	tested mach.VReg // unless it reads the flags
}

func onFlags(cc cond) branch { return branch{inst: branchOn[cc].plain().when(cc)} }

func (b branch) negatedIf(negate bool) branch {
	if negate {
		b.inst = b.as(b.form().other)
	}
	return b
}

func (s *selector) trapIf(b branch, code ssa.TrapCode) {
	b.Trap = code
	s.emit(b.inst, b.tested)
}

// branchOn returns a branch that is taken if the integer v is not zero. A test
// for zero, for the sign or for one bit needs no flags.
func (s *selector) branchOn(v ssa.Value) branch {
	in := *s.Func.Inst(v)
	if in.Op != ssa.OpCmp {
		return s.branchOnBits(v)
	}
	x, y, relation := in.Args[0], in.Args[1], in.Cond()
	switch sign := uint64(s.Func.Type(x).Bits() - 1); {
	case relation <= ssa.Ne && s.IsConst(y, 0):
		return s.branchOnBits(x).negatedIf(relation == ssa.Eq)
	case (relation == ssa.SLt || relation == ssa.SGe) && s.IsConst(y, 0),
		(relation == ssa.SLe || relation == ssa.SGt) && s.IsConst(y, -1):
		return s.branchOnBit(x, sign).negatedIf(relation == ssa.SGe || relation == ssa.SGt)
	}
	return onFlags(s.test(v))
}

func (s *selector) branchOnBits(v ssa.Value) branch {
	in, isMasked := s.Private(v, ssa.OpAnd)
	switch {
	case in.Op == ssa.OpVAnyTrue || in.Op == ssa.OpVAllTrue:
		return branch{cbnz.of(ssa.I64), s.summary(in)}.negatedIf(in.Op == ssa.OpVAllTrue)
	case in.Op == ssa.OpCmp || s.isChain(v, maxChain):
		return onFlags(s.test(v))
	case !isMasked:
		return branch{cbnz.of(in.Type), s.reg(v)}
	}
	for steps := maxFieldSteps; steps > 0; steps-- {
		if f := s.bitsThrough(v, steps); f.width == 1 {
			return s.branchOnBit(f.source, uint64(f.first))
		}
	}
	return onFlags(s.test(v))
}

func (s *selector) branchOnBit(x ssa.Value, bit uint64) branch {
	t := ssa.I32
	if bit >= 32 {
		t = ssa.I64
	}
	return branch{tbnz.of(t).with(int64(bit)), s.reg(x)}
}
