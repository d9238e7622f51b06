// Package riscv64 describes RV64GC, with Zba and Zbb where the platform has them, to the back end in package risc.
package riscv64

import (
	"slices"
	"sync"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/risc"
)

// The registers that are never allocated. Nor are gp and tp, which belong to the process.
const (
	sp        mach.Reg = 2
	t0        mach.Reg = 5 // a jump through it would be predicted as a return
	goroutine mach.Reg = 27
	t6        mach.Reg = 31
)

// New returns the back end for one worker.
func New(platform abi.Platform) codegen.Target { return risc.New(isa(), platform) }

var isa = sync.OnceValue(func() *risc.ISA {
	isa := &risc.ISA{
		Registers: registers(), SP: sp, Goroutine: goroutine, Far: t6, Scratch: t0,
		CallMacro: "call", AddressMacro: "lla", Compress: compress,
	}
	addForms(&isa.Table)
	return isa
})

// registers returns hone's own convention. Registers 8 to 15 come early, since compressed instructions can name them.
func registers() mach.Registers {
	general, float := mach.General.Regs, mach.Vector.Regs
	args, calleeSaved := [...][]mach.Reg{general(10, 18), float(10, 18)}, slices.Concat(general(8, 10), general(18, 25))
	return mach.Registers{
		Order: [...][]mach.Reg{
			slices.Concat(general(10, 18), general(6, 8), general(28, 31), calleeSaved),
			slices.Concat(float(10, 18), float(8, 10), float(0, 8), float(18, 31)),
		},
		CalleeSaved: mach.SetOf(calleeSaved...), Args: args, Results: args, Pinned: []mach.Reg{25, 26}, SignExtends: true,
	}
}

var (
	generalNames = [32]string{
		"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
		"a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
	}
	floatNames = [32]string{
		"ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
		"fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
	}
)
