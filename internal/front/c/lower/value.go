package lower

import (
	"math"

	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// form is how the IR holds the values of a C type.
type form uint8

const (
	formVoid form = iota
	// formScalar is one IR value. An integer narrower than int is an i32, extended
	// by its own signedness. A _Float128 or a vector of 16 bytes is a v128.
	formScalar
	// formPair is the two i64 halves of an __int128.
	formPair
	// formMemory is an address: of a record, an array, a complex number, a long
	// double or a vector of another size.
	formMemory
)

// value is the result of an expression, in the fields that its form uses. One
// in memory may be the very object that was read, so it must be used or copied
// before the next statement.
type value struct {
	low, high ssa.Value
	at        ssa.Address
}

func scalar(v ssa.Value) value { return value{low: v} }

func formOf(t *types.Type) form {
	switch t.Kind {
	case types.Void:
		return formVoid
	case types.Int128, types.UInt128:
		return formPair
	case types.Struct, types.Union, types.Array, types.Complex, types.LongDouble:
		return formMemory
	case types.Vector:
		if t.Size() != vectorSize || t.Elem.IsFloat() && t.Len == 1 { // the ABI has these in memory
			return formMemory
		}
	}
	return formScalar
}

// vectorSize is the size of the IR's vectors.
const vectorSize = 16

var integersBySize = [...]ssa.Type{1: ssa.I8, 2: ssa.I16, 4: ssa.I32, 8: ssa.I64, vectorSize: ssa.V128}

// floatsBySize has the types in which a vector register holds so many bytes.
var floatsBySize = [...]ssa.Type{4: ssa.F32, 8: ssa.F64, vectorSize: ssa.V128}

// partOf returns the type that a scalar has in memory.
func partOf(t *types.Type) ssa.Type {
	switch t.Kind {
	case types.Float:
		return ssa.F32
	case types.Double:
		return ssa.F64
	}
	return integersBySize[t.Size()]
}

// typeOf returns the type of the IR value that holds a scalar.
func typeOf(t *types.Type) ssa.Type { return carrier(partOf(t)) }

// carrier returns the type in which a part of memory is computed with.
func carrier(part ssa.Type) ssa.Type { return max(part, ssa.I32) }

// isWord reports whether t is an integer or pointer that fits in a register.
func isWord(t *types.Type) bool {
	return t.Kind >= types.Bool && t.Kind <= types.ULongLong || t.Kind == types.Pointer
}

// isNativeFloat reports whether the IR has a type for the floating type t.
func isNativeFloat(t *types.Type) bool { return t.Kind == types.Float || t.Kind == types.Double }

// bySign returns the one of two things that suits the signedness of t.
func bySign[T any](t *types.Type, signed, unsigned T) T {
	if t.IsSigned() {
		return signed
	}
	return unsigned
}

func (l *lowerer) int32(n int64) ssa.Value { return l.Const(ssa.I32, uint64(n)) }
func (l *lowerer) int64(n int64) ssa.Value { return l.Const(ssa.I64, uint64(n)) }

// like returns a constant of the type of x.
func (l *lowerer) like(x ssa.Value, bits uint64) ssa.Value { return l.Const(l.Func.Type(x), bits) }

// withConst applies op to x and a constant.
func (l *lowerer) withConst(op ssa.Op, x ssa.Value, bits uint64) ssa.Value {
	return l.Binary(op, x, l.like(x, bits))
}

// shifted shifts x by a constant count, which may be zero.
func (l *lowerer) shifted(op ssa.Op, x ssa.Value, count int) ssa.Value {
	if count == 0 {
		return x
	}
	return l.Binary(op, x, l.int32(int64(count)))
}

// flagged is Binary with promises.
func (l *lowerer) flagged(op ssa.Op, flags ssa.Flags, x, y ssa.Value) ssa.Value {
	return l.Emit(ssa.Inst{Op: op, Type: l.Func.Type(x), Flags: flags, Args: [3]ssa.Value{x, y}})
}

// perform appends an intrinsic that has no result.
func (l *lowerer) perform(which ssa.Intrinsic, args ...ssa.Value) {
	l.Intrinsic(which, ssa.Void, ssa.Void, args...)
}

// resize turns the integer x into one of type t, by extend if that is wider.
func (l *lowerer) resize(extend ssa.Op, t ssa.Type, x ssa.Value) ssa.Value {
	from := l.Func.Type(x)
	bits, constant := l.Func.IntConst(x)
	switch {
	case from == t:
		return x
	case constant && extend == ssa.OpSExt:
		return l.Const(t, uint64(from.Signed(bits)))
	case constant:
		return l.Const(t, bits)
	case from > t:
		return l.Convert(ssa.OpTrunc, t, x)
	}
	return l.Convert(extend, t, x)
}

// normalize extends the low bits of x that a scalar of type t occupies over the rest.
func (l *lowerer) normalize(t *types.Type, x ssa.Value) ssa.Value {
	switch {
	case t.Size() >= 4:
		return x
	case t.IsSigned():
		return l.Emit(ssa.Inst{Op: ssa.OpSExtLow, Type: ssa.I32, Part: partOf(t), Args: [3]ssa.Value{x}})
	}
	return l.withConst(ssa.OpAnd, x, partOf(t).Mask())
}

// pointerTo returns the address of a valid object.
func pointerTo(base ssa.Value) ssa.Address { return ssa.Address{Base: base, Flags: ssa.FlagNoTrap} }

// offset returns the address n bytes past at.
func (l *lowerer) offset(at ssa.Address, n int64) ssa.Address {
	// The margin leaves room for the pieces of a small copy, and for a place in the frame.
	const limit = math.MaxInt32 / 2
	if sum := int64(at.Offset) + n; -limit <= sum && sum <= limit {
		at.Offset = int32(sum)
	} else {
		at.Base = l.Binary(ssa.OpAdd, at.Base, l.int64(n))
	}
	return at
}

// pointer returns an address as one value.
func (l *lowerer) pointer(at ssa.Address) ssa.Value {
	if at.Offset == 0 {
		return at.Base
	}
	return l.Binary(ssa.OpAdd, at.Base, l.int64(int64(at.Offset)))
}

// load reads a value of type t. One that lives in memory stays where it is.
func (l *lowerer) load(t *types.Type, at ssa.Address) value {
	switch formOf(t) {
	case formScalar:
		if t.IsSigned() && t.Size() < 4 {
			if bits, _, ok := l.knownBytes(at, t.Size()); ok {
				return scalar(l.int32(partOf(t).Signed(bits)))
			}
			return scalar(l.LoadPart(ssa.OpLoadSigned, ssa.I32, partOf(t), at))
		}
		return scalar(l.loadPart(partOf(t), at))
	case formPair:
		return value{low: l.Load(ssa.I64, at), high: l.Load(ssa.I64, l.offset(at, 8))}
	}
	return value{at: at}
}

// loadPart reads a part of memory, and extends it with zeros.
func (l *lowerer) loadPart(part ssa.Type, at ssa.Address) ssa.Value {
	if low, high, ok := l.knownBytes(at, int64(part.Size())); ok && part == ssa.V128 {
		return l.vectorConst(low, high)
	} else if ok {
		return l.Const(carrier(part), low)
	}
	return l.LoadPart(ssa.OpLoad, carrier(part), part, at)
}

// store writes a value of type t.
func (l *lowerer) store(t *types.Type, at ssa.Address, v value) {
	at.Flags &^= ssa.FlagReadOnly
	switch formOf(t) {
	case formScalar:
		l.StorePart(partOf(t), at, v.low)
	case formPair:
		l.Store(at, v.low)
		l.Store(l.offset(at, 8), v.high)
	case formMemory:
		l.copyBytes(at, v.at, t.Size())
	}
}

// temporary returns new room for a value of type t.
func (l *lowerer) temporary(t *types.Type) ssa.Address {
	return pointerTo(l.SlotAddr(l.newSlot("", t.Size(), t.Align())))
}

// copyOf returns the address of a new copy of v.
func (l *lowerer) copyOf(t *types.Type, v value) ssa.Address {
	at := l.temporary(t)
	l.store(t, at, v)
	return at
}

// snapshot returns v in a form that no later store changes.
func (l *lowerer) snapshot(t *types.Type, v value) value {
	if formOf(t) == formMemory {
		v.at = l.copyOf(t, v)
	}
	return v
}

func (l *lowerer) isLocal(at ssa.Address) bool { return l.Func.Inst(at.Base).Op == ssa.OpSlotAddr }

// inMemory returns an address that holds v.
func (l *lowerer) inMemory(t *types.Type, v value) ssa.Address {
	if formOf(t) == formMemory {
		return v.at
	}
	return l.copyOf(t, v)
}

// reinterpret returns the bytes of v, which has the type from, as a value of the type to.
func (l *lowerer) reinterpret(from, to *types.Type, v value) value {
	if formOf(from) == formScalar && formOf(to) == formScalar && partOf(from) == partOf(to) && from.Size() >= 4 {
		return v
	}
	return l.load(to, l.inMemory(from, v))
}
