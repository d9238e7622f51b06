package main

import (
	"context"
	"os"
	"path"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/translate"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/tuning"
)

type asmCommand struct {
	Func   string `default:"*" placeholder:"GLOB" help:"List only the functions whose names match."`
	Target string `placeholder:"ARCH" help:"The CPU to compile for, such as amd64 or arm64; by default, this machine."`
	compileFlags

	File string `arg:"" help:"A .wasm or .wat file."`
}

func (c *asmCommand) Run() error {
	source, err := os.ReadFile(c.File)
	if err != nil {
		return inFile(c.File, err)
	}
	options := compile.Options{Platform: engine.GuardPages.Platform(), Verify: c.Verify}
	if c.Target != "" && abi.Arch(c.Target) != options.Platform.Arch {
		options.Platform = abi.Platform{Arch: abi.Arch(c.Target)}
	}
	options.Platform.Portable = c.Portable
	if c.Optimize == "0" {
		options.Level = compile.O0
	}
	if options.Settings, err = tuning.ParseSettings(c.options().Settings...); err != nil {
		return err
	}
	unit, err := translate.Read(source, options.Platform)
	if err != nil {
		return inFile(c.File, err)
	}
	return inFile(c.File, report.WriteListings(context.Background(), os.Stdout, unit, options, func(name string) bool {
		matched, _ := path.Match(c.Func, name)
		return matched || c.Func == "*"
	}))
}
