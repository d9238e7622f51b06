package compile

import (
	"slices"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// pass is a step from the front end's IR toward machine code.
type pass struct {
	name string
	run  func(*worker) error
	// knob turns the pass off. A pass that the back end cannot do without has none.
	knob *tuning.Switch
	// yields says what the pass leaves behind, and so how to check and show it.
	yields stage
	// wanted, if set, says whether a worker's unit can have work for the pass.
	wanted func(*worker) bool
}

type stage uint8

const (
	someIR stage = iota
	selection
	allocation
	machineCode
)

func required(name string, run func(*opt.Context)) *pass {
	return &pass{name: name, run: func(w *worker) error {
		run(&w.context)
		return nil
	}}
}

func optional(name string, run func(*opt.Context), help string) *pass {
	p, knob := required(name, run), tuning.NewSwitch(name, true, help)
	p.knob = &knob
	return p
}

// given limits a pass to some units or targets.
func given(wanted func(*worker) bool, p *pass) *pass {
	p.wanted = wanted
	return p
}

// modular marks a pass that only a [Modular] unit has work for.
func modular(p *pass) *pass { return given(isModular, p) }

func isModular(w *worker) bool {
	_, is := w.unit.(Modular)
	return is
}

func canInline(w *worker) bool { return w.library != nil }

func makesTailCalls(w *worker) bool {
	_, can := w.target.(codegen.TailCalling)
	return can && isModular(w)
}

func framesLate(w *worker) bool {
	_, can := w.target.(codegen.LateFraming)
	return can
}

func (w *worker) needs(p *pass) bool { return p.wanted == nil || p.wanted(w) }

var (
	translate          = &pass{name: "translate", run: (*worker).translateFunc}
	buildSSA           = required("build-ssa", opt.BuildSSA)
	widenSmallIntegers = required("widen-small-integers", opt.WidenSmallIntegers)
	inlineRequired     = modular(required("inline-required", opt.InlineRequired))
	inline             = given(canInline, optional("inline", opt.Inline, "Replace calls by the code of their callees"))
	inlineAgain        = modular(optional("inline-again", opt.InlineAgain, "Inline the calls that folding has made direct"))
	splitAggregates    = optional("split-aggregates", opt.SplitAggregates, "Replace stack slots whose address does not escape by SSA values")
	splitAgain         = modular(optional("split-again", opt.SplitAggregates, "Split the slots whose indexes folding has made constant"))
	foldAgain          = modular(optional("fold-again", opt.FoldAgain, "Fold the code that other passes have made since"))
	loopTailRecursion  = modular(optional("loop-tail-recursion", opt.LoopTailRecursion, "Turn a function's last call, if it is of itself, into a jump"))
	mergeRangeTests    = modular(optional("merge-range-tests", opt.MergeRangeTests, "Test for a range of values with one branch"))
	threadJumps        = modular(optional("thread-jumps", opt.ThreadJumps, "Copy a small block for the edges that decide its branch"))
	tidyUp             = modular(optional("tidy-up", opt.TidyUp, "Fold, and remove dead code and jumps, after the graph has changed"))
	settleConstancy    = modular(optional("settle-constancy", opt.SettleConstancy, "Decide what is left of __builtin_constant_p, and remove the code for the other answer"))
	foldShifts         = optional("fold-shifts", opt.FoldShifts, "At -O0, recognize rotates and strip the masks of shift counts")
	fold               = optional("fold", opt.Fold, "Simplify instructions, and share equal values and loads")
	propagateConstants = optional("propagate-constants", opt.PropagateConstants, "Find values that are constant on every path that can run")
	simplifyGraph      = optional("simplify-graph", opt.SimplifyGraph, "Merge blocks, and bypass those that only jump or branch on a constant")
	threadDispatch     = optional("thread-dispatch", opt.ThreadDispatch, "Lead a jump past a switch on the variable that it has just set")
	convertIfs         = optional("convert-ifs", opt.ConvertIfs, "Replace a branch around a little arithmetic by selects")
	reduceAddresses    = optional("reduce-addresses", opt.ReduceAddresses, "Rewrite an address in a loop as an invariant base plus the scaled counter")
	mergeCounters      = optional("merge-counters", opt.MergeCounters, "Let one counter of a loop do the work of two")
	carryLoads         = optional("carry-loads", opt.CarryLoads, "Keep cells of memory in registers around a loop")
	tabulateSwitches   = modular(optional("tabulate-switches", opt.TabulateSwitches, "Replace a switch that only chooses constants by a look-up"))
	shareCalls         = modular(optional("share-calls", opt.ShareCalls, "Share calls of const and pure functions, and move them out of loops"))
	inlineRecursion    = modular(optional("inline-recursion", opt.InlineRecursion, "Inline a small function into itself"))
	unrollSearches     = optional("unroll-searches", opt.UnrollSearches, "Let a tiny searching loop test its counter once in four iterations")
	hoistInvariants    = optional("hoist-invariants", opt.HoistInvariants, "Move what is the same in every iteration in front of the loop")
	unrollLoops        = optional("unroll-loops", opt.UnrollLoops, "Replace a loop of a few iterations by a copy of each")
	splitUnrolled      = optional("split-unrolled", opt.SplitUnrolled, "Split the slots whose indexes unrolling has made constant")
	rotateLoops        = optional("rotate-loops", opt.RotateLoops, "Move the test at the top of a loop to its bottom, with a copy in front")
	removeChecks       = optional("remove-checks", opt.RemoveChecks, "Remove checks that are sure to pass, and merge bounds checks")
	cloneLoops         = optional("clone-loops", opt.CloneLoops, "Give a loop a fast copy without checks, and guards that choose it")
	vectorizeLoops     = optional("vectorize-loops", opt.VectorizeLoops, "Put a loop over vectors in front of a scalar one, or of one over narrower vectors")
	vectorizeAgain     = optional("vectorize-again", opt.VectorizeAgain, "Vectorize the loops that cloning has freed of their checks")
	cloneAgain         = optional("clone-again", opt.CloneAgain, "Hoist loads, behind overlap tests, from the loops that cloning has freed of their checks")
	hoistAgain         = optional("hoist-again", opt.HoistAgain, "Move out of a loop what cloning has made invariant")
	lowerSwitches      = optional("lower-switches", opt.LowerSwitches, "Replace a switch with few destinations by tests")
	shortenChains      = optional("shorten-chains", opt.ShortenChains, "Regroup sums so that the term which is ready last is added last")
	eliminateStores    = optional("eliminate-stores", opt.EliminateStores, "Remove stores that are overwritten before anything can see them")
	dropUnreadMasks    = optional("drop-unread-masks", opt.DropUnreadMasks, "Remove masks and extensions of bits that nothing reads")
	removeDeadCode     = optional("remove-dead-code", opt.RemoveDeadCode, "Remove values that nothing uses")
	narrowChecks       = optional("narrow-checks", opt.NarrowChecks, "Check bounds in 32 bits, where that is shorter")
	sinkPolls          = optional("sink-polls", opt.SinkPolls, "Move the poll at a function's entry down to its calls")
	findTailCalls      = given(makesTailCalls, optional("find-tail-calls", opt.FindTailCalls, "In C, turn a call whose results are returned at once into a jump"))
	shrinkWrap         = given(framesLate, optional("shrink-wrap", opt.ShrinkWrap, "Build a function's frame only on the ways that need it"))
	narrowCompares     = optional("narrow-compares", opt.NarrowCompares, "Do not zero-extend a compare of which only the low byte is read")

	insertChecks = required("insert-checks", opt.InsertChecks)

	estimateWeights    = &pass{name: "estimate-weights", run: (*worker).estimateWeights}
	selectInstructions = &pass{name: "select", run: (*worker).selectInstructions, yields: selection}
	allocateRegisters  = &pass{name: "allocate", run: (*worker).allocateRegisters, yields: allocation}
	allocateLocally    = &pass{name: "allocate", run: (*worker).allocateLocally, yields: allocation}
	emitCode           = &pass{name: "emit", run: (*worker).emitCode, yields: machineCode}
)

// pipelines lists the passes of each level.
var pipelines = [...][]*pass{
	O0: {
		translate, buildSSA, widenSmallIntegers, inlineRequired, foldShifts, removeDeadCode, insertChecks,
		splitVectors, narrowChecks, splitInt64, expandOperations, addIndexes, maskShiftCounts, narrowCompares,
		estimateWeights, selectInstructions, allocateRegisters, emitCode,
	},
	Quick: {
		translate, buildSSA, widenSmallIntegers, insertChecks, splitVectors, splitInt64, expandOperations, addIndexes, maskShiftCounts,
		estimateWeights, selectInstructions, allocateLocally, emitCode,
	},
	O2: {
		translate, threadDispatch, buildSSA, widenSmallIntegers, inline, inlineRequired, splitAggregates, fold, propagateConstants,
		inlineAgain, splitAgain, foldAgain, eliminateStores,
		dropUnreadMasks, removeDeadCode, simplifyGraph, loopTailRecursion, mergeRangeTests, threadJumps, tabulateSwitches, tidyUp,
		settleConstancy, inlineRecursion, shareCalls, lowerSwitches, convertIfs,
		unrollLoops, splitUnrolled, rotateLoops, hoistInvariants, insertChecks, removeChecks, vectorizeLoops, cloneLoops, hoistAgain, vectorizeAgain, cloneAgain,
		reduceAddresses, mergeCounters, carryLoads, shortenChains, unrollSearches,
		splitVectors, narrowChecks, splitInt64, foldSplit, expandOperations, addIndexes, hoistAddresses, maskShiftCounts, narrowCompares,
		sinkPolls, findTailCalls, shrinkWrap, estimateWeights, selectInstructions, allocateRegisters, emitCode,
	},
}

// lastSharedPass ends, for each level, the passes that make a function as its callers inline it.
var lastSharedPass = [...]*pass{O0: inlineRequired, Quick: widenSmallIntegers, O2: tidyUp}

// pipelinePart is some consecutive passes, and those that come before them.
type pipelinePart struct{ before, passes []*pass }

// stagesOf divides the passes for a function after the last that its callers share.
func (w *worker) stagesOf(symbol ssa.Symbol) (early, late pipelinePart) {
	level := w.levelOf(symbol)
	passes := pipelines[level]
	shared := slices.Index(passes, lastSharedPass[level]) + 1
	return pipelinePart{nil, passes[:shared]}, pipelinePart{passes[:shared], passes[shared:]}
}
