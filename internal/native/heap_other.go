//go:build !amd64 && !arm && !arm64 && !riscv64 && !loong64

package native

// This CPU has no stubs, so NewCodeHeap fails and the rest is never called.
const heapHeader, stubSize = 0, 0

func (h *CodeHeap) writeHeader()  {}
func (h *CodeHeap) writeStub(int) {}
func (h *CodeHeap) link(int, int) {}

// IsCall is never called here.
func IsCall(code []byte, offset int) bool { return false }

// Redirect is never called here.
func (h *CodeHeap) Redirect([]Redirection) {}
