// Package loong64 describes LA64 with its basic float instructions to the back end in package risc.
package loong64

import (
	"slices"
	"sync"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/risc"
)

// The registers that are never allocated. Nor are tp and r21, which belong to the process and the system.
const (
	sp        mach.Reg = 3
	t7        mach.Reg = 19
	t8        mach.Reg = 20
	goroutine mach.Reg = 22
)

// New returns the back end for one worker.
func New(platform abi.Platform) codegen.Target { return risc.New(isa(), platform) }

var isa = sync.OnceValue(func() *risc.ISA {
	isa := &risc.ISA{
		Registers: registers(), SP: sp, Goroutine: goroutine, Far: t8, Scratch: t7,
		CallMacro: "call", AddressMacro: "la.pcrel", ConvertsInFloats: true,
	}
	addForms(risc.Rows{Table: &isa.Table})
	return isa
})

// registers returns hone's own convention.
func registers() mach.Registers {
	general, float := mach.General.Regs, mach.Vector.Regs
	args, calleeSaved := [...][]mach.Reg{general(4, 12), float(0, 8)}, general(23, 30)
	return mach.Registers{
		Order:       [...][]mach.Reg{slices.Concat(general(4, 19), calleeSaved), float(0, 31)},
		CalleeSaved: mach.SetOf(calleeSaved...), Args: args, Results: args, Pinned: []mach.Reg{30, 31}, SignExtends: true,
	}
}

var (
	generalNames = [32]string{
		"$zero", "$ra", "$tp", "$sp", "$a0", "$a1", "$a2", "$a3", "$a4", "$a5", "$a6", "$a7", "$t0", "$t1", "$t2", "$t3",
		"$t4", "$t5", "$t6", "$t7", "$t8", "$r21", "$fp", "$s0", "$s1", "$s2", "$s3", "$s4", "$s5", "$s6", "$s7", "$s8",
	}
	floatNames = [32]string{
		"$fa0", "$fa1", "$fa2", "$fa3", "$fa4", "$fa5", "$fa6", "$fa7", "$ft0", "$ft1", "$ft2", "$ft3", "$ft4", "$ft5", "$ft6", "$ft7",
		"$ft8", "$ft9", "$ft10", "$ft11", "$ft12", "$ft13", "$ft14", "$ft15", "$fs0", "$fs1", "$fs2", "$fs3", "$fs4", "$fs5", "$fs6", "$fs7",
	}
)
