package arm

import (
	"encoding/binary"
	"slices"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// emitter turns allocated instructions into real ones.
type emitter struct {
	*codegen.Emitter
	saved mach.RegSet // by the frame, with the link register; empty if there is no frame
	sum   indexedBase // what ip holds, if anything of use
}

// emit appends a real instruction.
func (e *emitter) emit(in inst, regs ...mach.Reg) {
	if e.Listing != nil {
		e.List(describe(in, regs), func() string { return in.text(regs, "") })
	}
	e.Bytes = in.appendTo(e.Bytes, regs...)
	if c := forms[in.Op].class; c == branching || slices.ContainsFunc(regs[:min(c.results, len(regs))], e.sum.involves) {
		e.sum = indexedBase{}
	}
}

// Inst implements [codegen.Target].
func (e *emitter) Inst(_ *codegen.Emitter, allocated *mach.Inst) {
	switch in, regs := inst(*allocated), e.NamedRegs(allocated); {
	case forms[in.Op].expand != nil:
		forms[in.Op].expand(e, in, regs)
	case in == in.inPlace():
		e.emit(in, regs[0], regs[0], regs[1], regs[2])
	default:
		e.emit(in, regs[:]...)
	}
}

// Jump implements [codegen.Target].
func (e *emitter) Jump(_ *codegen.Emitter, to codegen.Label) { e.jumpIf(always, to) }

// Branch implements [codegen.Target].
func (e *emitter) Branch(_ *codegen.Emitter, in *mach.Inst, wanted bool, to codegen.Label) {
	if cc := armbase.Cond(in.Cond); wanted {
		e.jumpIf(cc, to)
	} else {
		e.jumpIf(cc.Negated(), to)
	}
}

func (e *emitter) jumpIf(cc armbase.Cond, to codegen.Label) { e.refer(jump.plain().when(cc), pc, to) }

// Move implements [codegen.Target]. No move changes the flags.
func (e *emitter) Move(_ *codegen.Emitter, m mach.Move, _ bool) {
	e.MoveBy(e, m, [...]mach.Reg{ip, spare}, mach.NoReg)
}

// Copy implements [codegen.Mover].
func (e *emitter) Copy(to, from mach.Reg) {
	switch {
	case to == from:
	case to.Class() == mach.General:
		e.emit(mov.shifted.plain(), to, from)
	default:
		e.emit(vmov.of(ssa.F64), to, from)
	}
}

// Reload implements [codegen.Mover].
func (e *emitter) Reload(t ssa.Type, to mach.Reg, from mach.Loc) {
	e.access(loads[t], to, sp, int64(e.Frame.Offset(from)))
}

// Spill implements [codegen.Mover].
func (e *emitter) Spill(t ssa.Type, from mach.Reg, to mach.Loc) {
	offset := int64(e.Frame.Offset(to))
	if from == ip && !stores[t].holds(offset) { // the address needs ip
		e.emit(toSingle.plain(), spare, ip)
		t, from = ssa.F32, spare
	}
	e.access(stores[t], from, sp, offset)
}

// LoadConstant implements [codegen.Mover].
func (e *emitter) LoadConstant(to mach.Reg, from mach.Loc) {
	constant := &e.Func.Consts[from.Index()]
	t, value := constant.Type, binary.LittleEndian.Uint64(constant.Bits[:])
	if t.IsInt() {
		e.loadInteger(to, uint32(value))
	} else if _, ok := armbase.SmallFloat(value, uint8(t.Size())); ok {
		e.emit(vmovImm[t-ssa.F32].with(int64(value)), to)
	} else if value == 0 {
		e.loadInteger(ip, 0)
		e.emit(toDouble.plain(), to, ip, ip)
	} else {
		e.refer(loads[t].offset.plain(), to, e.ConstLabel(from))
	}
}

// moveOf returns an instruction that sets a register to n, or else to its low half, and says which.
func moveOf(n uint32) (in inst, isWhole bool) {
	switch {
	case fitsOperand(n):
		return mov.imm.with(int64(n)), true
	case fitsOperand(^n):
		return mvn.imm.with(int64(^n)), true
	}
	return movw.with(int64(uint16(n))), n>>16 == 0
}

func (e *emitter) loadInteger(to mach.Reg, n uint32) {
	in, isWhole := moveOf(n)
	if e.emit(in, to); !isWhole {
		e.emit(movt.with(int64(n>>16)), to)
	}
}

// addConstant adds any number to a register, which may be SP, in one step. Unless it is ip, it may use ip.
func (e *emitter) addConstant(to, from mach.Reg, n int32) {
	switch {
	case fitsOperand(uint32(n)):
		e.emit(add.imm.with(int64(uint32(n))), to, from)
	case fitsOperand(uint32(-n)):
		e.emit(sub.imm.with(int64(uint32(-n))), to, from)
	default:
		e.loadInteger(ip, uint32(n))
		e.emit(add.shifted.plain(), to, from, ip)
	}
}
