package arm

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
)

// class is a set of forms that the perf score does not tell apart.
type class struct {
	latency uint8
	unit    codegen.Unit
	busy    float32
	effects codegen.Effects
	results int // how many registers, from the first, the effects are about
}

// The classes have round figures for a core with two integer and two floating-point pipes, such as Arm's Cortex-A15.
var (
	simple    = &class{1, codegen.IntUnit, 0.5, 0, 1}
	updating  = &class{1, codegen.IntUnit, 0.5, codegen.Updates, 1}
	flagging  = &class{1, codegen.IntUnit, 0.5, codegen.SetsFlags, 1}
	carrying  = &class{1, codegen.IntUnit, 0.5, codegen.TestsFlags, 1}
	chaining  = &class{1, codegen.IntUnit, 0.5, codegen.TestsFlags | codegen.SetsFlags, 1}
	comparing = &class{1, codegen.IntUnit, 0.5, codegen.SetsFlags, 0}
	branching = &class{1, codegen.BranchUnit, 1, 0, 0}
	loading   = &class{0, codegen.NoUnit, 0, codegen.LoadsMemory, 1}
	storing   = &class{0, codegen.NoUnit, 0, codegen.StoresMemory, 0}

	multiplying = &class{3, codegen.MultiplyUnit, 1, 0, 1}
	widening    = &class{4, codegen.MultiplyUnit, 2, 0, 2}
	dividing    = &class{12, codegen.DivideUnit, 12, 0, 1}

	floating       = &class{4, codegen.VectorUnit, 0.5, 0, 1}
	floatMoving    = &class{3, codegen.VectorUnit, 0.5, 0, 1}
	parting        = &class{3, codegen.VectorUnit, 1, 0, 2}
	floatComparing = &class{3, codegen.VectorUnit, 1, codegen.SetsFlags, 0}
	floatDividing  = &class{20, codegen.DivideUnit, 18, 0, 1}
)

// describe returns the work of an instruction.
func describe(in inst, regs []mach.Reg) codegen.Work {
	f := &forms[in.Op]
	results, sources, effects := mach.RegSet(0), mach.RegSet(0), f.class.effects
	left := f.class.results
	for _, r := range f.fields.With(regs) {
		if left--; left >= 0 {
			results |= r.Set()
		} else {
			sources |= r.Set()
		}
	}
	if in.condition() != always {
		effects |= codegen.TestsFlags | codegen.Updates
	}
	cost := codegen.Cost{MicroOps: 1, Latency: f.class.latency, Unit: f.class.unit, Busy: f.class.busy}
	if f.class == loading {
		return effects.Work(cost, results, sources, 0)
	}
	return effects.Work(cost, results, 0, sources)
}
