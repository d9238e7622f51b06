package wasi_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/honejit/hone/wasm"
)

// A mapping shows what is later written to its file, so code that runs from one must not be a guest's to change.
func TestGuestCannotAlterLoadedCode(t *testing.T) {
	const etxtbsy, answer = 74, 0x1234_5678
	if runtime.GOOS != "linux" {
		t.Skip("only Linux maps precompiled files")
	}
	g, dir := inFolder(t)
	file, err := wasm.Precompile(t.Context(), []byte(`(func (export "f") (result i32) (i32.const 0x12345678))`), "", nil)
	if err != nil {
		t.Skip(err) // there is no back end
	}
	path := filepath.Join(dir, "f.hone")
	check(t, os.WriteFile(path, file, 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "other.hone"), file, 0o666))
	module, err := wasm.LoadPrecompiledFile(t.Context(), path, nil)
	check(t, err)
	instance, err := module.Instantiate(t.Context(), nil)
	check(t, err)
	f, err := wasm.Func0[int32](instance, "f")
	check(t, err)

	g.expect(ok, "path_link", mount, 0, "f.hone", mount, "hard")
	g.expect(ok, "path_symlink", "f.hone", mount, "soft")
	for _, path := range []string{"f.hone", "hard", "soft"} {
		for _, way := range [][3]int{{0, canWrite, 0}, {create, canWrite, appending}, {truncate, canRead, 0}} {
			g.expect(etxtbsy, "path_open", mount, 1, path, way[0], way[1], 0, way[2], out)
		}
		g.open(path, 0, canRead, 0)
	}
	g.open("other.hone", truncate, canWrite, 0)
	if got, err := f(t.Context()); got != answer || err != nil || !bytes.Equal([]byte(contents(t, path)), file) {
		t.Errorf("the file has changed, or its function gives %#x, %v", got, err)
	}
}
