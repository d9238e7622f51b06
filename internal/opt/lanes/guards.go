package lanes

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

// MaxIterations is the most that guards can reason about without overflow.
const MaxIterations = 1 << 40

const (
	maxGuards  = 16
	maxWatched = 2
)

// Guard finds the tests under which the iterations from 0 to last, an invariant i64, may
// run in rounds of at most so many, each of which has all its loads before its stores.
func (l *Loop) Guard(last Node, round int64, aliases *analysis.Aliases) {
	if l.lags { // no store may come between a load and its repetition
		round = max(round, MaxLag+1)
	}
	assumed := append(l.work[:0], l.Guards...) // they may load what is yet to be shown to be there
	l.Guards = l.Guards[:0]
	for i := range l.Streams {
		l.place(&l.Streams[i], last)
	}
	l.Guards = append(l.Guards, assumed...)
	for i := range l.Streams {
		for j := range l.Streams {
			s, other := &l.Streams[i], &l.Streams[j]
			switch {
			case !s.stores || other.stores && j < i:
			case i == j:
				l.checkWithin(i, round)
			case l.areApart(s, other, aliases):
			case s.Step == other.Step:
				l.keepDistance(i, j, round)
			case other.Step != 0 || !l.watch(j):
				l.keepApart(s, other, last)
			}
		}
	}
	if len(l.nodes) > maxNodes-spareNodes {
		l.Refuse("it is too large")
	}
}

func (l *Loop) require(relation ssa.Cond, x, y Node) {
	test := l.Compare(relation, x, y)
	switch {
	case l.isConst(test, 0):
		l.Refuse("its accesses are sure to overlap, wrap or leave the memory")
	case l.isConst(test, 1) || slices.Contains(l.Guards, test):
	case len(l.Guards) >= maxGuards:
		l.Refuse("it needs too many guards")
	default:
		l.Guards = append(l.Guards, test)
	}
}

// place finds where a stream starts, and requires that its index does not wrap, nor it leave the memory.
func (l *Loop) place(s *Stream, last Node) {
	if s.index == None {
		s.Start = l.with(ssa.OpAdd, s.base, s.Low)
		return
	}
	l.GuardsSpan = true
	first := l.convert(s.extend, ssa.I64, l.with(ssa.OpAdd, s.index, s.constants.low))
	s.Start = l.sum(s.base, l.with(ssa.OpAdd, l.scaled(first, s.scale), s.Low-s.scale*s.constants.low), 1)
	bounds, highest := unsignedRange(ssa.I32), first
	if s.extend == ssa.OpSExt {
		bounds = signedRange(ssa.I32)
	}
	if final := l.At(l.Counter(first, s.indexStep), last); s.indexStep < 0 {
		l.require(ssa.SGe, final, l.Const(ssa.I64, bounds.low))
	} else {
		highest = final
	}
	switch spread := s.constants.high - s.constants.low; {
	case s.needsBounds: // the memory ends before the index wraps
		l.require(ssa.ULe, l.with(ssa.OpAdd, highest, s.high-s.constants.low), l.memoryLength())
	case spread > 0 || s.indexStep > 0:
		l.require(ssa.SLe, highest, l.Const(ssa.I64, bounds.high-spread))
	}
}

func (l *Loop) memoryLength() Node {
	if memory := &l.f.Memory; memory.IsFixed() {
		return l.Const(ssa.I64, int64(memory.LeastLength))
	}
	return l.intern(Expr{Op: OpLength, Type: ssa.I64})
}

// areApart reports whether what the front end has promised keeps a store from another stream.
func (l *Loop) areApart(s, other *Stream, aliases *analysis.Aliases) bool {
	store := s.example
	if l.f.Module != nil && other.stores { // there a store may reuse the bytes of any region
		store.Imm = ssa.AccessImm(store.Offset(), ssa.AnyRegion)
	}
	return !aliases.MayShareObject(&store, &other.example)
}

// conflicts calls a function for each way in which a round could reorder a store to one stream and an
// access to another, or the same. They overlap if the offsets of the other count from a distance in the interval.
func (l *Loop) conflicts(stream, other int, round int64, each func(distances interval)) {
	step := l.Streams[stream].Step
	for i, store := range l.accesses {
		for j, a := range l.accesses {
			if !store.isStore || store.stream != stream || a.stream != other {
				continue
			}
			earliest := int64(bit(j < i)) // how many iterations after the store a load must come to see it
			if a.isStore {
				earliest = 1 - round
			}
			for later := earliest; later < round; later++ {
				if stream != other && later > earliest { // the last one gives the other end of the hull
					later = round - 1
				}
				if isJoined := later == 0 && a.isStore && a.covers(store) && store.covers(a); !isJoined {
					distance := store.offset - a.offset - later*step
					each(interval{distance - a.size + 1, distance + store.size - 1})
				}
			}
		}
	}
}

func (l *Loop) checkWithin(stream int, round int64) {
	l.conflicts(stream, stream, round, func(distances interval) {
		if (interval{}).within(distances) {
			l.Refuse("an iteration touches what one shortly before has stored")
		}
	})
}

// keepDistance is for two streams that move alike.
func (l *Loop) keepDistance(stream, other int, round int64) {
	hull := interval{math.MaxInt64, math.MinInt64}
	s, t := &l.Streams[stream], &l.Streams[other]
	l.conflicts(stream, other, round, func(distances interval) { hull = hull.union(distances) })
	l.conflicts(other, stream, round, func(distances interval) { hull = hull.union(interval{-distances.high, -distances.low}) })
	if hull.low <= hull.high {
		l.requireOutside(l.with(ssa.OpAdd, l.distance(s, t), s.Low-t.Low), hull)
	}
}

// requireOutside keeps an i64 out of an interval. One that ends just below zero takes no addition.
func (l *Loop) requireOutside(n Node, r interval) {
	if variable, constant := l.split(n); r.high-constant == -1 {
		l.require(ssa.ULt, variable, l.Const(ssa.I64, r.low-constant))
	} else {
		l.require(ssa.UGt, l.with(ssa.OpAdd, n, -r.low), l.Const(ssa.I64, r.high-r.low))
	}
}

// distance returns how far one stream starts above another.
func (l *Loop) distance(from, to *Stream) Node {
	x, a := l.split(from.Start)
	y, b := l.split(to.Start)
	if from.base == to.base {
		x, y = l.without(x, from.base), l.without(y, from.base)
	}
	return l.with(ssa.OpAdd, l.Binary(ssa.OpSub, y, x), b-a)
}

// without returns sum - term.
func (l *Loop) without(sum, term Node) Node {
	if rest := l.partner(sum, ssa.OpAdd, term); rest != None {
		return rest
	}
	return l.Binary(ssa.OpSub, sum, term)
}

// keepApart requires that two streams have no byte in common in all the iterations.
func (l *Loop) keepApart(s, t *Stream, last Node) {
	l.GuardsSpan = true
	// The distance of their starts must put the end of t below the start of s, or its start above the end.
	below := l.At(l.Counter(l.Const(ssa.I64, t.high-t.Low-1), max(t.Step, 0)-min(s.Step, 0)), last)
	both := l.At(l.Counter(l.Const(ssa.I64, t.high-t.Low+s.high-s.Low-1), abs(s.Step)+abs(t.Step)), last)
	l.require(ssa.UGe, l.sum(l.distance(s, t), below, 1), both)
}

// watch arranges to load the invariants of a stream again after each round, rather than to keep stores away
// from them. It suits a loop that updates an array in place, where they often lie but seldom change.
// If no byte is stored twice, and they are the same after a round, they were so all through it.
func (l *Loop) watch(stream int) bool {
	isUnfit := func(s Stream) bool { return s.stores && (!s.loads || s.storesTwice) }
	isScalar := func(n Node) bool { return l.nodes[n].Part != ssa.V128 }
	if len(l.Reductions) > 0 || l.lags || slices.ContainsFunc(l.Streams, isUnfit) || slices.ContainsFunc(l.Stores, isScalar) {
		return false
	}
	before := len(l.Watched)
	for _, a := range l.accesses {
		if a.stream != stream {
			continue
		}
		part := ssa.IntOfSize(int(min(a.size, 8)))
		load := l.intern(Expr{Op: ssa.OpLoad, Type: max(part, ssa.I32), Part: part, Imm: accessImm(stream, a.offset)})
		if !slices.Contains(l.Watched, load) {
			l.Watched = append(l.Watched, load)
		}
		if a.size > 8 || len(l.Watched) > maxWatched {
			l.Watched = l.Watched[:before]
			return false
		}
	}
	return true
}
