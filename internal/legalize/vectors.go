package legalize

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
	"github.com/honejit/hone/internal/tuning"
)

var vectorsSplit = tuning.NewMetric("vector_operations_split", "operations on vectors rewritten as scalar code")

// SplitVectors rewrites every vector as scalars, and reports whether there was any.
//
//	s: v128 = vfadd.f64 x, y      =>      s0 = fadd (bitcast x.low), (bitcast y.low)
//	t: v128 = vfsqrt.f64 s                s1 = fadd (bitcast x.high), (bitcast y.high)
//	return t                              return (bitcast (fsqrt s0)), (bitcast (fsqrt s1))
//
// A vector is two i64 in memory, on edges and in calls. An operation on lanes leaves
// them apart, and they are packed only for a use that reads the bits in another way.
// Each lane gets the scalar operations that define it.
func (l *Legalizer) SplitVectors(f *ssa.Func) bool {
	s := &l.vectors
	s.f, s.wideType, s.wide, s.half, s.keepsBorders = f, s, ssa.V128, ssa.I64, l.absent&Vectors == 0
	if l.rewrites(f)&Vectors == 0 || !s.hasWork() {
		return false
	}
	s.unpacked, s.pool = dense.Zeroed(s.unpacked, len(f.Insts)), s.pool[:0]
	s.run()
	l.record.Add(vectorsSplit, s.count)
	return true
}

type vectorSplitter struct {
	splitter
	unpacked []laneSpan  // by Value
	pool     []ssa.Value // of lanes
}

// laneSpan says where in the pool a vector's lanes are. Its part is Void if they are not there.
type laneSpan struct {
	part  ssa.Type
	first int32
}

// lanes is the lanes of a vector. An i8 or i16 lane is in an i32, whose other bits hold anything.
type lanes [len(ssa.Vector{})]ssa.Value

func (s *vectorSplitter) defineLanes(v ssa.Value, part ssa.Type, values *lanes) {
	s.gone[v], s.unpacked[v] = true, laneSpan{part, int32(len(s.pool))}
	s.pool = append(s.pool, values[:eval.Lanes(part)]...)
}

func (s *vectorSplitter) split(v ssa.Value) pair {
	if span := s.unpacked[v]; span.part != ssa.Void {
		all, n := s.pool[span.first:], eval.Lanes(span.part)
		return pair{s.pack(span.part, all[:n/2]), s.pack(span.part, all[n/2:n])}
	}
	half := func(i int) ssa.Value {
		if in := s.f.Inst(v); in.Op == ssa.OpConst {
			return s.f.Const(ssa.I64, eval.Lane(&s.f.Vectors[in.Imm], ssa.I64, i))
		}
		return s.insert(ssa.Inst{Op: ssa.OpExtractLane, Type: ssa.I64, Part: ssa.I64, Args: [3]ssa.Value{v}, Imm: uint64(i)})
	}
	return pair{half(0), half(1)}
}

func (s *vectorSplitter) join(x pair) ssa.Value {
	low := s.insert(ssa.Inst{Op: ssa.OpFromScalar, Type: ssa.V128, Part: ssa.I64, Args: [3]ssa.Value{x.low}})
	return s.insert(ssa.Inst{Op: ssa.OpReplaceLane, Type: ssa.V128, Part: ssa.I64, Args: [3]ssa.Value{low, x.high}, Imm: 1})
}

// pack returns the i64 that holds half of a vector's lanes.
func (s *vectorSplitter) pack(part ssa.Type, values []ssa.Value) ssa.Value {
	half := s.f.Const(ssa.I64, 0)
	for i, lane := range values {
		if part.IsFloat() {
			lane = s.convert(ssa.OpBitcast, bitsOf(part), lane)
		}
		lane = s.convert(ssa.OpZExt, ssa.I64, s.extend(unsigned, part, lane))
		half = s.or(half, s.with(ssa.OpShl, lane, uint64(i)*uint64(part.Bits())))
	}
	return half
}

// unpack returns the lanes of v, extended in a given way.
func (s *vectorSplitter) unpack(v ssa.Value, part ssa.Type, how extension) (result lanes) {
	n, span := eval.Lanes(part), s.unpacked[v]
	if span.part.Size() == part.Size() {
		copy(result[:n], s.pool[span.first:])
	} else {
		halves := s.halvesOf(v)
		for i := range n {
			result[i] = s.laneBits(halves, part, i)
		}
	}
	for i, lane := range result[:n] {
		result[i] = s.extend(how, part, s.convert(ssa.OpBitcast, max(part, ssa.I32), lane))
	}
	return result
}

// laneBits returns an integer whose low bits are lane i.
func (s *vectorSplitter) laneBits(x pair, part ssa.Type, i int) ssa.Value {
	half, bit := x.low, uint64(i)*uint64(part.Bits())
	if bit >= 64 {
		half = x.high
	}
	return s.convert(ssa.OpTrunc, max(bitsOf(part), ssa.I32), s.with(ssa.OpLShr, half, bit%64))
}

// extension says what an operation needs in the bits above an i8 or i16 lane.
type extension uint8

const (
	anyhow extension = iota
	unsigned
	signed
)

func (b *builder) extend(how extension, part ssa.Type, lane ssa.Value) ssa.Value {
	switch {
	case how == anyhow || part >= ssa.I32:
		return lane
	case how == unsigned:
		return b.with(ssa.OpAnd, lane, part.Mask())
	}
	return b.signExtend(part, lane)
}

func (s *vectorSplitter) rewrite(v ssa.Value, in *ssa.Inst) bool {
	isWider := func(v ssa.Value) bool { return s.f.Type(v) == ssa.V256 }
	switch {
	case isWider(v) || slices.ContainsFunc(s.f.Args(v), isWider):
		return false
	case in.Op == ssa.OpLoad:
		s.define(v, s.load(in))
	case in.Op == ssa.OpStore:
		s.store(in)
	case in.Op == ssa.OpSelect:
		s.define(v, s.choosePair(in.Args[0], s.halvesOf(in.Args[1]), s.halvesOf(in.Args[2])))
	case !eval.IsVector(in.Op):
		return false
	case in.Type != ssa.V128:
		s.f.Replace(v, s.scalarOf(in))
	case ssa.OpVAnd <= in.Op && in.Op <= ssa.OpVBitSelect:
		s.define(v, s.bitwise(in))
	default:
		part, result := s.lanesOf(in)
		s.defineLanes(v, part, &result)
	}
	return true
}

func (s *vectorSplitter) bitwise(in *ssa.Inst) pair {
	x := s.halvesOf(in.Args[0])
	not := func(x pair) pair { return pair{s.not(x.low), s.not(x.high)} }
	if in.Op == ssa.OpVNot {
		return not(x)
	}
	switch y := s.halvesOf(in.Args[1]); in.Op {
	case ssa.OpVAnd:
		return s.each(ssa.OpAnd, x, y)
	case ssa.OpVOr:
		return s.each(ssa.OpOr, x, y)
	case ssa.OpVXor:
		return s.each(ssa.OpXor, x, y)
	case ssa.OpVAndNot:
		return s.each(ssa.OpAnd, x, not(y))
	default:
		return s.each(ssa.OpXor, y, s.each(ssa.OpAnd, s.each(ssa.OpXor, x, y), s.halvesOf(in.Args[2])))
	}
}

// scalarOf computes an operation whose result is no vector.
func (s *vectorSplitter) scalarOf(in *ssa.Inst) ssa.Value {
	x, part := in.Args[0], in.Part
	switch in.Op {
	case ssa.OpExtractLane:
		return s.extend(unsigned, part, s.unpack(x, part, anyhow)[in.Imm])
	case ssa.OpExtractLaneSigned:
		return s.extend(signed, part, s.unpack(x, part, anyhow)[in.Imm])
	case ssa.OpVAnyTrue:
		return s.test(ssa.Ne, s.anyBits(s.halvesOf(x)), 0)
	case ssa.OpVAllTrue:
		halves := s.halvesOf(x)
		return s.test(ssa.Eq, s.or(s.zeroLanes(part, halves.low), s.zeroLanes(part, halves.high)), 0)
	}
	halves := s.halvesOf(x)
	return s.or(s.signs(part, halves.low), s.with(ssa.OpShl, s.signs(part, halves.high), uint64(eval.Lanes(part)/2)))
}

// everyLane returns the i64 with bits in each of its lanes.
func everyLane(part ssa.Type, bits uint64) uint64 { return ssa.I64.Mask() / part.Mask() * bits }

// zeroLanes is nonzero if a lane of half is zero: subtracting 1 from each lane sets the sign of the first such.
func (s *vectorSplitter) zeroLanes(part ssa.Type, half ssa.Value) ssa.Value {
	newSigns := s.and(s.with(ssa.OpSub, half, everyLane(part, 1)), s.not(half))
	return s.with(ssa.OpAnd, newSigns, everyLane(part, signBit(part)))
}

// signs gathers the signs of the lanes of half. One product moves each to its place at the top, without carries.
func (s *vectorSplitter) signs(part ssa.Type, half ssa.Value) ssa.Value {
	n, factor := eval.Lanes(part)/2, uint64(0)
	for i := range uint(n) {
		factor |= 1 << (i * (part.Bits() - 1))
	}
	gathered := s.with(ssa.OpMul, s.with(ssa.OpAnd, half, everyLane(part, signBit(part))), factor)
	return s.convert(ssa.OpTrunc, ssa.I32, s.with(ssa.OpLShr, gathered, uint64(64-n)))
}
