package codegen

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// This file has what is common to load-store machines: their instructions
// name only registers, and their calls leave the return address in one.

// Named is the role of an operand that fills the next register field of its instruction.
const Named = 1

// RegList is an instruction's registers, in the order of its fields.
type RegList [5]mach.Reg

// EmitReading adds an instruction with the operands given, and then those that it only reads. It skips NoVReg.
func (s *Selector) EmitReading(in mach.Inst, operands []mach.Operand, reads ...mach.VReg) {
	var buffer [len(RegList{})]mach.Operand
	all := append(buffer[:0], operands...)
	for _, v := range reads {
		if v != mach.NoVReg {
			all = append(all, mach.Operand{VReg: v, Role: Named})
		}
	}
	s.Emit(in, all...)
}

// Define adds an instruction that writes a new register of type t.
func (s *Selector) Define(t ssa.Type, in mach.Inst, reads ...mach.VReg) mach.VReg {
	result := s.Temp(t)
	s.EmitReading(in, []mach.Operand{{VReg: result, Mode: mach.Def, Role: Named}}, reads...)
	return result
}

// Update adds an instruction that changes a copy of old.
func (s *Selector) Update(t ssa.Type, in mach.Inst, old mach.VReg, reads ...mach.VReg) mach.VReg {
	result := s.Temp(t)
	s.EmitReading(in, []mach.Operand{{VReg: result, Mode: mach.DefEarly, Role: Named}, {VReg: old, Mode: mach.UseTied}}, reads...)
	return result
}

// CallBy adds the current root, which is a call, as the instruction that serves its kind.
// The first gets the callee's symbol as its Imm, and the second the register with its address.
func (s *Selector) CallBy(direct, indirect, host mach.Opcode) {
	switch in := s.Func.Inst(s.root); in.Op {
	case ssa.OpCall:
		s.Call(mach.Inst{Op: direct, Imm: int64(in.Symbol())})
	case ssa.OpCallHost:
		s.Call(mach.Inst{Op: host})
	default:
		s.Call(mach.Inst{Op: indirect}, mach.Operand{VReg: s.Reg(s.Func.Args(s.root)[0]), Role: Named})
	}
}

// NamedRegs returns the registers that an instruction names, followed by NoReg.
func (e *Emitter) NamedRegs(in *mach.Inst) RegList {
	regs, n := RegList{mach.NoReg, mach.NoReg, mach.NoReg, mach.NoReg, mach.NoReg}, 0
	for _, o := range e.Func.OperandsOf(in) {
		if o.Role == Named {
			regs[n] = o.Loc.Reg()
			n++
		}
	}
	return regs
}

// Mover emits the steps of which a move is made.
type Mover interface {
	// Copy moves a whole register to another of its class.
	Copy(to, from mach.Reg)
	// LoadConstant and Reload bring a value from a constant and from the stack.
	LoadConstant(to mach.Reg, from mach.Loc)
	Reload(t ssa.Type, to mach.Reg, from mach.Loc)
	// Spill stores a value on the stack.
	Spill(t ssa.Type, from mach.Reg, to mach.Loc)
}

// MoveBy emits a move. It may use the scratch register of the value's class. If zero is not NoReg, it always holds 0.
func (e *Emitter) MoveBy(target Mover, m mach.Move, scratches [mach.NumClasses]mach.Reg, zero mach.Reg) {
	switch scratch := scratches[mach.ClassOf(m.Type)]; {
	case m.Swap:
		target.Copy(scratch, m.To.Reg())
		target.Copy(m.To.Reg(), m.From.Reg())
		target.Copy(m.From.Reg(), scratch)
	case m.To.IsReg():
		fetch(target, m.Type, m.To.Reg(), m.From)
	case m.From.IsReg():
		target.Spill(m.Type, m.From.Reg(), m.To)
	case zero != mach.NoReg && m.From.Kind() == mach.InConst && !m.Type.IsVector() && e.Func.Consts[m.From.Index()].IsZero():
		target.Spill(ssa.I64, zero, m.To)
	default:
		fetch(target, m.Type, scratch, m.From)
		target.Spill(m.Type, scratch, m.To)
	}
}

func fetch(target Mover, t ssa.Type, to mach.Reg, from mach.Loc) {
	switch {
	case from.IsReg():
		target.Copy(to, from.Reg())
	case from.Kind() == mach.InConst:
		target.LoadConstant(to, from)
	default:
		target.Reload(t, to, from)
	}
}

// LinkCaller calls routines by an instruction that overwrites the link register.
// A leaf that needs no stack has no frame, so its rare paths must first push that register.
type LinkCaller interface {
	// PushLink and PopLink build and remove a frame with only the return address, and set the depth.
	PushLink()
	PopLink()
	CallRoutine(routine abi.Routine)
}

// TrapBy is [Target.Trap] for a LinkCaller. The link register goes to the stack even here, for the backtrace.
func (e *Emitter) TrapBy(target LinkCaller) {
	depth := e.Depth()
	if depth == 0 {
		target.PushLink()
	}
	target.CallRoutine(abi.RoutineTrap)
	e.SetDepth(depth)
}

// YieldBy is [Target.Yield] for a LinkCaller.
func (e *Emitter) YieldBy(target LinkCaller) {
	if e.Depth() != 0 {
		target.CallRoutine(abi.RoutinePoll)
		return
	}
	target.PushLink()
	target.CallRoutine(abi.RoutinePoll)
	target.PopLink()
}

// Effects say how an instruction treats its registers. With none it writes the first, and reads the others.
type Effects uint8

// The effects.
const (
	Inspects Effects = 1 << iota // reads the first too, and writes none
	Updates                      // reads and writes the first
	SetsFlags
	TestsFlags
	LoadsMemory
	StoresMemory
)

// Work describes an instruction with these effects, given its first register, those of its address, and the others.
func (e Effects) Work(cost Cost, first, address, others mach.RegSet) Work {
	return Work{
		Cost: cost, Loads: e&LoadsMemory != 0, Stores: e&StoresMemory != 0,
		Reads:   others | e.regsIf(Inspects|Updates, first) | e.regsIf(TestsFlags, Flags.Set()),
		Writes:  first&^e.regsIf(Inspects, first) | e.regsIf(SetsFlags, Flags.Set()),
		Address: e.regsIf(LoadsMemory, address),
	}
}

func (e Effects) regsIf(wanted Effects, regs mach.RegSet) mach.RegSet {
	if e&wanted == 0 {
		return 0
	}
	return regs
}
