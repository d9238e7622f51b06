// Package abi holds what generated code and the runtime must agree on.
//
// Generated functions call each other by hone's own convention, whose register
// lists are in each target. The runtime's entry and exit stubs rely on this much of it:
//
//	                    amd64                   arm64            riscv64     loong64     arm
//	integer arguments   rdi, rsi, rdx, rcx      x0, x1, x2, x3   a0 to a3    a0 to a3    r0 to r3
//	integer result      rax                     x0               a0          a0          r0
//	kept by a callee    rbx, rbp, r10 to r15    x19 to x29       s0 to s10   s0 to s8    r4 to r11; no vector register on any
//	pinned 0, 1         r15, r14                x25, x26         s9, s10     s7, s8      r11
//	  in portable mode  r15, r13
//	Go's g              r14, in portable mode   x28              s11         fp          r10
//	SP at a call        a multiple of 16; nothing below SP is in use
//
// The gate on amd64 also passes two more integers in r8 and r9, and takes two more results from rdx and rcx.
package abi

// Generated code runs on its own stack, which is aligned to its size. So the
// stack's last words, and its lower limit, follow from SP alone.
const (
	// StackSize is the size and the alignment of a guest stack.
	StackSize = 8 << 20

	// StackReserve is the size of the stack's lowest part, which frames must not
	// stay in. Portable code checks SP against it; other code faults in it. Both
	// kinds nest on one stack, so where there are guard pages only its lowest part,
	// somewhat more than UncheckedFrame, is inaccessible, and elsewhere none of it is.
	StackReserve = 64 << 10

	// AboveReserve are the bits of SP that are all zero exactly when it is in the reserve.
	AboveReserve = StackSize - StackReserve

	// UncheckedFrame is the largest frame that cannot step over the reserve. The
	// prologue of a larger one checks that it fits, in either mode.
	UncheckedFrame = StackReserve / 4
)

// Routine is a way out of generated code. The address of routine r is stored
// r.Offset() bytes from the bottom of the stack, and it is reached by a call.
type Routine uint8

// The routines.
const (
	// RoutineTrap does not return. Its return address is a recorded trap site.
	RoutineTrap Routine = iota
	// RoutinePoll yields to Go. It keeps every register but the flags and the
	// scratch ones (rax; elsewhere those never allocated, and the link register), and SP may have any alignment the CPU allows.
	RoutinePoll
	// RoutineHost passes three integers to Go and returns one, as an ordinary function.
	RoutineHost
	// NumRoutines is the number of routines.
	NumRoutines
)

// Offset returns where the address of r is stored, counted from the bottom of the stack.
func (r Routine) Offset() int { return StackSize - 8*(int(r)+1) }

// A poll compares word PreemptWord of g, the goroutine's stackguard0,
// with PreemptRequest, which the Go runtime stores there to ask it to yield.
const (
	PreemptWord    = 2
	PreemptOffset  = 8 * PreemptWord // where pointers have 64 bits
	PreemptRequest = -1314
)
