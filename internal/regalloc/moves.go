package regalloc

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// sequencer orders moves that are to happen at once, so that none overwrites
// what another has yet to read. No two write the same place. Once every move
// that nothing waits for is out, only cycles are left. A cycle of registers
// becomes swaps, and one that touches the stack goes through a spare place there.
type sequencer struct {
	parallel     []parallelMove // by destination
	cycleBreaker mach.Loc
}

type parallelMove struct {
	mach.Move
	readers  int32 // moves yet to read its destination
	clobbers int32 // the move that overwrites its source, or -1
	done     bool
}

// sequence appends the moves of a site to the function's.
func (a *Allocator) sequence(site point, before int32) {
	if a.firstAt[site] != 0 {
		a.sequenceListed(a.firstAt[site], before)
	}
}

func (a *Allocator) sequenceListed(first, before int32) {
	moves := a.parallel[:0]
	for i := first; i != 0; i = a.listed[i].next {
		m := &a.listed[i]
		moves = append(moves, parallelMove{Move: mach.Move{Before: before, From: m.from, To: m.to, Type: a.f.VRegs[m.vreg].Type}, clobbers: -1})
	}
	a.parallel = moves
	if len(moves) == 1 {
		a.emit(moves[0].Move)
		return
	}
	slices.SortFunc(moves, func(x, y parallelMove) int { return cmp.Compare(x.To, y.To) })
	for i := range moves {
		writer, found := slices.BinarySearchFunc(moves, moves[i].From, func(m parallelMove, loc mach.Loc) int { return cmp.Compare(m.To, loc) })
		if found {
			moves[i].clobbers = int32(writer)
			moves[writer].readers++
		}
	}
	for i := range int32(len(moves)) {
		for next := i; next >= 0 && !moves[next].done && moves[next].readers == 0; {
			a.emit(moves[next].Move)
			moves[next].done = true
			if next = moves[next].clobbers; next >= 0 {
				moves[next].readers--
			}
		}
	}
	for i := range int32(len(moves)) {
		if !moves[i].done {
			a.breakCycle(i)
		}
	}
}

func (a *Allocator) breakCycle(first int32) {
	moves, cycle := a.parallel, a.work[:0]
	inRegs, wide := true, false
	for i := first; !moves[i].done; i = moves[i].clobbers {
		moves[i].done, inRegs = true, inRegs && moves[i].To.IsReg()
		cycle, wide = append(cycle, i), wide || moves[i].Type == ssa.V256
	}
	// Each move of the cycle reads what the next writes, and the last what the first does.
	last := moves[dense.Pop(&cycle)].Move
	if !inRegs {
		if a.cycleBreaker == mach.NoLoc {
			a.cycleBreaker = a.newSpill(max(a.f.Widest, ssa.V128).Size())
		}
		save := last
		save.To, last.From = a.cycleBreaker, a.cycleBreaker
		a.emit(save)
	}
	for _, i := range cycle {
		if moves[i].Swap = inRegs; inRegs && wide {
			moves[i].Type = ssa.V256
		}
		a.emit(moves[i].Move)
	}
	if !inRegs {
		a.emit(last)
	}
	a.work = cycle
}

func (a *Allocator) emit(m mach.Move) {
	*dense.Extend(&a.f.Moves) = m
	switch {
	case m.To.Kind() == mach.InSpill:
		a.record.Count(storesMetric)
	case m.From.Kind() == mach.InSpill:
		a.record.Count(reloadsMetric)
	case m.From.IsReg() && m.To.IsReg():
		a.record.Count(movesMetric)
	}
}
