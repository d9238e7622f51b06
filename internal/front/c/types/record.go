package types

import "github.com/honejit/hone/internal/front/c/token"

// Record is the members of a struct or union.
type Record struct {
	Tag string
	Pos token.Pos
	// Fields includes unnamed bit-fields and anonymous structs and unions.
	Fields      []*Field
	Size, Align int64
	Complete    bool
	// HasConst says that some member, however deep, is const.
	HasConst bool

	byName map[string]*Field // only for wide records
}

// Field is a member of a struct or union.
type Field struct {
	Name string // empty for an unnamed bit-field or an anonymous struct or union
	Pos  token.Pos
	// Index is the field's place in Record.Fields.
	Index int
	Type  *Type
	// Offset is where the field, or the storage unit of a bit-field, starts.
	Offset int64
	// Align is the alignment that the layout gave the field. Before the layout,
	// it is the one that an attribute asked for, or 0.
	Align  int64
	Packed bool

	// A bit-field is the Width bits from bit Bit of the Unit bytes at Offset, read
	// as a little-endian number. The unit overlaps no member but adjacent
	// bit-fields, and lies inside the record. Its size is a power of two where that
	// is possible, and otherwise anything up to 17. It is 0 if Width is.
	IsBitField       bool
	Bit, Width, Unit int
}

// BitOffset returns the position of the field's first bit in its record.
func (f *Field) BitOffset() int64 { return 8*f.Offset + int64(f.Bit) }

// IsAnonymous reports whether f is a struct or union whose members count as its parent's.
func (f *Field) IsAnonymous() bool { return f.Name == "" && !f.IsBitField }

// wideRecord is the number of fields beyond which a map beats a search.
const wideRecord = 24

// Find returns the field with a name, or the anonymous field that contains it, or nil.
func (r *Record) Find(name string) *Field {
	if r.byName != nil {
		return r.byName[name]
	}
	for _, f := range r.Fields {
		if f.Name == name || f.IsAnonymous() && f.Type.Record.Find(name) != nil {
			return f
		}
	}
	return nil
}

// Named calls visit for each named member of f: itself, or those it holds anonymously.
func (f *Field) Named(visit func(*Field)) {
	if f.IsAnonymous() {
		for _, inner := range f.Type.Record.Fields {
			inner.Named(visit)
		}
	} else if f.Name != "" {
		visit(f)
	}
}

func (r *Record) index() {
	if len(r.Fields) <= wideRecord {
		return
	}
	r.byName = make(map[string]*Field, len(r.Fields))
	for _, f := range r.Fields {
		f.Named(func(member *Field) { r.byName[member.Name] = f })
	}
}
