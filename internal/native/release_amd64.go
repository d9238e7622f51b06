//go:build !race

package native

import (
	"sync/atomic"
	"unsafe"
)

// StoreRelease stores a value that is seen only after the caller's earlier reads
// and writes. Unlike an atomic store it lets later reads pass, so on amd64 it is a plain move.
//
//go:noinline
func StoreRelease(word *atomic.Uint64, value uint64) {
	// The CPU keeps the order, and the compiler moves nothing across a call.
	*(*uint64)(unsafe.Pointer(word)) = value
}
