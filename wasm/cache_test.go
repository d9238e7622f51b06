package wasm_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/honejit/hone/wasm"
)

func TestCache(t *testing.T) {
	cache := wasm.Cache{Dir: filepath.Join(t.TempDir(), "cache")}
	fill := func(source string) (entries []string) {
		t.Helper()
		m, err := cache.Compile(t.Context(), []byte(source), nil)
		if err != nil || len(m.Exports()) != 1 {
			t.Fatal(m, err)
		}
		if entries, _ = filepath.Glob(filepath.Join(cache.Dir, "*.code")); entries == nil {
			t.Skip("there is no cache here")
		}
		return entries
	}
	const first, second = `(module (func (export "a")))`, `(module (func (export "b")))`
	check := func(when string, options *wasm.Options, want bool) {
		t.Helper()
		if got := cache.Load([]byte(first), options) != nil; got != want {
			t.Errorf("%s: found it: %v, want %v", when, got, want)
		}
	}
	check("at first", nil, false)
	entry := fill(first)[0]
	check("once stored", nil, true)
	for _, options := range []*wasm.Options{{Level: wasm.O0}, {Settings: []string{"fold=false"}}, {Profile: new(wasm.Profile)}, {Verify: true}} {
		check("with other options", options, false)
	}

	for _, other := range fill(second) {
		if other != entry && os.Rename(other, entry) != nil {
			t.Fatal("cannot rename", other)
		}
	}
	check("with another module under its name", nil, false)
	fill(first)
	if err := errors.Join(os.Chmod(entry, 0o700), os.Truncate(entry, 200), os.Chmod(entry, 0o500)); err != nil {
		t.Fatal(err)
	}
	check("cut short", nil, false)
	fill(first)
	check("rebuilt", nil, true)

	if _, err := (wasm.Cache{Dir: filepath.Join(entry, "below a file")}).Compile(t.Context(), []byte(first), nil); err != nil {
		t.Errorf("without a folder: %v", err)
	}
}
