package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Some machine instructions give two values of the IR at once, such as both halves of a
// product. Selection meets the later of these twins first, and leaves its work to the earlier.

// maxTwinDistance is how many instructions are searched for a twin.
const maxTwinDistance = 32

// LeaveToTwin looks for an instruction shortly before the root that has the root's operands and one of some
// operations. If there is one, it is selected for certain, and must then define the register that this returns.
func (s *Selector) LeaveToTwin(ops ...ssa.Op) (root mach.VReg, found bool) {
	in := s.Func.Inst(s.root)
	swapped := [3]ssa.Value{in.Args[1], in.Args[0]}
	for _, v := range s.Func.Blocks[s.block].Insts[max(s.place-maxTwinDistance, 0):s.place] {
		twin, state := s.Func.Inst(v), &s.values[v]
		sameOperands := twin.Args == in.Args || twin.Args == swapped && in.Op.Is(ssa.Commutes)
		if sameOperands && state.uses > 0 && state.twin == ssa.NoValue && s.values[s.root].twin == ssa.NoValue && slices.Contains(ops, twin.Op) {
			state.needed, state.twin = true, s.root
			return s.Temp(in.Type), true
		}
	}
	return mach.NoVReg, false
}

// Twin returns the value that has left its work to the root, and its register, if one has.
func (s *Selector) Twin() (ssa.Value, mach.VReg) {
	twin := s.values[s.root].twin
	return twin, s.values[twin].vreg
}

// CanSinkWithTwin is CanSink for a load that only the root and its twin use.
func (s *Selector) CanSinkWithTwin(v ssa.Value) bool {
	in := s.Func.Inst(s.root)
	return s.IsLocal(v) && s.values[v].uses == 2 && s.values[s.root].twin != ssa.NoValue && in.Args[0] != in.Args[1] && s.isMovableLoad(v)
}
