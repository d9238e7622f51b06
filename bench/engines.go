package main

import (
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/honejit/hone/bench/internal/runner"
)

const (
	hone   = "hone"
	native = "native"
)

// An engine runs a workload once, and returns its figures and its output.
type engine func(w workload) (runner.Figures, string, error)

// engine builds or installs an engine.
func (o *Options) engine(name string) (engine, error) {
	switch name {
	case native:
		return o.runNative, nil
	case "v8":
		return o.v8()
	case "llvm":
		return o.wasmer()
	}
	program, err := o.buildRunner(name)
	return func(w workload) (runner.Figures, string, error) {
		return o.measure(program, w.runnerArgs()...)
	}, err
}

func (o *Options) buildRunner(name string) (string, error) {
	program := filepath.Join(o.Cache, "runners", name)
	return program, execute("go", "build", "-buildvcs=false", "-o", program, "./runners/"+name)
}

func (o *Options) runNative(w workload) (runner.Figures, string, error) {
	figures, output, err := o.measure(filepath.Join(o.Cache, w.name+".native"))
	if err == nil {
		figures[runner.Run] = figures[startToExit]
	}
	return figures, output, err
}

func (o *Options) v8() (engine, error) {
	script, err := filepath.Abs("runners/v8.mjs")
	if err != nil {
		return nil, err
	}
	node, err := o.condaProgram("nodejs", "26", "node")
	return func(w workload) (runner.Figures, string, error) {
		flags := []string{"--no-warnings"}
		if !w.coldStart { // compile everything with TurboFan, before running
			flags = append(flags, "--no-liftoff", "--no-wasm-lazy-compilation")
		}
		return o.measure(node, slices.Concat(flags, []string{script}, w.runnerArgs())...)
	}, err
}

// wasmer compiles in one process and runs in another, so its times include their starts.
func (o *Options) wasmer() (engine, error) {
	wasmer, err := o.condaProgram("wasmer", "7.0.1", "wasmer")
	return func(w workload) (runner.Figures, string, error) {
		compiled := w.name + ".wasmu"
		compiling, _, err := o.measure(wasmer, "compile", "--llvm", w.module(), "-o", compiled)
		if err != nil {
			return nil, "", err
		}
		running, output, err := o.measure(wasmer, "run", "--llvm", compiled)
		return runner.Figures{
			runner.CompileCPU: compiling[processCPU],
			runner.Run:        running[startToExit],
			peakMemory:        max(compiling[peakMemory], running[peakMemory]),
		}, output, err
	}, err
}

// condaProgram returns a program of a conda-forge package, which it installs
// in the cache. Without micromamba it settles for the one on PATH.
func (o *Options) condaProgram(pkg, version, name string) (string, error) {
	prefix := filepath.Join(o.Cache, "peers", pkg+"-"+version)
	program := filepath.Join(prefix, "bin", name)
	if exists(program) {
		return program, nil
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		log.Printf("no micromamba: using the %s on PATH, which may not be version %s", name, version)
		return exec.LookPath(name)
	}
	return program, execute("micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", fmt.Sprintf("%s=%s", pkg, version))
}
