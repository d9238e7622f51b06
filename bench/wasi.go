package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

type wasiCommand struct {
	Patterns []string `arg:"" optional:"" help:"Patterns of workloads/src/syscalls.c; all of them by default."`
}

// Run measures patterns of system calls.
func (w wasiCommand) Run(o *Options) error {
	// This makes the files that the patterns use, and lists the patterns.
	all, err := o.workload("syscalls", "--prepare")
	if err != nil {
		return err
	}
	patterns := strings.Fields(all.want)
	for _, pattern := range w.Patterns {
		if !slices.Contains(patterns, pattern) {
			return fmt.Errorf("there is no pattern %q among %s", pattern, patterns)
		}
	}
	if w.Patterns != nil {
		patterns = w.Patterns
	}
	c, err := o.compare(patterns, o.choose(hone, native, wazy, wazero), func(pattern string) (workload, error) {
		return o.workload(all.name, pattern)
	})
	if err != nil {
		return err
	}
	t := c.printRows("WASI, milliseconds", runner.Run, milliseconds)
	t.means("hone over this", c.overColumn(hone), runner.Run, c.rows)
	t.worst("hone over this, at worst", c.overColumn(hone), runner.Run, c.rows)
	return c.conclude()
}
