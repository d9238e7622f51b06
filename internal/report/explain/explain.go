// Package explain makes a page that follows one function through the compiler:
// its source, its IR and graph after each pass, the decisions, and its machine code.
package explain

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/report/page"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

//go:embed assets
var assets embed.FS

// Story is what happened to a function. The page's script gets it as JSON.
type Story struct {
	Name    string
	Setting string // how it was compiled, in words
	Summary string
	// Failure says why it did not compile. The passes that did run are still told of.
	Failure string

	Source []compile.SourceLine
	Passes []Pass
	Stages []Stage
	Code   []report.Line
	Labels map[string]ssa.Block // the block that each starts
}

// Pass is one run of a pass.
type Pass struct {
	Name         string
	Run          int64 // as bisection counts, or 0
	Microseconds int64
	Stage        int  // the IR as the pass left it
	Changed      bool // the pass made that stage
	Decisions    []string
	Metrics      []Count
}

// Count is what a pass added to a metric.
type Count struct {
	Name, Help string
	N          int
}

// Follow compiles a function. If that fails, it returns both the error and the story so far.
func Follow(unit compile.Unit, options compile.Options, symbol ssa.Symbol) (*Story, error) {
	story := &Story{Name: report.Printable(unit.Name(symbol)), Setting: describe(options)}
	if sourcer, ok := unit.(compile.Sourcer); ok {
		story.Source = sourcer.Source(symbol)
	}
	meter := report.NewMeter(unit, options)
	n := narrator{story: story, unit: unit, record: meter.Record(), counted: make([]int, len(tuning.Metrics()))}
	meter.Explaining, meter.AfterPass = true, n.afterPass
	f := meter.Measure(symbol)
	meter.Score(f, true)
	if err := (&report.Failures{Unit: unit}).Explain(f); err != nil {
		story.Failure = err.Error()
		return story, err
	}
	story.Summary, story.Code, story.Labels = f.Summary(), f.Listing, map[string]ssa.Block{}
	for label := codegen.Label(0); ; label++ {
		block, ok := meter.BlockAt(label)
		if !ok {
			return story, nil
		}
		story.Labels[label.String()] = block
	}
}

func describe(options compile.Options) string {
	words := []string{string(options.Platform.Arch), options.Level.String()}
	if options.Platform.Portable {
		words = append(words, "portable")
	}
	return strings.Join(append(words, options.Settings.Assignments()...), " ")
}

// Page returns the story as a self-contained HTML page.
func (s *Story) Page() ([]byte, error) {
	files, err := fs.Sub(assets, "assets")
	if err != nil {
		return nil, err
	}
	return page.Render(files, fmt.Sprintf("%s · hone explain", s.Name), s)
}

// narrator adds to a story after each pass.
type narrator struct {
	story  *Story
	unit   compile.Unit
	record *tuning.Record

	told    int   // decisions that earlier passes made
	counted []int // by metric, what earlier passes counted
}

func (n *narrator) afterPass(run compile.PassRun) {
	s := n.story
	pass := Pass{Name: run.Name, Run: run.Number, Microseconds: run.Took.Microseconds()}
	if run.IR != nil {
		pass.Changed = n.addStage(run)
	}
	pass.Stage = len(s.Stages) - 1
	for _, decision := range n.record.Decisions[n.told:] {
		if decision.Pass != run.Name { // the runner's, about a pass that it left out
			decision.Text = decision.Pass + " " + decision.Text
		}
		pass.Decisions = append(pass.Decisions, decision.Text)
	}
	n.told = len(n.record.Decisions)
	for i, metric := range tuning.Metrics() {
		if now := n.record.Value(metric); now != n.counted[i] {
			pass.Metrics = append(pass.Metrics, Count{metric.Name, metric.Help, now - n.counted[i]})
			n.counted[i] = now
		}
	}
	s.Passes = append(s.Passes, pass)
}

// addStage reports whether the IR differs from the last stage's.
func (n *narrator) addStage(run compile.PassRun) bool {
	s, lines := n.story, linesOf(run.IR, n.story.Name, n.unit)
	var earlier []Line
	if len(s.Stages) > 0 {
		earlier = s.Stages[len(s.Stages)-1].lines
	}
	if slices.Equal(earlier, lines) {
		return false
	}
	stage := Stage{Edits: edits(earlier, lines), lines: lines}
	stage.addGraph(run)
	s.Stages = append(s.Stages, stage)
	return true
}
