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
			flags := directedOptions(on.triple, readFile(t, source))
			want, text := on.gcc.output(t, append([]string{source}, flags...)...), on.hone.with(flags...).assembly(t, "-O2", source)
			for way, args := range map[string][]string{"-O0": {source}, "-O2": {"-O2", source}, "-S": {text}} {
				if diff := cmp.Diff(want, on.hone.output(t, append(args, flags...)...)); diff != "" {
					t.Errorf("%s (-gcc +hone):\n%s", way, diff)
				}
			}
		})
	}
}
