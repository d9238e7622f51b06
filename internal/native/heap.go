package native

// maxHeapSize keeps every part of a heap within reach of a call.
const maxHeapSize = 1<<31 - 1<<16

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

// Size returns the size of the heap's range of addresses.
func (h *CodeHeap) Size() int { return len(h.text) }

// Stub returns the offset of a stub.
func Stub(stub int) int { return heapHeader + stub*stubSize }

// StubAt returns the stub that holds an offset, which must be less than that of any code. It is -1 before the first.
func StubAt(offset int) int { return max((offset-heapHeader+stubSize)/stubSize, 0) - 1 }

// Add copies code to the heap, and returns its offset and a writable view of it. That is nil if there is no room.
func (h *CodeHeap) Add(code []byte, align int) (offset int, view []byte) {
	offset = h.used + -h.used&(align-1)
	if len(code) > len(h.writable)-offset {
		return 0, nil
	}
	h.used = offset + copy(h.writable[offset:], code)
	return offset, h.writable[offset:h.used]
}
