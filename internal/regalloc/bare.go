package regalloc

import (
	"github.com/honejit/hone/internal/codegen/mach"
)

// The blocks that are to run without a frame can use neither the stack nor a callee-saved register. A family that
// lives on past them is cut where the frame starts, and what would be stored in them is stored there instead.
// If one of their own bundles must be split after all, that is given up, and the frame is built at the entry.

// isBareAt reports whether a point still counts as one without a frame.
func (a *Allocator) isBareAt(p point) bool {
	return a.f.FrameStart != 0 && a.f.Blocks[a.blockAt(p)].Bare
}

// frameEdge returns the edge along which the frame is built.
func (a *Allocator) frameEdge() int32 { return a.f.Preds[a.f.Blocks[a.f.FrameStart].Preds.Start] }

// keepBare bars the callee-saved registers from the bare blocks.
func (a *Allocator) keepBare() {
	for b := int32(0); a.f.FrameStart != 0 && int(b) < len(a.f.Blocks); b++ {
		for p := a.start(b); a.f.Blocks[b].Bare && p < a.end(b); p++ {
			a.occupancy.reserve(a.f.Registers.CalleeSaved, p)
		}
	}
}

// cutAtFrame returns the parts of a family without and with a frame, if it has both.
func (a *Allocator) cutAtFrame(id bundleID) (parts [2]bundleID, cut bool) {
	b := &a.bundles[id]
	if a.f.FrameStart == 0 {
		return parts, false
	}
	start := a.start(a.f.FrameStart)
	if i := firstEndingAfter(b.spans, start); i == len(b.spans) || b.spans[i].from > start || !a.isBareAt(b.spans[0].from) {
		return parts, false
	}
	var halves [2]part
	side := func(p point) *part {
		if a.isBareAt(p) {
			return &halves[0]
		}
		return &halves[1]
	}
	for i := range halves {
		halves[i].spans, halves[i].uses = a.spans.Alloc(len(b.spans)), a.uses.Alloc(len(b.uses))
	}
	for _, s := range b.spans {
		for s.from < s.to {
			half, end := side(s.from), s.from
			for end < s.to && side(end) == half {
				end = min(a.end(a.blockAt(end)), s.to)
			}
			half.spans, s.from = append(half.spans, span{s.from, end, s.vreg}), end
		}
	}
	for _, u := range b.uses {
		half := side(u.at)
		half.uses = append(half.uses, u)
	}
	for i, half := range halves {
		parts[i] = a.newPart(id, half.spans, half.uses)
	}
	a.bundles[parts[1]].neighbour, a.bundles[parts[1]].borderWeight = parts[0], a.f.Blocks[a.f.FrameStart].Weight
	return parts, true
}

// isStoredLate reports whether v is defined without a frame, so that its place on the stack is filled only along the frame's edge.
func (a *Allocator) isStoredLate(v mach.VReg) bool { return a.isBareAt(a.values[v].def) }
