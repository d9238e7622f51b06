package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

// A program is one of those that workloads/prepare builds.
type program struct {
	rounds  int  // what it does without an argument
	inC     bool // workloads/src/NAME.c is its source
	heldOut bool
}

var programs = map[string]program{
	"eigen":         {rounds: 8},
	"go-crypto":     {rounds: 12},
	"go-image":      {rounds: 5, heldOut: true},
	"go-std":        {rounds: 3},
	"hash":          {rounds: 2500, inC: true},
	"image":         {rounds: 4, inC: true},
	"image-simd":    {rounds: 4},
	"javascript":    {rounds: 6, inC: true},
	"json":          {rounds: 6},
	"loops":         {rounds: 30, inC: true},
	"loops-simd":    {rounds: 30},
	"rust-crypto":   {rounds: 8},
	"rust-deflate":  {rounds: 8},
	"rust-markdown": {rounds: 80, heldOut: true},
	"rust-text":     {rounds: 8},
	"secp256k1":     {rounds: 2000, inC: true, heldOut: true},
	"sqlite":        {rounds: 3, inC: true},
	"toml":          {rounds: 12, heldOut: true},
	"zstd":          {rounds: 4, inC: true},
}

func isHeldOut(name string) bool { return programs[name].heldOut }
func isGoBuilt(name string) bool { return strings.HasPrefix(name, "go-") }

// programNames returns the programs that were asked for.
func (o *Options) programNames() ([]string, error) {
	if o.Workloads == nil {
		return keep(slices.Sorted(maps.Keys(programs)), func(name string) bool { return o.HeldOut || !isHeldOut(name) }), nil
	}
	if i := slices.IndexFunc(o.Workloads, isHeldOut); i >= 0 && !o.HeldOut {
		return nil, fmt.Errorf("%s is kept for the final check, and needs --held-out", o.Workloads[i])
	}
	return o.Workloads, nil
}

// A workload is a program in the cache folder, with its arguments and what it must print.
type workload struct {
	name    string
	args    []string
	source  string // the file that a C compiler takes
	want    string
	partial bool // want is only a part of the output
}

func (w workload) module() string { return w.name + ".wasm" }

// runOn runs the workload once, and fails if it prints the wrong thing.
func (w workload) runOn(run engine) (runner.Figures, error) {
	figures, output, err := run(w)
	if right := output == w.want || w.partial && strings.Contains(output, w.want); err == nil && !right {
		err = fmt.Errorf("printed %.80q, want %.80q", output, w.want)
	}
	return figures, err
}

// prepare builds a program, unless it is there.
func (o *Options) prepare(name string) error {
	return execute("bash", "workloads/prepare", o.Cache, name)
}

// workload returns a program with arguments. It must print what its native build prints.
func (o *Options) workload(name string, args ...string) (w workload, err error) {
	if err := o.prepare(name); err != nil {
		return w, err
	}
	w = workload{name: name, args: args, source: inBench("workloads", "src", name+".c")}
	if len(args) > 0 {
		_, w.want, err = o.runNative(w)
		return w, err
	}
	want, err := os.ReadFile(o.path(name + ".expected"))
	w.want = string(want)
	return w, err
}

// usualWorkload is a program without arguments.
func (o *Options) usualWorkload(name string) (workload, error) { return o.workload(name) }

// compare runs a workload for each row on each of the engines.
func (o *Options) compare(rows, engineNames []string, workloadOf func(row string) (workload, error)) (_ comparison, err error) {
	workloads := map[string]workload{}
	if len(engineNames) == 0 {
		rows = nil
	}
	for _, row := range rows {
		if workloads[row], err = workloadOf(row); err != nil {
			return comparison{}, err
		}
	}
	ready := o.engines(engineNames)
	return interleave(o.Repetitions, rows, engineNames, func(t trial) (runner.Figures, error) {
		return workloads[t.row].runOn(ready[t.column])
	}), nil
}
