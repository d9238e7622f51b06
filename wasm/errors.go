package wasm

import (
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/ssa"
)

// Errors to test for with [errors.Is].
var (
	// ErrClosed is the use of a module or instance after Close.
	ErrClosed = errors.New("use of a closed module or instance")
	// ErrOutOfBounds is an access by the host outside a memory or table.
	ErrOutOfBounds = errors.New("access out of bounds")
	// ErrLimit is a memory or table that cannot have the size asked for.
	ErrLimit = errors.New("size limit exceeded")
	// ErrPrecompiled is a precompiled file given to a function that takes WebAssembly.
	ErrPrecompiled = errors.New("this is a precompiled file, not WebAssembly: if you trust its native code, load it with LoadPrecompiled")
)

// TrapCode says why a guest trapped. It is an error itself, so that
// errors.Is(err, TrapUnreachable) finds a [*Trap] with that code.
type TrapCode uint8

// The reasons for a trap.
const (
	TrapUnreachable       = TrapCode(ssa.TrapUnreachable)
	TrapMemoryBounds      = TrapCode(ssa.TrapMemoryBounds)
	TrapDivideByZero      = TrapCode(ssa.TrapDivideByZero)
	TrapIntegerOverflow   = TrapCode(ssa.TrapIntegerOverflow)
	TrapInvalidConversion = TrapCode(ssa.TrapInvalidConversion)
	TrapTableBounds       = TrapCode(ssa.TrapTableBounds)
	TrapUndefinedElement  = TrapCode(ssa.TrapUndefinedElement)
	TrapNullElement       = TrapCode(ssa.TrapNullElement)
	TrapSignatureMismatch = TrapCode(ssa.TrapSignatureMismatch)
	TrapStackOverflow     = TrapCode(ssa.TrapStackOverflow)
)

// Error returns the specification's words for the trap.
func (c TrapCode) Error() string { return ssa.TrapCode(c).Message() }

// Trap is a guest's fault. The instance can still be called afterwards.
type Trap struct {
	Code TrapCode
	// Backtrace names the innermost functions that were running, innermost first.
	Backtrace []string
}

// Error returns the reason, and then the backtrace, one function a line.
func (t *Trap) Error() string { return engine.DescribeTrap(t.Code, t.Backtrace) }

// Unwrap returns the code.
func (t *Trap) Unwrap() error { return t.Code }

// LinkError is an import that is missing or does not fit.
type LinkError struct {
	Module, Name string
	Err          error
}

func (e *LinkError) Error() string { return fmt.Sprintf("import %q %q: %v", e.Module, e.Name, e.Err) }

// Unwrap returns the cause.
func (e *LinkError) Unwrap() error { return e.Err }
