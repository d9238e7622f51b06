// Package asmtest has what the tests of the back ends share: LLVM's assembler as
// the oracle of encodings, and listings of written and of random functions.
package asmtest

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/testenv"
)

// Assembler is the arguments that tell llvm-mc its target.
type Assembler []string

// Check has LLVM assemble the text of some lines, and compares with their bytes.
func (a Assembler) Check(t *testing.T, lines []codegen.Line) {
	t.Helper()
	var source strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&source, line.Text)
	}
	object := testenv.Pipe(t, source.String(), "llvm-mc-19", append([]string{"-filetype=obj"}, a...)...)
	code := []byte(testenv.Pipe(t, object, "llvm-objcopy-19", "-O", "binary", "-j", ".text", "-", "-"))
	failures := 0
	for _, line := range lines {
		n := min(len(line.Bytes), len(code))
		if !bytes.Equal(line.Bytes, code[:n]) {
			t.Errorf("%s is % x, want % x", line.Text, line.Bytes, code[:n])
			if failures++; failures == 20 {
				t.FailNow()
			}
		}
		code = code[n:]
	}
	if len(code) > 0 {
		t.Errorf("LLVM made %d more bytes", len(code))
	}
	t.Logf("compared %d lines", len(lines))
}

var label = regexp.MustCompile(`\.L\d+`)

// RefersOutside reports whether a line names a label or a symbol, and so cannot be assembled alone.
func RefersOutside(line codegen.Line) bool {
	return strings.Contains(line.Text, `"`) || label.MatchString(line.Text)
}

// Shape returns a function's instructions up to its first plain return, with L for each
// label, and of each match of allocated only the first group.
func Shape(lines []codegen.Line, allocated *regexp.Regexp) string {
	var texts []string
	for _, line := range lines {
		if line.Text == "ret" || line.Text == "bx lr" {
			break
		}
		if line.Kind == codegen.InstLine {
			texts = append(texts, label.ReplaceAllString(allocated.ReplaceAllString(line.Text, "$1"), "L"))
		}
	}
	return strings.Join(texts, "; ")
}
