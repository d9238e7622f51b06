package dwarf

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/object"
)

// section appends DWARF's encodings to a section.
type section struct{ *object.Section }

func (s section) add(bytes ...byte)  { s.Bytes = append(s.Bytes, bytes...) }
func (s section) unsigned(n uint64)  { s.Bytes = binary.AppendUvarint(s.Bytes, n) }
func (s section) word(n uint32)      { s.Bytes = binary.LittleEndian.AppendUint32(s.Bytes, n) }
func (s section) text(text string)   { s.Bytes = append(append(s.Bytes, text...), 0) }
func (s section) offset() uint32     { return uint32(len(s.Bytes)) }
func (s section) patch(at, n uint32) { binary.LittleEndian.PutUint32(s.Bytes[at:], n) }

// signed appends a number in two's complement, which package binary's zigzag is not.
func (s section) signed(n int64) {
	for ; n < -64 || n >= 64; n >>= 7 {
		s.add(byte(n) | 0x80)
	}
	s.add(byte(n) & 0x7f)
}

// field appends a field that the linker fills in.
func (s section) field(reloc object.Reloc) {
	reloc.Offset = int64(len(s.Bytes))
	s.Relocs = append(s.Relocs, reloc)
	s.Bytes = append(s.Bytes, make([]byte, reloc.Kind.Size())...)
}

func (s section) offsetInto(other section, offset uint32) {
	s.field(object.Reloc{Kind: object.Address32, Section: other.Section, Addend: int64(offset)})
}

// isPending reports whether an assembler has yet to say where the instructions of
// a function go. Each address then needs a field, and no distance is known.
func isPending(function *object.Symbol) bool { return function.Func.Listing != nil }

// codeAddress appends an address in a function. It does not name the symbol, which another object may take over.
func (s section) codeAddress(function *object.Symbol, offset uint32) {
	if isPending(function) {
		s.field(object.Reloc{Kind: object.CodeAddress, Symbol: function, Addend: int64(offset)})
	} else {
		s.field(object.Reloc{Section: function.Section, Addend: function.Offset + int64(offset)})
	}
}

// take moves the contents of a scratch section to the end of s.
func (s section) take(scratch section) {
	for _, reloc := range scratch.Relocs {
		reloc.Offset += int64(len(s.Bytes))
		s.Relocs = append(s.Relocs, reloc)
	}
	s.add(scratch.Bytes...)
	scratch.clear()
}

func (s section) clear() { s.Bytes, s.Relocs = s.Bytes[:0], s.Relocs[:0] }

// beginUnit leaves room for the length that endUnit fills in.
func (s section) beginUnit() {
	s.word(0)
	s.add(version, 0)
}

func (s section) endUnit() { s.patch(0, s.offset()-4) }

// beginLists writes the header of a section of lists, without a table of offsets.
func (s section) beginLists() {
	s.beginUnit()
	s.add(addressSize, 0)
	s.word(0)
}
