package native

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// barrier is a command of membarrier(2) for the threads of this process. Registering for one takes milliseconds.
type barrier struct {
	command    uintptr // twice this registers for it
	once       sync.Once
	registered atomic.Bool
}

var (
	memoryBarrier = barrier{command: 1 << 3}
	coreBarrier   = barrier{command: 1 << 5}

	fenceRequested atomic.Bool
)

func (b *barrier) register() {
	b.once.Do(func() {
		_, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, 2*b.command, 0, 0)
		b.registered.Store(errno == 0 && b.raise())
	})
}

func (b *barrier) raise() bool {
	_, _, errno := unix.RawSyscall(unix.SYS_MEMBARRIER, b.command, 0, 0)
	return errno == 0
}

// canFenceAll reports whether fenceAll may be used. The first call only asks for that.
func canFenceAll() bool {
	if storesAreFences || memoryBarrier.registered.Load() {
		return true
	}
	if !fenceRequested.Swap(true) {
		go memoryBarrier.register()
	}
	return false
}

// fenceAll acts as a fence in every goroutine, wherever that is.
func fenceAll() {
	if !storesAreFences && !memoryBarrier.raise() {
		runtime.ReadMemStats(new(runtime.MemStats)) // a filter forbids the call by now, but stopping the world does as much
	}
}

// PrepareRedirecting lets [CodeHeap.Redirect] do all that it can. The first call takes milliseconds, and holds up an exit as long.
func PrepareRedirecting() { coreBarrier.register() }

func canSyncCores() bool { return coreBarrier.registered.Load() && coreBarrier.raise() }

// syncCores makes every thread drop the instructions that it has fetched ahead.
func syncCores() {
	for !coreBarrier.raise() { // it has just worked, so only memory can be short
	}
}

// publish makes instructions fit to run at addresses where none have run before.
func publish(text []byte) {
	flushInstructions(text)
	if runtime.GOARCH != "amd64" && coreBarrier.registered.Load() {
		coreBarrier.raise()
	}
}
