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

var (
	//go:embed include
	include embed.FS
	//go:embed predefined/linux.h
	linux string
	//go:embed predefined/x86_64.h
	x86 string
)

// Read returns the header of that name, if there is one.
func Read(name string) (string, bool) {
	text, err := include.ReadFile("include/" + name)
	return string(text), err == nil
}

// Predefined returns the #define directives that describe the compiler and a target.
func Predefined(arch abi.Arch) string {
	if arch == abi.AMD64 {
		return linux + x86
	}
	return linux
}

// Triple returns the GNU name of Linux on arch. The zero Arch means AMD64.
func Triple(arch abi.Arch) string {
	if arch == abi.ARM64 {
		return "aarch64-linux-gnu"
	}
	return "x86_64-linux-gnu"
}
