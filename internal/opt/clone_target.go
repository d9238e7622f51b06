package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

// A call through a table loads its target in every iteration, since any call may
// change the table. But the fast copy of a loop has only the inlined usual target.
// So its guard can do those loads, once, and test what they give.

// maxSteadyLoads bounds the loads that a guard does for the tests of call targets.
const maxSteadyLoads = 4

// otherTargetOf returns the block that b's branch leads to if it tests a target that the loop fetches, and fails.
func (c *cloner) otherTargetOf(b ssa.Block) ssa.Block {
	for _, e := range c.f.Block(b).Succs {
		if r, ok := analysis.RelationOn(c.f, e); ok && r.Cond == ssa.Eq && c.f.Inst(r.Y).Op == ssa.OpSymbolAddr && c.isUsual(e) && c.isFetched(r.X, 2) {
			if other := c.otherEdge(e).To; len(c.f.Block(other).Preds) == 1 {
				return other
			}
		}
	}
	return ssa.NoBlock
}

// isFetched reports whether v is a load whose address is invariant, but for a few more such loads.
func (c *cloner) isFetched(v ssa.Value, depth int) bool {
	isKnown := func(x ssa.Value) bool { return c.guards.isInvariant(x) || c.isFetched(x, depth-1) }
	in := c.f.Inst(v)
	return depth > 0 && in.Op == ssa.OpLoad && !in.MustRun() && !c.induction.IsOutside(v) && isKnown(in.Args[0]) && isKnown(in.Args[1])
}

// findTargetTest returns the first block of a loop that tests for a call's usual target, or NoBlock.
func (c *cloner) findTargetTest(loop analysis.Loop) ssa.Block {
	if blocks := c.blocksOf(loop); c.contents.calls && c.contents.size <= c.limit {
		if i := slices.IndexFunc(blocks, func(b ssa.Block) bool { return c.otherTargetOf(b) != ssa.NoBlock }); i >= 0 {
			return blocks[i]
		}
	}
	return ssa.NoBlock
}

// considerSteady lets guards take a load before the test for invariant, if it is so in the fast copy.
func (c *cloner) considerSteady(plan *clonePlan, v ssa.Value, test ssa.Block) {
	load, g := *c.f.Inst(v), &c.guards
	if load.Op != ssa.OpLoad || load.MustRun() || load.Region() == ssa.AnyRegion || len(c.induction.Steady) == maxSteadyLoads ||
		!c.dominators.Dominates(c.f.Home[v], test) || !g.isInvariant(load.Args[0]) || !g.isInvariant(load.Args[1]) {
		return
	}
	dropped := c.otherTargetOf(test)
	changes := func(w ssa.Value) bool {
		in := c.f.Inst(w)
		return in.Op.Is(ssa.Writes) && in.Flags&ssa.FlagReadOnly == 0 && c.f.Home[w] != dropped && (in.Op != ssa.OpStore || sharesRegion(in, &load))
	}
	if load.Flags&ssa.FlagReadOnly == 0 && c.hasInst(plan.loop, changes) || !c.isGuardedUpTo(plan, v) {
		return
	}
	c.requireGroups() // the load may rely on any test so far, so none can wait
	g.end()
	c.induction.Steady = append(c.induction.Steady, v)
}

func sharesRegion(access, load *ssa.Inst) bool {
	return access.Region() == load.Region() || access.Region() == ssa.AnyRegion
}

// isGuardedUpTo reports whether the guard so far passes only if the first iteration would get to a load, or fault in another region.
func (c *cloner) isGuardedUpTo(plan *clonePlan, load ssa.Value) bool {
	for _, b := range c.blocksOf(plan.loop) {
		for _, v := range c.f.Block(b).Insts {
			switch in := c.f.Inst(v); {
			case v == load:
				return true
			case in.Op == ssa.OpLoad || in.Op == ssa.OpLoadSigned || in.Op == ssa.OpStore:
				if in.MayTrap() && sharesRegion(in, c.f.Inst(load)) {
					return false
				}
			case in.MustRun() && in.Op != ssa.OpPoll && !c.isSaved(plan, v):
				return false
			}
		}
	}
	return false
}

func (c *cloner) isSaved(plan *clonePlan, v ssa.Value) bool {
	return slices.ContainsFunc(c.savings[plan.savings.start:], func(s saving) bool { return s.value == v })
}
