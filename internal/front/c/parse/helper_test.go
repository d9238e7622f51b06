package parse_test

import (
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/diag"
	"github.com/honejit/hone/internal/front/c/parse"
	"github.com/honejit/hone/internal/front/c/preprocess"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/testenv"
)

// c23 starts a program that is in that dialect rather than gnu17.
const c23 = "/*23*/"

// parseText returns the unit, or nil, and each error and warning as "line:column: severity: message".
// It reads no files but the embedded headers, unless system is set.
func parseText(t testing.TB, text string, system bool) (*ast.Unit, []string) {
	t.Helper()
	cfg := preprocess.Config{Dialect: token.DefaultDialect, HasBuiltin: parse.HasBuiltin, HasAttribute: parse.HasAttribute}
	if strings.HasPrefix(text, c23) {
		cfg.Dialect.Year = 2023
	}
	if !system {
		cfg.Open = func(string) (fs.File, error) { return nil, fs.ErrNotExist }
	}
	pp := preprocess.New("test.c", text, cfg)
	unit := parse.Parse(pp, pp.Names, pp.Diags, parse.Options{Model: abi.CModelOf(abi.AMD64), Dialect: cfg.Dialect})
	var messages []string
	for _, d := range pp.Diags.Diagnostics() {
		if at := pp.Files.Position(d.Pos); d.Severity != diag.Note {
			messages = append(messages, fmt.Sprintf("%d:%d: %s: %s", at.Line, at.Column, d.Severity, d.Message))
		}
	}
	if unit != nil {
		if err := verify(unit); err != nil {
			t.Fatalf("malformed tree: %v\nfor %.2000s", err, text)
		}
	}
	return unit, messages
}

func mustParse(t testing.TB, text string) *ast.Unit {
	t.Helper()
	unit, messages := parseText(t, text, false)
	if unit == nil {
		t.Fatalf("refused: %s\nin %.2000s", strings.Join(messages, "\n"), text)
	}
	return unit
}

func objectNamed(t testing.TB, unit *ast.Unit, name string) *ast.Object {
	t.Helper()
	for _, o := range unit.Objects {
		if o.Name == name {
			return o
		}
	}
	t.Fatalf("no object is named %s", name)
	return nil
}

// findGCC returns a function that runs gcc for x86-64 on a text.
func findGCC(t testing.TB) func(text string, args ...string) ([]byte, error) {
	path := testenv.Tool(t, "x86_64-linux-gnu-gcc")
	return func(text string, args ...string) ([]byte, error) {
		cmd := exec.Command(path, append(args, "-w", "-std=gnu17", "-xc", "-")...)
		cmd.Stdin = strings.NewReader(text)
		return cmd.CombinedOutput()
	}
}
