// Package module describes a decoded WebAssembly module: its types and
// definitions, the table of instructions, and a Reader for function bodies.
//
// Every Offset in this package counts bytes from the start of the binary.
package module

// A Module is a decoded module. Its byte slices alias the binary it came from.
// It is never changed after decoding, so goroutines may share it.
//
// Funcs, Tables, Memories and Globals are whole index spaces: the imported
// entries come first, and Imported says how many they are.
type Module struct {
	Types    []FuncType
	Imports  []Import
	Imported [NumKinds]uint32
	Funcs    []Func
	Tables   []Table
	Memories []Memory
	Globals  []Global
	Exports  []Export
	Start    *Start // nil if there is none
	Elements []Element
	Data     []Data
	Customs  []Custom

	// HasDataCount says that the binary had a data count section, without
	// which no instruction may name a data segment.
	HasDataCount bool

	names names
}

// An Import names the outside source of entry Index of the index space Kind,
// where its type is found.
type Import struct {
	Module, Name string
	Kind         ExternKind
	Index        uint32
}

// An Export gives a name to entry Index of the index space Kind.
type Export struct {
	Name   string
	Kind   ExternKind
	Index  uint32
	Offset int
}

// A Func is a function.
type Func struct {
	Type       uint32 // into Module.Types
	TypeOffset uint32 // where Type is written
	Body       []byte // local declarations, then instructions; nil if imported
	Offset     int    // of Body
}

// A Table is a table.
type Table struct {
	TableType
	Offset int
}

// A Memory is a linear memory.
type Memory struct {
	MemoryType
	Offset int
}

// A Global is a global variable.
type Global struct {
	GlobalType
	Init ConstExpr // unused if imported
}

// Start names the function that runs when the module is instantiated.
type Start struct {
	Func   uint32
	Offset int
}

// A SegmentMode says when a segment is used.
type SegmentMode uint8

// The modes of element and data segments.
const (
	Active      SegmentMode = iota // copied in at instantiation
	Passive                        // copied in by table.init or memory.init
	Declarative                    // only declares that functions may be referenced
)

// An Element is a segment of references.
type Element struct {
	Mode   SegmentMode
	Type   ValType
	Table  uint32      // if Active
	Base   ConstExpr   // if Active: where in the table Items go
	Items  []ConstExpr // a plain function index appears as RefFunc
	Offset int
}

// Data is a segment of bytes.
type Data struct {
	Mode   SegmentMode
	Memory uint32    // if Active
	Base   ConstExpr // if Active: where in the memory Bytes go
	Bytes  []byte
	Offset int
}

// A Custom is a custom section.
type Custom struct {
	Name   string
	Bytes  []byte // what follows the name
	Offset int    // of Bytes
}

// A ConstExpr is an initializer. In a valid module it is one instruction for
// which IsConstant holds. Of an invalid one it keeps the instruction at fault.
type ConstExpr struct {
	Op     Opcode    // End if the expression is empty
	Extra  bool      // there were other instructions
	Type   ValType   // of RefNull
	Index  uint32    // of GlobalGet and RefFunc
	Offset uint32    // where Op is written
	Bits   [2]uint64 // of a constant, zero-extended, the low half first
}

// IsConstant reports whether op may appear in a constant expression.
func (op Opcode) IsConstant() bool {
	switch op {
	case I32Const, I64Const, F32Const, F64Const, V128Const, RefNull, RefFunc, GlobalGet:
		return true
	}
	return false
}

// Count returns the size of an index space, imports included.
func (m *Module) Count(kind ExternKind) uint32 {
	return uint32([NumKinds]int{len(m.Funcs), len(m.Tables), len(m.Memories), len(m.Globals)}[kind])
}

// IsImported reports whether an entry of an index space is an import.
func (m *Module) IsImported(kind ExternKind, index uint32) bool { return index < m.Imported[kind] }

// FuncType returns the type of a function of a valid module.
func (m *Module) FuncType(index uint32) *FuncType { return &m.Types[m.Funcs[index].Type] }

// BlockType returns the parameters and results of a valid block type, without allocating.
func (m *Module) BlockType(t BlockType) FuncType {
	switch {
	case t.Indexed:
		return m.Types[t.Index]
	case t.Result == Void:
		return FuncType{}
	}
	return FuncType{Results: singletons[t.Result : t.Result+1 : t.Result+1]}
}
