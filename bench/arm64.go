package main

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

const (
	arm64Triple = "aarch64-linux-gnu"
	codeBytes   = "code"
	cycles      = "cycles"
)

type arm64Command struct {
	Sizes bool `help:"Only the sizes of code."`
	Loops bool `help:"Only the cycles of loops."`
	Check bool `help:"Also run hone's build of each program under qemu, at -O0 and -O2, and check what it prints."`
}

// Run measures C for arm64 without timing anything, since emulated time says nothing about a real CPU.
func (a arm64Command) Run(o *Options) error {
	program, err := o.goBuild("hone-command", "..", "./cmd/hone")
	names, badName := o.programNames()
	if err := errors.Join(err, badName); err != nil {
		return err
	}
	isInC := func(name string) bool { return programs[name].inC }
	names = keep(names, isInC)
	sized := names
	if o.Workloads == nil { // a total gives away too little of a held-out program to tune on
		sized = keep(slices.Sorted(maps.Keys(programs)), isInC)
	}
	compilers := map[string]compiler{
		honeCC: {name: honeCC, command: slices.Concat([]string{program, "cc", "--target=" + arm64Triple}, cFlags)},
		gcc:    {name: gcc, command: append([]string{arm64Triple + "-gcc"}, cFlags...), slow: true},
	}
	var errs []error
	if !a.Loops {
		errs = append(errs, o.compareSizes(compilers, sized))
	}
	if !a.Sizes {
		errs = append(errs, o.compareLoops(compilers))
	}
	if a.Check {
		errs = append(errs, o.checkEmulated(compilers[honeCC], names))
	}
	return errors.Join(errs...)
}

// crossCompile returns the file that a compiler makes of a source, with more flags.
func (o *Options) crossCompile(c compiler, name string, flags ...string) (string, error) {
	file := o.path("compiled/" + name + ".arm64." + c.name)
	c.command = slices.Concat(c.command, flags)
	_, err := o.compile(c, inBench("workloads", "src", name+".c"), file, c.slow && !o.Rebuild)
	return file, err
}

func printBesideGCC(c comparison, title, figure string) error {
	printHeader(title, honeCC, gcc, "ratio")
	for _, row := range c.rows {
		ratio := ratioCell(c.ratios(figure, []string{row}, honeCC, gcc), 1, geometricMean)
		printRow(row, c.results[trial{row, honeCC}].cell(figure, count), c.results[trial{row, gcc}].cell(figure, count), ratio)
	}
	printRow("**geometric mean**", "", "", ratioCell(c.ratios(figure, c.rows, honeCC, gcc), len(c.rows), geometricMean))
	return c.conclude()
}

func (o *Options) compareSizes(compilers map[string]compiler, names []string) error {
	return printBesideGCC(interleave(1, names, []string{honeCC, gcc}, func(t trial) (runner.Figures, error) {
		if err := o.prepare(t.row); err != nil {
			return nil, err
		}
		object, err := o.crossCompile(compilers[t.column], t.row, "-c")
		if err != nil {
			return nil, err
		}
		size, err := sizeOfCode(object)
		return runner.Figures{codeBytes: size}, err
	}), "arm64: bytes of code", codeBytes)
}

// sizeOfCode adds up an object's executable sections, with their padding and any constants in them.
func sizeOfCode(object string) (size float64, err error) {
	file, err := elf.Open(object)
	if err != nil {
		return 0, err
	}
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			size += float64(section.Size)
		}
	}
	return size, file.Close()
}

func (o *Options) checkEmulated(c compiler, names []string) error {
	c.trailer = []string{"-lm"}
	for _, name := range names {
		w, err := o.workload(name)
		for _, level := range []string{"-O0", "-O2"} {
			if err == nil {
				_, err = w.runOn(func(workload) (runner.Figures, string, error) {
					program, err := o.crossCompile(c, name, level, "-static")
					if err != nil {
						return nil, "", err
					}
					return o.measure("qemu-aarch64", program)
				})
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	fmt.Printf("\nUnder qemu, these print what they should at -O0 and -O2: %s.\n", strings.Join(names, ", "))
	return nil
}
