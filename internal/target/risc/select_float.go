package risc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func addFloatRules() {
	rules[ssa.OpFAdd], rules[ssa.OpFSub] = floatBinary(FloatAdd), floatBinary(FloatSub)
	rules[ssa.OpFMul], rules[ssa.OpFDiv] = floatBinary(FloatMul), floatBinary(FloatDiv)
	rules[ssa.OpFCopySign], rules[ssa.OpBitcast] = floatBinary(FloatCopySign), (*selector).bitcast
	rules[ssa.OpFNeg], rules[ssa.OpFAbs], rules[ssa.OpFSqrt] = unary(FloatNeg), unary(FloatAbs), unary(FloatSqrt)
	rules.Add(unary(FloatResize), ssa.OpFPromote, ssa.OpFDemote)
	rules[ssa.OpFromSigned], rules[ssa.OpFromUnsigned] = toFloat(FromInt32, FromInt64), toFloat(FromUint32, FromUint64)
	rules[ssa.OpToSigned], rules[ssa.OpToUnsigned] = toInteger(ToInt32, ToInt64), toInteger(ToUint32, ToUint64)
}

func floatBinary(op Op) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		return s.compute(in.Type, op, s.Reg(in.Args[0]), s.Reg(in.Args[1]))
	}
}

func (s *selector) bitcast(in ssa.Inst) mach.VReg {
	if in.Type.IsFloat() {
		return s.compute(in.Type, FloatFromBits, s.low(in.Args[0]))
	}
	return s.compute(in.Type, FloatToBits, s.Reg(in.Args[0]))
}

// forInteger returns the conversion for an integer type, and the float of the same size.
func forInteger(t ssa.Type, narrow, wide Op) (Op, ssa.Type) {
	if t == ssa.I32 {
		return narrow, ssa.F32
	}
	return wide, ssa.F64
}

func toFloat(narrow, wide Op) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		op, carrier := forInteger(s.Func.Type(in.Args[0]), narrow, wide)
		x := s.low(in.Args[0])
		if s.ConvertsInFloats {
			x = s.compute(carrier, FloatFromBits, x)
		}
		return s.compute(in.Type, op, x)
	}
}

// toInteger needs no check: legalization has added them.
func toInteger(narrow, wide Op) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		op, carrier := forInteger(in.Type, narrow, wide)
		convert, x := op.Of(s.Func.Type(in.Args[0])), s.Reg(in.Args[0])
		if s.ConvertsInFloats {
			return s.compute(in.Type, FloatToBits, s.define(carrier, convert, x))
		}
		return s.define(in.Type, convert, x)
	}
}
