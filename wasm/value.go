package wasm

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Value is a WebAssembly value of any type, for tools that learn types as they
// run. Reading one as a type that it does not have gives an unspecified result.
type Value struct {
	typ  ValueType
	bits [2]uint64
	fn   *Func
}

// ExternRef is a handle to a Go value, made by [Instance.NewRef]. Zero is null.
type ExternRef uint64

// I32 returns an i32.
func I32(x int32) Value { return Value{typ: TypeI32, bits: [2]uint64{uint64(uint32(x))}} }

// I64 returns an i64.
func I64(x int64) Value { return Value{typ: TypeI64, bits: [2]uint64{uint64(x)}} }

// F32 returns an f32.
func F32(x float32) Value { return Value{typ: TypeF32, bits: [2]uint64{uint64(math.Float32bits(x))}} }

// F64 returns an f64.
func F64(x float64) Value { return Value{typ: TypeF64, bits: [2]uint64{math.Float64bits(x)}} }

// V128 returns a vector with the given bytes, lane 0 first.
func V128(x [16]byte) Value {
	return Value{typ: TypeV128, bits: [2]uint64{binary.LittleEndian.Uint64(x[:]), binary.LittleEndian.Uint64(x[8:])}}
}

// FuncRef returns a reference to f, which is null if f is nil.
func FuncRef(f *Func) Value { return Value{typ: TypeFuncRef, fn: f} }

// Value returns the handle as an externref.
func (r ExternRef) Value() Value { return Value{typ: TypeExternRef, bits: [2]uint64{uint64(r)}} }

// Type returns the type of v.
func (v Value) Type() ValueType { return v.typ }

// I32 reads an i32.
func (v Value) I32() int32 { return int32(v.bits[0]) }

// I64 reads an i64.
func (v Value) I64() int64 { return int64(v.bits[0]) }

// F32 reads an f32.
func (v Value) F32() float32 { return math.Float32frombits(uint32(v.bits[0])) }

// F64 reads an f64.
func (v Value) F64() float64 { return math.Float64frombits(v.bits[0]) }

// V128 reads a vector's bytes, lane 0 first.
func (v Value) V128() (x [16]byte) {
	binary.LittleEndian.PutUint64(x[:], v.bits[0])
	binary.LittleEndian.PutUint64(x[8:], v.bits[1])
	return x
}

// FuncRef reads a funcref, which is nil if null.
func (v Value) FuncRef() *Func { return v.fn }

// ExternRef reads an externref.
func (v Value) ExternRef() ExternRef { return ExternRef(v.bits[0]) }

// String formats the value without its type. Integers are signed.
func (v Value) String() string {
	switch {
	case v.typ == TypeI32:
		return fmt.Sprint(v.I32())
	case v.typ == TypeI64:
		return fmt.Sprint(v.I64())
	case v.typ == TypeF32:
		return fmt.Sprint(v.F32())
	case v.typ == TypeF64:
		return fmt.Sprint(v.F64())
	case v.typ == TypeV128:
		return fmt.Sprintf("0x%016x%016x", v.bits[1], v.bits[0])
	case v.fn != nil:
		return v.fn.Name()
	case v.bits[0] != 0:
		return fmt.Sprintf("extern#%d", v.bits[0])
	}
	return "null"
}
