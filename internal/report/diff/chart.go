package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/honejit/hone/internal/report"
)

// bar is a number, and its length as a percentage of the longest in its chart.
type bar struct {
	Label  string
	Value  cell
	Length float64
}

func length(n, longest int) float64 { return math.Round(1000*float64(n)/float64(max(longest, 1))) / 10 }

// fileBars are the bytes that a file's functions saved and added.
type fileBars struct {
	Name         string
	Saved, Added bar
}

func (r *Result) fileBars() (bars []fileBars) {
	const most = 20
	files := slices.DeleteFunc(slices.Clone(r.Files), func(f *File) bool { return f.FunctionsWithDiffs == 0 })
	extent := func(f *File) int { return max(f.ImprovedBytes, f.RegressedBytes) }
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(extent(b), extent(a)) })
	for _, f := range files[:min(most, len(files))] {
		title, longest := report.Printable(f.Path), extent(files[0])
		if len(r.Levels) > 1 {
			title += ", " + f.Level
		}
		bars = append(bars, fileBars{
			title,
			bar{Value: delta(-f.ImprovedBytes), Length: length(f.ImprovedBytes, longest)},
			bar{Value: delta(f.RegressedBytes), Length: length(f.RegressedBytes, longest)},
		})
	}
	return bars
}

// histogram counts the functions with diffs by how much something changed.
type histogram struct {
	Title string
	Bars  []bar
}

// steps are where the bins of a histogram begin, in percent, on either side of the bin for no change.
var steps = []float64{0, 1, 3, 10, 30}

func (r *Result) histograms() []histogram {
	return []histogram{
		r.histogram("Functions by change in code bytes", func(c *Change) float64 { return float64(c.CodeBytes.New) / float64(c.CodeBytes.Base) }),
		r.histogram("Functions by change in perf score", (*Change).scoreRatio),
	}
}

func (r *Result) histogram(title string, ratio func(*Change) float64) histogram {
	middle := len(steps)
	counts := make([]int, 2*middle+1)
	for i := range r.Changes {
		change := 100 * (ratio(&r.Changes[i]) - 1)
		counts[middle+cmp.Compare(change, 0)*sort.SearchFloat64s(steps, math.Abs(change))]++
	}
	h := histogram{Title: title}
	for bin, n := range counts {
		h.Bars = append(h.Bars, bar{binLabel(max(bin-middle, middle-bin)), cell{count(n).Text, toneOf(bin - middle)}, length(n, slices.Max(counts))})
	}
	return h
}

func binLabel(distance int) string {
	switch distance {
	case 0:
		return "0"
	case len(steps):
		return fmt.Sprint(">", steps[distance-1])
	}
	return fmt.Sprint(steps[distance-1], "–", steps[distance])
}
