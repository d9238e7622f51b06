package ir

import (
	"math"
	"reflect"

	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/ssa"
)

// Value is an operand. It belongs to one function, and lasts until the end of
// the branch or loop in which it was made.
//
// Some values are places: a variable, an element of a slice, the target of a
// pointer, and a field or element of a place. A place can be [Func.Set], and is
// read anew by each call that uses it. Other values never change.
type Value struct {
	f      *Func
	t      *built.Type
	scope  int32
	home   home
	parts  built.Parts
	offset int32 // from the address, in memory

	natural bool // it is an integer that is known not to be negative
}

// home says what the parts of a Value are.
type home uint8

const (
	inRegisters home = iota // the value's own parts
	inVariables             // the numbers of the variables that hold those
	inMemory                // its address
	inCopy                  // its address, in an aggregate that is no place
	inArgument              // its address, in a string or a slice of references, which nothing changes during a call
)

func (v Value) address() ssa.Address {
	at := ssa.Address{Base: v.parts[0], Offset: v.offset}
	if v.home == inArgument {
		at.Flags = ssa.FlagReadOnly
	}
	return at
}

// Type returns the type of v.
func (v Value) Type() Type { return Type{v.t} }

func (f *Func) computed(t *built.Type, x ssa.Value) Value {
	return f.value(t, inRegisters, built.Parts{x})
}

func (f *Func) value(t *built.Type, home home, parts built.Parts) Value {
	return Value{f: f, t: t, scope: f.scope, home: home, parts: parts}
}

// read returns the parts of v as it is now. Those of an aggregate are its address.
func (f *Func) read(v Value) (parts built.Parts) {
	switch v.home {
	case inRegisters:
		return v.parts
	case inVariables:
		for i := range v.t.NumParts() {
			parts[i] = f.emit.Get(ssa.Var(v.parts[i]))
		}
		return parts
	}
	return f.emit.Read(v.t, v.address())
}

// snapshot is read, but copies an aggregate that may change.
func (f *Func) snapshot(v Value) built.Parts {
	parts := f.read(v)
	if v.t.Is(built.Aggregate) && v.home == inMemory {
		room := f.newSlot(v.t)
		f.emit.Write(v.t, ssa.Address{Base: room}, parts[0])
		parts[0] = room
	}
	return parts
}

// Const returns a constant with the type and value of x, a Go number or bool. It can be used anywhere in f.
func (f *Func) Const(x any) Value {
	if !f.check() {
		return Value{}
	}
	var bits uint64
	v := reflect.ValueOf(x)
	t := built.ScalarOf(v.Kind())
	switch {
	case t == nil:
		return f.invalid("the constant is %T, not a number or a bool", x)
	case t.Is(built.Signed):
		bits = uint64(v.Int())
	case t.Is(built.Unsigned):
		bits = v.Uint()
	case t.Is(built.Float):
		bits = floatBits(t, v.Float())
	case v.Bool():
		bits = 1
	}
	return Value{f: f, t: t, parts: built.Parts{f.emit.Const(t.Register(), bits)}, natural: v.CanInt() && v.Int() >= 0}
}

func floatBits(t *built.Type, x float64) uint64 {
	if t.Register() == ssa.F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// Var declares a variable, which is zero each time that control passes here.
func (f *Func) Var(t Type) Value {
	if !f.check() || !f.checkType("the variable", t.t, built.Any) {
		return Value{}
	}
	if t.t.Is(built.Aggregate) {
		v := f.value(t.t, inMemory, built.Parts{f.newSlot(t.t)})
		f.emit.Write(t.t, v.address(), ssa.NoValue)
		return v
	}
	v := f.value(t.t, inVariables, built.Parts{})
	for i, register := range t.t.AppendRegisters(make([]ssa.Type, 0, len(v.parts))) {
		variable := f.fn.IR.NewVar(register)
		f.emit.Set(variable, f.emit.Const(register, 0))
		v.parts[i] = ssa.Value(variable)
	}
	return v
}

// Get returns what v holds now, which later changes to a place leave alone.
func (f *Func) Get(v Value) Value {
	if !f.check(v) {
		return Value{}
	}
	return f.value(v.t, inRegisters, f.snapshot(v))
}

// Set gives a place a value of its type.
func (f *Func) Set(place, v Value) {
	if !f.checkPair(built.Any, place, v) {
		return
	}
	switch parts := f.read(v); place.home {
	case inVariables:
		for i := range v.t.NumParts() {
			f.emit.Set(ssa.Var(place.parts[i]), parts[i])
		}
	case inMemory:
		f.emit.Write(v.t, place.address(), parts[0])
	case inArgument:
		f.invalid("the bytes of a string, and the strings or slices in a slice, cannot be set")
	default:
		f.invalid("the first operand is not a place; declare a Var")
	}
}
