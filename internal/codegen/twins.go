package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Some machine instructions give two values of the IR at once, such as both halves of a product, or a sum and its
// carry. Selection meets the later of these twins first. That one either leaves its work to the earlier, or, if it
// needs the result where it stands, as it does with flags, takes over the earlier one's work.

// How many instructions are searched for a twin. One that is taken over keeps its operands alive for that long.
const (
	maxTwinDistance     = 32
	maxTakeOverDistance = 16
)

// before returns up to n instructions in front of the root.
func (s *Selector) before(n int) []ssa.Value {
	return s.Func.Blocks[s.block].Insts[max(s.place-n, 0):s.place]
}

// findTwin returns the last of some instructions that does one of ops on x and y, and those that follow it.
func (s *Selector) findTwin(insts []ssa.Value, x, y ssa.Value, ops ...ssa.Op) (twin ssa.Value, between []ssa.Value) {
	for i, v := range slices.Backward(insts) {
		in := s.Func.Inst(v)
		sameOperands := in.Args == [3]ssa.Value{x, y} || in.Args == [3]ssa.Value{y, x} && in.Op.Is(ssa.Commutes)
		if sameOperands && s.values[v].uses > 0 && slices.Contains(ops, in.Op) {
			return v, insts[i+1:]
		}
	}
	return ssa.NoValue, nil
}

// LeaveToTwin looks for an instruction shortly before the root that has the root's operands and one of some
// operations. If there is one, it is selected for certain, and must then define the register that this returns.
func (s *Selector) LeaveToTwin(ops ...ssa.Op) (root mach.VReg, found bool) {
	in := s.Func.Inst(s.root)
	twin, _ := s.findTwin(s.before(maxTwinDistance), in.Args[0], in.Args[1], ops...)
	if twin == ssa.NoValue || s.values[twin].twin != ssa.NoValue || s.values[s.root].twin != ssa.NoValue {
		return mach.NoVReg, false
	}
	return s.leaveTo(twin), true
}

func (s *Selector) leaveTo(twin ssa.Value) (root mach.VReg) {
	s.values[twin].needed, s.values[twin].twin = true, s.root
	return s.Temp(s.Func.Type(s.root))
}

// Neighbour returns an operation on x and y that the current root could perform too, with [Selector.Provide], or NoValue.
// It stands shortly before the root, its value is needed, and nothing between the two reads it but folded, which the root absorbs.
func (s *Selector) Neighbour(op ssa.Op, x, y, folded ssa.Value) ssa.Value {
	twin, between := s.findTwin(s.before(maxTakeOverDistance), x, y, op)
	reads := func(v ssa.Value) bool {
		return (v != folded || !s.Vanishes(v)) && slices.Contains(s.Func.Args(v), twin)
	}
	if state := &s.values[twin]; !state.needed || state.sunk || slices.ContainsFunc(between, reads) {
		return ssa.NoValue
	}
	return twin
}

// Provide says that the current root has left the value of a neighbour in a register.
func (s *Selector) Provide(v ssa.Value, r mach.VReg) { s.values[v].sunk, s.values[v].vreg = true, r }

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
