package opt

import "github.com/honejit/hone/internal/ssa"

// This file reads a comparison with a constant as an interval on the circle of integers.

// interval is the integers from first to first + span, which may wrap around.
type interval struct{ first, span uint64 }

// intervalOf returns the integers of a type that stand in a relation to c, unless all or none do.
func intervalOf(cond ssa.Cond, t ssa.Type, c uint64) (passing interval, ok bool) {
	var lowest uint64
	if cond.IsSigned() {
		lowest, cond = signBit(t), cond+ssa.ULt-ssa.SLt
	}
	bounds := [...][2]uint64{
		ssa.Eq: {c, c + 1}, ssa.Ne: {c + 1, c}, ssa.ULt: {lowest, c}, ssa.ULe: {lowest, c + 1}, ssa.UGe: {c, lowest}, ssa.UGt: {c + 1, lowest},
	}[cond]
	size := (bounds[1] - bounds[0]) & t.Mask()
	return interval{bounds[0], size - 1}, size != 0
}

// intervalAlong returns the values of x for which a branch on x, or on its comparison with a constant, takes e.
func intervalAlong(f *ssa.Func, e ssa.Edge) (x ssa.Value, passing interval, ok bool) {
	from := f.Edge(e).From
	branch := f.Inst(f.Terminator(from))
	if branch.Op != ssa.OpBranch {
		return ssa.NoValue, interval{}, false
	}
	x, cond, c := branch.Args[0], ssa.Ne, uint64(0)
	if test := f.Inst(x); test.Op == ssa.OpCmp && !test.Cond().IsFloat() && f.Inst(test.Args[1]).Op == ssa.OpConst {
		x, cond, c = test.Args[0], test.Cond(), f.Inst(test.Args[1]).Imm
	}
	if f.Block(from).Succs[0] != e {
		cond = cond.Negated()
	}
	passing, ok = intervalOf(cond, f.Type(x), c)
	return x, passing, ok
}

// intersect returns what two intervals of a type have in common, if that is one interval.
func intersect(t ssa.Type, a, b interval) (both interval, ok bool) {
	start := (b.first - a.first) & t.Mask()
	if end := (start + b.span) & t.Mask(); start > end {
		return interval{a.first, min(end, a.span)}, start > a.span
	}
	return interval{b.first, min(b.span, a.span-start)}, start <= a.span
}

// includes reports whether all of inner lies in outer.
func (outer interval) includes(t ssa.Type, inner interval) bool {
	start := (inner.first - outer.first) & t.Mask()
	return start <= outer.span && inner.span <= outer.span-start
}

// bound is what branches have shown of a value, in the blocks that scope dominates.
type bound struct {
	value ssa.Value
	scope ssa.Block
	interval
}

// boundTable keeps the latest bounds of some values. It may forget, which costs only a missed fold.
type boundTable [64]bound

func (p *folder) boundOf(x ssa.Value) (b *bound, holds bool) {
	b = &p.bounds[int(x)%len(p.bounds)]
	return b, b.value == x && p.dominators.Dominates(b.scope, p.block)
}

// assumeInterval learns from the only edge into the current block.
func (p *folder) assumeInterval(e ssa.Edge) {
	x, passing, ok := intervalAlong(p.f, e)
	if !ok {
		return
	}
	known, holds := p.boundOf(x)
	if both, isOne := intersect(p.f.Type(x), known.interval, passing); holds && isOne {
		passing = both
	}
	*known = bound{x, p.block, passing}
}

// decideByBounds decides a comparison of x with a constant by the branches that lead here.
func (p *folder) decideByBounds(cond ssa.Cond, x ssa.Value, c uint64) (holds, decided bool) {
	known, ok := p.boundOf(x)
	if !ok {
		return false, false
	}
	for _, relation := range [...]ssa.Cond{cond, cond.Negated()} {
		if passing, ok := intervalOf(relation, p.f.Type(x), c); ok && passing.includes(p.f.Type(x), known.interval) {
			return relation == cond, true
		}
	}
	return false, false
}
