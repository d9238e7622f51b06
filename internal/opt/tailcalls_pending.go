package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// This file makes a tail call of one whose result is only added to, or multiplied,
// on its way out. A parameter gathers what is pending, and each real return applies it.
//
//	r = call @f(a)                     jump start(a, add pending, x)
//	return (add r, x)          =>      ...
//	...                                return (add 1, pending)
//	return 1
//
// Integers wrap, so their sums and products may be regrouped, without their flags.

var recursionsAccumulated = tuning.NewMetric("recursions_accumulated", "recursive calls that became jumps by gathering a sum or a product")

// maxPendingSteps bounds the instructions between a call and the return.
const maxPendingSteps = 4

// pendingCall is a call whose one result goes through steps of the same operation, and is then returned.
type pendingCall struct {
	call ssa.Value
	op   ssa.Op
}

// pendingCallOf returns the last call of b, if it is such a call.
func pendingCallOf(f *ssa.Func, b ssa.Block) (p pendingCall, ok bool) {
	insts := f.Block(b).Insts
	if len(insts) < 4 || len(f.Signature.Results) != 1 {
		return p, false
	}
	at := len(insts) - 2
	if p.op = f.Inst(insts[at]).Op; p.op != ssa.OpAdd && p.op != ssa.OpMul || !returnsAtOnce(f, b, insts[at:at+1]) {
		return p, false
	}
	for ; at > 1 && f.Inst(insts[at]).Op == p.op && len(insts)-2-at < maxPendingSteps; at-- {
		// Each step uses the one before, once, and nothing else that comes after the call.
		x, y := f.Inst(insts[at]).Args[0], f.Inst(insts[at]).Args[1]
		if y == insts[at-1] {
			x, y = y, x
		}
		if x != insts[at-1] || isAfterCall(f, insts, y) {
			return p, false
		}
	}
	p.call = insts[at-1]
	return p, f.Inst(insts[at]).Op == ssa.OpResult && f.Inst(p.call).Op == ssa.OpCall
}

// isAfterCall reports whether v comes after the last call among insts.
func isAfterCall(f *ssa.Func, insts []ssa.Value, v ssa.Value) bool {
	for _, other := range slices.Backward(insts) {
		if other == v || f.Inst(other).Op == ssa.OpCall {
			return other == v
		}
	}
	return false
}

// addPending gives the start of a recursion a parameter for what is pending.
func addPending(f *ssa.Func, start ssa.Block, op ssa.Op) (pending ssa.Value) {
	t := f.Signature.Results[0]
	pending = f.AddParam(start, t)
	entry := f.Edge(f.Block(ssa.Entry).Succs[0])
	entry.Args = append(entry.Args, f.Const(t, boolBit(op == ssa.OpMul)))
	return pending
}

// gather replaces a call's result by what was pending, and returns what is so after the steps.
func (p pendingCall) gather(f *ssa.Func, pending ssa.Value) ssa.Value {
	block := f.Block(f.Home[p.call])
	at := slices.Index(block.Insts, p.call)
	result := block.Insts[at+1]
	block.Insts = slices.Delete(block.Insts, at, at+2)
	for _, v := range block.Insts[at : len(block.Insts)-1] {
		in := f.Inst(v)
		in.Flags = 0
		if place := slices.Index(in.Args[:], result); place >= 0 {
			in.Args[place] = pending
		}
		f.Distrust(v, ssa.AllBits)
	}
	return block.Insts[len(block.Insts)-2]
}

func applyPending(f *ssa.Func, op ssa.Op, pending ssa.Value) {
	for _, b := range f.Dominators().Order {
		if end := f.Terminator(b); f.Inst(end).Op == ssa.OpReturn {
			total := f.NewValue(operation(op, f.Type(pending), f.Args(end)[0], pending), b, f.Pos[end])
			appendBeforeEnd(f, b, total)
			f.Args(end)[0] = total
		}
	}
}
