package opt

import (
	"math/bits"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	carryLimit = tuning.NewNumber("carry-loads.registers", 4, "cells of memory that a loop may keep in registers from one iteration to the next")

	loadsCarried = tuning.NewMetric("loads_carried", "loads in a loop replaced by what an earlier iteration, or every way to them, has loaded or stored")
)

const maxCarryingLoop = 300 // instructions

// CarryLoads keeps cells of memory in registers around an inner loop, so that no
// iteration waits to load what the one before has stored.
//
//	  jump loop(1)                         first = load [a]
//	loop(i):                               jump loop(1, first)
//	  x = load [a + i - 1]               loop(i, x):
//	  y = add x, 7                 =>      y = add x, 7
//	  store [a + i], y                     store [a + i], y
//	  jump loop(add i, 1)                  jump loop(add i, 1; y)
//
// A cell is known at a place if each way there has loaded or stored it, and has
// written nothing since that may overlap it. At the header, it is known if the cell
// that it is about to become is stored to, and known at the latch, and if every
// iteration loads it. It must be safe to load in front: it is always there, or the first iteration is sure to load it.
// Stores stay, so memory is always up to date.
// Loads that may trap are left alone. The time is
// linear, since a loop has a bounded number of cells.
func CarryLoads(c *Context) {
	p := &c.carrier
	p.loopEditor, p.aliases, p.limit, p.knowsAliases = &c.loops, &c.aliases, carryLimit.Value(c.Settings), false
	if !p.start(c.Func) {
		return
	}
	p.rewriter.f, p.carried = c.Func, 0
	p.places = dense.Sized(p.places, len(c.Func.Blocks))
	for p.loop = 1; int(p.loop) < len(p.Data); p.loop++ {
		if p.isEligible() && p.findCells() && p.solve() {
			p.rewriteLoop()
		}
	}
	if p.carried > 0 {
		c.Record.Add(loadsCarried, p.carried)
		resolveFunc(c.Func)
		RemoveDeadCode(c)
	}
}

type loadCarrier struct {
	*loopEditor
	rewriter     rewriter
	aliases      *analysis.Aliases
	knowsAliases bool
	limit        int
	carried      int

	loop    analysis.Loop
	back    ssa.Edge
	cells   []cell
	effects []cellEffect // of the loop's instructions, in order
	blocks  []blockCells // in the loop's order
	places  []int32      // by Block: where it is in blocks

	stored   cellSet // by some instruction
	atHeader cellSet // known there
	wanted   cellSet // some load finds them known
}

// cellEffect is what an instruction does to the cells.
type cellEffect struct {
	value               ssa.Value
	loads, sets, spoils cellSet
}

type blockCells struct {
	firstEffect, endEffect int
	atStart, atEnd         cellSet
	values                 [maxCells]ssa.Value // at its end, once it is rewritten
}

func (p *loadCarrier) isEligible() bool {
	if !p.isInnermost(p.loop) || p.f.Block(p.Data[p.loop].Header).Cold || p.sizeOf(p.loop) > maxCarryingLoop ||
		!p.hasInst(p.loop, func(v ssa.Value) bool { return p.f.Inst(v).Op == ssa.OpStore && !p.f.Inst(v).MayTrap() }) {
		return false
	}
	latch := p.onlyLatch(p.loop)
	if latch == ssa.NoBlock {
		return false
	}
	for _, e := range p.f.Block(latch).Succs {
		if p.IsBackEdge(p.f.Edge(e)) && p.f.Edge(e).To == p.Data[p.loop].Header {
			p.back = e
		}
	}
	return !p.MakesCalls(p.loop)
}

func (p *loadCarrier) cellsOf(b ssa.Block) *blockCells { return &p.blocks[p.places[b]] }

// solve finds the largest set of cells that can be known at the header, and reports whether any load can go.
func (p *loadCarrier) solve() bool {
	p.findEffects()
	p.atHeader = 0
	exposed := p.propagate()
	for i := range exposed.all() {
		if source := p.cells[i].source; source >= 0 && p.stored.has(source) {
			p.atHeader |= 1 << i
		}
	}
	for assumed := cellSet(0); p.atHeader != assumed; {
		assumed = p.atHeader
		p.propagate()
		for i := range assumed.all() {
			if !p.cellsOf(p.f.Edge(p.back).From).atEnd.has(p.cells[i].source) {
				p.atHeader &^= 1 << i
			}
		}
		if p.atHeader == assumed && bits.OnesCount32(uint32(assumed)) > p.limit {
			p.atHeader &^= 1 << (bits.Len32(uint32(assumed)) - 1)
		}
	}
	return p.wanted != 0
}

// propagate works out what is known in each block, and returns the cells that some load finds unknown.
func (p *loadCarrier) propagate() (exposed cellSet) {
	p.wanted = 0
	for i, b := range p.blocksOf(p.loop) {
		known, state := p.atHeader, &p.blocks[i]
		if i > 0 {
			known = ^cellSet(0)
			for _, e := range p.f.Block(b).Preds {
				known &= p.cellsOf(p.f.Edge(e).From).atEnd
			}
		}
		state.atStart = known
		for _, effect := range p.effects[state.firstEffect:state.endEffect] {
			p.wanted, exposed = p.wanted|effect.loads&known, exposed|effect.loads&^known
			known = known&^effect.spoils | effect.sets | effect.loads
		}
		state.atEnd = known
	}
	return exposed
}

func (p *loadCarrier) rewriteLoop() {
	f, header := p.f, p.Data[p.loop].Header
	var params [maxCells]ssa.Value
	for i := range p.atHeader.all() {
		params[i] = f.NewValue(ssa.Inst{Op: ssa.OpParam, Type: p.cells[i].load.Type}, header, 0)
		p.wanted |= 1 << p.cells[i].source
	}
	for i, b := range p.blocksOf(p.loop) {
		if p.blocks[i].values = params; i > 0 {
			p.join(b)
		}
		p.rewriteBlock(b)
	}
	for i := range p.atHeader.all() {
		p.addHeaderParam(p.loop, params[i], p.loadInFront(&p.cells[i]), p.cellsOf(f.Edge(p.back).From).values[p.cells[i].source])
	}
}

// join gives b the values that its predecessors have, through parameters where they differ.
func (p *loadCarrier) join(b ssa.Block) {
	f, state := p.f, p.cellsOf(b)
	preds := f.Block(b).Preds
	for i := range (state.atStart & p.wanted).all() {
		valueOn := func(e ssa.Edge) ssa.Value { return p.cellsOf(f.Edge(e).From).values[i] }
		state.values[i] = valueOn(preds[0])
		if !slices.ContainsFunc(preds, func(e ssa.Edge) bool { return valueOn(e) != state.values[i] }) {
			continue
		}
		state.values[i] = f.AddParam(b, p.cells[i].load.Type)
		for _, e := range preds {
			f.Edge(e).Args = append(f.Edge(e).Args, valueOn(e))
		}
	}
}

func (p *loadCarrier) rewriteBlock(b ssa.Block) {
	r, state := &p.rewriter, p.cellsOf(b)
	known, effects := state.atStart, p.effects[state.firstEffect:state.endEffect]
	for _, v := range r.begin(b) {
		var effect cellEffect
		if len(effects) > 0 && effects[0].value == v {
			effect, effects = effects[0], effects[1:]
		}
		if loaded := bits.TrailingZeros32(uint32(effect.loads)); effect.loads&known != 0 {
			p.f.Replace(v, state.values[loaded])
			p.carried++
			continue
		} else if effect.loads != 0 {
			state.values[loaded] = v
		}
		r.at(v)
		for i := range (effect.sets & p.wanted).all() {
			state.values[i] = r.asLoaded(&p.cells[i].load, p.f.Inst(v).Args[2])
		}
		r.keep(v)
		known = known&^effect.spoils | effect.sets | effect.loads
	}
	r.end()
}

// asLoaded returns what a load would make of the bytes that v is stored as.
func (r *rewriter) asLoaded(load *ssa.Inst, v ssa.Value) ssa.Value {
	switch {
	case !load.Type.IsInt():
		return v
	case load.Part == load.Type:
		return r.resized(load.Type, v)
	case load.Op == ssa.OpLoadSigned:
		return r.insert(signExtension(load.Type, load.Part, r.resized(load.Type, v)))
	}
	return r.apply(ssa.OpAnd, r.resized(load.Type, v), load.Part.Mask())
}
