package amd64

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Pseudo-instructions are those whose shape depends on the allocation, the layout or the frame.
var (
	// Cond decides between the block's successors.
	branch = pseudo("branch", nil)
	// Trap if Cond holds.
	trapIf = pseudo("trap_if", func(e *emitter, in *mach.Inst) { e.jumpIf(cond(in.Cond), e.TrapLabel(in.Trap)) })
	trap   = pseudo("trap", (*emitter).trap)
	// Call the function with symbol Imm.
	callSymbol = pseudo("call", (*emitter).callSymbol)
	callHost   = pseudo("call_host", func(e *emitter, _ *mach.Inst) { e.callRoutine(abi.RoutineHost) })
	leave      = pseudo("return", (*emitter).epilogue)
	tailCall   = pseudo("tail_call", (*emitter).tailCall)
	poll       = pseudo("poll", (*emitter).poll)

	// Clear the upper halves of the vector registers here, if that is better than before the next call or return.
	rest = pseudo("rest", func(*emitter, *mach.Inst) {})
	// Operand 0 = 0, at this very place, since it changes the flags.
	zero = pseudo("zero", func(e *emitter, in *mach.Inst) { e.emit(xor.toReg, 4, e.operand(in, 0), e.operand(in, 0)) })
	// The pinned register Imm = operand 0.
	setPinned = pseudo("write_pinned", func(e *emitter, in *mach.Inst) { e.emit(mov, 8, reg(mach.Reg(in.Imm)), e.operand(in, 0)) })
	// Operand 0 = operand 1, of another type, in vector registers.
	retype = pseudo("retype", func(e *emitter, in *mach.Inst) { e.copyUnlessSame(ssa.V128, e.operand(in, 0), e.operand(in, 1)) })

	// Operand 0 = operand 1 + operand 2, or + Imm if there is no operand 2.
	sum = pseudo("sum", (*emitter).sum)
	// Divide rax by operand 0.
	signedDivide = pseudo("signed_divide", func(e *emitter, in *mach.Inst) {
		e.emit([...]mach.Opcode{4: cdq, 8: cqo}[in.Size], in.Size)
		e.emit(idiv, in.Size, e.operand(in, 0))
	})
	unsignedDivide = pseudo("unsigned_divide", func(e *emitter, in *mach.Inst) {
		e.emit(xor.toReg, 4, reg(rdx), reg(rdx))
		e.emit(div, in.Size, e.operand(in, 0))
	})
	// Set the zero flag from operand 0.
	testZero = pseudo("test_zero", (*emitter).testZero)
	// Operand 0 = operand 2 if Cond holds, in vector registers.
	moveVectorIf = pseudo("move_if", (*emitter).moveVectorIf)
	// Go where the table says for operand 0, or to successor 0 if Imm is not zero and it is Imm or more.
	// Operands 1 and 2 are temporaries.
	jumpTable = pseudo("jump_table", (*emitter).jumpTable)
)

func (e *emitter) copyUnlessSame(t ssa.Type, to, from arg) {
	if to != from {
		e.copy(t, to, from)
	}
}

// sum is add where an input shares the result's register, and lea otherwise, so that it never needs a copy.
func (e *emitter) sum(in *mach.Inst) {
	result, x, y := e.operand(in, 0), e.operand(in, 1), imm(in.Imm)
	if in.Operands.Len() > 2 {
		y = e.operand(in, 2)
	}
	if y == result {
		x, y = y, x
	}
	switch {
	case x != result && y.kind == immArg:
		e.emit(lea, in.Size, result, mem(x.reg, int(y.value)))
		return
	case x != result && y.kind == regArg:
		e.emit(lea, in.Size, result, arg{kind: memArg, reg: x.reg, index: y.reg})
		return
	case y.kind == immArg:
		e.emit(add.imm, in.Size, result, y)
	default:
		if x != result {
			e.emit(mov, in.Size, result, x)
		}
		e.emit(add.toReg, in.Size, result, y)
	}
	e.noteZeroFlag(result.reg, in.Size)
}

func (e *emitter) testZero(in *mach.Inst) {
	switch x := e.operand(in, 0); {
	case x.kind != regArg:
		e.emit(cmp.imm, in.Size, x, imm(0))
	case e.zeroFlagOf != zeroFlag{len(e.Bytes), x.reg, in.Size, e.Block()}:
		e.emit(test, in.Size, x, x)
	}
}

func (e *emitter) moveVectorIf(in *mach.Inst) {
	done := e.NewLabel()
	e.jumpIf(cond(in.Cond).negated(), done)
	e.emit(movaps, in.Size, e.operand(in, 0), e.operand(in, 2))
	e.Bind(done)
}

func (e *emitter) jumpTable(in *mach.Inst) {
	index, table, distance := e.operand(in, 0), e.operand(in, 1), e.operand(in, 2)
	if in.Imm != 0 {
		e.emit(cmp.imm, 4, index, imm(in.Imm))
		e.jump(aboveOrEqual, e.Successor(0))
	}
	e.emit(lea, 8, table, atLabel(e.TableLabel()))
	e.emit(movsxd, 8, distance, arg{kind: memArg, reg: table.reg, index: index.reg, scale: 2})
	e.emit(add.toReg, 8, table, distance)
	e.emit(jumpTo, 8, table)
}
