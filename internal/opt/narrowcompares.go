package opt

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var comparesNarrowed = tuning.NewMetric("compares_narrowed", "compares that need not be zero-extended, since only their low byte is read")

// NarrowCompares gives [ssa.FlagLowByte] to each compare of which at most the
// low byte is read, so that the back end need not clear the rest of its register.
//
//	c = cmp sgt x, y        =>      c = cmp sgt x, y [low_byte]
//	store.i8 p, c                   store.i8 p, c
//
// It changes nothing else, and takes linear time. It runs last, because a later
// pass could give the compare a use that reads more. It is sound by the
// definition of [analysis.DemandedBits], to which a use as an address, a
// condition, an argument of a call or a result demands every bit.
func NarrowCompares(c *Context) {
	f := c.Func
	if !readsLowByte(f) {
		return
	}
	c.demanded.Compute(f)
	distrustUnreadBits(f, &c.demanded, func(in *ssa.Inst) bool { return in.Op == ssa.OpCmp })
	for b := range f.Blocks {
		for _, v := range f.Blocks[b].Insts {
			if in := f.Inst(v); in.Op == ssa.OpCmp && c.demanded.Of(v) <= ssa.I8.Mask() {
				in.Flags |= ssa.FlagLowByte
				c.Record.Count(comparesNarrowed)
				if c.Record.Explaining {
					c.Record.Decide("only the low byte of the compare at position %d is read", f.OwnPos(v))
				}
			}
		}
	}
}

// readsLowByte reports whether f stores or truncates to a byte something that may come from a compare.
func readsLowByte(f *ssa.Func) bool {
	for i := range f.Insts {
		switch in := &f.Insts[i]; {
		case in.Op == ssa.OpTrunc && in.Type == ssa.I8:
			return true
		case in.Op == ssa.OpStore && in.Part == ssa.I8 && !f.Inst(in.Args[2]).Op.Is(ssa.Floating|ssa.Reads):
			return true
		}
	}
	return false
}
