package cc

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Execute compiles the source file that starts command, links it with the C
// library, and runs it as a child process with the rest as its arguments. The
// status is the child's, or 128 plus the signal that ended it.
func (d *Driver) Execute(ctx context.Context, flags, command []string) (status int, err error) {
	dir, err := os.MkdirTemp("", "hone-run-")
	if err != nil {
		return 0, err
	}
	defer removeScratch(dir)
	source := command[0]
	if strings.HasPrefix(source, "-") || strings.HasPrefix(source, "@") {
		source = "./" + source
	}
	program := filepath.Join(dir, "program")
	if err := d.Run(ctx, slices.Concat(flags, []string{"-march=native", "-pthread", "-o", program, source, "-lm"})); err != nil {
		return 0, err
	}
	child := exec.CommandContext(ctx, program)
	child.Args, child.Stdin, child.Stdout, child.Stderr = command, d.Stdin, d.Stdout, d.Stderr
	if err := runForwardingSignals(child); child.ProcessState == nil {
		return 0, err
	}
	if wait, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return 128 + int(wait.Signal()), ctx.Err()
	}
	return child.ProcessState.ExitCode(), nil
}

// runForwardingSignals lets the child decide what a request to stop means.
func runForwardingSignals(child *exec.Cmd) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer close(signals)
	defer signal.Stop(signals)
	if err := child.Start(); err != nil {
		return err
	}
	go func() {
		for s := range signals {
			_ = child.Process.Signal(s) // it may have just ended
		}
	}()
	return child.Wait()
}
