package arm64

import (
	"math"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// The instructions treat NaNs, zeros and saturation as the IR does, so most operations are one of them.
func addFloatRules() {
	for _, r := range [...]struct {
		scalar, vector ssa.Op
		forms          floatOp
	}{
		{ssa.OpFAdd, ssa.OpVFAdd, fadd}, {ssa.OpFSub, ssa.OpVFSub, fsub}, {ssa.OpFMul, ssa.OpVFMul, fmul},
		{ssa.OpFDiv, ssa.OpVFDiv, fdiv}, {ssa.OpFMin, ssa.OpVFMin, fmin}, {ssa.OpFMax, ssa.OpVFMax, fmax},
		{ssa.OpFNeg, ssa.OpVFNeg, fneg}, {ssa.OpFAbs, ssa.OpVFAbs, fabs}, {ssa.OpFSqrt, ssa.OpVFSqrt, fsqrt},
		{ssa.OpFCeil, ssa.OpVFCeil, frintp}, {ssa.OpFFloor, ssa.OpVFFloor, frintm},
		{ssa.OpFTrunc, ssa.OpVFTrunc, frintz}, {ssa.OpFNearest, ssa.OpVFNearest, frintn},
	} {
		rules[r.scalar], rules[r.vector] = direct(r.forms.scalar), direct(r.forms.vector)
	}
	rules[ssa.OpFPromote], rules[ssa.OpFDemote] = direct(fcvtPromote), direct(fcvtDemote)
	rules[ssa.OpVPromote], rules[ssa.OpVDemote] = direct(fcvtl), direct(fcvtn)
	rules[ssa.OpFCopySign], rules[ssa.OpBitcast] = (*selector).copySign, (*selector).bitcast
	rules.Add((*selector).pseudoExtreme, ssa.OpVFPseudoMin, ssa.OpVFPseudoMax)

	rules.Add(toFloats(scvtf, sxtl), ssa.OpFromSigned, ssa.OpVFromSigned)
	rules.Add(toFloats(ucvtf, uxtl), ssa.OpFromUnsigned, ssa.OpVFromUnsigned)
	rules.Add(toIntegers(fcvtzs, fcvtzsFixed, sqxtn), ssa.OpToSigned, ssa.OpToSignedSat, ssa.OpVToSignedSat)
	rules.Add(toIntegers(fcvtzu, fcvtzuFixed, uqxtn), ssa.OpToUnsigned, ssa.OpToUnsignedSat, ssa.OpVToUnsignedSat)
}

// copySign moves the sign down, and inserts it back above the other bits. That needs no mask.
func (s *selector) copySign(in ssa.Inst) mach.VReg {
	t, top := in.Type, int64(in.Type.Bits()-1)
	sign := s.define(t, ushr.of(t).with(top), s.Reg(in.Args[1]))
	return s.update(t, sli.of(t).with(top), s.Copyable(in.Args[0]), sign)
}

func (s *selector) bitcast(in ssa.Inst) mach.VReg {
	if in.Type.IsFloat() {
		return s.compute(in.Type, fmovIn, s.reg(in.Args[0]))
	}
	return s.compute(in.Type, fmovOut, s.Reg(in.Args[0]))
}

func (s *selector) pseudoExtreme(in ssa.Inst) mach.VReg {
	x, y := s.Reg(in.Args[0]), s.Reg(in.Args[1])
	larger, smaller := x, y
	if in.Op == ssa.OpVFPseudoMax {
		larger, smaller = y, x
	}
	return s.blend(s.vector(fcmgt.of(in.Part), larger, smaller), y, x)
}

func (c conversion) of(integer, float ssa.Type) inst {
	if integer == ssa.I64 {
		return c.wide.of(float)
	}
	return c.narrow.of(float)
}

func toFloats(convert conversion, widen halves) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		x := s.reg(in.Args[0])
		if !in.Type.IsVector() {
			return s.define(in.Type, convert.of(s.Func.Type(in.Args[0]), in.Type), x)
		}
		if in.Part == ssa.F64 {
			x = s.vector(widen.low.of(ssa.I32), x)
		}
		return s.vector(convert.vector.of(in.Part), x)
	}
}

// scaledUp returns a float and a power of two, if v is their private product. That is exact unless it overflows, and then a conversion saturates anyway.
func (s *selector) scaledUp(v ssa.Value) (x ssa.Value, power int64, ok bool) {
	product, ok := s.Private(v, ssa.OpFMul)
	if !ok || s.Func.Inst(product.Args[1]).Op != ssa.OpConst {
		return ssa.NoValue, 0, false
	}
	fraction, exponent := math.Frexp(armbase.FloatValue(s.Func.Inst(product.Args[1]).Imm, uint8(product.Type.Size())))
	power = int64(exponent - 1)
	return product.Args[0], power, fraction == 0.5 && 0 < power && power <= maxFractionBits
}

func toIntegers(convert, fixedPoint conversion, narrow halves) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		from := s.Func.Type(in.Args[0])
		if x, power, ok := s.scaledUp(in.Args[0]); ok && !in.MayTrap() {
			return s.define(in.Type, fixedPoint.of(in.Type, from).with(power), s.Reg(x))
		}
		x := s.Reg(in.Args[0])
		if in.MayTrap() {
			s.checkRange(x, from, s.ConversionRange(in))
		}
		if !in.Type.IsVector() {
			return s.define(in.Type, convert.of(in.Type, from), x)
		}
		if x = s.vector(convert.vector.of(in.Part), x); in.Part == ssa.F64 {
			x = s.vector(narrow.low.of(ssa.I32), x)
		}
		return x
	}
}

func (s *selector) checkRange(x mach.VReg, t ssa.Type, valid codegen.FloatRange) {
	s.emit(fcmp.of(t), x, s.Reg(valid.High))
	s.trapIf(onFlags(vs), ssa.TrapInvalidConversion)
	s.trapIf(onFlags(ge), ssa.TrapIntegerOverflow)
	s.emit(fcmp.of(t), x, s.Reg(valid.Low))
	s.trapIf(onFlags(armbase.Conds[valid.TooLow]), ssa.TrapIntegerOverflow)
}
