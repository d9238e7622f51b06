package native

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/honejit/hone/internal/abi"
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
	stubPadding     = 0xCCCCCC << (8 * branchSize)

	resolveRequest = abi.ResolveRequest
)

// Only assembly reads resolveRequest.
const _ = resolveRequest

// resolveAddress is filled in by the assembler.
var resolveAddress uint64

// NewCodeHeap returns a heap with so many stubs, and room for size bytes of code.
func NewCodeHeap(stubs, size int) (*CodeHeap, error) {
	if addressSpaceCapped() {
		return nil, errAddressSpace
	}
	used := heapHeader + stubs*stubSize
	writable, text, err := mapTwice(min(used+size, maxHeapSize))
	if err != nil {
		return nil, fmt.Errorf("map a code heap: %w", err)
	}
	h := &CodeHeap{Code: Code{text: text, writable: writable}, used: used}
	binary.LittleEndian.PutUint64(writable[copy(writable, jumpThroughNext):], resolveAddress)
	for i := range stubs {
		at := Stub(i)
		binary.LittleEndian.PutUint64(writable[at:], stubWord(callOpcode, at, 0))
	}
	return h, nil
}

// mapTwice returns a writable and an executable view of the same zeros. Only touched pages take memory.
func mapTwice(size int) (writable, text []byte, err error) {
	file, err := memoryFile(int64(size))
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }() // the views outlive it
	view := func(protection int) ([]byte, error) {
		start, err := unix.MmapPtr(int(file.Fd()), 0, nil, uintptr(size), protection, unix.MAP_SHARED)
		if err != nil {
			return nil, err
		}
		return unsafe.Slice((*byte)(start), size), nil
	}
	writable, writeErr := view(unix.PROT_READ | unix.PROT_WRITE)
	text, runErr := view(unix.PROT_READ | unix.PROT_EXEC)
	if err := errors.Join(writeErr, runErr); err != nil {
		release(writable)
		release(text)
		return nil, nil, err
	}
	return writable, text, nil
}

func stubWord(opcode uint64, at, to int) uint64 {
	return opcode | uint64(uint32(to-at-branchSize))<<8 | stubPadding
}

func (h *CodeHeap) word(offset int) *uint64 { return at[uint64](addressOf(h.writable[offset&^7:])) }

// Link makes a stub lead to an offset.
func (h *CodeHeap) Link(stub, to int) {
	at := Stub(stub)
	atomic.StoreUint64(h.word(at), stubWord(jumpOpcode, at, to))
}

// IsCall reports whether the reference to a function at an offset in some code is a call, and not its address.
func IsCall(code []byte, offset int) bool { return code[offset-1] == callOpcode }

// CanRedirect reports whether the distance of a call, at an offset, lies in one aligned word. A CPU
// may fetch two words at different times, and so run a mix of an old distance and a new one.
func CanRedirect(reference int) bool { return reference&7 <= 4 }

// Redirect makes a call that [CanRedirect] lead to another offset, even while it is running.
func (h *CodeHeap) Redirect(reference, to int) {
	word, shift := h.word(reference), 8*(reference&7)
	distance := uint64(uint32(to - reference - 4))
	atomic.StoreUint64(word, *word&^(0xFFFFFFFF<<shift)|distance<<shift)
}
