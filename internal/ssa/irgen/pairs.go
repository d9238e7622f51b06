package irgen

import "github.com/honejit/hone/internal/ssa"

// quotientAndRemainder divides the same operands twice, with perhaps a store or a trap between.
func (g *generator) quotientAndRemainder() {
	t := g.intType()
	x, y := g.pick(t), g.pick(t)
	if !g.risks() {
		y = g.with(ssa.OpAnd, g.with(ssa.OpOr, y, 1), t.Mask()>>1)
	}
	ops := oneOf(g.dice, [2]ssa.Op{ssa.OpSDiv, ssa.OpSRem}, [2]ssa.Op{ssa.OpSRem, ssa.OpSDiv}, [2]ssa.Op{ssa.OpUDiv, ssa.OpURem}, [2]ssa.Op{ssa.OpURem, ssa.OpUDiv})
	first := g.Binary(ops[0], x, y)
	oneOf(g.dice, g.store, g.trapIf, func() {})()
	g.add(first, g.Binary(ops[1], x, y))
}

// halvesAsFloats takes a loaded word apart, as C does a struct of two floats, perhaps after a store to it.
func (g *generator) halvesAsFloats() {
	if !g.has(ssa.F32) {
		return
	}
	at := g.address(g.workArea(), ssa.I64)
	word := g.Load(ssa.I64, at)
	if g.oneIn(2) {
		at.Offset += g.Int32N(8)
		g.StorePart(ssa.I8, at, g.pick(ssa.I32))
	}
	for shift := uint64(0); shift < 64; shift += 32 {
		g.add(g.Convert(ssa.OpBitcast, ssa.F32, g.Convert(ssa.OpTrunc, ssa.I32, g.with(ssa.OpLShr, word, shift))))
	}
}
