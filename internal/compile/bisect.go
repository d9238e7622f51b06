package compile

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// These limits find a miscompile by binary search. They count by symbol and by
// place in the pipeline, never by time, so the number of workers does not matter.
var (
	functionLimit = tuning.NewNumber("bisect.functions", math.MaxInt32, "Optimize only the first so many functions, and compile the others as at -O0")
	runLimit      = tuning.NewNumber("bisect.pass-runs", math.MaxInt32, "Make only the first so many runs of optional passes, counted function by function")
)

// levelOf returns how hard to optimize a function.
func (w *worker) levelOf(symbol ssa.Symbol) Level {
	if limit := functionLimit.Value(w.options.Settings); int64(symbol) >= int64(limit) {
		return O0
	}
	return w.options.Level
}

// runsBefore returns how many runs of optional passes the functions before this one count for.
func (w *worker) runsBefore() int64 {
	return int64(w.symbol) * w.countOptional(pipelines[w.options.Level])
}

func (w *worker) countOptional(passes []*pass) (count int64) {
	for _, p := range passes {
		if p.knob != nil && w.needs(p) {
			count++
		}
	}
	return count
}

// skips reports whether a pass is not to run. It counts an optional one even
// if that is off, so that turning a pass off does not renumber the others.
func (w *worker) skips(p *pass) bool {
	if p.knob == nil || !w.needs(p) {
		return !w.needs(p)
	}
	w.runs++
	cutOff := w.runs > int64(runLimit.Value(w.options.Settings))
	if cutOff && w.record.Explaining {
		w.record.Pass = p.name
		w.record.Decide("did not run: this is run %d, past %s", w.runs, runLimit.Name)
	}
	return cutOff || !p.knob.On(w.options.Settings)
}
