package codegen

import "github.com/honejit/hone/internal/ssa"

// Code is a compiled function that has not been linked.
type Code struct {
	Bytes  []byte // instructions, then the tables and constants they use
	Align  int    // a power of two that the function's address must be a multiple of
	Relocs []Reloc
	Traps  []TrapSite
	Frames []FrameStep
}

// Reloc is a reference to a function, for the target to patch once both are placed.
type Reloc struct {
	Offset uint32
	Symbol ssa.Symbol
	Kind   RefKind
}

// RefKind is a target's name for a way of encoding a distance in an instruction.
type RefKind uint8

// TrapSite is a place where code may trap: the first byte of an instruction
// that may fault, or the last byte of a call of the trap routine.
type TrapSite struct {
	Offset uint32
	Code   ssa.TrapCode
	_      [3]byte // so that the bytes of a table are all defined
}

// FrameStep lets a stack be walked without frame pointers. From Offset until
// the next step, the caller's SP is Depth bytes above SP, and the return address
// is in the 8 bytes below the caller's SP, or in the link register if Depth is 0.
// Look up a return address by the byte before it.
type FrameStep struct {
	Offset, Depth uint32
}
