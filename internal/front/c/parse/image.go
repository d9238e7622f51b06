package parse

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
)

// MaxImage bounds the bytes of a static object up to its last one that is not zero.
const MaxImage = 1 << 30

// image builds the initial value of a static object.
type image struct {
	parser *parser
	bytes  []byte
	relocs map[int64]ast.Reloc // by offset
	failed bool
}

func (m *image) apply(e entry) {
	switch {
	case e.Value == nil:
		m.clear(e.Offset, e.cleared)
	case m.failed:
	case e.Offset > MaxImage-initSize(e.Init) && (e.Value.Op != ast.Const || !isZero(e.Value) || e.BitField != nil):
		m.parser.errorf(e.Value.Pos, "initialized data is larger than %d bytes", MaxImage)
		m.failed = true
	case e.BitField != nil && e.Value.Op == ast.Const:
		m.putBitField(e.Offset, e.BitField, e.Value)
	case e.BitField != nil || !m.put(e.Offset, e.Value):
		m.parser.errorf(e.Value.Pos, "initializer element is not constant")
		m.failed = true
	}
}

// window returns size bytes at offset, growing the image to hold them.
func (m *image) window(offset, size int64) []byte {
	if missing := int(offset+size) - len(m.bytes); missing > 0 {
		m.bytes = append(m.bytes, make([]byte, missing)...)
	}
	return m.bytes[offset : offset+size]
}

func (m *image) clear(offset, size int64) {
	if offset >= int64(len(m.bytes)) {
		return
	}
	size = min(size, int64(len(m.bytes))-offset)
	clear(m.window(offset, size))
	if size > int64(len(m.relocs)) {
		maps.DeleteFunc(m.relocs, func(at int64, _ ast.Reloc) bool { return at >= offset && at < offset+size })
		return
	}
	for at := offset; at < offset+size; at++ {
		delete(m.relocs, at)
	}
}

// put stores the value e, and reports whether it is constant.
func (m *image) put(offset int64, e *ast.Expr) bool {
	size := e.Type.Size()
	m.clear(offset, size)
	switch e.Op {
	case ast.Const:
		if !isZero(e) {
			var bits [16]byte
			binary.LittleEndian.PutUint64(bits[:], e.Int)
			binary.LittleEndian.PutUint64(bits[8:], e.High())
			copy(m.window(offset, size), bits[:])
		}
		return true
	case ast.MakeComplex:
		return m.put(offset, e.X) && m.put(offset+size/2, e.Y)
	case ast.Bitcast:
		return m.put(offset, e.X)
	case ast.Load:
		return m.copy(offset, e.X)
	}
	a, ok := addressIn(e)
	if !ok || a.base == nil || a.base.Storage != ast.Static {
		return false
	}
	m.relocate(ast.Reloc{Offset: offset, Target: a.base, Addend: a.offset})
	return true
}

// copy stores what place holds, and reports whether that is constant.
func (m *image) copy(offset int64, place *ast.Expr) bool {
	if place.Op == ast.Compound && len(place.Decl().Inits) == 1 { // a cast to a union
		return m.put(offset, place.Decl().Inits[0].Value)
	}
	a, ok := constantBytes(place)
	if !ok {
		return false
	}
	size := place.Type.Size()
	source := bytesIn(a.base.Data, a.offset, size)
	copy(m.window(offset, int64(len(source))), source)
	for _, r := range relocsIn(a.base.Data, a.offset, size) {
		if r.Offset -= a.offset; r.Offset < 0 || r.Offset+8 > size {
			return false
		}
		r.Offset += offset
		m.relocate(r)
	}
	return true
}

func (m *image) relocate(r ast.Reloc) {
	if m.relocs == nil {
		m.relocs = map[int64]ast.Reloc{}
	}
	m.window(r.Offset, 8)
	m.relocs[r.Offset] = r
}

func (m *image) putBitField(offset int64, f *types.Field, value *ast.Expr) {
	unit, bits := m.window(offset, int64(f.Unit)), bitsOf(value)
	for i := range f.Width {
		at := f.Bit + i
		unit[at/8] = unit[at/8]&^(1<<(at%8)) | byte(bits.Bit(i))<<(at%8)
	}
}

func (m *image) data(size int64) *ast.Data {
	data := &ast.Data{Bytes: m.bytes, Size: size}
	if len(m.relocs) > 0 {
		data.Relocs = slices.SortedFunc(maps.Values(m.relocs), func(a, b ast.Reloc) int { return cmp.Compare(a.Offset, b.Offset) })
	} else if !slices.ContainsFunc(m.bytes, func(b byte) bool { return b != 0 }) {
		data.Bytes = nil
	}
	return data
}

// bytesIn returns size bytes of d from offset, without those that d leaves implicit.
func bytesIn(d *ast.Data, offset, size int64) []byte {
	n := int64(len(d.Bytes))
	return d.Bytes[min(offset, n):min(offset+size, n)]
}

// relocsIn returns the relocations of d that touch size bytes from offset.
func relocsIn(d *ast.Data, offset, size int64) []ast.Reloc {
	search := func(at int64) int {
		i, _ := slices.BinarySearchFunc(d.Relocs, at, func(r ast.Reloc, at int64) int { return cmp.Compare(r.Offset, at) })
		return i
	}
	return d.Relocs[search(offset-7):search(offset+size)]
}
