package ssa

import (
	"maps"

	"github.com/honejit/hone/internal/dense"
)

// Clone returns a copy of f, with the same handles, whose lists share two allocations.
func (f *Func) Clone() *Func {
	clone := &Func{Module: f.Module, Blocks: make([]BlockData, len(f.Blocks)), Edges: make([]EdgeData, len(f.Edges))}
	values, edges := 0, 0
	for i := range f.Blocks {
		block := &f.Blocks[i]
		values, edges = values+len(block.Params)+len(block.Insts), edges+len(block.Preds)+len(block.Succs)
	}
	for i := range f.Edges {
		values += len(f.Edges[i].Args)
	}
	clone.valueLists.Reserve(values)
	clone.edgeLists.Reserve(edges)
	clone.CopyFrom(f)
	return clone
}

// CopyFrom makes f a copy of other, with the same handles, in f's own storage.
func (f *Func) CopyFrom(other *Func) {
	f.Name, f.Signature, f.Pointer, f.Frame = other.Name, other.Signature, other.Pointer, FramePlan{}
	f.graphVersion++
	f.Insts = append(f.Insts[:0], other.Insts...)
	f.Pos = append(f.Pos[:0], other.Pos...)
	f.Home = append(f.Home[:0], other.Home...)
	f.Vars = append(f.Vars[:0], other.Vars...)
	f.Slots = append(f.Slots[:0], other.Slots...)
	f.Vectors = append(f.Vectors[:0], other.Vectors...)
	f.Signatures = append(f.Signatures[:0], other.Signatures...)
	f.Restricted, f.Entries, f.Memory = other.Restricted, other.Entries, other.Memory
	f.InlinedCalls = append(f.InlinedCalls[:0], other.InlinedCalls...)
	f.Origins = append(f.Origins[:0], other.Origins...)
	f.operands = append(f.operands[:0], other.operands...)
	f.cases = append(f.cases[:0], other.cases...)
	f.floating.entries = append(f.floating.entries[:0], other.floating.entries...)
	f.floating.members = append(f.floating.members[:0], other.floating.members...)
	f.vectorAt = maps.Clone(other.vectorAt)
	f.Debug = other.Debug.clone()

	f.Blocks, f.Edges = f.Blocks[:0], f.Edges[:0]
	for _, block := range other.Blocks {
		b := dense.Extend(&f.Blocks)
		block.Params, block.Insts = f.valueLists.Replace(b.Params, block.Params), f.valueLists.Replace(b.Insts, block.Insts)
		block.Preds, block.Succs = f.edgeLists.Replace(b.Preds, block.Preds), f.edgeLists.Replace(b.Succs, block.Succs)
		*b = block
	}
	for _, edge := range other.Edges {
		e := dense.Extend(&f.Edges)
		edge.Args = f.valueLists.Replace(e.Args, edge.Args)
		*e = edge
	}
}
