package native

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/honejit/hone/internal/dense"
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
)

// reservationPool hands out the address space of guarded memories.
type reservationPool struct {
	mu     sync.Mutex
	starts []uint64 // of every reservation, ascending
	idle   []region // all zeros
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
func (p *reservationPool) get(size uint64) (region, error) {
	r, err := p.take()
	// Address space puts no pressure on the collector, so dropped memories may be holding it.
	for attempt := 0; err != nil && attempt < 3; attempt++ {
		runtime.GC()
		time.Sleep(time.Millisecond << attempt) // cleanups run on another goroutine
		r, err = p.take()
	}
	if err == nil {
		if err = r.shrink(size); err != nil {
			p.remove(r)
		}
	}
	return r, err
}

func (p *reservationPool) take() (region, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) > 0 {
		return dense.Pop(&p.idle), nil
	}
	if len(p.starts) == maxReservations || reservationSize > math.MaxInt {
		return region{}, errAddressSpace
	}
	pages, err := reserve(min(reservationSize, math.MaxInt))
	if err != nil {
		return region{}, err
	}
	i, _ := slices.BinarySearch(p.starts, addressOf(pages))
	p.starts = slices.Insert(p.starts, i, addressOf(pages))
	return region{pages: pages, data: pages[:0:0], guarded: true}, nil
}

// put takes back a reservation.
func (p *reservationPool) put(r region) {
	if r.shrink(warmSize) != nil || wipe(r.data) != nil || !p.keep(r) {
		p.remove(r)
	}
}

func (p *reservationPool) keep(r region) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == maxIdleReservations {
		return false
	}
	p.idle = append(p.idle, r)
	return true
}

func (p *reservationPool) remove(r region) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i, _ := slices.BinarySearch(p.starts, addressOf(r.pages))
	p.starts = slices.Delete(p.starts, i, i+1)
	release(r.pages)
}
