package wasm_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/honejit/hone/wasm"
)

func TestErrorsAreTheSameInEveryMode(t *testing.T) {
	inEveryMode(t, func(e env) {
		for source, want := range map[string]string{
			"(func)\n(func $bad (result i32))\n(func (drop))": "2:",
			"(func\n  i32.frobnicate)":                        "2:3",
			"(memory 2 1)":                                    "minimum",
			"\x00asm\x02\x00\x00\x00":                         "version",
			"":                                                "malformed",
		} {
			if _, err := wasm.Compile(e.Context(), []byte(source), e.options); err == nil || !strings.Contains(err.Error(), want) {
				e.Errorf("%q: got error %v, want one with %q", source, err, want)
			}
		}
	})
}

func TestBadOptions(t *testing.T) {
	for _, options := range []wasm.Options{{Level: 9}, {Workers: -1}, {Settings: []string{"no-such-knob=1"}}} {
		if _, err := wasm.Compile(t.Context(), []byte("(module)"), &options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

func TestImportsAndExports(t *testing.T) {
	module := env{t, nil}.compile(`(import "a" "t" (table 1 2 funcref)) (import "a" "g" (global (mut f64)))
		(memory (export "m") 3) (func (export "f") (param v128))`)
	const want = "[{a t table 1 2 funcref} {a g global (mut f64)}] [{m memory 3} {f func [v128] -> []}]"
	if got := fmt.Sprint(module.Imports(), module.Exports()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPrecompiled(t *testing.T) {
	if (env{t, nil}).compile("(module)").Interpreted() {
		t.Skip("there is no back end here")
	}
	source := []byte(`(memory 1) (data (i32.const 0) "\07") (func $read (export "f") (param i32) (result i32) (i32.load (local.get 0)))`)
	file := must(wasm.Precompile(t.Context(), source, "", nil))
	path := filepath.Join(t.TempDir(), "é b.hone")
	env{t, nil}.ok(os.WriteFile(path, file, 0o600))
	inEveryMode(t, func(e env) {
		scribbled := bytes.Clone(file)
		modules := []*wasm.Module{
			must(wasm.LoadPrecompiled(e.Context(), scribbled, e.options)),
			must(wasm.LoadPrecompiledFile(e.Context(), path, e.options)),
			must(wasm.LoadPrecompiled(e.Context(), must(wasm.Precompile(e.Context(), source, runtime.GOARCH, &wasm.Options{Portable: true})), e.options)),
		}
		clear(scribbled)
		runtime.GC()
		for _, module := range modules {
			instance := e.start(module)
			e.returns(7, instance, "f", 0)
			if _, err := e.call(instance, "f", -1); err == nil || !strings.HasSuffix(err.Error(), "in read") {
				e.Errorf("got %v, want a trap in read", err)
			}
		}
		_, err := wasm.Compile(e.Context(), file, e.options)
		e.is(err, wasm.ErrPrecompiled)
	})
	for _, bad := range [][]byte{source, file[:len(file)-1]} {
		if _, err := wasm.LoadPrecompiled(t.Context(), bad, nil); err == nil {
			t.Errorf("loaded %d bytes that are no precompiled file", len(bad))
		}
	}
	if _, err := wasm.Precompile(t.Context(), source, "vax", nil); err == nil {
		t.Error("precompiled for an unknown CPU")
	}
}
