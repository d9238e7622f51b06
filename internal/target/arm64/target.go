// Package arm64 is the AArch64 back end: selection, encoding and the calling convention.
//
// It needs only Armv8.0 with Advanced SIMD. Selection never worries whether an
// offset or a distance fits: emission makes up for one that does not, in
// registers that are never allocated.
package arm64

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/legalize"
	"github.com/honejit/hone/internal/ssa"
)

// The registers that are never allocated. Nor, outside C, is x18, which some systems keep for themselves.
const (
	x16       mach.Reg = 16 // addresses within one instruction's expansion
	x17       mach.Reg = 17 // values and far offsets, likewise
	goroutine mach.Reg = 28
	link      mach.Reg = 30
	// Number 31 is the stack pointer in some fields of an instruction, and zero in the others.
	sp    mach.Reg = 31
	zr    mach.Reg = 31
	spare          = mach.FirstVector + 31
)

var calleeSaved = append(mach.General.Regs(19, 25), 27, 29)

// registers is hone's own convention.
var registers = mach.Registers{
	Order:       [...][]mach.Reg{append(mach.General.Regs(0, 16), calleeSaved...), mach.Vector.Regs(0, 31)},
	CalleeSaved: mach.SetOf(calleeSaved...),
	Args:        [...][]mach.Reg{mach.General.Regs(0, 8), mach.Vector.Regs(0, 8)},
	Results:     [...][]mach.Reg{mach.General.Regs(0, 8), mach.Vector.Regs(0, 8)},
	Pinned:      []mach.Reg{25, 26},
}

// target implements [codegen.Target].
type target struct {
	selector
	emitter
}

// New returns the back end for one worker.
func New(platform abi.Platform) codegen.Target {
	return &target{emitter: emitter{portable: platform.Portable}}
}

// Registers implements [codegen.Target].
func (*target) Registers() *mach.Registers { return &registers }

// FetchSize implements [codegen.LoopAligner].
func (*target) FetchSize() int { return 4 * instSize }

// Lacks implements [codegen.Target].
func (*target) Lacks() legalize.Lacks { return 0 }

// Vectors implements [codegen.Vectorizing].
func (*target) Vectors() ssa.VectorUnit {
	return ssa.VectorUnit{Widest: ssa.V128, Few: true, Cost: vectorCost}
}

// vectorCost counts the instructions that the rules take.
func vectorCost(op ssa.Op, lane ssa.Type) int {
	switch {
	case op == ssa.OpVMul && lane == ssa.I64:
		return 7
	case op == ssa.OpVNarrowS, op == ssa.OpVNarrowU, op == ssa.OpVFPseudoMin, op == ssa.OpVFPseudoMax, op == ssa.OpShuffle:
		return 2
	case op == ssa.OpVDot:
		return 3
	}
	return 1
}
