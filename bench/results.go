package main

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/honejit/hone/bench/internal/runner"
)

// A trial is one thing to measure, such as a workload on an engine.
type trial struct{ row, column string }

// result holds the least of each figure over a trial's runs, or its first failure.
type result struct {
	best runner.Figures
	err  error
}

type results map[trial]result

// interleave runs every trial once before any again, so that a slow spell of
// the machine falls on all alike. A trial that failed is not repeated.
func interleave(repetitions int, rows, columns []string, run func(trial) (runner.Figures, error)) results {
	all := results{}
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
	return all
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

// ratio divides one column's figure by another's, if both have it.
func (all results) ratio(figure, row, over, under string) (float64, bool) {
	a, b := all[trial{row, over}].best[figure], all[trial{row, under}].best[figure]
	return a / b, a > 0 && b > 0
}

// meanRatio is the geometric mean of ratio over the rows that have one, and their number.
// A failure thus costs both columns that row, and no other pair of columns anything.
func (all results) meanRatio(figure string, rows []string, over, under string) (mean float64, n int) {
	var sum float64
	for _, row := range rows {
		if ratio, ok := all.ratio(figure, row, over, under); ok {
			sum += math.Log(ratio)
			n++
		}
	}
	return math.Exp(sum / float64(n)), n
}

// failures lists the errors of some trials.
func (all results) failures(rows []string, columns ...string) error {
	var errs []error
	for _, row := range rows {
		for _, column := range columns {
			if err := all[trial{row, column}].err; err != nil {
				errs = append(errs, fmt.Errorf("%s, %s: %w", row, column, err))
			}
		}
	}
	return errors.Join(errs...)
}

// conclude reports the peers' failures, and returns hone's.
func (all results) conclude(rows, engines []string) error {
	for _, engine := range engines {
		if err := all.failures(rows, engine); err != nil && engine != hone {
			log.Print(err)
		}
	}
	return all.failures(rows, hone)
}
