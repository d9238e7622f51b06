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
			for way, args := range map[string][]string{"-O0": args, "-O2": append([]string{"-O2"}, args...), "-S": {on.hone.with("-O2").assembly(t, args...)}} {
				if diff := cmp.Diff(want, on.hone.output(t, args...)); diff != "" {
					t.Errorf("%s (-gcc +hone):\n%s", way, diff)
				}
			}
		})
	}
}
