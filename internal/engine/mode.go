package engine

import (
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
)

// Mode is a way to run code. Programs that call each other by address must have the same one.
type Mode uint8

// The modes, fastest first.
const (
	// GuardPages runs native code that leaves bounds checks and preemption to signals.
	GuardPages Mode = iota
	// Portable runs native code that checks and polls for itself.
	Portable
	// Interpreter runs portable IR, and needs no executable memory.
	Interpreter
)

func (m Mode) String() string {
	return [...]string{GuardPages: "guard pages", Portable: "portable", Interpreter: "interpreter"}[m]
}

// Choose returns the first mode, from want on, that works in this process.
func Choose(want Mode) Mode {
	switch {
	case want == Interpreter || !compile.HasBackEnd(hostArch) || !meetsBaseline() || !native.CanRun():
		return Interpreter
	case want == GuardPages && native.EnableGuardPages():
		return GuardPages
	}
	return Portable
}

// ChooseFor is [Choose] for the options of the public packages.
func ChooseFor(portable, interpreter bool) Mode {
	switch {
	case interpreter:
		return Interpreter
	case portable:
		return Choose(Portable)
	}
	return Choose(GuardPages)
}

const hostArch = abi.Arch(runtime.GOARCH)

// Platform returns what code of this mode is compiled for here. The interpreter's is portable.
func (m Mode) Platform() abi.Platform {
	platform := abi.Platform{Arch: hostArch, Portable: m != GuardPages}
	if x := &cpu.X86; x.HasAVX && x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasLZCNT {
		platform.Features |= abi.X86V3
	}
	if cpu.RISCV64.HasZba || builtForRVA22 {
		platform.Features |= abi.Zba
	}
	if cpu.RISCV64.HasZbb || builtForRVA22 {
		platform.Features |= abi.Zbb
	}
	if cpu.ARM.HasIDIVA {
		platform.Features |= abi.ARMDivide
	}
	return platform
}

func meetsBaseline() bool {
	if hostArch == abi.ARM {
		return cpu.ARM.HasVFPv3 // which came with ARMv7
	}
	x := &cpu.X86
	return hostArch != abi.AMD64 || x.HasSSE3 && x.HasSSSE3 && x.HasSSE41 && x.HasSSE42 && x.HasPOPCNT
}

// runs reports whether code that was compiled for a platform can run in this mode.
func (m Mode) runs(code abi.Platform) bool {
	host := m.Platform()
	return m != Interpreter && code.Arch == host.Arch && code.Portable == host.Portable && code.Features&^host.Features == 0
}
