package lower

import (
	"iter"
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

const (
	// maxWordCopy is the size up to which bytes move in general registers. Such
	// objects are mostly written member by member, and a load that spans several
	// recent stores has to wait for them.
	maxWordCopy = 32
	// maxInlineCopy is the size beyond which the C library copies and fills.
	maxInlineCopy = 128
)

// chunks covers size bytes with parts of at most widest bytes, and yields each with its offset.
func chunks(size, widest int64) iter.Seq2[int64, ssa.Type] {
	return func(yield func(int64, ssa.Type) bool) {
		for done := int64(0); done < size; {
			n := min(widest, 1<<(bits.Len64(uint64(size-done))-1))
			if !yield(done, integersBySize[n]) {
				return
			}
			done += n
		}
	}
}

func widestChunk(size int64) int64 {
	if size <= maxWordCopy {
		return 8
	}
	return vectorSize
}

// copyBytes copies between two ranges that are the same or do not overlap.
func (l *lowerer) copyBytes(to, from ssa.Address, size int64) {
	if size > maxInlineCopy {
		l.callOnMemory(memcpy, to, l.pointer(from), l.int64(size))
		return
	}
	l.moveBytes(to, from, size, widestChunk(size))
}

// moveBytes copies up to maxInlineCopy bytes between ranges that may overlap.
func (l *lowerer) moveBytes(to, from ssa.Address, size, widest int64) {
	var room [maxInlineCopy/vectorSize + 4]ssa.Value
	loaded := room[:0]
	for offset, part := range chunks(size, widest) {
		loaded = append(loaded, l.loadPart(part, l.offset(from, offset)))
	}
	to.Flags &^= ssa.FlagReadOnly
	for offset, part := range chunks(size, widest) {
		l.StorePart(part, l.offset(to, offset), loaded[0])
		loaded = loaded[1:]
	}
}

// fillBytes sets size bytes to one value.
func (l *lowerer) fillBytes(to ssa.Address, fill byte, size int64) {
	if size > maxInlineCopy {
		l.callOnMemory(memset, to, l.int32(int64(fill)), l.int64(size))
		return
	}
	to.Flags &^= ssa.FlagReadOnly
	word := uint64(fill) * 0x0101010101010101
	for offset, part := range chunks(size, widestChunk(size)) {
		if part == ssa.V128 {
			l.Store(l.offset(to, offset), l.vectorConst(word, word))
		} else {
			l.StorePart(part, l.offset(to, offset), l.Const(carrier(part), word))
		}
	}
}
