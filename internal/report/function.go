// Package report shows what the compiler makes of a unit, one function at a
// time and whatever the front end. Packages diff and explain build on it.
package report

import (
	"encoding/binary"
	"encoding/hex"
	"hash/fnv"
	"runtime"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Function is what came of compiling one function. Its JSON is a row of "hone
// asm --json", by which one version of hone compares itself with another: so
// fields may be added, but not changed.
type Function struct {
	Name         string     `json:"name"`
	Index        ssa.Symbol `json:"index"`
	CodeBytes    int        `json:"code_bytes"`
	Instructions int        `json:"instructions"`
	PerfScore    float64    `json:"perf_score"`
	Hash         string     `json:"hash"` // of the bytes, and the functions that they refer to
	Metrics      Counts     `json:"metrics"`

	PassTimes Counts `json:"pass_nanoseconds,omitempty"`
	PassBytes Counts `json:"pass_bytes,omitempty"`
	Listing   []Line `json:"listing,omitempty"`
	Error     string `json:"error,omitempty"` // if it is set, only Name and Index are too

	err error
}

// Counts are numbers by the name of a metric or a pass.
type Counts map[string]int64

// Add adds other's numbers to c's.
func (c Counts) Add(other Counts) {
	for name, n := range other {
		c[name] += n
	}
}

// Meter compiles and measures one function after another. It serves one goroutine.
type Meter struct {
	*compile.Inspector
	unit compile.Unit
}

// NewMeter returns a meter. The platform must have a back end.
func NewMeter(unit compile.Unit, options compile.Options) *Meter {
	return &Meter{compile.NewInspector(unit, options), unit}
}

// Measure compiles a function. It leaves out what only [Meter.Score] can tell.
func (m *Meter) Measure(symbol ssa.Symbol) *Function {
	f := &Function{Name: m.unit.Name(symbol), Index: symbol}
	code, err := m.Compile(symbol)
	if err != nil {
		f.fail(err)
		return f
	}
	f.CodeBytes, f.Hash, f.Metrics = len(code.Bytes), hash(code), make(Counts, len(tuning.Metrics()))
	for _, metric := range tuning.Metrics() {
		f.Metrics[metric.Name] = int64(m.Record().Value(metric))
	}
	return f
}

// MeasureTimed is [Meter.Measure], and also times the passes.
func (m *Meter) MeasureTimed(symbol ssa.Symbol) *Function {
	times := make(Counts, 16)
	m.AfterPass = func(run compile.PassRun) { times[run.Name] += int64(run.Took) }
	f := m.Measure(symbol)
	if m.AfterPass = nil; f.Error == "" {
		f.PassTimes = times
	}
	return f
}

// Score gives the function that was just measured its instruction count and
// perf score, and on request its listing.
func (m *Meter) Score(f *Function, withListing bool) {
	if f.Error != "" {
		return
	}
	listing, err := m.List(withListing)
	if err != nil {
		f.fail(err)
		return
	}
	f.PerfScore = listing.PerfScore()
	for i := range listing.Lines {
		if listing.Lines[i].Kind == codegen.InstLine {
			f.Instructions++
		}
	}
	if withListing {
		f.Listing = lines(listing, f.CodeBytes)
	}
}

func (f *Function) fail(err error) {
	*f = Function{Name: f.Name, Index: f.Index, Error: err.Error(), err: err}
}

func hash(code *codegen.Code) string {
	h := fnv.New64a()
	h.Write(code.Bytes)
	var buffer [8]byte
	for _, reloc := range code.Relocs {
		h.Write(binary.LittleEndian.AppendUint64(buffer[:0], uint64(reloc.Offset)<<32|uint64(reloc.Symbol)))
	}
	return hex.EncodeToString(h.Sum(buffer[:0]))
}

// PassBytes returns what each pass allocates when a new worker compiles a
// function. Workers reuse their storage, so a unit's largest function tells how
// much one needs. Go counts for the whole process: nothing else may be running.
func PassBytes(unit compile.Unit, options compile.Options, symbol ssa.Symbol) Counts {
	runtime.LockOSThread() // as timing the passes will; the first time, that allocates
	defer runtime.UnlockOSThread()
	var stats runtime.MemStats
	allocated := func() int64 {
		runtime.ReadMemStats(&stats)
		return int64(stats.TotalAlloc)
	}
	bytes, inspector := make(Counts, 64), compile.NewInspector(unit, options)
	var before int64
	inspector.AfterPass = func(run compile.PassRun) {
		now := allocated()
		bytes[run.Name] += now - before
		before = now
	}
	before = allocated()
	if _, err := inspector.Compile(symbol); err != nil {
		return nil
	}
	return bytes
}

// Printable returns a guest's text as it is, or quoted if it could mislead a terminal or its reader.
func Printable(text string) string {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) || r == '\uFFFD' }) {
		return strconv.Quote(text)
	}
	return text
}
