// Package headers holds the C headers that belong to the compiler rather than
// to the C library, and the macros that are predefined for each target.
package headers

import (
	"embed"

	"github.com/honejit/hone/internal/abi"
)

// Dir stands for the embedded headers in search paths and in diagnostics.
const Dir = "<hone>"

// GNUVersion is the version of gcc that hone identifies as.
const GNUVersion = "12.2.0"

// The folder include has the headers of all targets, and one that is named after a CPU has its own.
//
//go:embed include x86_64 predefined
var files embed.FS

func read(path string) (string, bool) {
	text, err := files.ReadFile(path)
	return string(text), err == nil
}

// Read returns the header of that name, if there is one.
func Read(arch abi.Arch, name string) (string, bool) {
	if text, ok := read("include/" + name); ok {
		return text, true
	}
	return read(CPU(arch) + "/" + name)
}

// Predefined returns the #define directives that describe the compiler and a target.
func Predefined(arch abi.Arch) string {
	common, _ := read("predefined/linux.h") // both are embedded
	own, _ := read("predefined/" + CPU(arch) + ".h")
	return common + own
}

// CPU returns the GNU name of arch. The zero Arch means AMD64.
func CPU(arch abi.Arch) string {
	if arch == abi.ARM64 {
		return "aarch64"
	}
	return "x86_64"
}

// Triple returns the GNU name of Linux on arch.
func Triple(arch abi.Arch) string { return CPU(arch) + "-linux-gnu" }
