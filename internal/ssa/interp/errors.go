package interp

import (
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/ssa"
)

// ErrOutOfSteps says that a machine passed its MaxSteps.
var ErrOutOfSteps = errors.New("the interpreter ran out of steps")

// Trap is the error of a program that trapped.
type Trap struct {
	Code      ssa.TrapCode
	Backtrace []uint64 // addresses of functions, innermost first
}

func (t *Trap) Error() string { return t.Code.Message() }

// BrokenPromise says that something the IR lets the compiler assume was false.
// It is the fault of a front end or a pass, never of the program.
type BrokenPromise struct {
	Func   *ssa.Func
	Value  ssa.Value // the instruction
	Reason string
}

func (p *BrokenPromise) Error() string {
	return fmt.Sprintf("broken promise in %s: %v %s", p.Func.Name, p.Func.Inst(p.Value).Op, p.Reason)
}

func (m *Machine) trap(code ssa.TrapCode) error { return &Trap{code, m.Backtrace()} }

// trapAt ends the program at v, which may have promised not to.
func (m *Machine) trapAt(fr *frame, v ssa.Value, code ssa.TrapCode) error {
	if fr.f.Inst(v).Flags&ssa.FlagNoTrap != 0 {
		return &BrokenPromise{fr.f, v, "cannot trap, but did: " + code.Message()}
	}
	return m.trap(code)
}
