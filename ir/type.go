package ir

import (
	"reflect"

	"github.com/honejit/hone/internal/front/built"
)

// Type is a Go type, with Go's layout but without a name: types of the same
// structure are ==. A type that generated code cannot have is a mistake where it is used.
type Type struct{ t *built.Type }

// The types that are not made from others. Void is struct{}, the result of a function that has none.
var (
	Bool    = scalar(reflect.Bool)
	Int     = scalar(reflect.Int)
	Int8    = scalar(reflect.Int8)
	Int16   = scalar(reflect.Int16)
	Int32   = scalar(reflect.Int32)
	Int64   = scalar(reflect.Int64)
	Uint    = scalar(reflect.Uint)
	Uint8   = scalar(reflect.Uint8)
	Uint16  = scalar(reflect.Uint16)
	Uint32  = scalar(reflect.Uint32)
	Uint64  = scalar(reflect.Uint64)
	Float32 = scalar(reflect.Float32)
	Float64 = scalar(reflect.Float64)
	String  = Type{built.String}
	Void    = Type{built.Void}
)

func scalar(kind reflect.Kind) Type { return Type{built.ScalarOf(kind)} }

// TypeOf returns the Type of T.
func TypeOf[T any]() Type { return Type{built.TypeOf(reflect.TypeFor[T]())} }

// SliceOf returns []elem. An element holds no pointer, or is a string, or is a slice of elements that hold none.
func SliceOf(elem Type) Type { return Type{built.SliceOf(elem.t)} }

// PointerTo returns *elem. The element holds no pointer.
func PointerTo(elem Type) Type { return Type{built.PointerTo(elem.t)} }

// ArrayOf returns [length]elem. An element holds no pointer.
func ArrayOf(length int, elem Type) Type { return Type{built.ArrayOf(int64(length), elem.t)} }

// Field is a part of a struct. It holds no pointer.
type Field struct {
	Name string
	Type Type
}

// StructOf returns the struct with those fields.
func StructOf(fields ...Field) Type {
	parts := make([]built.Field, len(fields))
	for i, field := range fields {
		parts[i] = built.Field{Name: field.Name, Type: field.Type.t}
	}
	return Type{built.StructOf(parts)}
}

// String returns the type as Go would write it.
func (t Type) String() string { return t.t.String() }
