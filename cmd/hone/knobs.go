package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/honejit/hone/internal/tuning"
)

type knobsCommand struct{}

func (knobsCommand) Run() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "KNOB\tDEFAULT\tMEANING") // Flush does the writing
	for _, knob := range tuning.Knobs() {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", knob.Name, knob.Default(), knob.Help)
	}
	return table.Flush()
}
