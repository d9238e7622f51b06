package ssa

// TrapCode says why a program stopped.
type TrapCode uint8

// The reasons for a trap.
const (
	TrapUnreachable TrapCode = iota
	TrapMemoryBounds
	TrapDivideByZero
	TrapIntegerOverflow
	TrapInvalidConversion
	TrapTableBounds
	TrapUndefinedElement
	TrapNullElement
	TrapSignatureMismatch
	TrapStackOverflow
	NumTrapCodes
)

var trapFacts = [NumTrapCodes]struct{ name, message string }{
	TrapUnreachable:       {"unreachable", "unreachable"},
	TrapMemoryBounds:      {"memory_bounds", "out of bounds memory access"},
	TrapDivideByZero:      {"divide_by_zero", "integer divide by zero"},
	TrapIntegerOverflow:   {"integer_overflow", "integer overflow"},
	TrapInvalidConversion: {"invalid_conversion", "invalid conversion to integer"},
	TrapTableBounds:       {"table_bounds", "out of bounds table access"},
	TrapUndefinedElement:  {"undefined_element", "undefined element"},
	TrapNullElement:       {"null_element", "uninitialized element"},
	TrapSignatureMismatch: {"signature_mismatch", "indirect call type mismatch"},
	TrapStackOverflow:     {"stack_overflow", "call stack exhausted"},
}

// String returns the code's name in the IR's text form.
func (c TrapCode) String() string { return trapFacts[c].name }

// Message describes the trap to a user.
func (c TrapCode) Message() string { return trapFacts[c].message }
