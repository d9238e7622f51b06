package main

import (
	"fmt"
	"log"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/honejit/hone/bench/internal/runner"
)

// The engines. README.md describes them.
const (
	hone         = "hone"
	honeProfile  = "hone-profile"
	honeDefault  = "hone-default"
	honePortable = "hone-portable"
	honeCC       = "hone-cc"
	native       = "native"
	wasmtime     = "wasmtime"
	v8           = "v8"
	v8Default    = "v8-default"
	llvm         = "llvm"
	wazy         = "wazy"
	wazero       = "wazero"
	gcc          = "gcc"
)

// An engine runs a workload once, and returns its figures and its output.
type engine func(w workload) (runner.Figures, string, error)

// A setup builds or installs an engine.
type setup func(*Options) (engine, error)

var setups = map[string]setup{
	hone:         embedded(hone, runner.Eager),
	honeProfile:  (*Options).guidedHone,
	honeDefault:  embedded(hone, runner.Default),
	honePortable: embedded(hone, runner.Portable),
	honeCC:       (*Options).honeCC,
	native:       func(o *Options) (engine, error) { return o.runNative, nil },
	wasmtime:     embedded(wasmtime, runner.Eager),
	v8:           node("--no-liftoff", "--no-wasm-lazy-compilation"),
	v8Default:    node(),
	llvm:         (*Options).wasmer,
	wazy:         embedded(wazy, runner.Eager),
	wazero:       embedded(wazero, runner.Eager),
	gcc:          (*Options).gcc,
}

func engineNames() []string { return slices.Sorted(maps.Keys(setups)) }

// engines returns engines that set themselves up at their first run. If that fails, so does the run.
func (o *Options) engines(names []string) map[string]engine {
	engines := map[string]engine{}
	for _, name := range names {
		setUp := sync.OnceValues(func() (engine, error) { return setups[name](o) })
		engines[name] = func(w workload) (runner.Figures, string, error) {
			run, err := setUp()
			if err != nil {
				return nil, "", err
			}
			return run(w)
		}
	}
	return engines
}

// embedded is an engine of the runners folder, in one of its modes.
func embedded(name, mode string) setup {
	return func(o *Options) (engine, error) {
		program, err := o.buildRunner(name)
		return func(w workload) (runner.Figures, string, error) {
			return o.measure(program, append([]string{"run", mode, w.module()}, w.args...)...)
		}, err
	}
}

func (o *Options) buildRunner(name string) (string, error) {
	if name == wazy {
		return o.goBuild(name, ".", "-tags=wazy", "./runners/wazero")
	}
	return o.goBuild(name, ".", "./runners/"+name)
}

func (o *Options) goBuild(name, module string, args ...string) (string, error) {
	program := o.path("runners/" + name)
	return program, execute("go", append([]string{"-C", module, "build", "-buildvcs=false", "-o", program}, args...)...)
}

// guidedHone takes a profile of a workload before it first measures it.
func (o *Options) guidedHone() (engine, error) {
	counting, err := embedded(hone, runner.Counting)(o)
	if err != nil {
		return nil, err
	}
	guided, err := embedded(hone, runner.Guided)(o)
	counted := map[string]bool{}
	return func(w workload) (runner.Figures, string, error) {
		if !counted[w.name] {
			if _, err := w.runOn(counting); err != nil {
				return nil, "", fmt.Errorf("counting: %w", err)
			}
			counted[w.name] = true
		}
		return guided(w)
	}, err
}

func (o *Options) runNative(w workload) (runner.Figures, string, error) {
	figures, output, err := o.measure(o.path(w.name+".native"), w.args...)
	if err == nil {
		figures[runner.Run] = figures[startToExit]
	}
	return figures, output, err
}

// node is V8 with some flags.
func node(flags ...string) setup {
	return func(o *Options) (engine, error) {
		program, err := o.condaProgram("nodejs", "26", "node")
		return func(w workload) (runner.Figures, string, error) {
			return o.measure(program, slices.Concat(flags, []string{"--no-warnings", inBench("runners", "v8.mjs"), w.module()}, w.args)...)
		}, err
	}
}

// condaProgram returns a program of a conda-forge package, which it installs
// in the cache. Without micromamba it settles for the one on PATH.
func (o *Options) condaProgram(pkg, version, name string) (string, error) {
	prefix := o.path("peers/" + pkg + "-" + version)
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
