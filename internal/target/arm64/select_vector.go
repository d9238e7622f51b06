package arm64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func addVectorRules() {
	for op, form := range [...]opcode{
		ssa.OpVAnd: vand, ssa.OpVOr: vorr, ssa.OpVXor: veor, ssa.OpVAndNot: vbic, ssa.OpVNot: vmvn, ssa.OpSwizzle: tbl,
		ssa.OpVNeg: vneg, ssa.OpVAbs: vabs, ssa.OpVAvgU: urhadd,
		ssa.OpVAddSatS: sqadd, ssa.OpVAddSatU: uqadd, ssa.OpVSubSatS: sqsub, ssa.OpVSubSatU: uqsub,
		ssa.OpVMinS: smin, ssa.OpVMinU: umin, ssa.OpVMaxS: smax, ssa.OpVMaxU: umax,
		ssa.OpVPopcnt: cnt, ssa.OpVQ15Mul: sqrdmulh,
	} {
		if form != 0 {
			rules[op] = direct(form)
		}
	}
	rules[ssa.OpVAdd], rules[ssa.OpVSub] = (*selector).addLanes, (*selector).subtractLanes
	rules[ssa.OpVAddPairsS], rules[ssa.OpVAddPairsU] = widening(saddlp), widening(uaddlp)
	rules[ssa.OpVExtendLowS], rules[ssa.OpVExtendHighS] = widening(sxtl.low), widening(sxtl.high)
	rules[ssa.OpVExtendLowU], rules[ssa.OpVExtendHighU] = widening(uxtl.low), widening(uxtl.high)
	rules[ssa.OpVNarrowS], rules[ssa.OpVNarrowU] = narrowBoth(sqxtn), narrowBoth(sqxtun)
	rules[ssa.OpVBitSelect] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.blend(s.Copyable(in.Args[2]), s.Reg(in.Args[0]), s.Reg(in.Args[1]))
	}
	rules[ssa.OpVCmp], rules[ssa.OpVMul], rules[ssa.OpVDot] = (*selector).compareLanes, (*selector).mulLanes, (*selector).dot
	rules.Add((*selector).shiftLanes, ssa.OpVShl, ssa.OpVLShr, ssa.OpVAShr)
}

// vector adds an instruction that makes a vector.
func (s *selector) vector(in inst, reads ...mach.VReg) mach.VReg {
	return s.define(ssa.V128, in, reads...)
}

// direct makes the rule for an operation on floats or vectors that is one instruction.
func direct(op opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		x, y := s.Reg(in.Args[0]), mach.NoVReg
		if in.Op.Info().Form.Arity() == 2 {
			y = s.Reg(in.Args[1])
		}
		return s.define(in.Type, op.of(in.Lane()), x, y)
	}
}

// halved returns the integer type that is half as wide.
func halved(t ssa.Type) ssa.Type { return t - 1 }

func widening(op opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg { return s.vector(op.of(halved(in.Part)), s.Reg(in.Args[0])) }
}

func narrowBoth(op halves) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		return s.update(ssa.V128, op.high.of(in.Part), s.vector(op.low.of(in.Part), s.Reg(in.Args[0])), s.Reg(in.Args[1]))
	}
}

// blend returns the bits of x where those of mask are set, and elsewhere those of y.
func (s *selector) blend(mask, x, y mach.VReg) mach.VReg {
	return s.update(ssa.V128, bsl.plain(), mask, x, y)
}

// summary returns an i64 that is zero if an OpVAnyTrue fails, or an OpVAllTrue holds.
func (s *selector) summary(in ssa.Inst) mach.VReg {
	x := s.Reg(in.Args[0])
	if in.Op == ssa.OpVAllTrue {
		x = s.vector(cmeqZero.of(in.Part), x)
	}
	return s.compute(ssa.I64, fmovOut, s.vector(umaxp.of(ssa.I32), x, x))
}

// laneCompares has the relations that are instructions. The others are these swapped, negated or both.
var laneCompares = [ssa.NumConds]opcode{
	ssa.Eq: cmeq, ssa.SGt: cmgt, ssa.SGe: cmge, ssa.UGt: cmhi, ssa.UGe: cmhs,
	ssa.FEq: fcmeq, ssa.FGt: fcmgt, ssa.FGe: fcmge,
}

func (s *selector) compareLanes(in ssa.Inst) mach.VReg {
	x, y, relation := s.Reg(in.Args[0]), s.Reg(in.Args[1]), in.Cond()
	negate := laneCompares[relation] == 0 && laneCompares[relation.Swapped()] == 0
	if negate {
		relation = relation.Negated()
	}
	if laneCompares[relation] == 0 {
		x, y, relation = y, x, relation.Swapped()
	}
	mask := s.vector(laneCompares[relation].of(in.Part), x, y)
	if negate {
		return s.vector(vmvn.plain(), mask)
	}
	return mask
}

func (s *selector) mulLanes(in ssa.Inst) mach.VReg {
	if op, x, y, ok := s.onNarrowLanes(in, longProducts); ok {
		return s.vector(op, x, y)
	}
	x, y := s.Reg(in.Args[0]), s.Reg(in.Args[1])
	if in.Part != ssa.I64 {
		return s.vector(vmul.of(in.Part), x, y)
	}
	// Each low half times the other's high half makes the top; the product of the low halves is added to it.
	crossed := s.vector(vmul.of(ssa.I32), x, s.vector(rev64.of(ssa.I32), y))
	top := s.vector(shl.of(ssa.I64).with(32), s.vector(uaddlp.of(ssa.I32), crossed))
	return s.update(ssa.V128, umlal.low.of(ssa.I32), top, s.vector(xtn.low.of(ssa.I32), x), s.vector(xtn.low.of(ssa.I32), y))
}

func (s *selector) dot(in ssa.Inst) mach.VReg {
	x, y, lane := s.Reg(in.Args[0]), s.Reg(in.Args[1]), halved(in.Part)
	return s.vector(addp.of(in.Part), s.vector(vsmull.low.of(lane), x, y), s.vector(vsmull.high.of(lane), x, y))
}

var laneShifts = [...]shift{{shl, ushl}, {ushr, ushl}, {sshr, sshl}} // from OpVShl on

// shiftLanes masks a count in a register. The CPU reads the low byte of each lane, and shifts right if that is negative.
func (s *selector) shiftLanes(in ssa.Inst) mach.VReg {
	op, x, mask := laneShifts[in.Op-ssa.OpVShl], s.Reg(in.Args[0]), int64(in.Part.Bits()-1)
	if count, ok := s.SignedConst(in.Args[1]); ok {
		if count&mask == 0 {
			return x
		}
		return s.vector(op.byImm.of(in.Part).with(count&mask), x)
	}
	count := s.define(ssa.I32, and.direct.imm.of(ssa.I32).with(mask), s.reg(in.Args[1]))
	if in.Op != ssa.OpVShl {
		count = s.compute(ssa.I32, neg, count)
	}
	return s.vector(op.byReg.of(in.Part), x, s.vector(dup.of(ssa.I8), count))
}
