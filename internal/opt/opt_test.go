package opt_test

import (
	"testing"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
	"github.com/honejit/hone/internal/tuning"
)

var passes = map[string]func(*opt.Context){
	"thread-dispatch":      opt.ThreadDispatch,
	"split-aggregates":     opt.SplitAggregates,
	"loop-tail-recursion":  opt.LoopTailRecursion,
	"merge-range-tests":    opt.MergeRangeTests,
	"thread-jumps":         opt.ThreadJumps,
	"tidy-up":              opt.TidyUp,
	"inline":               opt.Inline,
	"inline-again":         opt.InlineAgain,
	"inline-required":      opt.InlineRequired,
	"fold-again":           opt.FoldAgain,
	"lower-switches":       opt.LowerSwitches,
	"shorten-chains":       opt.ShortenChains,
	"find-tail-calls":      opt.FindTailCalls,
	"shrink-wrap":          opt.ShrinkWrap,
	"convert-ifs":          opt.ConvertIfs,
	"reduce-addresses":     opt.ReduceAddresses,
	"hoist-invariants":     opt.HoistInvariants,
	"unroll-loops":         opt.UnrollLoops,
	"split-unrolled":       opt.SplitUnrolled,
	"merge-counters":       opt.MergeCounters,
	"carry-loads":          opt.CarryLoads,
	"tabulate-switches":    opt.TabulateSwitches,
	"share-calls":          opt.ShareCalls,
	"inline-recursion":     opt.InlineRecursion,
	"unroll-searches":      opt.UnrollSearches,
	"rotate-loops":         opt.RotateLoops,
	"remove-checks":        opt.RemoveChecks,
	"vectorize-loops":      opt.VectorizeLoops,
	"vectorize-again":      opt.VectorizeAgain,
	"clone-loops":          opt.CloneLoops,
	"clone-again":          opt.CloneAgain,
	"insert-checks":        opt.InsertChecks,
	"narrow-checks":        opt.NarrowChecks,
	"sink-polls":           opt.SinkPolls,
	"hoist-again":          opt.HoistAgain,
	"build-ssa":            opt.BuildSSA,
	"widen-small-integers": opt.WidenSmallIntegers,
	"fold":                 opt.Fold,
	"fold-shifts":          opt.FoldShifts,
	"propagate-constants":  opt.PropagateConstants,
	"simplify-graph":       opt.SimplifyGraph,
	"eliminate-stores":     opt.EliminateStores,
	"drop-unread-masks":    opt.DropUnreadMasks,
	"remove-dead-code":     opt.RemoveDeadCode,
	"narrow-compares":      opt.NarrowCompares,
}

var (
	levelO0 = []string{"build-ssa", "widen-small-integers", "fold-shifts", "remove-dead-code", "insert-checks", "narrow-compares"}
	levelO2 = []string{
		"build-ssa", "widen-small-integers", "split-aggregates", "fold", "propagate-constants", "eliminate-stores",
		"drop-unread-masks", "remove-dead-code", "simplify-graph", "tabulate-switches", "convert-ifs",
		"unroll-loops", "split-unrolled", "rotate-loops", "hoist-invariants", "insert-checks", "remove-checks", "vectorize-loops", "clone-loops", "hoist-again", "vectorize-again", "clone-again",
		"reduce-addresses", "merge-counters", "carry-loads", "unroll-searches", "narrow-checks", "sink-polls", "narrow-compares",
	}
)

func newContext(t testing.TB, assignments ...string) *opt.Context {
	t.Helper()
	settings, err := tuning.ParseSettings(assignments...)
	if err != nil {
		t.Fatal(err)
	}
	c := &opt.Context{Settings: settings, Record: new(tuning.Record), Vectors: ssa.VectorUnit{Widest: ssa.V256}}
	c.Record.Reset()
	return c
}

// run applies the named passes to f, and checks after each what they all promise.
func run(t testing.TB, c *opt.Context, f *ssa.Func, names ...string) {
	t.Helper()
	c.Func = f
	for _, name := range names {
		pass, ok := passes[name]
		if !ok {
			t.Fatalf("there is no pass %q", name)
		}
		c.Record.Pass = name
		pass(c)
		if err := verify.Func(f); err != nil {
			t.Fatalf("after %s: %v\n%s", name, err, irtext.Print(f))
		}
		dominators := f.Dominators()
		for b := range ssa.Block(len(f.Blocks)) {
			if len(f.Block(b).Insts) > 0 && !dominators.Reachable(b) {
				t.Fatalf("%s left an unreachable block in %s", name, f.Name)
			}
		}
	}
}
