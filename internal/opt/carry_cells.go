package opt

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// This file finds the cells of memory that a loop loads, and what its instructions do to them.

const maxCells = 16

type cellSet uint32

func (s cellSet) has(i int) bool { return s>>i&1 != 0 }

func (s cellSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(bits.TrailingZeros32(uint32(s))); s &= s - 1 {
		}
	}
}

// cell is the bytes at an address, as one kind of load reads them.
type cell struct {
	at       cellAddress
	load     ssa.Inst // its operands serve only to tell which object it reads
	source   int      // the cell that becomes this one when the loop goes round, or -1
	canEnter bool     // every iteration loads it, and it may be loaded in front of the loop
}

// cellAddress is the sum of one or two terms, and an offset. A narrow term is zero-extended.
type cellAddress struct {
	terms  [2]term
	offset int64
}

func (p *loadCarrier) addressOf(access *ssa.Inst) cellAddress {
	at := cellAddress{[2]term{{access.Args[0], 1}, {access.Args[1], 1}}, int64(access.Offset())}
	at.normalize(p.f, 0)
	if sum := p.f.Inst(at.terms[0].value); sum.Op == ssa.OpAdd && access.Args[1] == ssa.NoValue && at.terms[0].scale == 1 {
		at.terms = [2]term{{sum.Args[0], 1}, {sum.Args[1], 1}}
		at.normalize(p.f, 0)
	}
	at.normalize(p.f, 1)
	return at
}

// normalize moves constants out of a term of pointer width.
func (at *cellAddress) normalize(f *ssa.Func, i int) {
	t := &at.terms[i]
	for range maxPeelingDepth {
		t.value = f.Resolve(t.value)
		in := f.Inst(t.value)
		switch n, isConstant := f.IntConst(in.Args[1]); {
		case in.Type != f.Pointer || in.Op != ssa.OpAdd && in.Op != ssa.OpShl || !isConstant:
			return
		case in.Op == ssa.OpAdd:
			at.offset, t.value = at.offset+t.scale*in.Type.Signed(n), in.Args[0]
		default:
			*t = term{in.Args[0], t.scale << (n % uint64(in.Type.Bits()))}
		}
	}
}

// findCells reports whether the loop has any.
func (p *loadCarrier) findCells() bool {
	f := p.f
	p.cells = p.cells[:0]
	isSure := true // the first iteration gets this far
	for _, b := range p.blocksOf(p.loop) {
		isPassed := p.dominators.Dominates(b, f.Edge(p.back).From)
		for _, v := range f.Block(b).Insts {
			in := f.Inst(v)
			if in.Op.Info().Form == ssa.FormLoad && !in.MustRun() {
				if i := p.cellFor(p.addressOf(in), in); i >= 0 {
					isFixed := p.isInvariant(in.Args[0], p.loop) && p.isInvariant(in.Args[1], p.loop)
					p.cells[i].canEnter = p.cells[i].canEnter || isPassed && (isSure || isFixed && isAlwaysThere(f, in))
				}
			}
			isSure = isSure && !in.MayTrap() && !isVolatile(in) && in.Op != ssa.OpTrapIf && !in.Op.Is(ssa.Variadic) && !in.Op.IsCall()
		}
		isSure = isSure && !slices.ContainsFunc(f.Block(b).Succs, func(e ssa.Edge) bool { return !p.Contains(p.loop, f.Edge(e).To) })
	}
	for i := range len(p.cells) {
		if at, ok := p.along(p.back, p.cells[i].at); ok && p.cells[i].canEnter {
			load := p.cells[i].load
			source := p.cellFor(at, &load)
			p.cells[i].source = source
		}
	}
	return len(p.cells) > 0
}

func (p *loadCarrier) indexOf(at cellAddress, load *ssa.Inst) int {
	for i := range p.cells {
		if c := &p.cells[i]; c.at == at && c.load.Op == load.Op && c.load.Type == load.Type && c.load.Part == load.Part && c.load.Region() == load.Region() {
			return i
		}
	}
	return -1
}

// cellFor adds a cell if it is new. It returns -1 if there is no room.
func (p *loadCarrier) cellFor(at cellAddress, load *ssa.Inst) int {
	i := p.indexOf(at, load)
	if i < 0 && len(p.cells) < maxCells && at.offset == int64(int32(at.offset)) {
		i, p.cells = len(p.cells), append(p.cells, cell{at: at, load: *load, source: -1})
	}
	return i
}

// along returns an address in terms of what an edge passes to the header, if it is made of invariants and the header's parameters.
func (p *loadCarrier) along(e ssa.Edge, at cellAddress) (before cellAddress, ok bool) {
	edge := p.f.Edge(e)
	for i, t := range at.terms {
		if place := slices.Index(p.f.Block(edge.To).Params, t.value); place >= 0 {
			at.terms[i].value = edge.Args[place]
			at.normalize(p.f, i)
		} else if !p.isInvariant(t.value, p.loop) {
			return at, false
		}
	}
	return at, true
}

func (p *loadCarrier) loadInFront(c *cell) ssa.Value {
	load, entry := c.load, p.f.Edge(p.f.Block(p.preheader(p.loop)).Succs[0])
	for i, t := range c.at.terms {
		if place := slices.Index(p.f.Block(entry.To).Params, t.value); place >= 0 {
			t.value = entry.Args[place]
		}
		if load.Args[i] = t.value; t.scale != 1 {
			load.Args[i] = p.inFront(p.loop, ssa.OpMul, t.value, p.f.Const(p.f.Pointer, uint64(t.scale)))
		}
	}
	load.Imm = ssa.AccessImm(int32(c.at.offset), load.Region())
	load.Flags &= ssa.FlagNoTrap
	return p.placeInFront(p.loop, load)
}

func (p *loadCarrier) findEffects() {
	p.effects, p.blocks, p.stored = p.effects[:0], p.blocks[:0], 0
	for i, b := range p.blocksOf(p.loop) {
		first := len(p.effects)
		for _, v := range p.f.Block(b).Insts {
			if p.f.Inst(v).Op.Is(ssa.Reads | ssa.Writes) {
				effect := p.effectOf(v)
				p.effects, p.stored = append(p.effects, effect), p.stored|effect.sets
			}
		}
		p.places[b], p.blocks = int32(i), append(p.blocks, blockCells{firstEffect: first, endEffect: len(p.effects)})
	}
}

func (p *loadCarrier) effectOf(v ssa.Value) cellEffect {
	effect, in := cellEffect{value: v}, p.f.Inst(v)
	switch {
	case in.Op == ssa.OpStore && !isVolatile(in):
		at := p.addressOf(in)
		for i := range p.cells {
			if c := &p.cells[i]; c.at == at && canStandFor(in, p.f.Type(in.Args[2]), &c.load) {
				effect.sets |= 1 << i
			} else if p.mayOverlap(at, in, c) {
				effect.spoils |= 1 << i
			}
		}
	case in.Op.Is(ssa.Writes) || isVolatile(in):
		effect.spoils = ^cellSet(0)
	case !in.MustRun():
		if i := p.indexOf(p.addressOf(in), in); i >= 0 {
			effect.loads = 1 << i
		}
	}
	return effect
}

// canStandFor reports whether the t that a store writes gives what a load of the same address reads.
func canStandFor(store *ssa.Inst, t ssa.Type, load *ssa.Inst) bool {
	return store.Part == load.Part && (t.IsInt() && load.Type.IsInt() || t == load.Type && t == load.Part)
}

func (p *loadCarrier) mayOverlap(at cellAddress, store *ssa.Inst, c *cell) bool {
	if at.terms == c.at.terms {
		distance := uint32(c.at.offset - at.offset) // pointers may be this narrow
		return distance < uint32(store.Part.Size()) || -distance < uint32(c.load.Part.Size())
	}
	if !p.knowsAliases {
		p.aliases.Find(p.f)
		p.knowsAliases = true
	}
	return c.load.Flags&ssa.FlagReadOnly == 0 && p.aliases.MayShareObject(store, &c.load)
}
