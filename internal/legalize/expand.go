package legalize

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var operationsExpanded = tuning.NewMetric("operations_expanded", "scalar operations rewritten because the CPU has no instruction for them")

// ExpandOperations rewrites the scalar operations that the CPU lacks.
//
//	r = rotl x, n       =>      r = or (shl x, n), (lshr x, (sub 0, n))
//
// It follows the splitting passes, which use such operations, and all folding,
// which would recognize them again. Each expansion gives the same bits and the
// same trap for all operands, but for what the IR leaves open of a NaN.
func (l *Legalizer) ExpandOperations(f *ssa.Func) {
	e := &l.expander
	e.f, e.lacks, e.hasInt64 = f, l.rewrites(f), l.absent&Int64 == 0
	if !slices.ContainsFunc(f.Insts, e.isLacking) {
		return
	}
	for _, b := range f.Dominators().Order {
		for _, v := range e.begin(b) {
			if in := e.take(v); e.isLacking(in) {
				f.Replace(v, e.expand(&in))
				l.record.Count(operationsExpanded)
			} else {
				e.keep(v)
			}
		}
		for _, edge := range f.Block(b).Succs {
			e.resolve(f.Edge(edge).Args)
		}
	}
}

type expander struct {
	builder
	lacks    Lacks
	hasInt64 bool
}

// groups says which lack takes each operation away.
var groups = [ssa.NumOps]Lacks{
	ssa.OpRotL: Rotates, ssa.OpRotR: Rotates,
	ssa.OpClz: BitCounts, ssa.OpCtz: BitCounts, ssa.OpPopcnt: Popcount, ssa.OpByteSwap: ByteSwap,
	ssa.OpSDiv: Division, ssa.OpUDiv: Division, ssa.OpSRem: Division, ssa.OpURem: Division,
	ssa.OpFCeil: FloatRounding, ssa.OpFFloor: FloatRounding, ssa.OpFTrunc: FloatRounding, ssa.OpFNearest: FloatRounding,
	ssa.OpFMin: FloatMinMax, ssa.OpFMax: FloatMinMax, ssa.OpFCopySign: CopySign,
	ssa.OpFromUnsigned: UnsignedConversions,
	ssa.OpToSigned:     CheckedConversions, ssa.OpToUnsigned: CheckedConversions | UnsignedConversions,
	ssa.OpToSignedSat: CheckedConversions, ssa.OpToUnsignedSat: CheckedConversions | UnsignedConversions,
}

func (e *expander) isLacking(in ssa.Inst) bool {
	lacks := groups[in.Op] & e.lacks
	if in.Flags&ssa.FlagNoTrap != 0 {
		lacks &^= CheckedConversions
	}
	return lacks != 0 && (lacks != Division || in.Type == ssa.I32)
}

// legal emits an operation that the CPU may lack too.
func (e *expander) legal(op ssa.Op, t ssa.Type, x, y ssa.Value) ssa.Value {
	in := ssa.Inst{Op: op, Type: t, Args: [3]ssa.Value{x, y}}
	if e.isLacking(in) {
		return e.expand(&in)
	}
	return e.emit(in)
}

func (e *expander) expand(in *ssa.Inst) ssa.Value {
	switch x, y := in.Args[0], in.Args[1]; groups[in.Op] {
	case Rotates:
		forth, back := shiftsOf(in.Op)
		return e.or(e.binary(forth, x, y), e.binary(back, x, e.neg(y)))
	case BitCounts:
		return e.legal(ssa.OpPopcnt, in.Type, e.zerosAsOnes(in.Op, x), ssa.NoValue)
	case Popcount:
		return e.popcount(x)
	case ByteSwap:
		return e.byteSwap(x)
	case Division:
		return e.divide(in)
	case FloatRounding:
		return e.round(in.Op, x)
	case FloatMinMax:
		return e.minMax(in.Op, x, y)
	case CopySign:
		return e.copySign(x, y)
	case UnsignedConversions:
		return e.fromUnsigned(in)
	}
	return e.toInteger(in)
}

// zerosAsOnes returns a mask of the leading or trailing zeros that op counts.
func (e *expander) zerosAsOnes(op ssa.Op, x ssa.Value) ssa.Value {
	if op == ssa.OpCtz {
		return e.and(e.not(x), e.with(ssa.OpSub, x, 1))
	}
	for n := uint64(1); n < uint64(e.f.Type(x).Bits()); n *= 2 {
		x = e.or(x, e.with(ssa.OpLShr, x, n))
	}
	return e.not(x)
}

// alternate returns the mask of every other field of n bits, from the lowest.
func alternate(n uint64) uint64 { return math.MaxUint64 / (1<<n + 1) }

// popcount sums bits in fields of 2, 4 and 8, and then the bytes with one product.
func (e *expander) popcount(x ssa.Value) ssa.Value {
	x = e.sub(x, e.with(ssa.OpAnd, e.with(ssa.OpLShr, x, 1), alternate(1)))
	x = e.add(e.with(ssa.OpAnd, x, alternate(2)), e.with(ssa.OpAnd, e.with(ssa.OpLShr, x, 2), alternate(2)))
	x = e.with(ssa.OpAnd, e.add(x, e.with(ssa.OpLShr, x, 4)), alternate(4))
	return e.with(ssa.OpLShr, e.with(ssa.OpMul, x, math.MaxUint64/0xff), uint64(e.f.Type(x).Bits()-8))
}

// byteSwap exchanges neighbouring bytes, then pairs of them, and at last the halves.
func (e *expander) byteSwap(x ssa.Value) ssa.Value {
	half := uint64(e.f.Type(x).Bits() / 2)
	for n := uint64(8); n < half; n *= 2 {
		up := e.with(ssa.OpShl, e.with(ssa.OpAnd, x, alternate(n)), n)
		x = e.or(up, e.with(ssa.OpAnd, e.with(ssa.OpLShr, x, n), alternate(n)))
	}
	return e.legal(ssa.OpRotR, e.f.Type(x), x, e.i32(half))
}

// round adds a power of two so large that the sum has no fraction, takes it away again,
// and corrects that nearest integer by one. Larger floats are integers already, and a NaN becomes quiet.
func (e *expander) round(op ssa.Op, x ssa.Value) ssa.Value {
	t, size, one := e.f.Type(x), e.unary(ssa.OpFAbs, x), e.float(x, 1)
	large := e.float(x, 0x1p52)
	if t == ssa.F32 {
		large = e.float(x, 0x1p23)
	}
	large = e.choose(e.compare(ssa.FLt, size, large), large, e.float(x, 0))
	r := e.binary(ssa.OpFSub, e.binary(ssa.OpFAdd, size, large), large)
	switch op {
	case ssa.OpFTrunc:
		r = e.choose(e.compare(ssa.FGt, r, size), e.binary(ssa.OpFSub, r, one), r)
	case ssa.OpFFloor:
		r = e.legal(ssa.OpFCopySign, t, r, x)
		return e.choose(e.compare(ssa.FGt, r, x), e.binary(ssa.OpFSub, r, one), r)
	case ssa.OpFCeil: // the sign is copied again, since -1 + 1 is +0
		r = e.legal(ssa.OpFCopySign, t, r, x)
		r = e.choose(e.compare(ssa.FLt, r, x), e.binary(ssa.OpFAdd, r, one), r)
	}
	return e.legal(ssa.OpFCopySign, t, r, x)
}

// minMax lets a sum decide if an operand is NaN, or both are zeros: it is -0 only if both are.
func (e *expander) minMax(op ssa.Op, x, y ssa.Value) ssa.Value {
	var sum ssa.Value
	wins := ssa.FGt
	if op == ssa.OpFMax {
		sum = e.binary(ssa.OpFAdd, x, y)
	} else {
		wins, sum = ssa.FLt, e.unary(ssa.OpFNeg, e.binary(ssa.OpFSub, e.unary(ssa.OpFNeg, x), y))
	}
	tie := e.choose(e.compare(ssa.FEq, x, y), e.choose(e.compare(ssa.FEq, x, e.float(x, 0)), sum, x), sum)
	return e.choose(e.compare(wins, x, y), x, e.choose(e.compare(wins, y, x), y, tie))
}

func (e *expander) copySign(x, y ssa.Value) ssa.Value {
	var bits ssa.Value
	if t := e.f.Type(y); t == ssa.F64 && !e.hasInt64 {
		bits = e.convert(ssa.OpHighHalf, ssa.I32, y)
	} else {
		bits = e.convert(ssa.OpBitcast, bitsOf(t), y)
	}
	size := e.unary(ssa.OpFAbs, x)
	return e.choose(e.test(ssa.SLt, bits, 0), e.unary(ssa.OpFNeg, size), size)
}

// bitsOf returns the integer type with the width of a scalar.
func bitsOf(t ssa.Type) ssa.Type {
	if t.IsFloat() {
		return t - ssa.F32 + ssa.I32
	}
	return t
}
