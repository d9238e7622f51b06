package arm

import (
	"math/bits"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// A frame has no frame pointer. One push saves the link register, as its top word,
// and the others, and one pop restores them and returns. A leaf that needs
// neither stack nor those registers has no frame.

const wordSize = 4

// stackBits is the number of the low bits of SP that vary within a guest stack.
var stackBits = int64(bits.TrailingZeros(abi.StackSize))

// Prologue implements [codegen.Target].
func (e *emitter) Prologue(shared *codegen.Emitter) {
	e.Emitter, e.sum, e.saved = shared, indexedBase{}, 0
	e.SetDepth(0)
	frame := &e.Frame
	if !e.Func.MakesCalls && frame.Saved == 0 && frame.Locals == 0 && !e.Func.Used.Has(link) {
		return
	}
	e.saved = frame.Saved | link.Set()
	if frame.Size = e.saved.Len()*wordSize + frame.Locals; frame.MustAlign {
		frame.Size += -frame.Size & 15
	}
	if frame.IsHuge() {
		const step = abi.StackSize >> 7 // whose multiples fit in an operand, up to twice the stack's size
		e.emit(bitsOf(0, stackBits), ip, sp)
		e.emit(cmp.imm.with(int64((frame.Room()+step-1)/step*step)), ip)
		e.jumpIf(armbase.LO, e.NoRoomLabel())
	}
	e.transfer(push, pushOne, e.saved)
	e.SetDepth(e.saved.Len() * wordSize)
	e.moveSP(frame.Size)
	if e.Func.MakesCalls && !frame.IsHuge() {
		e.emit(tst.imm.with(abi.AboveReserve), sp)
		e.jumpIf(armbase.EQ, e.TrapLabel(ssa.TrapStackOverflow))
	}
}

func (e *emitter) epilogue(inst, codegen.RegList) {
	if e.saved == 0 {
		e.emit(bx.plain(), link)
		return
	}
	e.moveSP(e.saved.Len() * wordSize)
	e.transfer(pop, popOne, e.Frame.Saved|pc.Set())
	e.SetDepth(e.Frame.Size)
}

// transfer pushes or pops some registers. One alone has a form of its own.
func (e *emitter) transfer(several, one opcode, regs mach.RegSet) {
	if regs.Len() > 1 {
		e.emit(several.with(int64(regs)))
		return
	}
	for r := range regs.All {
		e.emit(one.plain(), r)
	}
}

// moveSP puts SP at a depth below the caller's.
func (e *emitter) moveSP(depth int) {
	if change := e.Depth() - depth; change != 0 {
		e.addConstant(sp, sp, int32(change))
		e.SetDepth(depth)
	}
}

// PushLink implements [codegen.LinkCaller], also within a frame.
func (e *emitter) PushLink() {
	e.emit(pushOne.plain(), link)
	e.SetDepth(e.Depth() + wordSize)
}

// PopLink implements [codegen.LinkCaller].
func (e *emitter) PopLink() {
	e.emit(popOne.plain(), link)
	e.SetDepth(e.Depth() - wordSize)
}

// CallRoutine implements [codegen.LinkCaller]. It finds the last byte of the stack by setting the low bits of SP.
func (e *emitter) CallRoutine(routine abi.Routine) {
	e.emit(mvn.shifted.plain().by(armbase.LSR, stackBits), ip, sp)
	e.emit(mvn.shifted.plain().by(armbase.LSL, stackBits), ip, ip)
	e.access(loads[ssa.I32], ip, ip, int64(routine.Offset()-(abi.StackSize-1)))
	e.emit(blx.plain(), ip)
}

// Trap implements [codegen.Target].
func (e *emitter) Trap(*codegen.Emitter) { e.TrapBy(e) }

// Yield implements [codegen.Target]. Within a frame too the link register may hold a value.
func (e *emitter) Yield(*codegen.Emitter) {
	e.PushLink()
	e.CallRoutine(abi.RoutinePoll)
	e.PopLink()
}

// poll takes any address in the last page for the request, which fits in no operand. No stack lies there.
func (e *emitter) poll(inst, codegen.RegList) {
	const lastPage = 4096
	yield, resume := e.PollLabels()
	e.access(loads[ssa.I32], ip, goroutine, abi.PreemptWord*wordSize)
	e.emit(cmn.imm.with(lastPage), ip)
	e.jumpIf(armbase.HS, yield)
	e.Bind(resume)
}
