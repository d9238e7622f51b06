// Package analysis computes facts about a function, one analysis a file. Each
// keeps its storage, so that a worker can run it again on the next function.
package analysis

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Loop names a loop of a function.
type Loop int32

// Body is the whole function, seen as the loop that holds all others.
const Body Loop = 0

// Loops is the forest of a function's loops.
//
// A loop's header is the target of an edge from one of its descendants in the
// depth-first search, and its blocks are the descendants that lead back to it.
// Inner loops are found first and collapsed with union-find, as in Havlak's
// algorithm, so the cost is nearly linear. Unlike that algorithm, this one does
// not follow an irreducible loop's side entrances outward, which is quadratic;
// a loop around an irreducible one may so miss blocks, and is marked too.
type Loops struct {
	Data []LoopData // by Loop
	// Order lists the reachable blocks so that each loop's are together, its
	// header first, and every block follows its dominators.
	Order []ssa.Block

	f       *ssa.Func
	version uint64 // of its graph

	of     []Loop      // by Block
	leader []ssa.Block // union-find: the header of the outermost loop found around a block
	work   []ssa.Block
}

// LoopData describes a loop.
type LoopData struct {
	Header      ssa.Block
	Parent      Loop
	Depth       int32 // 0 for Body
	Start, End  int32 // its part of Order
	Irreducible bool  // it, or a loop in it, can be entered past its header
	HasInner    bool

	size int32
}

// Of returns the innermost loop around b.
func (l *Loops) Of(b ssa.Block) Loop { return l.of[b] }

// Adopt makes a block that was added after Find a member of a loop. It has no place in Order.
func (l *Loops) Adopt(b ssa.Block, loop Loop) {
	for int(b) >= len(l.of) {
		l.of = append(l.of, Body)
	}
	l.of[b] = loop
}

// Contains reports whether b is in loop, or in a loop within it.
func (l *Loops) Contains(loop Loop, b ssa.Block) bool {
	start := l.Data[l.of[b]].Start
	return l.Data[loop].Start <= start && start < l.Data[loop].End
}

// IsBackEdge reports whether e leads from within a loop to its header.
func (l *Loops) IsBackEdge(e *ssa.EdgeData) bool {
	loop := l.of[e.To]
	return l.Data[loop].Header == e.To && l.Contains(loop, e.From)
}

// MakesCalls reports whether a loop calls, other than in cold blocks, and so has few registers to keep values in.
func (l *Loops) MakesCalls(loop Loop) bool {
	isCall := func(v ssa.Value) bool { return l.f.Inst(v).Op.IsCall() }
	return slices.ContainsFunc(l.Order[l.Data[loop].Start:l.Data[loop].End], func(b ssa.Block) bool {
		return !l.f.Block(b).Cold && slices.ContainsFunc(l.f.Block(b).Insts, isCall)
	})
}

// Find computes the loops of f, unless it has done so since the graph last changed.
func (l *Loops) Find(f *ssa.Func) {
	if l.f == f && l.version == f.GraphVersion() {
		return
	}
	l.f, l.version = f, f.GraphVersion()
	dominators := f.Dominators()
	l.Data = append(l.Data[:0], LoopData{Header: ssa.Entry})
	l.of = dense.Zeroed(l.of, len(f.Blocks))
	l.leader = dense.Filled(l.leader, len(f.Blocks), ssa.NoBlock)
	for _, b := range slices.Backward(dominators.SearchOrder) {
		for _, e := range f.Blocks[b].Preds {
			if from := f.Edges[e].From; dominators.FoundUnder(b, from) {
				l.work = append(l.work, from)
			}
		}
		if len(l.work) > 0 {
			l.collect(f, dominators, b)
		}
	}
	l.arrange(dominators.Order)
}

// collect makes a loop of header and of what leads to the latches in l.work.
func (l *Loops) collect(f *ssa.Func, dominators *ssa.Dominators, header ssa.Block) {
	loop, data := Loop(len(l.Data)), LoopData{Header: header, size: 1}
	l.of[header] = loop
	for len(l.work) > 0 {
		b := l.outermost(dense.Pop(&l.work))
		if b == header {
			continue
		}
		l.leader[b] = header
		if inner := &l.Data[l.of[b]]; l.of[b] != Body {
			inner.Parent = loop
			data.size += inner.size
			data.HasInner, data.Irreducible = true, data.Irreducible || inner.Irreducible
		} else {
			l.of[b] = loop
			data.size++
		}
		for _, e := range f.Blocks[b].Preds {
			if from := f.Edges[e].From; dominators.FoundUnder(header, from) {
				l.work = append(l.work, from)
			} else if dominators.Reachable(from) {
				data.Irreducible = true
			}
		}
	}
	l.Data = append(l.Data, data)
}

func (l *Loops) outermost(b ssa.Block) ssa.Block {
	root := b
	for l.leader[root] != ssa.NoBlock {
		root = l.leader[root]
	}
	for b != root {
		b, l.leader[b] = l.leader[b], root
	}
	return root
}

// arrange sets aside room for a loop when it meets its header, and fills it in reverse postorder.
func (l *Loops) arrange(order []ssa.Block) {
	l.Order = dense.Sized(l.Order, len(order))
	for _, b := range order {
		data := &l.Data[l.of[b]]
		if data.Header == b && b != ssa.Entry {
			parent := &l.Data[data.Parent]
			data.Depth, data.Start, data.End = parent.Depth+1, parent.End, parent.End
			parent.End += data.size
			parent.HasInner = true
		}
		l.Order[data.End] = b
		data.End++
	}
}
