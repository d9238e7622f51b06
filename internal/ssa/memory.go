package ssa

// Memory is a front end's promise about the one memory whose bounds a function
// knows: that it never shrinks, that its length fits in a pointer, and that no other
// thread uses it. The zero Memory promises nothing.
type Memory struct {
	// An access in Region that has an i32 index has the start of the memory as its base. It is
	// valid if its end is within the length, which is at most 2^32.
	Region      Region
	LeastLength uint64
	// Unguarded says that nothing faults past the length. An access in Region that may trap must then have
	// the start of the memory as its base, and an i32 index or none, and the compiler gives it a check.
	Unguarded bool
	// An i64 load at LengthOffset in LengthRegion gives the length. If that is AnyRegion, the length is always the least.
	LengthRegion Region
	LengthOffset int32
	// The base of that load is pinned register Context or, unless HolderRegion is AnyRegion, the pointer at HolderOffset from there.
	Context      int
	HolderRegion Region
	HolderOffset int32
	// Unless BaseRegister is 0, the memory may move, and that pinned register always has what a load
	// at BaseOffset in LengthRegion would give: its start. So a call may change that register.
	BaseRegister int
	BaseOffset   int32
	// At LastIndexes from Context, in LengthRegion, are so many i32: the length less 1, less 2, and so on.
	LastIndexes, NumLastIndexes int32
}

// Holds reports whether a load or store is in the memory's region.
func (m *Memory) Holds(access *Inst) bool {
	return m.Region != AnyRegion && access.Region() == m.Region
}

// NeedsCheck reports whether in is an access whose trap no fault would raise.
func (m *Memory) NeedsCheck(in *Inst) bool {
	return m.Unguarded && in.Op.Info().Imm == ImmAccess && in.MayTrap() && m.Holds(in)
}

// IsFixed reports whether the memory cannot grow.
func (m *Memory) IsFixed() bool { return m.LengthRegion == AnyRegion }

// IsMemoryLength reports whether v loads the length of the function's [Memory].
func (f *Func) IsMemoryLength(v Value) bool {
	in := f.Inst(v)
	return in.Op == OpLoad && in.Part == I64 && in.Region() != AnyRegion &&
		in.Imm == AccessImm(f.Memory.LengthOffset, f.Memory.LengthRegion)
}

// IsPinnedBase reports whether v loads the start of the function's [Memory], and a register has that too.
func (f *Func) IsPinnedBase(v Value) bool {
	in, m := f.Inst(v), &f.Memory
	return m.BaseRegister != 0 && in.Op == OpLoad && in.Part == f.Pointer && in.Imm == AccessImm(m.BaseOffset, m.LengthRegion)
}

// MemoryLength returns the length of the [Memory], as an i64. Unless that is fixed, it has emit add the instructions that load it.
func (f *Func) MemoryLength(emit func(Inst) Value) Value {
	m := &f.Memory
	if m.IsFixed() {
		return f.Const(I64, m.LeastLength)
	}
	at := Address{Base: f.Floating(OpPinned, f.Pointer, uint64(m.Context)), Flags: FlagNoTrap | FlagDereferenceable}
	if at.Offset, at.Region = m.HolderOffset, m.HolderRegion; at.Region != AnyRegion {
		at.Base = emit(at.inst(OpLoad, f.Pointer, f.Pointer, NoValue))
	}
	at.Offset, at.Region = m.LengthOffset, m.LengthRegion
	return emit(at.inst(OpLoad, I64, I64, NoValue))
}

// LastIndex returns a load of the highest index at which so many bytes fit in the [Memory], if that is tabulated.
func (f *Func) LastIndex(bytes uint64) (load Inst, ok bool) {
	m := &f.Memory
	if bytes == 0 || bytes > uint64(m.NumLastIndexes) {
		return load, false
	}
	at := Address{
		Base: f.Floating(OpPinned, f.Pointer, uint64(m.Context)), Offset: m.LastIndexes + int32(bytes-1)*int32(I32.Size()),
		Region: m.LengthRegion, Flags: FlagNoTrap | FlagDereferenceable,
	}
	return at.inst(OpLoad, I32, I32, NoValue), true
}
