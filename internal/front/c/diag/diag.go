// Package diag collects the errors and warnings of a C translation unit and
// prints them in gcc's format.
package diag

import (
	"fmt"
	"slices"
	"sync"

	"github.com/honejit/hone/internal/front/c/token"
)

// Severity says how grave a diagnostic is.
type Severity uint8

// The severities.
const (
	Note Severity = iota
	Warning
	Error
	Fatal
)

// String returns the label that gcc prints.
func (s Severity) String() string {
	return [...]string{"note", "warning", "error", "fatal error"}[s]
}

// Diagnostic is one message.
type Diagnostic struct {
	Severity Severity
	Pos      token.Pos
	Message  string
	Option   string // what controls a warning, as "overflow" for -Woverflow
}

const (
	// DefaultMaxErrors is the number of errors after which a run stops.
	DefaultMaxErrors = 20
	// maxWarnings is the number of warnings after which the rest are dropped.
	maxWarnings = 1000
)

// Options says which warnings are shown and which are errors.
type Options struct {
	NoWarnings       bool            // -w
	WarningsAsErrors bool            // -Werror
	Enabled          map[string]bool // -WNAME, -Wno-NAME; warnings are on unless listed as off
	AsError          map[string]bool // -Werror=NAME, -Wno-error=NAME
	MaxErrors        int             // -fmax-errors; zero means DefaultMaxErrors
}

// Reporter collects diagnostics. It may be used from several goroutines.
type Reporter struct {
	files *token.FileSet
	names *token.Names
	opts  Options

	mu       sync.Mutex
	list     []Diagnostic
	errors   int
	warnings int
	stopped  bool
	dropped  bool // the last diagnostic was dropped, so its notes are too
	regions  []region
	pushed   []int // for each "#pragma GCC diagnostic push", the length of regions
}

// NewReporter returns a reporter for the unit that files and names describe.
func NewReporter(files *token.FileSet, names *token.Names, opts Options) *Reporter {
	if opts.MaxErrors == 0 {
		opts.MaxErrors = DefaultMaxErrors
	}
	return &Reporter{files: files, names: names, opts: opts}
}

// Errorf reports an error.
func (r *Reporter) Errorf(pos token.Pos, format string, args ...any) {
	r.Report(Diagnostic{Severity: Error, Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Fatalf reports an error after which nothing more is read or reported.
func (r *Reporter) Fatalf(pos token.Pos, format string, args ...any) {
	r.Report(Diagnostic{Severity: Fatal, Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Warnf reports a warning, unless it is turned off or lies in a system header.
// option is gcc's name for it without the -W, or empty.
func (r *Reporter) Warnf(pos token.Pos, option, format string, args ...any) {
	r.Report(Diagnostic{Warning, pos, fmt.Sprintf(format, args...), option})
}

// Notef adds a note to the last diagnostic.
func (r *Reporter) Notef(pos token.Pos, format string, args ...any) {
	r.Report(Diagnostic{Severity: Note, Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Report records d.
func (r *Reporter) Report(d Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if d.Severity != Note {
		r.dropped = r.stopped || d.Severity == Warning && !r.admitWarning(&d)
	}
	if r.dropped {
		return
	}
	r.list = append(r.list, d)
	if d.Severity >= Error {
		r.errors++
		r.stopped = d.Severity == Fatal || r.errors >= r.opts.MaxErrors
	}
}

// admitWarning reports whether the warning d is shown, and may make it an error.
func (r *Reporter) admitWarning(d *Diagnostic) bool {
	if r.opts.NoWarnings || r.files.InSystemHeader(d.Pos) {
		return false
	}
	action := r.actionAt(d.Pos, d.Option)
	if action == Fail {
		d.Severity = Error
		return true
	}
	if action == Ignore || r.warnings >= maxWarnings {
		return false
	}
	r.warnings++
	return true
}

// Errors returns the number of errors so far.
func (r *Reporter) Errors() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.errors
}

// Stopped reports whether a fatal error or too many errors have ended the run.
func (r *Reporter) Stopped() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stopped
}

// Diagnostics returns what has been reported, in order.
func (r *Reporter) Diagnostics() []Diagnostic {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.list)
}
