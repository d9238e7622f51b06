// Package ssa is hone's intermediate representation: a control-flow graph, not
// necessarily reducible, in static single assignment form with block parameters.
//
// A function is a handful of tables that 32-bit handles index, so the collector
// has little to scan and a worker can reuse one [Func] for all its work. The IR
// has no undefined behaviour: whatever may be assumed is one of the [Flags].
package ssa

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
)

// Func is a function. The zero Func is ready for [Func.Reset].
type Func struct {
	Name      string
	Signature *Signature
	Pointer   Type
	Module    *Module // nil unless a system linker will see the code; Reset keeps it
	Debug     *Debug  // nil unless debug information is wanted
	// Restricted has bit i set if bytes that are reached through parameter i, and
	// that change while the function runs, are reached in no other way.
	Restricted uint64
	// Entries is how often a profile saw the function called, or 0.
	Entries float32
	Memory  Memory
	Frame   FramePlan

	// These three are indexed by Value. Appending a value may move Insts, so a
	// pointer from Inst does not outlive the next new value or constant.
	Insts []Inst
	Pos   []Pos
	Home  []Block // the block that a value stands in; NoBlock if it is floating

	Blocks     []BlockData
	Edges      []EdgeData
	Vars       []Type
	Slots      []SlotData
	Vectors    []Vector
	Signatures []*Signature // of calls

	InlinedCalls []InlinedCall // by CallSite, from 1; each comes after the one that it lies in
	Origins      []Origin      // by Pos, from FirstInlinedPos

	operands []Value  // of variadic instructions
	cases    []uint32 // of switches
	floating internTable
	vectorAt map[Vector]uint64

	// The lists of blocks and edges lie in these. They outlast Reset, as the lists do.
	valueLists dense.Arena[Value]
	edgeLists  dense.Arena[Edge]

	graphVersion uint64
	dominators   Dominators
}

// BlockData is a basic block. One without instructions has been removed, or not yet filled.
type BlockData struct {
	Params []Value
	Insts  []Value // the last is the terminator
	Preds  []Edge
	Succs  []Edge
	Weight float32 // executions per call of the function
	Cold   bool    // the front end expects it to run rarely
}

// EdgeData is a control-flow edge. Several edges may join the same two blocks.
type EdgeData struct {
	From, To Block
	Args     []Value // one for each parameter of To
	Weight   float32 // traversals per call of the function
	// Odds is the share of the runs of From that a profile saw take this edge, or 0
	// if that is unknown. A pass that copies a branch copies the odds of its edges.
	Odds float32

	predIndex int32 // where it stands in the Preds of To
}

// SlotData is a piece of the stack frame. Its first contents are unspecified.
type SlotData struct {
	Size, Align int32 // Align is a power of two
	Name        string
	Demoted     bool // it holds a variable that was too costly to put in SSA form
}

// Vector is the bytes of a 128-bit constant, lane 0 first. A wider constant repeats them.
type Vector [16]byte

// Reset empties f and gives it an entry block, keeping its storage.
func (f *Func) Reset(name string, signature *Signature, pointer Type) {
	f.Name, f.Signature, f.Pointer, f.Debug = name, signature, pointer, nil
	f.Insts = append(f.Insts[:0], Inst{})
	f.Pos = append(f.Pos[:0], 0)
	f.Home = append(f.Home[:0], NoBlock)
	f.Blocks, f.Edges = f.Blocks[:0], f.Edges[:0]
	f.Vars, f.Slots = f.Vars[:0], f.Slots[:0]
	f.Vectors, f.Signatures = f.Vectors[:0], f.Signatures[:0]
	f.operands, f.cases = f.operands[:0], f.cases[:0]
	f.Restricted, f.Entries, f.InlinedCalls, f.Origins = 0, 0, f.InlinedCalls[:0], f.Origins[:0]
	f.Memory, f.Frame = Memory{}, FramePlan{}
	f.floating.reset()
	clear(f.vectorAt)

	f.NewBlock()
	for _, t := range signature.Params {
		f.AddParam(Entry, t)
	}
}

// Reserve makes room for n more values, which saves copying the tables of a large function as they grow.
func (f *Func) Reserve(n int) {
	f.Insts, f.Pos, f.Home = slices.Grow(f.Insts, n), slices.Grow(f.Pos, n), slices.Grow(f.Home, n)
}

// ReserveBlocks makes room for n more blocks, with the edges and lists that short ones have.
func (f *Func) ReserveBlocks(n int) {
	const valuesPerBlock, edgesPerBlock = 20, 4 // in lists, which leave their old places behind as they grow
	f.Blocks, f.Edges = slices.Grow(f.Blocks, n), slices.Grow(f.Edges, n)
	f.valueLists.Reserve(valuesPerBlock * n)
	f.edgeLists.Reserve(edgesPerBlock * n)
}

// GrowList makes room for n more values in a list of one of f's blocks or edges.
func (f *Func) GrowList(list *[]Value, n int) { f.valueLists.Grow(list, n) }

// IsRestricted reports whether parameter i is among the Restricted ones.
func (f *Func) IsRestricted(i int) bool { return f.Restricted>>i&1 != 0 }

// Inst returns the instruction that computes v.
func (f *Func) Inst(v Value) *Inst { return &f.Insts[v] }

// Type returns the type of v.
func (f *Func) Type(v Value) Type { return f.Insts[v].Type }

// Block returns the data of b. The pointer does not outlive the next new block.
func (f *Func) Block(b Block) *BlockData { return &f.Blocks[b] }

// Edge returns the data of e. The pointer does not outlive the next new edge.
func (f *Func) Edge(e Edge) *EdgeData { return &f.Edges[e] }

// Terminator returns the last instruction of b.
func (f *Func) Terminator(b Block) Value {
	insts := f.Blocks[b].Insts
	return insts[len(insts)-1]
}

// HasOdds reports whether a profile says how b's runs divide among its successors.
func (f *Func) HasOdds(b Block) bool {
	succs := f.Blocks[b].Succs
	return len(succs) > 1 && !slices.ContainsFunc(succs, func(e Edge) bool { return f.Edges[e].Odds == 0 })
}

// Args returns the operands of v, for reading and writing. The absent index of
// a load or store is NoValue.
func (f *Func) Args(v Value) []Value {
	in := &f.Insts[v]
	form := opInfos[in.Op].Form
	if form == FormList {
		return f.operands[in.Args[0]:in.Args[1]]
	}
	return in.Args[:formArity[form]]
}

// NewValue adds an instruction whose home is b. The caller puts it into b's list.
func (f *Func) NewValue(in Inst, b Block, pos Pos) Value {
	if len(f.Insts) == cap(f.Insts) {
		f.Reserve(len(f.Insts)) // append alone grows large tables by a quarter, and copies more
	}
	f.Insts = append(f.Insts, in)
	f.Pos = append(f.Pos, pos)
	f.Home = append(f.Home, b)
	return Value(len(f.Insts) - 1)
}

// NewList stores the operands of a variadic instruction, and returns its Args.
func (f *Func) NewList(parts ...[]Value) [3]Value {
	start := len(f.operands)
	for _, part := range parts {
		f.operands = append(f.operands, part...)
	}
	return [3]Value{Value(start), Value(len(f.operands))}
}

// CallImm returns the immediate of a call.
func (f *Func) CallImm(callee Symbol, signature *Signature) uint64 {
	f.Signatures = append(f.Signatures, signature)
	return uint64(len(f.Signatures)-1)<<32 | uint64(callee)
}

// CallSignature returns the signature of an OpCall, OpCallIndirect or OpIntrinsic.
func (f *Func) CallSignature(call Value) *Signature { return f.Signatures[f.Insts[call].Imm>>32] }

// CasesImm stores a switch's table of successor numbers, and returns its immediate.
func (f *Func) CasesImm(cases []uint32) uint64 {
	start := len(f.cases)
	f.cases = append(f.cases, cases...)
	return uint64(len(f.cases))<<32 | uint64(start)
}

// Cases returns a switch's table of successor numbers, for reading and writing.
func (f *Func) Cases(v Value) []uint32 {
	imm := f.Insts[v].Imm
	return f.cases[uint32(imm) : imm>>32]
}

// NewVar adds a variable.
func (f *Func) NewVar(t Type) Var {
	f.Vars = append(f.Vars, t)
	return Var(len(f.Vars) - 1)
}

// NewSlot adds a stack slot.
func (f *Func) NewSlot(slot SlotData) Slot {
	f.Slots = append(f.Slots, slot)
	return Slot(len(f.Slots) - 1)
}

// NewBlock adds an empty block.
func (f *Func) NewBlock() Block {
	b := dense.Extend(&f.Blocks)
	*b = BlockData{Params: b.Params[:0], Insts: b.Insts[:0], Preds: b.Preds[:0], Succs: b.Succs[:0], Weight: 1}
	f.graphVersion++
	return Block(len(f.Blocks) - 1)
}

// AddParam adds a parameter to b. The caller adds an argument to each edge into b.
func (f *Func) AddParam(b Block, t Type) Value {
	v := f.NewValue(Inst{Op: OpParam, Type: t}, b, 0)
	params := &f.Blocks[b].Params
	f.GrowList(params, 1)
	*params = append(*params, v)
	return v
}

// Replace makes old another name for v, which must dominate old's uses. The
// pass drops old from its block, and resolves every operand before it ends.
func (f *Func) Replace(old, v Value) {
	f.Insts[old] = Inst{Op: OpAlias, Type: f.Insts[old].Type, Args: [3]Value{v}}
}

// Resolve returns the value that v stands for after any replacements.
func (f *Func) Resolve(v Value) Value {
	if f.Insts[v].Op != OpAlias {
		return v
	}
	return f.resolveChain(v)
}

func (f *Func) resolveChain(v Value) Value {
	end := v
	for f.Insts[end].Op == OpAlias {
		end = f.Insts[end].Args[0]
	}
	for v != end {
		link := &f.Insts[v].Args[0]
		v, *link = *link, end
	}
	return end
}
