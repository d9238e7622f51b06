package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

// This file finds what the fast copy of a loop can do without, and has guards written for it.

// Cycles saved each time.
const (
	checkCycles      = 2
	callTargetCycles = 3
	loadCycles       = 1
)

const (
	maxGuardedChecks = 64 // of one loop
	maxGuardedStores = 4  // that one load is kept apart from
	maxGuardedLoads  = 4
	// maxUnpolled is the instructions that a loop may run without a poll: some milliseconds' worth.
	maxUnpolled = 1 << 25
	// rareShare is the odds below which an edge counts as cold.
	rareShare = 0.02
)

// saving is an instruction that leaves the fast loop: a conditional trap, a
// branch that always takes one edge, a poll, or a load that goes in front.
type saving struct {
	value   ssa.Value
	taken   ssa.Edge     // of a branch
	address [3]ssa.Value // the operands of a load, as the guard has computed them
}

// loopContents is what one look at a loop's instructions tells.
type loopContents struct {
	size          int
	calls, isOdd  bool // an odd loop cannot be copied
	stores, polls []ssa.Value
}

func (c *cloner) readContents(loop analysis.Loop) {
	f, body := c.f, &c.contents
	*body = loopContents{stores: body.stores[:0], polls: body.polls[:0]}
	for _, b := range c.blocksOf(loop) {
		body.size += len(f.Block(b).Insts)
		for _, v := range f.Block(b).Insts {
			switch op := f.Inst(v).Op; {
			case op == ssa.OpStore:
				body.stores = append(body.stores, v)
			case op == ssa.OpPoll:
				body.polls = append(body.polls, v)
			case op.Is(ssa.Writes | ssa.Effect):
				body.calls, body.isOdd = body.calls || op != ssa.OpTrapIf, body.isOdd || !canCopy(f, v)
			}
		}
	}
}

// isUsual reports whether the other edge of e's branch is seldom taken.
func (c *cloner) isUsual(e ssa.Edge) bool {
	other := c.otherEdge(e)
	return !c.f.Block(c.f.Edge(e).To).Cold && (c.f.Block(other.To).Cold || 0 < other.Odds && other.Odds < rareShare)
}

// findChecks guards against every check of a loop that it can, but for those in cold blocks.
func (c *cloner) findChecks(plan *clonePlan, exit ssa.Block) {
	f := c.f
	test := c.findTargetTest(plan.loop)
	for _, b := range c.blocksOf(plan.loop) {
		if f.Block(b).Cold {
			continue
		}
		for _, v := range f.Block(b).Insts {
			if in := f.Inst(v); in.Op == ssa.OpTrapIf {
				c.guardCheck(plan, saving{value: v}, analysis.RelationOf(f, in.Args[0], false), true)
			} else if test != ssa.NoBlock {
				c.considerSteady(plan, v, test)
			}
		}
		for _, e := range f.Block(b).Succs {
			if passes, ok := analysis.RelationOn(f, e); ok && b != exit && c.isUsual(e) && c.Contains(plan.loop, f.Edge(e).To) {
				c.guardCheck(plan, saving{value: f.Terminator(b), taken: e}, passes, c.avoidsColdExit(e, plan.loop))
			}
		}
	}
	c.requireGroups()
	if len(c.induction.Steady) > 0 && !c.isSaved(plan, f.Terminator(test)) {
		c.guards.hopeless = true // the other target may change what was taken for steady
	}
}

func (c *cloner) requireGroups() {
	for _, group := range c.groups {
		c.guards.requireInBounds(group)
	}
	c.groups = c.groups[:0]
}

// guardCheck has a check left out if it can. A branch that stays in the loop must be invariant.
func (c *cloner) guardCheck(plan *clonePlan, check saving, passes analysis.Relation, stops bool) {
	g, cycles := &c.guards, float32(checkCycles)
	bounds, isBounds := asBoundsCheck(c.f, passes)
	switch r, isBounded := g.oriented(passes); {
	case len(c.savings)-plan.savings.start >= maxGuardedChecks:
		return
	case stops && isBounds && g.canFollow(bounds.index) && c.isSteadyLength(bounds.length):
		c.addToGroup(bounds)
	case isBounded && (g.isInvariant(r.X) || stops && r.Cond != ssa.Eq && g.canFollow(r.X)):
		g.requireAlways(r)
		if !stops && r.Cond == ssa.Eq && c.f.Inst(r.Y).Op == ssa.OpSymbolAddr {
			cycles = callTargetCycles
		}
	default:
		return
	}
	c.save(plan, check, cycles)
}

func (c *cloner) save(plan *clonePlan, s saving, cycles float32) {
	c.savings = append(c.savings, s)
	plan.benefit += float64(cycles * c.f.Block(c.f.Home[s.value]).Weight)
}

// isSteadyLength reports whether a length is the same in all iterations, and can be had before them.
func (c *cloner) isSteadyLength(v ssa.Value) bool {
	in := c.f.Inst(v)
	return c.guards.isInvariant(v) ||
		c.f.IsMemoryLength(v) && !c.contents.calls && isAlwaysThere(c.f, in) && in.Args[1] == ssa.NoValue && c.induction.IsOutside(in.Args[0])
}

func (c *cloner) addToGroup(check boundsCheck) {
	root, constant := check.index, int64(0)
	if variable, n := splitConstant(c.f, root); variable != ssa.NoValue && max(n, -n) <= maxGroupSpread && !c.induction.IsOutside(root) {
		root, constant = variable, n
	}
	added := boundsGroup{root, check.length, constant, constant + int64(check.end)}
	for i := range c.groups {
		if group := &c.groups[i]; group.root == root && isOneLength(c.f, group.length, check.length) {
			group.low, group.high = min(group.low, added.low), max(group.high, added.high)
			return
		}
	}
	c.groups = append(c.groups, added)
}

// maxGroupSpread bounds the constants of a group. Indexes that lie far apart may well wrap between them.
const maxGroupSpread = 4096

// findLoads guards against the stores that keep loads in a loop. Such a load
// must be the first thing in the loop that could be noticed.
func (c *cloner) findLoads(plan *clonePlan) {
	f := c.f
	if c.contents.calls || len(c.contents.stores) > maxStoresCompared {
		return
	}
	mayHaveFaulted := false
	checks := c.savings[plan.savings.start:]
	for _, v := range f.Block(c.Data[plan.loop].Header).Insts {
		if slices.ContainsFunc(checks, func(s saving) bool { return s.value == v }) {
			continue
		}
		in := *f.Inst(v)
		isLoad := (in.Op == ssa.OpLoad || in.Op == ssa.OpLoadSigned) && !isVolatile(&in)
		if !isLoad && in.MustRun() && in.Op != ssa.OpPoll || len(c.savings)-plan.savings.start == plan.checks+maxGuardedLoads {
			return
		}
		if isLoad && (in.MayTrap() || !mayHaveFaulted) && c.guardLoad(in, plan) {
			c.save(plan, saving{value: v, address: [3]ssa.Value{c.guards.first(in.Args[0]), c.guards.first(in.Args[1])}}, loadCycles)
		}
		mayHaveFaulted = mayHaveFaulted || isLoad && in.MayTrap()
	}
}

func (c *cloner) guardLoad(load ssa.Inst, plan *clonePlan) bool {
	g := &c.guards
	if !g.isInvariant(load.Args[0]) || !g.isInvariant(load.Args[1]) || load.Flags&ssa.FlagReadOnly != 0 {
		return false
	}
	if !c.knowsAliases {
		c.aliases.Find(c.f)
		c.knowsAliases = true
	}
	var room [maxGuardedStores]ssa.Inst
	stores := room[:0]
	for _, v := range c.contents.stores {
		store := c.f.Inst(v)
		if !c.aliases.MayOverlap(store, &load) {
			continue
		}
		// A store that stays in one place is likely to be there for the load's sake.
		if len(stores) == len(room) || !g.canFollow(store.Args[0]) || !g.canFollow(store.Args[1]) || g.isInvariant(store.Args[0]) && g.isInvariant(store.Args[1]) {
			return false
		}
		if plan.checks > 0 && store.Args[0] == load.Args[0] {
			plan.leavesLoads = true
			return false
		}
		stores = append(stores, *store)
	}
	for _, store := range stores {
		g.requireApart(store, load)
	}
	return len(stores) > 0
}

// findPolls lets a short enough run of a loop go without its polls. A guard is
// added for that only to a loop that has others.
func (c *cloner) findPolls(plan *clonePlan) {
	g, body := &c.guards, &c.contents
	if len(body.polls) == 0 || body.calls || !g.isCounted() {
		return
	}
	before, hadTests := *g, c.countTests(plan) > 0
	g.requireAtMost(maxUnpolled / uint64(body.size))
	if g.end(); g.hopeless || !hadTests && c.countTests(plan) > 0 {
		*g = before
		return
	}
	for _, poll := range body.polls {
		c.save(plan, saving{value: poll}, 0)
	}
}

func (c *cloner) countTests(plan *clonePlan) (tests int) {
	for _, step := range c.guards.code[plan.guard.start:] {
		tests += int(boolBit(step.isTest))
	}
	return tests
}
