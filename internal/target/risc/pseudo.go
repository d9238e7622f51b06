package risc

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Pseudo-instructions are those whose shape depends on the allocation, the layout or the frame.
const (
	leave = NumOps + iota
	poll
	callHost
	callIndirect
	callSymbol      // the function with symbol Imm
	addressOfSymbol // d = the address of the function with symbol Imm
	addressOfSlot   // d = the address Imm bytes into the stack slots
	jumpTable       // go where the table says for d, or to successor 0 if there is an x and d is not below it
	choice          // d = x if the branch that Imm names would be taken on the remaining registers, else y
	numPseudos
)

var expansions = [numPseudos]func(e *emitter, in Inst, regs codegen.RegList){
	leave: (*emitter).epilogue, poll: (*emitter).poll, jumpTable: (*emitter).jumpTable, choice: (*emitter).choice,
	callHost:     func(e *emitter, _ Inst, _ codegen.RegList) { e.CallRoutine(abi.RoutineHost) },
	callIndirect: func(e *emitter, _ Inst, regs codegen.RegList) { e.emit(CallReg.Wide(), regs[0]) },
	callSymbol: func(e *emitter, in Inst, _ codegen.RegList) {
		e.referToSymbol(CallReg.Wide(), Link, ssa.Symbol(in.Imm))
	},
	addressOfSymbol: func(e *emitter, in Inst, regs codegen.RegList) {
		e.referToSymbol(AddImm.Wide(), regs[0], ssa.Symbol(in.Imm))
	},
	addressOfSlot: func(e *emitter, in Inst, regs codegen.RegList) {
		e.addConstant(regs[0], e.SP, int64(e.Frame.Slots)+in.Imm)
	},
}

func (e *emitter) jumpTable(_ Inst, regs codegen.RegList) {
	index, limit, table, entry := regs[0], regs[1], e.Far, e.Scratch
	if limit != mach.NoReg {
		e.branch(BranchNotLessUnsigned, index, limit, e.Successor(0))
	}
	e.referToLabel(AddImm.Wide(), table, e.TableLabel())
	if e.has(ShiftAdd2.Wide()) {
		e.emit(ShiftAdd2.Wide(), entry, index, table)
	} else {
		e.emit(ShiftLeftImm.Wide().With(2), entry, index)
		e.emit(Add.Wide(), entry, entry, table)
	}
	e.emit(LoadSigned.Of(ssa.I32), entry, entry)
	e.emit(Add.Wide(), table, table, entry)
	e.emit(JumpReg.Wide(), table)
}

// choice branches over one move, which some cores run as a conditional move.
func (e *emitter) choice(in Inst, regs codegen.RegList) {
	d, kept, moved, x, y, op := regs[0], regs[1], regs[2], regs[3], regs[4], Op(in.Imm)
	if d == moved {
		kept, moved, op = moved, kept, op.opposite()
	}
	result, skip := d, e.NewLabel()
	if d != kept && (d == x || d == y) {
		result = e.Scratch
	}
	e.Copy(result, kept)
	e.branch(op, x, y, skip)
	e.Copy(result, moved)
	e.Bind(skip)
	e.Copy(d, result)
}
