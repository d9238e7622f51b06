// Package front chooses the front end for a file, for the tools that take any language.
package front

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/ir"
	"github.com/honejit/hone/internal/front/wasm/translate"
	"github.com/honejit/hone/internal/infile"
	"github.com/honejit/hone/internal/object/precompiled"
	"github.com/honejit/hone/internal/ssa"
)

// readers holds the front ends, by the extension of their files.
var readers = map[string]func(path string, source []byte, platform abi.Platform) (compile.Unit, error){
	".wasm": readWasm,
	".wat":  readWasm,
	".c":    readC,
	".i":    readC,
	".ir":   readIR,
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Open reads a file. One with an unknown extension is taken for WebAssembly.
func Open(path string, platform abi.Platform) (compile.Unit, error) {
	source, err := infile.Read(context.Background(), path)
	if err != nil {
		return nil, err
	}
	if precompiled.HasMagic(source) {
		return nil, errors.New("this file is precompiled; give the module that it was made from")
	}
	if read := readers[extension(path)]; read != nil {
		return read(path, source, platform)
	}
	return readWasm(path, source, platform)
}

// Find returns the path itself if it is not a folder, and else every file below it that has a front end.
func Find(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && readers[extension(name)] != nil {
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	if err == nil && files == nil {
		err = errors.New("this folder holds no file that hone compiles")
	}
	return files, err
}

func readIR(_ string, source []byte, platform abi.Platform) (compile.Unit, error) {
	return ir.ReadFor(string(source), ssa.IntOfSize(platform.Arch.PointerSize()))
}

// wasmUnit is a module that remembers its text, if it had one.
type wasmUnit struct {
	*translate.Unit
	source []byte
}

func readWasm(_ string, source []byte, platform abi.Platform) (compile.Unit, error) {
	unit, err := translate.Read(source, platform)
	return wasmUnit{unit, source}, err
}

// Locate makes the unit a [compile.Locator].
func (u wasmUnit) Locate(err error) error { return translate.Locate(u.source, err) }
