package built

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/honejit/hone/internal/ssa"
)

// Class is a set of kinds of type. A type is of exactly one.
type Class uint16

// The classes.
const (
	Boolean Class = 1 << iota
	Signed
	Unsigned
	Float
	Struct
	Array
	Pointer
	Slice
	Text
	Function

	Integer    = Signed | Unsigned
	Number     = Integer | Float
	Scalar     = Boolean | Number
	Aggregate  = Struct | Array
	Plain      = Scalar | Aggregate // holds no pointer
	Sequence   = Slice | Text
	Any        = Plain | Pointer | Sequence | Function
	Comparable = Scalar | Function
)

// Type is a Go type without its name, laid out as Go has it. Equal types are the same *Type.
type Type struct {
	Name        string // as Go would write it
	Class       Class
	Size, Align int32
	Elem        *Type     // of an array, pointer, slice or string
	Len         int64     // of an array
	Fields      []Field   // of a struct
	Signature   Signature // of a function
	Problem     string    // if set, why there is no such type
}

// Field is a part of a struct.
type Field struct {
	Name   string
	Type   *Type
	Offset int32
}

const (
	word = bits.UintSize / 8

	maxSize       = 1 << 30 // so that offsets fit an instruction
	maxNameLength = 1 << 16
	maxNesting    = 64
)

var scalars = [...]Type{
	reflect.Bool:    {Name: "bool", Class: Boolean, Size: 1, Align: 1},
	reflect.Int:     {Name: "int", Class: Signed, Size: word, Align: word},
	reflect.Int8:    {Name: "int8", Class: Signed, Size: 1, Align: 1},
	reflect.Int16:   {Name: "int16", Class: Signed, Size: 2, Align: 2},
	reflect.Int32:   {Name: "int32", Class: Signed, Size: 4, Align: 4},
	reflect.Int64:   {Name: "int64", Class: Signed, Size: 8, Align: word},
	reflect.Uint:    {Name: "uint", Class: Unsigned, Size: word, Align: word},
	reflect.Uint8:   {Name: "uint8", Class: Unsigned, Size: 1, Align: 1},
	reflect.Uint16:  {Name: "uint16", Class: Unsigned, Size: 2, Align: 2},
	reflect.Uint32:  {Name: "uint32", Class: Unsigned, Size: 4, Align: 4},
	reflect.Uint64:  {Name: "uint64", Class: Unsigned, Size: 8, Align: word},
	reflect.Float32: {Name: "float32", Class: Float, Size: 4, Align: 4},
	reflect.Float64: {Name: "float64", Class: Float, Size: 8, Align: word},
}

// The types that are neither scalars nor made from others.
var (
	String = &Type{Name: "string", Class: Text, Size: 2 * word, Align: word, Elem: &scalars[reflect.Uint8]}
	Void   = &Type{Name: "struct{}", Class: Struct, Align: 1}
)

// ScalarOf returns the scalar type of a kind, or nil.
func ScalarOf(kind reflect.Kind) *Type {
	if int(kind) >= len(scalars) || scalars[kind].Class == 0 {
		return nil
	}
	return &scalars[kind]
}

// Is reports whether t is of one of the classes. A nil type is of none, and so is one with a problem.
func (t *Type) Is(classes Class) bool { return t != nil && t.Class&classes != 0 }

func (t *Type) String() string {
	switch {
	case t == nil:
		return "no type"
	case t.Problem != "":
		return "an unsupported type (" + t.Problem + ")"
	}
	return t.Name
}

// HoldsReferences reports whether t is a slice of slices or of strings.
func (t *Type) HoldsReferences() bool { return t.Is(Slice) && t.Elem.Is(Sequence) }

// Register returns the IR's type for a scalar. A bool is an i32 that holds 0 or 1.
func (t *Type) Register() ssa.Type {
	if t.Is(Boolean) {
		return ssa.I32
	}
	return t.stored()
}

func (t *Type) stored() ssa.Type {
	if t.Is(Float) {
		return ssa.F32 + ssa.Type(t.Size/8)
	}
	return ssa.IntOfSize(int(t.Size))
}

var (
	byName   sync.Map // of each composite *Type
	byGoType sync.Map // *Type by reflect.Type
)

func intern(t *Type) *Type {
	if len(t.Name) > maxNameLength {
		return unsupported("it has too many parts")
	}
	known, _ := byName.LoadOrStore(t.Name, t)
	return known.(*Type)
}

func unsupported(format string, args ...any) *Type {
	return &Type{Problem: fmt.Sprintf(format, args...)}
}

func unfit(container string, part *Type) *Type {
	if part != nil && part.Problem != "" {
		return part
	}
	return unsupported("%s cannot hold %v", container, part)
}

// SliceOf returns the type []elem.
func SliceOf(elem *Type) *Type {
	if !elem.Is(Plain|Sequence) || elem.HoldsReferences() {
		return unfit("a slice", elem)
	}
	return intern(&Type{Name: "[]" + elem.Name, Class: Slice, Size: 3 * word, Align: word, Elem: elem})
}

// PointerTo returns the type *elem.
func PointerTo(elem *Type) *Type {
	if !elem.Is(Plain) {
		return unfit("the target of a pointer", elem)
	}
	return intern(&Type{Name: "*" + elem.Name, Class: Pointer, Size: word, Align: word, Elem: elem})
}

// FuncOf returns the type of a function's address. No Go type has it, so only generated code can make one.
func FuncOf(s Signature) *Type {
	if !s.Result.Is(Plain) {
		return unfit("a result", s.Result)
	}
	for _, param := range s.Params {
		if !param.Is(Any) {
			return unfit("a parameter", param)
		}
	}
	return intern(&Type{Name: s.String(), Class: Function, Size: word, Align: word, Signature: s})
}

// ArrayOf returns the type [length]elem.
func ArrayOf(length int64, elem *Type) *Type {
	if !elem.Is(Plain) {
		return unfit("an array", elem)
	}
	if length < 0 || length > maxSize/int64(max(elem.Size, 1)) {
		return unsupported("an array cannot have %d of %v", length, elem)
	}
	name := fmt.Sprintf("[%d]%v", length, elem)
	return intern(&Type{Name: name, Class: Array, Size: int32(length) * elem.Size, Align: elem.Align, Elem: elem, Len: length})
}

// StructOf returns the type of a struct, which keeps fields and sets their offsets.
func StructOf(fields []Field) *Type {
	if len(fields) == 0 {
		return Void
	}
	var size layout
	t, names, taken := &Type{Class: Struct, Align: 1, Fields: fields}, make([]string, len(fields)), map[string]bool{}
	for i, field := range fields {
		switch {
		case !field.Type.Is(Plain):
			return unfit("a struct", field.Type)
		case field.Name == "" || strings.ContainsAny(field.Name, " ;{}") || taken[field.Name]:
			return unsupported("the field name %q is malformed or taken", field.Name)
		}
		taken[field.Name] = field.Name != "_"
		fields[i].Offset, t.Align = size.add(field.Type), max(t.Align, field.Type.Align)
		names[i] = field.Name + " " + field.Type.Name
	}
	if size > 0 && fields[len(fields)-1].Type.Size == 0 {
		size++ // as Go does, so that the last field's address is inside the struct
	}
	if t.Size = size.add(&Type{Align: t.Align}); size > maxSize {
		return unsupported("a struct cannot have %d bytes", size)
	}
	t.Name = "struct{" + strings.Join(names, "; ") + "}"
	return intern(t)
}

// Field returns the field with a name, or nil.
func (t *Type) Field(name string) *Field {
	if i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &t.Fields[i]
	}
	return nil
}

// layout is the size so far of a struct whose fields are being placed.
type layout int64

// add places a field, and returns its offset.
func (l *layout) add(t *Type) int32 {
	offset := *l + -*l&layout(t.Align-1)
	*l = offset + layout(t.Size)
	return int32(offset)
}

// TypeOf returns the type that stands for a Go type.
func TypeOf(goType reflect.Type) *Type {
	if t := ScalarOf(goType.Kind()); t != nil {
		return t
	}
	known, ok := byGoType.Load(goType)
	if !ok {
		known, _ = byGoType.LoadOrStore(goType, convert(goType, 0))
	}
	return known.(*Type)
}

func convert(goType reflect.Type, depth int) (t *Type) {
	if depth++; depth > maxNesting {
		return unsupported("%v refers to itself, or is nested too deeply", goType)
	}
	switch kind := goType.Kind(); kind {
	case reflect.String:
		t = String
	case reflect.Slice:
		t = SliceOf(convert(goType.Elem(), depth))
	case reflect.Pointer:
		t = PointerTo(convert(goType.Elem(), depth))
	case reflect.Array:
		t = ArrayOf(int64(goType.Len()), convert(goType.Elem(), depth))
	case reflect.Struct:
		t = convertStruct(goType, depth)
	default:
		if t = ScalarOf(kind); t == nil {
			t = unsupported("generated code has no %v", goType)
		}
	}
	if t.Problem == "" && (uintptr(t.Size) != goType.Size() || int(t.Align) != goType.Align()) {
		return unsupported("%v has a special layout", goType)
	}
	return t
}

func convertStruct(goType reflect.Type, depth int) *Type {
	fields := make([]Field, goType.NumField())
	for i := range fields {
		field := goType.Field(i)
		if fields[i] = (Field{Name: field.Name, Type: convert(field.Type, depth)}); fields[i].Type.Problem != "" {
			return fields[i].Type
		}
	}
	t := StructOf(fields)
	for i, field := range t.Fields {
		if uintptr(field.Offset) != goType.Field(i).Offset {
			return unsupported("%v has a special layout", goType)
		}
	}
	return t
}
