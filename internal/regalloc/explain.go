package regalloc

import (
	"fmt"

	"github.com/honejit/hone/internal/codegen/mach"
)

var cutReasons = [...]string{
	aroundCalls:  "around calls: no register that survives them is free and worth saving",
	atLoops:      "at the borders of the loops that use it: no register is free throughout",
	whereFree:    "into the gaps that other values left: no register is free throughout",
	withinBlocks: "at the ends of blocks: no gap is wide enough",
}

// describe names a value by its type and where it is made, as a decision's reader knows it.
func (a *Allocator) describe(v mach.VReg) string {
	value, data := &a.values[v], &a.f.VRegs[v]
	// A fixed definition begins only at the next instruction.
	made := a.f.Insts[max(value.def-1, 0).inst()].Pos
	switch {
	case value.isParam:
		return fmt.Sprintf("an %v parameter of b%d", data.Type, a.f.Blocks[a.blockAt(value.def)].Source)
	case made == 0:
		return fmt.Sprintf("an argument or constant of type %v", data.Type)
	}
	return fmt.Sprintf("the %v made at position %d", data.Type, made)
}

func (a *Allocator) explainSplit(b *bundle, how string) {
	if a.record.Explaining {
		a.record.Decide("split %s (a register would save %.3g loads a call) %s", a.describe(b.spans[0].vreg), b.gain, how)
	}
}

func (a *Allocator) explainResident(v mach.VReg) {
	if a.record.Explaining {
		a.record.Decide("kept %s on the stack: %s ran out", a.describe(v), livenessKnob.Name)
	}
}
