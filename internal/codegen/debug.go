package codegen

import (
	"github.com/honejit/hone/internal/codegen/debuginfo"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// step notes what the code does next, if there is debug information.
func (e *Emitter) step(kind debuginfo.StepKind, index int32) {
	if e.source.Debug != nil {
		e.steps = append(e.steps, debuginfo.Step{Offset: uint32(len(e.Bytes)), Kind: kind, Index: index})
	}
}

// Describe returns the debug information of a C function that s has selected and e has just emitted.
func Describe(s *Selector, e *Emitter) *debuginfo.Func {
	offsets := e.offsets()
	for i := range e.steps {
		e.steps[i].Offset = offsets.final(e.steps[i].Offset)
	}
	frame := &e.Frame
	address := func(place FramePlace) debuginfo.FrameAddress {
		address := debuginfo.FrameAddress{Base: frame.Slots - frame.Size, Offset: place.Offset}
		switch place.Area {
		case IncomingArea:
			address.Base = 0
		case AlignedArea:
			address.Base, address.Align = address.Base+s.aligned.end, s.aligned.align
		}
		return address
	}
	placed := s.slotsInUse()
	return debuginfo.Describe(&debuginfo.Input{
		Source: s.Func, Machine: e.Func, Steps: e.steps,
		VRegOf: s.vregOf, Arrivals: s.arrivals(), Register: s.c.DwarfNumber,
		StackOffset: func(loc mach.Loc) int { return frame.Offset(loc) - frame.Size },
		SlotAddress: func(slot ssa.Slot) (debuginfo.FrameAddress, bool) {
			return address(s.slotPlaces[slot]), placed[slot]
		},
		ParamAddress: func(param ssa.Value) (debuginfo.FrameAddress, bool) {
			place, ok := s.inFrame[param]
			return address(place), ok
		},
	})
}

func (s *Selector) vregOf(v ssa.Value) mach.VReg {
	if int(v) >= len(s.values) { // a constant that selection made
		return mach.NoVReg
	}
	return s.resolve(s.values[v].vreg)
}

func (s *Selector) slotsInUse() []bool {
	used := make([]bool, len(s.Func.Slots))
	for v, state := range s.values {
		if in := &s.Func.Insts[v]; in.Op == ssa.OpSlotAddr && state.uses > 0 {
			used[in.Imm] = true
		}
	}
	return used
}

// arrivals lists the places of the parameters that are passed as values, needed or not.
func (s *Selector) arrivals() (list []debuginfo.Arrival) {
	args := s.places(mach.InIncoming)
	for i, param := range s.Func.Blocks[ssa.Entry].Params {
		passing := s.Func.Signature.PassingOf(i)
		if loc := args.param(s.Func.Type(param), passing); passing.IsValue() {
			list = append(list, debuginfo.Arrival{Param: param, Loc: loc})
		}
	}
	return list
}
