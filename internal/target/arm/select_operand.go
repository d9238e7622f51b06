package arm

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// step is an instruction of the ALU with the values that it reads, of which any may be absent.
// Making one adds nothing to the function, so a rule can weigh it, give it a condition, or drop it.
type step struct {
	inst
	first, last, count ssa.Value
}

// operation is a family of instructions that compute the same from x and y.
type operation struct {
	direct   alu // of x and y
	reversed alu // of y and x, if there is one
	// The instructions that take the immediate -y or ^y, if there are any.
	negated, complemented opcode
}

var (
	adding      = &operation{direct: add, reversed: add, negated: sub.imm}
	subtracting = &operation{direct: sub, reversed: rsb, negated: add.imm}
	masking     = &operation{direct: and, reversed: and, complemented: bic.imm}
	clearing    = &operation{direct: bic}
	oring       = &operation{direct: orr, reversed: orr}
	xoring      = &operation{direct: eor, reversed: eor}
	// Adding -y leaves the same flags as subtracting y, apart from when y is 0 or the lowest integer, which both fit.
	comparison = &operation{direct: cmp, negated: cmn.imm}
)

// combine returns the best instruction of a family for x and y.
func (s *selector) combine(op *operation, x, y ssa.Value) step {
	if n, ok := s.Func.IntConst(y); ok && !fitsOperand(uint32(n)) {
		if op.negated != 0 && fitsOperand(-uint32(n)) {
			return step{inst: op.negated.with(int64(-uint32(n))), first: x}
		}
		if op.complemented != 0 && fitsOperand(^uint32(n)) {
			return step{inst: op.complemented.with(int64(^uint32(n))), first: x}
		}
	}
	if op.reversed != (alu{}) && s.folds(x) && !s.folds(y) {
		return s.withOperand(op.reversed, y, x)
	}
	return s.withOperand(op.direct, x, y)
}

// folds reports whether v needs no register of its own as an instruction's last operand.
func (s *selector) folds(v ssa.Value) bool { return s.withOperand(mov, ssa.NoValue, v).last != v }

// withOperand returns the form of op that takes most of the work of its last operand.
func (s *selector) withOperand(op alu, first, last ssa.Value) step {
	if n, ok := s.Func.IntConst(last); ok && fitsOperand(uint32(n)) {
		return step{inst: op.imm.with(int64(n)), first: first}
	}
	if in := *s.Func.Inst(last); s.isShift(in) && s.IsPrivate(last) {
		return s.withShift(op, first, in)
	}
	return step{inst: op.shifted.plain(), first: first, last: last}
}

// isShift reports whether an operand can do the work of in.
func (s *selector) isShift(in ssa.Inst) bool {
	form := in.Op.Info().Form
	return form == ssa.FormWords || form == ssa.FormShift && (in.Op != ssa.OpRotL || s.Func.Inst(in.Args[1]).Op == ssa.OpConst)
}

// withShift relies on legalization for a count that is below 32, unless bits are to be shifted out.
func (s *selector) withShift(op alu, first ssa.Value, in ssa.Inst) step {
	if in.Op.Info().Form == ssa.FormWords {
		return step{op.byRegister(armbase.Shift(in.Op - ssa.OpShlOut)), first, in.Args[0], in.Args[1]}
	}
	shift, count, isConstant := armbase.ShiftOf(s.Func, in)
	if isConstant {
		return step{inst: op.shifted.plain().by(shift, count), first: first, last: in.Args[0]}
	}
	return step{op.byRegister(shift), first, in.Args[0], in.Args[1]}
}

func (op alu) byRegister(shift armbase.Shift) inst {
	in := op.byReg.plain()
	in.Scale = uint8(shift)
	return in
}

// sources returns the registers that a step reads.
func (s *selector) sources(st step) (regs [3]mach.VReg) {
	for i, v := range [...]ssa.Value{st.first, st.last, st.count} {
		if v != ssa.NoValue {
			regs[i] = s.Reg(v)
		}
	}
	return regs
}

// compute adds a step, and returns its result.
func (s *selector) compute(st step) mach.VReg {
	regs := s.sources(st)
	return s.word(st.inst, regs[:]...)
}

// setFlags adds a step, under a condition, only for its flags. Any result goes to ip.
func (s *selector) setFlags(cc armbase.Cond, st step) {
	regs, result := s.sources(st), mach.NoVReg
	if forms[st.Op].class.results != 0 {
		result = s.Physical(ip)
	}
	s.emit(st.when(cc), result, regs[0], regs[1], regs[2])
}
