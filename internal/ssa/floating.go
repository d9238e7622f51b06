package ssa

import "github.com/honejit/hone/internal/dense"

// Const returns the scalar constant with the low bits given, or a vector zero.
// Equal constants are the same Value.
func (f *Func) Const(t Type, bits uint64) Value {
	if t.IsVector() {
		return f.VectorConst(t, Vector{})
	}
	return f.Floating(OpConst, t, bits&t.Mask())
}

// VectorConst returns a vector constant.
func (f *Func) VectorConst(t Type, bytes Vector) Value {
	return f.Floating(OpConst, t, f.VectorImm(bytes))
}

// VectorImm returns the index of bytes in f.Vectors, adding them if they are new.
func (f *Func) VectorImm(bytes Vector) uint64 {
	index, known := f.vectorAt[bytes]
	if !known {
		if f.vectorAt == nil {
			f.vectorAt = make(map[Vector]uint64)
		}
		index = uint64(len(f.Vectors))
		f.vectorAt[bytes] = index
		f.Vectors = append(f.Vectors, bytes)
	}
	return index
}

// IntConst returns the zero-extended bits of v, if it is an integer constant.
func (f *Func) IntConst(v Value) (bits uint64, ok bool) {
	in := &f.Insts[v]
	return in.Imm, in.Op == OpConst && in.Type.IsInt()
}

// Floating returns the one value of a floating operation with that type and immediate.
func (f *Func) Floating(op Op, t Type, imm uint64) Value {
	in := Inst{Op: op, Type: t, Imm: imm}
	entry := f.floating.find(f, &in)
	if *entry != NoValue {
		return *entry
	}
	v := f.NewValue(in, NoBlock, 0)
	*entry = v
	f.floating.added(f, v)
	return v
}

// FloatingValues returns the values that belong to no block. The caller does not change the slice.
func (f *Func) FloatingValues() []Value { return f.floating.members }

// internTable is an open-addressed hash set of floating values.
type internTable struct {
	entries []Value // at most half full; the length is a power of two
	members []Value
}

func (t *internTable) reset() {
	t.entries = dense.Zeroed(t.entries, 32)
	t.members = dense.Room(t.members, len(t.entries)/2)
}

// find returns the entry that holds in, or the empty one where it belongs.
func (t *internTable) find(f *Func, in *Inst) *Value {
	for i := in.Hash(); ; i++ {
		entry := &t.entries[i&uint32(len(t.entries)-1)]
		known := &f.Insts[*entry]
		if *entry == NoValue || known.Imm == in.Imm && known.Op == in.Op && known.Type == in.Type {
			return entry
		}
	}
}

func (t *internTable) added(f *Func, v Value) {
	t.members = append(t.members, v)
	if 2*len(t.members) <= len(t.entries) {
		return
	}
	t.entries = dense.Zeroed(t.entries, 4*len(t.entries))
	for _, member := range t.members {
		*t.find(f, &f.Insts[member]) = member
	}
}
