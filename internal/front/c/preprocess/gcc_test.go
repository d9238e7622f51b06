package preprocess

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/headers"
	"github.com/honejit/hone/internal/testenv"
)

// gcc runs gcc's preprocessor on source.
func gcc(t *testing.T, source string, flags ...string) string {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs gcc for x86-64 Linux")
	}
	command := exec.Command(testenv.Tool(t, "gcc"), append(flags, "-w", "-E", "-P", "-")...)
	command.Stdin, command.Stderr = strings.NewReader(source), os.Stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("gcc: %v on:\n%s", err, source)
	}
	return string(out)
}

func checkSameTokens(t *testing.T, name, ours, theirs string) {
	t.Helper()
	got, want := spellings(ours), spellings(theirs)
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	if !slices.Equal(got, want) {
		from := max(i-10, 0)
		t.Errorf("%s: got %q, gcc has %q", name, got[from:min(i+10, len(got))], want[from:min(i+10, len(want))])
	}
}

func TestExpansionsAgreeWithGCC(t *testing.T) {
	for _, c := range expansions {
		if !strings.Contains(c.source, `\u`) { // gcc writes such names with escapes.
			checkSameTokens(t, c.source, c.want, gcc(t, c.source))
		}
	}
}

// TestLibraryAgreesWithGCC gives both preprocessors the same predefined macros and headers.
func TestLibraryAgreesWithGCC(t *testing.T) {
	source := "#define _GNU_SOURCE\n"
	for name := range strings.FieldsSeq("assert ctype errno fcntl inttypes math pthread signal stdio stdlib string sys/socket sys/wait tgmath unistd wchar") {
		source += "#include <" + name + ".h>\n"
	}
	source += "pow(sin(x), 2) WEXITSTATUS(s) isalpha(c) INT64_C(1) PTHREAD_MUTEX_INITIALIZER CPU_SET(1, s)\n"
	own, err := filepath.Abs("../headers/include")
	if err != nil {
		t.Fatal(err)
	}
	predefined := filepath.Join(t.TempDir(), "predefined.h")
	if err := os.WriteFile(predefined, []byte(New("", "", Config{}).predefined()), 0o666); err != nil {
		t.Fatal(err)
	}
	want := gcc(t, source, "-undef", "-imacros", predefined, "-isystem", own)
	yes := func(string) bool { return true }
	p := New("<stdin>", source, Config{HasAttribute: yes, HasBuiltin: yes})
	checkSameTokens(t, "headers", string(p.Text(Format{NoMarkers: true})), want)
}

func TestPredefinedAgreeWithGCC(t *testing.T) {
	for _, arch := range []abi.Arch{abi.AMD64, abi.ARM64} {
		t.Run(string(arch), func(t *testing.T) { checkPredefined(t, arch) })
	}
}

func checkPredefined(t *testing.T, arch abi.Arch) {
	theirs := map[string]string{}
	for line := range strings.Lines(testenv.Pipe(t, "", headers.Triple(arch)+"-gcc", "-E", "-dM", "-std=gnu17", "-")) {
		theirs[strings.Fields(line)[1]] = line
	}
	p := New("", "", Config{Arch: arch})
	p.Skip()
	for line := range strings.Lines(string(p.Macros())) {
		name := strings.Fields(line)[1]
		versioned := strings.HasPrefix(name, "__GNUC_") || name == "__VERSION__" || strings.Contains(name, "IEC_60559") || strings.Contains(name, "NORM_MAX")
		if want, ok := theirs[name]; ok && !versioned && line != want {
			t.Errorf("got %q, gcc has %q", line, want)
		}
	}
}

func BenchmarkLibraryHeaders(b *testing.B) {
	for b.Loop() {
		New("main.c", "#include <stdio.h>\n#include <stdlib.h>\n#include <math.h>\n", Config{}).Skip()
	}
}
