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
	// maxIdleReservations bounds the page tables that the pool keeps.
	maxIdleReservations = 64
)

// reservationPool hands out the address space of guarded memories.
type reservationPool struct {
	mu     sync.Mutex
	starts []uint64 // of every reservation, ascending
	idle   [][]byte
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

// get returns an inaccessible reservation.
func (p *reservationPool) get() ([]byte, error) {
	pages, err := p.take()
	// Address space puts no pressure on the collector, so dropped memories may be holding it.
	for attempt := 0; err != nil && attempt < 3; attempt++ {
		runtime.GC()
		time.Sleep(time.Millisecond << attempt) // cleanups run on another goroutine
		pages, err = p.take()
	}
	return pages, err
}

func (p *reservationPool) take() ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		pages := p.idle[last]
		p.idle = p.idle[:last]
		return pages, nil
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
	return pages, nil
}

// put takes back a reservation whose first bytes were committed.
func (p *reservationPool) put(pages []byte, committed int) {
	reusable := committed == 0 || decommit(pages[:committed]) == nil
	p.mu.Lock()
	defer p.mu.Unlock()
	if reusable && len(p.idle) < maxIdleReservations {
		p.idle = append(p.idle, pages)
		return
	}
	i, _ := slices.BinarySearch(p.starts, addressOf(pages))
	p.starts = slices.Delete(p.starts, i, i+1)
	release(pages)
}
