package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

type runCommand struct {
	Dir       []folder      `sep:"none" placeholder:"HOST[:GUEST][:ro]" help:"Give the guest a folder; with :ro, only to read."`
	Env       []string      `sep:"none" placeholder:"NAME[=VALUE]" help:"Give the guest a variable; without a value, hone's own."`
	Invoke    *string       `placeholder:"NAME" help:"Call this export with the arguments, and print its results."`
	Timeout   time.Duration `placeholder:"2s" help:"Stop after this long, compiling included."`
	MaxMemory byteSize      `placeholder:"64MiB" help:"Limit the guest's memory."`
	NoCache   bool          `help:"Neither read nor fill the cache of compiled code."`

	WriteProfile string `placeholder:"FILE" help:"Count what the guest does, for \"hone compile --profile\"."`
	CPUProfile   string `name:"cpuprofile" placeholder:"FILE" help:"Write a profile of the guest, for \"go tool pprof\"."`
	PerfMap      bool   `help:"Name the guest's functions for Linux perf, in /tmp/perf-PID.map."`
	engineFlags

	Command []string `arg:"" name:"file" passthrough:"partial" help:"The program, and then its arguments, which are passed on untouched."`

	fillCache func() // set if the module is missing from the cache
}

func (c *runCommand) Validate() error {
	if len(c.Command) > 0 && c.Command[0] == "--" {
		c.Command = c.Command[1:]
	}
	switch {
	case len(c.Command) == 0:
		return errors.New("expected a file to run")
	case c.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	case isC(c.Command[0]):
		return c.validateC()
	case c.WriteProfile != "" && c.Interpret:
		return errors.New("--write-profile cannot be used with --interpret")
	}
	return nil
}

// Run handles no signal unless it has a profile to write, so Ctrl-C ends the process as it would end a native program.
func (c *runCommand) Run() error {
	ctx := context.Background()
	if c.CPUProfile != "" || c.WriteProfile != "" {
		if err := cmp.Or(checkOutput(c.CPUProfile, c.Command[0]), checkOutput(c.WriteProfile, c.Command[0])); err != nil {
			return err
		}
		ctx = untilSignal(ctx)
	}
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	if isC(c.Command[0]) {
		return c.outcome(ctx, c.runC(ctx))
	}
	options := c.options()
	options.PerfMap = c.PerfMap
	module, err := c.load(ctx, options)
	if c.fillCache != nil {
		defer c.fillCache()
	}
	run := func() error {
		switch {
		case err != nil:
			return c.outcome(ctx, err)
		case c.WriteProfile != "":
			return withCounts(c.WriteProfile, module, func() error { return c.outcome(ctx, c.run(ctx, module)) })
		}
		return c.outcome(ctx, c.run(ctx, module))
	}
	// If the module is no good, the command line is probably wrong, and no file should be replaced.
	if c.CPUProfile == "" || err != nil && ctx.Err() == nil {
		return run()
	}
	return withCPUProfile(c.CPUProfile, run)
}

// outcome puts the error of a run in the command's terms.
func (c *runCommand) outcome(ctx context.Context, err error) error {
	if status, signalled := context.Cause(ctx).(exitStatus); signalled {
		return status
	}
	if exit, ok := errors.AsType[*wasi.ExitError](err); ok {
		return exitStatus(exit.Status)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w after %v", errTimeout, c.Timeout)
	}
	return inFile(c.Command[0], err)
}

func (c *runCommand) run(ctx context.Context, module *wasm.Module) error {
	config := c.config()
	if c.Invoke != nil {
		config.Args = c.Command[:1]
		return invoke(ctx, module, config, *c.Invoke, c.Command[1:])
	}
	status, err := wasi.Run(ctx, module, config)
	if errors.Is(err, wasi.ErrNotCommand) {
		return fmt.Errorf("%w; to call another, put --invoke NAME before the file (%s)", err, listFunctions(module))
	}
	return cmp.Or[error](err, exitStatus(status))
}

func (c *runCommand) config() *wasi.Config {
	config := &wasi.Config{
		Args: c.Command, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Instance: wasm.Config{MaxMemory: uint64(c.MaxMemory)},
	}
	for _, variable := range c.Env {
		if strings.Contains(variable, "=") {
			config.Env = append(config.Env, variable)
		} else if value, ok := os.LookupEnv(variable); ok {
			config.Env = append(config.Env, variable+"="+value)
		}
	}
	for _, dir := range c.Dir {
		config.Mounts = append(config.Mounts, dir.mount())
	}
	return config
}
