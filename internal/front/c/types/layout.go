package types

// Packing is what attributes and pragmas ask of a record's layout.
type Packing struct {
	Packed bool  // the packed attribute
	Align  int64 // the aligned attribute, or 0
	Limit  int64 // #pragma pack, or 0
}

// Layout places the fields of the struct or union t as gcc does, and completes it.
// It reports whether the size stays within MaxSize.
func (u *Universe) Layout(t *Type, packing Packing) bool {
	r := t.Record
	r.Align, r.Complete = max(packing.Align, 1), true
	var end int64 // in bytes
	var spare int // the bits of the last byte that a bit-field left free
	for i, f := range r.Fields {
		f.Index, f.Packed = i, f.Packed || packing.Packed
		if t.Kind == Union {
			end, spare = 0, 0
		}
		if f.IsBitField && end > MaxSize/16 {
			return false
		}
		if f.IsBitField {
			next := placeBitField(f, 8*end-int64(spare), packing.Limit)
			end, spare = roundUp(next, 8)/8, int(-next&7)
		} else {
			f.Align = fieldAlign(f, packing.Limit)
			f.Offset = roundUp(end, f.Align)
			end, spare = f.Offset+f.Type.Size(), 0
		}
		if f.Offset < 0 || end < 0 { // overflow
			return false
		}
		if !f.IsBitField || f.Name != "" || u.Model.UnnamedBitFieldsAlign {
			r.Align = max(r.Align, f.Align)
		}
		r.Size = max(r.Size, end)
		inner := f.Type.Innermost()
		r.HasConst = r.HasConst || inner.Qual&Const != 0 || inner.Record != nil && inner.Record.HasConst
	}
	r.Size = roundUp(r.Size, r.Align)
	chooseUnits(t)
	r.index()
	return r.Size >= 0
}

// fieldAlign returns the alignment of f, given its type, its attributes and #pragma pack.
func fieldAlign(f *Field, limit int64) int64 {
	align := max(f.Align, 1)
	if !f.Packed {
		align = max(align, f.Type.Align())
	}
	return capped(align, limit)
}

func capped(align, limit int64) int64 {
	if limit != 0 {
		return min(align, limit)
	}
	return align
}

// placeBitField puts f at or after the bit next, and returns the bit after it. Unless it
// is packed in either way, it must not straddle more alignment units than its type does.
func placeBitField(f *Field, next, limit int64) int64 {
	unit, width := 8*f.Type.Align(), int64(f.Width)
	if width == 0 {
		next = roundUp(next, max(unit, 8*f.Align))
	} else if f.Align != 0 {
		next = roundUp(next, 8*capped(f.Align, limit))
	}
	if !f.Packed && limit == 0 && roundUp(next%unit+width, unit) > 8*f.Type.Size() {
		next = roundUp(next, unit)
	}
	if limit != 0 {
		f.Packed = false // for bit-fields, the pragma overrides the attribute
	}
	f.Align = fieldAlign(f, limit)
	f.Offset, f.Bit = next/8, int(next%8)
	return next + width
}

// chooseUnits gives each bit-field the bytes through which it is accessed. C's memory
// model forbids touching anything outside the run of adjacent bit-fields and its padding.
func chooseUnits(t *Type) {
	fields := t.Record.Fields
	for i := 0; i < len(fields); i++ {
		first := i
		for i < len(fields) && fields[i].Width > 0 {
			i++
		}
		if first == i {
			continue
		}
		low, high := fields[first].Offset, t.Record.Size
		if i < len(fields) && t.Kind == Struct {
			high = fields[i].Offset
		}
		for _, f := range fields[first:i] {
			chooseUnit(f, low, high)
		}
	}
}

// chooseUnit picks a unit for f between the offsets low and high. It prefers the size
// of the declared type, so that neighbours share a unit and their accesses combine.
func chooseUnit(f *Field, low, high int64) {
	first := f.BitOffset()
	end := roundUp(first+int64(f.Width), 8) / 8
	start, size := f.Offset, end-f.Offset
	for _, try := range [...]int64{min(f.Type.Size(), 8), 1, 2, 4, 8} {
		if at := f.Offset / try * try; at >= low && at+try >= end && at+try <= high {
			start, size = at, try
			break
		}
	}
	f.Offset, f.Bit, f.Unit = start, int(first-8*start), int(size)
}

// roundUp rounds n up to a multiple of a power of two. The result is negative if it overflows.
func roundUp(n, multiple int64) int64 { return (n + multiple - 1) &^ (multiple - 1) }
