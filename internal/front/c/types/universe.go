package types

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/abi"
)

// Universe holds the predefined types of a platform.
type Universe struct {
	Model abi.CModel

	Invalid, Void, Bool, Char, SChar, UChar, Short, UShort       *Type
	Int, UInt, Long, ULong, LongLong, ULongLong, Int128, UInt128 *Type
	Float, Double, LongDouble, Float128                          *Type
	Float32, Float64, Float32x, Float64x                         *Type

	Size, Ptrdiff, WChar, VoidPointer, VaList *Type

	byKind [Float128 + 1]*Type
}

// NewUniverse returns the predefined types of a platform.
func NewUniverse(model abi.CModel) *Universe {
	u := &Universe{Model: model}
	basic := func(kind Kind, name string, size int64, signed bool) *Type {
		t := &Type{shape: shape{Kind: kind, Name: name, size: size, signed: signed}}
		if u.byKind[kind] == nil {
			u.byKind[kind] = t
		}
		return t
	}
	u.Invalid, u.Void = basic(Invalid, "<invalid>", 1, false), basic(Void, "void", 1, false)
	u.Bool, u.Char = basic(Bool, "_Bool", 1, false), basic(Char, "char", 1, u.Model.CharSigned)
	u.SChar, u.UChar = basic(SChar, "signed char", 1, true), basic(UChar, "unsigned char", 1, false)
	u.Short, u.UShort = basic(Short, "short", 2, true), basic(UShort, "unsigned short", 2, false)
	u.Int, u.UInt = basic(Int, "int", 4, true), basic(UInt, "unsigned int", 4, false)
	u.Long, u.ULong = basic(Long, "long", 8, true), basic(ULong, "unsigned long", 8, false)
	u.LongLong, u.ULongLong = basic(LongLong, "long long", 8, true), basic(ULongLong, "unsigned long long", 8, false)
	u.Int128, u.UInt128 = basic(Int128, "__int128", 16, true), basic(UInt128, "unsigned __int128", 16, false)
	u.Float, u.Double = basic(Float, "float", 4, false), basic(Double, "double", 8, false)
	long := Float128
	if model.X87 {
		long = LongDouble
	}
	u.LongDouble, u.Float128 = basic(long, "long double", 16, false), basic(Float128, "_Float128", 16, false)
	u.Float32, u.Float64 = basic(Float, "_Float32", 4, false), basic(Double, "_Float64", 8, false)
	u.Float32x, u.Float64x = basic(Double, "_Float32x", 8, false), basic(long, "_Float64x", 16, false)

	u.Size, u.Ptrdiff, u.VoidPointer = u.ULong, u.Long, PointerTo(u.Void)
	u.WChar = u.Integer(4, u.Model.WCharSigned)
	u.VaList = u.vaList()
	return u
}

func (u *Universe) vaList() *Type {
	record := &Record{Tag: "__va_list_tag"}
	for _, m := range u.Model.VaList {
		field := &Field{Name: m.Name, Type: u.UInt}
		if m.Pointer {
			field.Type = u.VoidPointer
		}
		record.Fields = append(record.Fields, field)
	}
	t := RecordOf(Struct, record)
	u.Layout(t, Packing{})
	if u.Model.VaListIsArray {
		return ArrayOf(t, 1)
	}
	return t
}

// Basic returns the standard type of a kind up to Float128.
func (u *Universe) Basic(kind Kind) *Type { return u.byKind[kind] }

// Integer returns the integer type of lowest rank with a size in bytes, or nil.
func (u *Universe) Integer(size int64, signed bool) *Type {
	for _, t := range u.byKind[SChar : UInt128+1] {
		if t.size == size && t.signed == signed {
			return t
		}
	}
	return nil
}

// Unsigned returns the unsigned type with the rank of the integer type t.
func (u *Universe) Unsigned(t *Type) *Type {
	switch {
	case t.Kind == Char:
		return u.UChar
	case t.signed:
		return u.byKind[t.Kind+1]
	}
	return u.byKind[t.Kind]
}

// Promoted returns t after the integer promotions.
func (u *Universe) Promoted(t *Type) *Type {
	switch {
	case !t.IsInteger():
		return t
	case t.Kind < Int:
		return u.Int
	case t.Precision != 0:
		return t.Unqualified()
	}
	return u.byKind[t.Kind]
}

// ArgumentPromoted returns t after the default argument promotions.
func (u *Universe) ArgumentPromoted(t *Type) *Type {
	if t.Kind == Float && t.Name == u.Float.Name {
		return u.Double
	}
	return u.Promoted(t)
}

// Common returns the type that the usual arithmetic conversions give two real types.
func (u *Universe) Common(a, b *Type) *Type {
	a, b = u.Promoted(a), u.Promoted(b)
	if (a.Precision != 0 || b.Precision != 0) && a.IsInteger() && b.IsInteger() {
		if width(a) > width(b) || width(a) == width(b) && !a.signed {
			return a
		}
		return b
	}
	if a.Kind < b.Kind || a.Kind == b.Kind && preference(a) < preference(b) {
		a, b = b, a
	}
	if a.signed && !b.signed && a.size == b.size {
		return u.Unsigned(a)
	}
	return a
}

// Precise returns the type in which gcc computes with a bit-field of 33 to 63 bits.
func (u *Universe) Precise(width int, signed bool) *Type {
	t := u.Integer(8, signed).clone()
	t.Precision, t.Name = uint8(width), t.Name+":"+strconv.Itoa(width)
	return t
}

func width(t *Type) int64 { return cmp.Or(int64(t.Precision), 8*t.size) }

// preference orders floating types of one format: _FloatN, then the standard type, then _FloatNx.
func preference(t *Type) int {
	switch {
	case strings.HasSuffix(t.Name, "x"):
		return -1
	case strings.HasPrefix(t.Name, "_Float"):
		return 1
	}
	return 0
}
