package compile

import (
	"math"

	"github.com/honejit/hone/internal/tuning"
)

// These limits find a miscompile by binary search. They count by symbol and by
// place in the pipeline, never by time, so the number of workers does not matter.
var (
	functionLimit = tuning.NewNumber("bisect.functions", math.MaxInt32, "Optimize only the first so many functions, and compile the others as at -O0")
	runLimit      = tuning.NewNumber("bisect.pass-runs", math.MaxInt32, "Make only the first so many runs of optional passes, counted function by function")
)

// pipeline returns the passes for the function being compiled.
func (w *worker) pipeline() []*pass {
	if limit := functionLimit.Value(w.options.Settings); int64(w.symbol) >= int64(limit) {
		return pipelines[O0]
	}
	return pipelines[w.options.Level]
}

// runsBefore returns how many runs of optional passes the functions before this one count for.
func (w *worker) runsBefore() (runs int64) {
	for _, p := range pipelines[w.options.Level] {
		if p.knob != nil {
			runs += int64(w.symbol)
		}
	}
	return runs
}

// skips reports whether a pass is not to run. It counts an optional one even
// if that is off, so that turning a pass off does not renumber the others.
func (w *worker) skips(p *pass) bool {
	if p.knob == nil {
		return false
	}
	w.runs++
	cutOff := w.runs > int64(runLimit.Value(w.options.Settings))
	if cutOff && w.record.Explaining {
		w.record.Pass = p.name
		w.record.Decide("did not run: this is run %d, past %s", w.runs, runLimit.Name)
	}
	return cutOff || !p.knob.On(w.options.Settings)
}
