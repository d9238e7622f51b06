package opt

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	cloneRatio = tuning.NewNumber("clone-loops.min-per-call-ratio", 4,
		"hundredths of a cycle per call that cloning must save for each instruction that it copies; 0 turns the test off")
	cloneLimit = tuning.NewNumber("clone-loops.size-limit", 400, "instructions that a loop may have, to be cloned")

	loopsCloned     = tuning.NewMetric("loops_cloned", "loops given a fast copy behind guards")
	clonesRejected  = tuning.NewMetric("loops_rejected_for_insufficient_benefit", "loops not cloned because that saves too little for their size")
	loopChecksSaved = tuning.NewMetric("loop_checks_removed", "checks that a loop, or its fast copy, does without")
	loopPollsSaved  = tuning.NewMetric("loop_polls_removed", "polls that a short run of a loop does without")
	loadsFreed      = tuning.NewMetric("loads_hoisted_behind_guards", "loads moved out of a loop whose stores a guard keeps away from them")
)

// slowShare is the part of a cloned loop's weight that its slow copy gets.
const slowShare = 0.01

// CloneLoops gives an inner loop a fast copy, and guards that choose it.
//
//	loop(i):                             branch (cmp ule, n, length), fast(0), loop(0)
//	  trap_if (cmp uge, i, length)     fast(i):
//	  store [p + i], 0            =>     store [p + i], 0
//	  next = add i, 1                    next = add i, 1
//	  branch (cmp ult, next, n), ...     branch (cmp ult, next, n), ...
//
// The fast copy lacks the checks that the guards show to pass in every iteration:
// conditional traps, branches to cold exits, and invariant tests with a cold side,
// such as those of a call's target. If the run is short it lacks its polls too. Loads
// also move out, past stores that the guards keep apart from them. Since an overlap
// would bring the checks back, loads of an array that is also stored wait for [CloneAgain].
// Guards have no effects, and the slow copy is the loop as it was, so whatever precedes a trap still happens.
//
// If all guards are sure to hold, the loop is changed without a copy. Otherwise
// it is cloned if the cycles saved per call, for each instruction copied, reach
// clone-loops.min-per-call-ratio. The time is linear.
func CloneLoops(c *Context) { cloneLoops(c, func(ssa.Block) bool { return true }) }

// CloneAgain hoists the loads that [CloneLoops] has left in a fast copy, behind guards of their own.
func CloneAgain(c *Context) {
	if len(c.loopsWithLoads) == 0 {
		return
	}
	slices.Sort(c.loopsWithLoads)
	cloneLoops(c, func(header ssa.Block) bool {
		_, found := slices.BinarySearch(c.loopsWithLoads, header)
		return found
	})
	HoistAgain(c)
}

func cloneLoops(c *Context, wanted func(header ssa.Block) bool) {
	p := &c.cloner
	if !p.start(c) {
		return
	}
	for loop := analysis.Loop(1); int(loop) < len(p.Data); loop++ {
		if header := p.Data[loop].Header; p.isInnermost(loop) && !p.f.Block(header).Cold && wanted(header) {
			p.consider(loop)
		}
	}
	c.freedLoops, c.loopsWithLoads = c.freedLoops[:0], c.loopsWithLoads[:0]
	if len(p.plans) == 0 {
		return
	}
	for _, plan := range p.plans {
		p.preheader(plan.loop) // before any edge into it is copied
	}
	c.copier.start(p.f)
	for _, plan := range p.plans {
		slow := ssa.NoBlock
		if plan.tests > 0 {
			slow = c.copier.copy(p.blocksOf(plan.loop))
		}
		front := p.placeGuard(plan, slow)
		c.copier.adopt(front, p.Data[plan.loop].Header)
		if plan.checks > 0 {
			c.freedLoops = append(c.freedLoops, p.Data[plan.loop].Header)
		}
		if plan.leavesLoads {
			c.loopsWithLoads = append(c.loopsWithLoads, p.Data[plan.loop].Header)
		}
		for _, s := range p.savings[plan.savings.start:plan.savings.end] {
			c.invariantsExposed = p.apply(s, plan, front) || c.invariantsExposed
		}
	}
	c.copier.finish(c)
	TidyUp(c)
}

type cloner struct {
	*loopEditor
	record       *tuning.Record
	ratio, limit int
	aliases      *analysis.Aliases
	knowsAliases bool
	frugal       bool
	induction    *analysis.Induction
	guards       guardWriter

	plans   []clonePlan
	savings []saving

	// Of the loop at hand:
	contents loopContents
	groups   []boundsGroup
}

// clonePlan is what will be done to a loop. All plans are made before the graph changes.
type clonePlan struct {
	loop           analysis.Loop
	guard, savings struct{ start, end int }
	benefit        float64 // cycles per call
	checks         int     // the savings that come first
	tests          int     // without any, no copy is needed
	leavesLoads    bool    // that could go, once the checks have
}

func (c *cloner) start(context *Context) bool {
	f := context.Func
	c.loopEditor, c.record, c.aliases, c.induction = &context.loops, context.Record, &context.aliases, &context.induction
	if !c.loopEditor.start(f) {
		return false
	}
	c.ratio, c.limit, c.frugal = cloneRatio.Value(context.Settings), cloneLimit.Value(context.Settings), context.IsFrugal()
	c.plans, c.savings, c.knowsAliases = c.plans[:0], c.savings[:0], false
	c.guards.f, c.guards.prover, c.guards.induction, c.guards.code = f, &context.prover, c.induction, c.guards.code[:0]
	context.prover.Start(f)
	c.weigh()
	return true
}

func (c *cloner) consider(loop analysis.Loop) {
	entries := c.entriesOf(loop)
	if c.readContents(loop); len(entries) != 1 || c.contents.isOdd {
		return
	}
	g, plan := &c.guards, clonePlan{loop: loop}
	plan.guard.start, plan.savings.start = len(g.code), len(c.savings)
	c.induction.Find(c.f, &c.Loops, loop)
	g.begin(entries[0])
	c.findChecks(&plan, c.findExit(loop, g))
	plan.checks = len(c.savings) - plan.savings.start
	c.findLoads(&plan)
	g.end()
	c.findPolls(&plan)
	plan.guard.end, plan.savings.end, plan.tests = len(g.code), len(c.savings), c.countTests(&plan)
	if plan.savings.end > plan.savings.start && !g.hopeless && c.isWorthIt(plan) {
		c.plans = append(c.plans, plan)
	} else {
		g.code, c.savings = g.code[:plan.guard.start], c.savings[:plan.savings.start]
	}
}

func (c *cloner) isWorthIt(plan clonePlan) bool {
	cost, affordable := c.contents.size, math.Inf(1)
	if c.ratio > 0 {
		affordable = math.Floor(100 * plan.benefit / float64(c.ratio))
	}
	explain := func(outcome, reason string) {
		if c.record.Explaining {
			c.record.Decide("%s the loop at position %d, which saves %.3g cycles per call for %d instructions%s",
				outcome, c.f.Pos[c.f.Terminator(c.Data[plan.loop].Header)], plan.benefit, cost, reason)
		}
	}
	switch {
	case plan.tests == 0:
		explain("changed", ": all guards are sure to hold")
	case c.frugal && plan.checks == 0:
		explain("did not clone", ": frugal code keeps its loads")
		c.record.Count(clonesRejected)
		return false
	case cost > c.limit && affordable >= float64(c.limit):
		explain("did not clone", ": more than clone-loops.size-limit")
		return false
	case float64(cost) > affordable:
		explain("did not clone", ": less than clone-loops.min-per-call-ratio")
		c.record.Count(clonesRejected)
		return false
	default:
		explain("cloned", "")
		c.record.Count(loopsCloned)
	}
	return true
}

// placeGuard puts a plan's tests between the preheader and the loop, each with a
// way to the slow copy. It returns a new block that is reached if all pass.
func (c *cloner) placeGuard(plan clonePlan, slowHeader ssa.Block) (front ssa.Block) {
	f := c.f
	front = c.preheader(plan.loop)
	entry, pos := f.Block(front).Succs[0], f.Pos[f.Terminator(front)]
	slow := ssa.NoBlock
	if plan.tests > 0 {
		slow = f.NewBlock()
		f.Block(slow).Cold = true
		appendInst(f, slow, ssa.Inst{Op: ssa.OpJump}, pos)
		f.AddEdge(slow, slowHeader, f.Edge(entry).Args)
	}
	for _, step := range c.guards.code[plan.guard.start:plan.guard.end] {
		if appendBeforeEnd(f, front, step.value); !step.isTest {
			continue
		}
		next, fails := f.SplitEdge(entry), slowShare/float32(plan.tests)
		*f.Inst(f.Terminator(front)) = ssa.Inst{Op: ssa.OpBranch, Args: [3]ssa.Value{step.value}}
		failing := f.AddEdge(front, slow, nil)
		f.Edge(entry).Odds, f.Edge(failing).Odds = 1-fails, fails
		front, entry = next, f.Block(next).Succs[0]
	}
	return f.SplitEdge(entry)
}

// apply takes an instruction out of the fast loop, and reports whether others may now be hoisted.
func (c *cloner) apply(s saving, plan clonePlan, front ssa.Block) (exposes bool) {
	f := c.f
	switch f.Inst(s.value).Op {
	case ssa.OpBranch:
		f.JumpAlong(s.taken)
		c.record.Count(loopChecksSaved)
		return true
	case ssa.OpTrapIf:
		unlist(f, s.value)
		c.record.Count(loopChecksSaved)
		return true
	case ssa.OpPoll:
		if unlist(f, s.value); c.Data[plan.loop].Parent == analysis.Body {
			appendBeforeEnd(f, front, s.value) // as there is no outer loop to poll
		}
		c.record.Count(loopPollsSaved)
	default:
		unlist(f, s.value)
		f.Inst(s.value).Args = s.address
		appendBeforeEnd(f, front, s.value)
		c.record.Count(loadsFreed)
		return true
	}
	return false
}
