package native

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	maxGuardedSize  = 1 << 32
	reservationSize = maxGuardedSize + MaxUncheckedOffset + 1 + 64<<10

	// maxReservations leaves an eighth of a 47-bit address space to the rest of the process.
	maxReservations = 14_000

	// An idle reservation keeps the pages that were touched among its first
	// warmSize bytes: clearing a page takes a tenth of the time of faulting one in.
	warmSize            = 2 << 20
	maxIdleReservations = 16

	// Clearing up to so many bytes is quicker than asking the kernel which were touched.
	clearedSize = 128 << 10
)

// reservationPool hands out the address space of guarded memories.
type reservationPool struct {
	mu     sync.Mutex
	starts []uint64 // of every reservation, ascending
	idle   []*lease // all zeros

	// Further ones hold no pages but the kernel's tables, which take longer to free and to make again than all
	// the rest of an instance. The collector empties this pool, and their cleanups then release them.
	cold sync.Pool
}

var reservations reservationPool

// InReservation reports whether an address lies in the reservation of a guarded [Memory].
func InReservation(address uint64) bool {
	p := &reservations
	p.mu.Lock()
	defer p.mu.Unlock()
	after, _ := slices.BinarySearch(p.starts, address+1)
	return after > 0 && address-p.starts[after-1] < reservationSize
}

// get returns a reservation of which at most size bytes are committed, and those are zeros.
func (p *reservationPool) get(size uint64) (*lease, error) {
	r, err := p.take()
	// Address space puts no pressure on the collector, so dropped memories may be holding it.
	for attempt := 0; err != nil && attempt < 3; attempt++ {
		runtime.GC()
		time.Sleep(time.Millisecond << attempt) // cleanups run on another goroutine
		r, err = p.take()
	}
	if err == nil {
		if err = r.shrink(size); err != nil {
			r.end()
		}
	}
	return r, err
}

func (p *reservationPool) take() (*lease, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		l := p.idle[last]
		p.idle = slices.Delete(p.idle, last, last+1)
		return l, nil
	}
	if l, ok := p.cold.Get().(*lease); ok {
		return l, nil
	}
	if len(p.starts) == maxReservations || reservationSize > math.MaxInt {
		return nil, errAddressSpace
	}
	pages, err := reserve(min(reservationSize, math.MaxInt))
	if err != nil {
		return nil, err
	}
	i, _ := slices.BinarySearch(p.starts, addressOf(pages))
	p.starts = slices.Insert(p.starts, i, addressOf(pages))
	return newLease(region{pages: pages, data: pages[:0:0], guarded: true}), nil
}

// put takes back a reservation.
func (p *reservationPool) put(l *lease) {
	warm := !p.full()
	switch {
	case l.reset(warm) != nil:
		l.end()
	case !warm:
		p.cold.Put(l)
	case !p.keep(l):
		l.end()
	}
}

func (p *reservationPool) full() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.idle) == maxIdleReservations
}

func (p *reservationPool) keep(l *lease) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == maxIdleReservations {
		return false
	}
	p.idle = append(p.idle, l)
	return true
}

// forget is told of a reservation that is about to be released.
func (p *reservationPool) forget(pages []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i, _ := slices.BinarySearch(p.starts, addressOf(pages))
	p.starts = slices.Delete(p.starts, i, i+1)
}
