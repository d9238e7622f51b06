package execute_test

import (
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/honejit/hone/internal/testenv"
)

// TestCsmith compares random programs with gcc. HONE_CSMITH_PROGRAMS says how
// many, and HONE_CSMITH_SEED where their seeds start.
func TestCsmith(t *testing.T) { eachTarget(t, randomPrograms) }

func randomPrograms(t *testing.T, on target) {
	gcc, csmith := on.gcc, testenv.Tool(t, "csmith")
	first := testenv.Count(t, "HONE_CSMITH_SEED", 1)
	for i := range testenv.Count(t, "HONE_CSMITH_PROGRAMS", 6) {
		seed := strconv.Itoa(first + i)
		t.Run(seed, func(t *testing.T) {
			t.Parallel()
			generate := exec.CommandContext(t.Context(), csmith, "--seed", seed, "--max-funcs", "4", "--max-block-depth", "4", "--no-argc")
			generate.Dir = t.TempDir() // it leaves a file behind
			text, err := generate.Output()
			if err != nil {
				t.Fatal(err)
			}
			source, headers := writeSource(t, string(text)), "-I/usr/include/csmith"
			reference, err := gcc.link(t, source, headers)
			if err != nil {
				t.Fatal(err)
			}
			want, err := run(t, reference, time.Second)
			if err != nil {
				t.Skipf("gcc's program does not end in time: %v", err)
			}
			for _, level := range levels {
				// Some programs pun types through pointers into a union, which changes gcc's result too once it optimizes.
				if got := on.hone.output(t, source, headers, level); got != want && got != gcc.output(t, source, headers, level) {
					t.Errorf("%s: got %q, want %q", level, got, want)
				}
			}
		})
	}
}
