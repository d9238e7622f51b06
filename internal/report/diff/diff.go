// Package diff compiles files in two ways, and reports how the code, the
// metrics and the compiler's own speed differ.
//
// Most functions do not differ, so each is first compared by a hash of its
// bytes. Only one that differs is scored, and only the few that are shown are
// listed. A comparison so takes little more time than compiling twice, and no
// more memory than compiling once.
package diff

import (
	"context"
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/ssa"
)

// Comparison says what to compare.
type Comparison struct {
	// Base and New are for one platform. Their Level is each of Levels in turn.
	Base, New compile.Options
	Levels    []compile.Level
	// BaseBinary, if set, compiles the base side, and Base is not used.
	BaseBinary *Binary
	// Open reads a file.
	Open   func(path string) (compile.Unit, error)
	Filter report.Filter

	// Top is how many of the largest improvements and regressions get their listings.
	Top    int
	RankBy Ranking
	// Progress, if set, is told after each function how much of a file is done, from 0 to 1.
	Progress func(file int, done float64)
}

// Run compares the code for some files. A file or function that fails is part
// of the result, and does not stop the others.
func (c *Comparison) Run(ctx context.Context, paths []string) (*Result, error) {
	result := newResult(c)
	var unmatched error
	for file, path := range paths {
		unit, err := c.Open(path)
		if err != nil {
			result.Failures = append(result.Failures, Failure{File: path, Error: err.Error()})
			continue
		}
		symbols, err := c.Filter.Select(unit)
		if errors.Is(err, report.ErrNoMatch) {
			unmatched = err
			continue
		} else if err != nil {
			return nil, err
		}
		for i, level := range c.Levels {
			progress := func(done float64) {
				if c.Progress != nil {
					c.Progress(file, (float64(i)+done)/float64(len(c.Levels)))
				}
			}
			if err := c.newBatch(path, unit, level).compare(ctx, symbols, result, progress); err != nil {
				return nil, err
			}
		}
	}
	if unmatched != nil && len(result.Files)+len(result.Failures) == 0 {
		return nil, unmatched
	}
	return result, result.finish(ctx)
}

// batch is one file at one level.
type batch struct {
	path      string
	unit      compile.Unit
	level     compile.Level
	workers   int
	base, new side
}

func (c *Comparison) newBatch(path string, unit compile.Unit, level compile.Level) *batch {
	here := func(options compile.Options) side {
		options.Level = level
		return &thisProcess{unit, options}
	}
	b := &batch{path: path, unit: unit, level: level, workers: c.New.Workers, base: here(c.Base), new: here(c.New)}
	if c.BaseBinary != nil {
		b.base = &otherProcess{binary: c.BaseBinary, path: path, unit: unit, level: level, filter: c.Filter}
	}
	return b
}

// side is one of the two ways to compile a batch.
type side interface {
	// prepare does what comes before the functions are compared one by one.
	prepare(ctx context.Context, symbols []ssa.Symbol) (preparation, error)
	// newMeter returns a meter for one goroutine.
	newMeter() meter
	// list returns functions that were measured before, with their listings.
	list(ctx context.Context, functions []*report.Function) ([]*report.Function, error)
}

type preparation struct {
	passBytes report.Counts
	strangers []string // functions that this side has, but the unit does not
}

// meter is what a side needs of a [report.Meter].
type meter interface {
	MeasureTimed(ssa.Symbol) *report.Function
	Score(f *report.Function, withListing bool)
}

// outcome is what came of one function on both sides.
type outcome struct {
	symbol    ssa.Symbol
	base, new *report.Function
}

func (o outcome) failed() bool { return o.base.Error != "" || o.new.Error != "" }

func (o outcome) differs() bool { return o.base.Hash != o.new.Hash }

func (b *batch) compare(ctx context.Context, symbols []ssa.Symbol, result *Result, progress func(float64)) error {
	progress(0)
	base, err := b.base.prepare(ctx, symbols)
	if refusal, ok := errors.AsType[*refusal](err); ok {
		result.Failures = append(result.Failures, Failure{File: b.path, Side: baseSide, Error: refusal.message})
		return nil
	} else if err != nil {
		return err
	}
	next, err := b.new.prepare(ctx, symbols)
	if err != nil {
		return err
	}
	tally := result.begin(b, base.passBytes, next.passBytes)
	for _, name := range base.strangers {
		tally.miss(name, newSide, absent)
	}
	work, done := 0, 0
	for _, symbol := range symbols {
		work += b.unit.Size(symbol) + 1
	}
	return report.InOrder(ctx, symbols, b.workers, b.newJob, func(o outcome) error {
		tally.add(o)
		done += b.unit.Size(o.symbol) + 1
		progress(float64(done) / float64(work))
		return nil
	})
}

func (b *batch) newJob() func(ssa.Symbol) outcome {
	base, next := b.base.newMeter(), b.new.newMeter()
	return func(symbol ssa.Symbol) outcome {
		o := outcome{symbol: symbol}
		// The side that goes second finds the source in the cache, so they take turns.
		if symbol%2 == 0 {
			o.base, o.new = base.MeasureTimed(symbol), next.MeasureTimed(symbol)
		} else {
			o.new, o.base = next.MeasureTimed(symbol), base.MeasureTimed(symbol)
		}
		if !o.failed() && o.differs() {
			base.Score(o.base, false)
			next.Score(o.new, false)
		}
		return o
	}
}

// thisProcess is a side that this hone compiles.
type thisProcess struct {
	unit    compile.Unit
	options compile.Options
}

func (p *thisProcess) prepare(_ context.Context, symbols []ssa.Symbol) (preparation, error) {
	if len(symbols) == 0 {
		return preparation{}, nil
	}
	return preparation{passBytes: report.PassBytes(p.unit, p.options, report.Largest(p.unit, symbols))}, nil
}

func (p *thisProcess) newMeter() meter { return report.NewMeter(p.unit, p.options) }

func (p *thisProcess) list(ctx context.Context, functions []*report.Function) (listed []*report.Function, err error) {
	err = report.InOrder(ctx, indexes(functions), p.options.Workers, func() func(ssa.Symbol) *report.Function {
		meter := report.NewMeter(p.unit, p.options)
		return func(symbol ssa.Symbol) *report.Function {
			f := meter.Measure(symbol)
			meter.Score(f, true)
			return f
		}
	}, func(f *report.Function) error {
		if listed = append(listed, f); f.Error != "" {
			return fmt.Errorf("listing %s: %s", report.Printable(f.Name), f.Error)
		}
		return nil
	})
	return listed, err
}

func indexes(functions []*report.Function) []ssa.Symbol {
	symbols := make([]ssa.Symbol, len(functions))
	for i, f := range functions {
		symbols[i] = f.Index
	}
	return symbols
}
