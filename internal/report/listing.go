package report

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// Listings says how to list machine code.
type Listings struct {
	Filter Filter
	// JSON asks for a [Function] a line, rather than text.
	JSON bool
	// These add to the JSON: each function's listing; the time of each pass, and for the
	// largest function its memory; and a row for each function that failed.
	WithListing, WithPasses, WithFailures bool
	// Failed is told of each function that did not compile. The others are still listed.
	Failed func(error)
}

// Write compiles the chosen functions of a unit, and writes each as soon as it is its turn.
func (l *Listings) Write(ctx context.Context, w io.Writer, unit compile.Unit, options compile.Options) error {
	symbols, err := l.Filter.Select(unit)
	if err != nil || len(symbols) == 0 {
		return err
	}
	largest, largestBytes := Largest(unit, symbols), Counts(nil)
	if l.WithPasses {
		largestBytes = PassBytes(unit, options, largest)
	}
	type result struct {
		*Function
		text []byte
		err  error
	}
	out, failures := bufio.NewWriter(w), Failures{Unit: unit}
	err = InOrder(ctx, symbols, options.Workers, func() func(ssa.Symbol) result {
		meter := NewMeter(unit, options)
		return func(symbol ssa.Symbol) (r result) {
			if r.Function = l.measure(meter, symbol); symbol == largest {
				r.PassBytes = largestBytes
			}
			r.text, r.err = l.format(r.Function)
			r.Listing = nil // so that it does not wait with its text
			return r
		}
	}, func(r result) error {
		if r.Error != "" {
			if l.Failed(failures.Explain(r.Function)); !l.WithFailures {
				return nil
			}
			r.text, r.err = l.format(r.Function)
		}
		_, err := out.Write(r.text)
		return cmp.Or(r.err, err)
	})
	return cmp.Or(err, out.Flush())
}

func (l *Listings) measure(meter *Meter, symbol ssa.Symbol) *Function {
	measure := meter.Measure
	if l.WithPasses {
		measure = meter.MeasureTimed
	}
	f := measure(symbol)
	meter.Score(f, !l.JSON || l.WithListing)
	return f
}

func (l *Listings) format(f *Function) ([]byte, error) {
	if !l.JSON {
		return f.text(), nil
	}
	var row bytes.Buffer
	encoder := json.NewEncoder(&row)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(f)
	return row.Bytes(), err
}

// Summary returns the function's size and score in words.
func (f *Function) Summary() string {
	return Plural(f.CodeBytes, "byte") + ", " + Plural(f.Instructions, "instruction") + ", perf score " + Number(f.PerfScore)
}

func (f *Function) text() []byte {
	const usualWidth = 64
	text := fmt.Appendf(make([]byte, 0, usualWidth*len(f.Listing)), "%s: ; %s\n", strconv.Quote(f.Name), f.Summary())
	for i := range f.Listing {
		line := &f.Listing[i]
		if line.Kind != Label {
			text = fmt.Appendf(text, "  %5x  %-22s  ", line.Offset, line.Bytes)
		}
		text = append(text, line.Text...)
		if comment := line.Comment(); comment != "" {
			text = append(append(text, " ; "...), comment...)
		}
		text = append(text, '\n')
	}
	return append(text, '\n')
}
