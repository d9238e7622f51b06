package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

type workloadsCommand struct {
	Workloads []string `short:"w" default:"go-std,hash,image,image-simd,javascript,json,loops,loops-simd,rust-deflate,rust-text,sqlite,yosys" help:"From: ${default}. Or any NAME with NAME.wasm and NAME.expected in the cache."`
	Engines   []string `short:"e" enum:"hone,native,wasmtime,v8,llvm,wazy,wazero" default:"hone,native,wasmtime,v8,wazy,wazero" help:"From: ${enum}."`
}

// A workload is a WASI command in the cache folder.
type workload struct {
	name      string
	args      []string
	coldStart bool   // it is timed from start to exit, on each engine's default settings
	want      string // its output, or for a cold start a part of it
}

var yosys = workload{
	name:      "yosys",
	args:      []string{"-p", "read_verilog datapath.v; proc; opt; memory; opt; stat"},
	coldStart: true,
	want:      "Logfile hash: 5af0460f74",
}

func (w workload) module() string { return w.name + ".wasm" }

func (w workload) runnerArgs() []string {
	verb := "run"
	if w.coldStart {
		verb = "start"
	}
	return append([]string{verb, w.module()}, w.args...)
}

// runOn runs the workload once, and fails if it prints the wrong thing.
func (w workload) runOn(run engine) (runner.Figures, error) {
	figures, output, err := run(w)
	if right := output == w.want || w.coldStart && strings.Contains(output, w.want); err == nil && !right {
		err = fmt.Errorf("printed %.80q, want %q", output, w.want)
	}
	return figures, err
}

// workload returns a workload, and first builds them all if it is missing.
func (o *Options) workload(name string) (workload, error) {
	last := filepath.Join(o.Cache, name+".expected")
	if name == yosys.name {
		last = filepath.Join(o.Cache, "datapath.v")
	}
	if !exists(last) {
		log.Printf("%s is missing: building the workloads", last)
		if err := execute("bash", "workloads/prepare", o.Cache); err != nil {
			return workload{}, err
		}
	}
	if name == yosys.name {
		return yosys, nil
	}
	want, err := os.ReadFile(last)
	return workload{name: name, want: string(want)}, err
}

// Run measures the workloads on the engines.
func (c *workloadsCommand) Run(o *Options) (err error) {
	workloads := map[string]workload{}
	for _, name := range c.Workloads {
		if workloads[name], err = o.workload(name); err != nil {
			return err
		}
	}
	engines, unavailable := map[string]engine{}, map[string]error{}
	for _, name := range c.Engines {
		engines[name], unavailable[name] = o.engine(name)
	}
	all := interleave(o.Repetitions, c.Workloads, c.Engines, func(t trial) (runner.Figures, error) {
		w := workloads[t.row]
		// There is no native build of the cold start, and LLVM would take many minutes over it.
		if unavailable[t.column] != nil || w.coldStart && (t.column == native || t.column == "llvm") {
			return nil, unavailable[t.column]
		}
		return w.runOn(engines[t.column])
	})
	c.print(all)
	return all.conclude(c.Workloads, c.Engines)
}

func (c *workloadsCommand) print(all results) {
	rows, compilers := without(c.Workloads, yosys.name), without(c.Engines, native)
	if len(rows) > 0 {
		printFigure(all, "Run, seconds", runner.Run, seconds, rows, c.Engines)
		printFigure(all, "Compile, CPU seconds", runner.CompileCPU, seconds, rows, compilers)
		printFigure(all, "Peak memory, MB", peakMemory, megabytes, rows, compilers)
	}
	if len(rows) < len(c.Workloads) {
		t := newTable("Cold start: "+yosys.name, without(compilers, "llvm"))
		t.row("start to exit, seconds", func(e string) string { return all[trial{yosys.name, e}].cell(startToExit, seconds) })
		t.row("peak memory, MB", func(e string) string { return all[trial{yosys.name, e}].cell(peakMemory, megabytes) })
	}
}

func printFigure(all results, title, figure string, format unit, rows, engines []string) {
	t := newTable(title, engines)
	for _, row := range rows {
		t.row(row, func(engine string) string { return all[trial{row, engine}].cell(figure, format) })
	}
	if slices.Contains(engines, native) {
		t.row("**this over native**", func(engine string) string { return all.meanCell(figure, rows, engine, native) })
	}
	if slices.Contains(engines, hone) {
		t.row("**hone over this**", func(engine string) string { return all.meanCell(figure, rows, hone, engine) })
	}
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(s string) bool { return s == name })
}
