package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// resolveAll replaces each value in a list by the one that it stands for.
func resolveAll(f *ssa.Func, values []ssa.Value) {
	for i, v := range values {
		values[i] = f.Resolve(v)
	}
}

// removeParams removes the parameters of b that are doomed, with their
// arguments, and returns how many there were.
func removeParams(f *ssa.Func, b ssa.Block, doomed func(param ssa.Value) bool) int {
	block := f.Block(b)
	first := slices.IndexFunc(block.Params, doomed)
	if first < 0 {
		return 0
	}
	for _, e := range block.Preds {
		edge := f.Edge(e)
		kept := edge.Args[:first]
		for i := first + 1; i < len(block.Params); i++ {
			if !doomed(block.Params[i]) {
				kept = append(kept, edge.Args[i])
			}
		}
		edge.Args = kept
	}
	before := len(block.Params)
	block.Params = slices.DeleteFunc(block.Params, doomed)
	return before - len(block.Params)
}

// resolveFunc resolves every operand and edge argument.
func resolveFunc(f *ssa.Func) {
	for b := range f.Blocks {
		for _, v := range f.Blocks[b].Insts {
			resolveAll(f, f.Args(v))
		}
		resolveEdges(f, ssa.Block(b))
	}
}

// resolveEdges resolves the arguments of the edges out of b.
func resolveEdges(f *ssa.Func, b ssa.Block) {
	for _, e := range f.Block(b).Succs {
		resolveAll(f, f.Edge(e).Args)
	}
}

// findEscapes finds the blocks that have a value which another block uses.
func findEscapes(f *ssa.Func, escapes *dense.Bits) {
	escapes.Reset(len(f.Blocks))
	note := func(user ssa.Block, values []ssa.Value) {
		for _, v := range values {
			if home := f.Home[v]; home != user && home != ssa.NoBlock {
				escapes.Add(int(home))
			}
		}
	}
	for b := range ssa.Block(len(f.Blocks)) {
		for _, v := range f.Block(b).Insts {
			note(b, f.Args(v))
		}
		for _, e := range f.Block(b).Succs {
			note(b, f.Edge(e).Args)
		}
	}
}

func isAlias(f *ssa.Func) func(ssa.Value) bool {
	return func(v ssa.Value) bool { return f.Inst(v).Op == ssa.OpAlias }
}

// takenEdge returns the edge that the branch or switch ending b takes when its operand is x.
func takenEdge(f *ssa.Func, b ssa.Block, x uint64) ssa.Edge {
	terminator, succs := f.Terminator(b), f.Block(b).Succs
	if f.Inst(terminator).Op == ssa.OpBranch {
		return succs[boolBit(x == 0)]
	}
	if cases := f.Cases(terminator); x < uint64(len(cases)) {
		return succs[cases[x]]
	}
	return succs[0]
}

func boolBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func signBit(t ssa.Type) uint64 { return 1 << (t.Bits() - 1) }

// operation returns an instruction without flags or an immediate.
func operation(op ssa.Op, t ssa.Type, x, y ssa.Value) ssa.Inst {
	return ssa.Inst{Op: op, Type: t, Args: [3]ssa.Value{x, y}}
}

func comparison(cond ssa.Cond, x, y ssa.Value) ssa.Inst {
	return ssa.Inst{Op: ssa.OpCmp, Type: ssa.I32, Args: [3]ssa.Value{x, y}, Imm: uint64(cond)}
}

func signExtension(t, part ssa.Type, x ssa.Value) ssa.Inst {
	return ssa.Inst{Op: ssa.OpSExtLow, Type: t, Part: part, Args: [3]ssa.Value{x}}
}

// rewriter makes a block's list of instructions anew, so that a pass can drop
// some and insert others as it goes.
type rewriter struct {
	f      *ssa.Func
	block  ssa.Block
	pos    ssa.Pos   // given to new instructions
	origin ssa.Value // what they are made for, if anything
	list   []ssa.Value
}

// at says that the next new instructions are made for v.
func (r *rewriter) at(v ssa.Value) { r.pos, r.origin = r.f.Pos[v], v }

// begin starts an empty list for b, and returns the old one.
func (r *rewriter) begin(b ssa.Block) []ssa.Value {
	r.block, r.origin, r.list = b, ssa.NoValue, r.list[:0]
	return r.f.Block(b).Insts
}

func (r *rewriter) keep(v ssa.Value) { r.list = append(r.list, v) }

func (r *rewriter) insert(in ssa.Inst) ssa.Value {
	v := r.f.NewValue(in, r.block, r.pos)
	if r.f.Debug != nil && r.origin != ssa.NoValue && r.f.Pos[r.origin] == r.pos {
		r.f.Inherit(v, r.origin)
	}
	r.keep(v)
	return v
}

// end gives the block its new list.
func (r *rewriter) end() {
	block := r.f.Block(r.block)
	block.Insts = append(block.Insts[:0], r.list...)
}

// setOperands gives a copy of an instruction operands of its own.
func setOperands(f *ssa.Func, in *ssa.Inst, operands []ssa.Value) {
	if in.Op.Info().Form == ssa.FormList {
		in.Args = f.NewList(operands)
	} else {
		copy(in.Args[:], operands)
	}
}

// appendInst adds an instruction to a block that has no terminator yet.
func appendInst(f *ssa.Func, b ssa.Block, in ssa.Inst, pos ssa.Pos) ssa.Value {
	v := f.NewValue(in, b, pos)
	f.Block(b).Insts = append(f.Block(b).Insts, v)
	return v
}

// appendBeforeEnd puts v in front of b's terminator. The caller takes it out of any block it was in.
func appendBeforeEnd(f *ssa.Func, b ssa.Block, v ssa.Value) {
	block := f.Block(b)
	block.Insts = slices.Insert(block.Insts, len(block.Insts)-1, v)
	f.Home[v] = b
}

// unlist takes v out of its block.
func unlist(f *ssa.Func, v ssa.Value) {
	block := f.Block(f.Home[v])
	block.Insts = slices.DeleteFunc(block.Insts, func(other ssa.Value) bool { return other == v })
}
