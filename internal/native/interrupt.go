package native

import (
	"sync/atomic"

	"github.com/honejit/hone/internal/abi"
)

// Interrupter makes a guest yield now rather than at the end of its time slice.
// It is only a shortcut: used late or on the wrong thread, it costs someone a yield.
type Interrupter struct {
	goroutine atomic.Uint64
	thread    atomic.Int64
}

// Aim points i at the calling goroutine, on the thread that it is using now.
func (i *Interrupter) Aim() {
	i.goroutine.Store(Goroutine())
	i.thread.Store(int64(currentThread()))
}

// Interrupt asks the guest that i was aimed at to yield. Any goroutine may call it.
func (i *Interrupter) Interrupt() {
	CheckHandlers()
	if !signalThread(int(i.thread.Load())) {
		requestPoll(i.goroutine.Load())
	}
}

// requestPoll asks as the scheduler does, which also writes this word without a
// lock. Go never frees a g, and takes a request that it did not make for a plain yield.
//
//go:norace
func requestPoll(g uint64) { *at[int](g + abi.PreemptWord*PointerSize) = abi.PreemptRequest }
