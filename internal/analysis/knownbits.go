package analysis

import (
	"math/bits"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// KnownBits says which bits of an integer are the same on every run. The
// integer is zero-extended, so the bits above its type are among the Zeros.
type KnownBits struct {
	Zeros, Ones uint64
}

// Exactly returns the knowledge that an integer is x.
func Exactly(x uint64) KnownBits { return KnownBits{Zeros: ^x, Ones: x} }

// atMost returns the leading zeros of every integer up to limit.
func atMost(limit uint64) KnownBits { return KnownBits{Zeros: ^fillDown(limit)} }

// fillDown sets every bit below the highest one of x.
func fillDown(x uint64) uint64 { return 1<<bits.Len64(x) - 1 }

// Min returns the lowest unsigned value possible.
func (k KnownBits) Min() uint64 { return k.Ones }

// Max returns the highest unsigned value possible, which has every bit that may be set.
func (k KnownBits) Max() uint64 { return ^k.Zeros }

// IsConstant reports whether every bit is known.
func (k KnownBits) IsConstant() bool { return k.Min() == k.Max() }

// Excludes reports whether the integer cannot be x.
func (k KnownBits) Excludes(x uint64) bool { return k.Zeros&x|k.Ones&^x != 0 }

// NonNegative reports whether the sign bit of a t is known to be zero.
func (k KnownBits) NonNegative(t ssa.Type) bool { return k.Max() <= t.Mask()>>1 }

// Meet returns what holds of an integer that k or other describes.
func (k KnownBits) Meet(other KnownBits) KnownBits {
	return KnownBits{k.Zeros & other.Zeros, k.Ones & other.Ones}
}

func (k KnownBits) not() KnownBits { return KnownBits{k.Ones, k.Zeros} }

func (k KnownBits) truncated(t ssa.Type) KnownBits {
	mask := t.Mask()
	return KnownBits{k.Zeros | ^mask, k.Ones & mask}
}

func (k KnownBits) signExtended(from ssa.Type) KnownBits {
	return KnownBits{uint64(from.Signed(k.Zeros)), uint64(from.Signed(k.Ones))}
}

func (k KnownBits) trailingZeros() int { return bits.TrailingZeros64(k.Max()) }

// signFlipped maps the signed order of a t to the unsigned one.
func (k KnownBits) signFlipped(t ssa.Type) KnownBits {
	flip := (k.Zeros ^ k.Ones) & (1 << (t.Bits() - 1))
	return KnownBits{k.Zeros ^ flip, k.Ones ^ flip}
}

// Decide returns the outcome of comparing two integers of type t, if their known bits settle it.
func Decide(cond ssa.Cond, t ssa.Type, x, y KnownBits) (holds, decided bool) {
	if cond.IsSigned() {
		x, y = x.signFlipped(t), y.signFlipped(t)
	}
	switch cond {
	case ssa.Eq, ssa.Ne:
		differ := x.Zeros&y.Ones|x.Ones&y.Zeros != 0
		return differ == (cond == ssa.Ne), differ || x.IsConstant() && y.IsConstant()
	case ssa.SGt, ssa.UGt, ssa.SLe, ssa.ULe:
		x, y, cond = y, x, cond.Swapped()
	}
	less := x.Max() < y.Min()
	return less == (cond == ssa.SLt || cond == ssa.ULt), less || x.Min() >= y.Max()
}

// KnownBitsTable holds the known bits of a function's integers. A pass fills it
// as it walks from definitions to uses. Nothing is known of the other values.
type KnownBitsTable struct {
	f    *ssa.Func
	bits []KnownBits // by Value
}

// Reset empties the table, and ties it to f.
func (t *KnownBitsTable) Reset(f *ssa.Func) { t.f, t.bits = f, dense.Zeroed(t.bits, len(f.Insts)) }

// Set records what is known of v.
func (t *KnownBitsTable) Set(v ssa.Value, known KnownBits) {
	for int(v) >= len(t.bits) {
		t.bits = append(t.bits, KnownBits{})
	}
	t.bits[v] = known
}

// Of returns what is known of the integer v.
func (t *KnownBitsTable) Of(v ssa.Value) KnownBits {
	in := t.f.Inst(v)
	if in.Op == ssa.OpConst {
		return Exactly(in.Imm)
	}
	var known KnownBits
	if int(v) < len(t.bits) {
		known = t.bits[v]
	}
	known.Zeros |= ^in.Type.Mask()
	return known
}

// Infer returns what follows from the table for the integer that in computes,
// in constant time. It relies on no flag.
func (t *KnownBitsTable) Infer(in *ssa.Inst) KnownBits { return t.infer(in).truncated(in.Type) }

// infer may say anything of the bits above the type.
func (t *KnownBitsTable) infer(in *ssa.Inst) KnownBits {
	x := in.Args[0]
	switch in.Op {
	case ssa.OpLoad, ssa.OpExtractLane:
		return atMost(in.Part.Mask())
	case ssa.OpCmp, ssa.OpVAnyTrue, ssa.OpVAllTrue:
		return atMost(1)
	case ssa.OpClz, ssa.OpCtz, ssa.OpPopcnt:
		return atMost(uint64(in.Type.Bits()))
	case ssa.OpZExt, ssa.OpTrunc:
		return t.Of(x)
	case ssa.OpSExt:
		return t.Of(x).signExtended(t.f.Type(x))
	case ssa.OpSExtLow:
		return t.Of(x).signExtended(in.Part)
	case ssa.OpSelect:
		return t.Of(in.Args[1]).Meet(t.Of(in.Args[2]))
	}
	switch in.Op.Info().Form {
	case ssa.FormIntBinary:
		return knownBinary(in.Op, in.Type, t.Of(x), t.Of(in.Args[1]))
	case ssa.FormShift:
		return knownShift(in.Op, in.Type, t.Of(x), t.Of(in.Args[1]))
	}
	return KnownBits{}
}

func knownBinary(op ssa.Op, t ssa.Type, x, y KnownBits) KnownBits {
	switch op {
	case ssa.OpAnd:
		return KnownBits{x.Zeros | y.Zeros, x.Ones & y.Ones}
	case ssa.OpOr:
		return KnownBits{x.Zeros & y.Zeros, x.Ones | y.Ones}
	case ssa.OpXor:
		return KnownBits{x.Zeros&y.Zeros | x.Ones&y.Ones, x.Zeros&y.Ones | x.Ones&y.Zeros}
	case ssa.OpAdd:
		return knownSum(x, y)
	case ssa.OpSub:
		return knownSum(x.not(), y).not()
	case ssa.OpMul:
		known := KnownBits{Zeros: 1<<(x.trailingZeros()+y.trailingZeros()) - 1}
		if high, low := bits.Mul64(x.Max(), y.Max()); high == 0 {
			known.Zeros |= atMost(low).Zeros
		}
		return known
	case ssa.OpUMulHigh:
		high, low := bits.Mul64(x.Max(), y.Max())
		return atMost(high<<(64-t.Bits()) | low>>t.Bits())
	case ssa.OpUDiv:
		return atMost(x.Max() >> (bits.Len64(y.Min()|1) - 1))
	case ssa.OpURem:
		return atMost(min(x.Max(), y.Max()-1))
	}
	return KnownBits{}
}

// knownSum knows a bit if both operands do, and the least and the greatest sum carry alike into it.
func knownSum(x, y KnownBits) KnownBits {
	least, greatest := x.Min()+y.Min(), x.Max()+y.Max()
	unknown := (least ^ greatest) | (x.Min() ^ x.Max()) | (y.Min() ^ y.Max())
	return KnownBits{^least &^ unknown, least &^ unknown}
}

func knownShift(op ssa.Op, t ssa.Type, x, count KnownBits) KnownBits {
	width := uint64(t.Bits())
	n := count.Min() & (width - 1)
	if n != count.Max()&(width-1) { // n is only the least count
		switch op {
		case ssa.OpShl:
			return KnownBits{Zeros: 1<<(uint64(x.trailingZeros())+n) - 1}
		case ssa.OpLShr:
			return atMost(x.Max() >> n)
		}
		return KnownBits{}
	}
	switch op {
	case ssa.OpShl:
		return KnownBits{^(x.Max() << n), x.Min() << n}
	case ssa.OpLShr:
		return KnownBits{^(x.Max() >> n), x.Min() >> n}
	case ssa.OpAShr:
		return KnownBits{uint64(t.Signed(x.Zeros) >> n), uint64(t.Signed(x.Ones) >> n)}
	case ssa.OpRotR:
		n = width - n
	}
	return KnownBits{^(x.Max()<<n | x.Max()>>(width-n)), x.Min()<<n | x.Min()>>(width-n)}
}
