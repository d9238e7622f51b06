package describe

import (
	tags "debug/dwarf"

	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/object/dwarf"
	"github.com/honejit/hone/internal/ssa"
)

// typeKey is what makes a type the same as another.
type typeKey struct {
	tag      tags.Tag
	from     *dwarf.Type
	identity any // a name, a length, or what a declaration made
}

// intern returns the type with a key. If it is new, fill completes it, and may come back to it.
func (d *describer) intern(key typeKey, fill func(*dwarf.Type)) *dwarf.Type {
	t := d.types[key]
	if t == nil {
		t = &dwarf.Type{Tag: key.tag, Declaration: dwarf.Declaration{Type: key.from}}
		d.types[key] = t
		fill(t)
	}
	return t
}

var qualifiers = [...]struct {
	types.Qual
	tags.Tag
}{
	{types.Atomic, tags.TagAtomicType}, {types.Restrict, tags.TagRestrictType},
	{types.Const, tags.TagConstType}, {types.Volatile, tags.TagVolatileType},
}

// typeOf returns nil for void.
func (d *describer) typeOf(t *types.Type) (described *dwarf.Type) {
	added := t.Qual
	if t.Typedef != nil {
		described, added = d.typedef(t.Typedef), added&^t.Typedef.Type.Qual
	} else {
		described = d.plain(t)
	}
	for _, q := range qualifiers {
		if added&q.Qual != 0 {
			described = d.intern(typeKey{tag: q.Tag, from: described}, func(*dwarf.Type) {})
		}
	}
	return described
}

func (d *describer) typedef(typedef *types.Typedef) *dwarf.Type {
	return d.intern(typeKey{tag: tags.TagTypedef, identity: typedef}, func(t *dwarf.Type) {
		t.Declaration = dwarf.Declaration{Name: typedef.Name, Pos: ssa.Pos(typedef.Pos), Type: d.typeOf(typedef.Type)}
	})
}

// plain describes a type without its own qualifiers or typedef name.
func (d *describer) plain(t *types.Type) *dwarf.Type {
	switch {
	case t.Kind == types.Void:
		return nil
	case t.Enum != nil:
		return d.enum(t)
	case t.IsRecord():
		return d.record(t)
	case t.Kind == types.Function:
		return d.function(t)
	case t.Kind == types.Pointer:
		return d.intern(typeKey{tag: tags.TagPointerType, from: d.element(t)}, func(p *dwarf.Type) { p.Size = t.Size() })
	case t.Kind == types.Array, t.Kind == types.Vector:
		shape := [2]int64{int64(t.Kind), t.Len}
		return d.intern(typeKey{tags.TagArrayType, d.element(t), shape}, func(a *dwarf.Type) { a.Count, a.Vector = t.Len, t.Kind == types.Vector })
	}
	name := t.Name
	if t.Kind == types.Complex {
		name = "complex " + t.Elem.Name
	}
	return d.intern(typeKey{tag: tags.TagBaseType, identity: name}, func(b *dwarf.Type) {
		b.Name, b.Size, b.Encoding = name, t.Size(), encodingOf(t)
	})
}

// element describes what an array holds or a pointer points to. A debugger
// would index past a variable-length array wrongly, so it is told of no elements.
func (d *describer) element(t *types.Type) *dwarf.Type {
	if t.Elem.VLA == nil {
		return d.typeOf(t.Elem)
	}
	return d.intern(typeKey{tag: tags.TagStructType}, func(opaque *dwarf.Type) {
		opaque.Name, opaque.Incomplete = "variable_length_array", true
	})
}

func encodingOf(t *types.Type) dwarf.Encoding {
	switch {
	case t.Kind == types.Bool:
		return dwarf.Boolean
	case t.IsFloat():
		return dwarf.Float
	case t.Kind == types.Complex && t.Elem.IsFloat():
		return dwarf.ComplexFloat
	case t.Kind == types.Complex:
		return dwarf.ComplexInteger
	case t.Size() == 1 && t.Enum == nil && t.IsSigned():
		return dwarf.SignedChar
	case t.Size() == 1 && t.Enum == nil:
		return dwarf.UnsignedChar
	case t.IsSigned():
		return dwarf.Signed
	}
	return dwarf.Unsigned
}

func tagPos(t *types.Type) token.Pos {
	if t.Enum != nil {
		return t.Enum.Pos
	}
	return t.Record.Pos
}

func (d *describer) enum(t *types.Type) *dwarf.Type {
	return d.intern(typeKey{tag: tags.TagEnumerationType, identity: t.Enum}, func(e *dwarf.Type) {
		e.Name, e.Pos = t.Enum.Tag, ssa.Pos(t.Enum.Pos)
		if e.Incomplete = t.Enum.Base == nil; e.Incomplete {
			return
		}
		e.Type, e.Size, e.Encoding = d.typeOf(t.Enum.Base), t.Enum.Base.Size(), encodingOf(t)
		for _, c := range t.Enum.Constants {
			e.Members = append(e.Members, dwarf.Member{Declaration: dwarf.Declaration{Name: c.Name}, Value: c.Value})
		}
	})
}

func (d *describer) record(t *types.Type) *dwarf.Type {
	key, record := typeKey{tag: tags.TagStructType, identity: t.Record}, t.Record
	if t.Kind == types.Union {
		key.tag = tags.TagUnionType
	}
	return d.intern(key, func(r *dwarf.Type) {
		r.Name, r.Pos, r.Size, r.Incomplete = record.Tag, ssa.Pos(record.Pos), record.Size, !record.Complete
		for _, f := range record.Fields {
			m := dwarf.Member{Declaration: dwarf.Declaration{Name: f.Name, Pos: ssa.Pos(f.Pos), Type: d.typeOf(f.Type)}, Offset: f.Offset}
			if f.IsBitField {
				m.Offset, m.Bits = f.BitOffset(), int64(f.Width)
			}
			if f.Name != "" || !f.IsBitField {
				r.Members = append(r.Members, m)
			}
		}
	})
}

func (d *describer) function(t *types.Type) *dwarf.Type {
	return d.intern(typeKey{tags.TagSubroutineType, d.typeOf(t.Elem), t.Signature}, func(f *dwarf.Type) {
		f.Prototyped, f.Variadic = t.Prototyped, t.Variadic
		for _, param := range t.Params {
			f.Members = append(f.Members, dwarf.Member{Declaration: dwarf.Declaration{Type: d.typeOf(param)}})
		}
	})
}
