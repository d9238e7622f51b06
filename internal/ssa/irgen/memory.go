package irgen

import "github.com/honejit/hone/internal/ssa"

// The memory starts with four areas, each an alias region of its own.
const (
	inputArea = iota // never written
	resultArea
	firstWorkArea
	numAreas = 4

	areaSize    = 512
	scratchSize = 64 // what a caller lends to its callee
)

// area is a range of initialized bytes.
type area struct {
	base        ssa.Value
	start, size int32
	region      ssa.Region
}

func (a area) at(offset int32) ssa.Address {
	return ssa.Address{Base: a.base, Offset: a.start + offset, Region: a.region}
}

func (g *generator) addMemoryAreas() {
	for i := range int32(numAreas) {
		g.areas = append(g.areas, area{g.memory, i * areaSize, areaSize, ssa.Region(1 + i)})
	}
}

// addSlot adds a stack slot as an area. Of a large slot, only the end is used.
func (g *generator) addSlot() {
	size := oneOf[int32](g.dice, 16, 16, 24, scratchSize)
	unused := oneOf[int32](g.dice, 0, 0, 0, 0, 0, 3, 200, 5000, 40000)
	slot := g.Func.NewSlot(ssa.SlotData{Size: unused + size, Align: 1 << g.IntN(5)})
	a := area{g.SlotAddr(slot), unused, size, ssa.Region(1 + numAreas + slot)}
	for offset := int32(0); offset < size; offset += 8 {
		g.Store(a.at(offset), g.pick(ssa.I64))
	}
	g.areas = append(g.areas, a)
}

func (g *generator) workArea() area { return oneOf(g.dice, g.areas[firstWorkArea:]...) }

// scratch returns the address of bytes to lend to a callee, which may be those of a slot.
func (g *generator) scratch() ssa.Value {
	a := g.workArea()
	for a.size < scratchSize {
		a = g.workArea()
	}
	return g.with(ssa.OpAdd, a.base, uint64(a.start))
}

// input loads a value that the compiler cannot know.
func (g *generator) input(t ssa.Type) ssa.Value {
	size := int32(t.Size())
	at := g.areas[inputArea].at(size * g.Int32N(areaSize/size))
	at.Flags = oneOf(g.dice, 0, ssa.FlagNoTrap, ssa.FlagNoTrap|ssa.FlagReadOnly)
	return g.Load(t, at)
}

// address returns a place for a part. Most are near the start of the area, so that accesses overlap.
func (g *generator) address(a area, part ssa.Type) ssa.Address {
	size := int32(part.Size())
	room := a.size - size
	offset := g.Int32N(min(room, oneOf[int32](g.dice, 8, 24, areaSize)) + 1)
	if !g.oneIn(3) {
		offset -= offset % size
	}
	at := a.at(offset)
	at.Flags = oneOf(g.dice, 0, 0, 0, ssa.FlagNoTrap, ssa.FlagNoTrap, ssa.FlagNoTrap, ssa.FlagVolatile)
	if g.oneIn(4) {
		at.Region = ssa.AnyRegion
	}
	if g.oneIn(2) {
		g.addIndex(&at, uint64(room-offset))
	}
	if g.oneIn(5) {
		moved := oneOf[int32](g.dice, 1, -8, 128, -129, 4096, 1<<20, -1<<30)
		at.Base, at.Offset = g.with(ssa.OpAdd, at.Base, uint64(moved)), at.Offset-moved
	}
	return at
}

// addIndex moves an address up by an unknown distance, at most room.
func (g *generator) addIndex(at *ssa.Address, room uint64) {
	index := g.pick(ssa.I32)
	if len(g.counters) > 0 && !g.oneIn(3) {
		index = g.resize(ssa.I32, oneOf(g.dice, g.counters...))
	}
	scale := g.Uint64N(4)
	index = g.with(ssa.OpAnd, index, min(room>>scale, 15))
	if g.oneIn(3) {
		index = g.resize(g.Func.Pointer, index)
	}
	if scale > 0 {
		index = g.flag(g.with(ssa.OpShl, index, scale), ssa.FlagNoUnsignedWrap)
	}
	switch g.IntN(8) {
	case 0:
		at.Base = g.Binary(ssa.OpAdd, at.Base, g.resize(g.Func.Pointer, index))
	case 1:
		at.Base = g.Select(g.condition(), at.Base, g.Binary(ssa.OpAdd, g.resize(g.Func.Pointer, index), at.Base))
	case 2: // a register whose upper half is not zero
		junk := g.with(ssa.OpShl, g.pick(ssa.I64), 32)
		at.Index = g.resize(ssa.I32, g.Binary(ssa.OpOr, junk, g.resize(ssa.I64, index)))
	case 3: // an index that must not be sign-extended
		at.Base, at.Index = g.with(ssa.OpSub, at.Base, 1<<31), g.with(ssa.OpOr, g.resize(ssa.I32, index), 1<<31)
	case 4: // a sum that wraps, whose constant must not join the offset
		at.Index = g.with(ssa.OpAdd, g.with(ssa.OpOr, g.resize(ssa.I32, index), 0xffff_ff00), 0x100)
	default:
		at.Index = index
	}
}

func (g *generator) partOf(t ssa.Type) ssa.Type {
	if t.IsInt() && g.oneIn(2) {
		return g.intUpTo(t)
	}
	return t
}

func (g *generator) loadPart(t, part ssa.Type, at ssa.Address) ssa.Value {
	if part != t && g.oneIn(2) {
		return g.LoadPart(ssa.OpLoadSigned, t, part, at)
	}
	return g.LoadPart(ssa.OpLoad, t, part, at)
}

func (g *generator) load() {
	t := g.anyType()
	part := g.partOf(t)
	g.add(g.loadPart(t, part, g.address(oneOf(g.dice, g.areas...), part)))
}

func (g *generator) store() {
	t := g.anyType()
	part := g.partOf(t)
	g.StorePart(part, g.address(g.workArea(), part), g.pick(t))
}

// update loads, computes and stores back, sometimes with a store between that may overlap.
func (g *generator) update() {
	t := g.intType()
	part := g.partOf(t)
	at := g.address(g.workArea(), part)
	old := g.loadPart(t, part, at)
	if g.oneIn(4) {
		g.store()
	}
	updated := g.Binary(oneOf(g.dice, g.arithmeticOp(), g.arithmeticOp(), g.shiftOp()), old, g.pick(t))
	g.StorePart(part, at, updated)
	if g.oneIn(3) {
		g.add(oneOf(g.dice, old, updated))
	}
}

func (g *generator) storeCompare() {
	flag := g.compare()
	if g.oneIn(4) {
		g.add(flag)
	} else if g.oneIn(3) {
		g.flag(flag, ssa.FlagLowByte)
	} else {
		flag = g.resize(g.intType(), flag)
	}
	g.StorePart(ssa.I8, g.address(g.workArea(), ssa.I8), flag)
}

// conditionalStore stores to one address on both ways of a branch, or before it and on one way.
func (g *generator) conditionalStore() {
	t := g.intType()
	part, cond := g.partOf(t), g.condition()
	at, values := g.address(g.workArea(), part), [...]ssa.Value{g.pick(t), g.pick(t)}
	join := g.Func.NewBlock()
	ways := [...]ssa.Destination{{Block: g.Func.NewBlock()}, {Block: g.Func.NewBlock()}}
	if g.oneIn(2) {
		g.StorePart(part, at, g.pick(t))
		if ways[g.IntN(2)].Block = join; g.oneIn(4) {
			g.store()
		}
	}
	g.Branch(cond, ways[0], ways[1])
	for i, way := range ways {
		if way.Block != join {
			g.SetBlock(way.Block)
			g.StorePart(part, at, values[i])
			g.Jump(join)
		}
	}
	g.SetBlock(join)
}

// storeThenLoad touches one address several times, not always as the same type.
func (g *generator) storeThenLoad() {
	at, t := g.address(g.workArea(), ssa.V128), g.anyType()
	for i := range 2 + g.IntN(3) {
		if g.oneIn(3) {
			t = g.anyType()
		}
		if part := g.partOf(t); i == 0 || g.oneIn(3) {
			g.StorePart(part, at, g.pick(t))
		} else {
			g.add(g.loadPart(t, part, at))
		}
		if g.oneIn(4) {
			oneOf(g.dice, g.store, g.call)()
		}
	}
}
