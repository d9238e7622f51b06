package compile

import (
	"runtime"
	"slices"
	"time"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Sourcer is a [Unit] that can show what a function was made from.
type Sourcer interface {
	// Source returns the lines of a function. It has none if the front end made it up.
	Source(ssa.Symbol) []SourceLine
}

// SourceLine is a line of source, and the position that its instructions have in the IR.
type SourceLine struct {
	Pos   ssa.Pos
	Place string // the position, as the language's users write it
	Text  string
}

// Locator is a [Unit] that can say better where an error of its translator lies, at some cost.
type Locator interface {
	Locate(error) error
}

// PassNames returns the names of the passes of every level, in the order in which they first run.
func PassNames() []string {
	var names []string
	for _, pipeline := range pipelines {
		next := 0
		for _, p := range pipeline {
			if i := slices.Index(names, p.name); i >= 0 {
				next = max(next, i+1)
			} else {
				names, next = slices.Insert(names, next, p.name), next+1
			}
		}
	}
	return names
}

// Inspector compiles one function after another, to look at them rather than
// link them. It serves one goroutine.
type Inspector struct {
	// AfterPass, if set, is told of each pass that ran.
	AfterPass func(PassRun)
	// Explaining says that passes are to record their decisions.
	Explaining bool

	w       worker
	listing codegen.Listing
	spare   tuning.Record
}

// PassRun is one run of a pass.
type PassRun struct {
	Name   string
	Number int64 // as the knob bisect.pass-runs counts, or 0 if the pass is not optional
	Took   time.Duration
	IR     *ssa.Func // as the pass left it, or nil if the pass works on machine instructions
	// Weighted says that the blocks of the IR have been given their weights.
	Weighted bool
}

// NewInspector returns an inspector. The platform must have a back end.
func NewInspector(unit Unit, options Options) *Inspector {
	i := new(Inspector)
	i.w.reset(unit, &options, newLibrary(unit, &options))
	return i
}

// Compile compiles a function. Its code lasts until the next call, which a failure does not hinder.
func (i *Inspector) Compile(symbol ssa.Symbol) (*codegen.Code, error) {
	i.w.record.Explaining = i.Explaining
	var afterPass func(*pass, time.Duration)
	if i.AfterPass != nil {
		runtime.LockOSThread() // for its clock
		defer runtime.UnlockOSThread()
		i.w.clock.start()
		weighted := false
		afterPass = func(p *pass, took time.Duration) {
			weighted = weighted || p == estimateWeights
			run := PassRun{Name: p.name, Took: took, Weighted: weighted}
			if p.knob != nil {
				run.Number = i.w.runs
			}
			if p.yields == someIR {
				run.IR = &i.w.ir
			}
			i.AfterPass(run)
		}
	}
	err := i.w.compile(symbol, true, afterPass)
	return i.w.code, err
}

// Record returns the metrics and decisions of the function being compiled, or last compiled.
func (i *Inspector) Record() *tuning.Record { return &i.w.record }

// List returns the listing of the function that was just compiled, which lasts until
// the next call. It encodes the function again, so that those who first look at
// the code pay only for the listings they want. Without text it is much quicker.
func (i *Inspector) List(withText bool) (*codegen.Listing, error) {
	i.listing = codegen.Listing{Lines: i.listing.Lines[:0], FuncName: i.w.unit.Name, OmitText: !withText}
	i.w.emitter.Listing = &i.listing
	i.w.record, i.spare = i.spare, i.w.record // so that nothing is counted twice
	i.w.record.Reset()
	defer func() { i.w.emitter.Listing, i.w.record, i.spare = nil, i.spare, i.w.record }()
	return &i.listing, i.w.emitCode()
}

// BlockAt returns the block of the IR that starts at a label of the last listing, if one does.
func (i *Inspector) BlockAt(label codegen.Label) (ssa.Block, bool) {
	if blocks := i.w.machine.Blocks; int(label) < len(blocks) {
		return blocks[label].Source, true
	}
	return ssa.NoBlock, false
}
