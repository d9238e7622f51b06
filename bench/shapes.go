package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

type shapesCommand struct {
	Shapes []string `arg:"" optional:"" help:"Shapes of shapes.py; all of them by default. They run on hone and hone-cc, unless -e names another engine."`
}

// A shape is a generator of shapes.py.
type shape struct {
	language string // the extension of its files
	size     int    // the usual one
}

const usual, tenfold = "usual", "tenfold"

// Run compiles and runs each shape at two sizes. A shape fails if it computes the wrong result.
func (s shapesCommand) Run(o *Options) error {
	names, shapes, err := listShapes()
	if err != nil {
		return err
	}
	if s.Shapes != nil {
		names = s.Shapes
	}
	if i := slices.IndexFunc(names, func(name string) bool { return shapes[name].size == 0 }); i >= 0 {
		return fmt.Errorf("there is no shape %q", names[i])
	}
	engineFor := map[string][]string{"wasm": o.choose(hone, wasmtime, v8, llvm, wazy, wazero), "c": o.choose(honeCC, gcc)}
	names = keep(names, func(name string) bool { return len(engineFor[shapes[name].language]) > 0 })
	workloads := map[trial]workload{}
	for _, name := range names {
		for column, factor := range map[string]int{usual: 1, tenfold: 10} {
			if workloads[trial{name, column}], err = o.writeShape(name, shapes[name], factor); err != nil {
				return err
			}
		}
	}
	engines := o.engines(engineNames())
	c := interleave(o.Repetitions, names, []string{usual, tenfold}, func(t trial) (runner.Figures, error) {
		return workloads[t].runOn(engines[engineFor[shapes[t.row].language][0]])
	})
	printHeader("Shape", "engine", "size", "compile, CPU ms", "at 10×", "ratio", "peak memory, MB", "at 10×", "ratio")
	for _, name := range names {
		printRow(name, slices.Concat([]string{engineFor[shapes[name].language][0], strconv.Itoa(shapes[name].size)},
			c.growthCells(name, runner.CompileCPU, milliseconds), c.growthCells(name, peakMemory, megabytes))...)
	}
	return c.failures(usual, tenfold)
}

func (c comparison) growthCells(shape, figure string, format unit) []string {
	return []string{
		c.results[trial{shape, usual}].cell(figure, format),
		c.results[trial{shape, tenfold}].cell(figure, format),
		ratioCell(c.ratios(figure, []string{shape}, tenfold, usual), 1, geometricMean),
	}
}

func listShapes() (names []string, shapes map[string]shape, err error) {
	list, err := exec.Command("python3", "shapes.py", "--list").Output()
	if err != nil {
		return nil, nil, fmt.Errorf("shapes.py: %w", err)
	}
	shapes = map[string]shape{}
	for line := range strings.Lines(string(list)) {
		var name string
		var s shape
		if _, err := fmt.Sscan(line, &name, &s.language, &s.size); err != nil {
			return nil, nil, fmt.Errorf("shapes.py: %w", err)
		}
		names, shapes[name] = append(names, name), s
	}
	return names, shapes, nil
}

func (o *Options) writeShape(name string, s shape, factor int) (workload, error) {
	if err := os.MkdirAll(o.path("shapes"), 0o777); err != nil {
		return workload{}, err
	}
	size := strconv.Itoa(s.size * factor)
	w := workload{name: "shapes/" + name + "-" + size}
	w.source = o.path(w.name + "." + s.language)
	return w, execute("python3", "shapes.py", name, size, w.source)
}
