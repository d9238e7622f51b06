package codegen

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/tuning"
)

// An interpreter's handlers all end by jumping to the code that fetches and dispatches the next instruction. If each has
// a copy of that instead, a jump is saved, and the CPU can predict each handler's successor apart. Copying after
// allocation needs no repair: the same registers hold the same values. Short ways to a return, or back to the top of a loop, are copied likewise.

var (
	dispatchTailLimit = tuning.NewNumber("emit.dispatch-tail-limit", 14, "instructions that may be copied in place of a jump to a switch")
	returnTailLimit   = tuning.NewNumber("emit.return-tail-limit", 3, "instructions that may be copied in place of a likely jump to a return")
	latchTailLimit    = tuning.NewNumber("emit.latch-tail-limit", 6, "instructions that may be copied in place of a likely jump to the end of a loop")

	tailsCopied = tuning.NewMetric("tails_copied", "jumps replaced by a copy of the code that they led to")
)

const (
	leastDispatchWays = 8   // of a switch that is worth copying
	likelyShare       = 0.1 // of a function's calls, or of a loop's iterations, that make a jump likely
)

// copyTails marks the nodes that are to end in a copy of what they jump to, and takes their weight from the originals.
func (l *layout) copyTails(settings tuning.Settings, record *tuning.Record) {
	if len(l.f.Texts) > 0 { // inline assembly may define labels, and its size is unknown
		return
	}
	dispatchLimit, returnLimit, latchLimit := dispatchTailLimit.Value(settings), returnTailLimit.Value(settings), latchTailLimit.Value(settings)
	for i, n := range l.order {
		node := &l.nodes[n]
		to, jumps := l.jumpFrom(n)
		if !jumps || node.cold || i+1 < len(l.order) && l.order[i+1] == to {
			continue
		}
		last, size := l.tailAt(to, max(dispatchLimit, returnLimit, latchLimit))
		if last == nil {
			continue
		}
		ways := last.Succs.Len()
		dispatches := ways >= leastDispatchWays && size <= dispatchLimit && l.f.Blocks[to].Loop != 0
		returns := ways == 0 && size <= returnLimit && node.weight >= likelyShare
		if dispatches || returns || size <= latchLimit && l.closesLoop(last, node) {
			node.copiesTail = true
			record.Count(tailsCopied)
			for ; jumps; to, jumps = l.jumpFrom(to) {
				l.nodes[to].weight = max(l.nodes[to].weight-node.weight, 0)
			}
		}
	}
}

// closesLoop reports whether a block ends in a branch to the top of the loop of a node, which runs in many of its iterations.
func (l *layout) closesLoop(block *mach.Block, node *layoutNode) bool {
	f := l.f
	header := f.Loops[node.loop].Blocks.Start
	return node.loop != 0 && f.Insts[block.Insts.End-1].Traits&mach.Conditional != 0 && node.weight >= likelyShare*f.Blocks[header].Weight &&
		(l.destination(block.Succs.Start) == header || l.destination(block.Succs.Start+1) == header)
}

// jumpFrom returns where a node goes, if it ends in a plain jump.
func (l *layout) jumpFrom(n int32) (to int32, jumps bool) {
	f, e := l.f, n-l.edgeNode(0)
	if e < 0 {
		block := &f.Blocks[n]
		if !endsInJump(f, block) || f.Insts[block.Insts.End-1].Traits&mach.Explicit != 0 {
			return 0, false
		}
		e = block.Succs.Start
	}
	return l.nodes[f.Edges[e].To].forward, true
}

// tailAt follows jumps from block b, and returns the block that ends them and the size of all. It returns nil past a limit, or at a call.
func (l *layout) tailAt(b int32, limit int) (last *mach.Block, size int) {
	f := l.f
	for jumps := true; jumps; b, jumps = l.jumpFrom(b) {
		last = &f.Blocks[b]
		if size += last.Insts.Len() + last.Moves.Len() + entryMoves(f, last).Len(); size > limit {
			return nil, 0
		}
		for _, in := range mach.Of(f.Insts, last.Insts) {
			if in.Traits&mach.Calls != 0 {
				return nil, 0
			}
		}
		if endsInJump(f, last) {
			if _, plain := l.jumpFrom(b); !plain {
				return nil, 0
			}
			size += f.Edges[last.Succs.Start].Moves.Len() - 1
			limit-- // so that a cycle of empty blocks ends too
		}
	}
	return last, size
}
