package codegen

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// layout puts the blocks of an allocated function in their final order.
//
// It follows each block with its hottest successor that is ready: all that
// leads to it with any likelihood is placed, and no loop is left with blocks
// still to place. Otherwise it goes on with the earliest block of the current
// loop. So the arms of a branch stay near it, unless they are unlikely, and
// cold code goes last. Blocks that only jump are left out. The cost is linear.
//
// It runs after allocation, because a critical edge that got moves needs a
// place of its own. The nodes that it orders are the blocks, and then the edges.
type layout struct {
	f          *mach.Func
	frameStart int32
	measured   bool    // the weights come from a profile
	order      []int32 // the result
	nodes      []layoutNode
	queue      []int32 // the nodes to place, each edge after its source
	loops      []layoutLoop
}

type layoutNode struct {
	forward    int32 // where a jump to it should go
	rank       int32 // place in queue
	loop       int32
	waits      int32 // likely forward links into it from nodes not yet placed
	weight     float32
	cold       bool
	placed     bool
	copiesTail bool // its jump is replaced by the code that follows
}

type layoutLoop struct {
	cursor int32 // in queue: no warm node of the loop is unplaced before it
	left   int32 // warm nodes still to place, those of inner loops included
}

// A link is not waited for if it has less than a share of its target's weight. Leaving an arm out of line makes it
// take two branches, and saves the other way one, which pays below a third. Estimates are not trusted that far.
const guessedUnlikely, measuredUnlikely = 1.0 / 8, 1.0 / 3

// measuredCold is the share of its loop's weight below which a profile makes a node cold.
const measuredCold = 1.0 / 512

func (l *layout) edgeNode(e int32) int32 { return int32(len(l.f.Blocks)) + e }

// needsStub reports whether an edge has moves that neither of its blocks can hold.
func needsStub(f *mach.Func, edge *mach.Edge) bool {
	return edge.Moves.Len() > 0 && !endsInJump(f, &f.Blocks[edge.From]) && f.Blocks[edge.To].Preds.Len() > 1
}

func endsInJump(f *mach.Func, block *mach.Block) bool {
	return f.Insts[block.Insts.End-1].Op == mach.Nop
}

// entryMoves returns the moves of the only edge into a block, unless its source holds them.
func entryMoves(f *mach.Func, block *mach.Block) mach.Range {
	if block.Preds.Len() == 1 {
		if edge := &f.Edges[f.Preds[block.Preds.Start]]; !endsInJump(f, &f.Blocks[edge.From]) {
			return edge.Moves
		}
	}
	return mach.Range{}
}

// destination returns the node that a branch along edge e goes to.
func (l *layout) destination(e int32) int32 { return l.nodes[l.edgeNode(e)].forward }

// links yields the node and the weight of each way out of node n.
func (l *layout) links(n int32) func(yield func(int32, float32) bool) {
	return func(yield func(int32, float32) bool) {
		if e := n - l.edgeNode(0); e >= 0 {
			yield(l.nodes[l.f.Edges[e].To].forward, l.f.Edges[e].Weight)
			return
		}
		for e := l.f.Blocks[n].Succs.Start; e < l.f.Blocks[n].Succs.End && yield(l.destination(e), l.f.Edges[e].Weight); e++ {
		}
	}
}

func (l *layout) arrange(f *mach.Func, measured bool, frameStart int32) {
	l.f, l.frameStart, l.measured, l.order = f, frameStart, measured, l.order[:0]
	l.nodes = dense.Zeroed(l.nodes, len(f.Blocks)+len(f.Edges))
	l.skipEmptyBlocks()
	l.fillQueue()
	for n := int32(0); n >= 0; {
		n = l.placeTrace(n)
		n = l.nextWarm(l.nodes[n].loop)
	}
	for _, n := range l.queue {
		if !l.nodes[n].placed {
			l.placeTrace(n)
		}
	}
	l.turnLoops()
	if frameStart != 0 {
		l.putBareFirst()
	}
}

func (l *layout) skipEmptyBlocks() {
	f := l.f
	isEmpty := func(b int32) bool {
		block := &f.Blocks[b]
		return b != 0 && b != l.frameStart && block.Insts.Len() == 1 && endsInJump(f, block) && f.Insts[block.Insts.Start].Traits&mach.Explicit == 0 &&
			block.Moves.Len()+entryMoves(f, block).Len()+f.Edges[block.Succs.Start].Moves.Len() == 0
	}
	for b := int32(len(f.Blocks)) - 1; b >= 0; b-- {
		l.nodes[b].forward = b
		if !isEmpty(b) {
			continue
		}
		if to := f.Edges[f.Blocks[b].Succs.Start].To; to > b {
			l.nodes[b].forward = l.nodes[to].forward
		} else if !isEmpty(to) { // a cycle of empty blocks must keep one
			l.nodes[b].forward = to
		}
	}
}

func (l *layout) fillQueue() {
	f := l.f
	l.queue = l.queue[:0]
	l.loops = dense.Zeroed(l.loops, len(f.Loops))
	add := func(n, loop int32, weight float32, cold bool) {
		cold = cold || l.measured && weight < measuredCold*f.Blocks[f.Loops[loop].Blocks.Start].Weight
		l.nodes[n] = layoutNode{forward: n, rank: int32(len(l.queue)), loop: loop, weight: weight, cold: cold}
		l.queue = append(l.queue, n)
		if !cold {
			l.countLeft(loop, 1)
		}
	}
	for b := range int32(len(f.Blocks)) {
		block := &f.Blocks[b]
		if f.Loops[block.Loop].Blocks.Start == b {
			l.loops[block.Loop].cursor = int32(len(l.queue))
		}
		if l.nodes[b].forward == b {
			add(b, block.Loop, block.Weight, block.Cold)
		}
		for e := block.Succs.Start; e < block.Succs.End; e++ {
			if edge := &f.Edges[e]; needsStub(f, edge) {
				add(l.edgeNode(e), l.loopAround(block.Loop, edge.To), edge.Weight, block.Cold || f.Blocks[edge.To].Cold)
			} else {
				l.nodes[l.edgeNode(e)].forward = l.nodes[edge.To].forward
			}
		}
	}
	for _, n := range l.queue {
		l.countWaits(n, 1)
	}
}

// loopAround returns loop, or the innermost around it, that holds block b too.
func (l *layout) loopAround(loop, b int32) int32 {
	for blocks := l.f.Loops[loop].Blocks; b < blocks.Start || b >= blocks.End; blocks = l.f.Loops[loop].Blocks {
		loop = l.f.Loops[loop].Parent
	}
	return loop
}

func (l *layout) countLeft(loop, change int32) {
	for ; loop != 0; loop = l.f.Loops[loop].Parent {
		l.loops[loop].left += change
	}
}

func (l *layout) countWaits(n, change int32) {
	from, unlikelyShare := &l.nodes[n], float32(guessedUnlikely)
	if l.measured {
		unlikelyShare = measuredUnlikely
	}
	for to, weight := range l.links(n) {
		if to := &l.nodes[to]; to.rank > from.rank && !from.cold && weight >= unlikelyShare*to.weight {
			to.waits += change
		}
	}
}

// placeTrace places n and the nodes that fall through from it, and returns the last.
func (l *layout) placeTrace(n int32) int32 {
	for {
		node := &l.nodes[n]
		node.placed = true
		l.order = append(l.order, n)
		l.countWaits(n, -1)
		if !node.cold {
			l.countLeft(node.loop, -1)
		}
		best, hottest := int32(-1), float32(-1)
		for to, weight := range l.links(n) {
			if weight > hottest && l.mayFollow(node, &l.nodes[to]) {
				best, hottest = to, weight
			}
		}
		if best < 0 {
			return n
		}
		n = best
	}
}

func (l *layout) mayFollow(from, to *layoutNode) bool {
	if to.placed || to.waits > 0 || to.cold && !from.cold {
		return false
	}
	shared := l.loopAround(from.loop, l.f.Loops[to.loop].Blocks.Start)
	for loop := from.loop; loop != shared; loop = l.f.Loops[loop].Parent {
		if l.loops[loop].left > 0 {
			return false
		}
	}
	return true
}

// nextWarm returns the earliest warm node still to place in loop, or failing that around it, or -1.
func (l *layout) nextWarm(loop int32) int32 {
	for loop != 0 && l.loops[loop].left == 0 {
		loop = l.f.Loops[loop].Parent
	}
	for cursor := &l.loops[loop].cursor; int(*cursor) < len(l.queue); *cursor++ {
		n := l.queue[*cursor]
		if node := &l.nodes[n]; !node.placed && !node.cold && l.loopAround(loop, l.f.Loops[node.loop].Blocks.Start) == loop {
			return n
		}
	}
	return -1
}
