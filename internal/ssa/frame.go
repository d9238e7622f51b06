package ssa

import "slices"

// FramePlan is what the last passes tell the back end about the function's stack frame. The zero plan is always right.
type FramePlan struct {
	// Start is a block in front of which the frame may be built. It has one predecessor, is in no
	// loop, and no edge leaves the blocks that it dominates.
	Start Block
	// TailCalls says that no callee can know of the frame, so a last call may take its place.
	TailCalls bool
}

// LastCall returns the call that has nothing but its results, in order, between it and the end of b, and those results. Otherwise it returns NoValue.
func (f *Func) LastCall(b Block) (call Value, results []Value) {
	insts := f.Blocks[b].Insts
	at := len(insts) - 2
	for at >= 0 && f.Insts[insts[at]].Op == OpResult {
		at--
	}
	if at < 0 || f.Insts[insts[at]].Op != OpCall && f.Insts[insts[at]].Op != OpCallIndirect {
		return NoValue, nil
	}
	results = insts[at+1 : len(insts)-1]
	for i, v := range results {
		if f.Insts[v].Imm != uint64(i) {
			return NoValue, nil
		}
	}
	return insts[at], results
}

// TailCall returns the call that may end b in place of its return, or NoValue.
func (f *Func) TailCall(b Block) Value {
	end := f.Terminator(b)
	if !f.Frame.TailCalls || f.Insts[end].Op != OpReturn {
		return NoValue
	}
	call, results := f.LastCall(b)
	if call == NoValue || len(f.CallSignature(call).Passing) > 0 || !slices.Equal(f.Args(end), results) {
		return NoValue
	}
	if len(results) > 0 && !slices.Equal(f.CallSignature(call).Results, f.Signature.Results) { // they would come in other registers
		return NoValue
	}
	return call
}
