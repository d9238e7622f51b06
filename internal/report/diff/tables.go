package diff

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/report"
)

// table is a part of the report, for any format to lay out. Its first Names
// columns hold names, which may be a guest's, and the others numbers.
type table struct {
	Title  string
	Header []string
	Names  int
	Rows   []row
}

type row struct {
	Cells   []cell
	IsTotal bool
}

type cell struct {
	Text string
	Tone tone
}

// tone says whether something is for the better.
type tone string

const (
	neutral tone = ""
	better  tone = "better"
	worse   tone = "worse"
)

// toneOf judges a change in something of which less is better.
func toneOf[T int | int64 | float64](delta T) tone {
	return [...]tone{better, neutral, worse}[1+cmp.Compare(delta, 0)]
}

func name(text string) cell { return cell{Text: report.Printable(text)} }

// count writes a number with its thousands apart.
func count[T int | int64](n T) cell {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return cell{Text: text}
}

func delta[T int | int64](n T) cell {
	if n > 0 {
		return cell{"+" + count(n).Text, worse}
	}
	return cell{count(n).Text, toneOf(n)}
}

// percent writes a ratio as a change, with as many decimals as it takes to show it.
func percent(ratio float64) cell {
	change := 100 * (ratio - 1)
	if change == 0 || math.IsNaN(change) || math.IsInf(change, 0) {
		return cell{}
	}
	decimals := max(2, 1-int(math.Floor(math.Log10(math.Abs(change)))))
	return cell{fmt.Sprintf("%+.*f%%", decimals, change), toneOf(change)}
}

func change[T int | int64](base, next T) cell { return percent(float64(next) / float64(base)) }

func (c cell) unjudged() cell { return cell{Text: c.Text} }

// headline sums the result up in a sentence or two.
func (r *Result) headline() string {
	text := fmt.Sprintf("No diffs in %s.", report.Plural(r.Functions, "function"))
	if r.FunctionsWithDiffs > 0 {
		text = fmt.Sprintf("Diffs in %d of %s: %s bytes (%s), and their perf score %s.",
			r.FunctionsWithDiffs, report.Plural(r.Functions, "function"), delta(r.CodeBytesDelta).Text,
			cmp.Or(change(r.CodeBytes.Base, r.CodeBytes.New).Text, "0%"), cmp.Or(percent(r.PerfScoreRatio).Text, "unchanged"))
	}
	if len(r.Failures) > 0 {
		text += fmt.Sprintf(" %s, left out of the totals.", report.Plural(len(r.Failures), "failure"))
	}
	return text
}

// codeTables returns the asm diff: a table for each level.
func (r *Result) codeTables() (tables []table) {
	for _, level := range slices.Sorted(maps.Keys(r.Levels)) {
		t := table{Title: "Code, " + level, Names: 1, Header: []string{
			"File", "Functions", "Diffs", "Smaller", "Larger", "Missing", "Bytes", "Saved", "Added", "Net", "Change", "Perf score",
		}}
		for _, file := range r.Files {
			if file.Level == level {
				t.Rows = append(t.Rows, row{Cells: file.cells(file.Path)})
			}
		}
		if len(t.Rows) > 1 {
			t.Rows = append(t.Rows, row{r.Levels[level].cells("Total"), true})
		}
		tables = append(tables, t)
	}
	return tables
}

func (t *Totals) cells(title string) []cell {
	return []cell{
		name(title), count(t.Functions), count(t.FunctionsWithDiffs), count(t.Improvements), count(t.Regressions), count(t.Missing),
		count(t.CodeBytes.Base), count(t.ImprovedBytes), count(t.RegressedBytes), delta(t.CodeBytesDelta),
		change(t.CodeBytes.Base, t.CodeBytes.New), percent(t.PerfScoreRatio),
	}
}

// compilerTables returns the metric diff, unless it is empty, and the throughput diff.
func (r *Result) compilerTables() []table {
	return slices.DeleteFunc([]table{r.metricTable(), r.throughputTable()}, func(t table) bool { return len(t.Rows) == 0 })
}

// metricTable leaves its changes unjudged: more of a metric may be good or bad.
func (r *Result) metricTable() table {
	t := table{Title: "Metrics that changed", Names: 1, Header: []string{"Metric", "Base", "New", "Net", "Change"}}
	for _, metric := range keys(r.Metrics) {
		if base, next := r.Metrics.Base[metric], r.Metrics.New[metric]; base != next {
			t.Rows = append(t.Rows, row{Cells: []cell{
				name(metric), count(base), count(next), delta(next - base).unjudged(), change(base, next).unjudged(),
			}})
		}
	}
	return t
}

func (r *Result) throughputTable() table {
	t := table{Title: "Throughput", Names: 1, Header: []string{"Pass", "Base ms", "New ms", "Change", "Base KiB", "New KiB", "Change"}}
	milliseconds := func(nanoseconds int64) cell { return cell{Text: fmt.Sprintf("%.1f", float64(nanoseconds)/1e6)} }
	cells := func(pass string, time, bytes Both[int64]) []cell {
		return []cell{ // these are too noisy to judge
			name(pass), milliseconds(time.Base), milliseconds(time.New), change(time.Base, time.New).unjudged(),
			count(bytes.Base >> 10), count(bytes.New >> 10), change(bytes.Base>>10, bytes.New>>10).unjudged(),
		}
	}
	passes, order := keys(r.PassTimes), compile.PassNames()
	slices.SortStableFunc(passes, func(a, b string) int { return cmp.Compare(uint(slices.Index(order, a)), uint(slices.Index(order, b))) })
	var allTime, allBytes Both[int64]
	for _, pass := range passes {
		time, bytes := take(r.PassTimes, pass, &allTime), take(r.PassBytes, pass, &allBytes)
		t.Rows = append(t.Rows, row{Cells: cells(pass, time, bytes)})
	}
	if len(passes) > 0 {
		t.Rows = append(t.Rows, row{cells("Total", allTime, allBytes), true})
	}
	return t
}

// take returns the counts under a key, and adds them to sum.
func take(counts Both[report.Counts], key string, sum *Both[int64]) Both[int64] {
	sum.Base, sum.New = sum.Base+counts.Base[key], sum.New+counts.New[key]
	return Both[int64]{counts.Base[key], counts.New[key]}
}

func keys(counts Both[report.Counts]) []string {
	all := maps.Clone(counts.Base)
	maps.Copy(all, counts.New)
	return slices.Sorted(maps.Keys(all))
}

// failureTable has the first line of the first few failures, and no rows if there are none.
func (r *Result) failureTable() table {
	const most = 50
	t := table{Title: "Failures", Names: 4, Header: []string{"File", "Function", "Side", "Error"}}
	if len(r.Failures) > most {
		t.Title = fmt.Sprintf("Failures, the first %d of %d", most, len(r.Failures))
	}
	for _, f := range r.Failures[:min(most, len(r.Failures))] {
		message, _, _ := strings.Cut(f.Error, "\n")
		t.Rows = append(t.Rows, row{Cells: []cell{name(f.File), name(cmp.Or(f.Name, "(all)")), name(cmp.Or(f.Side, "both")), name(message)}})
	}
	return t
}

// group is the largest changes in one direction.
type group struct {
	Title    string
	Examples []*example
}

func (r *Result) groups() []group {
	groups := []group{{"Largest improvements", r.wins.examples}, {"Largest regressions", r.losses.examples}}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.Examples) == 0 })
}

// Caption tells where a change is, and how large.
func (c *Change) Caption() string {
	return fmt.Sprintf("%s, %s: %d → %d bytes, %d → %d instructions, perf score %s → %s",
		report.Printable(c.File), c.Level, c.CodeBytes.Base, c.CodeBytes.New, c.Instructions.Base, c.Instructions.New,
		report.Number(c.PerfScore.Base), report.Number(c.PerfScore.New))
}
