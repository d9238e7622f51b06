package engine

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// maxBacktrace is how many functions a backtrace names.
const maxBacktrace = 16

// Trap is the error of a guest that stopped itself.
type Trap struct {
	Code      ssa.TrapCode
	Backtrace []string // the innermost functions' names, innermost first; those named "" are left out
}

func (t *Trap) Error() string { return t.Code.Message() }

// Fault says that machine code failed where no trap was recorded, or touched
// memory that is no guest's. It is a bug in the compiler or a front end, so it
// is a panic's value and never a call's error.
type Fault struct {
	Reason    string
	PC        uint64
	Backtrace []string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("generated code %s at %#x, which is not a trap; backtrace: [%s]",
		f.Reason, f.PC, strings.Join(f.Backtrace, ", "))
}

// Trap returns a trap with the guest's backtrace, for [Host.Dispatch] to return.
func (c *Call) Trap(code ssa.TrapCode) *Trap { return &Trap{code, c.backtrace(maxBacktrace)} }

// failure explains why the call's machine code did not return.
func (c *Call) failure(exit native.Exit) error {
	c.onStack = false
	if exit == native.Abandoned {
		return c.takeError()
	}
	a := &c.activation
	pc, link, reason := a.PC, a.Link, "ran a faulting instruction"
	switch exit {
	case native.Trapped:
		pc, link, reason = pc-1, 0, "called the trap routine"
	case native.AccessFault:
		reason = fmt.Sprintf("accessed %#x", a.FaultAddress)
	}
	backtrace := c.backtraceAt(native.Frame{PC: pc, SP: a.SP, Link: link}, maxBacktrace)
	code, isTrap := c.trapCode(exit, pc)
	if !isTrap {
		panic(&Fault{reason, pc, backtrace})
	}
	return &Trap{code, backtrace}
}

func (c *Call) trapCode(exit native.Exit, pc uint64) (code ssa.TrapCode, isTrap bool) {
	a, stack := &c.activation, c.thread.stack
	if exit == native.AccessFault && stack.InReserve(a.FaultAddress) && stack.InReserve(a.SP) {
		return ssa.TrapStackOverflow, true // any push may be the one, so none is recorded
	}
	if holder := codeAt(pc); holder != nil {
		code, isTrap = holder.trapAt(pc)
	}
	switch exit {
	case native.AccessFault:
		isTrap = isTrap && code == ssa.TrapMemoryBounds && native.InReservation(a.FaultAddress)
	case native.InstructionFault:
		isTrap = isTrap && code != ssa.TrapMemoryBounds
	}
	return code, isTrap
}

// backtrace names up to limit functions of a call that is not running machine code.
func (c *Call) backtrace(limit int) []string {
	if c.mode == Interpreter {
		return c.thread.interpreter.backtrace(limit)
	}
	return c.backtraceFrom(nil, limit)
}

// backtraceAt names up to limit functions of a call whose machine code stopped in a frame.
func (c *Call) backtraceAt(frame native.Frame, limit int) []string {
	return c.outer.backtraceFrom(walk(nil, limit, c.thread.stack, frame), limit)
}

// backtraceFrom appends the functions of c and the calls around it that wait for the host.
func (c *Call) backtraceFrom(names []string, limit int) []string {
	for c = c.innermostOnStack(); c != nil && len(names) < limit; c = c.outer.innermostOnStack() {
		names = walk(names, limit, c.thread.stack, native.Frame{PC: c.activation.PC - 1, SP: c.activation.SP})
	}
	return names
}

// walk appends the functions of one activation, from a frame outward.
func walk(names []string, limit int, stack *native.Stack, frame native.Frame) []string {
	for pc, sp, link := frame.PC, frame.SP, frame.Link; len(names) < limit; link = 0 {
		holder := codeAt(pc)
		if holder == nil {
			break // the entry routine
		}
		names = holder.appendNames(names, pc)
		depth := holder.depthAt(pc)
		if depth == 0 && link != 0 {
			pc = link - 1
			continue
		}
		if sp += depth; depth == 0 || !stack.Holds(sp-native.PointerSize) {
			break // the return address was in the link register, which the way out has used
		}
		pc = uint64(*native.Variable[uintptr](sp - native.PointerSize)) - 1
	}
	return names[:min(len(names), limit)]
}

// DescribeTrap returns the reason for a trap, and then its backtrace, one function a line.
func DescribeTrap(reason error, backtrace []string) string {
	lines := []string{"trap: " + reason.Error()}
	for _, name := range backtrace {
		lines = append(lines, Printable(name))
	}
	return strings.Join(lines, "\n\tin ")
}

// Printable keeps a guest's name from ending its line, or steering a terminal.
func Printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, name)
}
