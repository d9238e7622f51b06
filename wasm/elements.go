package wasm

import (
	"sync/atomic"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// elementImage is a module's active element segments as table entries, for an
// instance whose address and first funcref are 0. Adding those is quicker than describing each function.
type elementImage struct {
	wanted  atomic.Bool // a module that is instantiated only once does without
	current atomic.Pointer[segmentEntries]
}

type segmentEntries struct {
	moves    uint32    // of the program, when its addresses were taken
	segments [][]entry // nil for one that has anything but functions, or is not for a table of the module's own
}

// elementEntries returns the entries of each segment, or nil.
func (c *code) elementEntries() [][]entry {
	image, m, moves := &c.elements, c.module, c.program.Moves()
	if !image.wanted.Load() {
		image.wanted.Store(len(m.Elements) > 0)
		return nil
	}
	if current := image.current.Load(); current != nil && current.moves == moves {
		return current.segments
	}
	current := &segmentEntries{moves, make([][]entry, len(m.Elements))}
	for i := range m.Elements {
		if segment := &m.Elements[i]; segment.Mode == module.Active && !m.IsImported(module.KindTable, segment.Table) {
			current.segments[i] = c.describeAll(segment.Items)
		}
	}
	image.current.Store(current)
	return current.segments
}

func (c *code) describeAll(items []module.ConstExpr) []entry {
	origin, entries := Instance{code: c}, make([]entry, len(items))
	for i := range items {
		if items[i].Op != module.RefFunc {
			return nil
		}
		origin.describe(items[i].Index, c.layout.Open, &entries[i])
	}
	return entries
}

// relocate sets elements of one of the instance's own tables, from start on, to entries of its module's image.
func (in *Instance) relocate(table *Table, start uint64, entries []entry) error {
	if !within(start, uint64(len(entries)), table.Size()) {
		return TrapTableBounds
	}
	var keyBase uint64
	if table.isOpen() {
		keyBase = in.address
	}
	words, address, firstRef := table.span(start, uint64(len(entries))), in.address, in.firstRef
	for i := range entries {
		from, to := &entries[i], (*entry)(words[i*entryWords:])
		to[entryKey], to[entryCode], to[entryContext], to[entryRef] = keyBase+from[entryKey], from[entryCode], address, firstRef+from[entryRef]
	}
	return nil
}
