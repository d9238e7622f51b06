package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	searchLimit  = tuning.NewNumber("unroll-searches.size-limit", 12, "instructions that a loop may have, to be unrolled in part")
	searchLength = tuning.NewNumber("unroll-searches.min-iterations", 32, "iterations that a profile must have seen such a loop make each time; 0 needs no profile")

	searchesUnrolled = tuning.NewMetric("searches_unrolled", "tiny searching loops given a copy that tests its counter once in four iterations")
)

const searchFactor = 4

// UnrollSearches gives a tiny counted loop that only looks for something a copy that counts four iterations at once.
//
//	loop(i):                                 branch (far from n), four(i), loop(i)
//	  branch (is [a + i]), found, on       four(i):
//	on:                             =>       ...the tests of [a + i] to [a + i + 3]...
//	  next = add i, 1                        branch (still far from n), four(add i, 4), loop(add i, 4)
//	  branch (cmp slt, next, n), loop(next)
//
// Counting is half the work of such a loop, and its early exit keeps it from being
// vectorized. Most searches are short, and would only lose, so a profile must show a long one.
// The copy runs only while the counter is more than four steps short of its limit, so the
// tests that it leaves out would pass. The loop itself does the rest. The time is linear.
func UnrollSearches(c *Context) {
	u := &c.searches
	length := searchLength.Value(c.Settings)
	if u.loopEditor = &c.loops; length > 0 && c.Func.Entries == 0 || !u.start(c.Func) {
		return
	}
	u.plans = u.plans[:0]
	for loop := analysis.Loop(1); int(loop) < len(u.Data); loop++ {
		if u.isSearch(loop, searchLimit.Value(c.Settings)) && u.lasts(loop, length) {
			u.plan(&c.induction, loop)
		}
	}
	if len(u.plans) == 0 {
		return
	}
	c.copier.start(u.f)
	for _, plan := range u.plans {
		u.unroll(&c.copier, plan)
	}
	c.Record.Add(searchesUnrolled, len(u.plans))
	c.copier.finish(c)
	TidyUp(c)
}

type searchUnroller struct {
	*loopEditor
	plans []searchPlan
}

type searchPlan struct {
	loop   analysis.Loop
	place  int // of the counter
	step   int64
	goesOn analysis.Relation // its X is the counter's next value, perhaps truncated
}

func (u *searchUnroller) isSearch(loop analysis.Loop, limit int) bool {
	f, blocks := u.f, u.blocksOf(loop)
	if !u.isInnermost(loop) || len(blocks) != 2 || f.Block(blocks[0]).Cold || u.sizeOf(loop) > limit || u.onlyLatch(loop) != blocks[1] {
		return false
	}
	_, leaves := u.stayingEdge(blocks[0], loop)
	return leaves && !u.hasInst(loop, func(v ssa.Value) bool { return f.Inst(v).Op.Is(ssa.Writes | ssa.Effect) })
}

// lasts reports whether a profile saw a loop make so many iterations each time.
func (u *searchUnroller) lasts(loop analysis.Loop, iterations int) bool {
	var leaving float32
	for _, b := range u.blocksOf(loop) {
		if stay, leaves := u.stayingEdge(b, loop); leaves {
			leaving += 1 - u.f.Edge(stay).Odds
		}
	}
	return leaving*float32(iterations) <= 1
}

func (u *searchUnroller) plan(induction *analysis.Induction, loop analysis.Loop) {
	f := u.f
	stay, leaves := u.stayingEdge(u.onlyLatch(loop), loop)
	if !leaves {
		return
	}
	goesOn, _ := analysis.RelationOn(f, stay)
	if !u.isInvariant(goesOn.Y, loop) {
		goesOn = goesOn.Swapped()
	}
	induction.Find(f, &u.Loops, loop)
	i := slices.IndexFunc(induction.Counters, func(c analysis.Counter) bool {
		return goesOn.X == c.Next || f.Inst(goesOn.X).Op == ssa.OpTrunc && f.Inst(goesOn.X).Args[0] == c.Next
	})
	step, _ := induction.Step(goesOn.X)
	approaches := goesOn.Cond == ssa.Ne || goesOn.Cond.IsOrder() && goesOn.Cond.IsLess() == (step > 0)
	if i >= 0 && step != 0 && approaches && u.isInvariant(goesOn.Y, loop) && uint64(searchFactor*max(step, -step)) < f.Type(goesOn.X).Mask() {
		u.plans = append(u.plans, searchPlan{loop, induction.Counters[i].Place, step, goesOn})
		u.preheader(loop)
	}
}

func (u *searchUnroller) unroll(copier *regionCopier, plan searchPlan) {
	f, header := u.f, u.Data[plan.loop].Header
	var copies [searchFactor]ssa.Block
	var back [searchFactor]ssa.Edge
	for i := range copies {
		copies[i] = copier.copy(u.blocksOf(plan.loop))
		back[i] = f.Block(copies[i]).Preds[0]
		f.JumpAlong(back[i])
	}
	for i, e := range back[:searchFactor-1] {
		f.Redirect(e, copies[i+1])
	}
	entry := f.Block(u.preheader(plan.loop)).Succs[0]
	f.Redirect(entry, copies[0])
	f.Redirect(back[searchFactor-1], copies[0])
	if plan.goesOn.Cond != ssa.Ne { // the counter may start past its limit
		u.require(entry, header, comparison(plan.goesOn.Cond, u.counterOn(entry, plan), plan.goesOn.Y))
		entry = f.Block(f.SplitEdge(entry)).Succs[0]
	}
	for _, e := range [...]ssa.Edge{entry, back[searchFactor-1]} {
		from, to := u.counterOn(e, plan), plan.goesOn.Y
		if plan.step < 0 {
			from, to = to, from
		}
		t := f.Type(to)
		u.require(e, header, comparison(ssa.UGt, u.before(e, operation(ssa.OpSub, t, to, from)), f.Const(t, uint64(searchFactor*max(plan.step, -plan.step)))))
	}
}

// counterOn returns the counter that an edge passes, as the loop's test sees it.
func (u *searchUnroller) counterOn(e ssa.Edge, plan searchPlan) ssa.Value {
	v := u.f.Edge(e).Args[plan.place]
	if t := u.f.Type(plan.goesOn.Y); t != u.f.Type(v) {
		return u.before(e, operation(ssa.OpTrunc, t, v, ssa.NoValue))
	}
	return v
}

func (u *searchUnroller) before(e ssa.Edge, in ssa.Inst) ssa.Value {
	from := u.f.Edge(e).From
	v := u.f.NewValue(in, from, u.f.Pos[u.f.Terminator(from)])
	appendBeforeEnd(u.f, from, v)
	return v
}

// require turns the jump along e into a branch, which otherwise passes the same arguments to another block.
func (u *searchUnroller) require(e ssa.Edge, otherwise ssa.Block, test ssa.Inst) {
	f, from := u.f, u.f.Edge(e).From
	holds := u.before(e, test)
	*f.Inst(f.Terminator(from)) = ssa.Inst{Op: ssa.OpBranch, Args: [3]ssa.Value{holds}}
	f.AddEdge(from, otherwise, f.Edge(e).Args)
}
