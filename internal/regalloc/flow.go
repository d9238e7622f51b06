package regalloc

import (
	"math"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// flowGraph is a bundle cut at every place where it may be split: at the
// borders of blocks, and around each use. Links follow the flow of its values.
type flowGraph struct {
	nodes     []node // in order
	links     []link
	isPartial bool // stretches far from any use were left out, and so to the stack
	hasCycle  bool
	kept      []mach.Range // of blocks

	states []nodeState // by node

	exitNode []int32 // by block, while the graph is built: 1 + the node that ends it. Otherwise all are 0
	hottest  []int32 // links; empty until asked for
	ranks    []int32
}

type node struct {
	span
	uses        mach.Range // in the bundle's
	gain        float32
	block       int32
	weight      float32 // of the block
	unlinked    float32 // flow that enters it from outside the graph
	storeWeight float32 // of its value

	firstIn, firstOut int32 // lists of links
}

// nodeState is what a cut decides of a node. Links lead to it in no order, so it is kept small.
type nodeState struct {
	regs   mach.RegSet // of a region's root: those that would do for all of it
	region int32       // union-find

	arrives, isUsed float32 // chances: see profit.go
	inReg           bool
}

type link struct {
	from, to        int32
	nextIn, nextOut int32
	weight          float32
	storeCost       float32 // of leaving a register along it: the store may be at the definition instead
}

const noLink = -1

// A bundle that is live in many more blocks than it has uses gains little from
// a register in between, and looking at all those blocks would dominate the
// allocator's time. Its graph has only the neighbourhoods of its uses.
const (
	blocksPerUse  = 12
	nearbyBlocks  = 6
	smallLoopSize = 32 // blocks
)

// buildFlowGraph takes time in proportion to the bundle's spans and uses.
func (a *Allocator) buildFlowGraph(b *bundle, usesOnly bool) {
	g := &a.graph
	g.nodes, g.links, g.hottest = g.nodes[:0], g.links[:0], g.hottest[:0]
	g.isPartial, g.hasCycle = false, false
	g.exitNode = dense.Sized(g.exitNode, len(a.f.Blocks))
	kept, nextUse := a.blocksWorthKeeping(b, usesOnly), int32(0)
	for _, s := range b.spans {
		for at := s.from; at < s.to; {
			block := a.blockAt(at)
			for len(kept) > 0 && kept[0].End <= block {
				kept = kept[1:]
			}
			if len(kept) == 0 || block < kept[0].Start {
				if at, g.isPartial = s.to, true; len(kept) > 0 {
					at = a.start(kept[0].Start)
				}
				continue
			}
			n := dense.Extend(&g.nodes)
			*n = node{span: span{at, min(s.to, a.end(block)), s.vreg}, block: block, weight: a.f.Blocks[block].Weight, firstIn: noLink, firstOut: noLink}
			nextUse = n.cutAtUse(b.uses, nextUse)
			if n.storeWeight, at = a.storeWeights[s.vreg], n.to; at == a.end(block) {
				g.exitNode[block] = int32(len(g.nodes))
			}
		}
	}
	for i := range int32(len(g.nodes)) {
		a.linkInto(i)
	}
	for i := range g.nodes {
		g.exitNode[g.nodes[i].block] = 0
	}
	g.states = dense.Sized(g.states, len(g.nodes))
}

// findStoreWeights fills a table that is far smaller than those which it is made from.
func (a *Allocator) findStoreWeights() {
	a.storeWeights = dense.Zeroed(a.storeWeights, len(a.values))
	for _, v := range a.defined {
		if a.f.VRegs[v].Home == mach.NoLoc {
			a.storeWeights[v] = a.f.Blocks[a.blockAt(a.values[v].def)].Weight
		}
	}
}

// blocksWorthKeeping returns ascending ranges of blocks that hold all of b's uses.
func (a *Allocator) blocksWorthKeeping(b *bundle, usesOnly bool) []mach.Range {
	f, kept := a.f, a.graph.kept[:0]
	var blocks int32
	for _, s := range b.spans {
		blocks += a.blockAt(s.to-1) - a.blockAt(s.from) + 1
	}
	if !usesOnly && int(blocks) <= blocksPerUse*len(b.uses) {
		kept = append(kept, mach.Range{End: int32(len(f.Blocks))})
	} else {
		for _, u := range b.uses {
			block := a.blockAt(u.at)
			around := mach.Range{Start: block, End: block + 1}
			for loop := f.Blocks[block].Loop; !usesOnly && loop != 0 && f.Loops[loop].Blocks.Len() <= smallLoopSize; loop = f.Loops[loop].Parent {
				around = f.Loops[loop].Blocks
			}
			if last := len(kept) - 1; last >= 0 && around.Start <= kept[last].End+nearbyBlocks {
				kept[last].End = max(kept[last].End, around.End)
			} else {
				kept = append(kept, around)
			}
		}
	}
	a.graph.kept = kept
	return kept
}

// cutAtUse ends the node before the next use, or after it if that is where the
// node begins. It returns the first use that the node does not hold.
func (n *node) cutAtUse(uses []use, next int32) int32 {
	n.uses = mach.Range{Start: next, End: next}
	if int(next) == len(uses) || uses[next].at >= n.to {
		return next
	}
	from, to := uses[next].at, uses[next].at+1
	if from.phase() != before { // no move fits between reading and writing
		from, to = pointOf(from.inst(), reading), pointOf(from.inst()+1, before)
	}
	if n.from < from {
		n.to = from
		return next
	}
	n.to = min(n.to, to)
	for ; int(next) < len(uses) && uses[next].at < n.to; next++ {
		n.gain += uses[next].gain
	}
	n.uses.End = next
	return next
}

// linkInto adds the links along which a value reaches node i.
func (a *Allocator) linkInto(i int32) {
	f, g := a.f, &a.graph
	n := &g.nodes[i]
	if n.from != a.start(n.block) {
		// A value that begins at a reading point, just as another ends, was copied from it.
		if i > 0 && g.nodes[i-1].to == n.from && (g.nodes[i-1].vreg == n.vreg || n.from.phase() == reading) {
			g.link(i-1, i, n.weight)
		}
		return
	}
	for _, e := range mach.Of(f.Preds, f.Blocks[n.block].Preds) {
		edge := &f.Edges[e]
		if last := g.exitNode[edge.From]; last != 0 {
			g.link(last-1, i, edge.Weight)
		} else if g.isPartial && n.from != a.values[n.vreg].def {
			n.unlinked += edge.Weight
		}
	}
}

func (g *flowGraph) link(from, to int32, weight float32) {
	source, target := &g.nodes[from], &g.nodes[to]
	*dense.Extend(&g.links) = link{from, to, target.firstIn, source.firstOut, weight, min(weight, source.storeWeight) / 2}
	source.firstOut = int32(len(g.links) - 1)
	target.firstIn = source.firstOut
	g.hasCycle = g.hasCycle || to <= from
}

func (g *flowGraph) regionOf(i int32) int32 {
	for g.states[i].region != i {
		parent := &g.states[i].region
		*parent = g.states[*parent].region
		i = *parent
	}
	return i
}

// join merges the regions at the two ends of a link, if one register would do for both.
func (g *flowGraph) join(l *link) {
	x, y := g.regionOf(l.from), g.regionOf(l.to)
	if common := g.states[x].regs & g.states[y].regs; common != 0 {
		root := min(x, y)
		g.states[max(x, y)].region, g.states[root].regs = root, common
	}
}

// hottestLinks returns the links by falling weight. It is a counting sort on the
// weights' leading bits, since those within a fifth of each other may come in any order.
func (g *flowGraph) hottestLinks() []int32 {
	if len(g.hottest) == len(g.links) {
		return g.hottest
	}
	heat := func(l *link) int32 { return int32(math.Float32bits(l.weight) >> 21) }
	low, high := int32(math.MaxInt32), int32(0)
	for i := range g.links {
		low, high = min(low, heat(&g.links[i])), max(high, heat(&g.links[i]))
	}
	g.ranks = dense.Zeroed(g.ranks, int(high-low)+2)
	for i := range g.links {
		g.ranks[high-heat(&g.links[i])+1]++
	}
	for i := range len(g.ranks) - 1 {
		g.ranks[i+1] += g.ranks[i]
	}
	g.hottest = dense.Sized(g.hottest, len(g.links))
	for i := range g.links {
		rank := &g.ranks[high-heat(&g.links[i])]
		g.hottest[*rank] = int32(i)
		*rank++
	}
	return g.hottest
}
