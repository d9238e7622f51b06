package engine

import (
	"fmt"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
)

// Target returns what to compile for when the code need not run at once: this
// machine if name is "", and else what [abi.ParseTarget] makes of it.
func Target(name string, portable bool) (platform abi.Platform, err error) {
	switch {
	case name != "":
		platform, err = abi.ParseTarget(name)
		platform.Portable = platform.Portable || portable
	case portable:
		platform = Portable.Platform()
	default:
		platform = Choose(GuardPages).Platform()
	}
	if err == nil && !compile.HasBackEnd(platform.Arch) {
		err = fmt.Errorf("cannot generate machine code for %q; the targets are amd64, arm64, riscv64, loong64 and arm", platform.Arch)
	}
	return platform, err
}
