package risc

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// emitter turns allocated instructions into real ones.
type emitter struct {
	*codegen.Emitter
	machine
	portable bool
}

// emit appends a real instruction.
func (e *emitter) emit(in Inst, regs ...mach.Reg) {
	if e.Listing != nil {
		e.List(e.describe(in, regs), func() string { return e.Format(in, regs...) })
	}
	e.Bytes = e.Append(e.Bytes, in, regs...)
}

// Inst implements [codegen.Target]. A branch that is no terminator leads to a trap.
func (e *emitter) Inst(_ *codegen.Emitter, in *mach.Inst) {
	switch op, regs := Op(in.Op), e.NamedRegs(in); {
	case op >= NumOps:
		expansions[op](e, Inst(*in), regs)
	case op.IsRelative():
		e.branch(op, regs[0], regs[1], e.TrapLabel(in.Trap))
	case op.isIndexed():
		e.emitAccess(Inst(*in), regs[:]...)
	case op.isAccess() && regs[1] == e.SP: // the offset counts from the stack slots
		e.access(Inst(*in).With(in.Imm+int64(e.Frame.Slots)), regs[0], regs[1])
	case op.isAccess():
		e.access(Inst(*in), regs[0], regs[1])
	default:
		e.emit(Inst(*in), regs[:]...)
	}
}

// Jump implements [codegen.Target].
func (e *emitter) Jump(_ *codegen.Emitter, to codegen.Label) { e.branch(Jump, Zero, Zero, to) }

// Branch implements [codegen.Target].
func (e *emitter) Branch(_ *codegen.Emitter, in *mach.Inst, wanted bool, to codegen.Label) {
	op, regs := Op(in.Op), e.NamedRegs(in)
	if !wanted {
		op = op.opposite()
	}
	e.branch(op, regs[0], regs[1], to)
}

// access loads or stores at any offset from a base. It may use Far.
func (e *emitter) access(in Inst, data, base mach.Reg) {
	if !e.fits(in) {
		upper, lower := split(in.Imm)
		e.loadInteger(e.Far, upper<<lowerBits)
		e.emit(Add.Wide(), e.Far, e.Far, base)
		in, base = in.With(lower), e.Far
	}
	e.emitAccess(in, data, base)
}

func (e *emitter) emitAccess(in Inst, regs ...mach.Reg) {
	if in.Traits&mach.MayFault != 0 {
		e.MayFault()
	}
	e.emit(in, regs...)
}

// Move implements [codegen.Target]. No move changes the flag of float compares.
func (e *emitter) Move(_ *codegen.Emitter, m mach.Move, _ bool) {
	e.MoveBy(e, m, [...]mach.Reg{e.Scratch, Spare}, Zero)
}

// Copy implements [codegen.Mover].
func (e *emitter) Copy(to, from mach.Reg) {
	switch {
	case to == from:
	case to.Class() == mach.General:
		e.emit(Move.Wide(), to, from)
	default:
		e.emit(FloatMove.Wide(), to, from)
	}
}

// wholeAccess returns the access that moves a register with a t in it. For an integer that is all of the register.
func wholeAccess(t ssa.Type, integer, float Op) Inst {
	if t.IsInt() {
		return integer.Wide()
	}
	return float.Of(t)
}

// Reload implements [codegen.Mover].
func (e *emitter) Reload(t ssa.Type, to mach.Reg, from mach.Loc) {
	e.access(wholeAccess(t, Load, LoadFloat).With(int64(e.Frame.Offset(from))), to, e.SP)
}

// Spill implements [codegen.Mover].
func (e *emitter) Spill(t ssa.Type, from mach.Reg, to mach.Loc) {
	e.access(wholeAccess(t, Store, StoreFloat).With(int64(e.Frame.Offset(to))), from, e.SP)
}
