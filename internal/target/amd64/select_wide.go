package amd64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// An operation on a v256 works on each half by itself, as most of AVX2 does. So the
// rules for 128 bits serve, with every instruction made wide. These are the exceptions.
func addWideRules() {
	rules[ssa.OpVJoin], rules[ssa.OpVHalf] = (*selector).join, (*selector).half
	rules.AddEffect(func(s *selector, _ ssa.Inst) { s.emit(rest, 0) }, ssa.OpVRest)
}

// Vectors implements [codegen.Vectorizing].
func (t *target) Vectors() ssa.VectorUnit {
	if t.v3 {
		return ssa.VectorUnit{Widest: ssa.V256, Cost: vectorCost}
	}
	return ssa.VectorUnit{Widest: ssa.V128, Cost: vectorCost}
}

// vectorCost counts the instructions that the rules take.
func vectorCost(op ssa.Op, lane ssa.Type) int {
	switch {
	case op == ssa.OpVMul && lane == ssa.I64, op == ssa.OpVFMin, op == ssa.OpVFMax, op == ssa.OpVPopcnt, op == ssa.OpVToUnsignedSat:
		return 7
	case op == ssa.OpVToSignedSat, op == ssa.OpVFromUnsigned:
		return 5
	case op == ssa.OpVBitSelect, op == ssa.OpVAShr && (lane == ssa.I8 || lane == ssa.I64), op == ssa.OpVAbs && lane == ssa.I64:
		return 3
	case op == ssa.OpShuffle, op.Info().Form == ssa.FormVecShift && lane == ssa.I8, op == ssa.OpVExtendLowS, op == ssa.OpVExtendHighS:
		return 2
	}
	return 1
}

func (s *selector) isWide() bool { return s.VectorType() == ssa.V256 }

// vectorSize returns the operand size of an instruction that moves a t in vector registers.
func vectorSize(t ssa.Type) uint8 { return sizeOf(t) & ymmSize }

// holder returns the value in whose register the v128 v is to be found, and the half of it.
func (s *selector) holder(v ssa.Value) (whole ssa.Value, half int64) {
	if in := s.Func.Inst(v); in.Op == ssa.OpVHalf {
		return in.Args[0], int64(in.Imm)
	}
	return v, 0
}

func (s *selector) join(in ssa.Inst) mach.VReg {
	x, lowHalf := s.holder(in.Args[0])
	y, highHalf := s.holder(in.Args[1])
	switch {
	case lowHalf != 0 || highHalf != 0:
		return s.vector(vperm2i128, s.Reg(x), use(s.Reg(y)), immediate(lowHalf|(2+highHalf)<<4))
	case s.isLoadOf(in.Args[1], xmmSize):
		return s.vector(vinserti128, s.Reg(x), s.sink(y), immediate(1))
	}
	return s.vector(vinserti128, s.Reg(x), use(s.Reg(y)), immediate(1))
}

func (s *selector) half(in ssa.Inst) mach.VReg {
	if in.Imm == 0 {
		return s.retyped(in.Type, s.Reg(in.Args[0]))
	}
	return s.define(vextracti128, in.Type, ymmSize, use(s.Reg(in.Args[0])), immediate(1))
}

// spreadFrom returns the v128 x, for a wide instruction that doubles its lanes, if v has x's halves at the start of its own.
func (s *selector) spreadFrom(v ssa.Value) (x operand, ok bool) {
	join := *s.Func.Inst(v)
	if join.Op != ssa.OpVJoin {
		return x, false
	}
	low, upper := join.Args[0], s.Func.Inst(join.Args[1])
	if upper.Op != ssa.OpShuffle || upper.Args[0] != low || s.Func.Vectors[upper.Imm] != ssa.UpperTwice {
		return x, false
	}
	return use(s.Reg(low)), true
}

// extendInHalves interleaves with the bits to be added, since the instructions that extend cross from half to half.
func (s *selector) extendInHalves(in ssa.Inst) mach.VReg {
	if in.Op <= ssa.OpVExtendLowU {
		if x, ok := s.spreadFrom(in.Args[0]); ok {
			return s.vectorUnary([...]*byLane{&signedExtensions, &unsignedExtensions}[in.Op-ssa.OpVExtendLowS].of(in.Part), x)
		}
	}
	x, from, interleaves := s.Reg(in.Args[0]), in.Part-1, &lowInterleaves
	if in.Op >= ssa.OpVExtendHighS {
		interleaves = &highInterleaves
	}
	added := s.zeros()
	if in.Op == ssa.OpVExtendLowS || in.Op == ssa.OpVExtendHighS {
		added = s.vector(pcmpgt.of(from), added, use(x))
	}
	return s.vector(interleaves.of(from), x, use(added))
}

// toDoubles selects a conversion of the low two lanes of each half.
func toDoubles(op mach.Opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		if !s.isWide() {
			return vectorUnary(op)(s, in)
		}
		if x, ok := s.spreadFrom(in.Args[0]); ok {
			return s.vectorUnary(op, x)
		}
		const lowQuarters = 0b10_00
		return s.vectorUnary(op, use(s.define(vpermq, in.Type, 0, use(s.Reg(in.Args[0])), immediate(lowQuarters))))
	}
}

// fromDoubles converts to the low two lanes of each half. The wide instruction puts all four in the low half, and zeros above.
func (s *selector) fromDoubles(op mach.Opcode, x mach.VReg) mach.VReg {
	const spread = 0b10_01_10_00
	if x = s.vectorUnary(op, use(x)); s.isWide() {
		return s.define(vpermq, ssa.V256, 0, use(x), immediate(spread))
	}
	return x
}
