package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var pollsSunk = tuning.NewMetric("entry_polls_sunk", "polls at a function's entry that were moved toward its calls, or removed")

// SinkPolls moves the poll at a function's entry down to the calls that it is there for.
//
//	  poll                                branch c, work, done
//	  branch c, work, done      =>      work:
//	work:                                 poll
//	  call @f()                           call @f()
//
// A way through the function that calls nothing then has no poll, and may need no frame. Time without a poll stays bounded
// as before: some poll of the function still precedes each call and each loop that has none. The time is linear.
func SinkPolls(c *Context) {
	f, l := c.Func, &c.loops
	entry := f.Block(ssa.Entry)
	place := slices.IndexFunc(entry.Insts, isPoll(f))
	if place < 0 || f.Signature.Convention != ssa.ConventionHone { // where a poll is an error, which selection reports
		return
	}
	poll := entry.Insts[place]
	entry.Insts = slices.Delete(entry.Insts, place, place+1)
	l.start(f)
	home := firstToNeedPoll(l, &c.polled)
	for home != ssa.NoBlock && l.Of(home) != analysis.Body {
		home = l.dominators.Idom(home)
	}
	if home != ssa.NoBlock {
		f.Home[poll], f.Block(home).Insts = home, slices.Insert(f.Block(home).Insts, 0, poll)
	}
	if home != ssa.Entry {
		c.Record.Count(pollsSunk)
	}
}

// firstToNeedPoll returns the last block that comes before all the calls and back edges
// which no poll precedes, or NoBlock if there are none. A short run of a cloned loop has such an edge.
func firstToNeedPoll(l *loopEditor, polled *dense.Bits) ssa.Block {
	f, first := l.f, ssa.NoBlock
	polled.Reset(len(f.Blocks))
	for _, b := range l.dominators.Order {
		if b != ssa.Entry && polled.Has(int(l.dominators.Idom(b))) {
			polled.Add(int(b))
			continue
		}
		unpolled, repeats := f.Block(b).Insts, false
		if place := slices.IndexFunc(unpolled, isPoll(f)); place >= 0 {
			unpolled = unpolled[:place]
			polled.Add(int(b))
		} else {
			repeats = slices.ContainsFunc(f.Block(b).Succs, func(e ssa.Edge) bool { return l.IsBackEdge(f.Edge(e)) })
		}
		if repeats || slices.ContainsFunc(unpolled, func(v ssa.Value) bool { return f.Inst(v).Op == ssa.OpCall || f.Inst(v).Op == ssa.OpCallIndirect }) {
			first = l.commonDominator(first, b)
		}
	}
	return first
}
