package ssa

import "github.com/honejit/hone/internal/dense"

// All changes to the control-flow graph go through this file. Each takes
// constant time for each edge it touches, and makes cached analyses stale.

// GraphVersion returns a number that changes whenever a block or edge does.
func (f *Func) GraphVersion() uint64 { return f.graphVersion }

// AddEdge makes to the next successor of from.
func (f *Func) AddEdge(from, to Block, args []Value) Edge {
	data := dense.Extend(&f.Edges)
	*data = EdgeData{From: from, Args: data.Args[:0], Weight: 1}
	f.GrowList(&data.Args, len(args))
	data.Args = append(data.Args, args...)
	e, succs := Edge(len(f.Edges)-1), &f.Blocks[from].Succs
	f.edgeLists.Grow(succs, 1)
	*succs = append(*succs, e)
	f.attach(e, to)
	return e
}

// Redirect points e at another block. The caller mends its arguments.
func (f *Func) Redirect(e Edge, to Block) {
	if old := f.Edges[e].To; f.Debug != nil && old != to {
		f.distrustParams(old)
	}
	f.Detour(e, to)
}

// Detour is Redirect to a block that goes on to e's old target, or to a copy that [Func.AddVersions] knows of.
func (f *Func) Detour(e Edge, to Block) {
	f.detach(e)
	f.attach(e, to)
}

// SplitEdge puts a new block, which only jumps, in the middle of e. The edge
// into it is e, and the edge out of it has e's arguments.
func (f *Func) SplitEdge(e Edge) Block {
	middle := f.NewBlock()
	old := f.Edges[e]
	onward := f.AddEdge(middle, old.To, old.Args)
	f.Edges[onward].Weight = old.Weight
	f.Edges[e].Args = old.Args[:0]
	f.Detour(e, middle)

	block := &f.Blocks[middle]
	block.Weight = old.Weight
	block.Insts = append(block.Insts, f.NewValue(Inst{Op: OpJump}, middle, f.Pos[f.Terminator(old.From)]))
	return middle
}

// JumpAlong turns the terminator of e's source into a jump along e, and removes its other edges.
func (f *Func) JumpAlong(e Edge) {
	from := f.Edges[e].From
	block := &f.Blocks[from]
	for _, other := range block.Succs {
		if other != e {
			f.detach(other)
		}
	}
	block.Succs = append(block.Succs[:0], e)
	f.Edges[e].Weight, f.Edges[e].Odds = block.Weight, 0
	f.Insts[f.Terminator(from)] = Inst{Op: OpJump}
}

// RemoveSuccs removes every edge out of b. The caller mends its terminator.
func (f *Func) RemoveSuccs(b Block) {
	for _, e := range f.Blocks[b].Succs {
		f.detach(e)
	}
	f.Blocks[b].Succs = f.Blocks[b].Succs[:0]
}

// MoveSuccs gives the edges out of from to a block that has none.
func (f *Func) MoveSuccs(from, to Block) {
	source, target := &f.Blocks[from], &f.Blocks[to]
	source.Succs, target.Succs = target.Succs, source.Succs
	for _, e := range target.Succs {
		f.Edges[e].From = to
	}
	f.graphVersion++
}

// RemoveBlock empties b and removes the edges out of it.
func (f *Func) RemoveBlock(b Block) {
	if f.Debug != nil {
		f.disownBlock(b)
	}
	f.RemoveSuccs(b)
	block := &f.Blocks[b]
	block.Params, block.Insts = block.Params[:0], block.Insts[:0]
}

// RemoveUnreachable removes the blocks that no path from the entry reaches.
func (f *Func) RemoveUnreachable() {
	dominators := f.Dominators()
	for b := range Block(len(f.Blocks)) {
		if !dominators.Reachable(b) {
			f.RemoveBlock(b)
		}
	}
	dominators.version = f.graphVersion // unreachable blocks play no part in dominance
}

func (f *Func) attach(e Edge, to Block) {
	preds := &f.Blocks[to].Preds
	f.Edges[e].To, f.Edges[e].predIndex = to, int32(len(*preds))
	f.edgeLists.Grow(preds, 1)
	*preds = append(*preds, e)
	f.graphVersion++
}

// detach takes e out of its target's Preds, whose last edge takes its place.
func (f *Func) detach(e Edge) {
	data := &f.Edges[e]
	preds := &f.Blocks[data.To].Preds
	last := dense.Pop(preds)
	if last != e {
		(*preds)[data.predIndex] = last
		f.Edges[last].predIndex = data.predIndex
	}
	data.To = NoBlock
	f.graphVersion++
}
