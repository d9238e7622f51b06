package analysis

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// What is assumed of a function without a profile.
const (
	iterations = 8 // of a loop, each time it is entered
	// MaxHotDepth is the depth past which a loop is no hotter than the one around it.
	MaxHotDepth = 6

	coldOdds   = 1.0 / 1024
	exitOdds   = 1.0 / (iterations - 1)
	laterOdds  = 0.8 // of the successor that comes later in the source
	returnOdds = 0.6 // of a successor that returns at once
	callOdds   = 0.6 // of a successor that calls, against one that does not
	equalOdds  = 0.6 // of two integers being equal

	// A block that many branches lead to is an early way out of a chain of tests.
	// Were each as likely to take it as not, the end of the chain would look cold.
	leastJoinOdds = 0.25

	leastShare = 1.0 / (1 << 16) // of its loop's weight that any block gets, so that none underflows
)

// mostIterations is as many as a profile can make a loop seem to have.
const mostIterations = 4096

// Weights estimates how often blocks and edges run.
//
// One unit of flow enters the function, and each branch divides it by odds that
// the shapes of its successors suggest. A loop multiplies what enters it by a
// fixed number of iterations, and its exits are scaled to give back what came in.
//
// Where a profile has given a branch odds, those are used. A first walk then finds
// what share of each loop's flow leaves it, and so its iterations for a second.
//
// The cost is linear, since an exit is scaled at most MaxHotDepth times.
type Weights struct {
	f     *ssa.Func
	loops *Loops
	cold  dense.Bits
	calls dense.Bits
	open  []openLoop
	exits []ssa.Edge // that leave an open loop, those of inner loops last

	measured   bool      // some edge has odds from a profile
	iterations []float32 // by Loop
}

type openLoop struct {
	loop      Loop
	entering  float32
	header    float32 // the weight of its header
	firstExit int
}

// Estimate sets the weight of every reachable block and edge of f, and marks the
// blocks that lead only to traps, or follow only cold ones, as cold too.
func (w *Weights) Estimate(f *ssa.Func, loops *Loops) {
	w.f, w.loops = f, loops
	w.classify()
	w.iterations = dense.Filled(w.iterations, len(loops.Data), iterations)
	w.measured = slices.ContainsFunc(f.Edges, func(e ssa.EdgeData) bool { return e.Odds > 0 })
	if w.measured && len(loops.Data) > 1 {
		w.spread()
	}
	w.spread()
}

// spread walks the blocks in order, and gives each the flow that reaches it.
func (w *Weights) spread() {
	f, loops := w.f, w.loops
	for i := range f.Edges {
		f.Edges[i].Weight = 0
	}
	w.open, w.exits = append(w.open[:0], openLoop{loop: Body, header: 1}), w.exits[:0]
	for _, b := range loops.Order {
		for !loops.Contains(w.innermost().loop, b) {
			w.closeLoop()
		}
		flow := w.flowInto(b)
		if data := &loops.Data[loops.Of(b)]; data.Header == b && b != ssa.Entry && data.Depth <= MaxHotDepth {
			w.open = append(w.open, openLoop{loops.Of(b), flow, flow * w.iterations[loops.Of(b)], len(w.exits)})
			flow = w.innermost().header
		}
		f.Blocks[b].Weight = flow
		f.Blocks[b].Cold = b != ssa.Entry && (w.cold.Has(int(b)) || w.followsCold(b))
		w.divide(b, flow)
	}
	for w.measured && len(w.open) > 1 {
		w.closeLoop()
	}
}

// classify finds the blocks that call, and those that are marked cold or lead only to traps.
func (w *Weights) classify() {
	f := w.f
	w.cold.Reset(len(f.Blocks))
	w.calls.Reset(len(f.Blocks))
	for _, b := range slices.Backward(w.loops.Order) {
		block := &f.Blocks[b]
		cold := len(block.Succs) > 0 || f.Insts[f.Terminator(b)].Op == ssa.OpTrap
		for _, e := range block.Succs {
			cold = cold && w.cold.Has(int(f.Edges[e].To))
		}
		if cold || block.Cold {
			w.cold.Add(int(b))
		}
		for _, v := range block.Insts {
			if f.Insts[v].Op.IsCall() {
				w.calls.Add(int(b))
				break
			}
		}
	}
}

func (w *Weights) innermost() *openLoop { return &w.open[len(w.open)-1] }

func (w *Weights) flowInto(b ssa.Block) float32 {
	if b == ssa.Entry {
		return 1
	}
	var flow float32
	for _, e := range w.f.Blocks[b].Preds {
		flow += w.f.Edges[e].Weight // still zero on a back edge
	}
	return max(flow, w.innermost().header*leastShare, math.SmallestNonzeroFloat32*(1<<64))
}

// followsCold reports whether b can be reached only through cold blocks, or from within its own loop.
func (w *Weights) followsCold(b ssa.Block) bool {
	for _, e := range w.f.Blocks[b].Preds {
		if edge := w.f.Edge(e); !w.f.Blocks[edge.From].Cold && !w.loops.IsBackEdge(edge) {
			return false
		}
	}
	return true
}

// divide shares the flow through b among its edges.
func (w *Weights) divide(b ssa.Block, flow float32) {
	f := w.f
	succs := f.Blocks[b].Succs
	measured := w.measured && f.HasOdds(b)
	var total float32
	for i, e := range succs {
		if f.Edges[e].Weight = f.Edges[e].Odds; !measured {
			f.Edges[e].Weight = w.odds(b, i)
		}
		total += f.Edges[e].Weight
	}
	for _, e := range succs {
		f.Edges[e].Weight *= flow / total
		if !w.loops.Contains(w.innermost().loop, f.Edges[e].To) {
			w.exits = append(w.exits, e)
		}
	}
}

// odds returns how likely successor i of b is, relative to its others.
func (w *Weights) odds(b ssa.Block, i int) float32 {
	f := w.f
	succs := f.Blocks[b].Succs
	to := f.Edges[succs[i]].To
	switch {
	case w.cold.Has(int(to)):
		return coldOdds
	case !w.loops.Contains(w.loops.Of(b), to):
		return exitOdds
	}
	branch := f.Inst(f.Terminator(b))
	if branch.Op != ssa.OpBranch {
		return 1
	}
	odds, end := float32(1), f.Terminator(to)
	if comesLater(f, end, f.Terminator(f.Edges[succs[1-i]].To)) {
		odds *= laterOdds
	}
	if preds := len(f.Blocks[to].Preds); preds > 1 && w.loops.Data[w.loops.Of(to)].Header != to {
		odds *= max(1/float32(preds-1), leastJoinOdds)
	} else if preds == 1 {
		if f.Insts[end].Op == ssa.OpReturn {
			odds *= returnOdds
		}
		if w.calls.Has(int(to)) {
			odds *= callOdds
		}
	}
	if test := f.Inst(branch.Args[0]); test.Op == ssa.OpCmp && (test.Cond() == ssa.Eq && i == 0 || test.Cond() == ssa.Ne && i == 1) {
		odds *= equalOdds
	}
	return odds
}

// comesLater reports whether v follows other in the source of one function.
func comesLater(f *ssa.Func, v, other ssa.Value) bool {
	x, y := f.OriginOf(f.Pos[v]), f.OriginOf(f.Pos[other])
	for x.Site != y.Site {
		if x.Site > y.Site {
			x = f.InlinedAt(x.Site).At
		} else {
			y = f.InlinedAt(y.Site).At
		}
	}
	return x.Source > y.Source
}

// closeLoop scales the exits of the innermost open loop, and hands those that
// leave the next loop as well on to it.
func (w *Weights) closeLoop() {
	closed := dense.Pop(&w.open)
	exits := w.exits[closed.firstExit:]
	var leaving float32
	for _, e := range exits {
		leaving += w.f.Edges[e].Weight
	}
	// A loop that is left only for a trap must not make that trap look likely.
	scale := min(closed.entering/leaving, iterations)
	if w.measured && slices.ContainsFunc(exits, func(e ssa.Edge) bool { return w.f.Edges[e].Odds > 0 }) {
		w.iterations[closed.loop] = min(max(closed.header/leaving, 1), mostIterations)
		scale = min(closed.entering/leaving, mostIterations)
	}
	w.exits = w.exits[:closed.firstExit]
	for _, e := range exits {
		w.f.Edges[e].Weight *= scale
		if !w.loops.Contains(w.innermost().loop, w.f.Edges[e].To) {
			w.exits = append(w.exits, e)
		}
	}
}
