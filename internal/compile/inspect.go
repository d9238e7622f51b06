package compile

import (
	"context"
	"time"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Inspection says what to find out while compiling a unit without linking it.
// Its functions are called from several goroutines at once.
type Inspection struct {
	// Wants chooses the functions to compile. Nil chooses all.
	Wants func(ssa.Symbol) bool
	// Listing and Decisions ask for those parts of each Report.
	Listing, Decisions bool
	// AfterPass, if set, is told of each pass that ran. It gets the IR if the pass may have changed it.
	AfterPass func(symbol ssa.Symbol, pass string, took time.Duration, ir *ssa.Func)
	// Done receives each function's report, which is valid until it returns.
	Done func(*Report)
}

// Report is what came of compiling one function.
type Report struct {
	Symbol  ssa.Symbol
	Err     error // if it is set, nothing below is
	Code    *codegen.Code
	Listing *codegen.Listing
	Record  *tuning.Record
}

// Inspect compiles functions to look at them. One that fails does not stop the others.
func Inspect(ctx context.Context, unit Unit, options Options, inspection Inspection) error {
	return eachFunc(ctx, unit, &options, func(w *worker) func(ssa.Symbol) error {
		return func(symbol ssa.Symbol) error {
			if inspection.Wants == nil || inspection.Wants(symbol) {
				inspection.Done(w.inspect(symbol, &inspection))
			}
			return nil
		}
	})
}

func (w *worker) inspect(symbol ssa.Symbol, inspection *Inspection) *Report {
	w.record.Explaining = inspection.Decisions
	if inspection.Listing {
		w.emitter.Listing = &codegen.Listing{FuncName: w.unit.Name}
	}
	var afterPass func(*pass, time.Duration)
	if inspection.AfterPass != nil {
		afterPass = func(p *pass, took time.Duration) {
			ir := &w.ir
			if p.yields != someIR {
				ir = nil
			}
			inspection.AfterPass(symbol, p.name, took, ir)
		}
	}
	if err := w.compile(symbol, afterPass); err != nil {
		return &Report{Symbol: symbol, Err: err}
	}
	return &Report{Symbol: symbol, Code: w.code, Listing: w.emitter.Listing, Record: &w.record}
}
