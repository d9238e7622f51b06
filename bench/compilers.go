package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/honejit/hone/bench/internal/runner"
)

// A compiler is an engine that compiles to a file in one process, and runs that in another.
type compiler struct {
	name    string
	command []string // is followed by the input, "-o FILE" and the trailer
	trailer []string
	input   func(workload) string
	loader  []string // runs the file, if that is not a program itself
	startup float64  // the seconds that the loader takes to do nothing, which do not count
	slow    bool     // so its files are kept, with the figures of compiling them
}

func (o *Options) honeCC() (engine, error) {
	program, err := o.goBuild("hone-command", "..", "./cmd/hone")
	return o.asEngine(cCompiler(honeCC, program, "cc")), err
}

func (o *Options) gcc() (engine, error) {
	program, err := exec.LookPath("gcc")
	c := cCompiler(gcc, program)
	c.slow = true
	return o.asEngine(c), err
}

var cFlags = []string{"-O2", "-DNDEBUG", "-ffp-contract=off", "-w", "-Iinclude"}

func cCompiler(name string, command ...string) compiler {
	return compiler{name: name, command: slices.Concat(command, slices.Insert(slices.Clone(cFlags), 1, "-march=x86-64-v3")), trailer: []string{"-lm"}, input: func(w workload) string { return w.source }}
}

func (o *Options) wasmer() (engine, error) {
	program, err := o.condaProgram("wasmer", "7.0.1", "wasmer")
	if err != nil {
		return nil, err
	}
	c := compiler{
		name: llvm, command: []string{program, "compile", "--llvm"}, loader: []string{program, "run", "--llvm"}, slow: true,
		input: func(w workload) string { return o.path(w.module()) },
	}
	c.startup, err = o.idleTime(o.asEngine(c))
	return o.asEngine(c), err
}

// idleCommand imports from WASI, so that an engine sets that up, and does nothing.
const idleCommand = `(module (import "wasi_snapshot_preview1" "proc_exit" (func (param i32)))
	(memory (export "memory") 1) (func (export "_start")))`

// idleTime is how long an engine takes to run a command that does nothing.
func (o *Options) idleTime(run engine) (float64, error) {
	idle := workload{name: "idle"}
	if err := o.assemble(idle.module(), []byte(idleCommand)); err != nil {
		return 0, err
	}
	var r result
	for i := 0; i < 5 && r.err == nil; i++ {
		r = r.with(idle.runOn(run))
	}
	return r.best[runner.Run], r.err
}

func (o *Options) asEngine(c compiler) engine {
	rebuilt := map[string]bool{}
	return func(w workload) (runner.Figures, string, error) {
		file := o.path("compiled/" + w.name + "." + c.name)
		compiling, err := o.compile(c, c.input(w), file, c.slow && (!o.Rebuild || rebuilt[file]))
		if err != nil {
			return nil, "", err
		}
		rebuilt[file] = true
		command := slices.Concat(c.loader, []string{file}, w.args)
		running, output, err := o.measure(command[0], command[1:]...)
		return runner.Figures{
			runner.CompileCPU: compiling[processCPU],
			runner.Run:        running[startToExit] - c.startup,
			peakMemory:        max(compiling[peakMemory], running[peakMemory]),
		}, output, err
	}
}

// A receipt lies beside a compiled file, and says what made it and at what cost.
type receipt struct {
	Key     string
	Figures runner.Figures
}

// compile makes file, unless it may reuse one that was made from the same input in the same way.
func (o *Options) compile(c compiler, input, file string, reuse bool) (runner.Figures, error) {
	source, err := os.ReadFile(input)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o777)); err != nil {
		return nil, err
	}
	key, receiptFile := fmt.Sprintf("%x %s", sha256.Sum256(source), c.command), file+".json"
	var old receipt
	if data, err := os.ReadFile(receiptFile); reuse && err == nil && json.Unmarshal(data, &old) == nil && old.Key == key && exists(file) {
		return old.Figures, nil
	}
	if c.slow {
		log.Printf("compiling %s with %s, once", filepath.Base(input), c.name)
	}
	if err := os.RemoveAll(receiptFile); err != nil {
		return nil, err
	}
	figures, _, err := o.measure(c.command[0], slices.Concat(c.command[1:], []string{input, "-o", file}, c.trailer)...)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(receipt{key, figures})
	return figures, errors.Join(err, os.WriteFile(receiptFile, data, 0o666))
}
