package risc

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A frame has no frame pointer. Its top word is the link register, and the saved
// registers follow. A leaf that needs no stack has no frame.

const (
	wordSize   = 8
	stackAlign = 16
)

func alignStack(size int) int { return size + -size&(stackAlign-1) }

// saved returns the registers that the frame keeps. The link register is the lowest, and so comes first.
func (e *emitter) saved() mach.RegSet { return e.Frame.Saved | Link.Set() }

// savingDepth returns the depth at which registers are saved and restored: the whole frame, if an offset reaches.
func (e *emitter) savingDepth() int {
	if e.fits(AddImm.Wide().With(int64(e.Frame.Size))) {
		return e.Frame.Size
	}
	return alignStack(e.saved().Len() * wordSize)
}

// Prologue implements [codegen.Target].
func (e *emitter) Prologue(shared *codegen.Emitter) {
	e.Emitter = shared
	e.SetDepth(0)
	frame := &e.Frame
	if !e.Func.MakesCalls && frame.Saved == 0 && frame.Locals == 0 {
		return
	}
	frame.Size = alignStack(e.saved().Len()*wordSize + frame.Locals)
	if frame.IsHuge() {
		e.combineSP(And, abi.StackSize-1)
		e.loadInteger(e.Scratch, int64(frame.Room()))
		e.branch(BranchLessUnsigned, e.Far, e.Scratch, e.NoRoomLabel())
	}
	e.moveSP(e.savingDepth())
	e.transfer(Store, e.saved())
	e.moveSP(frame.Size)
	if e.portable && e.Func.MakesCalls && !frame.IsHuge() {
		e.combineSP(And, abi.AboveReserve)
		e.branch(BranchEqual, e.Far, Zero, e.TrapLabel(ssa.TrapStackOverflow))
	}
}

func (e *emitter) epilogue(Inst, codegen.RegList) {
	if e.Frame.Size != 0 {
		e.moveSP(e.savingDepth())
		e.transfer(Load, e.saved())
		e.moveSP(0)
	}
	e.emit(Return.Wide())
	e.SetDepth(e.Frame.Size)
}

// transfer saves or restores registers, from the top of the frame down.
func (e *emitter) transfer(op Op, regs mach.RegSet) {
	offset := int64(e.Depth())
	for r := range regs.All {
		offset -= wordSize
		e.emit(op.Wide().With(offset), r, e.SP)
	}
}

// moveSP puts SP at a depth below the caller's.
func (e *emitter) moveSP(depth int) {
	if depth != e.Depth() {
		e.addConstant(e.SP, e.SP, int64(e.Depth()-depth))
		e.SetDepth(depth)
	}
}

// combineSP leaves in Far the result of an operation on SP and a mask.
func (e *emitter) combineSP(op Op, mask int64) {
	e.loadInteger(e.Far, mask)
	e.emit(op.Wide(), e.Far, e.Far, e.SP)
}

// PushLink implements [codegen.LinkCaller].
func (e *emitter) PushLink() {
	e.moveSP(stackAlign)
	e.transfer(Store, Link.Set())
}

// PopLink implements [codegen.LinkCaller].
func (e *emitter) PopLink() {
	e.transfer(Load, Link.Set())
	e.moveSP(0)
}

// CallRoutine implements [codegen.LinkCaller]. It finds the last byte of the stack from SP.
func (e *emitter) CallRoutine(routine abi.Routine) {
	e.combineSP(Or, abi.StackSize-1)
	e.emit(Load.Wide().With(int64(routine.Offset()-(abi.StackSize-1))), e.Far, e.Far)
	e.emit(CallReg.Wide(), e.Far)
}

// Trap implements [codegen.Target].
func (e *emitter) Trap(*codegen.Emitter) { e.TrapBy(e) }

// Yield implements [codegen.Target].
func (e *emitter) Yield(*codegen.Emitter) { e.YieldBy(e) }

// poll tests only the sign: the word is an address in user space unless it is the request, which is negative.
func (e *emitter) poll(Inst, codegen.RegList) {
	yield, resume := e.PollLabels()
	e.emit(Load.Wide().With(abi.PreemptOffset), e.Far, e.Goroutine)
	e.branch(BranchLess, e.Far, Zero, yield)
	e.Bind(resume)
}
