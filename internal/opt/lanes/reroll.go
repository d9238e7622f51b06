package lanes

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

const maxReroll = 16

// reroll finds the most copies of one body that an iteration consists of, and keeps the roots of the first.
//
//	[p] = [q] + 1, [p + 4] = [q + 4] + 1, by steps of 8   =>   [p] = [q] + 1, by steps of 4
//
// The order of the accesses within an iteration plays no part, since a round has all its loads before its stores.
func (l *Loop) reroll() {
	slices.SortStableFunc(l.roots, func(a, b Node) int { return cmp.Compare(l.nodes[a].phase, l.nodes[b].phase) })
	for l.Rerolled = min(len(l.roots), maxReroll); l.Rerolled > 1; l.Rerolled-- {
		isUneven := func(s Stream) bool { return s.Step%int64(l.Rerolled) != 0 }
		if len(l.roots)%l.Rerolled == 0 && !slices.ContainsFunc(l.Streams, isUneven) && l.keepFirstCopy(l.successors()) {
			return
		}
	}
}

// Stride returns how far a stream moves in an iteration of the rerolled loop.
func (l *Loop) Stride(stream int) int64 { return l.Streams[stream].Step / int64(l.Rerolled) }

// successors returns for each node the one that has its value in the next copy, or None.
func (l *Loop) successors() []Node {
	next := l.freshMarks()
	for n := Node(1); int(n) < len(next); n++ {
		e := l.nodes[n].Expr
		if !l.nodes[n].varies {
			next[n] = n
			continue
		}
		isWhole := e.Op != OpCarried && e.Op != OpRamp
		for i, arg := range e.Args {
			e.Args[i], isWhole = next[arg], isWhole && (arg == None || next[arg] != None)
		}
		if e.IsLoad() || e.Op == ssa.OpStore {
			e.Imm = accessImm(e.Stream(), e.Offset()+l.Stride(e.Stream()))
		} else if step := l.nodes[e.Args[1]].low; e.Op == OpCounter {
			e.Imm, isWhole = (e.Imm+uint64(step/int64(l.Rerolled)))&e.Type.Mask(), step%int64(l.Rerolled) == 0
		}
		if isWhole {
			next[n] = *l.find(&e)
		}
	}
	return next
}

// keepFirstCopy does so if the roots are all in chains of successors, with one for each copy.
func (l *Loop) keepFirstCopy(next []Node) bool {
	l.work = append(l.work[:0], l.roots...)
	for first := 0; first < len(l.work); first++ {
		n := l.work[first]
		for range l.Rerolled - 1 {
			n = next[n]
			place := slices.Index(l.work[first+1:], n)
			if place < 0 {
				return false
			}
			l.work = slices.Delete(l.work, first+1+place, first+2+place)
		}
	}
	l.roots = append(l.roots[:0], l.work...)
	return true
}
