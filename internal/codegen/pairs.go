package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A target may make two accesses with one instruction: two loads where the first
// stands, or two stores where the second does. Both must be alike in all but place.

// PairLoad looks for an earlier load that fits, and with no effect in between but stores to other places. If there is
// one it returns a register for the current root, which [Selector.Twin] will tell that load to fill.
func (s *Selector) PairLoad(fits func(ssa.Value) bool) (mach.VReg, bool) {
	canPass := true // all that has been met
	for _, v := range slices.Backward(s.shortlyBefore()) {
		in, state := s.Func.Inst(v), &s.values[v]
		canPass = canPass && (!in.MustRun() || in.Op == ssa.OpStore && s.commute(v, s.root))
		if state.epoch != s.values[s.root].epoch && !canPass {
			break
		}
		if state.uses > 0 && state.twin == ssa.NoValue && !state.sunk && s.isLikeRoot(v) && fits(v) {
			s.Record.Count(mergeMetric)
			return s.leaveTo(v), true
		}
	}
	return mach.NoVReg, false
}

// PairStore returns the store before the current root, if it fits and no load in between may read it.
// The root then performs it. Neither may trap, since the first must be done even if the second fails.
func (s *Selector) PairStore(fits func(ssa.Value) bool) (ssa.Value, bool) {
	before := s.shortlyBefore()
	for i, v := range slices.Backward(before) {
		if in := s.Func.Inst(v); in.MustRun() {
			if !s.isLikeRoot(v) || in.MayTrap() || !fits(v) || slices.ContainsFunc(before[i+1:], func(load ssa.Value) bool { return s.mayRead(load, v) }) {
				break
			}
			s.Sink(v)
			s.Record.Count(mergeMetric)
			return v, true
		}
	}
	return ssa.NoValue, false
}

// mayRead reports whether v is a load that may see a store, itself or by the later load that it has taken over.
func (s *Selector) mayRead(v, store ssa.Value) bool {
	twin := s.values[v].twin
	return s.Func.Inst(v).Op.Is(ssa.Reads) && (!s.commute(store, v) || twin != ssa.NoValue && !s.commute(store, twin))
}

// commute reports whether a store and a load plainly may run in either order: they are in different slots, or far enough apart.
func (s *Selector) commute(store, load ssa.Value) bool {
	f := s.Func
	x, y := f.Inst(store), f.Inst(load)
	if y.Op.Info().Form != ssa.FormLoad || x.MayTrap() || y.MayTrap() || (x.Flags|y.Flags)&ssa.FlagVolatile != 0 {
		return false
	}
	if distance, known := analysis.Distance(f, x, y); known {
		return distance >= uint32(x.Part.Size()) && -distance >= uint32(y.Part.Size())
	}
	isInSlot := func(in *ssa.Inst) bool { return f.Inst(in.Args[0]).Op == ssa.OpSlotAddr && in.Args[1] == ssa.NoValue }
	return isInSlot(x) && isInSlot(y) && x.Args[0] != y.Args[0]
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
