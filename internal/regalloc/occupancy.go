package regalloc

import (
	"iter"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// occupancy records at which points each register is taken, and by what.
type occupancy struct {
	tracked  mach.RegSet // those that some bundle could have
	taken    timetable   // reserved, or given to a bundle
	reserved timetable   // by an instruction's fixed operands, or by a call

	firstTenant []int32 // beside the words of taken
	tenants     []tenant
}

// tenant is a bundle's share of one register in one chunk.
type tenant struct {
	points uint64
	bundle bundleID
	next   int32
}

// timetable has a bit for each register at each point. The words of all registers for a chunk
// of 64 points lie together, since most questions are about a short span and every register.
// A long span needs only the summaries, which stay in the cache even for a huge function.
type timetable struct {
	words []uint64
	width int           // words in a chunk
	busy  []mach.RegSet // by chunk: the registers whose words are not zero
}

const wholeChunk = ^uint64(0)

// chunks yields each chunk that s touches, with the bits of its points there.
func (s span) chunks() iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		points, last := wholeChunk<<(s.from&63), int(s.to-1)>>6
		for c := int(s.from) >> 6; c <= last; c, points = c+1, wholeChunk {
			if c == last {
				points &= wholeChunk >> (-s.to & 63)
			}
			if !yield(c, points) {
				return
			}
		}
	}
}

func (t *timetable) reset(chunks, width int) {
	t.words, t.width, t.busy = dense.Zeroed(t.words, chunks*width), width, dense.Zeroed(t.busy, chunks)
}

func (t *timetable) index(chunk int, r mach.Reg) int { return chunk*t.width + int(r) }

func (t *timetable) add(chunk int, r mach.Reg, points uint64) {
	t.words[t.index(chunk, r)] |= points
	t.busy[chunk] |= r.Set()
}

func (t *timetable) remove(chunk int, r mach.Reg, points uint64) {
	word := &t.words[t.index(chunk, r)]
	if *word &^= points; *word == 0 {
		t.busy[chunk] &^= r.Set()
	}
}

// clearIn returns those of regs that have no bit in s.
func (t *timetable) clearIn(regs mach.RegSet, s span) mach.RegSet {
	for c, points := range s.chunks() {
		blocked := regs & t.busy[c]
		if points != wholeChunk {
			blocked = havingAny(blocked, t.words[t.index(c, 0):], points)
		}
		if regs &^= blocked; regs == 0 {
			break
		}
	}
	return regs
}

// havingAny returns those of regs whose words have any of some points.
func havingAny(regs mach.RegSet, words []uint64, points uint64) (having mach.RegSet) {
	for r := range regs.All {
		var bit mach.RegSet
		if words[r]&points != 0 {
			bit = 1
		}
		having |= bit << (r & 63)
	}
	return having
}

func (o *occupancy) reset(end point, tracked mach.RegSet, bundles int) {
	chunks, width := int(end)/64+1, bits.Len64(uint64(tracked))
	o.tracked = tracked
	o.taken.reset(chunks, width)
	o.reserved.reset(chunks, width)
	o.firstTenant = dense.Zeroed(o.firstTenant, chunks*width)
	o.tenants = append(dense.Room(o.tenants, 2*bundles), tenant{})
}

func (o *occupancy) reserve(regs mach.RegSet, p point) {
	c, bit := int(p>>6), uint64(1)<<(p&63)
	for r := range (regs & o.tracked).All {
		o.taken.add(c, r, bit)
		o.reserved.add(c, r, bit)
	}
}

// free returns those of regs that nothing takes in s.
func (o *occupancy) free(regs mach.RegSet, s span) mach.RegSet { return o.taken.clearIn(regs, s) }

// unreserved returns those of regs that no instruction reserves in s.
func (o *occupancy) unreserved(regs mach.RegSet, s span) mach.RegSet {
	return o.reserved.clearIn(regs, s)
}

func (o *occupancy) take(r mach.Reg, spans []span, id bundleID) {
	for _, s := range spans {
		for c, points := range s.chunks() {
			o.taken.add(c, r, points)
			link := &o.firstTenant[o.taken.index(c, r)]
			if first := &o.tenants[*link]; first.bundle == id {
				first.points |= points
				continue
			}
			*dense.Extend(&o.tenants) = tenant{points, id, *link}
			*link = int32(len(o.tenants) - 1)
		}
	}
}

func (o *occupancy) release(r mach.Reg, spans []span, id bundleID) {
	for _, s := range spans {
		for c, points := range s.chunks() {
			o.taken.remove(c, r, points)
			for link := &o.firstTenant[o.taken.index(c, r)]; *link != 0; {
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
		for c, points := range s.chunks() {
			word := o.taken.index(c, r)
			if o.taken.words[word]&points == 0 {
				continue
			}
			for i := o.firstTenant[word]; i != 0; i = o.tenants[i].next {
				if t := &o.tenants[i]; t.points&points != 0 && !visit(t.bundle) {
					return false
				}
			}
		}
	}
	return true
}
