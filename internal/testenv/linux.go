package testenv

import (
	"context"
	"debug/elf"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// EachCTarget runs a subtest for each target of the C compiler, given its GNU triple.
// Debian names a target's gcc after that, whether it is native or not.
func EachCTarget(t *testing.T, test func(t *testing.T, triple string)) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs x86-64 Linux")
	}
	for _, triple := range []string{"x86_64-linux-gnu", "aarch64-linux-gnu"} {
		cpu, _, _ := strings.Cut(triple, "-")
		t.Run(cpu, func(t *testing.T) { test(t, triple) })
	}
}

// Emulator returns the start of the command line that runs a Linux program, or nil if it needs no emulator.
func Emulator(t testing.TB, program string) []string {
	t.Helper()
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	if err := file.Close(); err != nil || file.Machine != elf.EM_AARCH64 {
		return nil
	}
	return []string{Tool(t, "qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu"}
}

// Command returns the command that runs a program for any of the C compiler's targets.
func Command(ctx context.Context, t testing.TB, program string) *exec.Cmd {
	t.Helper()
	line := append(Emulator(t, program), program)
	return exec.CommandContext(ctx, line[0], line[1:]...)
}
