package lower

import (
	"iter"
	"math/bits"

	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// bitRange is at most 64 adjacent bits of a storage unit of some bytes.
type bitRange struct{ unit, first, width int }

// halves returns the bits of a field that belong to the low and to the high word of its value.
func halves(f *types.Field) (low, high bitRange) {
	return bitRange{f.Unit, f.Bit, min(f.Width, 64)}, bitRange{f.Unit, f.Bit + 64, f.Width - 64}
}

// bitPiece is the share of a bitRange that one load or store reaches.
type bitPiece struct {
	offset       int64
	part         ssa.Type
	first, width int // within the part
	skipped      int // the bits of the range that come before these
}

// pieces covers r with parts that lie inside its unit. Most units are one part.
func (r bitRange) pieces() iter.Seq[bitPiece] {
	return func(yield func(bitPiece) bool) {
		for start, size := 0, 0; start < r.unit; start += size {
			size = min(8, 1<<(bits.Len(uint(r.unit-start))-1))
			first, end := max(r.first, 8*start), min(r.first+r.width, 8*(start+size))
			if first < end && !yield(bitPiece{int64(start), integersBySize[size], first - 8*start, end - first, first - r.first}) {
				return
			}
		}
	}
}

func lowBits(n int) uint64 { return ^uint64(0) >> (64 - n) }

// extractBits returns width bits of x from first on, extended as values of type t are.
func (l *lowerer) extractBits(t *types.Type, x ssa.Value, first, width int) ssa.Value {
	total := int(l.Func.Type(x).Bits())
	if t.IsSigned() {
		return l.shifted(ssa.OpAShr, l.shifted(ssa.OpShl, x, total-first-width), total-width)
	}
	if x = l.shifted(ssa.OpLShr, x, first); first+width == total {
		return x
	}
	return l.withConst(ssa.OpAnd, x, lowBits(width))
}

// loadBits reads r into a word of type result, extended as values of type t are.
func (l *lowerer) loadBits(t *types.Type, result ssa.Type, at ssa.Address, r bitRange) ssa.Value {
	word := ssa.NoValue
	for p := range r.pieces() {
		sign := l.types.ULong
		if p.skipped+p.width == r.width {
			sign = t
		}
		piece := l.extractBits(sign, l.loadPart(p.part, l.offset(at, p.offset)), p.first, p.width)
		piece = l.shifted(ssa.OpShl, l.resize(bySign(sign, ssa.OpSExt, ssa.OpZExt), result, piece), p.skipped)
		if word != ssa.NoValue {
			piece = l.Binary(ssa.OpOr, word, piece)
		}
		word = piece
	}
	return word
}

// storeBits replaces r with the low bits of word.
func (l *lowerer) storeBits(at ssa.Address, r bitRange, word ssa.Value) {
	at.Flags &^= ssa.FlagReadOnly
	for p := range r.pieces() {
		at := l.offset(at, p.offset)
		piece := l.resize(ssa.OpZExt, carrier(p.part), l.shifted(ssa.OpLShr, word, p.skipped))
		if mask := lowBits(p.width) << p.first; mask != p.part.Mask() {
			piece = l.shifted(ssa.OpShl, l.withConst(ssa.OpAnd, piece, lowBits(p.width)), p.first)
			piece = l.Binary(ssa.OpOr, l.withConst(ssa.OpAnd, l.loadPart(p.part, at), ^mask), piece)
		}
		l.StorePart(p.part, at, piece)
	}
}

func (l *lowerer) loadBitField(t *types.Type, at ssa.Address, f *types.Field) value {
	low, high := halves(f)
	switch {
	case formOf(t) == formScalar:
		return scalar(l.loadBits(t, typeOf(t), at, low))
	case high.width <= 0:
		return l.widen(t, l.loadBits(t, ssa.I64, at, low))
	}
	return value{low: l.loadBits(t, ssa.I64, at, low), high: l.loadBits(t, ssa.I64, at, high)}
}

// storeBitField returns the value that the field then has.
func (l *lowerer) storeBitField(t *types.Type, at ssa.Address, f *types.Field, v value) value {
	low, high := halves(f)
	l.storeBits(at, low, v.low)
	if high.width > 0 {
		l.storeBits(at, high, v.high)
		return value{low: v.low, high: l.extractBits(t, v.high, 0, high.width)}
	}
	kept := l.extractBits(t, v.low, 0, low.width)
	if formOf(t) == formPair {
		return l.widen(t, kept)
	}
	return scalar(kept)
}
