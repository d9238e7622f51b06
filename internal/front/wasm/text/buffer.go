package text

import (
	"encoding/binary"
	"sort"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// A buffer is a piece of a binary that remembers where its bytes came from.
type buffer struct {
	bytes []byte
	marks []mark // in order of offset
}

// A mark says that the bytes from offset on were assembled from the text at source.
type mark struct {
	offset, source int
}

func (b *buffer) reset() { b.bytes, b.marks = b.bytes[:0], b.marks[:0] }

func (b *buffer) mark(source int) { b.marks = append(b.marks, mark{len(b.bytes), source}) }

// sourceOf returns the offset in the text of what the byte at offset encodes.
func (b *buffer) sourceOf(offset int) int {
	after := sort.Search(len(b.marks), func(i int) bool { return b.marks[i].offset > offset })
	if after == 0 {
		return 0
	}
	return b.marks[after-1].source
}

func (b *buffer) put(bytes ...byte) { b.bytes = append(b.bytes, bytes...) }

func (b *buffer) u32(n uint32) { b.bytes = binary.AppendUvarint(b.bytes, uint64(n)) }

func (b *buffer) length(n int) { b.u32(uint32(n)) }

func (b *buffer) signed(n int64) {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		b.put(byte(n) | 0x80)
	}
	b.put(byte(n) & 0x7f)
}

func (b *buffer) flag(set bool) {
	if set {
		b.put(1)
	} else {
		b.put(0)
	}
}

func (b *buffer) name(name string) {
	b.length(len(name))
	b.bytes = append(b.bytes, name...)
}

func (b *buffer) valType(t module.ValType) { b.put(byte(t)) }

func (b *buffer) valTypes(types []module.ValType) {
	b.length(len(types))
	for _, t := range types {
		b.valType(t)
	}
}

func (b *buffer) funcType(t module.FuncType) {
	b.put(module.FuncTypeCode)
	b.valTypes(t.Params)
	b.valTypes(t.Results)
}

func (b *buffer) limits(limits module.Limits) {
	b.flag(limits.HasMax)
	b.u32(uint32(limits.Min))
	if limits.HasMax {
		b.u32(uint32(limits.Max))
	}
}

func (b *buffer) append(other *buffer) {
	for _, m := range other.marks {
		b.marks = append(b.marks, mark{len(b.bytes) + m.offset, m.source})
	}
	b.put(other.bytes...)
}

// sized appends other's length and then other.
func (b *buffer) sized(other *buffer) {
	b.length(len(other.bytes))
	b.append(other)
}

// section appends a section, or a subsection of the name section, unless it is empty.
func (b *buffer) section(id byte, contents *buffer) {
	if len(contents.bytes) > 0 {
		b.put(id)
		b.sized(contents)
	}
}

// A vector is a buffer of counted entries.
type vector struct {
	entries buffer
	count   uint32
}

// add starts an entry for the text at source, and returns the buffer to write it to.
func (v *vector) add(source int) *buffer {
	v.count++
	v.entries.mark(source)
	return &v.entries
}

func (b *buffer) vector(v *vector) {
	b.u32(v.count)
	b.append(&v.entries)
}

// contents returns v as the contents of a section, which is empty if v is.
func (v *vector) contents() *buffer {
	var b buffer
	if v.count > 0 {
		b.vector(v)
	}
	return &b
}
