package abi

// Platform is what code is compiled for. Code runs only on a platform that is
// equal to its own, or that differs by having more features.
type Platform struct {
	Arch     Arch
	Features Features
	// Portable code relies on no signal: it checks bounds and the stack itself,
	// and polls for preemption.
	Portable bool
}

// Arch is an instruction set, spelled as GOARCH spells it.
type Arch string

// The instruction sets that have a back end.
const (
	AMD64   Arch = "amd64"
	ARM64   Arch = "arm64"
	ARM     Arch = "arm"
	RISCV64 Arch = "riscv64"
	Loong64 Arch = "loong64"
)

// PointerSize returns the bytes of an address, on any instruction set that Go has.
func (a Arch) PointerSize() int {
	if a == ARM || a == "386" || a == "mips" || a == "mipsle" {
		return 4
	}
	return 8
}

// PinnedRegisters returns how many registers generated code keeps for the front end.
func (a Arch) PinnedRegisters() int {
	if a == ARM {
		return 1
	}
	return 2
}

// Features are the extensions that code may use beyond its instruction set's
// baseline, which is x86-64-v2, Armv8.0, RV64GC or LA64.
type Features uint32

// The features of amd64.
const (
	// X86V3 is AVX, AVX2, BMI1, BMI2 and LZCNT, which CPUs have together.
	X86V3 Features = 1 << iota
)

// The features of riscv64.
const (
	Zba Features = 1 << iota // shifted and zero-extended sums
	Zbb                      // rotates, bit counts, extensions, minimum and maximum
)

// The features of arm, whose baseline is ARMv7 with VFPv3-D16.
const (
	// ARMDivide is sdiv and udiv in the A32 instruction set.
	ARMDivide Features = 1 << iota
)
