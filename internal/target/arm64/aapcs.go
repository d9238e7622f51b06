package arm64

import (
	"slices"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// This file has the C convention, AAPCS64, as Linux has it.

var _ codegen.CTarget = (*target)(nil)

const framePointer mach.Reg = 29

func aapcs(savedEnd uint8) mach.Registers {
	saved, halfSaved := mach.General.Regs(19, savedEnd), mach.Vector.Regs(8, 16)
	return mach.Registers{
		Order: [...][]mach.Reg{
			slices.Concat(mach.General.Regs(0, 16), mach.General.Regs(18, 19), saved),
			slices.Concat(mach.Vector.Regs(0, 8), mach.Vector.Regs(16, spare.Number()), halfSaved),
		},
		CalleeSaved: mach.SetOf(saved...) | mach.SetOf(halfSaved...), HalfSaved: mach.SetOf(halfSaved...),
		Args: registers.Args, Results: registers.Results, ResultAddress: 8, AddressConstants: true,
	}
}

var cRegisters, cRegistersFramed = aapcs(link.Number()), aapcs(framePointer.Number())

// CRegisters implements [codegen.CTarget].
func (*target) CRegisters(framed bool) *mach.Registers {
	if framed {
		return &cRegistersFramed
	}
	return &cRegisters
}

// DwarfNumber implements [codegen.CTarget].
func (*target) DwarfNumber(r mach.Reg) uint8 { return dwarfNumber(r) }

func dwarfNumber(r mach.Reg) uint8 { return 64*uint8(r.Class()) + r.Number() }

// ClearHigh implements [codegen.CTarget].
func (s *selector) ClearHigh(shared *codegen.Selector, x mach.VReg) mach.VReg {
	s.Selector = shared
	return s.compute(ssa.I32, mov, x)
}

// AlignDown implements [codegen.CTarget].
func (s *selector) AlignDown(shared *codegen.Selector, result mach.VReg, offset, align int) {
	s.Selector = shared
	s.EmitReading(mach.Inst(and.direct.imm.of(ssa.I64).with(int64(-align))),
		[]mach.Operand{{VReg: result, Mode: mach.Def, Role: codegen.Named}}, s.frameAddress(codegen.FramePlace{Offset: offset}))
}

// StoreInSlots implements [codegen.CTarget].
func (s *selector) StoreInSlots(_ *codegen.Selector, offset int, x mach.VReg) {
	s.storeAt(storeOf(s.Out.VRegs[x].Type), x, s.inFrame(codegen.FramePlace{Offset: offset}))
}

// maxArgumentBytes is far more than AAPCS64 ever puts on the stack for one argument.
const maxArgumentBytes = 1 << 10

// CopyArgument implements [codegen.CTarget].
func (s *selector) CopyArgument(_ *codegen.Selector, offset int, from ssa.Value, size int) {
	if size > maxArgumentBytes {
		s.Fail("an argument of more than %d bytes must be passed by reference", maxArgumentBytes)
		return
	}
	source, target := s.pointedTo(from), s.inFrame(codegen.FramePlace{Area: codegen.OutgoingArea, Offset: offset})
	for at, part := range codegen.Parts(size) {
		s.storeAt(storeOf(part), s.loadAt(loadOf(part, part), max(part, ssa.I32), source.plus(at)), target.plus(at))
	}
}

// tailCallee holds no argument, and is not restored.
const tailCallee mach.Reg = 9

// SelectTailCall implements [codegen.TailCalling].
func (s *selector) SelectTailCall(shared *codegen.Selector) {
	s.Selector = shared
	if in := s.Func.Inst(s.Current()); in.Op == ssa.OpCall {
		s.TailCall(mach.Inst(tailCall.plain().with(int64(in.Symbol()))))
		return
	}
	s.TailCall(mach.Inst(tailCall.plain().with(-1)), mach.Operand{VReg: s.Copyable(s.Func.Args(s.Current())[0]), Mode: mach.UseFixed, Loc: tailCallee.Loc()})
}

func (s *selector) vaStart(pointer ssa.Value) {
	list, unnamed := s.pointedTo(pointer), &s.VarArgs
	end := unnamed.Saved
	s.storeAt(stores[wordSize], s.frameAddress(codegen.FramePlace{Area: codegen.IncomingArea, Offset: unnamed.Stack}), list.plus(abi.AAPCSStack))
	for class, saved := range [...]struct{ size, end, next int }{
		{wordSize, abi.AAPCSIntegersEnd, abi.AAPCSNextInteger}, {ssa.V128.Size(), abi.AAPCSVectorsEnd, abi.AAPCSNextVector},
	} {
		end += abi.AAPCSArguments * saved.size
		s.storeAt(stores[wordSize], s.frameAddress(codegen.FramePlace{Offset: end}), list.plus(saved.end))
		next := (unnamed.Named[class] - abi.AAPCSArguments) * saved.size
		s.storeAt(stores[4], s.regOrZero(s.Func.Const(ssa.I32, uint64(uint32(next)))), list.plus(saved.next))
	}
}
