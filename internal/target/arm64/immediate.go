package arm64

import (
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

// fitsArithmetic reports whether add and sub can hold n: 12 bits, which may be shifted left by 12.
func fitsArithmetic(n int64) bool { return n&^0xFFF == 0 || n&^0xFFF000 == 0 }

// fitsTwice reports whether n takes two immediates of add, or of sub.
func fitsTwice(n int64) bool { return -1<<24 < n && n < 1<<24 && !fitsArithmetic(max(n, -n)) }

// logicalBits returns the fields N, immr and imms for a mask of so many bytes. It has
// them if it repeats an element of 2 to 64 bits that is a rotated run of ones.
func logicalBits(mask uint64, size uint8) (fields uint32, ok bool) {
	if size == 4 {
		mask = uint64(uint32(mask)) * (1<<32 + 1)
	}
	if mask == 0 || mask == ^uint64(0) {
		return 0, false
	}
	// Turn the mask so that a run of ones starts at its bottom, and a run of zeros ends at its top.
	rotation := bits.TrailingZeros64(mask&(mask+1)) % 64
	turned := bits.RotateLeft64(mask, -rotation)
	ones := bits.TrailingZeros64(^turned)
	element := ones + bits.LeadingZeros64(turned)
	immr, imms := -rotation&(element-1), (-2*element|(ones-1))&0x3F
	return uint32(element/64<<12 | immr<<6 | imms), bits.RotateLeft64(mask, element) == mask
}

func fitsLogical(mask uint64, t ssa.Type) bool {
	_, ok := logicalBits(mask, uint8(t.Size()))
	return ok
}

// fitsScaled reports whether a load or store of size bytes can hold an offset in units of that size.
func fitsScaled(offset, size int64) bool {
	return offset >= 0 && offset&(size-1) == 0 && offset < size<<12
}
