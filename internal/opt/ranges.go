package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var rangeTestsMerged = tuning.NewMetric("range_tests_merged", "pairs of branches on one value replaced by a test for a range")

// MergeRangeTests replaces two branches that compare one value with constants, and share a way out, by one.
//
//	  branch (cmp sge, c, 48), next, no          d = add c, -48
//	next:                                  =>    branch (cmp ule, d, 9), yes, no
//	  branch (cmp sle, c, 57), yes, no
//
// The values that pass each test are an interval on the circle of integers. The
// tests merge if those that pass both are one too. The time is linear.
func MergeRangeTests(c *Context) {
	f, r := c.Func, &c.rewriter
	r.f = f
	merged := 0
	for _, b := range f.Dominators().Order {
		if block := f.Block(b); len(block.Insts) == 2 && len(block.Preds) == 1 && len(block.Params) == 0 && r.mergeTest(block.Preds[0]) {
			merged++
		}
	}
	if merged > 0 {
		c.Record.Add(rangeTestsMerged, merged)
		c.unfolded = true
	}
}

// mergeTest tries to make the branch that e leads to part of the one that it comes from.
// The first test then always passes, which [Fold] sees.
func (r *rewriter) mergeTest(e ssa.Edge) bool {
	f := r.f
	first, second := f.Edge(e).From, f.Edge(e).To
	x, outer, ok := intervalAlong(f, e)
	if !ok || f.Inst(f.Terminator(second)).Args[0] != f.Block(second).Insts[0] || f.Inst(f.Block(second).Insts[0]).Op != ssa.OpCmp || len(f.Block(second).Succs) != 2 {
		return false
	}
	way := slices.Index(f.Block(first).Succs, e)
	out := f.Edge(f.Block(first).Succs[1-way])
	exit := slices.IndexFunc(f.Block(second).Succs, func(other ssa.Edge) bool {
		return f.Edge(other).To == out.To && slices.Equal(f.Edge(other).Args, out.Args)
	})
	if exit < 0 {
		return false
	}
	y, inner, ok := intervalAlong(f, f.Block(second).Succs[1-exit])
	both, isOne := intersect(f.Type(x), outer, inner)
	if !ok || y != x || !isOne {
		return false
	}
	insts := r.begin(second)
	r.pos = f.Pos[insts[0]]
	r.keep(insts[0])
	cond := [...]ssa.Cond{ssa.UGt, ssa.ULe}[exit]
	test := r.insert(comparison(cond, r.apply(ssa.OpAdd, x, -both.first), f.Const(f.Type(x), both.span)))
	f.Inst(insts[1]).Args[0] = test
	r.keep(insts[1])
	r.end()
	for _, v := range f.Block(second).Insts { // they now run even if the first test fails
		f.Inherit(v, f.Terminator(first))
	}
	f.Inst(f.Terminator(first)).Args[0] = f.Const(ssa.I32, uint64(1-way))
	return true
}
