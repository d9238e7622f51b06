package native

import (
	"sync/atomic"
	"unsafe"
)

// The runtime promises to keep this variable and its type (go.dev/issue/67401).
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// Collecting reports whether Go's collector is marking.
func Collecting() bool { return atomic.LoadUint32((*uint32)(unsafe.Pointer(&writeBarrier))) != 0 }

// pinToThread keeps the goroutine from being preempted until unpinFromThread. The runtime promises to keep both, too.
//
//go:linkname pinToThread runtime.procPin
func pinToThread() int

//go:linkname unpinFromThread runtime.procUnpin
func unpinFromThread()
