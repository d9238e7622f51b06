package engine

import (
	"fmt"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
)

// Target returns what to compile for when the code need not run at once: this
// machine if arch is "", and else any CPU of that GOARCH.
func Target(arch string, portable bool) (abi.Platform, error) {
	platform := abi.Platform{Arch: abi.Arch(arch), Portable: portable}
	switch {
	case arch != "":
		platform.Portable = portable || platform.Arch.PointerSize() < 8 // guard pages take 8 GiB of addresses
	case portable:
		platform = Portable.Platform()
	default:
		platform = Choose(GuardPages).Platform()
	}
	if !compile.HasBackEnd(platform.Arch) {
		return platform, fmt.Errorf("cannot generate machine code for %q", platform.Arch)
	}
	return platform, nil
}
