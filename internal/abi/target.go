package abi

import (
	"fmt"
	"slices"
	"strings"
)

type extension struct {
	arch     Arch
	name     string
	features Features
}

var extensions = [...]extension{{AMD64, "v3", X86V3}, {RISCV64, "zba", Zba}, {RISCV64, "zbb", Zbb}, {ARM, "idiv", ARMDivide}}

// ParseTarget reads an instruction set and the extensions that code may use, as in
// "riscv64+zba+zbb". The platform is portable if no system has guard pages for that CPU.
func ParseTarget(target string) (Platform, error) {
	names := strings.Split(target, "+")
	arch := Arch(names[0])
	platform := Platform{Arch: arch, Portable: arch != AMD64 && arch != ARM64}
	for _, name := range names[1:] {
		i := slices.IndexFunc(extensions[:], func(e extension) bool { return e.arch == arch && e.name == name })
		if i < 0 {
			return Platform{}, fmt.Errorf("%s has no extension %q; there are %s", arch, name, listExtensions())
		}
		platform.Features |= extensions[i].features
	}
	return platform, nil
}

func listExtensions() string {
	var names []string
	for _, e := range extensions {
		names = append(names, string(e.arch)+"+"+e.name)
	}
	return strings.Join(names, ", ")
}
