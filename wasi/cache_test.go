package wasi_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/honejit/hone/wasm"
)

// Under root, only hone's own check stands in the way.
func TestGuestCannotAlterTheCache(t *testing.T) {
	const eacces = 2
	g, dir := inFolder(t)
	cache, source := wasm.Cache{Dir: filepath.Join(dir, "cache")}, []byte(`(module (func (export "f")))`)
	_, err := cache.Compile(t.Context(), source, nil)
	check(t, err)
	entries, _ := filepath.Glob(filepath.Join(cache.Dir, "*.code"))
	if len(entries) != 1 {
		t.Skip("there is no cache here")
	}
	entry, before := "cache/"+filepath.Base(entries[0]), contents(t, entries[0])

	g.expect(ok, "path_link", mount, 0, entry, mount, "hard")
	g.expect(ok, "path_symlink", entry, mount, "soft")
	for _, path := range []string{entry, "hard", "soft"} {
		for _, way := range [][3]int{{0, canWrite, 0}, {create, canWrite, appending}, {truncate, canWrite, 0}, {truncate, canRead, 0}} {
			g.expect(eacces, "path_open", mount, 1, path, way[0], way[1], 0, way[2], out)
		}
		g.expect(einval, "fd_filestat_set_size", g.open(path, 0, canRead, 0), 1)
	}
	if contents(t, entries[0]) != before || cache.Load(source, nil) == nil {
		t.Fatal("the entry has changed")
	}

	// The guest can put a file of its own in the entry's place, but that is not taken for one.
	check(t, os.WriteFile(filepath.Join(dir, "copy"), []byte(before), 0o666))
	g.expect(ok, "path_rename", mount, "copy", mount, entry)
	if cache.Load(source, nil) != nil {
		t.Error("a file that the guest can write was loaded")
	}
}
