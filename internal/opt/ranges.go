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

// interval is the integers from first to first + span, which may wrap around.
type interval struct{ first, span uint64 }

// intervalAlong returns the values of x for which a branch on a comparison of x with a constant takes e.
func intervalAlong(f *ssa.Func, e ssa.Edge) (x ssa.Value, passing interval, ok bool) {
	from := f.Edge(e).From
	branch := f.Inst(f.Terminator(from))
	test := f.Inst(branch.Args[0])
	c, constant := f.IntConst(test.Args[1])
	if branch.Op != ssa.OpBranch || test.Op != ssa.OpCmp || !constant {
		return ssa.NoValue, interval{}, false
	}
	cond, t := test.Cond(), f.Type(test.Args[0])
	if f.Block(from).Succs[0] != e {
		cond = cond.Negated()
	}
	var lowest uint64
	if cond.IsSigned() {
		lowest, cond = signBit(t), cond+ssa.ULt-ssa.SLt
	}
	bounds := [...][2]uint64{
		ssa.Eq: {c, c + 1}, ssa.Ne: {c + 1, c}, ssa.ULt: {lowest, c}, ssa.ULe: {lowest, c + 1}, ssa.UGe: {c, lowest}, ssa.UGt: {c + 1, lowest},
	}[cond]
	size := (bounds[1] - bounds[0]) & t.Mask() // zero for all and for none
	return test.Args[0], interval{bounds[0], size - 1}, size != 0
}

// intersect returns what two intervals of a type have in common, if that is one interval.
func intersect(t ssa.Type, a, b interval) (both interval, ok bool) {
	start := (b.first - a.first) & t.Mask()
	if end := (start + b.span) & t.Mask(); start > end {
		return interval{a.first, min(end, a.span)}, start > a.span
	}
	return interval{b.first, min(b.span, a.span-start)}, start <= a.span
}

// mergeTest tries to make the branch that e leads to part of the one that it comes from.
// The first test then always passes, which [Fold] sees.
func (r *rewriter) mergeTest(e ssa.Edge) bool {
	f := r.f
	first, second := f.Edge(e).From, f.Edge(e).To
	x, outer, ok := intervalAlong(f, e)
	if !ok || f.Inst(f.Terminator(second)).Args[0] != f.Block(second).Insts[0] || len(f.Block(second).Succs) != 2 {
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
	f.Inst(f.Terminator(first)).Args[0] = f.Const(ssa.I32, uint64(1-way))
	return true
}
