package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

type shapesCommand struct {
	Shapes []string `arg:"" optional:"" help:"Shapes of shapes.py; all the WebAssembly ones by default."`
	Engine string   `short:"e" enum:"hone,wasmtime,v8,wazy,wazero" default:"hone" help:"One of: ${enum}."`
}

const usual, tenfold = "usual", "tenfold"

// Run compiles and runs each shape at two sizes. A shape traps if it computes the wrong result.
func (c *shapesCommand) Run(o *Options) error {
	names, sizes, err := listShapes()
	if err != nil {
		return err
	}
	if len(c.Shapes) > 0 {
		names = c.Shapes
	}
	workloads := map[trial]workload{}
	for _, name := range names {
		if sizes[name] == 0 {
			return fmt.Errorf("there is no WebAssembly shape %q", name)
		}
		for column, factor := range map[string]int{usual: 1, tenfold: 10} {
			if workloads[trial{name, column}], err = o.writeShape(name, sizes[name]*factor); err != nil {
				return err
			}
		}
	}
	engine, err := o.engine(c.Engine)
	if err != nil {
		return err
	}
	all := interleave(o.Repetitions, names, []string{usual, tenfold}, func(t trial) (runner.Figures, error) {
		return workloads[t].runOn(engine)
	})
	newTable("Shape", []string{"size", "compile, CPU ms", "at 10×", "ratio", "peak memory, MB", "at 10×", "ratio"})
	for _, name := range names {
		printRow(name, slices.Concat([]string{strconv.Itoa(sizes[name])},
			growthCells(all, name, runner.CompileCPU, milliseconds), growthCells(all, name, peakMemory, megabytes))...)
	}
	return all.failures(names, usual, tenfold)
}

func growthCells(all results, shape, figure string, format unit) []string {
	return []string{
		all[trial{shape, usual}].cell(figure, format),
		all[trial{shape, tenfold}].cell(figure, format),
		all.meanCell(figure, []string{shape}, tenfold, usual),
	}
}

// listShapes returns the WebAssembly shapes and their usual sizes.
func listShapes() (names []string, sizes map[string]int, err error) {
	list, err := exec.Command("python3", "shapes.py", "--list").Output()
	if err != nil {
		return nil, nil, fmt.Errorf("shapes.py: %w", err)
	}
	sizes = map[string]int{}
	for line := range strings.Lines(string(list)) {
		var name, language string
		var size int
		if _, err := fmt.Sscan(line, &name, &language, &size); err != nil {
			return nil, nil, fmt.Errorf("shapes.py: %w", err)
		}
		if language == "wasm" {
			names, sizes[name] = append(names, name), size
		}
	}
	return names, sizes, nil
}

func (o *Options) writeShape(name string, size int) (workload, error) {
	if err := os.MkdirAll(filepath.Join(o.Cache, "shapes"), 0o777); err != nil {
		return workload{}, err
	}
	w := workload{name: fmt.Sprintf("shapes/%s-%d", name, size)}
	return w, execute("python3", "shapes.py", name, strconv.Itoa(size), filepath.Join(o.Cache, w.module()))
}
