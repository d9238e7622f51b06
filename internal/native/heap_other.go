//go:build !linux || !amd64

package native

import "errors"

const heapHeader, stubSize = 0, 1

// NewCodeHeap fails: only linux/amd64 has code heaps.
func NewCodeHeap(stubs, size int) (*CodeHeap, error) { return nil, errors.ErrUnsupported }

// Link is never called here.
func (h *CodeHeap) Link(stub, to int) {}

// IsCall is never called here.
func IsCall(code []byte, offset int) bool { return false }

// Redirect is never called here.
func (h *CodeHeap) Redirect(reference, to int) {}

// CanRedirect is never called here.
func CanRedirect(reference int) bool { return false }
