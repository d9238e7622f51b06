//go:build !race

package native

import (
	"sync/atomic"
	"unsafe"
)

// storesAreFences says that no later read passes a StoreRelease.
const storesAreFences = false

// StoreRelease stores a value that is seen only after the caller's earlier reads
// and writes. Unlike an atomic store it lets later reads pass, so on amd64 it is a plain move.
func StoreRelease(word *atomic.Uint64, value uint64) {
	// The CPU keeps the order, and Go's compiler moves no access across a store that may alias it.
	*(*uint64)(unsafe.Pointer(word)) = value
}
