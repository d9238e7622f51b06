package execute_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestPrograms runs our own programs. Each exits with 0, and prints what it prints when gcc builds it.
func TestPrograms(t *testing.T) {
	gcc := needToolchain(t)
	sources, err := filepath.Glob("testdata/programs/*.c")
	if err != nil || len(sources) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			args := append([]string{source}, directedOptions(readFile(t, source))...)
			want := gcc.output(t, args...)
			for _, level := range levels {
				if diff := cmp.Diff(want, compiler(hone).output(t, append(args, level)...)); diff != "" {
					t.Errorf("%s (-gcc +hone):\n%s", level, diff)
				}
			}
		})
	}
}
