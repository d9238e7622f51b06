package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

var (
	// The first register = new room of the size in the second, aligned to Imm.
	allocate = pseudo("allocate", (*emitter).allocate)
	writeSP  = pseudo("write_sp", func(e *emitter, _ inst, regs registerList) { e.addConstant(sp, regs[0], 0) })
	// The register = the return address.
	loadLink = pseudo("load_link", func(e *emitter, _ inst, regs registerList) {
		base, offset := e.inArea(codegen.IncomingArea, int64(wordSize-e.saved[0].depth))
		e.access(loads[wordSize], regs[0], base, offset)
	})

	// This takes the register for the old value, the address, and the intrinsic's other operands. Imm is the intrinsic.
	atomicUpdate = pseudo("atomic_update", (*emitter).atomicUpdate)
)

func (s *selector) intrinsic(in ssa.Inst) mach.VReg {
	args := s.Func.Args(s.Current())
	switch which := in.Intrinsic(); which {
	case ssa.Fence:
		s.emit(dmb.plain())
	case ssa.Prefetch:
		s.prefetch(args[0])
	case ssa.StackAllocate:
		return s.define(ssa.I64, allocate.plain().with(s.AllocationAlign()), s.Reg(args[0]))
	case ssa.StackSave:
		return s.define(ssa.I64, movFromSP.plain())
	case ssa.StackRestore:
		s.emit(writeSP.plain(), s.Reg(args[0]))
	case ssa.FrameAddress:
		return s.frameAddress(codegen.FramePlace{Area: codegen.IncomingArea, Offset: -pairSize})
	case ssa.ReturnAddress:
		s.Out.MakesCalls = true // so that the frame has it
		return s.define(ssa.I64, loadLink.plain())
	case ssa.VaStart:
		s.vaStart(args[0])
	case ssa.InlineAsm:
		s.inlineAsm()
	default:
		if which <= ssa.AtomicCompareExchange {
			return s.atomic(which, in.Part, args)
		}
		s.Fail("arm64 has no %v", which)
	}
	return mach.NoVReg
}

func (s *selector) prefetch(pointer ssa.Value) {
	base, offset := s.withoutConstant(pointer, 0)
	if !fitsScaled(offset, wordSize) {
		base, offset = pointer, 0
	}
	s.emit(prfm.of(ssa.I64).with(offset), s.Reg(base))
}

// allocate moves the outgoing area below the new room.
func (e *emitter) allocate(in inst, regs registerList) {
	outgoing := int64(e.Frame.Spills)
	e.addConstant(x16, sp, outgoing)
	e.emit(sub.shifted.of(ssa.I64), x16, x16, regs[1])
	e.emit(and.direct.imm.of(ssa.I64).with(-in.Imm), regs[0], x16)
	e.addConstant(sp, regs[0], -outgoing)
}

// atomic relies on acquiring loads and releasing stores being sequentially consistent with each other.
func (s *selector) atomic(which ssa.Intrinsic, part ssa.Type, args []ssa.Value) mach.VReg {
	t, reads := max(part, ssa.I32), [3]mach.VReg{s.Reg(args[0])}
	for i, arg := range args[1:] {
		reads[1+i] = s.regOrZero(arg)
	}
	switch which {
	case ssa.AtomicLoad:
		return s.define(t, ldar[part.Size()].of(part), reads[0])
	case ssa.AtomicStore, ssa.AtomicStoreRelease:
		s.emit(stlr[part.Size()].of(part), reads[1], reads[0])
		return mach.NoVReg
	}
	old := s.Temp(t)
	s.EmitReading(mach.Inst(atomicUpdate.of(part).with(int64(which))), []mach.Operand{{VReg: old, Mode: mach.DefEarly, Role: codegen.Named}}, reads[:]...)
	return old
}

// atomicUpdate tries until no other write comes between its load and its store.
// It is one instruction to the allocator, since a spill in between could make it fail forever.
func (e *emitter) atomicUpdate(in inst, regs registerList) {
	old, address, value := regs[0], regs[1], regs[2]
	again, done := e.NewLabel(), e.NewLabel()
	wide := inst{Size: max(in.Size, 4)}
	e.Bind(again)
	e.emit(in.as(ldaxr[in.Size]), old, address)
	switch ssa.Intrinsic(in.Imm) {
	case ssa.AtomicAdd:
		e.emit(wide.as(add.shifted), x16, old, value)
		value = x16
	case ssa.AtomicCompareExchange:
		if in.Size < 4 {
			e.emit(wide.as(cmp.extended).by(uxtb+modifier(in.log2Size()), 0), old, value)
		} else {
			e.emit(wide.as(cmp.shifted), old, value)
		}
		e.jumpIf(ne, done)
		value = regs[3]
	}
	e.emit(in.as(stlxr[in.Size]), x17, value, address)
	e.refer(cbnz.of(ssa.I32), x17, again)
	e.Bind(done)
}
