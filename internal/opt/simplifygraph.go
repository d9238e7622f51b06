package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	blocksMerged  = tuning.NewMetric("blocks_merged", "blocks appended to their only predecessor")
	edgesBypassed = tuning.NewMetric("edges_bypassed", "edges led past a block that only jumps")
	edgesThreaded = tuning.NewMetric("edges_threaded", "edges led past a branch or switch that their argument decides")
)

const (
	maxShortcuts      = 4 // blocks that one edge is led past
	maxAddedArguments = 8 // to each of several edges that are led past a block
)

// SimplifyGraph removes needless jumps and branches. It merges a block with its
// only predecessor, turns a branch whose edges agree into a jump, and leads an
// edge past a block that has only a terminator, if the way on is known.
//
//	  branch c, test(1), other
//	test(flag):                   =>      branch c, yes, other
//	  branch flag, yes, no
//
// A block is bypassed only if nothing else uses its parameters. All other values
// that dominated it dominate its predecessors too, so SSA form needs no repair.
// No edge is threaded through a loop's header, which would give the loop a second
// entry. The time is linear: each edge takes a few shortcuts at most.
func SimplifyGraph(c *Context) {
	g := &c.graph
	g.f, g.record, g.dominators = c.Func, c.Record, c.Func.Dominators()
	g.mergeBlocks()

	version := g.f.GraphVersion()
	g.findHeaders()
	g.scanned, g.threaded = false, false
	for _, b := range slices.Backward(g.dominators.Order) {
		g.shortenEdges(b)
	}
	if g.threaded {
		g.f.RemoveUnreachable()
	}
	if g.f.GraphVersion() != version {
		g.mergeBlocks()
	}
}

type graphSimplifier struct {
	f          *ssa.Func
	record     *tuning.Record
	dominators *ssa.Dominators // only its Order is used, which may be out of date

	isHeader []bool // by Block
	threaded bool   // so blocks may have become unreachable

	scanned bool       // the next two are filled
	escapes dense.Bits // blocks of which another uses a parameter
	place   []int32    // by parameter: where it stands among those of its block
	args    []ssa.Value
}

func (g *graphSimplifier) mergeBlocks() {
	f := g.f
	replaced := false
	for _, b := range g.dominators.Order {
		for block := f.Block(b); len(block.Succs) == 1; {
			edge := f.Edge(block.Succs[0])
			if edge.To == b || len(f.Block(edge.To).Preds) > 1 {
				break
			}
			replaced = replaced || len(edge.Args) > 0
			g.absorb(b, edge.To, edge.Args)
		}
	}
	if replaced {
		resolveFunc(f)
	}
}

// absorb appends next to b, its only predecessor.
func (g *graphSimplifier) absorb(b, next ssa.Block, args []ssa.Value) {
	f := g.f
	block, tail := f.Block(b), f.Block(next)
	for i, param := range tail.Params {
		f.Replace(param, args[i])
	}
	for _, v := range tail.Insts {
		f.Home[v] = b
	}
	block.Insts = append(block.Insts[:len(block.Insts)-1], tail.Insts...)
	block.Cold = block.Cold || tail.Cold && b != ssa.Entry
	f.RemoveSuccs(b)
	f.MoveSuccs(next, b)
	f.RemoveBlock(next)
	g.record.Count(blocksMerged)
}

func (g *graphSimplifier) findHeaders() {
	f := g.f
	g.isHeader = dense.Zeroed(g.isHeader, len(f.Blocks))
	for rank, b := range g.dominators.Order {
		for _, e := range f.Block(b).Succs {
			if to := f.Edge(e).To; g.dominators.Rank(to) <= rank {
				g.isHeader[to] = true
			}
		}
	}
}

func (g *graphSimplifier) shortenEdges(b ssa.Block) {
	f := g.f
	for _, e := range f.Block(b).Succs {
		for range maxShortcuts {
			onward, ok := g.wayOn(e)
			if !ok {
				break
			}
			g.bypass(e, onward)
		}
	}
	succs := f.Block(b).Succs
	if len(succs) == 0 || f.Inst(f.Terminator(b)).Op == ssa.OpJump {
		return
	}
	first := f.Edge(succs[0])
	differs := func(e ssa.Edge) bool { return f.Edge(e).To != first.To || !slices.Equal(f.Edge(e).Args, first.Args) }
	if !slices.ContainsFunc(succs[1:], differs) {
		jumpAlong(f, succs[0], g.record)
	}
}

// wayOn returns the edge that always follows e, if e may be led past the block between them.
func (g *graphSimplifier) wayOn(e ssa.Edge) (onward ssa.Edge, ok bool) {
	f := g.f
	edge := f.Edge(e)
	middle := f.Block(edge.To)
	if len(middle.Insts) != 1 || len(middle.Succs) == 0 || edge.To == edge.From || g.paramsEscape(edge.To) {
		return 0, false
	}
	onward = middle.Succs[0]
	if terminator := f.Inst(middle.Insts[0]); terminator.Op != ssa.OpJump {
		operand, constant := f.IntConst(g.along(edge, terminator.Args[0]))
		if !constant || g.isHeader[edge.To] {
			return 0, false
		}
		onward = takenEdge(f, edge.To, operand)
	}
	next := f.Edge(onward)
	losesHint := middle.Cold && !f.Block(next.To).Cold
	grows := len(middle.Preds) > 1 && len(next.Args) > len(edge.Args)+maxAddedArguments
	return onward, next.To != edge.To && !losesHint && !grows
}

// along returns what v is in the target of an edge, on arrival by that edge.
func (g *graphSimplifier) along(edge *ssa.EdgeData, v ssa.Value) ssa.Value {
	if g.f.Home[v] == edge.To {
		return edge.Args[g.place[v]]
	}
	return v
}

// bypass makes e do the work of onward too.
func (g *graphSimplifier) bypass(e, onward ssa.Edge) {
	f := g.f
	edge, next := f.Edge(e), f.Edge(onward)
	skipped := edge.To
	g.args = g.args[:0]
	for _, arg := range next.Args {
		g.args = append(g.args, g.along(edge, arg))
	}
	edge.Args = append(edge.Args[:0], g.args...)
	f.Redirect(e, next.To)
	g.isHeader[next.To] = g.isHeader[next.To] || g.isHeader[skipped]

	middle := f.Block(skipped)
	middle.Weight, next.Weight = max(middle.Weight-edge.Weight, 0), max(next.Weight-edge.Weight, 0)
	if len(middle.Succs) == 1 {
		g.record.Count(edgesBypassed)
	} else {
		g.threaded = true
		g.record.Count(edgesThreaded)
		if g.record.Explaining {
			v := f.Terminator(skipped)
			g.record.Decide("led an edge past the %s at position %d, which its argument decides", f.Inst(v).Op, f.OwnPos(v))
		}
	}
	if len(middle.Preds) == 0 {
		f.RemoveBlock(skipped)
	}
}

// paramsEscape reports whether another block uses a parameter of b. Bypassing
// a block only moves uses of this kind, so one scan stays true.
func (g *graphSimplifier) paramsEscape(b ssa.Block) bool {
	if len(g.f.Block(b).Params) == 0 {
		return false
	}
	if !g.scanned {
		g.scanUses()
	}
	return g.escapes.Has(int(b))
}

func (g *graphSimplifier) scanUses() {
	f := g.f
	g.scanned = true
	findEscapes(f, &g.escapes) // the blocks that matter have no values but their parameters
	g.place = dense.Sized(g.place, len(f.Insts))
	for _, b := range g.dominators.Order {
		for i, param := range f.Block(b).Params {
			g.place[param] = int32(i)
		}
	}
}
