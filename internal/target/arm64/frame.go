package arm64

import (
	"slices"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A frame's top word is the link register, pushed together with the first saved
// register, or with the frame pointer if a C function has one. The others follow
// in pairs, of which the lowest is pushed first and makes room for the rest:
//
//	stp x19, x30, [sp, #-16]!
//	stp x20, x21, [sp, #-32]!
//	stp x22, x23, [sp, #16]
//	sub sp, sp, #48
//
// In a small C frame that passes nothing on the stack, the pairs lie at the bottom
// instead, so that the first push makes room for everything.
//
// A leaf that needs no stack has no frame: if it traps or yields, that rare path pushes the link register.

const (
	wordSize = 8
	pairSize = 2 * wordSize
)

// savedPair is two registers of one class, the lower in memory first, and how far below the caller's SP they lie.
type savedPair struct {
	regs  [2]mach.Reg
	depth int
	above int // the depth once it has been popped, if it is pushed
}

// fillers complete the last pair of each class.
var fillers = [mach.NumClasses]mach.Reg{zr, spare}

// listSaved sets e.saved.
func (e *emitter) listSaved() {
	f, rest := e.Func, e.Frame.Saved
	take := func(class mach.Class) mach.Reg {
		for r := range (rest & class.Set()).All {
			rest &^= r.Set()
			return r
		}
		return fillers[class]
	}
	keep := func(low, high mach.Reg) { e.saved = append(e.saved, savedPair{regs: [2]mach.Reg{low, high}}) }
	switch e.saved = e.saved[:0]; {
	case f.FramePointer:
		keep(framePointer, link)
	case f.MakesCalls || !f.IsC && (rest != 0 || e.Frame.Locals != 0):
		keep(take(mach.General), link)
	}
	for class := range mach.NumClasses {
		for rest&class.Set() != 0 {
			keep(take(class), take(class))
		}
	}
}

// layOut gives the pairs their places, and the frame its size.
func (e *emitter) layOut() {
	const maxPush = 31 * pairSize
	f, frame, saved := e.Func, &e.Frame, len(e.saved)*pairSize
	frame.Size = saved + frame.Locals + frame.Locals%pairSize
	atBottom := f.IsC && !f.FramePointer && f.OutgoingSize == 0 && frame.Size <= maxPush
	if atBottom {
		frame.Spills, frame.Slots = frame.Spills+saved, frame.Slots+saved
	}
	for i := range e.saved {
		switch pair := &e.saved[i]; {
		case atBottom:
			pair.depth = frame.Size - i*pairSize
		case i == 0:
			pair.depth = pairSize
		default:
			pair.depth, pair.above = saved-(i-1)*pairSize, pairSize
		}
	}
}

// savingDepth returns the depth of SP when all pairs have been saved.
func (e *emitter) savingDepth() (depth int) {
	for _, pair := range e.saved {
		depth = max(depth, pair.depth)
	}
	return depth
}

// BeginBare implements [codegen.LateFraming].
func (e *emitter) BeginBare(shared *codegen.Emitter) {
	e.Emitter, e.exit = shared, codegen.NoLabel
	e.forget()
	e.SetDepth(0)
}

// Prologue implements [codegen.Target].
func (e *emitter) Prologue(shared *codegen.Emitter) {
	e.BeginBare(shared)
	e.listSaved()
	e.layOut()
	frame := &e.Frame
	if frame.IsHuge() && !e.Func.IsC {
		e.emit(movFromSP.plain(), x16)
		e.emit(and.direct.imm.of(ssa.I32).with(abi.StackSize-1), x16, x16)
		e.compareConstant(x16, int64(frame.Room()))
		e.jumpIf(lo, e.NoRoomLabel())
	}
	for i, pair := range e.saved {
		if e.save(pair); i == 0 && e.Func.FramePointer {
			e.emit(movFromSP.plain(), framePointer)
		}
	}
	e.moveSP(frame.Size)
	e.noteFrameBase()
	if e.portable && e.Func.MakesCalls && !frame.IsHuge() && !e.Func.IsC {
		e.emit(movFromSP.plain(), x16)
		e.emit(tst.imm.of(ssa.I64).with(abi.AboveReserve), x16)
		e.jumpIf(eq, e.TrapLabel(ssa.TrapStackOverflow))
	}
}

func (e *emitter) noteFrameBase() {
	if e.Func.MovesSP {
		e.SetFrameBase(dwarfNumber(framePointer), pairSize)
	}
}

func (e *emitter) epilogue(inst, registerList) {
	if e.IsBare() || len(e.saved) < 2 || !e.Optimize || !e.sharesExit() {
		e.leaveBy(func() { e.emit(ret.plain()) })
	}
}

// tailCall jumps to the function with symbol Imm, or if that is negative to the address in tailCallee.
func (e *emitter) tailCall(in inst, _ registerList) {
	e.leaveBy(func() {
		if in.Imm < 0 {
			e.emit(br.plain(), tailCallee)
			return
		}
		e.referToSymbol(RefJump, in.as(jump), mach.NoReg)
		e.Bytes = appendInst(e.Bytes, jump.plain())
	})
}

// leaveBy takes down the frame in front of a last instruction.
func (e *emitter) leaveBy(last func()) {
	if e.IsBare() || e.Frame.Size == 0 {
		last()
		return
	}
	e.BeginEpilogue()
	if depth := e.savingDepth(); e.Func.MovesSP {
		e.addConstant(sp, framePointer, int64(pairSize-depth))
		e.SetDepth(depth)
	} else {
		e.moveSP(depth)
	}
	for _, pair := range slices.Backward(e.saved) {
		e.restore(pair)
	}
	last()
	e.forget()
	e.EndEpilogue()
	e.SetDepth(e.Frame.Size)
	e.noteFrameBase()
}

// sharesExit jumps to an earlier epilogue, unless there is none or most calls return here.
func (e *emitter) sharesExit() bool {
	switch {
	case e.exit == codegen.NoLabel:
		e.exit = e.NewLabel()
		e.Bind(e.exit)
	case e.Block().Weight <= 0.5:
		e.Jump(e.Emitter, e.exit)
		return true
	}
	return false
}

// save stores a pair, and pushes it if SP has yet to come down so far.
func (e *emitter) save(pair savedPair) {
	class, offset := pair.regs[0].Class(), e.Depth()-pair.depth
	op := [...]*access{stores[wordSize], vectorStores[wordSize]}[class].paired
	if offset < 0 {
		op = pushes[class]
	}
	e.emit(op.of(ssa.I64).with(int64(offset)), pair.regs[0], pair.regs[1], sp)
	if offset < 0 {
		e.SetDepth(pair.depth)
	}
	for i, r := range pair.regs {
		if r != fillers[class] {
			e.NoteSaved(dwarfNumber(r), pair.depth-i*wordSize)
		}
	}
}

// restore loads a pair. If SP points to it, it pops it.
func (e *emitter) restore(pair savedPair) {
	class, offset := pair.regs[0].Class(), e.Depth()-pair.depth
	if offset > 0 {
		e.emit([...]*access{loads[wordSize], vectorLoads[wordSize]}[class].paired.of(ssa.I64).with(int64(offset)), pair.regs[0], pair.regs[1], sp)
	} else {
		e.emit(pops[class].of(ssa.I64).with(int64(pair.depth-pair.above)), pair.regs[0], pair.regs[1], sp)
		e.SetDepth(pair.above)
	}
	for _, r := range pair.regs {
		if r != fillers[class] {
			e.NoteRestored(dwarfNumber(r))
		}
	}
}

// frameAt returns the base register and the offset of a place in the frame, given its offset as [codegen.Frame] counts them.
func (e *emitter) frameAt(offset int64, outgoing bool) (mach.Reg, int64) {
	if e.Func.MovesSP && !outgoing {
		return framePointer, offset - int64(e.Frame.Size) + pairSize
	}
	return sp, offset
}

// inArea is frameAt for an offset into an area.
func (e *emitter) inArea(area codegen.Area, offset int64) (mach.Reg, int64) {
	start := [...]int{codegen.SlotArea: e.Frame.Slots, codegen.IncomingArea: e.Frame.Size, codegen.OutgoingArea: 0}[area]
	return e.frameAt(int64(start)+offset, area == codegen.OutgoingArea)
}

// moveSP puts SP at a depth below the caller's.
func (e *emitter) moveSP(depth int) {
	if depth != e.Depth() {
		e.addConstant(sp, sp, int64(e.Depth()-depth))
		e.SetDepth(depth)
	}
}

var linkAlone = savedPair{[2]mach.Reg{zr, link}, pairSize, 0}

// PushLink implements [codegen.LinkCaller].
func (e *emitter) PushLink() { e.save(linkAlone) }

// PopLink implements [codegen.LinkCaller].
func (e *emitter) PopLink() { e.restore(linkAlone) }

// CallRoutine implements [codegen.LinkCaller]. It finds the last byte of the stack from SP.
func (e *emitter) CallRoutine(routine abi.Routine) {
	e.emit(movFromSP.plain(), x16)
	e.emit(orr.direct.imm.of(ssa.I64).with(abi.StackSize-1), x16, x16)
	e.access(loads[wordSize], x16, x16, int64(routine.Offset()-(abi.StackSize-1)))
	e.emit(blr.plain(), x16)
}

// Trap implements [codegen.Target].
func (e *emitter) Trap(*codegen.Emitter) {
	if e.Func.IsC {
		e.emit(brk.plain())
	} else {
		e.TrapBy(e)
	}
}

func (e *emitter) poll(inst, registerList) {
	yield, resume := e.PollLabels()
	e.access(loads[wordSize], x16, goroutine, abi.PreemptOffset)
	e.emit(cmn.imm.of(ssa.I64).with(-abi.PreemptRequest), x16)
	e.jumpIf(eq, yield)
	e.Bind(resume)
}

// Yield implements [codegen.Target].
func (e *emitter) Yield(*codegen.Emitter) { e.YieldBy(e) }
