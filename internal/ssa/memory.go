package ssa

// Memory is a front end's promise about the one memory whose bounds a function
// checks: that it never shrinks, and that its length fits in a pointer.
// The zero Memory promises nothing.
type Memory struct {
	// An i64 load at LengthOffset in LengthRegion gives the memory's length.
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
