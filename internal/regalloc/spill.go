package regalloc

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// A value is at its home, or in its family's place in the spill area, wherever
// it has no register. Sharing the place makes copies within a family free on
// the stack too. Families whose extents do not overlap reuse places.
type spiller struct {
	pieceArena  dense.Arena[piece]
	pieceCounts []int32    // by VReg
	spillOf     []mach.Loc // by family
	events      []spillEvent
	vacant      [3][]mach.Loc // of 8, 16 and 32 bytes
}

// piece is a stretch in which a value that was split has a register.
type piece struct {
	from, to point
	reg      mach.Reg
}

// spillEvent is the start or the end of a family's extent.
type spillEvent struct {
	at     point
	starts bool
	family bundleID
}

// gatherPieces sorts the spans of the bundles that kept a register by value.
func (a *Allocator) gatherPieces() {
	a.pieceArena.Reset()
	a.pieceCounts = dense.Zeroed(a.pieceCounts, len(a.values))
	parts := a.bundles[a.families:]
	for i := range parts {
		if parts[i].reg == mach.NoReg {
			continue
		}
		for _, s := range parts[i].spans {
			a.pieceCounts[s.vreg]++
		}
	}
	for i := range parts {
		if parts[i].reg == mach.NoReg {
			continue
		}
		for _, s := range parts[i].spans {
			value := &a.values[s.vreg]
			if value.pieces == nil {
				value.pieces = a.pieceArena.Alloc(int(a.pieceCounts[s.vreg]))
			}
			value.pieces = append(value.pieces, piece{s.from, s.to, parts[i].reg})
		}
	}
	for v := range a.values {
		value := &a.values[v]
		value.split = value.family != 0 && a.bundles[value.family].reg == mach.NoReg
		if len(value.pieces) > 1 {
			slices.SortFunc(value.pieces, func(x, y piece) int { return cmp.Compare(x.from, y.from) })
		}
	}
}

// isEverSpilled reports whether a split value is without a register anywhere.
func (v *value) isEverSpilled() bool {
	var uncovered point
	for _, s := range v.spans {
		uncovered += s.to - s.from
	}
	for _, p := range v.pieces {
		uncovered -= p.to - p.from
	}
	return uncovered != 0 || v.resident
}

func (a *Allocator) placeSpills() {
	f := a.f
	a.spillOf = dense.Zeroed(a.spillOf, int(a.families))
	a.events = a.events[:0]
	for v := 1; v < len(a.values); v++ {
		value := &a.values[v]
		family := value.family
		if !value.split || f.VRegs[v].Home != mach.NoLoc || a.spillOf[family] != mach.NoLoc || !value.isEverSpilled() {
			continue
		}
		a.spillOf[family] = mach.InSpill.At(0) // until it is placed
		from, to := point(0), pointOf(int32(len(f.Insts)), before)
		if spans := a.bundles[family].spans; !value.resident && !f.ReturnsTwice {
			from, to = spans[0].from, spans[len(spans)-1].to
		}
		a.events = append(a.events, spillEvent{from, true, family}, spillEvent{to, false, family})
	}
	slices.SortFunc(a.events, func(x, y spillEvent) int {
		return cmp.Or(cmp.Compare(x.at, y.at), cmp.Compare(x.family, y.family))
	})

	a.forgetVacant()
	for _, event := range a.events {
		size := mach.SpillSize(f.VRegs[a.bundles[event.family].first].Type)
		switch vacant := &a.vacant[size/16]; {
		case !event.starts:
			*vacant = append(*vacant, a.spillOf[event.family])
		case len(*vacant) > 0:
			a.spillOf[event.family] = dense.Pop(vacant)
		default:
			a.spillOf[event.family] = a.newSpill(size)
		}
	}
}

func (a *Allocator) newSpill(size int) mach.Loc {
	offset := (a.f.SpillSize + size - 1) &^ (size - 1)
	a.f.SpillSize = offset + size
	return mach.InSpill.At(offset)
}

// stackLoc returns where v is when it has no register.
func (a *Allocator) stackLoc(v mach.VReg) mach.Loc {
	if home := a.f.VRegs[v].Home; home != mach.NoLoc {
		return home
	}
	return a.spillOf[a.values[v].family]
}

// locAt returns where v is at a point where it is live.
func (a *Allocator) locAt(v mach.VReg, p point) mach.Loc {
	value := &a.values[v]
	if !value.split && value.reg != mach.NoReg {
		return value.reg.Loc()
	}
	pieces := value.pieces
	for len(pieces) > 0 {
		switch middle := len(pieces) / 2; {
		case p < pieces[middle].from:
			pieces = pieces[:middle]
		case p >= pieces[middle].to:
			pieces = pieces[middle+1:]
		default:
			return pieces[middle].reg.Loc()
		}
	}
	return a.stackLoc(v)
}

func (a *Allocator) forgetVacant() {
	for i := range a.vacant {
		a.vacant[i] = a.vacant[i][:0]
	}
}
