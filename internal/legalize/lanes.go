package legalize

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// laneRule says how a vector operation computes a lane from the operands' lanes in the same place.
type laneRule struct {
	reads extension
	// cond, in a rule without arithmetic, makes the lane y if y cond x, and otherwise x.
	cond ssa.Cond
	// saturating is the arithmetic of a rule that clamps its result.
	saturating ssa.Op
}

// laneRules holds the operations that need more than the scalar operation which [eval.LaneOp] names.
var laneRules = [ssa.NumOps]laneRule{
	ssa.OpVLShr: {reads: unsigned}, ssa.OpVAShr: {reads: signed}, ssa.OpVPopcnt: {reads: unsigned},
	ssa.OpVAbs: {reads: signed}, ssa.OpVAvgU: {reads: unsigned}, ssa.OpVQ15Mul: {reads: signed},

	ssa.OpVMinS: {reads: signed, cond: ssa.SLt}, ssa.OpVMinU: {reads: unsigned, cond: ssa.ULt},
	ssa.OpVMaxS: {reads: signed, cond: ssa.SGt}, ssa.OpVMaxU: {reads: unsigned, cond: ssa.UGt},
	ssa.OpVFPseudoMin: {cond: ssa.FLt}, ssa.OpVFPseudoMax: {cond: ssa.FGt},

	ssa.OpVAddSatS: {reads: signed, saturating: ssa.OpAdd}, ssa.OpVAddSatU: {reads: unsigned, saturating: ssa.OpAdd},
	ssa.OpVSubSatS: {reads: signed, saturating: ssa.OpSub}, ssa.OpVSubSatU: {reads: unsigned, saturating: ssa.OpSub},

	ssa.OpVDot: {reads: signed}, ssa.OpVAddPairsS: {reads: signed}, ssa.OpVAddPairsU: {reads: unsigned},
	ssa.OpVExtendLowS: {reads: signed}, ssa.OpVExtendLowU: {reads: unsigned},
	ssa.OpVExtendHighS: {reads: signed}, ssa.OpVExtendHighU: {reads: unsigned},
	ssa.OpVNarrowS: {reads: signed}, ssa.OpVNarrowU: {reads: unsigned},
}

// lanesOf computes the lanes of a vector result, and says which type they have.
func (s *vectorSplitter) lanesOf(in *ssa.Inst) (ssa.Type, lanes) {
	switch part := in.Part; in.Op {
	case ssa.OpSplat, ssa.OpFromScalar, ssa.OpReplaceLane:
		return part, s.build(in)
	case ssa.OpShuffle:
		return s.shuffle(in)
	case ssa.OpSwizzle:
		return ssa.I8, s.swizzle(in)
	case ssa.OpVDot, ssa.OpVAddPairsS, ssa.OpVAddPairsU:
		return part, s.sumNeighbours(in)
	case ssa.OpVExtendLowS, ssa.OpVExtendLowU:
		return part, s.widen(in, 0)
	case ssa.OpVExtendHighS, ssa.OpVExtendHighU:
		return part, s.widen(in, eval.Lanes(part))
	case ssa.OpVNarrowS, ssa.OpVNarrowU:
		return part, s.narrow(in)
	case ssa.OpVFromSigned, ssa.OpVFromUnsigned:
		return s.convertLanes(in, part, ssa.I32)
	case ssa.OpVToSignedSat, ssa.OpVToUnsignedSat:
		return s.convertLanes(in, ssa.I32, part)
	case ssa.OpVPromote:
		return s.convertLanes(in, ssa.F64, ssa.F32)
	case ssa.OpVDemote:
		return s.convertLanes(in, ssa.F32, ssa.F64)
	case ssa.OpVCmp:
		return bitsOf(part), s.compareLanes(in)
	}
	return in.Part, s.lanewise(in)
}

func repeat(lane ssa.Value) (result lanes) {
	for i := range result {
		result[i] = lane
	}
	return result
}

func (s *vectorSplitter) build(in *ssa.Inst) (result lanes) {
	switch x := in.Args[0]; in.Op {
	case ssa.OpSplat:
		result = repeat(x)
	case ssa.OpFromScalar:
		result = repeat(s.like(x, 0))
		result[0] = x
	default:
		result = s.unpack(x, in.Part, anyhow)
		result[in.Imm] = in.Args[1]
	}
	return result
}

func (s *vectorSplitter) lanewise(in *ssa.Inst) lanes {
	reads := laneRules[in.Op].reads
	x, y := s.unpack(in.Args[0], in.Part, reads), lanes{}
	switch in.Op.Info().Form {
	case ssa.FormVecBinary:
		y = s.unpack(in.Args[1], in.Part, reads)
	case ssa.FormVecShift:
		y = repeat(s.with(ssa.OpAnd, in.Args[1], uint64(in.Part.Bits()-1)))
	}
	for i := range eval.Lanes(in.Part) {
		x[i] = s.lane(in.Op, in.Part, x[i], y[i])
	}
	return x
}

func (b *builder) lane(op ssa.Op, part ssa.Type, x, y ssa.Value) ssa.Value {
	switch rule := &laneRules[op]; {
	case rule.cond != ssa.Eq:
		return b.choose(b.compare(rule.cond, y, x), y, x)
	case rule.saturating != ssa.OpInvalid:
		return b.clamp(rule.reads, part, b.binary(rule.saturating, x, y))
	case op == ssa.OpVNeg:
		return b.neg(x)
	case op == ssa.OpVAbs:
		return b.choose(b.test(ssa.SLt, x, 0), b.neg(x), x)
	case op == ssa.OpVAvgU:
		return b.with(ssa.OpLShr, b.with(ssa.OpAdd, b.add(x, y), 1), 1)
	case op == ssa.OpVQ15Mul:
		return b.clamp(signed, part, b.with(ssa.OpAShr, b.with(ssa.OpAdd, b.mul(x, y), 1<<14), 15))
	}
	return b.binary(eval.LaneOp(op), x, y)
}

// clamp limits a signed i32 to the range of a signed or unsigned part.
func (b *builder) clamp(to extension, part ssa.Type, x ssa.Value) ssa.Value {
	lowest, highest := b.i32(0), b.i32(part.Mask())
	if to == signed {
		lowest, highest = b.i32(-signBit(part)), b.i32(signBit(part)-1)
	}
	return b.choose(b.compare(ssa.SLt, x, lowest), lowest, b.choose(b.compare(ssa.SGt, x, highest), highest, x))
}

func (s *vectorSplitter) compareLanes(in *ssa.Inst) lanes {
	reads := unsigned
	if in.Cond().IsSigned() {
		reads = signed
	}
	x, y := s.unpack(in.Args[0], in.Part, reads), s.unpack(in.Args[1], in.Part, reads)
	for i := range eval.Lanes(in.Part) {
		x[i] = s.neg(s.convert(ssa.OpZExt, max(bitsOf(in.Part), ssa.I32), s.compare(in.Cond(), x[i], y[i])))
	}
	return x
}

// Integer types are in order of width, so part-1 is half as wide as part, and part+1 twice.

func (s *vectorSplitter) sumNeighbours(in *ssa.Inst) (result lanes) {
	reads := laneRules[in.Op].reads
	x := s.unpack(in.Args[0], in.Part-1, reads)
	if in.Op == ssa.OpVDot {
		y := s.unpack(in.Args[1], in.Part-1, reads)
		for i := range eval.Lanes(in.Part - 1) {
			x[i] = s.mul(x[i], y[i])
		}
	}
	for i := range eval.Lanes(in.Part) {
		result[i] = s.add(x[2*i], x[2*i+1])
	}
	return result
}

func (s *vectorSplitter) widen(in *ssa.Inst, first int) (result lanes) {
	reads, op := laneRules[in.Op].reads, ssa.OpZExt
	if reads == signed {
		op = ssa.OpSExt
	}
	x := s.unpack(in.Args[0], in.Part-1, anyhow)
	for i := range eval.Lanes(in.Part) {
		result[i] = s.convert(op, max(in.Part, ssa.I32), s.extend(reads, in.Part-1, x[first+i]))
	}
	return result
}

func (s *vectorSplitter) narrow(in *ssa.Inst) (result lanes) {
	n := eval.Lanes(in.Part + 1)
	for operand, v := range in.Args[:2] {
		x := s.unpack(v, in.Part+1, signed)
		for i := range n {
			result[operand*n+i] = s.clamp(laneRules[in.Op].reads, in.Part, x[i])
		}
	}
	return result
}

func (s *vectorSplitter) convertLanes(in *ssa.Inst, to, from ssa.Type) (ssa.Type, lanes) {
	x, result := s.unpack(in.Args[0], from, anyhow), repeat(s.f.Const(to, 0))
	for i := range min(eval.Lanes(to), eval.Lanes(from)) {
		result[i] = s.convert(eval.LaneOp(in.Op), to, x[i])
	}
	return to, result
}

// shuffle moves the widest lanes that its pattern keeps together.
func (s *vectorSplitter) shuffle(in *ssa.Inst) (part ssa.Type, result lanes) {
	pattern := s.f.Vectors[in.Imm]
	for part = ssa.I64; !movesWhole(&pattern, part.Size()); {
		part--
	}
	sources := [2]lanes{s.unpack(in.Args[0], part, anyhow), s.unpack(in.Args[1], part, anyhow)}
	for i := range eval.Lanes(part) {
		from := int(pattern[i*part.Size()])
		result[i] = sources[from/len(pattern)][from%len(pattern)/part.Size()]
	}
	return part, result
}

func movesWhole(pattern *ssa.Vector, size int) bool {
	for i, from := range pattern {
		if first := int(pattern[i-i%size]); first%size != 0 || int(from) != first+i%size {
			return false
		}
	}
	return true
}

// swizzle chooses the half that holds each byte, and shifts the byte down.
func (s *vectorSplitter) swizzle(in *ssa.Inst) lanes {
	table, indexes := s.halvesOf(in.Args[0]), s.unpack(in.Args[1], ssa.I8, unsigned)
	for i, index := range indexes {
		half := s.choose(s.with(ssa.OpAnd, index, 8), table.high, table.low)
		found := s.convert(ssa.OpTrunc, ssa.I32, s.binary(ssa.OpLShr, half, s.with(ssa.OpShl, index, 3)))
		indexes[i] = s.choose(s.test(ssa.ULt, index, uint64(len(indexes))), found, s.i32(0))
	}
	return indexes
}
