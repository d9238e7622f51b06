package wasm

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

// maxTableElements bounds all the tables of one instance together.
const maxTableElements = 10_000_000

const (
	entryWords   = layout.EntrySize / layout.Word
	entryKey     = layout.EntryKey / layout.Word
	entryContext = layout.EntryContext / layout.Word
	entryCode    = layout.EntryCode / layout.Word
	entryRef     = layout.EntryRef / layout.Word
)

// entry is a table entry of package layout.
type entry [entryWords]uint64

// Table is a table of references. Its methods wait for a call that another
// goroutine is running in an instance that has it.
type Table struct {
	owner   *Instance
	typ     TableType
	size    atomic.Uint64
	extent  cells
	entries cells // with room to grow
}

// NewTable makes a table of nulls for instances to import.
func NewTable(t TableType) (*Table, error) {
	if !module.ValType(t.Elem).IsRef() {
		return nil, fmt.Errorf("a table holds references, not %v", t.Elem)
	}
	if err := t.check(math.MaxUint32); err != nil {
		return nil, err
	}
	table := &Table{owner: newInstance(nil), typ: t, extent: newCells(extentWords)}
	table.owner.tables = []*Table{table}
	if err := table.grow(t.Min); err != nil {
		return nil, err
	}
	return table, nil
}

// Size returns the number of elements.
func (t *Table) Size() uint64 { return t.size.Load() }

// Type returns the table's type, whose minimum is its present size.
func (t *Table) Type() TableType {
	typ := t.typ
	typ.Min = t.Size()
	return typ
}

func (t *Table) externType() ExternType {
	if t == nil {
		return nil
	}
	return t.Type()
}

func (t *Table) home() *Instance { return t.owner }

// Get returns an element.
func (t *Table) Get(index uint64) (v Value, err error) {
	err = t.owner.locked(context.Background(), func() error {
		if index >= t.Size() {
			return ErrOutOfBounds
		}
		v = t.owner.decode(t.entry(index)[entryRef:], t.typ.Elem)[0]
		return nil
	})
	return v, err
}

// Set replaces an element.
func (t *Table) Set(index uint64, v Value) error {
	return t.withRef(v, func(ref uint64) error {
		if index >= t.Size() {
			return ErrOutOfBounds
		}
		t.describe(t.owner, ref, t.entry(index))
		return nil
	})
}

// Grow adds count copies of v, and returns how many elements there were.
func (t *Table) Grow(count uint64, v Value) (old uint64, err error) {
	err = t.withRef(v, func(ref uint64) error {
		old, err = t.extend(count, ref)
		return err
	})
	return old, err
}

func (t *Table) withRef(v Value, use func(ref uint64) error) error {
	ctx := context.Background()
	return t.owner.locked(ctx, func() error {
		var ref [1]uint64
		if err := t.owner.encode(ctx, ref[:], []ValueType{t.typ.Elem}, v); err != nil {
			return err
		}
		return use(ref[0])
	})
}

func (t *Table) span(start, count uint64) []uint64 {
	return t.entries.words[start*entryWords:][:count*entryWords]
}

func (t *Table) entry(index uint64) *entry { return (*entry)(t.span(index, 1)) }

// describe makes the entry for a reference, which is most likely one of user's own.
func (t *Table) describe(user *Instance, ref uint64, e *entry) {
	if ref == 0 || t.typ.Elem != TypeFuncRef {
		*e = entry{entryRef: ref}
		return
	}
	user.ownerOf(ref).describe(uint32(ref&funcIndexMask), t.isOpen(), e)
}

func (t *Table) isOpen() bool { return t.owner.code == nil || t.owner.code.layout.Open }

// initialize sets elements, from start on, to the items of one of user's segments.
func (t *Table) initialize(user *Instance, start uint64, items []module.ConstExpr) {
	open, words := t.isOpen(), t.span(start, uint64(len(items)))
	for i := range items {
		if item, e := &items[i], (*entry)(words[i*entryWords:]); item.Op == module.RefFunc {
			user.describe(item.Index, open, e)
		} else {
			t.describe(user, user.evaluate(item)[0], e)
		}
	}
}

// describe makes the entry for a function, with the key of an open module or of a closed one.
func (in *Instance) describe(index uint32, open bool, e *entry) {
	c := in.code
	typeIndex := c.module.Funcs[index].Type
	key := c.layout.Key(typeIndex)
	if open {
		key = in.address + uint64(c.layout.TypeID(typeIndex))
	}
	e[entryKey] = key
	e[entryCode] = c.program.Address(ssa.Symbol(index))
	e[entryContext] = in.address
	e[entryRef] = in.firstRef + uint64(index)
}

// grow adds count nulls.
func (t *Table) grow(count uint64) error {
	old, room := t.Size(), t.owner.tableRoom
	if t.typ.HasMax {
		room = min(room, t.typ.Max-old)
	}
	if count > room {
		return fmt.Errorf("%d more table elements, with room for %d: %w", count, room, ErrLimit)
	}
	if size := old + count; size*entryWords > uint64(len(t.entries.words)) {
		larger := newCells(int(max(size, min(2*old, old+room)) * entryWords))
		copy(larger.words, t.entries.words)
		t.entries = larger
	}
	t.owner.tableRoom -= count
	t.extent.setExtent(t.entries.address, t.size.Add(count))
	return nil
}

// extend adds count copies of a reference, and returns the old size.
func (t *Table) extend(count, ref uint64) (uint64, error) {
	old := t.Size()
	if err := t.grow(count); err != nil || ref == 0 {
		return old, err
	}
	return old, t.fill(context.Background(), old, count, ref)
}

func (t *Table) fill(ctx context.Context, start, count, ref uint64) error {
	if !within(start, count, t.Size()) {
		return TrapTableBounds
	}
	var e entry
	t.describe(t.owner, ref, &e)
	return fill(ctx, t.span(start, count), e[:]...)
}
