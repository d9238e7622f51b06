package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/honejit/hone/internal/cc"
)

func newDriver() *cc.Driver {
	return &cc.Driver{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version()}
}

func runCC(ctx context.Context, args []string) error {
	return silenceReported(newDriver().Run(ctx, args))
}

func silenceReported(err error) error {
	if errors.Is(err, cc.ErrReported) {
		return exitStatus(statusFailure)
	}
	return err
}

func isC(path string) bool { return filepath.Ext(path) == ".c" }

// validateC refuses the flags that promise what a native process does not get.
func (c *runCommand) validateC() error {
	if len(c.Dir) > 0 || len(c.Env) > 0 || c.MaxMemory != 0 {
		return errors.New("a C program runs outside any sandbox, so --dir, --env and --max-memory cannot be used")
	}
	if c.Invoke != nil || c.Portable || c.Interpret || c.CPUProfile != "" || c.PerfMap || c.WriteProfile != "" {
		return errors.New("--invoke, --portable, --interpret, --write-profile, --cpuprofile and --perf-map are only for WebAssembly")
	}
	return nil
}

func (c *runCommand) runC(ctx context.Context) error {
	flags := []string{"-O" + c.Optimize}
	for _, assignment := range c.Set {
		flags = append(flags, "--set", string(assignment))
	}
	if c.Verify {
		flags = append(flags, "--verify")
	}
	status, err := newDriver().Execute(ctx, flags, c.Command)
	if err != nil {
		return silenceReported(err)
	}
	return exitStatus(status)
}
