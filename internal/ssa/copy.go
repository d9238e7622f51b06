package ssa

import (
	"maps"

	"github.com/honejit/hone/internal/dense"
)

// Clone returns a copy of f, with the same handles, whose lists share a few allocations.
func (f *Func) Clone() *Func {
	clone := &Func{Module: f.Module, Blocks: make([]BlockData, len(f.Blocks)), Edges: make([]EdgeData, len(f.Edges))}
	var values dense.Arena[Value]
	var edges dense.Arena[Edge]
	for i := range f.Blocks {
		from := &f.Blocks[i]
		clone.Blocks[i] = BlockData{
			Params: values.Alloc(len(from.Params)), Insts: values.Alloc(len(from.Insts)),
			Preds: edges.Alloc(len(from.Preds)), Succs: edges.Alloc(len(from.Succs)),
		}
	}
	for i := range f.Edges {
		clone.Edges[i].Args = values.Alloc(len(f.Edges[i].Args))
	}
	clone.CopyFrom(f)
	return clone
}

// CopyFrom makes f a copy of other, with the same handles, in f's own storage.
func (f *Func) CopyFrom(other *Func) {
	f.Reset(other.Name, other.Signature, other.Pointer)
	f.Insts = append(f.Insts[:0], other.Insts...)
	f.Pos = append(f.Pos[:0], other.Pos...)
	f.Home = append(f.Home[:0], other.Home...)
	f.Vars = append(f.Vars, other.Vars...)
	f.Slots = append(f.Slots, other.Slots...)
	f.Vectors = append(f.Vectors, other.Vectors...)
	f.Signatures = append(f.Signatures, other.Signatures...)
	f.Restricted, f.Entries, f.Memory = other.Restricted, other.Entries, other.Memory
	f.InlinedCalls = append(f.InlinedCalls, other.InlinedCalls...)
	f.Origins = append(f.Origins, other.Origins...)
	f.operands = append(f.operands, other.operands...)
	f.cases = append(f.cases, other.cases...)
	f.floating.entries = append(f.floating.entries[:0], other.floating.entries...)
	f.floating.members = append(f.floating.members, other.floating.members...)
	f.vectorAt = maps.Clone(other.vectorAt)
	f.Debug = other.Debug.clone()

	f.Blocks = f.Blocks[:0]
	for _, block := range other.Blocks {
		b := dense.Extend(&f.Blocks)
		block.Params, block.Insts = append(b.Params[:0], block.Params...), append(b.Insts[:0], block.Insts...)
		block.Preds, block.Succs = append(b.Preds[:0], block.Preds...), append(b.Succs[:0], block.Succs...)
		*b = block
	}
	for _, edge := range other.Edges {
		e := dense.Extend(&f.Edges)
		edge.Args = append(e.Args[:0], edge.Args...)
		*e = edge
	}
}
