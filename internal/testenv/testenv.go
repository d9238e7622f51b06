// Package testenv finds the outside suites and tools that some tests use as
// oracles. A missing one skips the test, or fails it if HONE_REQUIRE_ORACLES
// is set, so that CI cannot pass by skipping.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Missing ends a test that cannot run without the thing described.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("HONE_REQUIRE_ORACLES") != "" {
		t.Fatalf("missing %s", what)
	}
	t.Skipf("missing %s", what)
}

// Tool returns the path of a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Pipe runs a program on PATH with some input, and returns its output.
func Pipe(t testing.TB, input, name string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), Tool(t, name), args...)
	command.Stdin, command.Stderr = strings.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.4000s", name, err, &complaints)
	}
	return string(output)
}

// SpecScripts returns the paths of the WebAssembly 2.0 test suite's scripts,
// from the folder that HONE_SPEC_DIR names.
func SpecScripts(t testing.TB) []string {
	t.Helper()
	return suite(t, "the WebAssembly test suite", "HONE_SPEC_DIR", "*.wast")
}

// TortureTests returns the paths of the top-level tests of gcc.c-torture/execute,
// from the folder that HONE_TORTURE_DIR names.
func TortureTests(t testing.TB) []string {
	t.Helper()
	return suite(t, "gcc.c-torture/execute", "HONE_TORTURE_DIR", "*.c")
}

func suite(t testing.TB, what, variable, pattern string) []string {
	t.Helper()
	dir := os.Getenv(variable)
	files, err := filepath.Glob(filepath.Join(dir, pattern))
	if dir == "" || err != nil || len(files) == 0 {
		Missing(t, what+": set "+variable)
	}
	return files
}

// Count returns how many random cases a test should try: the number in the
// named environment variable, or else usual.
func Count(t testing.TB, variable string, usual int) int {
	t.Helper()
	text := os.Getenv(variable)
	if text == "" {
		return usual
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	return n
}
