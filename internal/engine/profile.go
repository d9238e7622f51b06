package engine

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/object/pprof"
)

// While a profile is taken, each goroutine in a call counts its ticks. It charges
// them to its guest's stack whenever it is in the engine: at a pause, which a tick
// in machine code brings about, after a host call, and at either end of a call.

const (
	// maxSampleDepth bounds the time and memory that a sample of a runaway recursion takes.
	maxSampleDepth = 1024

	truncatedName = "(truncated)"
	crossingName  = "(entering and leaving)"
	compilingName = "(compiling)"
)

// Profiler samples the stacks of all guests in the process.
type Profiler struct {
	stopTicks func()

	mu      sync.Mutex
	profile *pprof.Builder // nil once stopped
}

// profiler is the one that is running, or nil.
var profiler atomic.Pointer[Profiler]

// StartProfiler starts sampling. Only one profiler can run at a time.
func StartProfiler() (*Profiler, error) {
	p := &Profiler{profile: pprof.NewBuilder(native.TickPeriod)}
	if !profiler.CompareAndSwap(nil, p) {
		return nil, errors.New("a CPU profile of guests is being taken already")
	}
	threads.recall() // shortcuts take no samples
	var err error
	if p.stopTicks, err = native.StartTicks(); err != nil {
		profiler.Store(nil)
		return nil, fmt.Errorf("start a CPU profile: %w", err)
	}
	return p, nil
}

// Stop ends the sampling and returns the profile. It must be called only once.
func (p *Profiler) Stop() *pprof.Builder {
	p.stopTicks()
	profiler.Store(nil)
	p.mu.Lock()
	defer p.mu.Unlock()
	profile := p.profile
	p.profile = nil
	return profile
}

func profiling() bool { return profiler.Load() != nil }

// sample charges the thread's ticks to the functions that stack lists, innermost first.
func (t *thread) sample(stack func() []string) {
	if t.ticks == nil {
		t.ticks = native.CountTicks()
		return
	}
	ticks, p := t.ticks.Take(), profiler.Load()
	if ticks == 0 || p == nil {
		return
	}
	names := stack()
	if len(names) >= maxSampleDepth {
		names = append(names, truncatedName)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.profile != nil {
		p.profile.Add(names, ticks)
	}
}

// sampleInGo takes a sample of a call that is interpreted, or waits for the host.
func (c *Call) sampleInGo() {
	c.thread.sample(func() []string { return c.backtrace(maxSampleDepth) })
}

// samplePause takes a sample of machine code that has yielded. If it was on its
// way to or from Go, the ticks are left for the next sample.
func (c *Call) samplePause() {
	if frame := c.activation.PausedAt(); codeAt(frame.PC) != nil {
		c.thread.sample(func() []string { return c.backtraceAt(frame, maxSampleDepth) })
	}
}

// sampleCompiling takes a sample of a call that has waited at a stub.
func (c *Call) sampleCompiling(stub, sp uint64) {
	c.thread.sample(func() []string {
		return append([]string{compilingName}, c.backtraceAt(native.Frame{PC: stub, SP: sp}, maxSampleDepth)...)
	})
}

// sampleBegin starts the count, or settles it for the host function that begins a nested call.
func (c *Call) sampleBegin() {
	if c.outer != nil {
		c = c.outer
	}
	c.sampleInGo()
}

// sampleEnd settles the count for a call that has left its guest.
func (c *Call) sampleEnd() {
	t := c.thread
	t.sample(func() []string { return append([]string{crossingName}, c.backtrace(maxSampleDepth)...) })
	if c.outer == nil {
		t.ticks.Release()
		t.ticks = nil
	}
}
