package arm64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// operand is a value with a modifier, for an instruction's last register. The zero modifier changes nothing.
type operand struct {
	value    ssa.Value
	modifier modifier
	count    int64
}

// maxExtendedShift is the longest shift that can follow an extension.
const maxExtendedShift = 4

// constantShift returns in as an operand, if it is a shift or rotation by a constant.
func (s *selector) constantShift(in ssa.Inst) (operand, bool) {
	if in.Op < ssa.OpShl || in.Op > ssa.OpRotR {
		return operand{}, false
	}
	shift, count, ok := armbase.ShiftOf(s.Func, in)
	return operand{in.Args[0], modifier(shift), count}, ok
}

// shifted takes a private shift off v, if its modifier is last or one before it.
func (s *selector) shifted(v ssa.Value, last modifier) operand {
	if o, ok := s.constantShift(*s.Func.Inst(v)); ok && o.modifier <= last && s.Vanishes(v) {
		return o
	}
	return operand{value: v}
}

// extension returns v as the extension of another value, if it is one that would take an instruction.
func (s *selector) extension(v ssa.Value) (operand, bool) {
	switch in := *s.Func.Inst(v); in.Op {
	case ssa.OpSExt:
		return operand{value: in.Args[0], modifier: sxtw}, true
	case ssa.OpSExtLow:
		return operand{value: in.Args[0], modifier: sxtb + modifier(in.Part-ssa.I8)}, true
	case ssa.OpZExt:
		return operand{value: in.Args[0], modifier: uxtw}, s.Low(in.Args[0]) != in.Args[0] && s.IsPrivate(in.Args[0])
	case ssa.OpAnd:
		for part := ssa.I8; part < in.Type; part++ {
			if s.IsConst(in.Args[1], int64(part.Mask())) {
				return operand{value: in.Args[0], modifier: uxtb + modifier(part-ssa.I8)}, true
			}
		}
	}
	return operand{}, false
}

// modified takes off v all that an addition can do to its last operand.
func (s *selector) modified(v ssa.Value) operand {
	o := s.shifted(v, asr)
	if inner, ok := s.extension(o.value); ok && o.modifier == lsl && o.count <= maxExtendedShift && s.IsPrivate(o.value) {
		inner.count = o.count
		return inner
	}
	return o
}

// foldsBetter reports whether x, rather than y, should be an addition's last operand.
func (s *selector) foldsBetter(x, y ssa.Value) bool {
	isConstant := func(v ssa.Value) bool { return s.Func.Inst(v).Op == ssa.OpConst }
	return !isConstant(y) && (isConstant(x) || s.modified(x).value != x && s.modified(y).value == y)
}

// arithmeticOperands returns the form of op for x and y, with its registers. A negative constant takes the inverse.
func (s *selector) arithmeticOperands(op, inverse alu, t ssa.Type, x, y ssa.Value) (inst, mach.VReg, mach.VReg) {
	switch n, ok := s.SignedConst(y); {
	case ok && fitsArithmetic(n):
		return op.imm.of(t).with(n), s.reg(x), mach.NoVReg
	case ok && fitsArithmetic(-n):
		return inverse.imm.of(t).with(-n), s.reg(x), mach.NoVReg
	}
	o, form := s.modified(y), op.shifted
	if o.modifier >= uxtb {
		form = op.extended
	}
	return form.of(t).by(o.modifier, o.count), s.reg(x), s.reg(o.value)
}

// logicalOperands is arithmeticOperands for a logical operation. One that has an immediate form commutes.
func (s *selector) logicalOperands(op alu, t ssa.Type, x, y ssa.Value) (inst, mach.VReg, mach.VReg) {
	if op.imm != 0 {
		if mask, ok := s.Func.IntConst(y); ok && fitsLogical(mask, t) {
			return op.imm.of(t).with(int64(mask)), s.reg(x), mach.NoVReg
		}
		if s.shifted(y, ror).value == y && s.shifted(x, ror).value != x {
			x, y = y, x
		}
	}
	o := s.shifted(y, ror)
	return op.shifted.of(t).by(o.modifier, o.count), s.reg(x), s.reg(o.value)
}
