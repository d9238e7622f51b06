package engine

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/testenv"
)

// inChild reports whether this is a process of the test's own. If not, it runs
// the test in one, after a shell command that prepares it.
func inChild(t *testing.T, preparation string) bool {
	const marker = "HONE_TEST_CHILD"
	if os.Getenv(marker) != "" {
		return true
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	testenv.SkipIfEmulated(t)
	child := exec.CommandContext(ctx, "/bin/sh", "-c", preparation+` && exec "$0" "$@"`, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), marker+"=1")
	if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func expectNoGuardPages(t *testing.T) {
	if got, want := Choose(GuardPages), Choose(Portable); got != want {
		t.Errorf("the mode is %v, want %v", got, want)
	}
	TestSpinningGuestsYield(t)
	TestContextEndsCall(t)
	TestEndlessRecursion(t)
	TestReentry(t)
}

func TestWithoutAsyncPreemption(t *testing.T) {
	if inChild(t, "export GODEBUG=gctrace=0,asyncpreemptoff=1") {
		expectNoGuardPages(t)
	}
}

func TestUnderAddressSpaceCap(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector needs more address space")
	}
	if !inChild(t, "ulimit -v 4000000") {
		return
	}
	expectNoGuardPages(t)

	memory, err := native.NewMemory(0, 1<<32, false)
	check(t, err)
	defer memory.Free()
	size := uint64(0)
	for memory.Grow(size+64<<20) == nil {
		size += 64 << 20
	}
	if size < 1<<30 || size == 1<<32 {
		t.Errorf("a memory grew to %d bytes", size)
	}
	runtime.KeepAlive(make([]byte, 64<<20)) // Go still has room
}

func TestBaselineCPU(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("concerns amd64")
	}
	if inChild(t, "export GODEBUG=cpu.avx2=off,cpu.avx=off") {
		if features := Portable.Platform().Features; features&abi.X86V3 != 0 {
			t.Errorf("the features are %#x", features)
		}
		TestSpinningGuestsYield(t)
	}
}

func TestBelowBaselineCPU(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("concerns amd64")
	}
	if inChild(t, "export GODEBUG=cpu.sse42=off") && Choose(GuardPages) != Interpreter {
		t.Error("machine code was chosen")
	}
}

func TestPackageSignalLeavesGuestsPreemptible(t *testing.T) {
	g := variants[0].load(t)
	if !inChild(t, "true") {
		return
	}
	listener := make(chan os.Signal, 1)
	for _, meddle := range []func(){
		func() { signal.Notify(listener) },
		func() { signal.Reset() },
		func() {
			signal.Ignore()
			// Go's requests to preempt these are lost, and it waits for them to arrive.
			stop := spinEverywhere(t, variant{mode: Interpreter}.load(t))
			runtime.GC()
			stop()
		},
		func() {
			signal.Ignore()
			signal.Notify(listener)
			native.CheckHandlers()
		},
	} {
		meddle()
		stop := spinEverywhere(t, g)
		runtime.GC()
		stop()
	}
}
