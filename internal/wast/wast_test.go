package wast

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/wasm"
)

var configurations = []struct {
	name    string
	options wasm.Options
}{
	{"interpreter", wasm.Options{Interpreter: true, Verify: true}},
	{"O0", wasm.Options{Level: wasm.O0, Verify: true}},
	{"O2", wasm.Options{Verify: true}},
	{"default", wasm.Options{}},
	{"lazy", wasm.Options{Settings: []string{"tiers=false"}}},
	{"first-tier", wasm.Options{Verify: true, Settings: []string{"tiers.threshold=2147483647"}}},
	{"tiers-at-once", wasm.Options{Verify: true, Settings: []string{"tiers.threshold=0", "tiers.background=false"}}},
	{"portable-tiers-soon", wasm.Options{Portable: true, Verify: true, Settings: []string{"tiers.threshold=16", "tiers.background=false"}}},
	{"portable-O0", wasm.Options{Level: wasm.O0, Portable: true, Verify: true}},
	{"portable-O2", wasm.Options{Portable: true, Verify: true}},
	{"legalized-O0", wasm.Options{Level: wasm.O0, Verify: true, Settings: []string{"legalize.vectors=true", "legalize.operations=true"}}},
	{"legalized-O2", wasm.Options{Verify: true, Settings: []string{"legalize.vectors=true", "legalize.int64=true", "legalize.operations=true"}}},
}

func runEverywhere(t *testing.T, paths []string) {
	for _, configuration := range configurations {
		t.Run(configuration.name, func(t *testing.T) {
			for _, path := range paths {
				t.Run(strings.TrimSuffix(filepath.Base(path), ".wast"), func(t *testing.T) {
					t.Parallel()
					runFile(t, path, &configuration.options)
				})
			}
		})
	}
}

func runFile(t *testing.T, path string, options *wasm.Options) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), path, source, options)
	if err != nil {
		t.Fatal(err)
	}
	const shown = 5
	for _, failure := range report.Failures[:min(shown, len(report.Failures))] {
		t.Log(failure)
	}
	if len(report.Failures) > 0 || report.Passed == 0 {
		t.Errorf("%d passed, %d failed", report.Passed, len(report.Failures))
	}
}

// TestNativeCodeRuns keeps the other tests from passing on the interpreter alone.
func TestNativeCodeRuns(t *testing.T) {
	if engine.ChooseFor(false, false) == engine.Interpreter {
		testenv.Missing(t, "a way to run native code")
	}
}

func TestSpecification(t *testing.T) { runEverywhere(t, testenv.SpecScripts(t)) }

func TestOwnScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.wast")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	runEverywhere(t, paths)
}

func TestFalseAssertionsFail(t *testing.T) {
	const prelude = `(module (func (export "one") (result i32) i32.const 1) (func (export "trap") unreachable))` + "\n"
	for _, command := range []string{
		`(assert_return (invoke "one") (i32.const 2))`,
		`(assert_return (invoke "one") (i64.const 1))`,
		`(assert_return (invoke "one"))`,
		`(assert_return (invoke "one" (i32.const 0)) (i32.const 1))`,
		`(assert_return (get "one") (i32.const 1))`,
		`(assert_return (invoke $missing "one") (i32.const 1))`,
		`(assert_trap (invoke "one") "unreachable")`,
		`(assert_trap (invoke "trap") "integer overflow")`,
		`(assert_exhaustion (invoke "trap") "call stack exhausted")`,
		`(invoke "trap")`,
		`(register "m" $missing)`,
		`(module (func (result i32)))`,
		`(assert_invalid (module) "type mismatch")`,
		`(assert_invalid (module binary "") "type mismatch")`,
		`(assert_malformed (module quote "(func (result i32))") "unexpected token")`,
		`(assert_unlinkable (module) "unknown import")`,
		`(assert_unlinkable (module (import "a" "b" (func))) "incompatible import type")`,
		`(assert_trap (module) "unreachable")`,
	} {
		report, err := Run(t.Context(), "a.wast", []byte(prelude+command), &wasm.Options{Interpreter: true})
		if err != nil || report.Passed != 1 || len(report.Failures) != 1 || !strings.HasPrefix(report.Failures[0].Error(), "a.wast:2: ") {
			t.Errorf("%s: got %v, %v; want one failure on line 2", command, report, err)
		}
	}
}

func TestUnparsableScript(t *testing.T) {
	if _, err := Run(t.Context(), "a.wast", []byte("\n(assert_return"), nil); err == nil || !strings.HasPrefix(err.Error(), "a.wast:2:") {
		t.Errorf("got %v, want an error on line 2", err)
	}
}
