package arm

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// The instructions treat NaNs and saturation as the IR does, so most operations are one of them.
func addFloatRules() {
	for _, r := range [...]struct {
		op    ssa.Op
		forms floatOp
	}{
		{ssa.OpFAdd, vadd}, {ssa.OpFSub, vsub}, {ssa.OpFMul, vmul}, {ssa.OpFDiv, vdiv},
		{ssa.OpFNeg, vneg}, {ssa.OpFAbs, vabs}, {ssa.OpFSqrt, vsqrt},
	} {
		rules[r.op] = func(s *selector, in ssa.Inst) mach.VReg { return s.apply(r.forms.of(in.Type), in) }
	}
	rules[ssa.OpFPromote], rules[ssa.OpFDemote] = direct(promote), direct(demote)
	rules[ssa.OpBitcast], rules[ssa.OpFromHalves] = (*selector).bitcast, direct(toDouble)
	rules[ssa.OpLowHalf], rules[ssa.OpHighHalf] = direct(fromSingle), direct(fromHigh)
	rules[ssa.OpFromSigned], rules[ssa.OpFromUnsigned] = toFloat(fromSigned), toFloat(fromUnsigned)
	rules.Add(fromFloat(toSigned), ssa.OpToSigned, ssa.OpToSignedSat)
	rules.Add(fromFloat(toUnsigned), ssa.OpToUnsigned, ssa.OpToUnsignedSat)
}

func (s *selector) bitcast(in ssa.Inst) mach.VReg {
	if in.Type.IsFloat() {
		return s.apply(toSingle.plain(), in)
	}
	return s.apply(fromSingle.plain(), in)
}

// inSingle adds an instruction that writes a new single register.
func (s *selector) inSingle(in inst, x mach.VReg) mach.VReg {
	return s.Define(ssa.F32, mach.Inst(in), x)
}

func toFloat(convert floatOp) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		return s.Define(in.Type, mach.Inst(convert.of(in.Type)), s.inSingle(toSingle.plain(), s.Reg(in.Args[0])))
	}
}

func fromFloat(convert floatOp) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		x := in.Args[0]
		if in.MayTrap() {
			valid := s.ConversionRange(in)
			tooHigh := s.compareFloats(ssa.FGe, x, valid.High)
			s.trapIf(armbase.VS, ssa.TrapInvalidConversion)
			s.trapIf(tooHigh, ssa.TrapIntegerOverflow)
			s.trapIf(s.compareFloats(valid.TooLow, x, valid.Low), ssa.TrapIntegerOverflow)
		}
		return s.word(fromSingle.plain(), s.inSingle(convert.of(s.Func.Type(x)), s.Reg(x)))
	}
}
