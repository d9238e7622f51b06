package codegen

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// longSize is the size and the alignment of a long double.
const longSize = 16

// placeSlots lays out the slots whose address is in use.
func (s *Selector) placeSlots() {
	f := s.Func
	s.slotPlaces = dense.Zeroed(s.slotPlaces, len(f.Slots))
	if len(f.Slots) == 0 {
		return
	}
	for v := range f.Insts {
		if in := &f.Insts[v]; in.Op == ssa.OpSlotAddr && s.values[v].uses > 0 {
			s.slotPlaces[in.Imm] = s.placeSlot(int(f.Slots[in.Imm].Size), int(f.Slots[in.Imm].Align))
		}
	}
	// The aligned area starts somewhere in the slack in front of it.
	if area := &s.aligned; area.align != 0 {
		slack := area.align - stackAlign
		area.end = s.reserve(slack+area.size, stackAlign) + slack
		s.AlignedBase = s.Temp(f.Pointer)
	}
}

func (s *Selector) placeSlot(size, align int) FramePlace {
	if align <= stackAlign {
		return FramePlace{SlotArea, s.reserve(size, align)}
	}
	if s.c == nil {
		s.Fail("a slot aligned to more than %d bytes needs the C convention", stackAlign)
		return FramePlace{}
	}
	area := &s.aligned
	offset := alignUp(area.size, align)
	area.size, area.align = offset+size, max(area.align, align)
	return FramePlace{AlignedArea, offset}
}

// reserve returns the offset of new room in the slot area.
func (s *Selector) reserve(size, align int) int {
	offset := alignUp(s.Out.SlotsSize, align)
	s.Out.SlotsSize = offset + size
	return offset
}

// Scratch returns 8 bytes of the frame that are the current root's to use.
func (s *Selector) Scratch() FramePlace {
	if s.scratch == 0 {
		s.scratch = 1 + s.reserve(8, 8)
	}
	return FramePlace{SlotArea, s.scratch - 1}
}

// SlotOffset returns where the slot of an OpSlotAddr lies, counted from [Frame.Slots].
// It serves hone's own convention, where all slots are in the slot area.
func (s *Selector) SlotOffset(v ssa.Value) int { return s.slotPlaces[s.Func.Inst(v).Imm].Offset }

// InFrame reports where v points, if it is the address of a slot or a parameter that is passed in memory.
func (s *Selector) InFrame(v ssa.Value) (place FramePlace, ok bool) {
	switch in := s.Func.Inst(v); {
	case in.Op == ssa.OpSlotAddr:
		return s.slotPlaces[in.Imm], true
	case in.Op == ssa.OpParam && len(s.inFrame) > 0:
		place, ok = s.inFrame[v]
	}
	return place, ok
}

// placeParams finds the parameters that point into the frame, and the unnamed arguments.
func (s *Selector) placeParams() {
	f, registers := s.Func, s.Out.Registers
	if s.inFrame == nil {
		s.inFrame = map[ssa.Value]FramePlace{}
	}
	args := s.places(mach.InIncoming)
	for i, param := range f.Blocks[ssa.Entry].Params {
		passing := f.Signature.PassingOf(i)
		switch loc := args.param(f.Type(param), passing); passing.Kind {
		case ssa.PassBytes:
			s.inFrame[param] = FramePlace{IncomingArea, loc.Index()}
		case ssa.PassLongResult:
			s.inFrame[param] = FramePlace{SlotArea, s.reserve(longSize, longSize)}
		}
	}
	if s.hasVaStart {
		s.VarArgs = VarArgs{Saved: s.reserve(s.savedOffset(mach.Vector, len(registers.Args[mach.Vector])), stackAlign), Stack: args.stack}
		for class, all := range registers.Args {
			s.VarArgs.Named[class] = len(all) - len(args.regs[class])
		}
	}
}

// savedTypes are the types that stand for whole argument registers.
var savedTypes = [mach.NumClasses]ssa.Type{ssa.I64, ssa.V128}

// savedOffset returns where argument register i of a class is saved, counted from VarArgs.Saved.
func (s *Selector) savedOffset(class mach.Class, i int) int {
	return int(class)*ssa.I64.Size()*len(s.Out.Registers.Args[mach.General]) + i*savedTypes[class].Size()
}

// receiveUnnamed adds the argument registers that no parameter takes to s.operands.
func (s *Selector) receiveUnnamed() {
	for class, all := range s.Out.Registers.Args {
		for _, r := range all[s.VarArgs.Named[class]:] {
			s.operands = append(s.operands, mach.Operand{VReg: s.Temp(savedTypes[class]), Mode: mach.DefFixed, Loc: r.Loc()})
		}
	}
}

// enterC adds what follows the arrival of a C function's parameters.
func (s *Selector) enterC(unnamed []mach.Operand) {
	next := s.VarArgs.Named
	for _, o := range unnamed {
		class := o.Loc.Reg().Class()
		s.c.StoreInSlots(s, s.VarArgs.Saved+s.savedOffset(class, next[class]), o.VReg)
		next[class]++
	}
	for _, param := range s.Func.Blocks[ssa.Entry].Params {
		s.clean(param)
	}
	if s.AlignedBase != mach.NoVReg {
		s.c.AlignDown(s, s.AlignedBase, s.aligned.end, s.aligned.align)
	}
}
