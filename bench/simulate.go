package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

// Two compilers' loops cannot be compared by the iteration, since either may unroll
// or vectorize. So qemu lists the instructions that do a given piece of work, and llvm-mca
// puts that list through its model of a CPU. It knows no cache misses or mispredictions.

// kernels are those of workloads/src/kernels.c, in the order in which it runs them.
var kernels = []string{
	"max_array", "blur", "absolute_difference", "multiply", "shortest_paths", "edit_distance", "XXH32", "XXH64", "XXH3_64bits", "XXH3_128bits",
}

// kernelBorder is the function that the program calls before each kernel, and after the last.
const kernelBorder = "border"

func (o *Options) compareLoops(compilers map[string]compiler) error {
	if err := o.prepare("hash"); err != nil {
		return err
	}
	traces := map[string][][]byte{}
	for name, c := range compilers {
		c.slow = false // its receipt would not know of the files that the source includes
		program, err := o.crossCompile(c, "kernels", "-static")
		if err == nil {
			traces[name], err = trace(program)
		}
		if err != nil {
			return err
		}
	}
	return printBesideGCC(interleave(1, kernels, []string{honeCC, gcc}, func(t trial) (runner.Figures, error) {
		next := traces[t.column][0]
		traces[t.column] = traces[t.column][1:]
		return simulate(next)
	}), "arm64: cycles on Neoverse N1, by llvm-mca", cycles)
}

var (
	listedInstruction = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\s+(.*)$`)
	listedBorder      = regexp.MustCompile(`(?m)^([0-9a-f]+) <` + kernelBorder + `>:`)
	listedTarget      = regexp.MustCompile(`0x[0-9a-f]+ <.*`)
	// llvm-mca would charge a call 100 cycles for its callee, which the trace has.
	callsAsJumps = strings.NewReplacer("bl\t", "b\t", "blr\t", "br\t")
)

// disassemble returns a program's instructions by their addresses, and the address of kernelBorder.
func disassemble(program string) (instructions map[string]string, border string, err error) {
	listing, err := exec.Command("llvm-objdump-19", "-d", "--no-show-raw-insn", program).Output()
	found := listedBorder.FindSubmatch(listing)
	if err != nil || found == nil {
		return nil, "", errors.Join(errors.New("cannot disassemble "+program), err)
	}
	instructions = map[string]string{}
	for _, line := range listedInstruction.FindAllStringSubmatch(string(listing), -1) {
		instructions[line[1]] = callsAsJumps.Replace(listedTarget.ReplaceAllString(line[2], "somewhere")) + "\n"
	}
	return instructions, strings.TrimLeft(string(found[1]), "0"), nil
}

// trace returns the instructions that each kernel executes.
func trace(program string) ([][]byte, error) {
	instructions, border, err := disassemble(program)
	if err != nil {
		return nil, err
	}
	emulator := exec.Command("qemu-aarch64", "-cpu", "neoverse-n1", "-singlestep", "-d", "exec,nochain", "-D", "/dev/stdout", program)
	emulator.Stderr = os.Stderr
	log, err := emulator.StdoutPipe()
	if err := errors.Join(err, emulator.Start()); err != nil {
		return nil, err
	}
	traces := make([][]byte, 1)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		// A line is like "Trace 0: 0x7f10 [00000000/00000000004005c0/00000001/00000201] main".
		if fields := strings.Split(lines.Text(), "/"); len(fields) > 2 {
			address := strings.TrimLeft(fields[1], "0")
			if address == border {
				traces = append(traces, nil)
			}
			traces[len(traces)-1] = append(traces[len(traces)-1], instructions[address]...)
		}
	}
	if err := emulator.Wait(); err != nil || len(traces) != len(kernels)+2 {
		return nil, errors.Join(fmt.Errorf("%s passed %d borders", program, len(traces)-1), err)
	}
	return traces[1:], nil
}

var totalCycles = regexp.MustCompile(`Total Cycles: +(\d+)`)

func simulate(instructions []byte) (runner.Figures, error) {
	model := exec.Command("llvm-mca-19", "-mtriple=aarch64", "-mcpu=neoverse-n1", "-iterations=1", "-all-views=false", "-summary-view")
	model.Stdin = bytes.NewReader(instructions)
	report, err := model.CombinedOutput()
	found := totalCycles.FindSubmatch(report)
	if err != nil || found == nil {
		return nil, fmt.Errorf("llvm-mca: %w: %.300s", err, report)
	}
	n, err := strconv.ParseFloat(string(found[1]), 64)
	return runner.Figures{cycles: n}, err
}
