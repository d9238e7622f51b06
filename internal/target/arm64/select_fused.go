package arm64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// NEON extends operands, and accumulates results, within the instruction that works on them.

// extendingForms is the forms of an operation that extend narrow lanes by their sign, and by zeros.
type extendingForms struct{ signed, unsigned halves }

var (
	longProducts, longAccumulations = extendingForms{vsmull, vumull}, extendingForms{smlal, umlal}
	longSums, longDifferences       = extendingForms{saddl, uaddl}, extendingForms{ssubl, usubl}
	wideSums, wideDifferences       = extendingForms{saddw, uaddw}, extendingForms{ssubw, usubw}
)

// extendedBy returns the instruction that does the work of v too, if that is an extension to some lanes.
func (s *selector) extendedBy(forms extendingForms, v ssa.Value, lane ssa.Type) (inst, bool) {
	var op opcode
	switch s.Func.Inst(v).Op {
	case ssa.OpVExtendLowS:
		op = forms.signed.low
	case ssa.OpVExtendHighS:
		op = forms.signed.high
	case ssa.OpVExtendLowU:
		op = forms.unsigned.low
	case ssa.OpVExtendHighU:
		op = forms.unsigned.high
	}
	return op.of(halved(lane)), op != 0 && s.Func.Inst(v).Part == lane
}

// onNarrowLanes returns the instruction for in and its registers, if both its operands are extended alike.
func (s *selector) onNarrowLanes(in ssa.Inst, forms extendingForms) (op inst, x, y mach.VReg, ok bool) {
	first, second := *s.Func.Inst(in.Args[0]), *s.Func.Inst(in.Args[1])
	if op, ok = s.extendedBy(forms, in.Args[0], in.Part); !ok || second.Op != first.Op || second.Part != in.Part {
		return op, mach.NoVReg, mach.NoVReg, false
	}
	return op, s.Reg(first.Args[0]), s.Reg(second.Args[0]), true
}

func (s *selector) addLanes(in ssa.Inst) mach.VReg {
	if op, x, y, ok := s.onNarrowLanes(in, longSums); ok {
		return s.vector(op, x, y)
	}
	for i := range 2 {
		term, other := in.Args[1-i], in.Args[i]
		if op, x, y, ok := s.accumulated(term, in.Part); ok {
			return s.update(ssa.V128, op, s.Copyable(other), x, y)
		}
		if op, ok := s.extendedBy(wideSums, term, in.Part); ok {
			return s.vector(op, s.Reg(other), s.Reg(s.Func.Inst(term).Args[0]))
		}
	}
	return direct(vadd)(s, in)
}

// accumulated returns the instruction that adds v to a register, if v is private and there is one that also computes it.
func (s *selector) accumulated(v ssa.Value, lane ssa.Type) (op inst, x, y mach.VReg, ok bool) {
	in := *s.Func.Inst(v)
	if !s.IsPrivate(v) || in.Part != lane {
		return op, x, y, false
	}
	switch in.Op {
	case ssa.OpVAddPairsS, ssa.OpVAddPairsU:
		return pick(in.Op == ssa.OpVAddPairsS, sadalp, uadalp).of(halved(lane)), s.Reg(in.Args[0]), y, true
	case ssa.OpVAShr, ssa.OpVLShr:
		if count, _ := s.SignedConst(in.Args[1]); count&int64(lane.Bits()-1) != 0 {
			return pick(in.Op == ssa.OpVAShr, ssra, usra).of(lane).with(count & int64(lane.Bits()-1)), s.Reg(in.Args[0]), y, true
		}
	case ssa.OpVMul:
		if op, x, y, ok = s.onNarrowLanes(in, longAccumulations); !ok && lane != ssa.I64 {
			return mla.of(lane), s.Reg(in.Args[0]), s.Reg(in.Args[1]), true
		}
	}
	return op, x, y, ok
}

func pick(signed bool, ifSigned, otherwise opcode) opcode {
	if signed {
		return ifSigned
	}
	return otherwise
}

func (s *selector) subtractLanes(in ssa.Inst) mach.VReg {
	if op, x, y, ok := s.onNarrowLanes(in, longDifferences); ok {
		return s.vector(op, x, y)
	}
	first, second := *s.Func.Inst(in.Args[0]), *s.Func.Inst(in.Args[1])
	if op, ok := s.extendedBy(wideDifferences, in.Args[1], in.Part); ok {
		return s.vector(op, s.Reg(in.Args[0]), s.Reg(second.Args[0]))
	}
	isSpread := first.Op == ssa.OpVMaxS && second.Op == ssa.OpVMinS || first.Op == ssa.OpVMaxU && second.Op == ssa.OpVMinU
	switch {
	case second.Part != in.Part || in.Part == ssa.I64:
	case isSpread && first.Part == in.Part && (first.Args == second.Args || first.Args == [3]ssa.Value{second.Args[1], second.Args[0]}):
		return direct(pick(first.Op == ssa.OpVMaxS, sabd, uabd))(s, first)
	case second.Op == ssa.OpVMul && s.IsPrivate(in.Args[1]):
		return s.update(ssa.V128, mls.of(in.Part), s.Copyable(in.Args[0]), s.Reg(second.Args[0]), s.Reg(second.Args[1]))
	}
	return direct(vsub)(s, in)
}
