package codegen

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A function's constants and jump tables follow its code.

type jumpTable struct {
	label Label
	block *mach.Block
}

// RefTableEntry is a signed 32-bit distance, which every target's Patch must know.
const RefTableEntry RefKind = 0

// ConstLabel returns the label of a constant's bytes, which are aligned to their size, up to 16, unless the code is frugal.
func (e *Emitter) ConstLabel(loc mach.Loc) Label { return e.labelIn(&e.constLabels[loc.Index()]) }

// TableLabel returns the label of the current switch's table: for each case, the
// signed 32-bit distance from the table to its code.
func (e *Emitter) TableLabel() Label {
	label := &e.tableLabels[e.Func.Edges[e.block.Succs.Start].From] // copies of the switch share it
	if *label == 0 {
		e.tables = append(e.tables, jumpTable{e.labelIn(label), e.block})
	}
	return *label
}

// emitData appends the constants, the widest first, and the jump tables.
func (e *Emitter) emitData() {
	aligned := false
	align := func() {
		if !aligned {
			e.Align(e.alignment())
			e.Listing.alignData(e.alignment())
			aligned = true
		}
	}
	for _, size := range [...]int{32, 16, 8} {
		for i, label := range e.constLabels {
			if value := &e.Func.Consts[i]; label != 0 && mach.SpillSize(value.Type) == size {
				align()
				e.bind(label)
				e.Bytes = append(e.Bytes, value.Bits[:min(size, len(value.Bits))]...)
				if value.Type == ssa.V256 {
					e.Bytes = append(e.Bytes, value.Bits[:]...)
				}
				e.Listing.addData(label, e.Bytes[len(e.Bytes)-size:])
			}
		}
	}
	for _, table := range e.tables {
		align()
		e.bind(table.label)
		e.Listing.addData(table.label, nil)
		e.block = table.block
		for _, successor := range e.source.Cases(e.source.Terminator(table.block.Source)) {
			e.Listing.addTarget(e.Successor(int(successor)))
			e.Refer(RefTableEntry, e.Successor(int(successor)), table.label)
			e.Bytes = binary.LittleEndian.AppendUint32(e.Bytes, 0)
		}
	}
}
