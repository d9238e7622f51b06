package engine

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/native"
)

// maxDepth bounds the calls that one goroutine may nest, each of which takes Go stack.
const maxDepth = 1000

// thread is what a goroutine needs while it is in guest code. Its nested calls
// share one stack, and find it without any help from the host.
type thread struct {
	stack       *native.Stack // nil until needed, as is the next
	interpreter *interpreter

	ticks *native.TickCounter // held during a call that is profiled

	outermost Call
	innermost *Call // nil when idle

	slot      *slot  // nil for a thread of the overflow
	goroutine uint64 // set only for those
	recent    bool   // used since the last sweep
}

func (t *thread) free() {
	if t.stack != nil {
		t.stack.Free()
	}
}

// threadPool lends threads to goroutines. A goroutine hashes to a slot and takes
// its thread, or goes to the overflow if another has it.
type threadPool struct {
	slots [1 << slotBits]slot

	mu       sync.Mutex
	overflow map[uint64]*thread // busy, by goroutine
	spares   []*thread

	sweeping atomic.Bool // a sweep will follow the next collection
}

const (
	slotBits  = 8
	maxSpares = 64
)

type slot struct {
	lock   native.Lock
	thread *thread
	_      [24]byte // a cache line each
}

var threads threadPool

func (p *threadPool) slotOf(goroutine uint64) *slot {
	return &p.slots[native.Scatter(goroutine)>>(64-slotBits)]
}

// claim returns the calling goroutine's thread, which is busy if the call is nested.
func (p *threadPool) claim(goroutine uint64) *thread {
	s := p.slotOf(goroutine)
	if !s.lock.TryLock(goroutine) {
		return p.claimOverflow(goroutine)
	}
	if s.thread == nil {
		s.thread = p.newThread(s)
	}
	return s.thread
}

// claimOverflow serves a goroutine whose slot is taken. If the slot falls vacant,
// a nested call moves there and starts a new stack, which can happen only once.
func (p *threadPool) claimOverflow(goroutine uint64) *thread {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.overflow[goroutine]; t != nil {
		return t
	}
	var t *thread
	if last := len(p.spares) - 1; last >= 0 {
		t, p.spares[last] = p.spares[last], nil
		p.spares = p.spares[:last]
	} else {
		t = p.newThread(nil)
	}
	if p.overflow == nil {
		p.overflow = map[uint64]*thread{}
	}
	p.overflow[goroutine], t.goroutine = t, goroutine
	return t
}

func (p *threadPool) newThread(s *slot) *thread {
	p.sweepLater()
	t := &thread{slot: s}
	t.outermost.init(t, nil)
	return t
}

// release takes back a thread whose outermost call has ended.
func (p *threadPool) release(t *thread) {
	if t.slot == nil {
		p.releaseOverflow(t)
		return
	}
	t.recent = true
	t.slot.lock.Unlock()
}

func (p *threadPool) releaseOverflow(t *thread) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.overflow, t.goroutine)
	if len(p.spares) < maxSpares {
		p.spares = append(p.spares, t)
	} else {
		t.free()
	}
}

// busy returns how many goroutines are in calls.
func (p *threadPool) busy() (n int) {
	for i := range p.slots {
		if p.slots[i].lock.Held() {
			n++
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return n + len(p.overflow)
}

// recall ends all permits. Any call that busy does not count after that sees the caller's earlier stores.
func (p *threadPool) recall() {
	for i := range p.slots {
		p.slots[i].lock.Recall()
	}
}

// sweepLater arranges for idle threads to be freed, as a sync.Pool's items are, by the collector's rhythm.
func (p *threadPool) sweepLater() {
	if p.sweeping.Swap(true) {
		return
	}
	runtime.AddCleanup(new(*int), func(p *threadPool) {
		p.sweeping.Store(false)
		native.CheckHandlers()
		if p.sweep(true) {
			p.sweepLater()
		}
	}, p)
}

// sweep frees idle threads, and reports whether any thread is left.
func (p *threadPool) sweep(spareRecent bool) (left bool) {
	for i := range p.slots {
		s := &p.slots[i]
		if !s.lock.TryLock(native.Nobody) {
			left = true
			continue
		}
		if t := s.thread; t != nil && t.recent && spareRecent {
			t.recent, left = false, true
		} else if t != nil {
			t.free()
			s.thread = nil
		}
		s.lock.Unlock()
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.spares {
		t.free()
	}
	p.spares = nil
	return left || len(p.overflow) > 0
}

// newStack returns a stack, at the cost of the idle ones if address space is short.
func (p *threadPool) newStack() (*native.Stack, error) {
	if stack, err := native.NewStack(); err == nil {
		return stack, nil
	}
	p.sweep(false)
	return native.NewStack()
}
