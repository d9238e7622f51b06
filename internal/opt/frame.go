package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var framesPlanned = tuning.NewMetric("late_frames_planned", "functions that have a likely way to return without a frame")

const (
	maxBareSize     = 64   // instructions that run without a frame
	maxCopiedReturn = 4    // instructions of a block that returns
	maxFramedShare  = 0.85 // of a function's calls that may still need the frame
)

// FindTailCalls lets a call whose results are returned at once take the place of its caller's frame.
//
//	  r = call @g(x)                    r = call @g(x)
//	  jump done(r)            =>        return r               ; selected as one jump
//	done(y):
//	  return y
//
// That is sound if nothing can point into the frame, so the function must keep nothing in memory there. A guest's
// recursion must run out of stack, and its backtraces must be whole, so the pass is for C. The time is linear.
func FindTailCalls(c *Context) {
	f := c.Func
	if usesFrame(f) {
		return
	}
	f.Frame.TailCalls = true
	for _, b := range f.Dominators().Order {
		call, results := f.LastCall(b)
		if end := f.Terminator(b); call != ssa.NoValue && f.Inst(end).Op == ssa.OpJump && returnsAtOnce(f, b, results) {
			f.RemoveSuccs(b)
			*f.Inst(end) = ssa.Inst{Op: ssa.OpReturn, Args: f.NewList(results)}
		}
	}
	f.RemoveUnreachable()
}

// ShrinkWrap finds a block that need not run on every call, and that comes before all which needs a frame.
//
//	  push rbx                            test rdi, rdi
//	  test rdi, rdi                       jne work
//	  je done                 =>          ret
//	  ...                               work:
//	done:                                 push rbx
//	  pop rbx                             ...
//	  ret
//
// A short block that returns, and that is reached both with and without the frame, is copied. The result is only a plan:
// the back end builds the frame at the entry after all if allocation has left anything on the stack before that block.
// The time is linear.
func ShrinkWrap(c *Context) {
	f := c.Func
	start := frameStart(c)
	if start == ssa.Entry {
		return
	}
	dominators, size := f.Dominators(), 0
	var exits []ssa.Edge
	for _, b := range dominators.Order {
		if !dominators.Dominates(start, b) {
			if size += len(f.Block(b).Insts); size > maxBareSize {
				return
			}
			continue
		}
		for _, e := range f.Block(b).Succs {
			if to := f.Edge(e).To; !dominators.Dominates(start, to) {
				if len(f.Block(to).Succs) > 0 || len(f.Block(to).Insts) > maxCopiedReturn {
					return
				}
				exits = append(exits, e)
			}
		}
	}
	if c.Weigh(); f.Block(start).Weight > maxFramedShare {
		return
	}
	leadToCopies(c, exits)
	f.Frame.Start = start
	c.Record.Count(framesPlanned)
}

// frameStart returns the last block that could build the frame.
func frameStart(c *Context) ssa.Block {
	f, start := c.Func, ssa.NoBlock
	c.loops.start(f)
	for _, b := range c.loops.dominators.Order {
		if needsFrame(f, b) {
			if start = c.loops.commonDominator(start, b); start == ssa.Entry {
				return start
			}
		}
	}
	if start == ssa.NoBlock {
		return ssa.Entry
	}
	outermost := analysis.Body
	for loop := c.loops.Of(start); loop != analysis.Body; loop = c.loops.Data[loop].Parent {
		outermost = loop
	}
	if outermost != analysis.Body && !c.loops.Data[outermost].Irreducible {
		start = c.loops.preheader(outermost)
	}
	branchesTo := func(b ssa.Block) bool {
		preds := f.Block(b).Preds
		return len(preds) == 1 && f.Inst(f.Terminator(f.Edge(preds[0]).From)).Op == ssa.OpBranch
	}
	for loops := c.Loops(); start != ssa.Entry && (loops.Of(start) != analysis.Body || !branchesTo(start)); {
		start = f.Dominators().Idom(start)
	}
	return start
}

// needsFrame reports whether a block calls, polls or names a slot.
func needsFrame(f *ssa.Func, b ssa.Block) bool {
	tail := f.TailCall(b)
	leaves := func(v ssa.Value) bool {
		op := f.Inst(v).Op
		return (op.Is(ssa.Effect) || op == ssa.OpThreadAddr) && v != tail
	}
	return slices.ContainsFunc(f.Block(b).Insts, leaves) || namesSlot(f, b)
}

// usesFrame reports whether f gets arguments in memory, names a slot, or is bound to its frame in another way.
func usesFrame(f *ssa.Func) bool {
	if f.Signature.Variadic || len(f.Signature.Passing) > 0 {
		return true
	}
	for b := range ssa.Block(len(f.Blocks)) {
		if slices.ContainsFunc(f.Block(b).Insts, f.IsFrameBound) || namesSlot(f, b) {
			return true
		}
	}
	return false
}

// namesSlot reports whether an instruction of b, or an edge out of it, reads the address of a slot.
func namesSlot(f *ssa.Func, b ssa.Block) bool {
	if len(f.Slots) == 0 {
		return false
	}
	isSlot := func(v ssa.Value) bool { return f.Inst(v).Op == ssa.OpSlotAddr }
	return slices.ContainsFunc(f.Block(b).Insts, func(v ssa.Value) bool { return slices.ContainsFunc(f.Args(v), isSlot) }) ||
		slices.ContainsFunc(f.Block(b).Succs, func(e ssa.Edge) bool { return slices.ContainsFunc(f.Edge(e).Args, isSlot) })
}

// leadToCopies gives some edges their own copies of the blocks that they lead to, which have no successors.
func leadToCopies(c *Context, edges []ssa.Edge) {
	if len(edges) == 0 {
		return
	}
	f, r := c.Func, &c.copier
	r.start(f)
	for _, e := range edges {
		to := f.Edge(e).To
		if r.regionOf(to) == 0 {
			r.copy([]ssa.Block{to})
		}
		f.Detour(e, r.blocks[to])
	}
}
