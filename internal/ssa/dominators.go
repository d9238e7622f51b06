package ssa

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
)

// Dominators is a function's dominator tree, and the depth-first search it came from.
type Dominators struct {
	// Order lists the reachable blocks in reverse postorder: every edge but a
	// loop's back edge goes forward in it.
	Order []Block
	// TreeOrder lists them in preorder of the dominator tree, siblings as in
	// Order. Only back edges go backward in it too.
	TreeOrder []Block
	// SearchOrder lists them as the depth-first search found them.
	SearchOrder []Block

	version uint64
	blocks  []domBlock  // by Block
	nodes   []domNode   // by place in SearchOrder
	stack   []dfsCursor // scratch
	path    []int32     // scratch
}

type domBlock struct {
	idom             Block
	depth            int32
	rank             int32 // place in Order
	found, foundEnd  int32 // the span of its search subtree in SearchOrder
	tree, treeExtent int32 // place in TreeOrder, and the size of its subtree
	nextChild        int32 // scratch: where its next child goes in TreeOrder
}

// domNode is the state of the Semi-NCA algorithm. All fields are search numbers.
type domNode struct{ idom, ancestor, semi, best int32 }

type dfsCursor struct {
	block Block
	left  int32 // successors still to visit
}

// Dominators returns the dominator tree of the graph as it is now. The result
// is overwritten by the first call after the graph changes.
func (f *Func) Dominators() *Dominators {
	d := &f.dominators
	if d.version != f.graphVersion {
		d.version = f.graphVersion
		d.search(f)
		d.findIdoms(f)
		d.numberTree()
	}
	return d
}

// Knows reports whether b was there when the tree was found.
func (d *Dominators) Knows(b Block) bool { return int(b) < len(d.blocks) }

// Reachable reports whether a path leads from the entry to b.
func (d *Dominators) Reachable(b Block) bool { return d.blocks[b].foundEnd != 0 }

// Idom returns the immediate dominator of b, or NoBlock for the entry.
func (d *Dominators) Idom(b Block) Block { return d.blocks[b].idom }

// Depth returns the number of blocks that strictly dominate b.
func (d *Dominators) Depth(b Block) int { return int(d.blocks[b].depth) }

// Rank returns the place of b in Order.
func (d *Dominators) Rank(b Block) int { return int(d.blocks[b].rank) }

// Dominates reports whether every path from the entry to b passes a, which may be b.
func (d *Dominators) Dominates(a, b Block) bool {
	return uint32(d.blocks[b].tree-d.blocks[a].tree) < uint32(d.blocks[a].treeExtent)
}

// FoundUnder reports whether the depth-first search reached b through a, which may be b.
func (d *Dominators) FoundUnder(a, b Block) bool {
	return d.blocks[a].found <= d.blocks[b].found && d.blocks[b].found < d.blocks[a].foundEnd && d.Reachable(b)
}

// search visits the last successor first, so that the first comes first in Order.
func (d *Dominators) search(f *Func) {
	d.blocks = dense.Zeroed(d.blocks, len(f.Blocks))
	d.Order, d.SearchOrder, d.nodes = d.Order[:0], d.SearchOrder[:0], d.nodes[:0]
	visit := func(b Block, parent int32) {
		n := int32(len(d.nodes))
		d.blocks[b].found, d.blocks[b].foundEnd = n, n+1
		d.SearchOrder = append(d.SearchOrder, b)
		d.nodes = append(d.nodes, domNode{idom: parent, ancestor: parent, semi: n, best: n})
		d.stack = append(d.stack, dfsCursor{b, int32(len(f.Blocks[b].Succs))})
	}
	for visit(Entry, 0); len(d.stack) > 0; {
		top := &d.stack[len(d.stack)-1]
		if top.left == 0 {
			d.blocks[top.block].foundEnd = int32(len(d.nodes))
			d.Order = append(d.Order, dense.Pop(&d.stack).block)
			continue
		}
		top.left--
		if next := f.Edges[f.Blocks[top.block].Succs[top.left]].To; !d.Reachable(next) {
			visit(next, d.blocks[top.block].found)
		}
	}
	slices.Reverse(d.Order)
}

// findIdoms is Georgiadis's Semi-NCA: a block's immediate dominator is the
// nearest common ancestor of its search parent and its semidominator.
func (d *Dominators) findIdoms(f *Func) {
	nodes := d.nodes
	for n := int32(len(nodes)) - 1; n > 0; n-- {
		semi := nodes[n].idom
		for _, e := range f.Blocks[d.SearchOrder[n]].Preds {
			if from := f.Edges[e].From; d.Reachable(from) {
				semi = min(semi, d.lowestSemi(d.blocks[from].found, n))
			}
		}
		nodes[n].semi, nodes[n].best = semi, semi
	}
	d.blocks[Entry].idom = NoBlock
	for n := 1; n < len(nodes); n++ {
		idom := nodes[n].idom
		for idom > nodes[n].semi {
			idom = nodes[idom].idom
		}
		nodes[n].idom = idom
		d.blocks[d.SearchOrder[n]].idom = d.SearchOrder[idom]
	}
}

// lowestSemi returns the lowest semidominator among n and those of its search
// ancestors that were found after current, compressing the path between them.
func (d *Dominators) lowestSemi(n, current int32) int32 {
	if n <= current {
		return n
	}
	nodes := d.nodes
	for nodes[n].ancestor > current {
		d.path = append(d.path, n)
		n = nodes[n].ancestor
	}
	for len(d.path) > 0 {
		below := dense.Pop(&d.path)
		nodes[below].best = min(nodes[below].best, nodes[n].best)
		nodes[below].ancestor = nodes[n].ancestor
		n = below
	}
	return nodes[n].best
}

func (d *Dominators) numberTree() {
	for _, b := range slices.Backward(d.Order) {
		block := &d.blocks[b]
		block.treeExtent++
		if b != Entry {
			d.blocks[block.idom].treeExtent += block.treeExtent
		}
	}
	d.TreeOrder = dense.Sized(d.TreeOrder, len(d.Order))
	for rank, b := range d.Order {
		block := &d.blocks[b]
		if b != Entry {
			parent := &d.blocks[block.idom]
			block.depth, block.tree = parent.depth+1, parent.nextChild
			parent.nextChild += block.treeExtent
		}
		block.rank, block.nextChild = int32(rank), block.tree+1
		d.TreeOrder[block.tree] = b
	}
}
