package regalloc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// Resolution writes places into operands, and finds every move: to and from
// fixed operands, between the pieces of a value, and along edges.
type resolver struct {
	// Moves that happen at once are listed under one site: a point, or after the last point an edge.
	firstAt []int32
	listed  []listedMove

	storer
	sequencer
}

type listedMove struct {
	from, to mach.Loc
	vreg     mach.VReg
	next     int32
}

func (a *Allocator) edgeSite(e int32) point { return pointOf(int32(len(a.f.Insts)), before) + point(e) }

func (a *Allocator) resolve() {
	f := a.f
	a.firstAt = dense.Zeroed(a.firstAt, int(a.edgeSite(int32(len(f.Edges)))))
	a.listed = append(a.listed[:0], listedMove{})
	a.spilled, a.exits = a.spilled[:0], a.exits[:0]
	for v := mach.VReg(1); int(v) < len(a.values); v++ {
		if a.values[v].split {
			a.joinPieces(v)
		}
	}
	a.placeStores()

	a.cycleBreaker = mach.NoLoc
	for b := range f.Blocks {
		block := &f.Blocks[b]
		block.Moves.Start = int32(len(f.Moves))
		for i := block.Insts.Start; i < block.Insts.End; i++ {
			a.resolveOperands(i)
			a.sequence(pointOf(i, before), i)
			a.sequence(pointOf(i, reading), i)
		}
		block.Moves.End = int32(len(f.Moves))
	}
	for e := range int32(len(f.Edges)) {
		a.resolveCopies(e)
		start := int32(len(f.Moves))
		a.sequence(a.edgeSite(e), 0)
		f.Edges[e].Moves = mach.Range{Start: start, End: int32(len(f.Moves))}
	}
}

func (a *Allocator) list(site point, v mach.VReg, from, to mach.Loc) {
	if from != to {
		*dense.Extend(&a.listed) = listedMove{from, to, v, a.firstAt[site]}
		a.firstAt[site] = int32(len(a.listed) - 1)
	}
}

func (a *Allocator) resolveOperands(i int32) {
	operands := a.f.OperandsOf(&a.f.Insts[i])
	for k := range operands {
		o := &operands[k]
		if o.Mode == mach.Scratch {
			continue
		}
		at := pointOf(i, phaseOf[o.Mode])
		switch loc := a.locAt(o.VReg, at); o.Mode {
		case mach.UseTied:
			o.Loc = operands[0].Loc
			fallthrough
		case mach.UseFixed:
			a.list(pointOf(i, reading), o.VReg, loc, o.Loc)
		case mach.DefFixed:
			a.list(at, o.VReg, o.Loc, loc)
		default:
			o.Loc = loc
		}
	}
}

func (a *Allocator) resolveCopies(e int32) {
	edge := &a.f.Edges[e]
	for _, passed := range mach.Of(a.f.Copies, edge.Copies) {
		to := a.locAt(passed.Param, a.start(edge.To))
		from, stack := a.locAt(passed.Arg, a.end(edge.From)-1), a.stackLoc(passed.Param)
		if to != stack {
			a.list(a.edgeSite(e), passed.Param, from, to)
		}
		isThere := a.values[passed.Arg].storedAtDef && a.stackLoc(passed.Arg) == stack
		if !isThere && (to == stack || a.writesThrough(passed.Param)) {
			a.list(a.edgeSite(e), passed.Param, from, stack)
		}
	}
}

// joinPieces lists the moves of a value that is not in one register throughout.
func (a *Allocator) joinPieces(v mach.VReg) {
	value := &a.values[v]
	*dense.Extend(&a.spilled) = spilledValue{vreg: v, exits: mach.Range{Start: int32(len(a.exits)), End: int32(len(a.exits))}}
	for i, p := range value.pieces {
		if p.from != value.def && !a.isBlockStart(p.from) {
			a.list(p.from, v, a.locAt(v, p.from-1), p.reg.Loc())
		}
		continued := i+1 < len(value.pieces) && value.pieces[i+1].from == p.to
		if !continued && value.liveAt(p.to) && !a.isBlockStart(p.to) {
			site := p.to
			if site.phase() == writing { // too late for a move: store what the instruction is about to read
				site--
			}
			a.leave(site, a.locAt(v, site-1), a.f.Blocks[a.blockAt(site)].Weight)
		}
	}
	a.joinAlongEdges(v)
}

func (a *Allocator) isBlockStart(p point) bool { return p == a.start(a.blockAt(p)) }

// joinAlongEdges looks at every edge along which v is live, and in a register at either end.
func (a *Allocator) joinAlongEdges(v mach.VReg) {
	f, value := a.f, &a.values[v]
	for _, p := range value.pieces {
		here := p.reg.Loc()
		holds := func(at point) bool { return p.from <= at && at < p.to }
		for b, last := a.blockAt(p.from), a.blockAt(p.to-1); b <= last; b++ {
			if start := a.start(b); holds(start) && start != value.def {
				for _, e := range mach.Of(f.Preds, f.Blocks[b].Preds) {
					if end := a.end(f.Edges[e].From) - 1; !holds(end) {
						a.list(a.edgeSite(e), v, a.locAt(v, end), here)
					}
				}
			}
			for e := f.Blocks[b].Succs.Start; e < f.Blocks[b].Succs.End && holds(a.end(b)-1); e++ {
				start := a.start(f.Edges[e].To)
				if !holds(start) && start != value.def && value.liveAt(start) && !a.locAt(v, start).IsReg() {
					a.leave(a.edgeSite(e), here, f.Edges[e].Weight)
				}
			}
		}
	}
}
