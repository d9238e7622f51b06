package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/wasm"
)

var errDisguised = errors.New("this is precompiled native code, though its name says WebAssembly; if you trust it, rename it to end in .hone")

// load compiles a module, or maps it if its contents say that it is precompiled.
// A name that promises WebAssembly promises the sandbox, so it never runs as native code.
func load(ctx context.Context, path string, options *wasm.Options) (*wasm.Module, error) {
	extension := strings.ToLower(filepath.Ext(path))
	mayBeNative := extension != ".wasm" && extension != ".wat"
	if mayBeNative && isPrecompiledFile(path) {
		return wasm.LoadPrecompiledFile(ctx, path, options)
	}
	source, err := readInput(ctx, path)
	if err != nil {
		return nil, err
	}
	switch {
	case !wasm.IsPrecompiled(source):
		return wasm.Compile(ctx, source, options)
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

// maxStream is the most that is read from a pipe or device, which may never end.
const maxStream = 512 << 20

var errLongStream = errors.New("more than 512 MiB, which is the limit for a pipe or device")

// readInput reads a file. A pipe may stall, so it is read in the background until ctx ends.
func readInput(ctx context.Context, path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if info.Size() > module.MaxModuleSize {
			return nil, fmt.Errorf("%d bytes, and the limit is %d", info.Size(), module.MaxModuleSize)
		}
		return os.ReadFile(path)
	}
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = readStream(path)
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readStream(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxStream+1))
	if len(data) > maxStream {
		return nil, errLongStream
	}
	return data, err
}
