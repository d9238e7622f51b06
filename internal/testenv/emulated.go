package testenv

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// SkipIfEmulated skips a test that is running on an emulator of user programs, which the system cannot start by themselves.
func SkipIfEmulated(t testing.TB) {
	t.Helper()
	if err := exec.CommandContext(t.Context(), os.Args[0], "-test.list=^$").Run(); errors.Is(err, syscall.ENOEXEC) {
		t.Skip("the tests are running on an emulator")
	}
}
