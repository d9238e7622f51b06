package validate

import (
	"slices"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// immediates checks the immediates of an instruction with a fixed signature.
func (v *FuncValidator) immediates(info *module.OpInfo) {
	in := &v.in
	switch info.Imm {
	case module.ImmMemArg, module.ImmMemArgLane:
		v.memory(in.Index)
		if in.Align > info.NaturalAlign() {
			v.fail("alignment must not be larger than natural")
		}
		if info.Imm == module.ImmMemArgLane {
			v.lane(in.Lane, info.Lanes)
		}
	case module.ImmLane:
		v.lane(in.Lane, info.Lanes)
	case module.ImmShuffle:
		v.lane(slices.Max(in.Bytes[:]), 2*info.Lanes)
	case module.ImmFunc:
		if v.exists("function", in.Index, len(v.m.Funcs)) && !v.context.Referenced(in.Index) {
			v.fail("undeclared function reference %d", in.Index)
		}
	case module.ImmMemory:
		v.memory(in.Index)
	case module.ImmMemories:
		v.memory(max(in.Index, in.Index2))
	case module.ImmData:
		v.dataSegment(in.Index)
	case module.ImmDataMemory:
		v.memory(in.Index2)
		v.dataSegment(in.Index)
	case module.ImmTable:
		v.tableElem(in.Index)
	case module.ImmTables:
		want := v.tableElem(in.Index)
		v.expect(v.tableElem(in.Index2), want)
	case module.ImmElem:
		v.segmentElem(in.Index)
	case module.ImmElemTable:
		want := v.tableElem(in.Index2)
		v.expect(v.segmentElem(in.Index), want)
	}
}

// exists checks an index into a space of count things.
func (v *FuncValidator) exists(what string, index uint32, count int) bool {
	if index >= uint32(count) {
		v.fail("unknown %s %d", what, index)
		return false
	}
	return true
}

func (v *FuncValidator) memory(index uint32) { v.exists("memory", index, len(v.m.Memories)) }

func (v *FuncValidator) lane(lane, count uint8) {
	if lane >= count {
		v.fail("invalid lane index %d", lane)
	}
}

func (v *FuncValidator) dataSegment(index uint32) {
	if !v.m.HasDataCount {
		v.reader.Fail(v.in.Offset, "data count section required")
	}
	v.exists("data segment", index, len(v.m.Data))
}

// tableElem returns the type of a table's elements.
func (v *FuncValidator) tableElem(index uint32) module.ValType {
	if !v.exists("table", index, len(v.m.Tables)) {
		return unknown
	}
	return v.m.Tables[index].Elem
}

// segmentElem returns the type of an element segment's items.
func (v *FuncValidator) segmentElem(index uint32) module.ValType {
	if !v.exists("elem segment", index, len(v.m.Elements)) {
		return unknown
	}
	return v.m.Elements[index].Type
}
