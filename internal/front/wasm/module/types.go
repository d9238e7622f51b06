package module

import (
	"fmt"
	"slices"
)

// A ValType is the type of a value. Its low byte is its code in the binary
// format; the other bits are zero, and leave room for a typed reference's heap type.
type ValType uint32

// The value types. Void stands for no value.
const (
	Void      ValType = 0
	I32       ValType = 0x7f
	I64       ValType = 0x7e
	F32       ValType = 0x7d
	F64       ValType = 0x7c
	V128      ValType = 0x7b
	FuncRef   ValType = 0x70
	ExternRef ValType = 0x6f
)

// IsRef reports whether t is a reference type.
func (t ValType) IsRef() bool { return t == FuncRef || t == ExternRef }

// Defined reports whether t is one of the value types.
func (t ValType) Defined() bool { return V128 <= t && t <= I32 || t.IsRef() }

var valTypeNames = [...]string{
	I32: "i32", I64: "i64", F32: "f32", F64: "f64", V128: "v128", FuncRef: "funcref", ExternRef: "externref",
}

// String returns t's name in the text format.
func (t ValType) String() string {
	if !t.Defined() {
		return fmt.Sprintf("type(%#x)", uint32(t))
	}
	return valTypeNames[t]
}

// singletons backs the lists of one type, so that making one allocates nothing.
var singletons = [...]ValType{
	I32: I32, I64: I64, F32: F32, F64: F64, V128: V128, FuncRef: FuncRef, ExternRef: ExternRef,
}

// A FuncType is the type of a function or a block.
type FuncType struct {
	Params, Results []ValType
}

// Equal reports whether t and u have the same parameters and results.
func (t FuncType) Equal(u FuncType) bool {
	return slices.Equal(t.Params, u.Params) && slices.Equal(t.Results, u.Results)
}

// String formats t as the specification does: [i32 i32] -> [i64].
func (t FuncType) String() string { return fmt.Sprintf("%v -> %v", t.Params, t.Results) }

// A BlockType is the type of a block, loop or if, as written. Module.BlockType resolves it.
type BlockType struct {
	Result  ValType // the single result, or Void; unused if Indexed
	Index   uint32  // into Module.Types, if Indexed
	Indexed bool
}

// Limits bound the size of a table, in elements, or of a memory, in pages.
type Limits struct {
	Min, Max uint64
	HasMax   bool
}

// A TableType is the type of a table.
type TableType struct {
	Elem ValType
	Limits
}

// A MemoryType is the type of a memory.
type MemoryType struct {
	Limits
}

// A GlobalType is the type of a global.
type GlobalType struct {
	Type    ValType
	Mutable bool
}

// An ExternKind says which index space an import or export belongs to.
type ExternKind uint8

// The kinds of import and export, under their codes in the binary format.
const (
	KindFunc ExternKind = iota
	KindTable
	KindMemory
	KindGlobal

	// NumKinds is the length of an array indexed by ExternKind.
	NumKinds = iota
)

// String returns the word for k in messages.
func (k ExternKind) String() string {
	return [NumKinds]string{"function", "table", "memory", "global"}[k]
}
