package cc_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/honejit/hone/internal/cc"
	"github.com/honejit/hone/internal/testenv"
)

// TestRandomSignaturesAgreeWithGCC has each compiler call the other. HONE_SIGNATURES says how many functions to try.
func TestRandomSignaturesAgreeWithGCC(t *testing.T) {
	const batch = 100
	testenv.EachCTarget(t, func(t *testing.T, triple string) {
		count := testenv.Count(t, "HONE_SIGNATURES", batch)
		for first := 0; first < count; first += batch {
			t.Run(fmt.Sprint(first), func(t *testing.T) {
				crossCall(t, triple, randomSignatures(first, min(batch, count-first)))
			})
		}
	})
}

func crossCall(t *testing.T, triple, text string) {
	gcc, dir := testenv.Tool(t, triple+"-gcc"), t.TempDir()
	source, ours, theirs, program := filepath.Join(dir, "both.c"), filepath.Join(dir, "ours.o"), filepath.Join(dir, "theirs.o"), filepath.Join(dir, "program")
	if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for ourSide, theirSide := range map[string]string{"-DCALLER": "-DCALLEE", "-DCALLEE": "-DCALLER"} {
		quietly := func(doing, name string, args ...string) {
			if output, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput(); err != nil || len(output) > 0 {
				t.Fatalf("%s, with %s for hone: %v\n%.2000s", doing, ourSide, err, output)
			}
		}
		quietly("compiling", gcc, "-w", "-Wno-psabi", "-Wno-packed-bitfield-compat", theirSide, "-c", source, "-o", theirs)
		for _, level := range []string{"-O0", "-O2"} {
			driver := cc.Driver{Stdout: t.Output(), Stderr: t.Output()}
			if err := driver.Run(t.Context(), []string{"--target=" + triple, "--verify", "-w", level, ourSide, "-c", source, "-o", ours}); err != nil {
				t.Fatal(err)
			}
			quietly("linking", gcc, ours, theirs, "-o", program)
			line := append(testenv.Emulator(t, program), program)
			quietly("running "+level, line[0], line[1:]...)
		}
	}
}
