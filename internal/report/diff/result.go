package diff

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/ssa"
)

// Result is what a comparison found. Its JSON is that of "hone diff --json".
type Result struct {
	Base string `json:"base"` // how each side was compiled, in words
	New  string `json:"new"`
	Totals
	Levels   map[string]*Totals  `json:"levels"` // "unoptimized" and "optimized"
	Files    []*File             `json:"files"`
	Changes  []Change            `json:"changes"`
	Failures []Failure           `json:"failures"`
	Metrics  Both[report.Counts] `json:"metrics"`
	// PassTimes are summed over all functions. PassBytes are the most that any file's largest function took.
	PassTimes Both[report.Counts] `json:"pass_nanoseconds"`
	PassBytes Both[report.Counts] `json:"pass_bytes"`

	wins, losses leaders
}

// Both holds something of each side.
type Both[T any] struct {
	Base T `json:"base"`
	New  T `json:"new"`
}

// Totals sum up some functions. Those that a side failed to compile count as Missing, and as nothing else.
type Totals struct {
	Functions          int `json:"functions"`
	FunctionsWithDiffs int `json:"functions_with_diffs"`
	Improvements       int `json:"improvements"` // in code bytes
	Regressions        int `json:"regressions"`
	Missing            int `json:"missing"`

	CodeBytes         Both[int] `json:"code_bytes"`
	CodeBytesDelta    int       `json:"code_bytes_delta"`
	ImprovedBytes     int       `json:"improved_bytes"`
	RegressedBytes    int       `json:"regressed_bytes"`
	InstructionsDelta int       `json:"instructions_delta"`

	PerfScoreImprovements int     `json:"perf_score_improvements"`
	PerfScoreRegressions  int     `json:"perf_score_regressions"`
	PerfScoreDelta        float64 `json:"perf_score_delta"`
	// PerfScoreRatio is the geometric mean of new to base, over the functions with diffs.
	PerfScoreRatio float64 `json:"perf_score_ratio"`

	logRatios float64
}

// File is the totals of one file at one level.
type File struct {
	Path  string `json:"file"`
	Level string `json:"level"`
	Totals
}

// Change is a function whose code differs.
type Change struct {
	File         string        `json:"file"`
	Level        string        `json:"level"`
	Name         string        `json:"name"`
	Index        ssa.Symbol    `json:"index"`
	CodeBytes    Both[int]     `json:"code_bytes"`
	Instructions Both[int]     `json:"instructions"`
	PerfScore    Both[float64] `json:"perf_score"`
}

func (c *Change) bytesDelta() int { return c.CodeBytes.New - c.CodeBytes.Base }

// scoreRatio takes a function that never returns, and so may score nothing, for unchanged.
func (c *Change) scoreRatio() float64 {
	if c.PerfScore.Base <= 0 || c.PerfScore.New <= 0 {
		return 1
	}
	return c.PerfScore.New / c.PerfScore.Base
}

// Failure is a function that did not compile, or without a Name a whole file.
type Failure struct {
	File  string `json:"file"`
	Name  string `json:"name,omitempty"`
	Side  string `json:"side,omitempty"` // "base" or "new", unless both failed alike
	Error string `json:"error"`
}

const baseSide, newSide = "base", "new"

var levelNames = [...]string{compile.O2: "optimized", compile.O0: "unoptimized"}

func newResult(c *Comparison) *Result {
	counts := func() Both[report.Counts] { return Both[report.Counts]{report.Counts{}, report.Counts{}} }
	describe := func(options compile.Options) string {
		return cmp.Or(strings.Join(options.Settings.Assignments(), " "), "the defaults")
	}
	r := &Result{
		Base: describe(c.Base), New: describe(c.New), Totals: noTotals,
		Levels: map[string]*Totals{}, Files: []*File{}, Changes: []Change{}, Failures: []Failure{},
		Metrics: counts(), PassTimes: counts(), PassBytes: counts(),
		wins: leaders{room: c.Top, by: c.RankBy, sign: 1}, losses: leaders{room: c.Top, by: c.RankBy, sign: -1},
	}
	if c.BaseBinary != nil {
		r.Base = strings.Join(append([]string{c.BaseBinary.Path}, c.BaseBinary.Flags...), " ")
	}
	return r
}

var noTotals = Totals{PerfScoreRatio: 1}

// tally adds the functions of one batch to a result.
type tally struct {
	result   *Result
	batch    *batch
	totals   [3]*Totals // of the file, the level and everything
	failures Both[report.Failures]
}

func (r *Result) begin(b *batch, baseBytes, newBytes report.Counts) *tally {
	file := &File{Path: b.path, Level: levelNames[b.level], Totals: noTotals}
	r.Files = append(r.Files, file)
	if r.Levels[file.Level] == nil {
		r.Levels[file.Level] = new(noTotals)
	}
	keepLarger(r.PassBytes.Base, baseBytes)
	keepLarger(r.PassBytes.New, newBytes)
	failures := report.Failures{Unit: b.unit}
	return &tally{r, b, [...]*Totals{&file.Totals, r.Levels[file.Level], &r.Totals}, Both[report.Failures]{failures, failures}}
}

func keepLarger(kept, other report.Counts) {
	for name, n := range other {
		kept[name] = max(kept[name], n)
	}
}

func (t *tally) add(o outcome) {
	if o.failed() {
		t.addFailure(o)
		return
	}
	r := t.result
	r.Metrics.Base.Add(o.base.Metrics)
	r.Metrics.New.Add(o.new.Metrics)
	r.PassTimes.Base.Add(o.base.PassTimes)
	r.PassTimes.New.Add(o.new.PassTimes)
	for _, totals := range t.totals {
		totals.Functions++
		totals.CodeBytes.Base += o.base.CodeBytes
		totals.CodeBytes.New += o.new.CodeBytes
	}
	if !o.differs() {
		return
	}
	change := Change{
		File: t.batch.path, Level: levelNames[t.batch.level], Name: o.new.Name, Index: o.symbol,
		CodeBytes:    Both[int]{o.base.CodeBytes, o.new.CodeBytes},
		Instructions: Both[int]{o.base.Instructions, o.new.Instructions},
		PerfScore:    Both[float64]{o.base.PerfScore, o.new.PerfScore},
	}
	for _, totals := range t.totals {
		totals.addChange(&change)
	}
	r.Changes = append(r.Changes, change)
	candidate := &example{Change: change, batch: t.batch, functions: Both[*report.Function]{o.base, o.new}}
	if r.wins.by.compare(&change, &Change{}) <= 0 {
		r.wins.offer(candidate)
	} else {
		r.losses.offer(candidate)
	}
}

func (t *tally) addFailure(o outcome) {
	base, next := t.failures.Base.Explain(o.base), t.failures.New.Explain(o.new)
	switch name := o.new.Name; {
	case base == nil:
		t.miss(name, newSide, next.Error())
	case next == nil:
		t.miss(name, baseSide, base.Error())
	case base.Error() == next.Error():
		t.miss(name, "", next.Error())
	default:
		t.miss(name, newSide, next.Error())
		t.result.Failures = append(t.result.Failures, Failure{t.batch.path, name, baseSide, base.Error()})
	}
}

func (t *tally) miss(name, side, message string) {
	for _, totals := range t.totals {
		totals.Missing++
	}
	t.result.Failures = append(t.result.Failures, Failure{t.batch.path, name, side, message})
}

func (t *Totals) addChange(c *Change) {
	t.FunctionsWithDiffs++
	delta := c.bytesDelta()
	if t.CodeBytesDelta += delta; delta < 0 {
		t.Improvements, t.ImprovedBytes = t.Improvements+1, t.ImprovedBytes-delta
	} else if delta > 0 {
		t.Regressions, t.RegressedBytes = t.Regressions+1, t.RegressedBytes+delta
	}
	t.InstructionsDelta += c.Instructions.New - c.Instructions.Base
	score := c.PerfScore.New - c.PerfScore.Base
	if t.PerfScoreDelta += score; score < 0 {
		t.PerfScoreImprovements++
	} else if score > 0 {
		t.PerfScoreRegressions++
	}
	t.logRatios += math.Log(c.scoreRatio())
	t.PerfScoreRatio = math.Exp(t.logRatios / float64(t.FunctionsWithDiffs))
}

// finish gives the leaders their listings.
func (r *Result) finish(ctx context.Context) error {
	byBatch := map[*batch][]*example{}
	for _, e := range slices.Concat(r.wins.examples, r.losses.examples) {
		byBatch[e.batch] = append(byBatch[e.batch], e)
	}
	for _, examples := range byBatch {
		if err := listExamples(ctx, examples); err != nil {
			return err
		}
	}
	return nil
}
