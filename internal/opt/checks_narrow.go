package opt

import (
	"cmp"
	"math"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var checksNarrowed = tuning.NewMetric("checks_narrowed", "bounds checks done in 32 bits, for a CPU without i64")

// NarrowChecks does bounds checks in 32 bits, in a function whose pointers have no more.
//
//	trap_if (zext p) + 4 > length      =>      n = trunc length
//	                                           trap_if n < p || n - p < 4
//
// It follows the passes that prove and merge checks, which know only the first form,
// and comes before i64 is split into pairs. It keeps the graph, and takes linear time.
// It is sound because the length is a constant or that of the function's memory,
// which fits in a pointer, and the difference is looked at only if it has not wrapped.
func NarrowChecks(c *Context) {
	f, r := c.Func, &c.rewriter
	if r.f = f; f.Pointer != ssa.I32 {
		return
	}
	for _, b := range f.Dominators().Order {
		for _, v := range r.begin(b) {
			if in := *f.Inst(v); in.Op == ssa.OpTrapIf {
				if check, ok := asBoundsCheck(f, analysis.RelationOf(f, in.Args[0], false)); ok && check.isNarrow(f) {
					r.at(v)
					fails := r.failsNarrowly(check)
					f.Inst(v).Args[0] = fails
					c.Record.Count(checksNarrowed)
				}
			}
			r.keep(v)
		}
		r.end()
	}
}

// isNarrow reports whether all parts of a check fit in an i32.
func (c boundsCheck) isNarrow(f *ssa.Func) bool {
	length, isFixed := f.IntConst(c.length)
	return (c.index == ssa.NoValue || f.Type(c.index) == ssa.I32) &&
		(isFixed && c.end <= length && length <= math.MaxUint32 || f.IsMemoryLength(c.length) && c.end <= math.MaxUint32)
}

// failsNarrowly returns a value that is not zero if the check fails.
func (r *rewriter) failsNarrowly(check boundsCheck) ssa.Value {
	f, index := r.f, check.index
	if length, isFixed := f.IntConst(check.length); isFixed {
		return r.insert(comparison(ssa.UGt, cmp.Or(index, f.Const(ssa.I32, 0)), f.Const(ssa.I32, length-check.end)))
	}
	length, end := r.insert(operation(ssa.OpTrunc, ssa.I32, check.length, ssa.NoValue)), f.Const(ssa.I32, check.end)
	switch {
	case index == ssa.NoValue:
		return r.insert(comparison(ssa.ULt, length, end))
	case check.end == 1:
		return r.insert(comparison(ssa.UGe, index, length))
	}
	wraps, room := r.insert(comparison(ssa.ULt, length, index)), r.insert(operation(ssa.OpSub, ssa.I32, length, index))
	return r.insert(operation(ssa.OpOr, ssa.I32, wraps, r.insert(comparison(ssa.ULt, room, end))))
}
