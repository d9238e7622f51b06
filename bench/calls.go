package main

import (
	_ "embed"
	"os"
	"path/filepath"

	"github.com/honejit/hone/bench/internal/runner"
	"github.com/honejit/hone/internal/front/wasm/text"
)

type callsCommand struct {
	Engines []string `short:"e" enum:"hone,wazy,wazero" default:"hone,wazy,wazero" help:"From: ${enum}."`
}

//go:embed calls.wat
var callsText []byte

// Run measures the crossings between Go and a guest.
func (c *callsCommand) Run(o *Options) error {
	binary, err := text.Assemble(callsText)
	if err != nil {
		return err
	}
	module := filepath.Join(o.Cache, "calls.wasm")
	if err := os.WriteFile(module, binary, 0o666); err != nil {
		return err
	}
	programs := map[string]string{}
	for _, engine := range c.Engines {
		if programs[engine], err = o.buildRunner(engine); err != nil {
			return err
		}
	}
	rows := []string{"calls"}
	all := interleave(o.Repetitions, rows, c.Engines, func(t trial) (runner.Figures, error) {
		figures, _, err := o.measure(programs[t.column], "calls", module)
		return figures, err
	})
	t := newTable("Nanoseconds", c.Engines)
	for _, figure := range []string{runner.GuestCall, runner.HostCall, runner.Lifetime} {
		t.row(figure, func(engine string) string { return all[trial{rows[0], engine}].cell(figure, nanoseconds) })
		t.row("**hone over this**", func(engine string) string { return all.meanCell(figure, rows, hone, engine) })
	}
	return all.conclude(rows, c.Engines)
}
