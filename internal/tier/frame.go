// Package tier rewrites a front end's IR so that a function can start as quickly
// compiled code, and hand over to optimized code, even in the middle of a loop.
//
// The first tier keeps its variables in one stack slot, its frame. A continuation
// is the same function with another entry: it takes the address of such a frame,
// reads the variables from it, and goes on at a loop's header. The first tier
// calls it, and returns its results.
//
//	first tier                           continuation at loop
//	  zero the frame                       x = load [frame + 0]
//	loop:                                loop:
//	  if hot: return continue(frame)       x = x + 1
//	  store [frame + 0], load + 1          ...
//
// So the function's own slots must hold nothing of use at a loop's header, and it
// must not have written a pinned register before one.
package tier

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Rewriter rewrites one function after another, in the same storage. Each needs
// [Rewriter.Prepare] first. After that the function may be given counters or counts.
type Rewriter struct {
	f     *ssa.Func
	b     ssa.Builder
	loops analysis.Loops

	varOf     []int32 // by Value: one more than the variable that carries it between blocks, or 0
	offsets   []int32 // by Var: its place in the frame
	frameSize int32
	insts     []ssa.Value
	values    []ssa.Value
}

// frameAlign is the alignment of the frame, and of its size.
const frameAlign = 16

// Prepare puts all that a function knows at a loop's header into variables, and
// lays out its frame. It leaves the graph as it is, and does the same for every tier.
func (r *Rewriter) Prepare(f *ssa.Func) {
	r.f = f
	r.b.Start(f)
	if r.loops.Find(f); len(r.loops.Data) > 1 {
		r.carryInVariables()
	}
	r.offsets, r.frameSize = dense.Sized(r.offsets, len(f.Vars)), 0
	for v, t := range f.Vars {
		size := int32(t.Size())
		r.offsets[v] = (r.frameSize + size - 1) &^ (size - 1)
		r.frameSize = r.offsets[v] + size
	}
	r.frameSize = max((r.frameSize+frameAlign-1)&^(frameAlign-1), frameAlign)
}

// carryInVariables gives a variable to each value that another block uses, and to each parameter of a header.
func (r *Rewriter) carryInVariables() {
	f := r.f
	r.varOf = dense.Zeroed(r.varOf, len(f.Insts))
	for _, loop := range r.loops.Data[1:] {
		for _, param := range f.Block(loop.Header).Params {
			r.variableFor(param)
		}
	}
	for _, b := range r.loops.Order {
		r.readFromVariables(b)
	}
	for _, b := range r.loops.Order {
		block := f.Block(b)
		r.insts = r.appendWrites(r.insts[:0], block.Params)
		block.Insts = slices.Insert(block.Insts, 0, r.insts...)
		r.insts = r.appendWrites(r.insts[:0], block.Insts)
		block.Insts = slices.Insert(block.Insts, len(block.Insts)-1, r.insts...)
	}
}

func (r *Rewriter) variableFor(v ssa.Value) ssa.Var {
	if r.varOf[v] == 0 {
		r.varOf[v] = int32(r.f.NewVar(r.f.Type(v))) + 1
	}
	return ssa.Var(r.varOf[v] - 1)
}

// readFromVariables has a block start by reading the values that it uses of others.
func (r *Rewriter) readFromVariables(b ssa.Block) {
	f, reads := r.f, r.insts[:0]
	local := func(v ssa.Value) ssa.Value {
		if home := f.Home[v]; v == ssa.NoValue || home == b || home == ssa.NoBlock {
			return v
		}
		reads = append(reads, f.NewValue(ssa.Inst{Op: ssa.OpGetVar, Type: f.Type(v), Imm: uint64(r.variableFor(v))}, b, f.Pos[v]))
		return reads[len(reads)-1]
	}
	block := f.Block(b)
	for _, v := range block.Insts {
		for i := range f.Args(v) {
			arg := local(f.Args(v)[i]) // which may move the instructions
			f.Args(v)[i] = arg
		}
	}
	for _, e := range block.Succs {
		for i, arg := range f.Edge(e).Args {
			f.Edge(e).Args[i] = local(arg)
		}
	}
	block.Insts, r.insts = slices.Insert(block.Insts, 0, reads...), reads
}

// appendWrites appends new instructions that set the variables of those values that have one.
func (r *Rewriter) appendWrites(writes, values []ssa.Value) []ssa.Value {
	f := r.f
	for _, v := range values {
		if int(v) < len(r.varOf) && r.varOf[v] != 0 {
			writes = append(writes, f.NewValue(ssa.Inst{Op: ssa.OpSetVar, Args: [3]ssa.Value{v}, Imm: uint64(r.variableFor(v))}, f.Home[v], f.Pos[v]))
		}
	}
	return writes
}

// inFrame returns the address of a variable.
func (r *Rewriter) inFrame(frame ssa.Value, v ssa.Var) ssa.Address {
	return ssa.Address{Base: frame, Offset: r.offsets[v], Flags: ssa.FlagNoTrap}
}

// split moves all but the first instructions of a block to a new one, which it
// returns. The builder goes on in the old block.
func (r *Rewriter) split(b ssa.Block, kept int) ssa.Block {
	f, rest := r.f, r.f.NewBlock()
	from, to := f.Block(b), f.Block(rest)
	r.b.Pos = f.Pos[from.Insts[kept]]
	to.Insts, from.Insts = append(to.Insts, from.Insts[kept:]...), from.Insts[:kept]
	for _, v := range to.Insts {
		f.Home[v] = rest
	}
	f.MoveSuccs(b, rest)
	r.b.SetBlock(b)
	return rest
}

// splitHeader splits a loop's header where its parameters have been put in their variables.
func (r *Rewriter) splitHeader(header ssa.Block) ssa.Block {
	return r.split(header, len(r.f.Block(header).Params))
}

// returnThrough ends the builder's block by calling a continuation, and returning its results.
func (r *Rewriter) returnThrough(continuation, frame ssa.Value) {
	r.values = r.b.CallIndirect(continuation, r.continuationSignature(), []ssa.Value{frame}, r.values[:0])
	r.b.Return(r.values...)
}

func (r *Rewriter) continuationSignature() *ssa.Signature {
	return &ssa.Signature{Params: []ssa.Type{r.f.Pointer}, Results: r.f.Signature.Results}
}

// request asks the engine about a function and a header, and returns the answer.
func (r *Rewriter) request(kind uint64, self ssa.Symbol, header ssa.Value) ssa.Value {
	return r.b.CallHost(r.word(kind), r.b.SymbolAddr(self), header)
}

func (r *Rewriter) word(n uint64) ssa.Value { return r.f.Const(r.f.Pointer, n) }
