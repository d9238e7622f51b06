package tier

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/ssa"
)

// maxHandovers bounds the continuations that one call of a function can have on the stack.
const maxHandovers = 8

// Continuation makes the prepared function one that starts at a loop's header.
//
// Entering an inner loop from outside would tangle it with those around it, and
// the optimizer would make little of any. So at the header of an enclosing loop the
// function hands over again, to that loop's continuation, by an abi.ContinueRequest.
func (r *Rewriter) Continuation(self ssa.Symbol, header ssa.Block) {
	f, b := r.f, &r.b
	f.RemoveBlock(ssa.Entry)
	f.Signature = r.continuationSignature()
	frame := f.AddParam(ssa.Entry, f.Pointer)
	b.SetBlock(ssa.Entry)
	for v, t := range f.Vars {
		b.Set(ssa.Var(v), b.Load(t, r.inFrame(frame, ssa.Var(v))))
	}
	r.values = r.values[:0]
	for _, param := range f.Block(header).Params {
		r.values = append(r.values, b.Get(r.variableFor(param)))
	}
	b.Jump(header, r.values...)

	leave := ssa.NoBlock
	for loop := r.loops.Data[r.loops.Of(header)]; loop.Depth > 1; {
		if loop = r.loops.Data[loop.Parent]; loop.Depth > maxHandovers {
			continue
		}
		if leave == ssa.NoBlock {
			leave = r.handOver(self, frame)
		}
		r.splitHeader(loop.Header)
		b.Jump(leave, r.word(uint64(loop.Header)))
	}
	f.RemoveUnreachable()
}

// handOver returns a block that leaves for the continuation at the header that is its parameter.
func (r *Rewriter) handOver(self ssa.Symbol, frame ssa.Value) ssa.Block {
	f, b, leave := r.f, &r.b, r.coldBlock()
	header := f.AddParam(leave, f.Pointer)
	b.SetBlock(leave)
	for v := range ssa.Var(len(f.Vars)) {
		b.Store(r.inFrame(frame, v), b.Get(v))
	}
	r.returnThrough(r.request(abi.ContinueRequest, self, header), frame)
	return leave
}
