package amd64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// byLane is an instruction's forms for i8, i16, i32 and i64.
type byLane [4]mach.Opcode

func (b *byLane) of(lane ssa.Type) mach.Opcode { return b[lane-ssa.I8] }

func addVectorRules() {
	for op, forms := range [...]*byLane{
		ssa.OpVAdd: &padd, ssa.OpVSub: &psub, ssa.OpVAvgU: &pavg,
		ssa.OpVAddSatS: &padds, ssa.OpVAddSatU: &paddus, ssa.OpVSubSatS: &psubs, ssa.OpVSubSatU: &psubus,
		ssa.OpVMinS: &pmins, ssa.OpVMinU: &pminu, ssa.OpVMaxS: &pmaxs, ssa.OpVMaxU: &pmaxu,
		ssa.OpVNarrowS: {packsswb, packssdw}, ssa.OpVNarrowU: {packuswb, packusdw},
	} {
		if forms != nil {
			rules[op] = func(s *selector, in ssa.Inst) mach.VReg { return s.vectorBinary(forms.of(in.Part), in) }
		}
	}
	rules[ssa.OpVAnd], rules[ssa.OpVOr], rules[ssa.OpVXor] = vectorBinary(pand), vectorBinary(por), vectorBinary(pxor)
	rules[ssa.OpVAndNot], rules[ssa.OpVDot] = reversed(vectorBinary(pandn)), vectorBinary(pmaddwd)
	rules[ssa.OpVNot] = func(s *selector, in ssa.Inst) mach.VReg { return s.complement(s.Reg(in.Args[0])) }
	rules[ssa.OpVNeg] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.vector(psub.of(in.Part), s.zeros(), use(s.Reg(in.Args[0])))
	}
	rules[ssa.OpVBitSelect], rules[ssa.OpVCmp] = (*selector).bitSelect, (*selector).compareLanes
	rules[ssa.OpVMul], rules[ssa.OpVQ15Mul] = (*selector).mulLanes, (*selector).q15Mul
	rules[ssa.OpVAbs], rules[ssa.OpVPopcnt] = (*selector).absLanes, (*selector).popcntLanes
	rules[ssa.OpVAddPairsS], rules[ssa.OpVAddPairsU] = (*selector).addPairs, (*selector).addPairs
	for op := ssa.OpVShl; op <= ssa.OpVAShr; op++ {
		rules[op] = (*selector).shiftLanes
	}
}

// vectorWith adds an instruction of the form V, H, W. Without AVX it overwrites a copy of x.
func (s *selector) vectorWith(in mach.Inst, t ssa.Type, x mach.VReg, rest ...operand) mach.VReg {
	var buffer [4]operand
	result := s.Temp(t)
	operands := append(buffer[:0], def(result), use(x))
	if !s.v3 {
		operands[0].mode, operands[1].mode = mach.DefEarly, mach.UseTied
		if forms[in.Op].traits&commutes != 0 && rest[0].kind == regArg && rest[0].mode == mach.Use {
			in.Traits |= mach.Commutes
		}
	}
	s.emitWith(in, append(operands, rest...)...)
	return result
}

func (s *selector) vectorOf(t ssa.Type, op mach.Opcode, x mach.VReg, rest ...operand) mach.VReg {
	return s.vectorWith(mach.Inst{Op: op}, t, x, rest...)
}

func (s *selector) vector(op mach.Opcode, x mach.VReg, rest ...operand) mach.VReg {
	return s.vectorOf(s.VectorType(), op, x, rest...)
}

func (s *selector) vectorUnary(op mach.Opcode, x operand) mach.VReg {
	return s.define(op, s.VectorType(), 0, x)
}

// vectorOrMem returns v for op's ModRM.rm. Without AVX, 16 bytes of memory must be aligned, as only constants surely are.
func (s *selector) vectorOrMem(op mach.Opcode, v ssa.Value) operand {
	size := forms[op].rm().memorySize(sizeOf(s.VectorType()))
	switch in := s.Func.Inst(v); {
	case size > sizeOf(in.Type) || size == 16 && !s.v3 && in.Op != ssa.OpConst:
		return use(s.Reg(v))
	case s.isLoadOf(v, size):
		return s.sink(v)
	case in.Op == ssa.OpFromScalar && s.IsPrivate(v) && sizeOf(in.Part) == size && s.isLoadOf(in.Args[0], size):
		return s.sink(in.Args[0])
	}
	return useAny(s.Any(v))
}

func (s *selector) vectorBinary(op mach.Opcode, in ssa.Inst) mach.VReg {
	x, y := s.inputs(in, sizeOf(in.Type))
	return s.vectorOf(in.Type, op, s.Reg(x), s.vectorOrMem(op, y))
}

func vectorBinary(op mach.Opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg { return s.vectorBinary(op, in) }
}

func vectorUnary(op mach.Opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg { return s.vectorUnary(op, s.vectorOrMem(op, in.Args[0])) }
}

// splat returns a constant with the same bits in every lane, for ModRM.rm.
func (s *selector) splat(lane ssa.Type, bits uint64) operand {
	return useAny(s.Any(s.Splat(lane, bits)))
}

func (s *selector) zeros() mach.VReg { return s.Reg(s.Func.Const(s.VectorType(), 0)) }

func (s *selector) complement(x mach.VReg) mach.VReg { return s.vector(pxor, x, s.splat(ssa.I8, 0xFF)) }

func (s *selector) bitSelect(in ssa.Inst) mach.VReg {
	y := s.Reg(in.Args[1])
	difference := s.vector(pxor, s.Reg(in.Args[0]), use(y))
	return s.vector(pxor, s.vector(pand, difference, s.vectorOrMem(pand, in.Args[2])), use(y))
}

// compareLanes has only = and signed > to build on, and for floats no > at all.
func (s *selector) compareLanes(in ssa.Inst) mach.VReg {
	relation, lane := in.Cond(), in.Part
	x, y := s.Reg(in.Args[0]), s.Reg(in.Args[1])
	switch relation {
	case ssa.SLt, ssa.SGe, ssa.ULt, ssa.UGe, ssa.FGt, ssa.FNotGt, ssa.FGe, ssa.FNotGe:
		x, y, relation = y, x, relation.Swapped()
	}
	var mask mach.VReg
	var holds ssa.Cond // in the lanes of mask that are set
	switch {
	case relation.IsFloat():
		return s.vector(fcmp.of(ssa.V128, lane), x, use(y), immediate(floatPredicates[relation]))
	case relation <= ssa.Ne:
		mask, holds = s.vector(pcmpeq.of(lane), x, use(y)), ssa.Eq
	case relation.IsSigned():
		mask, holds = s.vector(pcmpgt.of(lane), x, use(y)), ssa.SGt
	case lane == ssa.I64:
		signs := s.splat(lane, signBit(lane))
		mask, holds = s.vector(pcmpgt.of(lane), s.vector(pxor, x, signs), use(s.vector(pxor, y, signs))), ssa.UGt
	default:
		mask, holds = s.vector(pcmpeq.of(lane), s.vector(pminu.of(lane), x, use(y)), use(x)), ssa.ULe
	}
	if holds != relation {
		return s.complement(mask)
	}
	return mask
}

func (s *selector) mulLanes(in ssa.Inst) mach.VReg {
	if in.Part != ssa.I64 {
		return s.vectorBinary(pmull.of(in.Part), in)
	}
	extendedBy := func(low, high ssa.Op) bool {
		x, y := s.Func.Inst(in.Args[0]), s.Func.Inst(in.Args[1])
		return (x.Op == low || x.Op == high) && (y.Op == low || y.Op == high) && x.Part == ssa.I64 && y.Part == ssa.I64
	}
	switch {
	case extendedBy(ssa.OpVExtendLowS, ssa.OpVExtendHighS):
		return s.vectorBinary(pmuldq, in)
	case extendedBy(ssa.OpVExtendLowU, ssa.OpVExtendHighU):
		return s.vectorBinary(pmuludq, in)
	}
	if s.hasZerosAbove(in.Args[0]) && s.hasZerosAbove(in.Args[1]) {
		return s.vectorBinary(pmuludq, in)
	}
	x, y := s.Reg(in.Args[0]), s.Reg(in.Args[1])
	highByLow := s.vector(pmuludq, s.shiftBy(psrlq, x, 32), use(y))
	lowByHigh := s.vector(pmuludq, s.shiftBy(psrlq, y, 32), use(x))
	upper := s.shiftBy(psllq, s.vector(padd.of(ssa.I64), highByLow, use(lowByHigh)), 32)
	return s.vector(padd.of(ssa.I64), s.vector(pmuludq, x, use(y)), use(upper))
}

// hasZerosAbove reports whether each i64 lane of v plainly fits in 32 bits.
func (s *selector) hasZerosAbove(v ssa.Value) bool {
	switch in := s.Func.Inst(v); in.Op {
	case ssa.OpConst:
		bytes := s.Func.Vectors[in.Imm]
		return [4]byte(bytes[4:]) == [4]byte{} && [4]byte(bytes[12:]) == [4]byte{}
	case ssa.OpVAnd:
		return s.Func.Inst(in.Args[1]).Op == ssa.OpConst && s.hasZerosAbove(in.Args[1])
	case ssa.OpVLShr:
		return in.Part == ssa.I64 && s.IsConst(in.Args[1], 32)
	}
	return false
}

// q15Mul mends the one product that overflows, which comes out as the lowest i16.
func (s *selector) q15Mul(in ssa.Inst) mach.VReg {
	product := s.vectorBinary(pmulhrsw, in)
	return s.vector(pxor, product, use(s.vector(pcmpeq.of(ssa.I16), product, s.splat(ssa.I16, 0x8000))))
}

func (s *selector) absLanes(in ssa.Inst) mach.VReg {
	if in.Part != ssa.I64 {
		return vectorUnary(pabs.of(in.Part))(s, in)
	}
	x := s.Reg(in.Args[0])
	return s.flipAndSubtract(ssa.I64, x, use(s.vector(pcmpgt.of(ssa.I64), s.zeros(), use(x))))
}

// flipAndSubtract returns (x ^ mask) - mask. That negates x under a mask of all
// ones, and sign-extends it from the bit of a mask that has one.
func (s *selector) flipAndSubtract(lane ssa.Type, x mach.VReg, mask operand) mach.VReg {
	return s.vector(psub.of(lane), s.vector(pxor, x, mask), mask)
}

func (s *selector) popcntLanes(in ssa.Inst) mach.VReg {
	counts := s.Reg(s.Func.VectorConst(s.VectorType(), ssa.Vector{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4}))
	x := s.Reg(in.Args[0])
	countLow := func(x mach.VReg) mach.VReg {
		return s.vector(pshufb, counts, use(s.vector(pand, x, s.splat(ssa.I8, 0x0F))))
	}
	return s.vector(padd.of(ssa.I8), countLow(x), use(countLow(s.shiftBy(psrlw, x, 4))))
}

// addPairs multiplies by ones. pmaddubsw reads its first operand as unsigned, and its second as signed.
func (s *selector) addPairs(in ssa.Inst) mach.VReg {
	x, signed := s.Reg(in.Args[0]), in.Op == ssa.OpVAddPairsS
	switch {
	case in.Part == ssa.I16 && signed:
		return s.vector(pmaddubsw, s.Reg(s.Splat(ssa.I8, 1)), use(x))
	case in.Part == ssa.I16:
		return s.vector(pmaddubsw, x, s.splat(ssa.I8, 1))
	case signed:
		return s.vector(pmaddwd, x, s.splat(ssa.I16, 1))
	}
	return s.vector(padd.of(ssa.I32), s.shiftBy(psrld, x, 16), use(s.vector(pand, x, s.splat(ssa.I32, 0xFFFF))))
}

func (s *selector) shiftBy(op vectorShift, x mach.VReg, count uint64) mach.VReg {
	if s.v3 {
		return s.define(op.byImm, s.VectorType(), 0, use(x), immediate(int64(count)))
	}
	return s.vector(op.byImm, x, immediate(int64(count)))
}

// By operation and lane. Bytes shift as words, and i64 has no arithmetic shift.
var laneShifts = [...][4]vectorShift{{psllw, psllw, pslld, psllq}, {psrlw, psrlw, psrld, psrlq}, {psrlw, psraw, psrad, psrlq}}

// shiftLanes masks the count, which the CPU does not take modulo the width.
func (s *selector) shiftLanes(in ssa.Inst) mach.VReg {
	lane, op := in.Part, laneShifts[in.Op-ssa.OpVShl][in.Part-ssa.I8]
	count, isConstant := s.Func.IntConst(in.Args[1])
	count %= uint64(lane.Bits())
	var counts, result mach.VReg
	if isConstant {
		result = s.shiftBy(op, s.Reg(in.Args[0]), count)
	} else {
		masked := s.overwrite(and.imm, ssa.I32, s.Copyable(in.Args[1]), immediate(int64(lane.Bits()-1)))
		counts = s.toVector(ssa.V128, 4, useAny(masked))
		result = s.vector(op.byVector, s.Reg(in.Args[0]), use(counts))
	}
	// shifted returns bits, shifted the same way, in every lane.
	shifted := func(bits uint64) operand {
		switch {
		case isConstant && in.Op == ssa.OpVShl:
			return s.splat(lane, bits<<count)
		case isConstant:
			return s.splat(lane, bits>>count)
		case lane == ssa.I8:
			return use(s.vector(pshufb, s.vector(op.byVector, s.Reg(s.Splat(ssa.I16, bits)), use(counts)), use(s.zeros())))
		}
		return use(s.vector(op.byVector, s.Reg(s.Splat(lane, bits)), use(counts)))
	}
	if lane == ssa.I8 { // clear what came in from the neighbouring byte
		result = s.vector(pand, result, shifted(0xFF))
	}
	if in.Op == ssa.OpVAShr && (lane == ssa.I8 || lane == ssa.I64) {
		result = s.flipAndSubtract(lane, result, shifted(signBit(lane)))
	}
	return result
}
