package ssa

import "math/bits"

// Type is the type of a value. Integers have no sign: operations do. A pointer
// is the integer type that [Func.Pointer] names.
type Type uint8

// The types. A vector has no lane type of its own: each operation says how it
// reads the bits.
const (
	Void Type = iota
	I8
	I16
	I32
	I64
	F32
	F64
	V128
	V256
	NumTypes
)

var typeFacts = [NumTypes]struct {
	name string
	bits uint16
}{
	Void: {"void", 0},
	I8:   {"i8", 8}, I16: {"i16", 16}, I32: {"i32", 32}, I64: {"i64", 64},
	F32: {"f32", 32}, F64: {"f64", 64},
	V128: {"v128", 128}, V256: {"v256", 256},
}

// IntOfSize returns the integer type of 1, 2, 4 or 8 bytes.
func IntOfSize(size int) Type { return I8 + Type(bits.TrailingZeros(uint(size))) }

func (t Type) String() string { return typeFacts[t].name }

// Bits returns the width of t in bits.
func (t Type) Bits() uint { return uint(typeFacts[t].bits) }

// Size returns the width of t in bytes.
func (t Type) Size() int { return int(typeFacts[t].bits) / 8 }

// IsInt reports whether t is an integer type.
func (t Type) IsInt() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// IsVector reports whether t is a vector type.
func (t Type) IsVector() bool { return t == V128 || t == V256 }

// Mask returns the bits that a scalar of type t occupies.
func (t Type) Mask() uint64 { return ^uint64(0) >> (64 - t.Bits()) }

// Signed reads the low bits of x as a signed integer of type t.
func (t Type) Signed(x uint64) int64 {
	unused := 64 - t.Bits()
	return int64(x<<unused) >> unused
}
