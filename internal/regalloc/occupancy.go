package regalloc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// occupancy records at which points each register is taken, as one bit a point.
// The words of all registers for the same 64 points lie together, since most
// questions are about a short span and every register.
type occupancy struct {
	chunks  []chunk
	tenants []tenant
}

type chunk struct {
	taken       [mach.NumRegs]uint64 // reserved, or given to a bundle
	reserved    [mach.NumRegs]uint64 // by an instruction's fixed operands, or by a call
	firstTenant [mach.NumRegs]int32
}

// tenant is a bundle's share of one register in one chunk.
type tenant struct {
	points uint64
	bundle bundleID
	next   int32
}

func (o *occupancy) reset(end point, bundles int) {
	o.chunks = dense.Zeroed(o.chunks, int(end)/64+1)
	o.tenants = append(dense.Room(o.tenants, 2*bundles), tenant{})
}

// words yields each chunk that s touches, with the bits of its points there.
func (o *occupancy) words(s span) func(yield func(*chunk, uint64) bool) {
	return func(yield func(*chunk, uint64) bool) {
		points, last := ^uint64(0)<<(s.from&63), (s.to-1)>>6
		for c := s.from >> 6; c <= last; c, points = c+1, ^uint64(0) {
			if c == last {
				points &= ^uint64(0) >> (-s.to & 63)
			}
			if !yield(&o.chunks[c], points) {
				return
			}
		}
	}
}

func (o *occupancy) reserve(regs mach.RegSet, p point) {
	c, bit := &o.chunks[p>>6], uint64(1)<<(p&63)
	for r := range regs.All {
		c.taken[r] |= bit
		c.reserved[r] |= bit
	}
}

// free returns those of regs that nothing takes in s.
func (o *occupancy) free(regs mach.RegSet, s span) mach.RegSet {
	for c, points := range o.words(s) {
		if regs = clearOf(regs, &c.taken, points); regs == 0 {
			break
		}
	}
	return regs
}

// unreserved returns those of regs that no instruction reserves in s.
func (o *occupancy) unreserved(regs mach.RegSet, s span) mach.RegSet {
	for c, points := range o.words(s) {
		if regs = clearOf(regs, &c.reserved, points); regs == 0 {
			break
		}
	}
	return regs
}

func clearOf(regs mach.RegSet, words *[mach.NumRegs]uint64, points uint64) mach.RegSet {
	var blocked mach.RegSet
	for r := range regs.All {
		var bit mach.RegSet
		if words[r&63]&points != 0 {
			bit = 1
		}
		blocked |= bit << (r & 63)
	}
	return regs &^ blocked
}

func (o *occupancy) take(r mach.Reg, spans []span, id bundleID) {
	for _, s := range spans {
		for c, points := range o.words(s) {
			c.taken[r] |= points
			if first := &o.tenants[c.firstTenant[r]]; first.bundle == id {
				first.points |= points
				continue
			}
			*dense.Extend(&o.tenants) = tenant{points, id, c.firstTenant[r]}
			c.firstTenant[r] = int32(len(o.tenants) - 1)
		}
	}
}

func (o *occupancy) release(r mach.Reg, spans []span, id bundleID) {
	for _, s := range spans {
		for c, points := range o.words(s) {
			c.taken[r] &^= points
			for link := &c.firstTenant[r]; *link != 0; {
				if t := &o.tenants[*link]; t.bundle == id {
					*link = t.next
				} else {
					link = &t.next
				}
			}
		}
	}
}

// eachTenant calls visit for the bundles that have r somewhere in spans, some
// more than once. It stops, and returns false, as soon as visit does.
func (o *occupancy) eachTenant(r mach.Reg, spans []span, visit func(bundleID) bool) bool {
	for _, s := range spans {
		for c, points := range o.words(s) {
			if c.taken[r]&points == 0 {
				continue
			}
			for i := c.firstTenant[r]; i != 0; i = o.tenants[i].next {
				if t := &o.tenants[i]; t.points&points != 0 && !visit(t.bundle) {
					return false
				}
			}
		}
	}
	return true
}
