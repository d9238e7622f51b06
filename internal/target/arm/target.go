// Package arm is the back end for 32-bit Arm: selection, encoding and the calling convention.
//
// It needs ARMv7 with VFPv3-D16, and writes A32 instructions. Its code is always
// portable. Selection never worries whether an offset or a distance fits:
// emission makes up for one that does not, in a register that is never allocated.
package arm

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/legalize"
)

// The registers with a purpose. Vector register n is dn, and an f32 in it is s(2n).
const (
	goroutine mach.Reg = 10
	context   mach.Reg = 11
	ip        mach.Reg = 12 // addresses and constants within one instruction's expansion
	sp        mach.Reg = 13
	link      mach.Reg = 14 // is allocated, since a frame keeps the return address
	pc        mach.Reg = 15
	spare              = mach.FirstVector + 15
)

var (
	arguments   = [...][]mach.Reg{mach.General.Regs(0, 4), mach.Vector.Regs(0, 8)}
	calleeSaved = mach.General.Regs(4, 10)
)

// registers is hone's own convention.
var registers = mach.Registers{
	Order:       [...][]mach.Reg{append([]mach.Reg{0, 1, 2, 3, link}, calleeSaved...), mach.Vector.Regs(0, 15)},
	CalleeSaved: mach.SetOf(calleeSaved...),
	Args:        arguments,
	Results:     arguments,
	Pinned:      []mach.Reg{context},
}

// target implements [codegen.Target].
type target struct {
	selector
	emitter
	lacks legalize.Lacks
}

// New returns the back end for one worker.
func New(platform abi.Platform) codegen.Target {
	t := &target{lacks: legalize.Vectors | legalize.Int64 | legalize.ShiftMasks |
		legalize.Popcount | legalize.FloatRounding | legalize.FloatMinMax | legalize.CopySign}
	if platform.Features&abi.ARMDivide == 0 {
		t.lacks |= legalize.Division
	}
	return t
}

// Registers implements [codegen.Target].
func (*target) Registers() *mach.Registers { return &registers }

// Lacks implements [codegen.Target].
func (t *target) Lacks() legalize.Lacks { return t.lacks }
