package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/honejit/hone/bench/internal/runner"
)

// The figures of a whole process.
const (
	startToExit = "start to exit"
	processCPU  = "CPU"
	peakMemory  = "peak memory" // bytes
)

// measure runs a process in the cache folder. It returns the process's figures,
// with any that it reported itself, and what it printed.
func (o *Options) measure(program string, args ...string) (runner.Figures, string, error) {
	reported, reporter, err := os.Pipe()
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = reported.Close() }()
	ctx, cancel := context.WithTimeout(context.Background(), o.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	child := exec.CommandContext(ctx, program, args...)
	child.Dir, child.Stdout, child.Stderr, child.ExtraFiles = o.Cache, &stdout, &stderr, []*os.File{reporter}

	start := time.Now()
	err = child.Run()
	figures := runner.Figures{startToExit: time.Since(start).Seconds()}
	if err := errors.Join(ctx.Err(), err, reporter.Close()); err != nil {
		complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return nil, "", fmt.Errorf("%w: %s", err, complaint)
	}
	figures[processCPU] = (child.ProcessState.UserTime() + child.ProcessState.SystemTime()).Seconds()
	figures[peakMemory] = peakBytes(child.ProcessState)
	if err := json.NewDecoder(reported).Decode(&figures); err != nil && !errors.Is(err, io.EOF) {
		return nil, "", err
	}
	return figures, stdout.String(), nil
}

func peakBytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}

// execute runs a step of preparation, whose output must stay out of the tables.
func execute(program string, args ...string) error {
	step := exec.Command(program, args...)
	step.Stdout, step.Stderr = os.Stderr, os.Stderr
	if err := step.Run(); err != nil {
		return fmt.Errorf("%s: %w", step, err)
	}
	return nil
}

// inBench returns the absolute path of one of the benchmark's own files.
func inBench(names ...string) string {
	folder, _ := os.Getwd() // without it the path stays relative, and is reported as missing
	return filepath.Join(folder, filepath.Join(names...))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
