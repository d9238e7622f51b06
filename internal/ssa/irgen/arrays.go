package irgen

import "github.com/honejit/hone/internal/ssa"

// middleIndex is about where an array loop starts. It stays between 0 and twice that, which fits an i8.
const middleIndex = 56

// arrayLoop emits a loop of the kind that is rotated and cloned. It walks up or
// down an array, perhaps not at all, with a counter that may wrap. It checks its
// index, or reads an element that its stores may hit.
func (g *generator) arrayLoop() {
	g.repeat(func(times int) {
		t, step := g.intType(), oneOf[int64](g.dice, 1, 1, -1, -1, 3, -3, 4, -4)
		origin := oneOf(g.dice, middleIndex, middleIndex, 0, t.Mask()-5, t.Mask()>>1)
		c := counting{first: g.with(ssa.OpAdd, g.below(t, 4), origin), step: uint64(step), goesOn: ssa.Ne, testsAtTop: g.oneIn(2)}
		trips := g.below(t, times)
		if !c.testsAtTop {
			trips = g.with(ssa.OpAdd, trips, 1)
		}
		c.limit = g.Binary(ssa.OpAdd, c.first, g.with(ssa.OpMul, trips, c.step))
		if origin == middleIndex {
			if c.goesOn = oneOf(g.dice, ssa.ULt, ssa.SLt, ssa.ULe, ssa.SLe); c.goesOn == c.goesOn.OrEqual() {
				c.limit = g.with(ssa.OpSub, c.limit, c.step)
			}
			if step < 0 {
				c.goesOn = c.goesOn.Swapped()
			}
		}
		length, array, checks := g.with(ssa.OpAdd, g.below(t, 8), 2*middleIndex), g.areas[firstWorkArea], g.IntN(3)
		if g.risks() {
			length = g.with(ssa.OpSub, length, middleIndex)
		}
		g.countedLoop(c, func(counter ssa.Value) {
			index := g.with(ssa.OpAdd, counter, middleIndex-origin)
			for range checks {
				g.checkIndex(counter, index, length)
			}
			element, part := array.at(0), g.intUpTo(ssa.I64)
			element.Index = g.resize(oneOf(g.dice, ssa.I32, g.Func.Pointer), index)
			fixed := g.LoadPart(ssa.OpLoad, ssa.I64, g.intUpTo(ssa.I64), array.at(g.Int32N(2*middleIndex)))
			g.StorePart(part, element, g.mix(g.LoadPart(ssa.OpLoad, ssa.I64, part, element), fixed))
		})
	})
}

// below returns an unknown number that is less than n.
func (g *generator) below(t ssa.Type, n int) ssa.Value {
	return g.resize(t, g.with(ssa.OpURem, g.input(ssa.I32), uint64(n)))
}

// checkIndex emits a check in one of the forms that front ends use.
func (g *generator) checkIndex(counter, index, length ssa.Value) {
	switch g.IntN(4) {
	case 0:
		end := g.with(ssa.OpAdd, g.resize(ssa.I64, g.with(ssa.OpAdd, index, g.Uint64N(3))), 1+g.Uint64N(4))
		g.TrapIf(g.Compare(ssa.UGt, end, g.resize(ssa.I64, length)), ssa.TrapMemoryBounds)
	case 1:
		g.TrapIf(g.Compare(oneOf(g.dice, ssa.UGe, ssa.SGt, ssa.Eq), index, length), g.trapCode())
	case 2:
		g.exitIf(g.Compare(ssa.UGe, index, length), func() { g.Trap(g.trapCode()) })
	default: // it passes, but a guard cannot tell if the counter wraps
		all := g.Binary(ssa.OpOr, length, g.with(ssa.OpXor, length, ^uint64(0)))
		g.TrapIf(g.Compare(ssa.UGt, counter, all), g.trapCode())
	}
}
