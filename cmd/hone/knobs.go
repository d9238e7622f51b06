package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/honejit/hone/internal/tuning"
)

type knobsCommand struct {
	Metrics bool `help:"List the metrics too."`
}

func (c *knobsCommand) Run() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "KNOB\tDEFAULT\tMEANING") // Flush does the writing
	for _, knob := range tuning.Knobs() {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", knob.Name, knob.Default(), knob.Help)
	}
	if c.Metrics {
		_, _ = fmt.Fprintln(table, "\nMETRIC\tCOUNTS")
		byName := func(a, b *tuning.Metric) int { return cmp.Compare(a.Name, b.Name) }
		for _, metric := range slices.SortedFunc(slices.Values(tuning.Metrics()), byName) {
			_, _ = fmt.Fprintf(table, "%s\t%s\n", metric.Name, metric.Help)
		}
	}
	return table.Flush()
}
