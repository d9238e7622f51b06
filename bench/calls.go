package main

import (
	_ "embed"
	"fmt"
	"os"
	"sync"

	"github.com/honejit/hone/bench/internal/runner"
	"github.com/honejit/hone/internal/front/wasm/text"
)

//go:embed calls.wat
var callsText []byte

const tinyModule = "calls.wasm"

// assemble writes a module in the cache.
func (o *Options) assemble(name string, source []byte) error {
	binary, err := text.Assemble(source)
	if err != nil {
		return err
	}
	return os.WriteFile(o.path(name), binary, 0o666)
}

// compareEmbedded measures the engines that Go programs embed. Each row has its own arguments for their runners.
func (o *Options) compareEmbedded(rows []string, args map[string][]string) (comparison, error) {
	if err := o.assemble(tinyModule, callsText); err != nil {
		return comparison{}, err
	}
	engines, build := o.choose(hone, wasmtime, wazy, wazero), map[string]func() (string, error){}
	for _, name := range engines {
		build[name] = sync.OnceValues(func() (string, error) { return o.buildRunner(name) })
	}
	return interleave(o.Repetitions, rows, engines, func(t trial) (runner.Figures, error) {
		program, err := build[t.column]()
		if err != nil {
			return nil, err
		}
		figures, _, err := o.measure(program, args[t.row]...)
		return figures, err
	}), nil
}

type callsCommand struct{}

// Run measures the crossings between Go and a guest.
func (callsCommand) Run(o *Options) error {
	const row = "calls"
	c, err := o.compareEmbedded([]string{row}, map[string][]string{row: {"calls", runner.Default, tinyModule}})
	if err != nil {
		return err
	}
	t := c.newTable("Calls")
	for _, figure := range []string{runner.GuestCall, runner.HostCall} {
		t.figure(figure+", ns", row, figure, nanoseconds)
		t.means("hone over this", c.overColumn(hone), figure, c.rows)
	}
	for _, figure := range []string{runner.GuestCallAllocations, runner.HostCallAllocations} {
		t.figure(figure, row, figure, count)
	}
	return c.conclude()
}

type instancesCommand struct{}

// Run measures the life of an instance, alone and in a crowd. sqlite's one call is of its "_start", with no rounds.
func (instancesCommand) Run(o *Options) error {
	if err := o.prepare("sqlite"); err != nil {
		return err
	}
	live := fmt.Sprintf(", %d live", runner.CrowdSize)
	rows := []string{"tiny", "sqlite", "tiny" + live, "sqlite" + live}
	c, err := o.compareEmbedded(rows, map[string][]string{
		rows[0]: {"lifetime", runner.Default, tinyModule},
		rows[1]: {"lifetime", runner.Default, "sqlite.wasm", "0"},
		rows[2]: {"crowd", runner.Default, tinyModule},
		rows[3]: {"crowd", runner.Default, "sqlite.wasm", "0"},
	})
	if err != nil {
		return err
	}
	t := c.newTable("Instantiate, call, close")
	for _, row := range rows {
		t.figure(row+", µs", row, runner.PerInstance, microseconds)
		t.means("hone over this", c.overColumn(hone), runner.PerInstance, []string{row})
	}
	for _, row := range rows[2:] {
		t.figure(row+", peak MB", row, peakMemory, megabytes)
	}
	return c.conclude()
}
