package engine

import (
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/honejit/hone/internal/native"
)

// A collection passes through the scheduler several times, and so does a forced
// one's sweep. If guests spin on every core, each pass waits for a time slice to
// end, and a millisecond's work takes a hundred. So guests that fill every core
// sleep while the collector works, within a share of their time.
const (
	giveWayNap   = 100 * time.Microsecond
	giveWayShare = 4                      // one part in so many, in the long run
	giveWayBurst = 100 * time.Millisecond // the most that can be saved up
)

// giveWay is called when the guest has paused.
func (c *Call) giveWay() {
	if !native.Collecting() || threads.busy() < runtime.GOMAXPROCS(0) {
		return
	}
	t, start := c.thread, time.Now()
	allowance := min(start.Sub(t.allowanceFrom)/giveWayShare, giveWayBurst)
	for time.Since(start) < allowance && !c.cancelled() && (native.Collecting() || othersAreWaiting()) {
		time.Sleep(giveWayNap)
	}
	t.allowanceFrom = start.Add((time.Since(start) - allowance) * giveWayShare)
}

// othersAreWaiting reports whether some goroutine is ready to run but has no core.
func othersAreWaiting() bool {
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(runnable)
	return runnable[0].Value.Kind() == metrics.KindUint64 && runnable[0].Value.Uint64() > 0
}
