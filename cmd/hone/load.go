package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/honejit/hone/internal/infile"
	"github.com/honejit/hone/wasm"
)

var errDisguised = errors.New("this is precompiled native code, though its name says WebAssembly; if you trust it, rename it to end in .hone")

// load compiles a module, or maps it if its contents say that it is precompiled.
// A name that promises WebAssembly promises the sandbox, so it never runs as native code.
func (c *runCommand) load(ctx context.Context, options *wasm.Options) (*wasm.Module, error) {
	path := c.Command[0]
	if c.WriteProfile != "" {
		return loadCounting(ctx, path, options)
	}
	extension := strings.ToLower(filepath.Ext(path))
	mayBeNative := extension != ".wasm" && extension != ".wat"
	if mayBeNative && isPrecompiledFile(path) {
		return wasm.LoadPrecompiledFile(ctx, path, options)
	}
	source, err := infile.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	switch {
	case !wasm.IsPrecompiled(source):
		return c.compile(ctx, source, options)
	case mayBeNative:
		return wasm.LoadPrecompiled(ctx, source, options)
	}
	return nil, errDisguised
}

// isPrecompiledFile looks only at regular files: a pipe can be neither read twice nor mapped.
func isPrecompiledFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	header := make([]byte, 16)
	_, err = io.ReadFull(file, header)
	return err == nil && wasm.IsPrecompiled(header)
}
