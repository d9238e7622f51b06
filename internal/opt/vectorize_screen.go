package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/opt/lanes"
	"github.com/honejit/hone/internal/ssa"
)

const (
	// maxLeftOver is the most iterations that an unroller leaves to a loop of their own, as a rule.
	maxLeftOver    = 3
	maxWanderDepth = 4
)

// screen is a quick look, which turns away most loops.
func (v *vectorizer) screen() lanes.Refusal {
	f := v.f
	switch {
	case len(v.blocksOf(v.loop)) > maxVectorizedBlocks || v.sizeOf(v.loop) > v.limit:
		return "it is larger than vectorize-loops.size-limit"
	case len(f.Block(v.Data[v.loop].Header).Preds) != 2:
		return "it has several ways in, or back"
	case v.hasInst(v.loop, func(x ssa.Value) bool { return !suitsVectors(f.Inst(x)) }):
		return "it has a call, a check or the like"
	}
	v.induction.Find(f, &v.Loops, v.loop)
	v.guards.code = v.guards.code[:0]
	v.guards.begin(v.entriesOf(v.loop)[0])
	switch v.exit = v.findExit(v.loop, &v.guards); {
	case v.exit == ssa.NoBlock:
		return "it does not count toward a limit"
	case slices.ContainsFunc(v.backEdge().Args, func(x ssa.Value) bool { return f.Inst(x).Op.Info().Form == ssa.FormFloatBinary }):
		return "it carries a float, whose operations must stay in order"
	case v.hasInst(v.loop, v.isIrregular):
		return "an access does not move by a small constant step"
	case v.speedup > 0 && v.seemsShort(maxLeftOver+2), v.ranShort(maxLeftOver + 1):
		return tooShort
	case v.recurrences.scrambles(f, v.blocksOf(v.loop), v.backEdge()):
		return "an iteration needs a result of the one before"
	}
	if !v.surveyed {
		v.weigh()
		v.aliases.Find(f)
		v.surveyed = true
	}
	searches := slices.ContainsFunc(v.blocksOf(v.loop), func(b ssa.Block) bool {
		_, leaves := v.stayingEdge(b, v.loop)
		return leaves && b != v.exit
	})
	if !v.isLikely(1) || searches && !v.isLikely(oftenShort) {
		return unlikely
	}
	return ""
}

const (
	unlikely = "it seems to run less than vectorize-loops.min-percent"
	tooShort = "it runs too few iterations"
)

// isLikely reports whether the loop seems to run some times as often as it must, to be worth its new code.
func (v *vectorizer) isLikely(times int) bool {
	data := &v.Data[v.loop]
	around := max(1, v.f.Block(v.Data[data.Parent].Header).Weight, float32(v.blocks)/blocksPerCall)
	return 100*v.f.Block(data.Header).Weight >= float32(times*v.share)*around
}

// isIrregular reports whether x is an access that plainly does not walk through an array.
func (v *vectorizer) isIrregular(x ssa.Value) bool {
	in := v.f.Inst(x)
	if in.Op.Info().Imm != ssa.ImmAccess {
		return false
	}
	baseStep, baseIsKnown := v.induction.Step(in.Args[0])
	indexStep, indexIsKnown := v.induction.Step(in.Args[1])
	if step := baseStep + indexStep; baseIsKnown && indexIsKnown {
		return step == 0 && in.Op == ssa.OpStore || max(step, -step) > lanes.MaxStep
	}
	return v.wanders(in.Args[0], maxWanderDepth) || v.wanders(in.Args[1], maxWanderDepth)
}

// wanders reports whether x is computed, in a few steps, from what changes and is no counter.
func (v *vectorizer) wanders(x ssa.Value, depth int) bool {
	switch in := v.f.Inst(x); {
	case v.induction.IsOutside(x) || depth == 0:
		return false
	case in.Op == ssa.OpParam:
		return v.induction.CounterOf(x) == nil
	case in.Op.Is(ssa.Reads):
		return !v.guards.isInvariant(in.Args[0]) || !v.guards.isInvariant(in.Args[1])
	}
	return slices.ContainsFunc(v.f.Args(x), func(arg ssa.Value) bool { return v.wanders(arg, depth-1) })
}

func suitsVectors(in *ssa.Inst) bool {
	switch {
	case in.Type == ssa.I8, in.Type == ssa.I16, in.Type == ssa.V256, in.Part == ssa.V256, in.Op == ssa.OpSwitch, isVolatile(in):
		return false
	case in.Op.Info().Imm == ssa.ImmAccess, in.Op == ssa.OpPoll, in.Op.Is(ssa.Terminator), in.Op == ssa.OpToSigned, in.Op == ssa.OpToUnsigned:
		return true
	}
	return !in.MustRun() && !in.Op.Is(ssa.Anchored)
}

// seemsShort reports whether the ranges of its counter say that the loop runs fewer iterations.
func (v *vectorizer) seemsShort(iterations int64) bool {
	f, g := v.f, &v.guards
	start, _ := splitConstant(f, g.exit.X)
	if start == ssa.NoValue {
		start = g.exit.X
	}
	if c := v.induction.CounterOf(start); c != nil {
		farthest := max(analysis.RangeOf(f, f.Edge(g.entry).Args[c.Place]).Max, analysis.RangeOf(f, g.exit.Y).Max)
		return farthest/g.courseOf(start, false).stride < uint64(iterations-1)
	}
	return false
}

// ranShort reports whether a profile saw the loop run less than half of some iterations, on average.
func (v *vectorizer) ranShort(iterations int64) bool {
	var leaving float32
	for _, b := range v.blocksOf(v.loop) {
		if stay, leaves := v.stayingEdge(b, v.loop); leaves && v.f.HasOdds(b) {
			leaving += v.otherEdge(stay).Odds
		}
	}
	return v.speedup > 0 && leaving*float32(iterations) > 2
}
