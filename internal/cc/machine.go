package cc

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/engine"
)

// machine is what the driver needs to know of a target.
type machine struct {
	dynamicLinker               string
	linkerFlags, assemblerFlags string
	// obey takes -mNAME.
	obey func(p *abi.Platform, name string) error
}

var (
	amd64 = machine{"/lib64/ld-linux-x86-64.so.2", "-m elf_x86_64", "--64", obeyAMD64}
	arm64 = machine{"/lib/ld-linux-aarch64.so.1", "-m aarch64linux --fix-cortex-a53-843419", "-EL", obeyARM64}
)

func (o *options) machine() *machine {
	if o.code.Platform.Arch == abi.ARM64 {
		return &arm64
	}
	return &amd64
}

// defaultArch is this machine's, if there is C for it.
func defaultArch() abi.Arch {
	if host := abi.Arch(runtime.GOARCH); abi.HasC(host) {
		return host
	}
	return abi.AMD64
}

func (o *options) setTarget(triple string) error {
	cpu, system, _ := strings.Cut(triple, "-")
	arch, ok := map[string]abi.Arch{"x86_64": abi.AMD64, "amd64": abi.AMD64, "aarch64": abi.ARM64, "arm64": abi.ARM64}[cpu]
	if !ok || system != "" && !listed("*linux-gnu *linux", system) {
		return errors.New("the only targets for C are x86_64-linux-gnu and aarch64-linux-gnu")
	}
	return set(&o.code.Platform.Arch, arch)
}

// finishMachine obeys the -m flags, whose meaning depends on the target.
func (o *options) finishMachine() error {
	for _, name := range o.machineFlags {
		if err := o.machine().obey(&o.code.Platform, name); err != nil {
			return fmt.Errorf("'-m%s': %w", name, err)
		}
		// Inline assembly may use the instructions that the flag allows.
		if o.machine() == &arm64 && listed("arch=* cpu=*", name) && !strings.HasSuffix(name, "=native") {
			o.assemblerFlags = append(o.assemblerFlags, "-m"+name)
		}
	}
	return nil
}

// hasOtherChar reports whether a flag has changed the sign of plain char.
func (o *options) hasOtherChar() bool {
	return o.chosen&unsignedChar != 0 && o.has(unsignedChar) == abi.CModelOf(o.code.Platform.Arch).CharSigned
}

// The lists below hold patterns for path.Match.
const (
	// harmlessOnAMD64 choose among instructions that do the same.
	harmlessOnAMD64 = `64 tune=* fpmath=sse cmodel=small abi=sysv asm=att ieee-fp red-zone *omit-leaf-frame-pointer
		accumulate-outgoing-args prefer-vector-width=* vzeroupper tls-dialect=gnu`
	// extensions may be allowed, which obliges to nothing.
	extensions = `mmx sse sse2 sse3 ssse3 sse4 sse4.[12] popcnt cx16 crc32 ` + optionalExtensions
	// optionalExtensions are past the baseline, so they may be forbidden too.
	optionalExtensions = `avx avx2 bmi bmi2 lzcnt mmx 3dnow sse4a avx512* fma f16c aes pclmul sha movbe adx`

	baselineCPUs = `x86-64 x86-64-v2 nocona core2 nehalem corei7* core-avx-i westmere sandybridge ivybridge silvermont goldmont* tremont k8* opteron* athlon64* amdfam10 b[dt]ver*`
	modernCPUs   = `x86-64-v[34] core-avx2 haswell broadwell skylake* *lake icelake-* *rapids znver*`

	// Code for arm64 is the same for every CPU.
	harmlessOnARM64 = `arch=armv[89]* arch=native cpu=* tune=* abi=lp64 little-endian cmodel=small tls-dialect=desc no-strict-align
		*omit-leaf-frame-pointer *outline-atomics *fix-cortex-a53-843419 no-fix-cortex-a53-835769 branch-protection=none`
)

func obeyAMD64(p *abi.Platform, name string) error {
	if cpu, ok := strings.CutPrefix(name, "arch="); ok {
		return setCPU(p, cpu)
	}
	forbidden, off := strings.CutPrefix(name, "no-")
	switch {
	case off && listed("avx avx2 bmi bmi2 lzcnt", forbidden):
		p.Features &^= abi.X86V3
	case off && listed(optionalExtensions, forbidden):
	case !listed(harmlessOnAMD64, name) && !listed(extensions, name):
		return errUnsupported
	}
	return nil
}

func setCPU(p *abi.Platform, cpu string) error {
	switch {
	case cpu == "native":
		return set(&p.Features, engine.Portable.Platform().Features)
	case listed(modernCPUs, cpu):
		return set(&p.Features, abi.X86V3)
	case listed(baselineCPUs, cpu):
		return set(&p.Features, 0)
	}
	return errValue
}

func obeyARM64(_ *abi.Platform, name string) error {
	if !listed(harmlessOnARM64, name) || listed("*+nofp *+nofp+* *+nosimd*", name) {
		return errUnsupported
	}
	return nil
}
