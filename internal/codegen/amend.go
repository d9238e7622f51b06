package codegen

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/tuning"
)

// A target may fold an instruction into an earlier one of the same size, rather than append it.

var (
	// MergeKnob is what [Selector.Merges] and [Emitter.Merges] should be in optimized code.
	MergeKnob   = tuning.NewSwitch("merge-accesses", true, "On arm64, make one instruction of two accesses, of an access and the step of its pointer, or of a sum and its test")
	mergeMetric = tuning.NewMetric("instructions_merged", "instructions that were folded into another by merge-accesses")
)

// Mark is the place of an instruction that has been emitted.
type Mark struct {
	Offset     int32
	work, step int32
}

// Mark returns the place of the instruction that is listed and appended next.
func (e *Emitter) Mark() Mark {
	m := Mark{Offset: int32(len(e.Bytes)), step: int32(len(e.steps) - 1)}
	if e.Listing != nil {
		m.work = int32(len(e.Listing.block.steps))
	}
	return m
}

// RunsStraightFrom reports whether there is no label, branch or padding between an instruction and the end of the code.
func (e *Emitter) RunsStraightFrom(m Mark) bool { return m.Offset >= e.straight }

// Stretch returns a number that changes at each label, where other ways may lead in. One block may be emitted several times.
func (e *Emitter) Stretch() int32 { return e.labeled }

// NoteMerged says that an instruction now also does the work of the next one, which writes the register given, or NoReg.
func (e *Emitter) NoteMerged(m Mark, written mach.Reg) {
	e.Record.Count(mergeMetric)
	if m.step >= 0 {
		e.steps[m.step].Overwrites |= written.Set()
	}
}

// Relist is [Emitter.List] for an instruction that replaces another.
func (e *Emitter) Relist(m Mark, work Work, text func() string) {
	step := &e.Listing.block.steps[m.work]
	if step.Work = work; !e.Listing.OmitText {
		e.Listing.Lines[step.line].Text = text()
	}
}
