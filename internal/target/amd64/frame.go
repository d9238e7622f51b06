package amd64

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

const wordSize = 8

// BeginBare implements [codegen.LateFraming].
func (e *emitter) BeginBare(shared *codegen.Emitter) {
	e.Emitter, e.zeroFlagOf = shared, zeroFlag{}
	e.upper.find(e.Func)
	e.SetDepth(wordSize)
}

// Prologue implements [codegen.Target]. There is a frame pointer only where SP moves.
func (e *emitter) Prologue(shared *codegen.Emitter) {
	e.BeginBare(shared)
	if e.Func.FramePointer {
		e.framedPrologue()
		return
	}
	frame := &e.Frame
	if frame.Size = e.pushed() + frame.Locals; frame.MustAlign {
		frame.Size += frame.Size % 16
	}
	depth := wordSize
	if frame.IsHuge() && !e.Func.IsC {
		e.emit(mov, 4, reg(rax), reg(rsp))
		e.emit(and.imm, 4, reg(rax), imm(abi.StackSize-1))
		e.emit(cmp.imm, 4, reg(rax), imm(int64(frame.Room())))
		e.jump(below, e.NoRoomLabel())
	}
	for r := range frame.Saved.All {
		e.emit(push, 8, reg(r))
		depth += wordSize
		e.SetDepth(depth)
		e.NoteSaved(dwarfNumbers[r], depth)
	}
	if depth != frame.Size {
		e.emit(sub.imm, 8, reg(rsp), imm(int64(frame.Size-depth)))
		e.SetDepth(frame.Size)
	}
	// A leaf may stay in the reserve.
	if e.portable && e.Func.MakesCalls && !frame.IsHuge() && !e.Func.IsC {
		e.emit(testImm, 4, reg(rsp), imm(abi.AboveReserve))
		e.jump(equal, e.TrapLabel(ssa.TrapStackOverflow))
	}
}

// pushed returns the bytes that the return address and the saved registers take.
func (e *emitter) pushed() int { return wordSize * (1 + e.Frame.Saved.Len()) }

func (e *emitter) epilogue(*mach.Inst) { e.leaveBy(func() { e.emit(ret, 0) }) }

// tailCall jumps to the function with symbol Imm, or if that is negative to the address in r11.
func (e *emitter) tailCall(in *mach.Inst) {
	e.leaveBy(func() {
		if in.Imm < 0 {
			e.emit(jumpTo, 8, reg(r11))
		} else {
			e.jumpToSymbol(arg{kind: symbolArg + argKind(codegen.ViaPLT), symbol: ssa.Symbol(in.Imm)})
		}
	})
}

// leaveBy takes down the frame in front of a last instruction.
func (e *emitter) leaveBy(last func()) {
	switch {
	case e.IsBare():
		last()
		return
	case e.Func.FramePointer:
		e.framedEpilogue(last)
		return
	}
	depth := e.pushed()
	if depth != e.Frame.Size {
		e.emit(add.imm, 8, reg(rsp), imm(int64(e.Frame.Size-depth)))
		e.SetDepth(depth)
	}
	for r := range e.Frame.Saved.Backward {
		e.emit(pop, 8, reg(r))
		depth -= wordSize
		e.SetDepth(depth)
	}
	last()
	e.SetDepth(e.Frame.Size)
}

// callRoutine finds the last byte of the stack from SP, in rax.
func (e *emitter) callRoutine(routine abi.Routine) {
	e.emit(mov, 8, reg(rax), reg(rsp))
	e.emit(or.imm, 8, reg(rax), imm(abi.StackSize-1))
	e.emit(callTo, 8, mem(rax, routine.Offset()-(abi.StackSize-1)))
}

// Trap implements [codegen.Target].
func (e *emitter) Trap(*codegen.Emitter) {
	if e.Func.IsC {
		e.raw(illegal)
	} else {
		e.callRoutine(abi.RoutineTrap)
	}
}

func (e *emitter) trap(in *mach.Inst) {
	if e.Func.IsC {
		e.raw(illegal)
	} else {
		e.jump(always, e.TrapLabel(in.Trap))
	}
}

func (e *emitter) poll(*mach.Inst) {
	yield, resume := e.PollLabels()
	e.emit(cmp.imm, 8, mem(goroutine, abi.PreemptOffset), imm(abi.PreemptRequest))
	e.jump(equal, yield)
	e.Bind(resume)
}

// Yield implements [codegen.Target].
func (e *emitter) Yield(*codegen.Emitter) {
	e.emit(push, 8, reg(rax))
	e.SetDepth(e.Frame.Size + wordSize)
	e.callRoutine(abi.RoutinePoll)
	e.emit(pop, 8, reg(rax))
	e.SetDepth(e.Frame.Size)
}
