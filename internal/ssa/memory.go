package ssa

// Memory is what a front end promises of a function's one linear memory. The zero Memory promises nothing.
type Memory struct {
	// An access in Region that has an i32 index, and does not trap, ends within 2^32 bytes of its base.
	Region Region

	// The memory never shrinks, and its length fits in a pointer. An i64 load at LengthOffset in LengthRegion gives it.
	LengthRegion Region
	LengthOffset int32
	LeastLength  uint64
}

// IsMemoryLength reports whether v loads the length of the function's [Memory].
func (f *Func) IsMemoryLength(v Value) bool {
	in := f.Inst(v)
	return in.Op == OpLoad && in.Part == I64 && in.Region() != AnyRegion &&
		in.Imm == AccessImm(f.Memory.LengthOffset, f.Memory.LengthRegion)
}
