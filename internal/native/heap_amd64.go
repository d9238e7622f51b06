package native

import (
	"encoding/binary"
	"sync/atomic"
)

// A heap starts with a jump to the resolve routine, and then has its stubs. Each is
// one aligned word: a call of that jump until it is linked, and from then on a jump to its code.
const (
	heapHeader = 16
	stubSize   = 8

	branchSize      = 5 // of a call or jump with a 32-bit distance
	callOpcode      = 0xE8
	jumpOpcode      = 0xE9
	jumpThroughNext = "\xFF\x25\x00\x00\x00\x00" // jmp [rip]
	jumpToItself    = "\xEB\xFE"
	stubPadding     = 0xCCCCCC << (8 * branchSize)
)

// resolveAddress is filled in by the assembler.
var resolveAddress uint64

func (h *CodeHeap) writeHeader() {
	binary.LittleEndian.PutUint64(h.writable[copy(h.writable, jumpThroughNext):], resolveAddress)
}

func (h *CodeHeap) writeStub(offset int) {
	binary.LittleEndian.PutUint64(h.writable[offset:], stubWord(callOpcode, offset, 0))
}

func stubWord(opcode uint64, at, to int) uint64 {
	return opcode | uint64(uint32(to-at-branchSize))<<8 | stubPadding
}

func (h *CodeHeap) link(offset, to int) {
	atomic.StoreUint64(variable[uint64](h, offset), stubWord(jumpOpcode, offset, to))
}

// IsCall reports whether the reference to a function at an offset in some code is a call or a jump, and not its address.
func IsCall(code []byte, offset int) bool {
	return code[offset-1] == callOpcode || code[offset-1] == jumpOpcode
}

// Redirect changes calls, even while they are running.
//
// A CPU may fetch two words at different times, and so run a mix of an old distance and a
// new one. So a call whose distance lies in two is first made a jump to itself, which
// changes only the first word. Once no core can be running the old call the second word
// is changed, and once all see that, the first. Such calls are left if cores cannot be synchronized.
func (h *CodeHeap) Redirect(calls []Redirection) {
	type splitCall struct {
		offset int
		code   [branchSize]byte
	}
	var split []splitCall
	for _, r := range calls {
		c := splitCall{offset: int(r.Reference) - 1}
		c.code[0] = h.writable[c.offset]
		binary.LittleEndian.PutUint32(c.code[1:], uint32(r.To-r.Reference-4))
		if r.Reference&7 <= 4 {
			h.storeInWord(c.offset+1, c.code[1:])
		} else {
			split = append(split, c)
		}
	}
	if len(split) == 0 || !canSyncCores() {
		return
	}
	pinToThread() // were the collector to stop us here, it would wait for ever on portable code that spins
	defer unpinFromThread()
	for _, c := range split {
		h.storeInWord(c.offset, []byte(jumpToItself))
	}
	syncCores()
	for _, c := range split {
		inFirst := 8 - c.offset&7
		h.storeInWord(c.offset+inFirst, c.code[inFirst:])
	}
	syncCores()
	for _, c := range split {
		h.storeInWord(c.offset, c.code[:8-c.offset&7])
	}
}

// storeInWord writes bytes that lie in one aligned word, all at once.
func (h *CodeHeap) storeInWord(offset int, data []byte) {
	word := [8]byte(h.writable[offset&^7:])
	copy(word[offset&7:], data)
	atomic.StoreUint64(variable[uint64](h, offset&^7), binary.LittleEndian.Uint64(word[:]))
}
