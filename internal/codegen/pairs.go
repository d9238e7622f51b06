package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A target may make two accesses with one instruction: two loads where the first
// stands, or two stores where the second does. Both must be alike in all but place.

// PairLoad looks for an earlier load that fits, and with no effect in between. If there is
// one it returns a register for the current root, which [Selector.Twin] will tell that load to fill.
func (s *Selector) PairLoad(fits func(ssa.Value) bool) (mach.VReg, bool) {
	for _, v := range slices.Backward(s.shortlyBefore()) {
		state := &s.values[v]
		if state.epoch != s.values[s.root].epoch {
			break
		}
		if state.uses > 0 && state.twin == ssa.NoValue && !state.sunk && s.isLikeRoot(v) && fits(v) {
			s.Record.Count(mergeMetric)
			return s.leaveTo(v), true
		}
	}
	return mach.NoVReg, false
}

// PairStore returns the access before the current root, if that is a store that
// fits. The root then performs it. Neither may trap, since the first must be done even if the second fails.
func (s *Selector) PairStore(fits func(ssa.Value) bool) (ssa.Value, bool) {
	for _, v := range slices.Backward(s.shortlyBefore()) {
		if in := s.Func.Inst(v); in.MustRun() || in.Op.Info().Form == ssa.FormLoad {
			if !s.isLikeRoot(v) || in.MayTrap() || !fits(v) {
				break
			}
			s.Sink(v)
			s.Record.Count(mergeMetric)
			return v, true
		}
	}
	return ssa.NoValue, false
}

func (s *Selector) shortlyBefore() []ssa.Value {
	if !s.Merges {
		return nil
	}
	return s.before(maxTwinDistance)
}

func (s *Selector) isLikeRoot(v ssa.Value) bool {
	in, root := s.Func.Inst(v), s.Func.Inst(s.root)
	return in.Op == root.Op && in.Part == root.Part && in.Type == root.Type && in.MayTrap() == root.MayTrap() &&
		(in.Flags|root.Flags)&ssa.FlagVolatile == 0
}
