// Package codegen is the part of the back end that all targets share. It drives
// instruction selection, lays out blocks and the frame, and assembles a
// function's bytes. A target supplies only what [Target] lists.
package codegen

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/legalize"
	"github.com/honejit/hone/internal/ssa"
)

// Target is an instruction set with one platform's features. It holds the state of one worker.
type Target interface {
	// Registers returns the register file and the calling convention.
	Registers() *mach.Registers
	// Lacks returns what must be rewritten before selection.
	Lacks() legalize.Lacks

	// Select adds the instructions that do the work of v, and returns the
	// register that they leave its value in, if it has one. Parameters, results
	// of calls, constants, reads of pinned registers, the free extension, jumps and
	// switches without cases are already seen to.
	Select(s *Selector, v ssa.Value) mach.VReg

	// Prologue begins a function: it sets the size of e.Frame, and builds the frame.
	Prologue(e *Emitter)
	// Move emits a move, which may be between two places on the stack.
	Move(e *Emitter, m mach.Move, keepFlags bool)
	// Inst emits an instruction other than a Nop or a conditional terminator.
	Inst(e *Emitter, in *mach.Inst)
	// Branch emits a jump that is taken if a conditional terminator's condition is as wanted.
	Branch(e *Emitter, in *mach.Inst, wanted bool, to Label)
	// Jump emits a jump.
	Jump(e *Emitter, to Label)
	// Trap emits a call of the trap routine.
	Trap(e *Emitter)
	// Yield emits a call of the poll routine that keeps every allocated register.
	Yield(e *Emitter)

	Encoding
}

// LoopAligner is a [Target] whose loops gain nothing from being aligned to whole cache lines.
type LoopAligner interface {
	// FetchSize returns the bytes that the CPU fetches at once: a power of two, and at least 16.
	FetchSize() int
}

// LateFraming is a [Target] whose prologue need not come first. It must then keep all allocated registers.
type LateFraming interface {
	// BeginBare begins a function without a frame. Prologue follows later, and no code after it is bare.
	BeginBare(e *Emitter)
}

// TailCalling is a [Target] that can leave a function of the C convention by a jump.
type TailCalling interface {
	// SelectTailCall selects the current root, a call, with [Selector.TailCall].
	SelectTailCall(s *Selector)
}

// Vectorizing is a [Target] for which loops are to be vectorized.
type Vectorizing interface {
	Vectors() ssa.VectorUnit
}

// Encoding writes the bytes that depend on distances, which count from the first of those bytes.
type Encoding interface {
	// BranchSize returns the fewest bytes in which a branch reaches so far.
	BranchSize(kind BranchKind, distance int) int
	// AppendBranch appends a branch of a size that BranchSize returned.
	AppendBranch(code []byte, kind BranchKind, size, distance int) []byte
	// AppendPadding appends n bytes of instructions that do nothing.
	AppendPadding(code []byte, n int) []byte
	// Patch completes the reference at the start of code, and reports whether it reaches.
	Patch(code []byte, kind RefKind, distance int) bool
}

// BranchKind is a target's description of a branch, apart from where it goes.
type BranchKind uint32
