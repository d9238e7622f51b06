package arm64

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/ssa"
)

func pseudo(name string, expand func(*emitter, inst, registerList)) opcode {
	return addForm(form{name: name, expand: expand})
}

// Pseudo-instructions are those whose shape depends on the allocation, the layout or the frame.
var (
	leave    = pseudo("return", (*emitter).epilogue)
	tailCall = pseudo("tail_call", (*emitter).tailCall)
	poll     = pseudo("poll", (*emitter).poll)
	callHost = pseudo("call_host", func(e *emitter, _ inst, _ registerList) { e.CallRoutine(abi.RoutineHost) })
	// Call the function with symbol Imm.
	callSymbol = pseudo("call", func(e *emitter, in inst, regs registerList) {
		e.referToSymbol(RefCall, in.as(bl), regs[0])
		e.Bytes = appendInst(e.Bytes, bl.plain())
	})
	// The register = the address of the function with symbol Imm.
	addressOfSymbol = pseudo("func_addr", func(e *emitter, in inst, regs registerList) {
		e.referToSymbol(refFarAddress, in.as(adr), regs[0])
		e.Bytes = appendFar(e.Bytes, adr.of(ssa.I64), regs[0], 0)
	})
	// The register = the address Imm bytes into the area of the frame that Origin names.
	addressInFrame = pseudo("frame_addr", func(e *emitter, in inst, regs registerList) {
		base, offset := e.inArea(codegen.Area(in.Origin), in.Imm)
		e.addConstant(regs[0], base, offset)
	})
	// The first register = the second, which has another type.
	retype = pseudo("retype", func(e *emitter, _ inst, regs registerList) { e.Copy(regs[0], regs[1]) })
	// Go where the table says for the register, or to successor 0 if Imm is not zero and it is Imm or more.
	jumpTable = pseudo("jump_table", (*emitter).jumpTable)
)

func (e *emitter) jumpTable(in inst, regs registerList) {
	if in.Imm != 0 {
		e.compareConstant(regs[0], in.Imm)
		e.jumpIf(hs, e.Successor(0))
	}
	entry := signedLoads64[4]
	e.refer(adr.of(ssa.I64), x16, e.TableLabel())
	e.emit(entry.in(entry.indexed).by(uxtw, 2), x17, x16, regs[0])
	e.emit(add.shifted.of(ssa.I64), x16, x16, x17)
	e.emit(br.plain(), x16)
}
