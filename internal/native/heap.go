package native

import (
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/abi"
)

// A CPU has code heaps once it has these, in files that replace heap_other.go:
//
//	heapHeader, stubSize, writeHeader   the layout
//	writeStub, link                     stubs, which reach the resolve routine until they are linked
//	IsCall                              tells calls from other references to functions
//	Redirect                            may do nothing
//
// heap_slots.go has most of it for any CPU whose instructions are words.

// maxHeapSize keeps every distance in a heap within 32 bits.
const maxHeapSize = 1<<31 - 1<<16

// A 32-bit process makes no heap that would take its mappings past maxMappedForHeaps, as memories need the rest.
const maxMappedForHeaps = 512 << 20

// Only assembly reads resolveRequest.
const (
	resolveRequest = abi.ResolveRequest
	_              = resolveRequest
)

// CodeHeap is executable memory to which code is added while other code in it
// runs. It is written through a second view, which is not executable.
//
// It has a fixed number of stubs, which stand for functions. Until a stub is linked,
// calling it makes an abi.ResolveRequest, which must link it or abandon the guest.
// Offsets count from the heap's address. Only one goroutine at a time may change a heap.
type CodeHeap struct {
	Code
	used int
}

// Redirection says that the call with a reference at an offset is to lead to another.
type Redirection struct{ Reference, To int32 }

// NewCodeHeap returns a heap with so many stubs, and room for size bytes of code.
func NewCodeHeap(stubs, size int) (*CodeHeap, error) {
	used := Stub(stubs)
	if stubSize == 0 {
		return nil, errors.ErrUnsupported
	}
	size = used + min(size, maxHeapSize-used)
	if addressSpaceCapped() || PointerSize == 4 && mappedBytes.Load()+2*int64(size) > maxMappedForHeaps {
		return nil, errAddressSpace
	}
	writable, text, err := mapTwice(size)
	if err != nil {
		return nil, fmt.Errorf("map a code heap: %w", err)
	}
	h := &CodeHeap{Code: Code{text: text, writable: writable}, used: used}
	h.writeHeader()
	for i := range stubs {
		h.writeStub(Stub(i))
	}
	h.Publish(0)
	return h, nil
}

// Size returns the size of the heap's range of addresses.
func (h *CodeHeap) Size() int { return len(h.text) }

// Stub returns the offset of a stub.
func Stub(stub int) int { return heapHeader + stub*stubSize }

// StubAt returns the stub that holds an offset, which must be less than that of any code. It is -1 before the first.
func StubAt(offset int) int { return max((offset-heapHeader+stubSize)/max(stubSize, 1), 0) - 1 }

// Add copies code to the heap, and returns its offset and a writable view of it. That is nil if there is no room.
func (h *CodeHeap) Add(code []byte, align int) (offset int, view []byte) {
	offset = h.used + -h.used&(align-1)
	if len(code) > len(h.writable)-offset {
		return 0, nil
	}
	h.used = offset + copy(h.writable[offset:], code)
	return offset, h.writable[offset:h.used]
}

// Link makes a stub lead to an offset.
func (h *CodeHeap) Link(stub, to int) { h.link(Stub(stub), to) }

// AddRelay adds a jump to an offset, for a call that does not reach so far. It returns 0 if there is no room.
func (h *CodeHeap) AddRelay(to int) int {
	offset, view := h.Add(make([]byte, stubSize), 8)
	if view != nil {
		h.writeStub(offset)
		h.link(offset, to)
	}
	return offset
}

// Publish makes the code from an offset on fit to run, once it is complete.
func (h *CodeHeap) Publish(offset int) { publish(h.text[offset:h.used]) }

// variable returns the writable view of an aligned T.
func variable[T any](h *CodeHeap, offset int) *T { return at[T](addressOf(h.writable[offset:])) }
