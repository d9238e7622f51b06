package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// hasBacktraces reports whether the runtime will want to know of a function's inlined calls. C has DWARF for that.
func hasBacktraces(f *ssa.Func) bool { return len(f.InlinedCalls) > 0 && f.Module == nil }

// siteOf returns the inlined call that a backtrace is to show for v.
func siteOf(f *ssa.Func, v ssa.Value) ssa.CallSite {
	if !hasBacktraces(f) {
		return ssa.NotInlined
	}
	return f.OriginOf(f.Pos[v]).Site
}

// attribute notes which inlined call an instruction is part of.
func (e *Emitter) attribute(in *mach.Inst) { e.enterSite(siteOf(e.source, in.Source)) }

// enterSite notes that the code from here on is part of an inlined call, or of none.
func (e *Emitter) enterSite(site ssa.CallSite) {
	if site == e.site {
		return
	}
	e.site = site
	here, steps := uint32(len(e.Bytes)), e.code.Inlined
	for len(steps) > 0 && steps[len(steps)-1].Offset == here {
		steps = steps[:len(steps)-1]
	}
	steps = append(steps, InlineStep{here, OwnCode})
	first := len(steps)
	for ; site != ssa.NotInlined; site = e.source.InlinedAt(site).At.Site {
		steps = append(steps, InlineStep{here, e.source.InlinedAt(site).Callee})
	}
	slices.Reverse(steps[first:])
	e.code.Inlined = steps
}
