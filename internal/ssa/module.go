package ssa

// Module describes the symbols of a unit that a system linker will join with
// others. The unit's own functions have the lowest symbols, as always. Higher
// ones are data, aliases, and whatever other objects define.
type Module struct {
	// Global describes a symbol. It is called from several goroutines at once.
	// A front end may hand out the higher symbols while it translates, in any
	// order: no output depends on their numbers.
	Global func(Symbol) *Global
	// AddData, if set, gives a new symbol to data that a pass has made. It too is called from several goroutines.
	AddData func(Global) Symbol
	// Shared says that the code may end up in a shared library (-fPIC). Otherwise
	// it is for an executable. It is position independent either way.
	Shared bool
	// FramePointers gives every function a frame pointer, for profilers that follow them.
	FramePointers bool
}

// Global is a function or an object that has a symbol.
type Global struct {
	// Name is the linker's. A local symbol may have none, or the same as
	// another: the object's writer then makes one up.
	Name       string
	Kind       GlobalKind
	Binding    Binding
	Visibility Visibility
	Defined    bool // by this unit; a function of the unit that is not is only there to be inlined

	Traits FuncTraits // of a function

	// The rest describes a definition.
	Section string // empty for the usual one
	Align   int64  // a power of two; zero is the default
	IsAlias bool   // it is another name for Target, which this unit defines
	Target  Symbol

	// The rest describes data.
	Size     int64
	Bytes    []byte    // the first contents; zeros follow, up to Size
	Pointers []Pointer // in ascending order; their bytes are zero or absent in Bytes
	ReadOnly bool
	Common   bool // all zeros, and merged by the linker with definitions of the same name
	// Literal marks read-only data whose address need not be unique, such as a string.
	Literal bool
}

// FuncTraits are what a front end knows of a function, beyond its code.
type FuncTraits uint16

// The traits.
const (
	AlwaysInline FuncTraits = 1 << iota
	NeverInline
	Interchangeable // the unit's body may stand for whichever definition the program uses
	RarelyCalled
	AddressTaken // it may be called in ways that the unit's code does not show
	CopiesBytes  // it is C's memcpy
	FillsBytes   // it is C's memset
	Pure         // it has no effects, and its result depends only on its arguments and on memory
	Const        // the same, and not on memory
)

// Pointer is an address among the first contents of data.
type Pointer struct {
	Offset int64
	Symbol Symbol
	Addend int64
}

// GlobalKind says what a symbol names.
type GlobalKind uint8

// The kinds. Thread-local data is reached with OpThreadAddr, the others with OpSymbolAddr.
const (
	GlobalFunc GlobalKind = iota
	GlobalData
	GlobalThreadLocal
)

// Binding says how the linker treats a name.
type Binding uint8

// The bindings, as ELF numbers them.
const (
	BindLocal Binding = iota
	BindGlobal
	BindWeak // another definition wins; without any, the address is zero
)

// Visibility says who can see a name from outside the linked program or library.
type Visibility uint8

// The visibilities, as ELF numbers them.
const (
	VisibleDefault Visibility = iota
	VisibleInternal
	VisibleHidden
	VisibleProtected
)

// MayBeNull reports whether the symbol's address may be zero.
func (g *Global) MayBeNull() bool { return g.Binding == BindWeak && !g.Defined }

// MayBePointedTo reports whether the unit defines a function, and a pointer can lead to it.
func (g *Global) MayBePointedTo() bool {
	return g.Defined && (g.Binding != BindLocal || g.Traits&AddressTaken != 0)
}

// IsNear reports whether a symbol is sure to lie in the same program or library as the code.
func (m *Module) IsNear(g *Global) bool {
	return !g.MayBeNull() && (g.Binding == BindLocal || g.Visibility != VisibleDefault || g.Defined && !m.Shared)
}

// IsFinal reports whether this unit's definition of a symbol is the one that
// the program will use, so that its body or its constant contents may be relied on.
func (m *Module) IsFinal(g *Global) bool {
	return g.Defined && g.Binding != BindWeak && !g.Common && m.IsNear(g)
}
