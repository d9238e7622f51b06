package amd64

import (
	"math"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Most rules here serve a scalar operation and its vector twin alike.
func addFloatRules() {
	both := func(scalar, vector ssa.Op, r rule) { rules[scalar], rules[vector] = r, r }
	both(ssa.OpFAdd, ssa.OpVFAdd, floatBinary(&fadd))
	both(ssa.OpFSub, ssa.OpVFSub, floatBinary(&fsub))
	both(ssa.OpFMul, ssa.OpVFMul, floatBinary(&fmul))
	both(ssa.OpFDiv, ssa.OpVFDiv, floatBinary(&fdiv))
	both(ssa.OpFMin, ssa.OpVFMin, floatExtreme(&fmin, orps))
	both(ssa.OpFMax, ssa.OpVFMax, floatExtreme(&fmax, andps))
	both(ssa.OpFSqrt, ssa.OpVFSqrt, floatUnary(&fsqrt))
	both(ssa.OpFNearest, ssa.OpVFNearest, floatUnary(&fround, immediate(roundToNearest)))
	both(ssa.OpFFloor, ssa.OpVFFloor, floatUnary(&fround, immediate(roundDown)))
	both(ssa.OpFCeil, ssa.OpVFCeil, floatUnary(&fround, immediate(roundUp)))
	both(ssa.OpFTrunc, ssa.OpVFTrunc, floatUnary(&fround, immediate(roundToZero)))
	both(ssa.OpFNeg, ssa.OpVFNeg, func(s *selector, in ssa.Inst) mach.VReg {
		return s.vectorOf(in.Type, xorps, s.Reg(in.Args[0]), s.splat(in.Lane(), signBit(in.Lane())))
	})
	both(ssa.OpFAbs, ssa.OpVFAbs, (*selector).floatAbs)
	rules[ssa.OpFCopySign] = (*selector).copySign
	rules[ssa.OpVFPseudoMin], rules[ssa.OpVFPseudoMax] = reversed(floatBinary(&fmin)), reversed(floatBinary(&fmax))

	rules[ssa.OpFPromote], rules[ssa.OpFDemote] = floatUnary(&floatOp{sd: cvtss2sd}), floatUnary(&floatOp{ss: cvtsd2ss})
	rules[ssa.OpVPromote], rules[ssa.OpVDemote] = toDoubles(cvtps2pd), (*selector).demoteLanes
	rules[ssa.OpBitcast] = (*selector).bitcast
	rules[ssa.OpFromSigned], rules[ssa.OpFromUnsigned] = (*selector).fromSigned, (*selector).fromUnsigned
	rules[ssa.OpToSigned], rules[ssa.OpToUnsigned] = (*selector).toIntOrTrap, (*selector).toIntOrTrap
	rules[ssa.OpToSignedSat], rules[ssa.OpToUnsignedSat] = (*selector).toSignedSat, (*selector).toUnsignedSat
	rules[ssa.OpVFromSigned], rules[ssa.OpVFromUnsigned] = (*selector).lanesFromSigned, (*selector).lanesFromUnsigned
	rules[ssa.OpVToSignedSat], rules[ssa.OpVToUnsignedSat] = (*selector).lanesToSigned, (*selector).lanesToUnsigned
}

// Immediates of the round instructions, none of which signals inexactness.
const (
	roundToNearest = 8 + iota
	roundDown
	roundUp
	roundToZero
)

// Immediates of the float compare instructions.
const unordered = 3

var floatPredicates = [...]int64{ssa.FEq: 0, ssa.FLt: 1, ssa.FLe: 2, ssa.FNe: 4, ssa.FNotLt: 5, ssa.FNotLe: 6}

// of returns the form for a t, a scalar or a vector, with floats of type lane.
func (op *floatOp) of(t, lane ssa.Type) mach.Opcode {
	switch {
	case t.IsVector() && lane == ssa.F32:
		return op.ps
	case t.IsVector():
		return op.pd
	case lane == ssa.F32:
		return op.ss
	}
	return op.sd
}

func signBit(t ssa.Type) uint64 { return 1 << (t.Bits() - 1) }

func (s *selector) float(t ssa.Type, x float64) operand {
	return s.constant(t, codegen.FloatBits(t, x))
}

func floatBinary(op *floatOp) rule {
	return func(s *selector, in ssa.Inst) mach.VReg { return s.vectorBinary(op.of(in.Type, in.Lane()), in) }
}

func reversed(r rule) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
		return r(s, in)
	}
}

// floatUnary gives a scalar form its own input as the source of the lanes that
// it keeps, so that it waits for no other register.
func floatUnary(op *floatOp, mode ...operand) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		var buffer [2]operand
		form := op.of(in.Type, in.Lane())
		if in.Type.IsVector() {
			return s.define(form, in.Type, 0, append(append(buffer[:0], s.vectorOrMem(form, in.Args[0])), mode...)...)
		}
		x := s.Reg(in.Args[0])
		return s.vectorOf(in.Type, form, x, append(append(buffer[:0], use(x)), mode...)...)
	}
}

// floatExtreme selects min or max. The instructions give their second operand
// for zeros and NaNs, so it merges both orders, which settles the sign of a
// zero, and then makes the canonical NaN where either operand is one.
func floatExtreme(op *floatOp, merge mach.Opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		t, lane := in.Type, in.Lane()
		x, y, form := s.Reg(in.Args[0]), s.Reg(in.Args[1]), op.of(in.Type, in.Lane())
		merged := s.vectorOf(t, merge, s.vectorOf(t, form, x, use(y)), use(s.vectorOf(t, form, y, use(x))))
		isNaN := s.vectorOf(t, fcmp.of(t, lane), x, use(y), immediate(unordered))
		quietBit := codegen.FloatBits(lane, math.Inf(1)) & -codegen.FloatBits(lane, math.Inf(1)) >> 1
		payload := s.vectorOf(t, andps, isNaN, s.splat(lane, quietBit-1))
		return s.vectorOf(t, andnps, payload, use(s.vectorOf(t, orps, merged, use(isNaN))))
	}
}

func (s *selector) floatAbs(in ssa.Inst) mach.VReg {
	return s.vectorOf(in.Type, andps, s.Reg(in.Args[0]), s.splat(in.Lane(), signBit(in.Lane())-1))
}

func (s *selector) copySign(in ssa.Inst) mach.VReg {
	sign := s.vectorOf(in.Type, andps, s.Reg(in.Args[1]), s.splat(in.Type, signBit(in.Type)))
	return s.vectorOf(in.Type, orps, s.floatAbs(in), use(sign))
}

func (s *selector) bitcast(in ssa.Inst) mach.VReg {
	if size := sizeOf(in.Type); in.Type.IsFloat() {
		return s.toVector(in.Type, size, s.regOrMem(in.Args[0], size))
	}
	return s.unary([...]mach.Opcode{ssa.I32: movdOut, ssa.I64: movqOut}[in.Type], in.Type, use(s.Reg(in.Args[0])))
}

// toVector moves an integer of 4 or 8 bytes into a vector register of type t, and zeroes the rest.
func (s *selector) toVector(t ssa.Type, size uint8, x operand) mach.VReg {
	return s.define([...]mach.Opcode{4: movd, 8: movq}[size], t, size, x)
}

// convert makes a float of a signed integer. The lanes that it keeps come from a zero, so it waits for nothing else.
func (s *selector) convert(t ssa.Type, size uint8, x operand) mach.VReg {
	return s.vectorWith(mach.Inst{Op: fromInt.of(t, t), Size: size}, t, s.Reg(s.Func.Const(t, 0)), x)
}

func (s *selector) fromSigned(in ssa.Inst) mach.VReg {
	size := sizeOf(s.Func.Type(in.Args[0]))
	return s.convert(in.Type, size, s.regOrMem(in.Args[0], size))
}

// fromUnsigned halves an integer that looks negative, keeping its last bit so
// that it still rounds right, and doubles the float.
func (s *selector) fromUnsigned(in ssa.Inst) mach.VReg {
	t, x := in.Type, s.Reg(in.Args[0])
	if s.Func.Type(in.Args[0]) == ssa.I32 {
		return s.convert(t, 8, useAny(x))
	}
	lastBit := s.overwrite(and.imm, ssa.I32, x, immediate(1))
	half := s.overwrite(or.toReg, ssa.I64, s.overwrite(shr.byImm, ssa.I64, x, immediate(1)), useAny(lastBit))
	s.emit(test, 8, use(x), use(x))
	float := s.convert(t, 8, useAny(s.moveIf(noSign, ssa.I64, half, useAny(x))))
	wasHalved := s.toVector(t, 8, useAny(s.overwrite(sar.byImm, ssa.I64, x, immediate(63))))
	return s.vectorOf(t, fadd.of(t, t), float, use(s.vectorOf(t, andps, wasHalved, use(float))))
}

func (s *selector) compareFloat(t ssa.Type, x mach.VReg, y operand) {
	s.emit(ucomi.of(t, t), 0, use(x), y)
}

func (s *selector) toIntOrTrap(in ssa.Inst) mach.VReg {
	from, x := s.Func.Type(in.Args[0]), s.Reg(in.Args[0])
	if in.MayTrap() {
		valid, tooLow := s.ConversionRange(in), belowOrEqual
		if valid.TooLow == ssa.FLt {
			tooLow = below
		}
		s.compareFloat(from, x, useAny(s.Any(valid.High)))
		s.trapWhen(parity, ssa.TrapInvalidConversion)
		s.trapWhen(aboveOrEqual, ssa.TrapIntegerOverflow)
		s.compareFloat(from, x, useAny(s.Any(valid.Low)))
		s.trapWhen(tooLow, ssa.TrapIntegerOverflow)
	}
	if in.Op == ssa.OpToSigned {
		return s.unary(toInt.of(from, from), in.Type, useAny(x))
	}
	return s.toUnsigned(from, in.Type, x)
}

// toUnsigned converts a float that is in range. From 2^63 on, the instruction
// gives just the top bit, and the rest comes from converting the excess.
func (s *selector) toUnsigned(from, t ssa.Type, x mach.VReg) mach.VReg {
	op := toInt.of(from, from)
	whole := s.define(op, t, 8, useAny(x))
	if t == ssa.I32 {
		return whole
	}
	excess := s.unary(op, t, useAny(s.vectorOf(from, fsub.of(from, from), x, s.float(from, 1<<63))))
	isLarge := s.overwrite(sar.byImm, t, whole, immediate(63))
	return s.overwrite(or.toReg, t, whole, useAny(s.overwrite(and.toReg, t, excess, useAny(isLarge))))
}

// toSignedSat mends what the instruction gives when it fails, the lowest integer, for large floats and NaN.
func (s *selector) toSignedSat(in ssa.Inst) mach.VReg {
	from, t, x := s.Func.Type(in.Args[0]), in.Type, s.Reg(in.Args[0])
	result := s.unary(toInt.of(from, from), t, useAny(x))
	s.compareFloat(from, x, s.float(from, float64(signBit(t))))
	result = s.moveIf(aboveOrEqual, t, result, s.constant(t, signBit(t)-1))
	return s.moveIf(parity, t, result, s.constant(t, 0))
}

func (s *selector) toUnsignedSat(in ssa.Inst) mach.VReg {
	from, t := s.Func.Type(in.Args[0]), in.Type
	x := s.vectorOf(from, fmax.of(from, from), s.Reg(in.Args[0]), s.float(from, 0)) // NaN gives the second operand
	result := s.toUnsigned(from, t, x)
	s.compareFloat(from, x, s.float(from, math.Ldexp(1, int(t.Bits()))))
	return s.moveIf(aboveOrEqual, t, result, s.constant(t, t.Mask()))
}

func (s *selector) floats(lane ssa.Type, x float64) operand {
	return s.splat(lane, codegen.FloatBits(lane, x))
}

// twoTo52 is the f64 whose low 32 bits can hold any unsigned i32, in units of one.
const twoTo52 = 1 << 52

func (s *selector) lanesFromSigned(in ssa.Inst) mach.VReg {
	if in.Part == ssa.F64 {
		return toDoubles(fromInt.pd)(s, in)
	}
	return vectorUnary(fromInt.ps)(s, in)
}

func (s *selector) demoteLanes(in ssa.Inst) mach.VReg {
	return s.fromDoubles(cvtpd2ps, s.Reg(in.Args[0]))
}

func (s *selector) lanesFromUnsigned(in ssa.Inst) mach.VReg {
	x := s.Reg(in.Args[0])
	if in.Part == ssa.F64 {
		biased := s.vector(punpckldq, x, s.splat(ssa.I32, math.Float64bits(twoTo52)>>32))
		return s.vector(fsub.pd, biased, s.floats(ssa.F64, twoTo52))
	}
	// Both halves convert exactly, so only the sum rounds.
	high := s.vectorUnary(fromInt.ps, use(s.shiftBy(psrld, x, 16)))
	low := s.vectorUnary(fromInt.ps, use(s.vector(pand, x, s.splat(ssa.I32, 0xFFFF))))
	return s.vector(fadd.ps, s.vector(fmul.ps, high, s.floats(ssa.F32, 1<<16)), use(low))
}

func (s *selector) lanesToSigned(in ssa.Inst) mach.VReg {
	x := s.Reg(in.Args[0])
	isNumber := s.vector(fcmp.of(ssa.V128, in.Part), x, use(x), immediate(floatPredicates[ssa.FEq]))
	x = s.vector(andps, isNumber, use(x))
	if in.Part == ssa.F64 {
		return s.fromDoubles(toInt.pd, s.vector(fmin.pd, x, s.floats(ssa.F64, math.MaxInt32)))
	}
	// Too large a float gives the lowest integer, whose complement is the highest.
	return s.vector(pxor, s.vectorUnary(toInt.ps, use(x)), use(s.atLeast(x, 1<<31)))
}

func (s *selector) atLeast(x mach.VReg, limit float64) mach.VReg {
	return s.vector(fcmp.ps, x, s.floats(ssa.F32, limit), immediate(floatPredicates[ssa.FNotLt]))
}

func (s *selector) lanesToUnsigned(in ssa.Inst) mach.VReg {
	zeros := use(s.zeros())
	x := s.vector(fmax.of(ssa.V128, in.Part), s.Reg(in.Args[0]), zeros)
	if in.Part == ssa.F64 {
		x = s.vector(fmin.pd, x, s.floats(ssa.F64, math.MaxUint32))
		x = s.define(fround.pd, in.Type, 0, use(x), immediate(roundToZero))
		return s.vector(shufps, s.vector(fadd.pd, x, s.floats(ssa.F64, twoTo52)), zeros, immediate(0b10_00_10_00))
	}
	whole := s.vectorUnary(toInt.ps, use(x)) // as in toUnsigned
	excess := s.vectorUnary(toInt.ps, use(s.vector(fsub.ps, x, s.floats(ssa.F32, 1<<31))))
	result := s.vector(por, whole, use(s.vector(pand, excess, use(s.shiftBy(psrad, whole, 31)))))
	return s.vector(por, result, use(s.atLeast(x, 1<<32)))
}
