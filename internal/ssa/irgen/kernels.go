package irgen

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// The memory ends in an area for kernels, which is the function's ssa.Memory.
const (
	kernelStart  = numAreas * areaSize
	kernelSize   = 2048
	kernelRegion = 1 << 20
	maxReach     = 768 // bytes that one array of a kernel covers
)

// kernel is a loop of the kind that is vectorized, or widened. Its arrays may overlap, and it may come unrolled.
type kernel struct {
	*generator
	choices    dice // start afresh for each copy of the body, which makes the copies alike
	base       ssa.Value
	arrays     []array
	invariants [ssa.NumTypes]ssa.Value
	sums       []ssa.Var
	kept       []ssa.Var // what the first array had one element back, and two
	style      accessStyle
	hasVectors bool
	promises   bool // that its indexes do not wrap, as in C
	exit       ssa.Block
	element    ssa.Value // the i32 number of the current copy of the body
}

// array has a record of some fields for each element.
type array struct {
	part   ssa.Type
	stride int       // fields, and negative if it is walked downward
	start  ssa.Value // an i32
}

type accessStyle uint8

const (
	likeWasm    accessStyle = iota // an i32 index into the function's memory
	likeC                          // a pointer, and an index that is extended and then scaled
	likeChecked                    // likeWasm, with a check in front
)

func (g *generator) kernelLoop() {
	if g.repeats > 4 {
		return
	}
	k := &kernel{generator: g, base: g.with(ssa.OpAdd, g.memory, kernelStart), style: oneOf(g.dice, likeWasm, likeWasm, likeC, likeC, likeChecked)}
	k.hasVectors = g.has(ssa.V128) && g.oneIn(4)
	k.promises = k.style == likeC && !g.oneIn(3)
	copies := oneOf(g.dice, 1, 1, 1, 2, 2, 3, 4, 8)
	most := k.addArrays()/copies - 1
	for _, t := range k.types() {
		k.invariants[t] = g.input(t)
	}
	for range oneOf(g.dice, 0, 0, 1, 2) {
		sum := g.Func.NewVar(oneOf(g.dice, ssa.I32, ssa.I32, ssa.I64))
		if k.hasVectors {
			sum = g.Func.NewVar(ssa.V128)
		}
		g.Set(sum, g.input(g.Func.Vars[sum]))
		k.sums = append(k.sums, sum)
	}
	k.addKept()
	trips := g.below(ssa.I32, 1+max(most, 0))
	if g.oneIn(6) {
		trips = g.Const(ssa.I32, uint64(max(most, 0)&^oneOf(g.dice, 0, 3, 15, 31)))
	}
	k.write(copies, trips)
	for _, sum := range k.sums {
		g.observe(g.Get(sum))
	}
}

// addKept has the loop keep what it loads, as compilers do to load it only once.
func (k *kernel) addKept() {
	a := k.arrays[0]
	if a.part.IsVector() || max(a.stride, -a.stride) > 2 {
		return
	}
	for i := range oneOf(k.dice, 0, 0, 0, 0, 1, 2) {
		t := max(a.part, ssa.I32)
		first := k.LoadPart(ssa.OpLoad, t, a.part, k.address(a, k.Const(ssa.I32, uint64(-1-i)), 0))
		k.kept = append(k.kept, k.Func.NewVar(t))
		k.Set(k.kept[i], oneOf(k.dice, first, first, first, k.input(t)))
	}
}

func (k *kernel) types() []ssa.Type {
	types := []ssa.Type{ssa.I32, ssa.I64}
	if k.has(ssa.F32) {
		types = append(types, ssa.F32, ssa.F64)
	}
	if k.hasVectors {
		types = append(types, ssa.V128)
	}
	return types
}

// addArrays returns how many elements they all have room for.
func (k *kernel) addArrays() (elements int) {
	parts := append(k.types(), ssa.I8, ssa.I8, ssa.I16, ssa.I32)
	part, direction, middle := oneOf(k.dice, parts...), oneOf(k.dice, 1, 1, 1, -1), kernelSize/2
	elements = 160
	for i := range 1 + k.IntN(3) {
		if k.oneIn(3) {
			part = oneOf(k.dice, parts...)
		}
		if k.hasVectors && (i == 0 || !k.oneIn(4)) {
			part = ssa.V128
		}
		a := array{part: part, stride: direction * oneOf(k.dice, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, -1)}
		elements = min(elements, maxReach/(part.Size()*max(a.stride, -a.stride)))
		place := oneOf(k.dice, 64, 64, 128, middle, middle, middle+64)
		if a.stride < 0 {
			place += maxReach - 64
		}
		if k.risks() && (k.style == likeChecked || k.style == likeWasm && (k.program.options.Faults || k.program.isUnguarded)) {
			place = oneOf(k.dice, 16, kernelSize-256)
		}
		a.start = k.with(ssa.OpAdd, k.below(ssa.I32, oneOf(k.dice, 1, 9, 96)), uint64(place))
		k.arrays = append(k.arrays, a)
	}
	return elements
}

// write emits the loop. Its counter may wrap, or count down.
func (k *kernel) write(copies int, trips ssa.Value) {
	f, seed := k.Func, k.Uint64()
	origin, step, goesOn := uint64(0), uint64(copies), oneOf(k.dice, ssa.Ne, ssa.ULt, ssa.SLt)
	if k.oneIn(4) {
		origin, step, goesOn = oneOf[uint64](k.dice, 0, 1<<32-24, 1<<31-24), oneOf(k.dice, step, -step), ssa.Ne
	}
	counter, element := f.NewVar(ssa.I32), f.NewVar(ssa.I32)
	limit, body := k.with(ssa.OpAdd, k.with(ssa.OpMul, trips, step), origin), f.NewBlock()
	k.exit = f.NewBlock()
	k.Set(counter, k.Const(ssa.I32, origin))
	k.Set(element, k.Const(ssa.I32, 0))
	test := func() {
		k.Branch(k.Compare(goesOn, k.Get(counter), limit), ssa.Destination{Block: body}, ssa.Destination{Block: k.exit})
	}
	test()
	k.SetBlock(body)
	for i := range copies {
		k.choices, k.element = newDice(seed, 0), k.exactly(ssa.OpAdd, k.Get(element), uint64(i))
		k.body()
	}
	k.Set(element, k.exactly(ssa.OpAdd, k.Get(element), uint64(copies)))
	if origin == 0 {
		k.Set(counter, k.exactly(ssa.OpAdd, k.Get(counter), step))
	} else {
		k.Set(counter, k.with(ssa.OpAdd, k.Get(counter), step))
	}
	test()
	k.SetBlock(k.exit)
	k.observe(k.Get(oneOf(k.dice, counter, element)))
}

func (k *kernel) body() {
	d := k.choices
	for _, sum := range k.sums {
		k.Set(sum, k.reduced(k.Get(sum)))
	}
	switch {
	case len(k.sums) > 0 && !d.oneIn(3):
	case len(k.sums) == 0 && !k.hasVectors && d.oneIn(8):
		rest := k.Func.NewBlock()
		found := k.Compare(ssa.Eq, k.with(ssa.OpAnd, k.load(ssa.I32), 63), k.Const(ssa.I32, d.Uint64N(64)))
		k.Branch(found, ssa.Destination{Block: k.exit}, ssa.Destination{Block: rest})
		k.SetBlock(rest)
	case d.oneIn(5) && !k.hasVectors:
		k.storeEither()
	default:
		for _, a := range k.arrays[:1+d.IntN(len(k.arrays))/2] {
			k.storeRecord(a)
		}
	}
	for i, kept := range slices.Backward(k.kept) {
		if a := k.arrays[0]; i == 0 {
			k.Set(kept, k.LoadPart(ssa.OpLoad, k.Func.Vars[kept], a.part, k.address(a, k.element, 0)))
		} else {
			k.Set(kept, k.Get(k.kept[i-1]))
		}
	}
	if d.oneIn(12) {
		k.poll()
	}
}

func (k *kernel) storeRecord(a array) {
	for field := range max(a.stride, -a.stride) {
		if field == 0 || !k.choices.oneIn(8) {
			t := k.valueType(a.part)
			value := k.expression(t, 1+k.choices.IntN(3))
			k.StorePart(a.part, k.address(a, k.element, field), value)
		}
	}
}

// storeEither stores on one way of a branch, or on both.
func (k *kernel) storeEither() {
	yes, no, join := k.Func.NewBlock(), k.Func.NewBlock(), k.Func.NewBlock()
	k.Branch(k.test(1), ssa.Destination{Block: yes}, ssa.Destination{Block: no})
	for _, arm := range []ssa.Block{yes, no} {
		if k.SetBlock(arm); arm == yes || k.choices.oneIn(2) {
			k.storeRecord(k.arrays[0])
		}
		k.Jump(join)
	}
	k.SetBlock(join)
}

func (k *kernel) valueType(part ssa.Type) ssa.Type {
	if part.IsInt() && k.choices.oneIn(8) {
		return ssa.I64
	}
	return max(part, ssa.I32)
}

// exactly applies an operation with a constant, whose result is known to be small.
func (k *kernel) exactly(op ssa.Op, x ssa.Value, c uint64) ssa.Value {
	v := k.with(op, x, c)
	if k.promises {
		k.Func.Inst(v).Flags = ssa.FlagNoSignedWrap
	}
	return v
}

func (k *kernel) address(a array, element ssa.Value, field int) ssa.Address {
	size := uint64(a.part.Size())
	at := ssa.Address{Base: k.base, Region: kernelRegion}
	index := k.exactly(ssa.OpAdd, k.exactly(ssa.OpMul, element, uint64(a.stride)), uint64(field))
	if k.style == likeC {
		if k.Func.Pointer == ssa.I64 {
			index = k.Convert(ssa.OpSExt, ssa.I64, index)
		}
		array := k.Binary(ssa.OpAdd, k.base, k.resize(k.Func.Pointer, a.start))
		return ssa.Address{Base: k.Binary(ssa.OpAdd, array, k.with(ssa.OpMul, index, size)), Flags: ssa.FlagNoTrap}
	}
	if at.Index = k.Binary(ssa.OpAdd, a.start, k.with(ssa.OpMul, index, size)); k.style == likeChecked {
		end := k.with(ssa.OpAdd, k.Convert(ssa.OpZExt, ssa.I64, at.Index), size)
		k.TrapIf(k.Compare(ssa.UGt, end, k.Const(ssa.I64, kernelSize)), ssa.TrapMemoryBounds)
		at.Flags = ssa.FlagNoTrap
	}
	return at
}

// load reads an element, its neighbour, or a fixed one, as a t.
func (k *kernel) load(t ssa.Type) ssa.Value {
	d := k.choices
	if len(k.kept) > 0 && d.oneIn(2) {
		return k.converted(t, k.Get(oneOf(d, k.kept...)))
	}
	a := oneOf(d, k.arrays...)
	element, field := k.element, d.IntN(max(a.stride, -a.stride))+oneOf(d, 0, 0, 0, 0, 0, 1, -1, 2)
	if d.oneIn(10) {
		element = k.Const(ssa.I32, d.Uint64N(8))
	}
	at, loaded, op := k.address(a, element, field), k.valueType(a.part), ssa.OpLoad
	if a.part < loaded && d.oneIn(2) {
		op = ssa.OpLoadSigned
	}
	return k.converted(t, k.LoadPart(op, loaded, a.part, at))
}
