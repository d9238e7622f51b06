package native

import (
	"sync/atomic"
	"time"
)

// TickPeriod is the time that a tick stands for.
const TickPeriod = time.Millisecond

// A TickCounter counts the ticks of one goroutine, between StartTicks and its
// stop. A tick also makes a guest yield, so that its host can see where it is.
type TickCounter struct {
	goroutine atomic.Uint64 // 0 if the counter is vacant
	ticks     atomic.Uint64
}

const numTickCounters = 4096

// tickCounters is fixed, as a signal handler searches it. Its untouched pages take no memory.
var tickCounters [numTickCounters]TickCounter

// CountTicks returns a counter for the calling goroutine, which must have no
// other and must Release it. It returns nil if all are taken.
func CountTicks() *TickCounter {
	self := Goroutine()
	for i := range uint64(numTickCounters) {
		c := &tickCounters[(Scatter(self)>>32+i)%numTickCounters]
		if c.goroutine.Load() == 0 && c.goroutine.CompareAndSwap(0, self) {
			c.Take()
			return c
		}
	}
	return nil
}

// Scatter hashes a goroutine's number into the high bits of its result.
func Scatter(goroutine uint64) uint64 { return goroutine * 0x9e3779b97f4a7c15 }

// Take returns the ticks since it was last called.
func (c *TickCounter) Take() uint64 {
	if c.ticks.Load() == 0 {
		return 0
	}
	return c.ticks.Swap(0)
}

// Release makes the counter vacant.
func (c *TickCounter) Release() { StoreRelease(&c.goroutine, 0) }

// StartTicks starts the ticks, which must not be running. Where there is a signal
// handler they measure each thread's CPU time; elsewhere, time on the clock.
func StartTicks() (stop func(), err error) {
	for i := range tickCounters {
		tickCounters[i].Take()
	}
	return startTicks()
}

// repeat calls do at intervals, until stop has returned.
func repeat(interval time.Duration, do func()) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				do()
			case <-stopped:
				return
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}
