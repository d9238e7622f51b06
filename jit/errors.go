package jit

import (
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/ssa"
)

// ErrClosed is the use of a program after Close.
var ErrClosed = engine.ErrClosed

// TrapCode says why generated code trapped. It is an error itself, so that
// errors.Is(err, TrapOutOfRange) finds a [*Trap] with that code.
type TrapCode uint8

// The reasons for a trap.
const (
	TrapUnreachable       = TrapCode(ssa.TrapUnreachable)  // of ir.Func.Trap
	TrapOutOfRange        = TrapCode(ssa.TrapMemoryBounds) // of ir.Func.Index and Slice
	TrapNilPointer        = TrapCode(ssa.TrapNullElement)  // of ir.Func.Deref and CallValue
	TrapDivideByZero      = TrapCode(ssa.TrapDivideByZero)
	TrapIntegerOverflow   = TrapCode(ssa.TrapIntegerOverflow)
	TrapInvalidConversion = TrapCode(ssa.TrapInvalidConversion) // only in IR text
	TrapStackOverflow     = TrapCode(ssa.TrapStackOverflow)
)

// Error describes the trap.
func (c TrapCode) Error() string {
	switch c {
	case TrapOutOfRange:
		return "index out of range"
	case TrapNilPointer:
		return "nil pointer dereference"
	}
	return ssa.TrapCode(c).Message()
}

// Trap is a fault of generated code. What it stored before stays stored, and it can be called again.
type Trap struct {
	Code TrapCode
	// Backtrace names the innermost functions that were running, innermost first.
	Backtrace []string
}

// Error returns the reason, and then the backtrace, one function a line.
func (t *Trap) Error() string { return engine.DescribeTrap(t.Code, t.Backtrace) }

// Unwrap returns the code.
func (t *Trap) Unwrap() error { return t.Code }

// publicError turns the engine's trap into this package's.
func publicError(err error) error {
	if trap, ok := err.(*engine.Trap); ok {
		return &Trap{TrapCode(trap.Code), trap.Backtrace}
	}
	return err
}
