package diff

import (
	"cmp"
	"embed"
	"io/fs"
	"slices"

	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/report/align"
	"github.com/honejit/hone/internal/report/page"
)

//go:embed assets
var assets embed.FS

// Limits that keep a page quick to open.
const (
	wholeListingRows = 300 // a longer listing shows only what changed
	mostListingRows  = 2000
	mostChangeRows   = 1000
)

// Page returns the report as a self-contained HTML page.
func (r *Result) Page() ([]byte, error) {
	files, err := fs.Sub(assets, "assets")
	if err != nil {
		return nil, err
	}
	return page.Render(files, "hone diff", struct {
		Base, New, Headline string
		Tiles               []tile
		ByFile              []fileBars
		Histograms          []histogram
		Code, Compiler      []table
		Failures, Changes   table
		Groups              []group
	}{
		r.Base, r.New, r.headline(), r.tiles(), r.fileBars(), r.histograms(),
		r.codeTables(), r.compilerTables(), r.failureTable(), r.changeTable(), r.groups(),
	})
}

// tile is a headline figure.
type tile struct {
	Title  string
	Figure cell
	Detail string
}

func (r *Result) tiles() []tile {
	orNone := func(c cell) cell { return cell{cmp.Or(c.Text, "0%"), c.Tone} }
	split := func(down, up int, less, more string) string {
		return count(down).Text + " " + less + ", " + count(up).Text + " " + more
	}
	return []tile{
		{"Functions with diffs", count(r.FunctionsWithDiffs), "of " + count(r.Functions).Text},
		{"Code bytes", delta(r.CodeBytesDelta), split(r.Improvements, r.Regressions, "smaller", "larger")},
		{"Instructions", delta(r.InstructionsDelta), "in all"},
		{"Perf score of the diffs", orNone(percent(r.PerfScoreRatio)), split(r.PerfScoreImprovements, r.PerfScoreRegressions, "better", "worse")},
	}
}

// changeTable lists the functions that changed most, the best first.
func (r *Result) changeTable() table {
	t := table{Title: "Functions with diffs", Names: 3, Header: []string{"Function", "File", "Level", "Bytes", "Net", "Instructions", "Perf score", "Change"}}
	changes := slices.SortedStableFunc(slices.Values(r.Changes), func(a, b Change) int { return r.wins.by.compare(&a, &b) })
	if len(changes) > mostChangeRows {
		changes = slices.Delete(changes, mostChangeRows/2, len(changes)-mostChangeRows/2)
		t.Title += ", the best and worst " + count(mostChangeRows/2).Text
	}
	for _, c := range changes {
		t.Rows = append(t.Rows, row{Cells: []cell{
			name(c.Name), name(c.File), name(c.Level), count(c.CodeBytes.Base), delta(c.bytesDelta()),
			delta(c.Instructions.New - c.Instructions.Base), {Text: report.Number(c.PerfScore.Base)}, percent(c.scoreRatio()),
		}})
	}
	return t
}

// Title returns the function's name, fit to be shown.
func (c *Change) Title() string { return report.Printable(c.Name) }

// Deltas returns the change in bytes and in perf score.
func (c *Change) Deltas() []cell {
	bytes := delta(c.bytesDelta())
	return []cell{{bytes.Text + " bytes", bytes.Tone}, percent(c.scoreRatio())}
}

// sideBySide is a row of two listings, or a remark across both.
type sideBySide struct {
	Base, New *report.Line
	Changed   bool
	Remark    string
}

// Rows returns the example's listings side by side.
func (e *example) Rows() (rows []sideBySide) {
	hunks := align.Hunks(e.pairs, 2*contextLines)
	if len(hunks) == 0 {
		rows = append(rows, sideBySide{Remark: onlyData})
	}
	if len(e.pairs) <= wholeListingRows {
		return e.appendRows(rows, e.pairs)
	}
	for _, hunk := range hunks {
		rows = e.appendRows(append(rows, sideBySide{Remark: "⋯"}), hunk)
	}
	if len(rows) > mostListingRows {
		rows = append(rows[:mostListingRows], sideBySide{Remark: "… and " + report.Plural(len(rows)-mostListingRows, "more row")})
	}
	return rows
}

// appendRows puts the lines that a change removed beside those that it added.
func (e *example) appendRows(rows []sideBySide, pairs []align.Pair) []sideBySide {
	base, next := e.functions.Base.Listing, e.functions.New.Listing
	left, right := len(rows), len(rows) // the first free row of each side
	take := func(free *int) *sideBySide {
		if *free++; *free > len(rows) {
			rows = append(rows, sideBySide{Changed: true})
		}
		return &rows[*free-1]
	}
	for _, pair := range pairs {
		switch {
		case pair.Same():
			rows = append(rows, sideBySide{Base: &base[pair.Old], New: &next[pair.New]})
			left, right = len(rows), len(rows)
		case pair.New == align.None:
			take(&left).Base = &base[pair.Old]
		default:
			take(&right).New = &next[pair.New]
		}
	}
	return rows
}
