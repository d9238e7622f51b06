package ir

import (
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/ssa"
)

// Deref returns the place that a pointer points to. It traps if the pointer is nil.
func (f *Func) Deref(pointer Value) Value {
	if !f.checkOne(built.Pointer, pointer) {
		return Value{}
	}
	parts := f.read(pointer)
	f.emit.TrapIf(f.emit.Compare(ssa.Eq, parts[0], f.emit.Word(0)), ssa.TrapNullElement)
	return f.value(pointer.t.Elem, inMemory, parts)
}

// Field returns a field of a struct, or of the struct that a pointer points to.
func (f *Func) Field(x Value, name string) Value {
	if x.t.Is(built.Pointer) {
		x = f.Deref(x)
	}
	if !f.checkOne(built.Struct, x) {
		return Value{}
	}
	field := x.t.Field(name)
	if field == nil {
		return f.invalid("%v has no field %q", x.t, name)
	}
	return f.partOf(x, field.Type, x.parts[0], field.Offset)
}

// partOf returns a part of an aggregate, which is a place if that is one.
func (f *Func) partOf(whole Value, t *built.Type, base ssa.Value, offset int32) Value {
	v := f.value(t, inCopy, built.Parts{base})
	if v.offset = whole.offset + offset; whole.home == inMemory {
		v.home = inMemory
	}
	return v
}

// Len returns the length of a slice, string or array, as an Int.
func (f *Func) Len(x Value) Value {
	if !f.checkOne(built.Sequence|built.Array, x) {
		return Value{}
	}
	length := f.computed(Int.t, f.extent(x)[1])
	length.natural = true
	return length
}

// extent returns the base address and the length of a slice, string or array.
func (f *Func) extent(x Value) built.Parts {
	if x.t.Is(built.Array) {
		return built.Parts{x.parts[0], f.emit.Word(x.t.Len)}
	}
	return f.read(x)
}

// Index returns element i of a slice, string or array. The index is any integer.
// It traps here, rather than where the element is used, if there is no such element.
func (f *Func) Index(x, i Value) Value {
	if !f.checkOne(built.Sequence|built.Array, x) || !f.checkOne(built.Integer, i) {
		return Value{}
	}
	extent, index := f.extent(x), f.position(i)
	f.emit.TrapIf(f.emit.Compare(ssa.UGe, index, extent[1]), ssa.TrapMemoryBounds)
	address := f.advance(extent[0], index, x.t.Elem)
	switch {
	case x.t.Is(built.Array):
		return f.partOf(x, x.t.Elem, address, 0)
	case x.t.Is(built.Text) || x.t.HoldsReferences():
		return f.value(x.t.Elem, inArgument, built.Parts{address})
	}
	return f.value(x.t.Elem, inMemory, built.Parts{address})
}

// Slice returns x[low:high] of a slice or string. It traps unless 0 <= low <= high <= len(x).
func (f *Func) Slice(x, low, high Value) Value {
	if !f.checkOne(built.Sequence, x) || !f.checkOne(built.Integer, low) || !f.checkOne(built.Integer, high) {
		return Value{}
	}
	extent, start, end := f.read(x), f.position(low), f.position(high)
	f.emit.TrapIf(f.emit.Compare(ssa.UGt, end, extent[1]), ssa.TrapMemoryBounds)
	f.emit.TrapIf(f.emit.Compare(ssa.UGt, start, end), ssa.TrapMemoryBounds)
	return f.value(x.t, inRegisters, built.Parts{f.advance(extent[0], start, x.t.Elem), f.emit.Binary(ssa.OpSub, end, start)})
}

// position widens an index, so that a negative one is above every length.
// One that is wider than an address must fit in it.
func (f *Func) position(i Value) ssa.Value {
	index := f.read(i)[0]
	if t := i.t.Register(); t > built.Address {
		f.emit.TrapIf(f.emit.Compare(ssa.UGt, index, f.emit.Const(t, built.Address.Mask())), ssa.TrapMemoryBounds)
	}
	return f.resize(index, built.Address, i.t.Is(built.Signed))
}

func (f *Func) advance(base, index ssa.Value, elem *built.Type) ssa.Value {
	if size := int64(elem.Size); size != 1 {
		index = f.emit.Binary(ssa.OpMul, index, f.emit.Word(size))
	}
	return f.emit.Binary(ssa.OpAdd, base, index)
}
