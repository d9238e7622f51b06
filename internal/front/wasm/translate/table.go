package translate

import (
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

// extent returns the address of the extent of a table or memory. Its place in
// the context holds the extent itself, or its address if it is imported.
func (t *translator) extent(place int32, imported bool, limits module.Limits, region ssa.Region) ssa.Address {
	if layout.IsFixed(limits) {
		region = regionFixed
	}
	if imported {
		return contextField(t.fixed(place), 0, region)
	}
	return contextField(t.context, place, region)
}

func (t *translator) tableExtent(table uint32) ssa.Address {
	imported := t.m.IsImported(module.KindTable, table)
	return t.extent(t.unit.Layout.Tables[table].Extent, imported, t.m.Tables[table].Limits, regionTableExtents)
}

func (t *translator) tableLength(table uint32) ssa.Value {
	if limits := t.m.Tables[table].Limits; layout.IsFixed(limits) {
		return t.i32(uint32(limits.Min))
	}
	return t.Load(ssa.I32, shifted(t.tableExtent(table), layout.ExtentLength))
}

// entry checks an index and returns the address of its entry. No table is so
// large that the entry's offset overflows.
func (t *translator) entry(table uint32, index ssa.Value, trap ssa.TrapCode) ssa.Address {
	t.TrapIf(t.Compare(ssa.UGe, index, t.tableLength(table)), trap)
	at := field(t.context, t.unit.Layout.Tables[table].Inline, regionEntries)
	if at.Offset == 0 {
		at.Base = t.Load(t.pointer, shifted(t.tableExtent(table), layout.ExtentBase))
	}
	at.Index = t.Binary(ssa.OpShl, index, t.i32(layout.EntryShift))
	return at
}

func (t *translator) tableSize(*rule) { t.push(t.tableLength(t.in.Index)) }

func (t *translator) tableGet(*rule) {
	t.push(t.Load(reference, shifted(t.entry(t.in.Index, t.pop(), ssa.TrapTableBounds), layout.EntryRef)))
}

// tableSet leaves a funcref to Go, which knows how to make its entry.
func (t *translator) tableSet(r *rule) {
	if t.m.Tables[t.in.Index].Elem == module.FuncRef {
		t.service(r)
		return
	}
	ref := t.pop()
	t.Store(shifted(t.entry(t.in.Index, t.pop(), ssa.TrapTableBounds), layout.EntryRef), ref)
}
