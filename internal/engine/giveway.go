package engine

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/honejit/hone/internal/native"
)

// A collection passes through the scheduler several times, and runtime.GC once
// more for each span that it sweeps. If guests spin on every core, each pass waits
// for a time slice to end, and a millisecond's work takes seconds. So guests that
// fill every core take a recess while the collector works, within a share of their time.
const (
	recessNap   = 100 * time.Microsecond
	recessShare = 4                      // one part in so many, in the long run
	recessBurst = 100 * time.Millisecond // the most that can be saved up
)

// recess is kept by the first guest to notice a collection. The others wait for it to end.
type recess struct {
	mu      sync.Mutex
	over    chan struct{} // nil between recesses
	waiters int

	savingSince time.Time
	swept       uint64 // how many forced collections are known to have returned
	samples     [3]metrics.Sample
}

var theRecess recess

// giveWay is called when the guest has paused.
func (c *Call) giveWay() {
	// By the time that a waiter runs again, another collection may have begun.
	for !c.cancelled() && threads.busy() >= runtime.GOMAXPROCS(0) {
		over := theRecess.attend(c)
		if over == nil {
			return
		}
		select {
		case <-over:
		case <-c.done:
		}
	}
}

// attend returns what to wait for if another guest is keeping a recess, or else keeps any that is due.
func (r *recess) attend(c *Call) <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.over == nil {
		r.keep(c)
		return nil
	}
	r.waiters++
	return r.over
}

// keep holds a recess for as long as one is called for. It unlocks r only while it naps.
func (r *recess) keep(c *Call) {
	if !r.collectorAtWork() {
		return
	}
	start := time.Now()
	allowance := min(start.Sub(r.savingSince)/recessShare, recessBurst)
	r.over = make(chan struct{})
	for time.Since(start) < allowance && !c.cancelled() && r.collectorAtWork() {
		r.mu.Unlock()
		time.Sleep(recessNap)
		r.mu.Lock()
	}
	close(r.over)
	r.over, r.waiters = nil, 0
	r.savingSince = start.Add((time.Since(start) - allowance) * recessShare)
}

// collectorAtWork reports whether it is marking, or a caller of runtime.GC may
// be sweeping. That caller is done once guests are all that want a core.
func (r *recess) collectorAtWork() bool {
	if native.Collecting() {
		return true
	}
	r.samples = [...]metrics.Sample{
		{Name: "/gc/cycles/forced:gc-cycles"},
		{Name: "/sched/goroutines/running:goroutines"},
		{Name: "/sched/goroutines/runnable:goroutines"},
	}
	metrics.Read(r.samples[:])
	for _, sample := range r.samples {
		if sample.Value.Kind() != metrics.KindUint64 {
			return false // a later Go may drop a metric
		}
	}
	forced := r.samples[0].Value.Uint64()
	wanting := r.samples[1].Value.Uint64() + r.samples[2].Value.Uint64()
	if int(wanting) <= threads.busy()-r.waiters {
		r.swept = forced
	}
	return r.swept != forced
}
