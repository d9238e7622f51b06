package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"github.com/honejit/hone/bench/internal/runner"
)

// A trial is one thing to measure, such as a workload on an engine.
type trial struct{ row, column string }

// result holds the least of each figure over a trial's runs, or its first failure.
type result struct {
	best runner.Figures
	err  error
}

// A comparison holds the result of every row in every column.
type comparison struct {
	rows, columns []string
	results       map[trial]result
}

// interleave runs every trial once before any again, so that a slow spell of
// the machine falls on all alike. A trial that failed is not repeated.
func interleave(repetitions int, rows, columns []string, run func(trial) (runner.Figures, error)) comparison {
	all := map[trial]result{}
	for repetition := range repetitions {
		for _, row := range rows {
			log.Printf("%s (%d of %d)", row, repetition+1, repetitions)
			for _, column := range columns {
				if t := (trial{row, column}); all[t].err == nil {
					all[t] = all[t].with(run(t))
				}
			}
		}
	}
	return comparison{rows, columns, all}
}

func (r result) with(figures runner.Figures, err error) result {
	if err != nil {
		return result{err: err}
	}
	for name, old := range r.best {
		figures[name] = min(figures[name], old)
	}
	return result{best: figures}
}

func (c comparison) without(columns ...string) comparison {
	c.columns = keep(c.columns, func(column string) bool { return !slices.Contains(columns, column) })
	return c
}

// A quotient says which two columns to divide, for the cell in a given column.
type quotient func(column string) (over, under string)

// overColumn divides a fixed column by each, and columnOver each by a fixed one. They are nil if that is missing.
func (c comparison) overColumn(fixed string) quotient {
	return c.ifPresent(fixed, func(column string) (string, string) { return fixed, column })
}

func (c comparison) columnOver(fixed string) quotient {
	return c.ifPresent(fixed, func(column string) (string, string) { return column, fixed })
}

func (c comparison) ifPresent(column string, q quotient) quotient {
	if len(c.columns) < 2 || !slices.Contains(c.columns, column) {
		return nil
	}
	return q
}

// ratios divides one column's figure by another's, in the rows where both have it.
// A failure thus costs both columns that row, and no other pair of columns anything.
func (c comparison) ratios(figure string, rows []string, over, under string) (ratios []float64) {
	for _, row := range rows {
		if a, b := c.results[trial{row, over}].best[figure], c.results[trial{row, under}].best[figure]; a > 0 && b > 0 {
			ratios = append(ratios, a/b)
		}
	}
	return ratios
}

func geometricMean(xs []float64) float64 {
	var sum float64
	for _, x := range xs {
		sum += math.Log(x)
	}
	return math.Exp(sum / float64(len(xs)))
}

// failures lists the errors in some columns.
func (c comparison) failures(columns ...string) error {
	var errs []error
	for _, row := range c.rows {
		for _, column := range columns {
			if err := c.results[trial{row, column}].err; err != nil {
				errs = append(errs, fmt.Errorf("%s, %s: %w", row, column, err))
			}
		}
	}
	return errors.Join(errs...)
}

// conclude reports the peers' failures, and returns hone's.
func (c comparison) conclude() error {
	ours := keep(c.columns, func(engine string) bool { return strings.HasPrefix(engine, hone) })
	if err := c.failures(c.without(ours...).columns...); err != nil {
		log.Print(err)
	}
	return c.failures(ours...)
}
