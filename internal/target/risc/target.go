// Package risc is the back end that RISC-V and LoongArch share. Both have 32
// general registers with a zero among them, no flags, branches that compare, and
// 12-bit immediates. So selection, frames and emission are written once, over
// the operations of [Op], and a CPU is an [ISA]: its registers, and a table of the operations that it has.
//
// An i32 is kept sign-extended, because that is what the 32-bit instructions of both
// CPUs leave, and it lets the 64-bit compares and logical operations serve for
// it too. The price is an instruction to zero-extend an index, which accesses share with their bounds checks.
//
// Selection never worries whether an offset or a distance fits: emission makes up
// for one that does not, in registers that are never allocated.
package risc

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/legalize"
	"github.com/honejit/hone/internal/ssa"
)

// Registers that have the same number on both CPUs.
const (
	Zero mach.Reg = 0
	Link mach.Reg = 1
	// Spare is the float register that is never allocated.
	Spare = mach.FirstVector + 31
)

// ISA describes a CPU.
type ISA struct {
	Table
	// Registers is hone's own convention.
	Registers mach.Registers
	// These are never allocated. Far holds addresses within one instruction's expansion, and Scratch values.
	SP, Goroutine, Far, Scratch mach.Reg

	// CallMacro and AddressMacro are the assembler's names for the two instructions that reach a symbol.
	CallMacro, AddressMacro string
	// ConvertsInFloats says that the integer side of a conversion is in a float register too.
	ConvertsInFloats bool
	// Compress, if set, returns the 16-bit form of an instruction that has one.
	Compress func(in Inst, regs codegen.RegList) (uint16, bool)
}

// machine is an ISA with the features of one platform.
type machine struct {
	*ISA
	features abi.Features
}

// has reports whether the CPU has an instruction, for some immediate.
func (m machine) has(in Inst) bool {
	f := m.Form(in)
	return f.Layout != nil && f.Needs&^m.features == 0
}

// fits reports whether the CPU has an instruction with its immediate.
func (m machine) fits(in Inst) bool { return m.has(in) && m.Form(in).Holds(in.Imm) }

// target implements [codegen.Target].
type target struct {
	selector
	emitter
}

// New returns the back end for one worker.
func New(isa *ISA, platform abi.Platform) codegen.Target {
	m := machine{isa, platform.Features}
	return &target{selector{machine: m}, emitter{machine: m, portable: platform.Portable}}
}

// Registers implements [codegen.Target].
func (t *target) Registers() *mach.Registers { return &t.selector.Registers }

// optional pairs an operation that a CPU may lack with the expansion that then replaces it.
var optional = [...]struct {
	op    Op
	lacks legalize.Lacks
}{
	{RotateRight, legalize.Rotates}, {LeadingZeros, legalize.BitCounts}, {Popcount, legalize.Popcount},
	{ByteSwap, legalize.ByteSwap}, {FromUint64, legalize.UnsignedConversions},
}

// Lacks implements [codegen.Target]. The float minimum of both CPUs prefers a number to a NaN, which the IR's does not.
func (t *target) Lacks() legalize.Lacks {
	lacks := legalize.Vectors | legalize.Indexes | legalize.FloatRounding | legalize.FloatMinMax | legalize.CheckedConversions
	for _, o := range optional {
		if !t.emitter.has(o.op.Of(ssa.I64)) {
			lacks |= o.lacks
		}
	}
	return lacks
}
