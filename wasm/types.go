package wasm

import (
	"fmt"
	"slices"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// PageSize is the unit of a memory's size, in bytes.
const PageSize = 64 << 10

// ValueType is the type of a WebAssembly value.
type ValueType uint32

// The value types.
const (
	TypeI32       = ValueType(module.I32)
	TypeI64       = ValueType(module.I64)
	TypeF32       = ValueType(module.F32)
	TypeF64       = ValueType(module.F64)
	TypeV128      = ValueType(module.V128)
	TypeFuncRef   = ValueType(module.FuncRef)
	TypeExternRef = ValueType(module.ExternRef)
)

// String returns the type's name in the text format.
func (t ValueType) String() string { return module.ValType(t).String() }

// ExternType is the type of an import or export: a [FuncType], [TableType],
// [MemoryType] or [GlobalType].
type ExternType interface {
	fmt.Stringer
	// accepts reports whether something of the given type may be imported as this one.
	accepts(given ExternType) bool
}

// FuncType is the type of a function.
type FuncType struct {
	Params, Results []ValueType
}

// Limits bound the size of a table, in elements, or of a memory, in pages.
type Limits struct {
	Min, Max uint64
	HasMax   bool
}

// TableType is the type of a table.
type TableType struct {
	Elem ValueType
	Limits
}

// MemoryType is the type of a memory.
type MemoryType struct {
	Limits
}

// GlobalType is the type of a global.
type GlobalType struct {
	Type    ValueType
	Mutable bool
}

// Import is something that a module needs.
type Import struct {
	Module, Name string
	Type         ExternType
}

// Export is something that a module offers.
type Export struct {
	Name string
	Type ExternType
}

func (t FuncType) String() string   { return fmt.Sprintf("func %v -> %v", t.Params, t.Results) }
func (t TableType) String() string  { return fmt.Sprintf("table %v %v", t.describe(), t.Elem) }
func (t MemoryType) String() string { return "memory " + t.describe() }

func (t GlobalType) String() string {
	if t.Mutable {
		return fmt.Sprintf("global (mut %v)", t.Type)
	}
	return fmt.Sprintf("global %v", t.Type)
}

func (l Limits) describe() string {
	if l.HasMax {
		return fmt.Sprint(l.Min, l.Max)
	}
	return fmt.Sprint(l.Min)
}

func (l Limits) contain(given Limits) bool {
	return given.Min >= l.Min && (!l.HasMax || given.HasMax && given.Max <= l.Max)
}

func (t FuncType) equal(u FuncType) bool {
	return slices.Equal(t.Params, u.Params) && slices.Equal(t.Results, u.Results)
}

func (t FuncType) clone() FuncType { return FuncType{slices.Clone(t.Params), slices.Clone(t.Results)} }

func (t FuncType) accepts(given ExternType) bool {
	u, ok := given.(FuncType)
	return ok && t.equal(u)
}

func (t TableType) accepts(given ExternType) bool {
	u, ok := given.(TableType)
	return ok && t.Elem == u.Elem && t.contain(u.Limits)
}

func (t MemoryType) accepts(given ExternType) bool {
	u, ok := given.(MemoryType)
	return ok && t.contain(u.Limits)
}

func (t GlobalType) accepts(given ExternType) bool {
	u, ok := given.(GlobalType)
	return ok && t == u
}

func funcTypeOf(t *module.FuncType) FuncType {
	convert := func(types []module.ValType) (converted []ValueType) {
		for _, t := range types {
			converted = append(converted, ValueType(t))
		}
		return converted
	}
	return FuncType{convert(t.Params), convert(t.Results)}
}

// sameType compares a module's function type with lists of types, without allocating.
func sameType(t *module.FuncType, params, results []ValueType) bool {
	same := func(a module.ValType, b ValueType) bool { return ValueType(a) == b }
	return slices.EqualFunc(t.Params, params, same) && slices.EqualFunc(t.Results, results, same)
}

// externTypeOf returns the declared type of an entry of one of m's index spaces.
func externTypeOf(m *module.Module, kind module.ExternKind, index uint32) ExternType {
	switch kind {
	case module.KindFunc:
		return funcTypeOf(m.FuncType(index))
	case module.KindTable:
		return TableType{ValueType(m.Tables[index].Elem), Limits(m.Tables[index].Limits)}
	case module.KindMemory:
		return MemoryType{Limits(m.Memories[index].Limits)}
	}
	return GlobalType{ValueType(m.Globals[index].Type), m.Globals[index].Mutable}
}
