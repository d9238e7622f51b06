package native

import (
	"fmt"
	"math"
	"runtime"
)

// MaxUncheckedOffset is the largest offset that an access of up to 32 bytes may
// add to any 32-bit index of a guarded [Memory] and still fault if it is out of bounds.
const MaxUncheckedOffset = 1<<32 - 1

// Memory is a guest's linear memory. It is freed by Free or once it is
// unreachable; its views and addresses do not keep it alive. Its methods must
// not run concurrently with Grow or Free.
type Memory struct {
	*lease
	limit uint64
}

// lease frees a region when it becomes unreachable. It is pooled with the region, since a cleanup is dear.
type lease struct {
	*region
	cleanup runtime.Cleanup
}

// region is the part of a Memory that its cleanup needs.
type region struct {
	pages   []byte // reserved
	data    []byte // the committed front of pages
	image   []byte // the part of data that is mapped from an Image
	guarded bool
	warm    bool // it has kept the pages that were touched
}

func newLease(r region) *lease {
	l := &lease{region: &r}
	l.cleanup = runtime.AddCleanup(l, (*region).free, l.region)
	return l
}

func (l *lease) end() {
	l.cleanup.Stop()
	l.free()
	runtime.KeepAlive(l) // or the cleanup could have been queued before Stop
}

// ended is the lease of every Memory that has been freed.
var ended = lease{region: &noRegion}

var noRegion region

// NewMemory returns size zeroed bytes that can grow to limit. Both are multiples
// of 64 KiB. A guarded memory never moves, and accesses past its size fault:
// guard-page code needs one, and any code can use one.
func NewMemory(size, limit uint64, guarded bool) (*Memory, error) {
	m := &Memory{limit: min(limit, math.MaxInt)}
	if guarded {
		reserved, err := reservations.get(size)
		if err != nil {
			return nil, fmt.Errorf("reserve a memory: %w", err)
		}
		m.lease, m.limit = reserved, min(m.limit, maxGuardedSize)
	} else {
		m.lease = newLease(region{})
	}
	if err := m.Grow(size); err != nil {
		m.Free()
		return nil, err
	}
	return m, nil
}

// Address returns the address of the first byte.
func (m *Memory) Address() uint64 { return addressOf(m.pages) }

// Bytes returns the contents. The view is valid until the next Grow or Free.
func (m *Memory) Bytes() []byte { return m.data }

// Grow extends the memory with zeros to size bytes, which may move it unless it
// is guarded. If it fails, the memory is as it was.
func (m *Memory) Grow(size uint64) error {
	if size <= uint64(len(m.data)) {
		return nil
	}
	if size > m.limit {
		return fmt.Errorf("a memory of %d bytes is over its limit of %d", size, m.limit)
	}
	defer runtime.KeepAlive(m)
	if err := m.grow(size); err != nil {
		return fmt.Errorf("allocate a memory of %d bytes: %w", size, err)
	}
	return nil
}

// Free gives the memory back, and leaves it empty for good. No guest may be using it.
func (m *Memory) Free() {
	switch {
	case m.guarded:
		reservations.put(m.lease)
	case m.lease != &ended:
		m.end()
	}
	m.lease, m.limit = &ended, 0
}

func (r *region) grow(size uint64) error {
	if size <= uint64(len(r.pages)) {
		if err := commit(r.pages[len(r.data):size]); err != nil {
			return err
		}
	} else {
		if err := checkRoom(size - uint64(len(r.pages))); err != nil {
			return err
		}
		pages, err := enlarge(r.pages, r.data, int(size))
		if err != nil {
			return err
		}
		r.pages = pages
	}
	r.data = r.pages[:size:size]
	return nil
}

// shrink decommits whatever lies past size bytes.
func (r *region) shrink(size uint64) error {
	if size >= uint64(len(r.data)) {
		return nil
	}
	excess := r.data[size:]
	r.data = r.data[:size:size]
	return decommit(excess)
}

// reset makes a guarded region all zeros, with at most warmSize bytes committed. Unless it is to be warm, it keeps no page.
func (r *region) reset(warm bool) error {
	if r.image != nil {
		if err := overlay(r.image, nil); err != nil {
			return err
		}
		r.forgetImage()
	}
	if err := r.shrink(warmSize); err != nil {
		return err
	}
	if r.warm = warm; !warm {
		return discard(r.data)
	}
	if len(r.data) <= clearedSize {
		clear(r.data)
		return nil
	}
	return wipe(r.data)
}

func (r *region) forgetImage() {
	if r.image != nil {
		r.image = nil
		numMappedImages.Add(-1)
	}
}

func (r *region) free() {
	if r.guarded {
		reservations.forget(r.pages)
	}
	r.forgetImage()
	release(r.pages)
	*r = region{}
}
