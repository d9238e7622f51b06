package main

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/infile"
	"github.com/honejit/hone/internal/outfile"
	"github.com/honejit/hone/wasm"
)

type compileCommand struct {
	Output string `short:"o" required:"" placeholder:"OUT" help:"The file to write."`
	targetFlags

	File string `arg:"" help:"A .wasm or .wat file."`
}

func (c *compileCommand) Run() error {
	if err := checkOutput(c.Output, c.File, c.Profile); err != nil {
		return err
	}
	source, err := infile.Read(context.Background(), c.File)
	if err != nil {
		return inFile(c.File, err)
	}
	if wasm.IsPrecompiled(source) {
		return inFile(c.File, errors.New("this file is precompiled already"))
	}
	options := c.options()
	if options.Profile, err = readProfile(c.Profile, wasm.ParseProfile); err != nil {
		return err
	}
	precompiled, err := wasm.Precompile(context.Background(), source, c.Target, options)
	if err != nil {
		return inFile(c.File, err)
	}
	return inFile(c.Output, outfile.Write(c.Output, precompiled))
}
