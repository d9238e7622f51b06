package opt

import (
	"cmp"
	"math"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var checksNarrowed = tuning.NewMetric("checks_narrowed", "bounds checks done in 32 bits")

// NarrowChecks does bounds checks in 32 bits, where that is shorter.
//
//	trap_if (zext p) + 4 > length      =>      trap_if p > last_indexes[4]
//
// The runtime's table of last indexes spares the sum, the extension and a register for the length.
// For what is not in it, a function whose pointers have 32 bits still does without i64:
//
//	trap_if (zext p) + 900 > length    =>      n = trunc length
//	                                           trap_if n < p || n - p < 900
//
// That is sound because the length is a constant or that of the function's memory, which fits in a pointer,
// and the difference is looked at only if it has not wrapped. The table is read where the check is,
// and no pass has moved a check's length past anything that can grow the memory.
//
// The pass follows those that prove and merge checks, which know only the first form,
// and comes before i64 is split into pairs. It keeps the graph, and takes linear time.
func NarrowChecks(c *Context) {
	f, r, narrowed := c.Func, &c.rewriter, false
	if r.f = f; f.Pointer != ssa.I32 && f.Memory.NumLastIndexes == 0 {
		return
	}
	for _, b := range f.Dominators().Order {
		for _, v := range r.begin(b) {
			if f.Inst(v).Op == ssa.OpTrapIf && r.narrowCheck(v) {
				narrowed = true
				c.Record.Count(checksNarrowed)
			}
			r.keep(v)
		}
		r.end()
	}
	if narrowed {
		RemoveDeadCode(c)
	}
}

func (r *rewriter) narrowCheck(trap ssa.Value) bool {
	f := r.f
	check, ok := asBoundsCheck(f, analysis.RelationOf(f, f.Inst(trap).Args[0], false))
	if !ok || check.index != ssa.NoValue && f.Type(check.index) != ssa.I32 {
		return false
	}
	r.at(trap)
	fails := r.failsNarrowly(check)
	if fails != ssa.NoValue {
		f.Inst(trap).Args[0] = fails
	}
	return fails != ssa.NoValue
}

// failsNarrowly returns a value that is not zero if the check fails, or NoValue if the check is best as it is.
func (r *rewriter) failsNarrowly(check boundsCheck) ssa.Value {
	f, index := r.f, check.index
	if length, isFixed := f.IntConst(check.length); isFixed && check.end <= length && length <= math.MaxUint32 {
		return r.insert(comparison(ssa.UGt, cmp.Or(index, f.Const(ssa.I32, 0)), f.Const(ssa.I32, length-check.end)))
	}
	if !f.IsMemoryLength(check.length) {
		return ssa.NoValue
	}
	if last, ok := f.LastIndex(check.end); ok && index != ssa.NoValue {
		return r.insert(comparison(ssa.UGt, index, r.insert(last)))
	}
	if f.Pointer != ssa.I32 || check.end > math.MaxUint32 {
		return ssa.NoValue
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
