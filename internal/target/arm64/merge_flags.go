package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
)

// A compare folds into the last addition or subtraction, if that can set the flags as well:
//
//	add x0, x1, x2        adds x0, x1, x2
//	cmn x1, x2
//	sub w0, w0, #1        subs w0, w0, #1
//	cmp w0, #0
//
// The code must run straight, and nothing between the two may touch the flags or write one of their registers.
// In the second case the carry differs, and so does the overflow if there is one. Selection says where neither matters.

// signAndZero is the Cond of a compare with 0 that may take its flags from the sum that it tests.
const signAndZero = 1

// recentSum is the last addition or subtraction, while it could still set the flags.
type recentSum struct {
	inst
	regs  [3]mach.Reg
	named mach.RegSet
	mark  codegen.Mark
}

// flagTwins returns the forms that also set the flags, and that only set them, if op adds or subtracts.
func flagTwins(op opcode) (setting, comparing opcode, ok bool) {
	switch {
	case add.imm <= op && op <= add.extended:
		return op - add.imm + adds.imm, op - add.imm + cmn.imm, true
	case sub.imm <= op && op <= sub.extended:
		return op - sub.imm + subs.imm, op - sub.imm + cmp.imm, true
	}
	return 0, 0, false
}

// emitNoted is emit that keeps a sum in the window.
func (e *emitter) emitNoted(in inst, regs []mach.Reg) {
	mark := e.Mark()
	e.emit(in, regs...)
	if _, _, ok := flagTwins(opcode(in.Op)); ok && regs[0] != sp {
		e.window.sum = recentSum{in, [3]mach.Reg(regs), mach.SetOf(regs...), mark}
	}
}

// mergeCompare reports whether it has left a compare, which is encoded as word, to the last sum.
func (e *emitter) mergeCompare(in inst, regs []mach.Reg, word uint32) bool {
	sum := e.window.sum
	setting, comparing, ok := flagTwins(opcode(sum.Op))
	if !ok || !e.RunsStraightFrom(sum.mark) {
		return false
	}
	result, x, y := sum.regs[0], sum.regs[1], sum.regs[2]
	testsOperands := result != x && result != y && word == encode(sum.as(comparing), sum.regs[1:])
	testsResult := opcode(in.Op) == cmp.imm && in.Cond == signAndZero && in.Size == sum.Size && regs[0] == result
	if !testsOperands && !testsResult {
		return false
	}
	e.replace(sum.mark, mach.NoReg, sum.as(setting), sum.regs[:]...)
	e.window.sum, e.window.step, e.window.compare = recentSum{}, recentStep{}, recentCompare{}
	return true
}
