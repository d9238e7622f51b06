package native

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// Commands of membarrier(2).
const (
	fencePrivate    = 1 << 3
	registerPrivate = 1 << 4
)

var fenceRequested, fenceRegistered atomic.Bool

// canFenceAll reports whether fenceAll may be used. Registering with the kernel
// takes milliseconds, so the first call only starts that.
func canFenceAll() bool {
	if storesAreFences || fenceRegistered.Load() {
		return true
	}
	if !fenceRequested.Swap(true) {
		go func() { fenceRegistered.Store(membarrier(registerPrivate) && membarrier(fencePrivate)) }()
	}
	return false
}

// fenceAll acts as a fence in every goroutine, wherever that is.
func fenceAll() {
	if !storesAreFences && !membarrier(fencePrivate) {
		runtime.ReadMemStats(new(runtime.MemStats)) // a filter forbids the call by now, but stopping the world does as much
	}
}

func membarrier(command uintptr) bool {
	_, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0)
	return errno == 0
}
