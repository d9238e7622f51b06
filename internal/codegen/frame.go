package codegen

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen/mach"
)

// Frame is the layout of a function's stack frame, as offsets from SP:
//
//	Size     the caller's SP; above it, this function's arguments and results
//	         the return address and saved registers, as the target keeps them
//	Locals   the end of the shared part
//	Slots    the IR's stack slots
//	Spills   the spill area
//	0        arguments and results of calls
type Frame struct {
	Spills, Slots, Locals int
	Size                  int         // set by the target; a multiple of 16 if MustAlign
	Saved                 mach.RegSet // the callee-saved registers that the function uses
	MustAlign             bool
}

func newFrame(f *mach.Func) Frame {
	frame := Frame{Saved: f.Used & f.Registers.CalleeSaved, MustAlign: f.MakesCalls || f.SlotsSize > 0}
	frame.Spills = alignUp(f.OutgoingSize, max(f.OutgoingAlign, 16))
	frame.Slots = frame.Spills + f.SpillSize
	if f.SlotsSize > 0 {
		frame.Slots = alignUp(frame.Slots, 16)
	}
	frame.Locals = alignUp(frame.Slots+f.SlotsSize, 8)
	return frame
}

// Offset returns the distance from SP to a place on the stack.
func (f *Frame) Offset(loc mach.Loc) int {
	switch loc.Kind() {
	case mach.InSpill:
		return f.Spills + loc.Index()
	case mach.InIncoming:
		return f.Size + loc.Index()
	}
	return loc.Index()
}

// Room returns how far above the bottom of the stack SP must be for a huge frame to fit.
func (f *Frame) Room() int { return min(f.Size, abi.StackSize) + abi.StackReserve }

// IsHuge reports whether the frame could reach past the stack's reserve, so that
// the prologue must check that it fits before building it.
func (f *Frame) IsHuge() bool { return f.Size > abi.UncheckedFrame }
