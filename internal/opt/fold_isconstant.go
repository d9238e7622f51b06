package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// SettleConstancy answers no wherever C's __builtin_constant_p still asks, and
// removes the code for the other answer. [Fold] only ever says yes, since a
// function's parameters may yet become constants where it is inlined.
func SettleConstancy(c *Context) {
	f := c.Func
	asks := func(v ssa.Value) bool { return asksIfConstant(f.Inst(v)) }
	if slices.ContainsFunc(f.Blocks, func(b ssa.BlockData) bool { return slices.ContainsFunc(b.Insts, asks) }) {
		c.folder.lastChance, c.unfolded = true, true
		TidyUp(c)
		c.folder.lastChance = false
	}
}

func asksIfConstant(in *ssa.Inst) bool {
	return in.Op == ssa.OpIntrinsic && in.Intrinsic() == ssa.IsConstant
}

// constancy returns the answer to v, if it asks whether a value is constant and there is one yet.
func (p *folder) constancy(v ssa.Value) ssa.Value {
	switch {
	case !asksIfConstant(p.f.Inst(v)):
	case p.f.Inst(p.f.Args(v)[0]).Op == ssa.OpConst:
		return p.f.Const(ssa.I32, 1)
	case p.lastChance:
		return p.f.Const(ssa.I32, 0)
	}
	return ssa.NoValue
}
