package compile

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

const noLimit = math.MaxInt32

// These limits find a miscompile by binary search. They count by symbol and by
// place in the pipeline, never by time, so the number of workers does not matter.
var (
	functionLimit = tuning.NewNumber("bisect.functions", noLimit, "Optimize only the first so many functions, and compile the others as at -O0")
	runLimit      = tuning.NewNumber("bisect.pass-runs", noLimit, "Make only the first so many runs of optional passes, counted function by function")
)

// levelOf returns how hard to optimize a function.
func (w *worker) levelOf(symbol ssa.Symbol) Level {
	wrapping, _ := w.unit.(Wrapping)
	isPlain := w.options.Level == O2 && wrapping != nil && wrapping.IsWrapper(symbol)
	if isPlain || int64(symbol) >= int64(functionLimit.Value(w.options.Settings)) {
		return O0
	}
	return w.options.Level
}

func (w *worker) limitsRuns() bool { return runLimit.Value(w.options.Settings) != noLimit }

// startCounting notes how many runs of optional passes come before a part of this function's pipeline.
func (w *worker) startCounting(part pipelinePart) {
	if w.limitsRuns() {
		w.runs = int64(w.symbol)*w.countOptional(pipelines[w.options.Level]) + w.countOptional(part.before)
	}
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
	return !w.needs(p) || p.knob != nil && (w.limitsRuns() && w.cutsOff(p) || !p.knob.On(w.options.Settings))
}

// cutsOff counts a run, and reports whether it is past the limit.
func (w *worker) cutsOff(p *pass) bool {
	w.runs++
	isPast := w.runs > int64(runLimit.Value(w.options.Settings))
	if isPast && w.record.Explaining {
		w.record.Pass = p.name
		w.record.Decide("did not run: this is run %d, past %s", w.runs, runLimit.Name)
	}
	return isPast
}
