// Package types represents the types of C: their layout, their compatibility and
// their spelling in messages.
//
// Types are not unique, so compare them with Compatible, never with ==. Reading a
// type is safe from several goroutines. Deriving one (PointerTo, Qualified) is too.
package types

import (
	"sync/atomic"

	"github.com/honejit/hone/internal/front/c/token"
)

// Kind is the family of a type. An enumeration has the kind of its underlying
// integer type, and _FloatN has the kind of the standard type with its format.
type Kind uint8

// The kinds. Integers and floats are in order of rank.
const (
	Invalid Kind = iota // stands in after an error; no accepted program has it
	Void
	Bool
	Char
	SChar
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	LongLong
	ULongLong
	Int128
	UInt128
	Float
	Double
	LongDouble // in the x87's format
	Float128   // also long double, where that is binary128
	Complex    // of Elem, which may be an integer type
	Pointer
	Vector
	Array
	Struct
	Union
	Function
)

// Qual is a set of qualifiers. Those of an array are on its element type.
type Qual uint8

// The qualifiers.
const (
	Const Qual = 1 << iota
	Volatile
	Restrict
	Atomic
)

// Type is a C type with its qualifiers.
type Type struct {
	shape
	Qual Qual
	// MayAlias lets an access through this type touch an object of any type.
	MayAlias bool
	// Transparent marks a union parameter that accepts any of its members' types.
	Transparent bool
	// Typedef is the name that the type was written with, or nil. Its qualifiers
	// beyond those of Typedef.Type were added to the name.
	Typedef *Typedef

	align       int64 // set by an attribute; 0 for the natural alignment
	unqualified *Type // nil if Qual is empty

	// The commonest derived types are made once.
	pointer, constant atomic.Pointer[Type]
}

// shape is the part of a type that qualifiers and typedefs leave alone.
type shape struct {
	Kind   Kind
	signed bool
	size   int64
	// Precision is the width of a bit-field of 33 to 63 bits that was promoted to this type,
	// and else 0. The parser has already reduced the results of arithmetic to it.
	Precision uint8
	// Name is the spelling of a basic type.
	Name string
	// Elem is the target of a pointer, the element of an array or vector, the
	// part of a complex number or the result of a function.
	Elem *Type
	// Len counts the elements of an array or vector. It is negative for an array
	// of unknown or variable length.
	Len int64
	// VLA is set for an array whose length or element size is known only at run time.
	VLA    *VLA
	Record *Record // of a struct or union
	Enum   *Enum
	*Signature
}

// VLA names the hidden variables that hold an array's length and its size in
// bytes, by their indices among the locals of the function. They mean nothing in
// a prototype. The parser has already put them into every expression that
// needs them.
type VLA struct{ LenVar, SizeVar int }

// Signature is the parameters of a function type.
type Signature struct {
	// Params are adjusted: none is an array or a function.
	Params   []*Type
	Variadic bool
	// Prototyped is false for "int f()" and old-style definitions.
	Prototyped bool
}

// Typedef is a name for a type.
type Typedef struct {
	Name string
	Pos  token.Pos
	Type *Type
}

// Enum is an enumeration.
type Enum struct {
	Tag       string
	Pos       token.Pos
	Constants []Enumerator
	// Base is the underlying type, or nil while the enumeration is incomplete.
	Base *Type

	early []*Type // the types made while Base was nil
}

// Enumerator is a named constant. Its value has the signedness of the base type.
type Enumerator struct {
	Name  string
	Pos   token.Pos
	Value int64
}

// IsInteger reports whether t is an integer type, _Bool and enumerations included.
func (t *Type) IsInteger() bool { return t.Kind >= Bool && t.Kind <= UInt128 }

// IsFloat reports whether t is a real floating type.
func (t *Type) IsFloat() bool { return t.Kind >= Float && t.Kind <= Float128 }

// IsReal reports whether t is an integer or real floating type.
func (t *Type) IsReal() bool { return t.Kind >= Bool && t.Kind <= Float128 }

// IsArithmetic reports whether t is real or complex.
func (t *Type) IsArithmetic() bool { return t.Kind >= Bool && t.Kind <= Complex }

// IsScalar reports whether t is arithmetic or a pointer.
func (t *Type) IsScalar() bool { return t.Kind >= Bool && t.Kind <= Pointer }

// IsRecord reports whether t is a struct or a union.
func (t *Type) IsRecord() bool { return t.Kind == Struct || t.Kind == Union }

// IsSigned reports whether t is a signed integer type.
func (t *Type) IsSigned() bool { return t.signed }

// IsComplete reports whether t is an object type whose size is known, if only at run time.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Function:
		return false
	case Array:
		return t.Len >= 0 || t.VLA != nil
	case Struct, Union:
		return t.Record.Complete
	}
	return t.Enum == nil || t.Enum.Base != nil
}

// IsVariablyModified reports whether t is derived from a variable-length array.
func (t *Type) IsVariablyModified() bool {
	for ; t != nil; t = t.Elem {
		if t.VLA != nil {
			return true
		}
	}
	return false
}

// Size returns the size of t in bytes. It is 1 for void and functions, as in GNU
// C, and 0 for other incomplete types and variable-length arrays.
func (t *Type) Size() int64 {
	if t.Record != nil {
		return t.Record.Size
	}
	return t.size
}

// Align returns the alignment of t in bytes.
func (t *Type) Align() int64 {
	if t.align != 0 {
		return t.align
	}
	natural := max(t.size, 1)
	switch t.Kind {
	case Array, Complex:
		natural = t.Elem.Align()
	case Struct, Union:
		natural = max(t.Record.Align, 1)
	}
	if size := t.Size(); t.Qual&Atomic != 0 && size <= 16 && size&(size-1) == 0 {
		return max(natural, size)
	}
	return natural
}

// Innermost returns the element type of t under all its array dimensions.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}
