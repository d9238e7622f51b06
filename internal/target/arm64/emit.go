package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// emitter turns allocated instructions into real ones.
type emitter struct {
	*codegen.Emitter
	portable bool
	saved    []savedPair // in the order of their saving
	window   window
	exit     codegen.Label // of an epilogue that other returns may jump to
	held     heldAddress   // what x16 holds, if anything of use
}

// emit appends a real instruction.
func (e *emitter) emit(in inst, regs ...mach.Reg) {
	if e.Listing != nil {
		e.list(in, regs, func() string { return "" })
	}
	e.encode(in, regs)
}

// encode appends the bytes of an instruction that has been listed.
func (e *emitter) encode(in inst, regs []mach.Reg) {
	e.Bytes = appendInst(e.Bytes, in, regs...)
	e.noteEffects(in, regs)
}

// noteEffects forgets what an instruction makes untrue.
func (e *emitter) noteEffects(in inst, regs []mach.Reg) {
	if e.Merges {
		e.window.observe(in, regs)
	}
	if opcode(in.Op) == blr || len(regs) > 0 && e.held.involves(regs[0]) {
		e.held = heldAddress{}
	}
}

// forget follows code of which nothing is known.
func (e *emitter) forget() { e.held, e.window = heldAddress{}, window{} }

// list adds an instruction to the listing. Its label or symbol, if it has one, is what to returns.
func (e *emitter) list(in inst, regs []mach.Reg, to func() string) {
	e.List(describe(in, regs), func() string { return format(in, regs, to()) })
}

// Inst implements [codegen.Target]. A branch that is no terminator leads to a trap.
func (e *emitter) Inst(_ *codegen.Emitter, in *mach.Inst) {
	switch f, regs := &forms[in.Op], e.NamedRegs(in); {
	case f.expand != nil:
		f.expand(e, inst(*in), regs)
	case f.reach != 0:
		e.refer(inst(*in), regs[0], e.TrapLabel(in.Trap))
	case e.Merges:
		e.emitMerged(inst(*in), regs[:])
	default:
		e.emit(inst(*in), regs[:]...)
	}
}

// Jump implements [codegen.Target].
func (e *emitter) Jump(_ *codegen.Emitter, to codegen.Label) { e.refer(jump.plain(), mach.NoReg, to) }

// Branch implements [codegen.Target].
func (e *emitter) Branch(_ *codegen.Emitter, in *mach.Inst, wanted bool, to codegen.Label) {
	branch := inst(*in)
	if !wanted {
		branch = branch.as(branch.form().other)
	}
	e.refer(branch, e.NamedRegs(in)[0], to)
}

func (e *emitter) jumpIf(cc cond, to codegen.Label) { e.refer(branchOn[cc].plain(), mach.NoReg, to) }

// Move implements [codegen.Target]. No move changes the flags.
func (e *emitter) Move(_ *codegen.Emitter, m mach.Move, _ bool) {
	e.MoveBy(e, m, [...]mach.Reg{x17, spare}, zr)
}

// Copy implements [codegen.Mover].
func (e *emitter) Copy(to, from mach.Reg) {
	switch {
	case to == from:
	case to.Class() == mach.General:
		e.emit(mov.of(ssa.I64), to, from)
	default:
		e.emit(vmov.plain(), to, from)
	}
}

// Reload implements [codegen.Mover].
func (e *emitter) Reload(t ssa.Type, to mach.Reg, from mach.Loc) {
	if t.IsInt() && from.Kind() == mach.InSpill {
		t = ssa.I64 // as it was stored, so that it may pair with any other
	}
	e.accessStack(loadOf(t, t), to, from)
}

// Spill implements [codegen.Mover].
func (e *emitter) Spill(t ssa.Type, from mach.Reg, to mach.Loc) {
	if t.IsInt() {
		t = ssa.I64 // all of it, since it may be read as zero-extended
	}
	e.accessStack(storeOf(t), from, to)
}

func (e *emitter) accessStack(a *access, data mach.Reg, loc mach.Loc) {
	base, offset := e.frameAt(int64(e.Frame.Offset(loc)), loc.Kind() == mach.InOutgoing)
	e.access(a, data, base, offset)
}
