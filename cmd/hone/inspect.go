package main

import (
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// targetFlags are taken by every subcommand that compiles code without running it.
type targetFlags struct {
	Target  string `placeholder:"ARCH" help:"Compile for amd64, arm64, riscv64, loong64 or arm rather than for this machine. Extensions follow, as in riscv64+zbb."`
	Profile string `placeholder:"FILE" help:"Optimize by the counts in this file; see \"hone run --write-profile\"."`
	compileFlags
}

// compiler returns the options that the flags give, with more settings after those of --set.
func (f *targetFlags) compiler(more ...setting) (compile.Options, error) {
	asked := f.options()
	for _, assignment := range more {
		asked.Settings = append(asked.Settings, string(assignment))
	}
	options := compile.Options{Level: compile.Level(asked.Level), Verify: asked.Verify}
	var err error
	if options.Platform, err = engine.Target(f.Target, asked.Portable); err == nil {
		options.Settings, err = tuning.ParseSettings(asked.Settings...)
	}
	if err == nil {
		options.Profile, err = readProfile(f.Profile, profile.Parse)
	}
	return options, err
}

// spell is that of compileFlags, with the target and the profile.
func (f *targetFlags) spell(more ...setting) (flags []string) {
	if f.Target != "" {
		flags = append(flags, "--target="+f.Target)
	}
	if f.Profile != "" {
		flags = append(flags, "--profile="+f.Profile)
	}
	return append(flags, f.compileFlags.spell(more...)...)
}

// open reads a file for the compiler.
func (f *targetFlags) open(path string) (compile.Unit, compile.Options, error) {
	options, err := f.compiler()
	if err != nil {
		return nil, options, err
	}
	unit, err := front.Open(path, options.Platform)
	return unit, options, inFile(path, err)
}

// filterFlags choose functions.
type filterFlags struct {
	Func  string       `placeholder:"GLOB" help:"Choose functions by name; * is any text, and ? any character."`
	Index []ssa.Symbol `placeholder:"N" help:"Choose functions by index."`
}

func (f *filterFlags) filter() report.Filter { return report.Filter{Glob: f.Func, Indexes: f.Index} }
