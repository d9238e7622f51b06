package codegen

import (
	"github.com/honejit/hone/internal/ssa"
)

// Stubs are the rare paths of traps and polls. They follow a function's blocks.

// trapLabels has the stubs for the traps of a function's own code, or of one inlined call.
type trapLabels struct{ framed, bare [ssa.NumTrapCodes]Label }

// pollPath is the rare way from a poll to Go and back.
type pollPath struct {
	yield, resume Label
	site          ssa.CallSite // to which a profile charges it
}

// TrapLabel returns the label of the stub for a trap, which expects the whole frame, or none in bare code. Each inlined call has its own.
func (e *Emitter) TrapLabel(code ssa.TrapCode) Label {
	if e.bare {
		return e.labelIn(&e.trapLabels[e.site].bare[code])
	}
	return e.labelIn(&e.trapLabels[e.site].framed[code])
}

// NoRoomLabel returns the label of the trap for a huge frame that does not fit, which expects none of the frame.
func (e *Emitter) NoRoomLabel() Label {
	return e.labelIn(&e.trapLabels[ssa.NotInlined].bare[ssa.TrapStackOverflow])
}

// PollLabels returns the label of a new stub that yields, and the one that it goes back to, for the target to bind.
func (e *Emitter) PollLabels() (yield, resume Label) {
	yield, resume = e.NewLabel(), e.NewLabel()
	e.polls = append(e.polls, pollPath{yield, resume, e.site})
	return yield, resume
}

// emitStubs appends the rare paths that traps and polls branch to.
func (e *Emitter) emitStubs() {
	for site := range ssa.CallSite(len(e.trapLabels)) {
		e.emitTraps(site, &e.trapLabels[site].framed, e.Frame.Size)
	}
	for _, poll := range e.polls {
		e.enterSite(poll.site)
		e.Bind(poll.yield)
		e.target.Yield(e)
		e.target.Jump(e, poll.resume)
	}
	for site := range ssa.CallSite(len(e.trapLabels)) {
		e.emitTraps(site, &e.trapLabels[site].bare, int(e.code.Frames[0].Depth))
	}
	e.enterSite(ssa.NotInlined)
}

func (e *Emitter) emitTraps(site ssa.CallSite, labels *[ssa.NumTrapCodes]Label, depth int) {
	for code, label := range labels {
		if label == 0 {
			continue
		}
		if e.enterSite(site); e.Depth() != depth {
			e.SetDepth(depth)
		}
		e.Bind(label)
		e.EmitTrap(ssa.TrapCode(code))
	}
}

// EmitTrap emits a call of the trap routine.
func (e *Emitter) EmitTrap(code ssa.TrapCode) {
	e.target.Trap(e)
	e.code.Traps = append(e.code.Traps, TrapSite{Offset: uint32(len(e.Bytes) - 1), Code: code})
	e.Listing.remark(code.Message())
}
