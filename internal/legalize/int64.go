package legalize

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var integersSplit = tuning.NewMetric("int64_operations_split", "operations on i64 rewritten for pairs of i32")

// SplitInt64 rewrites every i64 as two i32, and reports whether there was any.
//
//	s: i64 = add x, y      =>      low   = add x.low, y.low
//	                               carry = cmp ult, low, x.low
//	                               high  = add (add x.high, y.high), carry
//
// It follows [Legalizer.SplitVectors], whose halves it splits again. Each expansion
// gives the same bits and the same trap for all operands.
func (l *Legalizer) SplitInt64(f *ssa.Func) bool {
	s := &l.integers
	s.f, s.wideType, s.wide, s.half, s.keepsBorders = f, s, ssa.I64, ssa.I32, l.absent&Int64 == 0
	s.shiftsOut = l.absent&ShiftMasks != 0
	if l.rewrites(f)&Int64 == 0 || !s.hasWork() {
		return false
	}
	s.run()
	l.record.Add(integersSplit, s.count)
	return true
}

type integerSplitter struct {
	splitter
	shiftsOut bool // the CPU has OpShlOut and OpLShrOut
}

func (s *integerSplitter) split(v ssa.Value) pair {
	return pair{s.convert(ssa.OpTrunc, ssa.I32, v), s.convert(ssa.OpTrunc, ssa.I32, s.with(ssa.OpLShr, v, 32))}
}

func (s *integerSplitter) join(x pair) ssa.Value {
	return s.or(s.convert(ssa.OpZExt, ssa.I64, x.low), s.with(ssa.OpShl, s.convert(ssa.OpZExt, ssa.I64, x.high), 32))
}

func (s *integerSplitter) rewrite(v ssa.Value, in *ssa.Inst) bool {
	switch {
	case in.Op == ssa.OpBitcast && s.keepsBorders:
		return false
	case in.Op == ssa.OpStore:
		return s.rewriteStore(in)
	case in.Type == ssa.I64:
		halves := s.wideResult(in)
		if halves.low != ssa.NoValue {
			s.define(v, halves)
		}
		return halves.low != ssa.NoValue
	case in.Op == ssa.OpBranch || in.Op == ssa.OpTrapIf || in.Op == ssa.OpSelect:
		in.Args[0] = s.condition(in.Args[0])
	case in.Op.Info().Form == ssa.FormShift:
		in.Args[1] = s.lowOf(in.Args[1])
	default:
		result := s.narrowResult(in)
		if result != ssa.NoValue {
			s.f.Replace(v, result)
		}
		return result != ssa.NoValue
	}
	*s.f.Inst(v) = *in
	s.keep(v)
	return true
}

// condition returns an i32 that is zero if the integer v is.
func (s *integerSplitter) condition(v ssa.Value) ssa.Value {
	if s.isWide(v) {
		return s.anyBits(s.halvesOf(v))
	}
	return v
}

func (s *integerSplitter) lowOf(v ssa.Value) ssa.Value {
	if s.isWide(v) {
		return s.halvesOf(v).low
	}
	return v
}

func (s *integerSplitter) rewriteStore(in *ssa.Inst) bool {
	switch {
	case !s.isWide(in.Args[2]):
		return false
	case in.Part == ssa.I64:
		s.store(in)
	default:
		store := s.accessOf(in, in.Part)
		store.Args[2] = s.lowOf(in.Args[2])
		s.insert(store)
	}
	return true
}

// narrowResult computes what is no i64 from what is, or returns NoValue.
func (s *integerSplitter) narrowResult(in *ssa.Inst) ssa.Value {
	switch x := in.Args[0]; in.Op {
	case ssa.OpTrunc:
		return s.lowOf(x)
	case ssa.OpCmp:
		return s.comparePairs(in.Cond(), s.halvesOf(x), s.halvesOf(in.Args[1]))
	case ssa.OpFromSigned, ssa.OpFromUnsigned:
		return s.floatOfPair(in.Op, in.Type, s.halvesOf(x))
	case ssa.OpBitcast:
		halves := s.halvesOf(x)
		return s.op(ssa.OpFromHalves, ssa.F64, halves.low, halves.high)
	}
	return ssa.NoValue
}

// wideResult computes an i64, or returns the zero pair.
func (s *integerSplitter) wideResult(in *ssa.Inst) pair {
	switch x, y := in.Args[0], in.Args[1]; in.Op.Info().Form {
	case ssa.FormIntUnary:
		return s.unaryPair(in, s.halvesOf(x))
	case ssa.FormIntBinary:
		return s.binaryPair(in, s.halvesOf(x), s.halvesOf(y))
	case ssa.FormShift:
		count := s.lowOf(y)
		if s.shiftsOut && !s.isConst(count) && (in.Op == ssa.OpShl || in.Op == ssa.OpLShr) {
			return s.shiftPairOut(in.Op, s.halvesOf(x), count)
		}
		return s.shiftPair(in.Op, s.halvesOf(x), count)
	case ssa.FormSelect:
		return s.choosePair(s.condition(x), s.halvesOf(y), s.halvesOf(in.Args[2]))
	case ssa.FormConvert:
		return s.convertToPair(in)
	case ssa.FormLoad:
		return s.loadPair(in)
	}
	return pair{}
}

func (s *integerSplitter) loadPair(in *ssa.Inst) pair {
	if in.Part == ssa.I64 {
		return s.load(in)
	}
	load := s.accessOf(in, in.Part)
	if in.Part == ssa.I32 {
		load.Op = ssa.OpLoad
	}
	if in.Op == ssa.OpLoadSigned {
		return s.signedPair(s.insert(load))
	}
	return s.unsignedPair(s.insert(load))
}

func (b *builder) convertToPair(in *ssa.Inst) pair {
	switch x := in.Args[0]; in.Op {
	case ssa.OpZExt:
		return b.unsignedPair(x)
	case ssa.OpSExt:
		return b.signedPair(x)
	case ssa.OpBitcast:
		return pair{b.convert(ssa.OpLowHalf, ssa.I32, x), b.convert(ssa.OpHighHalf, ssa.I32, x)}
	}
	return b.pairOfFloat(in)
}
