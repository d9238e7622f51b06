package risc

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
)

// class is the operations up to last that no earlier class has. The perf score does not tell them apart.
type class struct {
	last    Op
	latency uint8
	unit    codegen.Unit
	busy    float32
	effects codegen.Effects
}

// The classes have round figures for a core with three integer and two float pipes.
var classes = [...]class{
	{KeepUnless, 1, codegen.IntUnit, 1.0 / 3, 0},
	{MulHighUnsigned, 3, codegen.MultiplyUnit, 1, 0},
	{RemUnsigned, 16, codegen.DivideUnit, 16, 0},
	{LoadFloatIndexed, 0, codegen.NoUnit, 0, codegen.LoadsMemory},
	{StoreFloatIndexed, 0, codegen.NoUnit, 0, codegen.Inspects | codegen.StoresMemory},
	{Padding, 1, codegen.BranchUnit, 1, codegen.Inspects},
	{FloatCopySign, 3, codegen.VectorUnit, 0.5, 0},
	{FloatSqrt, 16, codegen.DivideUnit, 12, 0},
	{ToUint64, 3, codegen.VectorUnit, 1, 0},
	{ReadFlag, 2, codegen.VectorUnit, 1, 0},
}

// describe returns the work of an instruction.
func (m machine) describe(in Inst, regs []mach.Reg) codegen.Work {
	op, i := in.Operation(), 0
	for classes[i].last < op {
		i++
	}
	c := classes[i]
	if FloatEqual <= op && op < ReadFlag && m.has(ReadFlag.Wide()) {
		c.effects = codegen.Inspects
	}
	var first, others mach.RegSet
	for _, r := range m.Form(in).Fields.With(regs) {
		if first == 0 {
			first = r.Set()
		} else {
			others |= r.Set()
		}
	}
	cost := codegen.Cost{MicroOps: 1, Latency: c.latency, Unit: c.unit, Busy: c.busy}
	if c.effects == codegen.LoadsMemory {
		return c.effects.Work(cost, first, others, 0)
	}
	return c.effects.Work(cost, first, 0, others)
}
