package module

import "unicode/utf8"

// A Cursor reads the basic values of the binary format. Its first error
// sticks: from then on it is empty and every read gives zero, so that callers
// need check only once, at the end.
type Cursor struct {
	data []byte
	pos  int
	base int // the offset of data
	err  *Error
}

// NewCursor returns a Cursor over data, which lies at offset in the binary.
func NewCursor(data []byte, offset int) Cursor { return Cursor{data: data, base: offset} }

// Offset returns the offset of the next byte.
func (c *Cursor) Offset() int { return c.base + c.pos }

// Len returns how many bytes are left.
func (c *Cursor) Len() int { return len(c.data) - c.pos }

// Failed reports whether there has been an error.
func (c *Cursor) Failed() bool { return c.err != nil }

// Err returns the first error, an *Error, or nil.
func (c *Cursor) Err() error {
	if c.err == nil {
		return nil
	}
	return c.err
}

// Refuse records an error, unless there is one already.
func (c *Cursor) Refuse(kind ErrorKind, offset int, format string, args ...any) {
	if c.err == nil {
		c.err = Errorf(kind, offset, format, args...)
	}
	c.pos = len(c.data)
}

// Fail records that the module is malformed, unless there is an error already.
func (c *Cursor) Fail(offset int, format string, args ...any) {
	c.Refuse(Malformed, offset, format, args...)
}

func (c *Cursor) failAtEnd() {
	c.Fail(c.base+len(c.data), "unexpected end of section or function")
}

// Byte reads one byte.
func (c *Cursor) Byte() byte {
	if c.pos >= len(c.data) {
		c.failAtEnd()
		return 0
	}
	c.pos++
	return c.data[c.pos-1]
}

// Bytes reads n bytes without copying them. It returns nil if there are fewer.
func (c *Cursor) Bytes(n int) []byte {
	if n > c.Len() {
		c.failAtEnd()
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos : c.pos]
}

// Rest reads all that is left.
func (c *Cursor) Rest() []byte { return c.Bytes(c.Len()) }

// U32 reads an unsigned LEB128 number of 32 bits.
func (c *Cursor) U32() uint32 {
	if pos := c.pos; pos < len(c.data) && c.data[pos] < 0x80 {
		c.pos++
		return uint32(c.data[pos])
	}
	value, width := c.leb(32)
	if value>>32 != 0 {
		c.failTooLarge(width)
		return 0
	}
	return uint32(value)
}

// Signed reads a signed LEB128 number of the given size in bits.
func (c *Cursor) Signed(size uint) int64 {
	raw, width := c.leb(size)
	if width > 64 {
		// The tenth byte holds bit 63, and six copies of it that raw has no room for.
		if last := c.data[c.pos-1]; last != 0 && last != 0x7f {
			c.failTooLarge(width)
			return 0
		}
		return int64(raw)
	}
	value := signExtend(int64(raw), width)
	if value != signExtend(value, size) {
		c.failTooLarge(width)
		return 0
	}
	return value
}

func signExtend(value int64, width uint) int64 {
	shift := (64 - width) & 63
	return value << shift >> shift
}

// leb reads as many groups of seven bits as a number of the given size may
// have, and returns them with their total width.
func (c *Cursor) leb(size uint) (value uint64, width uint) {
	for i, b := range c.data[c.pos:] {
		value |= uint64(b&0x7f) << (width & 63)
		width += 7
		if b < 0x80 {
			c.pos += i + 1
			return value, width
		}
		if width >= size {
			c.Fail(c.Offset(), "integer representation too long")
			return 0, 0
		}
	}
	c.failAtEnd()
	return 0, 0
}

func (c *Cursor) failTooLarge(width uint) { c.Fail(c.Offset()-int(width/7), "integer too large") }

// length reads a count of things that each take a byte or more, and refuses
// one that the input cannot back.
func (c *Cursor) length() int {
	offset := c.Offset()
	n := c.U32()
	if uint64(n) > uint64(c.Len()) {
		c.Fail(offset, "unexpected end of section or function: length out of bounds (%d, with %d bytes left)", n, c.Len())
		return 0
	}
	return int(n)
}

// Count reads the length of a vector of what, which may be at most limit.
func (c *Cursor) Count(limit int, what string) int {
	offset := c.Offset()
	n := c.length()
	if n > limit {
		c.Refuse(TooLarge, offset, "too many %s: %d, and the limit is %d", what, n, limit)
		return 0
	}
	return n
}

// Sized reads a length, and returns a Cursor over that many following bytes.
func (c *Cursor) Sized() Cursor {
	n := c.length()
	offset := c.Offset()
	return NewCursor(c.Bytes(n), offset)
}

// Name reads a UTF-8 string without copying it.
func (c *Cursor) Name() []byte {
	name := c.Sized()
	if !utf8.Valid(name.data) {
		c.Fail(name.base, "malformed UTF-8 encoding")
		return nil
	}
	return name.data
}

// ValType reads a value type.
func (c *Cursor) ValType() ValType { return c.typeCode(ValType.Defined, "value") }

// RefType reads a reference type.
func (c *Cursor) RefType() ValType { return c.typeCode(ValType.IsRef, "reference") }

func (c *Cursor) typeCode(allowed func(ValType) bool, what string) ValType {
	t := ValType(c.Byte())
	if !allowed(t) {
		c.Fail(c.Offset()-1, "malformed %s type %#02x", what, uint32(t))
		return Void
	}
	return t
}
