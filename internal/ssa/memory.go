package ssa

// Memory is a front end's promise about the one memory whose bounds a function
// knows: that it never shrinks, that its length fits in a pointer, and that no other
// thread uses it. The zero Memory promises nothing.
type Memory struct {
	// An access in Region that has an i32 index has the start of the memory as its base. It is
	// valid if its end is within the length, which is at most 2^32.
	Region      Region
	LeastLength uint64
	// An i64 load at LengthOffset in LengthRegion gives the length. If that is AnyRegion, the length is always the least.
	LengthRegion Region
	LengthOffset int32
	// The base of that load is pinned register Context or, unless HolderRegion is AnyRegion, the pointer at HolderOffset from there.
	Context      int
	HolderRegion Region
	HolderOffset int32
}

// Holds reports whether a load or store is in the memory's region.
func (m *Memory) Holds(access *Inst) bool {
	return m.Region != AnyRegion && access.Region() == m.Region
}

// IsFixed reports whether the memory cannot grow.
func (m *Memory) IsFixed() bool { return m.LengthRegion == AnyRegion }

// IsMemoryLength reports whether v loads the length of the function's [Memory].
func (f *Func) IsMemoryLength(v Value) bool {
	in := f.Inst(v)
	return in.Op == OpLoad && in.Part == I64 && in.Region() != AnyRegion &&
		in.Imm == AccessImm(f.Memory.LengthOffset, f.Memory.LengthRegion)
}

// LoadMemoryLength has emit add the instructions that load the length of a [Memory] that is not fixed.
func (f *Func) LoadMemoryLength(emit func(Inst) Value) Value {
	m := &f.Memory
	at := Address{Base: f.Floating(OpPinned, f.Pointer, uint64(m.Context)), Flags: FlagNoTrap | FlagDereferenceable}
	if at.Offset, at.Region = m.HolderOffset, m.HolderRegion; at.Region != AnyRegion {
		at.Base = emit(at.inst(OpLoad, f.Pointer, f.Pointer, NoValue))
	}
	at.Offset, at.Region = m.LengthOffset, m.LengthRegion
	return emit(at.inst(OpLoad, I64, I64, NoValue))
}
