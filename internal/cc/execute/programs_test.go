package execute_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestPrograms runs our own programs. Each exits with 0, and prints what it prints when gcc builds it.
func TestPrograms(t *testing.T) { eachTarget(t, programs) }

func programs(t *testing.T, on target) {
	for _, source := range sourcesIn(t, "testdata/programs/*.c") {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			args := append([]string{source}, directedOptions(on.triple, readFile(t, source))...)
			want := on.gcc.output(t, args...)
			for _, level := range levels {
				if diff := cmp.Diff(want, on.hone.output(t, append(args, level)...)); diff != "" {
					t.Errorf("%s (-gcc +hone):\n%s", level, diff)
				}
			}
		})
	}
}
