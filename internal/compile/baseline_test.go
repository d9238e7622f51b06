package compile_test

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/testenv"
)

// TestOldestCPU runs random programs on an emulated x86-64-v2 CPU, which has no AVX, BMI or LZCNT.
func TestOldestCPU(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || raceIsOn() {
		t.Skip("the emulator cannot run this binary")
	}
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "qemu-x86_64"), "-cpu", "Nehalem",
		os.Args[0], "-test.v", "-test.run=^TestRandomPrograms$")
	command.Env = append(os.Environ(), "HONE_RANDOM_PROGRAMS=30")
	output, err := command.CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("--- PASS: TestRandomPrograms ")) {
		t.Errorf("%v\n%s", err, output)
	}
}

func raceIsOn() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
