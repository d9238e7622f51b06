package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/opt/lanes"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	vectorSizeLimit = tuning.NewNumber("vectorize-loops.size-limit", 256, "instructions that a loop may have, to be vectorized")
	vectorSpeedup   = tuning.NewNumber("vectorize-loops.min-speedup", 130,
		"hundredths of the vector loop's instructions that the loop must take as it is; 0 turns the cost model off")
	vectorShare = tuning.NewNumber("vectorize-loops.min-percent", 25,
		"iterations that a loop must seem to run for every hundred calls, and runs of the loop around it; a search or a copy needs six times as many")

	loopsVectorized = tuning.NewMetric("loops_vectorized", "scalar loops given a loop over vectors")
	loopsLeftScalar = tuning.NewMetric("loops_not_vectorized", "inner loops that the vectorizer turned down")
	loopsWidened    = tuning.NewMetric("loops_widened", "loops over 128-bit vectors given one over 256 bits")
	loopsRerolled   = tuning.NewMetric("loops_rerolled", "vectorized or widened loops that came unrolled")
)

// VectorizeLoops puts loops over vectors in front of an inner loop, to take as many of its iterations as they can.
//
//	loop(i):                             branch (n is large, and x and y are apart), rounds(0), loop(0)
//	  a = load [x + 4*i]               rounds(i):
//	  store [y + 4*i], (fneg a)   =>     a: v256 = load [x + 4*i]
//	  ...                                store [y + 4*i], (vfneg.f32 a)
//	                                     branch (cmp ule, i + 16, n), rounds(i + 8), loop(i + 8)
//
// The loop must count toward an invariant limit, move through memory by constant
// steps, and carry nothing but counters and integer reductions. Branches within it
// become selects. Package lanes makes the vector code, also of a loop that is
// unrolled or has 128-bit vectors already.
//
// The loop itself stays as it is, for the last few iterations and for when a guard
// fails. The guards show that no access of the vector loops can trap, and that none
// sees or overwrites a store that would have come in another order. So memory is
// as it would have been wherever a trap can happen. Each lane does the operations
// of one iteration in their order, so floats come out the same.
//
// The time for a loop is bounded by its size limit, and the whole is linear.
func VectorizeLoops(c *Context) {
	c.vectorizes = c.Vectors.Widest != ssa.Void && c.Func.Pointer == ssa.I64
	c.vectorizer.run(c, func(ssa.Block) bool { return true })
}

// VectorizeAgain is [VectorizeLoops], if that has run, for the loops that [CloneLoops] has freed of checks.
func VectorizeAgain(c *Context) {
	if len(c.freedLoops) == 0 {
		return
	}
	slices.Sort(c.freedLoops)
	c.vectorizer.run(c, func(header ssa.Block) bool {
		_, isFreed := slices.BinarySearch(c.freedLoops, header)
		return isFreed
	})
	c.freedLoops = c.freedLoops[:0]
}

type vectorizer struct {
	*loopEditor
	record                *tuning.Record
	unit                  ssa.VectorUnit
	modes                 Addressing
	limit, speedup, share int
	payback               int // the iterations in which vectors must make up for their size, or 0
	blocks                int // that the function had
	induction             *analysis.Induction
	aliases               *analysis.Aliases
	guards                guardWriter
	reader                loopReader
	writer                roundWriter
	outlivers             outlivers
	recurrences           recurrences
	surveyed              bool // weights and aliases are known

	// Of the loop at hand:
	lanes  lanes.Loop
	loop   analysis.Loop
	exit   ssa.Block  // that has the test by which the iterations are counted
	stages []stage    // the widest first
	count  lanes.Node // of the iterations that vectors may do
	isLong ssa.Value  // the test that there are enough of them
	isLast bool       // they may do the very last, since what outlives the loop can be worked out
}

// stage is a loop over vectors. Each of its rounds does some chunks, and so some iterations.
type stage struct {
	vector     ssa.Type
	chunks     int
	iterations int64
}

const (
	// Small rounds are doubled, so that the loop's own instructions matter less.
	maxDoubledCost = 12
	maxRoundCost   = 256
	// A narrow stage takes what the first leaves, if its code is short and more than a few lanes would be left.
	maxNarrowCost  = 40
	leastLanesLeft = 8
	// entryCost is about the instructions that it takes to get into the vector loops and out again.
	entryCost = 32
	// oftenShort is how much likelier a search or a copy must be. Most are short, or the rare way of doing something.
	oftenShort = 6
	// The analyses of a function are done again if any loop is vectorized, so a large one counts as several calls.
	blocksPerCall = 48
)

// run takes a loop before those that dominate it, so that the blocks in front of it are still as the analyses saw them.
func (v *vectorizer) run(c *Context, isChosen func(header ssa.Block) bool) {
	v.loopEditor, v.record, v.unit, v.induction, v.aliases = &c.loops, c.Record, c.Vectors, &c.induction, &c.aliases
	if !c.vectorizes || !v.start(c.Func) {
		return
	}
	v.limit, v.speedup, v.surveyed = vectorSizeLimit.Value(c.Settings), vectorSpeedup.Value(c.Settings), false
	v.share, v.blocks, v.outlivers.known = vectorShare.Value(c.Settings), len(v.Order), false
	if v.modes, v.payback = c.Addressing, 0; c.IsFrugal() {
		v.payback = frugalPayback.Value(c.Settings)
	}
	v.guards.f, v.guards.prover, v.guards.induction = v.f, &c.prover, v.induction
	c.prover.Start(v.f)
	needsFolding := false
	for v.loop = 1; int(v.loop) < len(v.Data); v.loop++ {
		header := v.Data[v.loop].Header
		if !v.isInnermost(v.loop) || v.f.Block(header).Cold || !isChosen(header) {
			continue
		}
		reason := v.screen()
		if reason == "" {
			reason = v.lanes.Try(v.plan)
		}
		if reason == "" {
			v.write()
			needsFolding = needsFolding || v.endsEvenly() || slices.ContainsFunc(v.guards.code, func(s guardStep) bool { return v.f.Inst(s.value).Op == ssa.OpUDiv })
			continue
		}
		v.record.Count(loopsLeftScalar)
		if v.record.Explaining {
			v.record.Decide("did not vectorize the loop at position %d: %s", v.pos(), reason)
		}
	}
	if v.outlivers.finish(v.f, &v.Loops); needsFolding { // all else is written as folding would leave it
		c.unfolded = true
		TidyUp(c)
	}
}

func (v *vectorizer) pos() ssa.Pos { return v.f.Pos[v.f.Terminator(v.Data[v.loop].Header)] }

// plan settles all that will be written, or refuses.
func (v *vectorizer) plan() {
	l := &v.lanes
	l.Reset(v.f)
	v.reader.read(v)
	scalarCost := l.Vectorize()
	if l.OnlyCopies() && !v.isLikely(oftenShort) {
		l.Refuse(unlikely)
	}
	vectorCost := v.chooseStages()
	first := v.stages[0]
	if int64(100*scalarCost)*first.iterations < int64(v.speedup*vectorCost) {
		l.Refuse("it would gain less than vectorize-loops.min-speedup")
	}
	least := v.stages[len(v.stages)-1].iterations
	if v.speedup > 0 {
		least = max(least, int64((entryCost+4*len(l.Streams))/scalarCost)+1)
	}
	// Even a short search gains, since its exit can no longer be mispredicted.
	if v.seemsShort(least) || l.Exits == lanes.None && v.ranShort(least) {
		l.Refuse(tooShort)
	}
	v.guard(least)
	if v.payback > 0 && !v.paysBack(scalarCost, vectorCost) {
		l.Refuse("its vectors would not make up for their size within frugal.vector-payback")
	}
	if v.record.Explaining {
		v.record.Decide("vectorized the loop at position %d: %d instructions on %d bits do %d iterations of %d, behind %d guards",
			v.pos(), vectorCost, first.vector.Bits(), first.iterations, scalarCost, len(l.Guards))
	}
}

// paysBack reports whether vectors soon save as many instructions as they add, beyond the few that enter and leave any such loop.
func (v *vectorizer) paysBack(scalarCost, roundCost int) bool {
	const perGuard, perReduction, perRamp, watching, undoing = 3, 3, 6, 3, 4
	l, iterations := &v.lanes, int(v.stages[0].iterations)
	roundCost += watching * len(l.Watched)
	added := roundCost + perGuard*len(l.Guards) + perReduction*len(l.Reductions) + perRamp*len(l.Ramps) + undoing*len(l.Watched)
	return added*iterations <= v.payback*(scalarCost*iterations-roundCost)
}

// chooseStages returns the instructions in a round of the first.
func (v *vectorizer) chooseStages() (cost int) {
	const loopControl = 2
	l := &v.lanes
	one, two := l.Cost(v.unit)
	narrow, first := v.stageOf(ssa.V128, 1), v.stageOf(ssa.V128, 1)
	cost = one * narrow.chunks
	if v.unit.Widest == ssa.V256 && l.Exits == lanes.None && (two < 2*one || v.speedup == 0) {
		first = v.stageOf(ssa.V256, 2)
		cost = two * first.chunks / 2
	}
	switch {
	case l.Widening && first.vector != ssa.V256:
		l.Refuse("wider vectors would not help it")
	case cost > maxRoundCost, l.Exits != lanes.None && first.chunks > 1:
		l.Refuse("its rounds would be too long")
	case cost <= maxDoubledCost && l.Exits == lanes.None && !v.unit.Few:
		first, cost = v.stageOf(first.vector, 2*first.chunks), 2*cost
	}
	v.stages = append(v.stages[:0], first)
	if !l.Widening && narrow.chunks < first.chunks && one*narrow.chunks <= maxNarrowCost && first.chunks*l.Lanes >= leastLanesLeft && v.isLikely(oftenShort) {
		v.stages = append(v.stages, narrow)
	}
	return cost + loopControl
}

// stageOf returns the shortest stage of a multiple of some chunks that does whole iterations.
func (v *vectorizer) stageOf(vector ssa.Type, chunks int) stage {
	s := stage{vector: vector, chunks: chunks}
	for s.chunks*v.lanes.Lanes%v.lanes.Rerolled != 0 {
		s.chunks += chunks
	}
	s.iterations = int64(s.chunks * v.lanes.Lanes / v.lanes.Rerolled)
	return s
}

// guard has the tests written, the first of which is for at least some iterations.
func (v *vectorizer) guard(least int64) {
	l, g := &v.lanes, &v.guards
	last := g.lastIteration()
	endsAtExit := v.exit == v.onlyLatch(v.loop) && l.Exits == lanes.None
	v.isLast = endsAtExit && !l.ReadsPast && v.reader.readOutlivers(&v.outlivers)
	kept := int64(boolBit(!v.isLast) + boolBit(!endsAtExit && l.ReadsPast)) // for the loop itself
	tested, surplus := last, kept-1                                         // by which it exceeds the count
	if all, ok := g.iterations(); ok {
		tested, surplus = all, kept
	}
	steps := len(g.code)
	g.require(ssa.UGe, tested, v.f.Const(ssa.I64, uint64(least+surplus)))
	if v.isLong = ssa.NoValue; len(g.code) > steps {
		v.isLong = g.code[steps].value
	}
	v.count = l.Binary(ssa.OpAdd, l.Outside(tested), l.Const(ssa.I64, -surplus))
	if l.Guard(l.Binary(ssa.OpAdd, l.Outside(last), l.Const(ssa.I64, -kept)), v.stages[0].iterations, v.aliases); l.GuardsSpan {
		g.requireAtMost(lanes.MaxIterations)
	}
	if g.end(); g.hopeless {
		l.Refuse(tooShort)
	}
	if v.endsEvenly() {
		v.stages = v.stages[:1]
	}
}

// endsEvenly reports whether the first stage is known to leave no iteration that vectors may do.
func (v *vectorizer) endsEvenly() bool {
	l := &v.lanes
	count := l.Expr(v.count)
	return count.Op == ssa.OpConst && count.Imm%uint64(v.stages[0].iterations) == 0 && l.Exits == lanes.None && len(l.Watched) == 0
}
