package main

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/infile"
	"github.com/honejit/hone/internal/outfile"
	"github.com/honejit/hone/wasm"
)

// readProfile gives the contents of a profile's file to a parser. It returns nil if there is no path.
func readProfile[P any](path string, parse func([]byte) (*P, error)) (*P, error) {
	if path == "" {
		return nil, nil
	}
	data, err := infile.Read(context.Background(), path)
	if err != nil {
		return nil, inFile(path, err)
	}
	parsed, err := parse(data)
	return parsed, inFile(path, err)
}

// loadCounting compiles a module so that it counts for a profile.
func loadCounting(ctx context.Context, path string, options *wasm.Options) (*wasm.Module, error) {
	source, err := infile.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	if wasm.IsPrecompiled(source) {
		return nil, errors.New("precompiled code cannot count for a profile; run the module that it was made from")
	}
	return wasm.CompileCounting(ctx, source, options)
}

// withCounts writes what a module counts in a run to path, however that ends.
func withCounts(path string, module *wasm.Module, run func() error) error {
	if err := checkFolderOf(path); err != nil {
		return err
	}
	outcome := run()
	counts, err := module.Profile()
	if err == nil {
		err = outfile.Write(path, counts.Bytes())
	}
	return despite(outcome, inFile(path, err))
}
