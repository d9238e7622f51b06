package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	unrollLimit      = tuning.NewNumber("unroll-loops.size-limit", 160, "instructions that may be left of a loop once it is unrolled and folded")
	unrollArrayLimit = tuning.NewNumber("unroll-loops.array-size-limit", 400, "the same, for a loop that indexes a small local array or a constant table")
	unrollGrowth     = tuning.NewNumber("unroll-loops.growth-limit", 4000, "instructions that unrolling may copy in one function")

	loopsUnrolled = tuning.NewMetric("loops_unrolled", "loops replaced by a copy of each iteration")
)

const (
	maxUnrolledDepth = 3 // of a nest of loops
	// A longer loop over memory is left for the vectorizer, unless it indexes an array that could be in registers.
	maxPlainTrips, maxTrips = 8, 32
)

// UnrollLoops replaces a loop of a few iterations, known in advance, by a copy of each.
//
//	  jump loop(0)                       a = load [p]
//	loop(i):                             store [&v], a
//	  x = load [p + (shl i, 2)]          b = load [p + 4]
//	  store [&v + (shl i, 2)], x   =>    store [&v + 4], b
//	  next = add i, 1
//	  branch (cmp ult, next, 2), loop(next), done
//
// A trial runs the loop on what is constant, which gives the number of iterations
// and the size of what will not fold. The loop is unrolled if that size is within
// a limit and a quarter of the work goes. The limit is higher if the counter
// indexes a local array, which [SplitUnrolled] can then put in registers.
//
// Each copy is the whole loop with all its exits, and goes on to the next, so every
// path runs the same instructions as before, but for polls. Inner loops go first,
// in at most three rounds of linear time.
func UnrollLoops(c *Context) {
	u := &c.unroller
	u.loopEditor, u.budget = &c.loops, unrollGrowth.Value(c.Settings)
	for round := 0; round < maxUnrolledDepth && u.start(c.Func); round++ {
		if u.choose(c); len(u.plans) == 0 {
			break
		}
		for _, plan := range u.plans {
			u.preheader(plan.loop) // before any edge into it is copied
		}
		c.copier.start(u.f)
		for _, plan := range u.plans {
			u.unroll(&c.copier, plan)
		}
		c.Record.Add(loopsUnrolled, len(u.plans))
		c.copier.finish(c)
		TidyUp(c)
		c.unrolled = true
	}
}

// SplitUnrolled puts in registers the arrays whose indexes [UnrollLoops] has made constant, and removes the stores that are now dead.
func SplitUnrolled(c *Context) {
	if c.unrolled {
		c.unrolled = false
		SplitAggregates(c)
		FoldAgain(c)
		EliminateStores(c)
		RemoveDeadCode(c)
	}
}

type unroller struct {
	*loopEditor
	trial  loopTrial
	budget int // instructions that may yet be copied
	plans  []unrollPlan
	edges  []ssa.Edge

	knowsAliases bool
}

type unrollPlan struct {
	loop  analysis.Loop
	trips int // runs of its header
}

func (u *unroller) choose(c *Context) {
	u.plans, u.knowsAliases = u.plans[:0], false
	u.trial.start(u.loopEditor)
	for loop := analysis.Loop(1); int(loop) < len(u.Data); loop++ {
		if !u.isInnermost(loop) || u.f.Block(u.Data[loop].Header).Cold {
			continue
		}
		if result, ends := u.trial.run(loop, unrollArrayLimit.Value(c.Settings)); ends && u.isWorthIt(c, loop, result) {
			u.plans, u.budget = append(u.plans, unrollPlan{loop, result.trips}), u.budget-result.work
		}
	}
}

func (u *unroller) isWorthIt(c *Context, loop analysis.Loop, result trialResult) bool {
	obstacle := ""
	switch {
	case result.trips == 1:
	case result.work > u.budget:
		obstacle = "the function has reached " + unrollGrowth.Name
	case c.IsFrugal() && result.size > u.sizeOf(loop)+frugalUnrolling.Value(c.Settings) && !u.freesArray(c, result):
		obstacle = "more than " + frugalUnrolling.Name
	case result.indexesArray:
	case result.size > unrollLimit.Value(c.Settings):
		obstacle = "more than " + unrollLimit.Name
	case result.trips > maxPlainTrips+1: // a test at the top runs once more
		obstacle = "too many, without a local array"
	case 4*result.size > 3*result.work:
		obstacle = "too little would fold"
	}
	switch pos := u.f.OwnPos(u.f.Terminator(u.Data[loop].Header)); {
	case !c.Record.Explaining:
	case obstacle == "":
		c.Record.Decide("unrolled the loop at position %d: %d rounds leave %d of %d instructions", pos, result.trips, result.size, result.work)
	default:
		c.Record.Decide("did not unroll the loop at position %d, whose %d rounds leave %d of %d instructions: %s", pos, result.trips, result.size, result.work, obstacle)
	}
	return obstacle == ""
}

// freesArray reports whether a loop indexes a local array whose address goes nowhere else.
func (u *unroller) freesArray(c *Context, result trialResult) bool {
	if result.local == nil {
		return false
	}
	if !u.knowsAliases {
		c.aliases.Find(u.f)
		u.knowsAliases = true
	}
	_, isPublic := c.aliases.Reach(result.local)
	return !isPublic
}

// unroll puts copies in front of a loop, which then serves for the last iteration.
func (u *unroller) unroll(copier *regionCopier, plan unrollPlan) {
	f, header := u.f, u.Data[plan.loop].Header
	for _, b := range u.blocksOf(plan.loop) {
		f.Block(b).Insts = slices.DeleteFunc(f.Block(b).Insts, isPoll(f))
	}
	u.edges = append(u.edges[:0], f.Block(u.preheader(plan.loop)).Succs[0]) // those that go to the next iteration
	for range plan.trips - 1 {
		copied := copier.copy(u.blocksOf(plan.loop))
		arriving := len(u.edges)
		u.edges = append(u.edges, f.Block(copied).Preds...)
		for _, e := range u.edges[:arriving] {
			f.Redirect(e, copied)
		}
		u.edges = slices.Delete(u.edges, 0, arriving)
	}
	never := f.NewBlock()
	appendInst(f, never, ssa.Inst{Op: ssa.OpTrap, Flags: ssa.FlagNoTrap, Imm: uint64(ssa.TrapUnreachable)}, f.Pos[f.Terminator(header)])
	for len(f.Block(header).Preds) > 0 {
		e := f.Block(header).Preds[0]
		f.Redirect(e, never)
		if !slices.Contains(u.edges, e) { // as the entry is, if there is no copy
			f.Edge(e).Args = f.Edge(e).Args[:0]
		}
	}
	for _, e := range u.edges {
		f.Redirect(e, header)
	}
}

func isPoll(f *ssa.Func) func(ssa.Value) bool {
	return func(v ssa.Value) bool { return f.Inst(v).Op == ssa.OpPoll }
}
