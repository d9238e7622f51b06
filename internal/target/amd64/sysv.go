package amd64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// This file has the System V convention, and the frames that have a frame pointer.

var _ codegen.CTarget = (*target)(nil)

func systemV(saved ...mach.Reg) mach.Registers {
	return mach.Registers{
		Order:       [...][]mach.Reg{append([]mach.Reg{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11}, saved...), registers.Order[mach.Vector]},
		CalleeSaved: mach.SetOf(saved...),
		Args:        [...][]mach.Reg{{rdi, rsi, rdx, rcx, r8, r9}, registers.Order[mach.Vector][:8]},
		Results:     [...][]mach.Reg{{rax, rdx}, registers.Order[mach.Vector][:2]},
	}
}

var (
	cRegisters       = systemV(rbx, rbp, r12, r13, r14, r15)
	cRegistersFramed = systemV(rbx, r12, r13, r14, r15)
)

// CRegisters implements [codegen.CTarget].
func (*target) CRegisters(framePointer bool) *mach.Registers {
	if framePointer {
		return &cRegistersFramed
	}
	return &cRegisters
}

// dwarfNumbers is indexed by general register.
var dwarfNumbers = [...]uint8{0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15}

// DwarfNumber implements [codegen.CTarget].
func (*target) DwarfNumber(r mach.Reg) uint8 {
	const xmm0 = 17
	if r.Class() == mach.Vector {
		return xmm0 + r.Number()
	}
	return dwarfNumbers[r]
}

// ClearHigh implements [codegen.CTarget].
func (s *selector) ClearHigh(shared *codegen.Selector, x mach.VReg) mach.VReg {
	s.Selector = shared
	return s.unary(mov, ssa.I32, useAny(x))
}

// AlignDown implements [codegen.CTarget].
func (s *selector) AlignDown(shared *codegen.Selector, result mach.VReg, offset, align int) {
	s.Selector = shared
	address := s.unary(lea, ssa.I64, s.inFrame(codegen.FramePlace{Offset: offset}))
	s.emit(and.imm, 8, early(result), tied(address), immediate(int64(-align)))
}

// StoreInSlots implements [codegen.CTarget].
func (s *selector) StoreInSlots(_ *codegen.Selector, offset int, x mach.VReg) {
	s.storeWhole(s.inFrame(codegen.FramePlace{Offset: offset}), s.Out.VRegs[x].Type, x)
}

func (s *selector) storeWhole(to operand, t ssa.Type, x mach.VReg) {
	if t.IsInt() {
		s.emit(movStore, sizeOf(t), to, use(x))
	} else {
		s.emit(vectorStores[t], 0, to, use(x))
	}
}

// maxUnrolledCopy is the size past which rep movsb takes over.
const maxUnrolledCopy = 256

var copyBytes = verbatim(rawInst{"rep movsb", "\xF3\xA4"})

// CopyArgument implements [codegen.CTarget]. It reads no byte past the end.
func (s *selector) CopyArgument(_ *codegen.Selector, offset int, from ssa.Value, size int) {
	target := s.inFrame(codegen.FramePlace{Area: codegen.OutgoingArea, Offset: offset})
	if size > maxUnrolledCopy {
		count := s.Copyable(s.Func.Const(ssa.I64, uint64(size)))
		s.emit(copyBytes, 0, fixed(mach.UseFixed, s.unary(lea, ssa.I64, target), rdi), fixed(mach.UseFixed, s.Copyable(from), rsi),
			fixed(mach.UseFixed, count, rcx), fixed(mach.Scratch, 0, rdi), fixed(mach.Scratch, 0, rsi), fixed(mach.Scratch, 0, rcx))
		return
	}
	source := s.pointedTo(from)
	for at, part := range codegen.Parts(size) {
		if part.IsInt() {
			s.storeWhole(target.plus(at), part, s.zeroExtend(part, ssa.I64, source.plus(at)))
		} else {
			s.storeWhole(target.plus(at), part, s.define(movups, part, 0, source.plus(at)))
		}
	}
}

// withVectorCount adds al to the operands of a variadic call: it says how many vector registers are in use.
func (s *selector) withVectorCount(operands []mach.Operand) []mach.Operand {
	signature, count := s.Func.CallSignature(s.Current()), 0
	if !signature.Variadic {
		return operands
	}
	for _, t := range signature.Params {
		if !t.IsInt() {
			count++
		}
	}
	al := s.Copyable(s.Func.Const(ssa.I32, uint64(min(count, len(cRegisters.Args[mach.Vector])))))
	return append(operands, mach.Operand{VReg: al, Mode: mach.UseFixed, Loc: rax.Loc()})
}

// vaStart fills in gp_offset, fp_offset, overflow_arg_area and reg_save_area.
func (s *selector) vaStart(args []ssa.Value) mach.VReg {
	list, unnamed := s.pointedTo(args[0]), &s.VarArgs
	generals := wordSize * len(cRegisters.Args[mach.General])
	s.emit(movImm, 4, list, immediate(int64(wordSize*unnamed.Named[mach.General])))
	s.emit(movImm, 4, list.plus(4), immediate(int64(generals+ssa.V128.Size()*unnamed.Named[mach.Vector])))
	for i, place := range [...]codegen.FramePlace{{Area: codegen.IncomingArea, Offset: unnamed.Stack}, {Offset: unnamed.Saved}} {
		s.storeWhole(list.plus(wordSize*(1+i)), ssa.I64, s.unary(lea, ssa.I64, s.inFrame(place)))
	}
	return mach.NoVReg
}

// linkSize is the bytes of the return address and the caller's rbp, which rbp points to.
const linkSize = 2 * wordSize

// framedPrologue builds a frame in which SP may move. All but the outgoing area is then found from rbp.
func (e *emitter) framedPrologue() {
	frame := &e.Frame
	frame.Size = wordSize + e.pushed() + frame.Locals
	frame.Size += frame.Size % 16
	e.SetDepth(wordSize)
	e.emit(push, 8, reg(rbp))
	e.SetDepth(linkSize)
	e.NoteSaved(dwarfNumbers[rbp], linkSize)
	e.emit(mov, 8, reg(rbp), reg(rsp))
	e.SetFrameBase(dwarfNumbers[rbp], linkSize)
	depth := linkSize
	for r := range frame.Saved.All {
		e.emit(push, 8, reg(r))
		depth += wordSize
		e.NoteSaved(dwarfNumbers[r], depth)
	}
	if depth != frame.Size {
		e.emit(sub.imm, 8, reg(rsp), imm(int64(frame.Size-depth)))
	}
	if align := e.Func.OutgoingAlign; align > 16 {
		e.emit(and.imm, 8, reg(rsp), imm(int64(-align)))
	}
}

func (e *emitter) framedEpilogue(last func()) {
	e.emit(lea, 8, reg(rsp), mem(rbp, wordSize-e.pushed()))
	for r := range e.Frame.Saved.Backward {
		e.emit(pop, 8, reg(r))
	}
	e.emit(pop, 8, reg(rbp))
	e.SetDepth(wordSize)
	last()
	e.SetFrameBase(dwarfNumbers[rbp], linkSize)
}

// frameAt returns the address of an offset in the frame, as [codegen.Frame] counts them, above the outgoing area.
func (e *emitter) frameAt(offset int) arg {
	if e.Func.FramePointer {
		return mem(rbp, offset-e.Frame.Size+linkSize)
	}
	return mem(rsp, offset)
}

// allocate sets operand 0 to new room of the size in operand 1, aligned to Imm. The outgoing area moves below it.
func (e *emitter) allocate(in *mach.Inst) {
	result, outgoing := e.operand(in, 0), e.Frame.Spills
	e.emit(lea, 8, result, mem(rsp, outgoing))
	e.emit(sub.toReg, 8, result, e.operand(in, 1))
	e.emit(and.imm, 8, result, imm(-in.Imm))
	e.emit(lea, 8, reg(rsp), mem(result.reg, -outgoing))
}

// SelectTailCall implements [codegen.TailCalling]. In C's convention r11 holds no argument, and is not restored.
func (s *selector) SelectTailCall(shared *codegen.Selector) {
	s.Selector = shared
	var buffer [2]mach.Operand
	if in := s.Func.Inst(s.Current()); in.Op == ssa.OpCall {
		s.TailCall(mach.Inst{Op: tailCall, Imm: int64(in.Symbol())}, s.withVectorCount(buffer[:0])...)
		return
	}
	callee := mach.Operand{VReg: s.Copyable(s.Func.Args(s.Current())[0]), Mode: mach.UseFixed, Loc: r11.Loc()}
	s.TailCall(mach.Inst{Op: tailCall, Imm: -1}, s.withVectorCount(append(buffer[:0], callee))...)
}
