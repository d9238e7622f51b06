// Package ast is a checked C translation unit: a tree in which every name is
// resolved, every expression has a type and every conversion is a node.
//
// The parser leaves little of C's variety. Constant expressions are folded; sizeof,
// _Generic, typeof and many builtins are gone; initializers are flat lists; the
// sizes of variable-length arrays are ordinary hidden variables; string literals
// are objects. Nothing changes once parsing is done, so any number of goroutines
// may read a unit. A node may be shared only if it has no side effects.
package ast

import (
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// Unit is a translation unit.
type Unit struct {
	Types *types.Universe
	// Objects is every function and every object of static storage, defined or only
	// declared, in order of appearance. That includes static locals and literals.
	Objects []*Object
	// Scope is the file scope.
	Scope *Scope
	// Asm is the text of the asm declarations at file scope.
	Asm []string
}

// Scope is the names that a file or block declares.
type Scope struct {
	Parent   *Scope
	Pos, End token.Pos
	// Vars is the named variables of a block, static ones included, but not parameters.
	// It is empty for the file.
	Vars     []*Object
	Typedefs []*types.Typedef
	// Tags is the structs, unions and enumerations defined here, with or without a tag.
	Tags []*types.Type
}

// Storage says where an object lives.
type Storage uint8

// The storage durations. Functions are Static.
const (
	Auto Storage = iota
	Static
	Thread
)

// Linkage says which other declarations of a name mean the same object.
type Linkage uint8

// The linkages.
const (
	NoLinkage Linkage = iota
	Internal
	External
)

// Visibility is a symbol's ELF visibility.
type Visibility uint8

// The visibilities. Unspecified leaves the choice to -fvisibility.
const (
	Unspecified Visibility = iota
	Default
	Hidden
	Protected
	InternalVisibility
)

// Flags are the facts about an object that are either true or false.
type Flags uint32

// The flags.
const (
	// Defined says that this unit defines the object: it has a Body, an Alias, Data
	// or, failing all those, is zero.
	Defined Flags = 1 << iota
	// Needed marks what the unit exports or must keep, and all that those refer to.
	// Nothing else has to be lowered or declared.
	Needed
	// InlineOnly marks a body that may be inlined but defines no symbol: a C99 inline
	// definition, or "extern inline" under gnu_inline.
	InlineOnly
	// AddressTaken says that a pointer to the object or to a part of it is made,
	// other than to call it by name.
	AddressTaken
	// Tentative marks a definition without an initializer, which -fcommon merges.
	Tentative
	// Literal marks a string or a constant image, whose address need not be unique.
	Literal
	// ReadOnly says that the program cannot write the object.
	ReadOnly
	// Library marks a function that has the name and the type of one in the C library.
	Library
	Parameter
	Register
	Inline
	Weak
	Common
	NoCommon
	Used
	NoReturn
	ReturnsTwice
	AlwaysInline
	NoInline
	Cold
	Pure
	ConstFunction
	Malloc
	Constructor
	Destructor
	GNUInline
	// The optimize attribute gives one function -fwrapv or -fno-strict-aliasing.
	WrapSigned
	NoStrictAliasing
)

// Object is a variable or a function. All declarations of it share one Object.
type Object struct {
	// Name is empty for literals and for the parser's hidden variables.
	Name string
	// Pos is the definition, or else the first declaration.
	Pos        token.Pos
	Flags      Flags
	Storage    Storage
	Linkage    Linkage
	Visibility Visibility
	Type       *types.Type
	// Index is the object's place in Function.Locals if it is Auto, and else in Unit.Objects.
	Index int
	// Symbol is the name for the assembler, unique in the unit unless asm labels
	// clash: the Name, an asm label, "name.N" for a static local or ".L.N" for a
	// literal. For an Auto variable it is the register that an asm label names.
	Symbol string
	// MinAlign is the alignment that the declaration asks for, or 0.
	MinAlign int64

	Body *Function
	// Data is the initial value of a static object, or nil for zeros.
	Data *Data
	// Placement is never nil for an object that is not Auto.
	*Placement
}

// Placement is what attributes say about an object's symbol.
type Placement struct {
	Section  string
	TLSModel string
	// Alias is the object, defined in this unit, that this one is another name for.
	Alias *Object
	// The priorities of a Constructor and a Destructor; 0 if none is given.
	ConstructorPriority, DestructorPriority int
}

// Is reports whether o has any of the flags.
func (o *Object) Is(flags Flags) bool { return o.Flags&flags != 0 }

// IsFunction reports whether o is a function.
func (o *Object) IsFunction() bool { return o.Type.Kind == types.Function }

// Size returns the size of a variable, with the initialized part of a flexible array member.
func (o *Object) Size() int64 {
	if o.Data != nil {
		return max(o.Data.Size, o.Type.Size())
	}
	return o.Type.Size()
}

// Align returns the alignment of o.
func (o *Object) Align() int64 { return max(o.MinAlign, o.Type.Align()) }

// Data is the image of a static object.
type Data struct {
	// Bytes is the start of the image. The rest, up to Size, is zero.
	Bytes []byte
	Size  int64
	// Relocs is sorted by offset. The bytes under each are zero, and within Bytes.
	Relocs []Reloc
}

// Reloc stores the 8-byte address of Target, plus Addend, at Offset.
type Reloc struct {
	Offset int64
	Target *Object
	Addend int64
}

// Function is the definition of a function.
type Function struct {
	// Params is the variables that receive the arguments, with the types in which
	// those are passed. Take the signature from here: the type of an old-style
	// definition lists no parameters.
	Params []*Object
	// Locals is every Auto object, parameters and hidden variables included. Not all have a Decl.
	Locals []*Object
	// Block is the body. Falling off its end returns 0 from main, which the parser
	// has made explicit, and an unspecified value from other functions.
	Block *Block
	// Labels is indexed by Label.Index.
	Labels []*Label
	// Refs is the functions and static objects that the body names, each once.
	Refs []*Object
	// CallsReturnsTwice says that the body calls setjmp or its like.
	CallsReturnsTwice bool
}
