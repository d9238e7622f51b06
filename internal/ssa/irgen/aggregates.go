package irgen

import "github.com/honejit/hone/internal/ssa"

// This file makes the shapes that come from C: structs and unions in slots,
// fields of a word, array elements, and tests for a range.

// addAggregate adds a slot that is never lent, and seldom indexed.
func (g *generator) addAggregate() {
	size := oneOf[int32](g.dice, 16, 24, 32)
	a := area{base: g.SlotAddr(g.Func.NewSlot(ssa.SlotData{Size: size, Align: 8})), size: size}
	for offset := int32(0); offset < size; offset += 8 {
		g.Store(a.at(offset), g.pick(ssa.I64))
	}
	g.aggregates = append(g.aggregates, a)
}

// member returns a constant place for a part.
func (g *generator) member(a area, part ssa.Type) ssa.Address {
	size := int32(part.Size())
	offset := g.Int32N(min(a.size, 32) - size + 1)
	if !g.oneIn(5) {
		offset -= offset % size
	}
	at := a.at(offset)
	at.Flags = ssa.FlagNoTrap
	if g.oneIn(4) {
		at.Base, at.Offset = g.with(ssa.OpAdd, at.Base, uint64(at.Offset)), 0
	}
	return at
}

// useAggregate reads, writes and copies some members.
func (g *generator) useAggregate() {
	for range len(g.aggregates) * 2 {
		a, t := oneOf(g.dice, g.aggregates...), g.anyType()
		part, other := g.partOf(t), oneOf(g.dice, g.workArea(), oneOf(g.dice, g.aggregates...))
		switch roll := g.IntN(40); {
		case roll < 14:
			g.add(g.loadPart(t, part, g.member(a, part)))
		case roll < 26:
			g.StorePart(part, g.member(a, part), g.pick(t))
		case roll < 32:
			g.StorePart(part, g.member(a, part), g.LoadPart(ssa.OpLoad, t, part, g.member(other, part)))
		case roll < 38:
			g.StorePart(part, g.member(other, part), g.LoadPart(ssa.OpLoad, t, part, g.member(a, part)))
		case roll < 39:
			g.add(g.Load(ssa.I32, g.element(a)))
		default:
			at := g.element(a)
			at.Base = g.Select(g.condition(), at.Base, g.element(other).Base)
			at.Offset, at.Region = 0, ssa.AnyRegion
			g.Store(at, g.pick(ssa.I32))
		}
	}
}

// element returns the place of one of the first four i32s of an area, as C's a[i + c] does.
func (g *generator) element(a area) ssa.Address {
	c := oneOf[uint64](g.dice, 1, 5, ^uint64(0), 1<<31-2)
	i := g.Binary(ssa.OpSub, g.with(ssa.OpAnd, g.pick(ssa.I32), 3), g.Const(ssa.I32, c))
	if c == 1<<31-2 { // the sum wraps, so its constant must stay inside the extension
		i, c = g.with(ssa.OpXor, g.with(ssa.OpAnd, g.pick(ssa.I32), 3), 1<<31), 1<<31
	} else {
		i = g.with(ssa.OpRotL, g.with(ssa.OpRotR, i, 3), 3)
	}
	sum := g.with(ssa.OpAdd, i, c)
	if c != 1<<31 {
		g.flag(sum, ssa.FlagNoSignedWrap)
	}
	start := g.with(ssa.OpAdd, a.base, uint64(a.start))
	if g.Func.Pointer != ssa.I32 {
		sum = g.Convert(ssa.OpSExt, g.Func.Pointer, sum)
	}
	return ssa.Address{Base: g.Binary(ssa.OpAdd, start, g.with(ssa.OpMul, sum, 4)), Region: a.region}
}

// field updates a bit-field of x, and reads one back.
func (g *generator) field(x ssa.Value) ssa.Value {
	first := g.Uint64N(g.width(x))
	mask := (1<<(1+g.Uint64N(g.width(x)-first)) - uint64(1)) << first
	updated := g.Binary(ssa.OpOr, g.with(ssa.OpAnd, x, g.nearly(^mask)), g.with(ssa.OpAnd, oneOf(g.dice, x, g.like(x)), mask))
	if g.oneIn(2) {
		return g.with(ssa.OpLShr, updated, g.nearly(first))
	}
	return g.with(ssa.OpAnd, updated, g.nearly(oneOf(g.dice, mask, ^mask)))
}

// rangeTest runs one statement if a value passes two comparisons with constants, and then tests which way it came.
func (g *generator) rangeTest() {
	t := g.intType()
	x := g.with(ssa.OpSub, g.with(ssa.OpAnd, g.pick(t), 7), 3)
	join := g.Func.NewBlock()
	passed := g.Func.AddParam(join, ssa.I32)
	isPlain := g.oneIn(2) // a lower and an upper limit, neither of which settles the other
	for i := range 2 {
		cond, limit := ssa.Cond(g.IntN(int(ssa.FEq))), g.Uint64N(8)-3
		if isPlain {
			cond, limit = [...]ssa.Cond{ssa.SGe, ssa.SLe}[i], g.Uint64N(3)+[...]uint64{^uint64(1), 1}[i]
		}
		test := g.Compare(cond, x, g.Const(t, limit))
		next := g.Func.NewBlock()
		ways := []ssa.Destination{{Block: next}, {Block: join, Args: []ssa.Value{g.Const(ssa.I32, 0)}}}
		if !isPlain {
			g.Shuffle(2, func(i, j int) { ways[i], ways[j] = ways[j], ways[i] })
		}
		g.Branch(test, ways[0], ways[1])
		g.SetBlock(next)
	}
	known := len(g.pool)
	status := g.pick(ssa.I32)
	g.store()
	g.pool = g.pool[:known]
	g.Jump(join, status)
	g.SetBlock(join)
	g.add(g.with(ssa.OpMul, passed, 3))
	g.fork(2, func(edges []ssa.Destination) {
		g.Branch(g.Compare(ssa.SGt, passed, g.Const(ssa.I32, 0)), edges[0], edges[1])
	})
}

// wordFromBytes reads a word in either byte order, and sometimes gets a byte wrong or changes one meanwhile.
func (g *generator) wordFromBytes() {
	t, a, swaps := oneOf(g.dice, ssa.I32, ssa.I64), g.workArea(), g.oneIn(2)
	size := oneOf(g.dice, 2, 4, t.Size())
	word := g.Const(t, 0)
	for i := range size {
		at, place := a.at(int32(i)), uint64(i)
		if at.Flags = ssa.FlagNoTrap; swaps {
			place = uint64(size - 1 - i)
		}
		part := g.LoadPart(ssa.OpLoad, t, ssa.I8, at)
		switch g.IntN(24) {
		case 0:
			place++
		case 1:
			g.StorePart(ssa.I8, at, g.pick(t))
		}
		word = g.Binary(ssa.OpOr, word, g.with(ssa.OpShl, part, 8*place))
	}
	g.add(word)
}
