package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var recursionsLooped = tuning.NewMetric("tail_recursions_removed", "calls of a function by itself that became jumps to its start")

// LoopTailRecursion turns a function's call of itself, whose results it returns at once, into a jump to its start.
//
//	func gcd(a, b) {                    func gcd(x, y) {
//	  ...                                 jump start(x, y)
//	  r = call @gcd(b, rest)     =>     start(a, b):
//	  return r                            ...
//	                                      jump start(b, rest)
//
// That is sound if no activation can see another's frame, so the function must
// have nothing in memory there. The time is linear.
func LoopTailRecursion(c *Context) {
	f := c.Func
	if c.Library == nil || !c.Library.Summary(c.Library.Self()).Loopable || f.Signature.Variadic || len(f.Signature.Passing) > 0 {
		return
	}
	var calls []ssa.Value
	for b := range ssa.Block(len(f.Blocks)) {
		if call := tailCallOf(f, b); call != ssa.NoValue && f.Inst(call).Symbol() == c.Library.Self() && f.CallSignature(call).Equal(f.Signature) {
			calls = append(calls, call)
		}
	}
	if len(calls) == 0 {
		return
	}
	if usesFrame(f) {
		if c.Record.Explaining {
			c.Record.Decide("kept %d recursive calls: the function has variables in its frame", len(calls))
		}
		return
	}
	start := moveEntry(f)
	for _, call := range calls {
		b := f.Home[call]
		f.RemoveSuccs(b)
		f.AddEdge(b, start, f.Args(call))
		block := f.Block(b)
		block.Insts, *f.Inst(call) = block.Insts[:slices.Index(block.Insts, call)+1], ssa.Inst{Op: ssa.OpJump}
	}
	f.RemoveUnreachable()
	f.Restricted = 0 // each activation made its own promise
	c.Record.Add(recursionsLooped, len(calls))
	c.unfolded = true
}

// tailCallOf returns the direct call after which b does nothing but return its results, or NoValue.
func tailCallOf(f *ssa.Func, b ssa.Block) ssa.Value {
	block, count := f.Block(b), len(f.Signature.Results)
	at := len(block.Insts) - 2 - count
	if at < 0 || f.Inst(block.Insts[at]).Op != ssa.OpCall || len(block.Succs) > 1 {
		return ssa.NoValue
	}
	end := f.Terminator(b)
	var params, args []ssa.Value
	if f.Inst(end).Op == ssa.OpJump {
		edge := f.Edge(block.Succs[0])
		end, params, args = f.Block(edge.To).Insts[0], f.Block(edge.To).Params, edge.Args
	}
	if f.Inst(end).Op != ssa.OpReturn {
		return ssa.NoValue
	}
	for i, v := range f.Args(end) {
		if place := slices.Index(params, v); place >= 0 {
			v = args[place]
		}
		if in := f.Inst(v); in.Op != ssa.OpResult || in.Args[0] != block.Insts[at] || in.Imm != uint64(i) {
			return ssa.NoValue
		}
	}
	return block.Insts[at]
}

// usesFrame reports whether f names a slot, or is bound to its frame in another way.
func usesFrame(f *ssa.Func) bool {
	isSlot := func(v ssa.Value) bool { return f.Inst(v).Op == ssa.OpSlotAddr }
	return slices.ContainsFunc(f.Blocks, func(block ssa.BlockData) bool {
		return slices.ContainsFunc(block.Insts, func(v ssa.Value) bool { return f.IsFrameBound(v) || slices.ContainsFunc(f.Args(v), isSlot) }) ||
			slices.ContainsFunc(block.Succs, func(e ssa.Edge) bool { return slices.ContainsFunc(f.Edge(e).Args, isSlot) })
	})
}

// moveEntry moves all of the entry block to a new one, to which it then jumps.
func moveEntry(f *ssa.Func) (start ssa.Block) {
	start = f.NewBlock()
	entry, moved := f.Block(ssa.Entry), f.Block(start)
	entry.Params, moved.Params, entry.Insts, moved.Insts = moved.Params, entry.Params, moved.Insts, entry.Insts
	f.MoveSuccs(ssa.Entry, start)
	for _, param := range moved.Params {
		f.Home[param] = start
		f.AddParam(ssa.Entry, f.Type(param))
	}
	for _, v := range moved.Insts {
		f.Home[v] = start
	}
	entry.Insts = append(entry.Insts, f.NewValue(ssa.Inst{Op: ssa.OpJump}, ssa.Entry, f.Pos[moved.Insts[0]]))
	f.AddEdge(ssa.Entry, start, entry.Params)
	return start
}
