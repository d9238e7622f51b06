package codegen

import "github.com/honejit/hone/internal/ssa"

// Code is a compiled function that has not been linked.
type Code struct {
	Bytes   []byte // instructions, then the tables and constants they use
	Align   int    // a power of two that the function's address must be a multiple of
	Relocs  []Reloc
	Traps   []TrapSite
	Frames  []FrameStep
	Inlined []InlineStep
	Unwind  []UnwindStep
	// DataOffset is where the instructions end.
	DataOffset uint32
	// HasAssembly says that inline assembly is missing from Bytes. Only a listing has it.
	HasAssembly bool
}

// Reloc is a reference to a symbol, to be patched once both are placed.
type Reloc struct {
	Offset uint32
	Symbol ssa.Symbol
	Addend int32
	Kind   RefKind
	Via    Via
}

// Via says what a reference leads to. In hone's own convention it is always Direct.
type Via uint8

// The ways to a symbol.
const (
	Direct          Via = iota
	ViaPLT              // the function, or a stub that jumps to it
	ViaGOT              // a word with its address
	ViaThreadOffset     // a word with its distance from the thread pointer
	ViaThreadIndex      // the argument for ThreadLocalFinder, or a descriptor that has a finder of its own
	ViaThreadFinder     // ThreadLocalFinder itself
)

// ThreadLocalFinder is the C library's function that finds thread-local data.
const ThreadLocalFinder = "__tls_get_addr"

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
// is in the word below the caller's SP, or in the link register if Depth is 0.
// Look up a return address by the byte before it.
type FrameStep struct {
	Offset, Depth uint32
}

// InlineStep lets a backtrace name the calls that were inlined. The steps with one
// Offset list the callees that the code belongs to from there until the next
// steps, the innermost last. They begin with OwnCode, for the function itself.
type InlineStep struct {
	Offset uint32
	Callee ssa.Symbol
}

// OwnCode is the Callee of the first [InlineStep] at an offset.
const OwnCode = ^ssa.Symbol(0)
