// Package layout holds what a module's generated code and its runtime must
// agree on: the instance context, table entries, and the calls into Go.
//
// Everything is made of 8-byte words on every target, and every place is an offset
// in bytes. A 32-bit address is the low half of its word, which comes first.
package layout

import (
	"encoding/binary"
	"slices"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// Word is the size of a word in bytes. A v128 takes two, any other value one.
const Word = 8

// Words returns how many words hold values of the given types.
func Words[T ~uint32](types ...T) int {
	n := len(types)
	for _, t := range types {
		if module.ValType(t) == module.V128 {
			n++
		}
	}
	return n
}

// An extent says where a memory's bytes or a table's entries are now. It lies
// in the context of the instance that defines them, and importers hold its address.
const (
	ExtentBase   = 0 * Word
	ExtentLength = 1 * Word // in bytes or entries
	ExtentSize   = 2 * Word
)

// An entry is a table's element, or an imported function. A null element and an
// imported host function are all zeros, and an externref has only EntryRef.
const (
	// EntryKey is what call_indirect compares. In an open module it is the address
	// of the function's type ID in its own context, so that one compare shows that
	// the element is not null, has the right type and is of the same instance.
	EntryKey     = 0 * Word
	EntryCode    = 1 * Word
	EntryContext = 2 * Word
	EntryRef     = 3 * Word // the element as a value
	EntryShift   = 5
	EntrySize    = 1 << EntryShift
)

// FuncRefBits is the width of the function index in a funcref. The bits above
// it number the instance, from 1, so that only null is zero.
const FuncRefBits = 22

// The fields that start every context.
const (
	// Memory is the extent of a defined memory. Of an imported one it has only
	// the base, which is kept for code with guard pages.
	Memory       = 0
	MemoryExtent = Memory + ExtentSize // the address of an imported memory's extent, or else of the one above
	FirstFuncRef = MemoryExtent + Word // the funcref of function 0
	Callee       = FirstFuncRef + Word // the address of the entry that a crossing thunk is to call
	headerSize   = Callee + Word
)

// The length and the size of the table that [SetLastIndexes] fills.
const (
	NumLastIndexes  = 256
	LastIndexesSize = 4 * NumLastIndexes
)

// SetLastIndexes fills a table whose 32-bit entry n is the last index at which
// n+1 bytes fit in a memory. With it, a bounds check is one comparison.
func SetLastIndexes(table []uint64, length uint64) {
	for i := range table {
		last := length - uint64(2*i+1)
		table[i] = last | (last-1)<<32
	}
}

// maxInlineEntries bounds the table entries that lie in the context itself.
const maxInlineEntries = 1 << 16

// Context is the layout of a module's instances.
type Context struct {
	Size int32

	// Open says that funcrefs can enter or leave an instance. If they cannot, its
	// tables hold only its own functions, and their keys are small constants.
	Open bool

	// Globals has the place of each global's value; if it is imported and
	// mutable, of the value's address.
	Globals []int32
	Tables  []Table

	// LastIndexes is the place of the table that [SetLastIndexes] fills, or 0 if there is none.
	LastIndexes int32

	// Canonical maps each type index to the first index of an equal type.
	Canonical []uint32

	typeIDs, imports int32
}

// Table is the layout of a table.
type Table struct {
	Extent int32 // the place of its extent; if it is imported, of the extent's address
	Inline int32 // the place of its entries if they are in the context, and else 0
}

// New lays out a module whose declarations are valid, for code that checks bounds itself or does not.
func New(m *module.Module, checksBounds bool) *Context {
	c := &Context{Size: headerSize, Open: isOpen(m), Canonical: canonicalTypes(m)}
	c.Globals = make([]int32, len(m.Globals))
	for i, global := range m.Globals {
		c.Globals[i] = c.reserve(Words(global.Type) * Word)
	}
	c.Tables = make([]Table, len(m.Tables))
	for i := range m.Tables {
		c.Tables[i].Extent = c.reserve(ExtentSize)
	}
	c.typeIDs = c.reserve(len(m.Types) * Word)
	if checksBounds && len(m.Memories) > 0 && !m.IsImported(module.KindMemory, 0) {
		if limits := m.Memories[0].Limits; limits.Min > 0 && !IsFixed(limits) {
			c.LastIndexes = c.reserve(LastIndexesSize)
		}
	}
	c.reserve(int(-c.Size & (EntrySize - 1))) // so that no entry spans two cache lines
	c.imports = c.reserve(int(m.Imported[module.KindFunc]) * EntrySize)
	room := uint64(maxInlineEntries)
	for i := m.Imported[module.KindTable]; i < m.Count(module.KindTable); i++ {
		if limits := m.Tables[i].Limits; IsFixed(limits) && limits.Min <= room {
			room -= limits.Min
			c.Tables[i].Inline = c.reserve(int(limits.Min) * EntrySize)
		}
	}
	return c
}

// IsFixed reports whether a table or memory always has its first size.
func IsFixed(limits module.Limits) bool { return limits.HasMax && limits.Min == limits.Max }

// TypeID returns the place of a word that equal types share across all modules.
func (c *Context) TypeID(typeIndex uint32) int32 {
	return c.typeIDs + int32(c.Canonical[typeIndex])*Word
}

// Key returns the EntryKey of a type in a module that is not open.
func (c *Context) Key(typeIndex uint32) uint64 { return uint64(c.Canonical[typeIndex]) + 1 }

// Import returns the place of an imported function's entry.
func (c *Context) Import(funcIndex uint32) int32 { return c.imports + int32(funcIndex)*EntrySize }

func (c *Context) reserve(size int) int32 {
	place := c.Size
	c.Size += int32(size)
	return place
}

// AppendType appends bytes that two types share only if they are equal.
func AppendType(key []byte, t *module.FuncType) []byte {
	for _, list := range [...][]module.ValType{t.Params, t.Results} {
		key = binary.AppendUvarint(key, uint64(len(list)))
		for _, valType := range list {
			key = binary.AppendUvarint(key, uint64(valType))
		}
	}
	return key
}

func canonicalTypes(m *module.Module) []uint32 {
	canonical := make([]uint32, len(m.Types))
	first := make(map[string]uint32, len(m.Types))
	var key []byte
	for i := range m.Types {
		key = AppendType(key[:0], &m.Types[i])
		index, known := first[string(key)]
		if !known {
			index = uint32(i)
			first[string(key)] = index
		}
		canonical[i] = index
	}
	return canonical
}

func isOpen(m *module.Module) bool {
	return slices.ContainsFunc(m.Imports, func(i module.Import) bool { return CarriesFuncRefs(m, i.Kind, i.Index) }) ||
		slices.ContainsFunc(m.Exports, func(e module.Export) bool { return CarriesFuncRefs(m, e.Kind, e.Index) })
}

// CarriesFuncRefs reports whether funcrefs can pass through an import or export.
func CarriesFuncRefs(m *module.Module, kind module.ExternKind, index uint32) bool {
	switch kind {
	case module.KindFunc:
		t := m.FuncType(index)
		return slices.Contains(t.Params, module.FuncRef) || slices.Contains(t.Results, module.FuncRef)
	case module.KindTable:
		return m.Tables[index].Elem == module.FuncRef
	}
	return kind == module.KindGlobal && m.Globals[index].Type == module.FuncRef
}
