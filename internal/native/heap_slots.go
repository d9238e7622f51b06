//go:build arm || arm64 || riscv64 || loong64

package native

import "sync/atomic"

// A stub is stubCode, which leaves its own address in a scratch register and jumps
// through its slot. That holds the resolve routine at first, so linking changes no instruction.
const (
	heapHeader = 0
	stubSlot   = 16
	stubSize   = stubSlot + 8
)

func (h *CodeHeap) writeHeader() {}

func (h *CodeHeap) writeStub(offset int) {
	*variable[[len(stubCode)]uint32](h, offset) = stubCode
	*variable[uintptr](h, offset+stubSlot) = uintptr(routines.resolve)
}

func (h *CodeHeap) link(offset, to int) {
	atomic.StoreUintptr(variable[uintptr](h, offset+stubSlot), uintptr(h.Address())+uintptr(to))
}
