package arm

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

func pseudo(name string, expand func(*emitter, inst, codegen.RegList)) opcode {
	op := row(name, 0, nil)
	forms[op].expand = expand
	return op
}

// Pseudo-instructions are those whose shape depends on the allocation, the layout or the frame.
var (
	leave    = pseudo("return", (*emitter).epilogue)
	poll     = pseudo("poll", (*emitter).poll)
	callHost = pseudo("call_host", func(e *emitter, _ inst, _ codegen.RegList) { e.CallRoutine(abi.RoutineHost) })
	trap     = pseudo("trap", func(e *emitter, in inst, _ codegen.RegList) { e.jumpIf(in.condition(), e.TrapLabel(in.Trap)) })
	// Call the function with symbol Imm.
	callSymbol = pseudo("call", func(e *emitter, in inst, _ codegen.RegList) {
		e.referToSymbol(refCall, bl.plain(), pc, ssa.Symbol(in.Imm))
		e.Bytes = bl.plain().appendTo(e.Bytes)
	})
	// The register = the address of the function with symbol Imm.
	addressOfSymbol = pseudo("func_addr", func(e *emitter, in inst, regs codegen.RegList) {
		e.referToSymbol(refFar, add.imm.plain(), regs[0], ssa.Symbol(in.Imm))
		e.Bytes = appendFar(e.Bytes, always, regs[0], 0)
	})
	// The register = the address Imm bytes into the stack slots.
	addressOfSlot = pseudo("slot_addr", func(e *emitter, in inst, regs codegen.RegList) {
		e.addConstant(regs[0], sp, int32(e.Frame.Slots)+int32(in.Imm))
	})
	// Go to successor 0 if there is a condition and it holds, and else where the table says for the second register. The first is a temporary.
	jumpTable = pseudo("jump_table", func(e *emitter, in inst, regs codegen.RegList) {
		if cc := in.condition(); cc != always {
			e.jumpIf(cc, e.Successor(0))
		}
		e.refer(add.imm.plain(), ip, e.TableLabel())
		e.emit(loads[ssa.I32].indexed.plain().by(armbase.LSL, 2), regs[0], ip, regs[1])
		e.emit(add.shifted.plain(), pc, ip, regs[0])
	})
)
