package main

import (
	"errors"
	"os"
	"strconv"

	"github.com/honejit/hone/bench/internal/runner"
)

type runCommand struct{}

// Run measures the real programs on every engine.
func (runCommand) Run(o *Options) error {
	names, err := o.programNames()
	if err != nil {
		return err
	}
	c, err := o.compare(names, o.choose(hone, honeProfile, native, wasmtime, v8, llvm, wazy, wazero), o.usualWorkload)
	if err != nil {
		return err
	}
	c.printPrograms("Run, seconds", runner.Run, seconds)
	compilers := c.without(native, honeProfile)
	compilers.print("Compile, CPU seconds", runner.CompileCPU, seconds)
	compilers.print("Peak memory, MB", peakMemory, megabytes)
	if o.Chart != "" {
		err = os.WriteFile(o.Chart, c.chart(), 0o666)
	}
	return errors.Join(err, c.conclude())
}

// printPrograms prints a figure, with means over each group of programs that has a target.
func (c comparison) printPrograms(title, figure string, format unit) {
	t := c.printRows(title, figure, format)
	t.means("this over native", c.columnOver(native), figure, c.rows)
	t.means("hone over this", c.overColumn(hone), figure, c.rows)
	t.means("hone over this, Go-built", c.overColumn(hone), figure, keep(c.rows, isGoBuilt))
	t.means("hone over this, held out", c.overColumn(hone), figure, keep(c.rows, isHeldOut))
	t.worst("hone over this, at worst", c.overColumn(hone), figure, c.rows)
	t.means("hone-profile over this", c.overColumn(honeProfile), figure, c.rows)
}

type portableCommand struct{}

// Run sets portable mode against guard pages.
func (portableCommand) Run(o *Options) error {
	names, err := o.programNames()
	if err != nil {
		return err
	}
	c, err := o.compare(names, o.choose(hone, honePortable), o.usualWorkload)
	if err != nil {
		return err
	}
	c.printRows("Run, seconds", runner.Run, seconds).means("this over hone", c.columnOver(hone), runner.Run, c.rows)
	return c.conclude()
}

type tiersCommand struct{}

// longRun is how many times its usual rounds a program does in a long run.
const longRun = 10

// Run sets default tiering, with all the compiling that it does meanwhile, against code that was compiled beforehand.
func (tiersCommand) Run(o *Options) error {
	names, err := o.programNames()
	if err != nil {
		return err
	}
	names = keep(names, func(name string) bool { return programs[name].rounds > 0 })
	c, err := o.compare(names, o.choose(hone, honeDefault), func(name string) (workload, error) {
		return o.workload(name, strconv.Itoa(longRun*programs[name].rounds))
	})
	if err != nil {
		return err
	}
	c.printRows("Long run, seconds", runner.Run, seconds).means("this over hone", c.columnOver(hone), runner.Run, c.rows)
	return c.conclude()
}

type yosysCommand struct{}

var yosys = workload{
	name:    "yosys",
	args:    []string{"-p", "read_verilog datapath.v; proc; opt; memory; opt; stat"},
	want:    "Logfile hash: 5af0460f74",
	partial: true,
}

// Run measures a short run of a large module. The first two engines compile it on demand, and the others whole.
func (yosysCommand) Run(o *Options) error {
	engines := o.choose(honeDefault, v8Default, hone, wasmtime, wazy, wazero)
	c, err := o.compare([]string{yosys.name}, engines, func(name string) (workload, error) { return yosys, o.prepare(name) })
	if err != nil {
		return err
	}
	c.without(hone).printYosys("Cold start", honeDefault, "start to exit, seconds", startToExit)
	c.without(honeDefault, v8Default).printYosys("Compiling all", hone, "CPU seconds", runner.CompileCPU)
	return c.conclude()
}

func (c comparison) printYosys(title, ours, label, time string) {
	t := c.newTable(title + ": " + yosys.name)
	t.figure(label, yosys.name, time, seconds)
	t.means(ours+" over this", c.overColumn(ours), time, c.rows)
	t.figure("peak memory, MB", yosys.name, peakMemory, megabytes)
	t.means(ours+" over this", c.overColumn(ours), peakMemory, c.rows)
}

type cCommand struct{}

// Run measures the C programs.
func (cCommand) Run(o *Options) error {
	names, err := o.programNames()
	if err != nil {
		return err
	}
	c, err := o.compare(keep(names, func(name string) bool { return programs[name].inC }), o.choose(honeCC, gcc), o.usualWorkload)
	if err != nil {
		return err
	}
	for _, figure := range []struct{ title, name string }{{"C: run, seconds", runner.Run}, {"C: compile and link, CPU seconds", runner.CompileCPU}} {
		t := c.printRows(figure.title, figure.name, seconds)
		t.means("hone-cc over this", c.overColumn(honeCC), figure.name, c.rows)
		t.means("hone-cc over this, held out", c.overColumn(honeCC), figure.name, keep(c.rows, isHeldOut))
	}
	return c.conclude()
}
