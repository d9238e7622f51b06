package arm64

import (
	"slices"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A frame has no frame pointer. Its top word is the link register, pushed
// together with the first saved register, and the others follow in pairs. A leaf
// that needs no stack has no frame: if it traps or yields, that rare path pushes the link register.

const (
	wordSize      = 8
	pairSize      = 2 * wordSize
	maxPairOffset = 63 * wordSize
)

// listSaved sets e.saved. The zero register fills the last pair.
func (e *emitter) listSaved() {
	e.saved = append(e.saved[:0], link)
	for r := range e.Frame.Saved.All {
		e.saved = append(e.saved, r)
	}
	if len(e.saved)%2 != 0 {
		e.saved = append(e.saved, zr)
	}
}

// savingDepth returns the depth at which registers are saved and restored: the whole frame, if a pair's offset reaches.
func (e *emitter) savingDepth() int {
	if e.Frame.Size <= maxPairOffset {
		return e.Frame.Size
	}
	return len(e.saved) * wordSize
}

// Prologue implements [codegen.Target].
func (e *emitter) Prologue(shared *codegen.Emitter) {
	e.Emitter, e.sum = shared, indexedBase{}
	e.SetDepth(0)
	frame := &e.Frame
	if !e.Func.MakesCalls && frame.Saved == 0 && frame.Locals == 0 {
		return
	}
	e.listSaved()
	frame.Size = len(e.saved)*wordSize + frame.Locals + frame.Locals%pairSize
	if frame.IsHuge() {
		e.emit(movFromSP.plain(), x16)
		e.emit(and.direct.imm.of(ssa.I32).with(abi.StackSize-1), x16, x16)
		e.compareConstant(x16, int64(frame.Room()))
		e.jumpIf(lo, e.NoRoomLabel())
	}
	e.pushLink(e.saved[1])
	e.moveSP(e.savingDepth())
	e.transferPairs(stp)
	e.moveSP(frame.Size)
	if e.portable && e.Func.MakesCalls && !frame.IsHuge() {
		e.emit(movFromSP.plain(), x16)
		e.emit(tst.imm.of(ssa.I64).with(abi.AboveReserve), x16)
		e.jumpIf(eq, e.TrapLabel(ssa.TrapStackOverflow))
	}
}

func (e *emitter) epilogue(inst, registerList) {
	if e.Frame.Size != 0 {
		e.moveSP(e.savingDepth())
		e.transferPairs(ldp)
		e.moveSP(pairSize)
		e.popLink(e.saved[1])
	}
	e.emit(ret.plain())
	e.SetDepth(e.Frame.Size)
}

func (e *emitter) pushLink(partner mach.Reg) {
	e.emit(push.of(ssa.I64).with(-pairSize), partner, link, sp)
	e.SetDepth(pairSize)
}

func (e *emitter) popLink(partner mach.Reg) {
	e.emit(pop.of(ssa.I64).with(pairSize), partner, link, sp)
	e.SetDepth(0)
}

// transferPairs saves or restores all pairs but the link register's.
func (e *emitter) transferPairs(op opcode) {
	offset := e.Depth() - pairSize
	for pair := range slices.Chunk(e.saved[2:], 2) {
		offset -= pairSize
		e.emit(op.of(ssa.I64).with(int64(offset)), pair[1], pair[0], sp)
	}
}

// moveSP puts SP at a depth below the caller's.
func (e *emitter) moveSP(depth int) {
	if depth != e.Depth() {
		e.addConstant(sp, sp, int64(e.Depth()-depth))
		e.SetDepth(depth)
	}
}

// PushLink implements [codegen.LinkCaller].
func (e *emitter) PushLink() { e.pushLink(zr) }

// PopLink implements [codegen.LinkCaller].
func (e *emitter) PopLink() { e.popLink(zr) }

// CallRoutine implements [codegen.LinkCaller]. It finds the last byte of the stack from SP.
func (e *emitter) CallRoutine(routine abi.Routine) {
	e.emit(movFromSP.plain(), x16)
	e.emit(orr.direct.imm.of(ssa.I64).with(abi.StackSize-1), x16, x16)
	e.access(loads[wordSize], x16, x16, int64(routine.Offset()-(abi.StackSize-1)))
	e.emit(blr.plain(), x16)
}

// Trap implements [codegen.Target].
func (e *emitter) Trap(*codegen.Emitter) { e.TrapBy(e) }

func (e *emitter) poll(inst, registerList) {
	yield, resume := e.PollLabels()
	e.access(loads[wordSize], x16, goroutine, abi.PreemptOffset)
	e.emit(cmn.imm.of(ssa.I64).with(-abi.PreemptRequest), x16)
	e.jumpIf(eq, yield)
	e.Bind(resume)
}

// Yield implements [codegen.Target].
func (e *emitter) Yield(*codegen.Emitter) { e.YieldBy(e) }
