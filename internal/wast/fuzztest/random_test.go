// Package fuzztest runs Binaryen's random modules on each of hone's modes and on V8.
//
// HONE_RANDOM_MODULES and HONE_FIRST_SEED choose the modules, HONE_MODULE_GENERATOR
// names another wasm-opt than the one on PATH, and "go test -artifacts" keeps the files.
package fuzztest

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/wasm"
)

var nativeModes = map[string]wasm.Options{
	"O2":          {Verify: true},
	"portable O2": {Portable: true, Verify: true},
	"O0":          {Level: wasm.O0, Verify: true},
}

func TestRandomModules(t *testing.T) {
	generator := testenv.Tool(t, cmp.Or(os.Getenv("HONE_MODULE_GENERATOR"), "wasm-opt"))
	first, count := testenv.Count(t, "HONE_FIRST_SEED", 0), testenv.Count(t, "HONE_RANDOM_MODULES", 40)
	node, root := testenv.Tool(t, "node"), t.ArtifactDir()
	var folders []string
	for seed := first; seed < first+count; seed++ {
		folder := filepath.Join(root, strconv.Itoa(seed))
		generate(t, generator, folder, uint64(seed))
		folders = append(folders, folder)
	}
	execute(t, node, append([]string{"testdata/v8.mjs"}, folders...)...)

	var returns int
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			want := transcribe(t, folder, wasm.Options{Interpreter: true, Verify: true})
			returns += strings.Count(want, "returned\n")
			compare(t, "V8", inV8Words.Replace(want), string(read(t, folder, "v8.txt")))
			for name, options := range nativeModes {
				compare(t, name, want, transcribe(t, folder, options))
			}
		})
	}
	t.Logf("%d calls returned", returns)
	if returns == 0 {
		t.Error("the modules did nothing but trap")
	}
}

// inV8Words merges the traps that V8 does not tell apart.
var inV8Words = strings.NewReplacer(
	wasm.TrapInvalidConversion.Error(), wasm.TrapIntegerOverflow.Error(),
	wasm.TrapUndefinedElement.Error(), wasm.TrapTableBounds.Error(),
	wasm.TrapNullElement.Error(), wasm.TrapSignatureMismatch.Error(),
)

func compare(t *testing.T, engine, want, got string) {
	t.Helper()
	if got != want {
		t.Errorf("-interpreter +%s:\n%.2000s", engine, gocmp.Diff(want, got))
	}
}

// generate fills a new folder with a random module and its harness.
func generate(t *testing.T, generator, folder string, seed uint64) {
	must(t, os.Mkdir(folder, 0o777))
	random := rand.New(rand.NewPCG(seed, 0))
	var noise []byte
	for range 256 << random.IntN(6) {
		noise = binary.LittleEndian.AppendUint64(noise, random.Uint64())
	}
	input, output := filepath.Join(folder, "noise"), filepath.Join(folder, "subject.wasm")
	must(t, os.WriteFile(input, noise, 0o666))
	args := []string{
		"--translate-to-fuzz", input, "--initial-fuzz", "testdata/initial.wat", "-o", output,
		"--mvp-features", "--enable-sign-ext", "--enable-mutable-globals", "--enable-nontrapping-float-to-int",
		"--enable-simd", "--enable-bulk-memory", "--enable-multivalue",
		"--denan", // the bits of a computed NaN may differ between engines
	}
	if seed%2 == 0 { // fewer traps let calls go deeper
		args = append(args, "--no-fuzz-oob")
	}
	compile := func(features ...string) (*wasm.Module, error) {
		execute(t, generator, append(args, features...)...)
		return wasm.Compile(t.Context(), read(t, folder, "subject.wasm"), &wasm.Options{Interpreter: true})
	}
	subject, err := compile("--enable-reference-types")
	if err != nil && strings.Contains(err.Error(), "not in WebAssembly 2.0") {
		// Binaryen counts some later instructions, such as ref.as_non_null, among reference types.
		t.Logf("seed %d goes without reference types: %v", seed, err)
		subject, err = compile()
	}
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	writeHarness(t, folder, subject, random)
	must(t, subject.Close())
}

func execute(t *testing.T, program string, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func read(t *testing.T, folder, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
