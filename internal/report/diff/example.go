package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/report/align"
)

// Ranking says which changes are the largest.
type Ranking string

// The rankings. Each breaks ties by the other.
const (
	ByBytes Ranking = "bytes" // the difference in code bytes; so does the zero Ranking
	ByScore Ranking = "score" // the ratio of perf scores
)

// compare puts the better change first.
func (r Ranking) compare(a, b *Change) int {
	bytes, score := cmp.Compare(a.bytesDelta(), b.bytesDelta()), cmp.Compare(a.scoreRatio(), b.scoreRatio())
	if r == ByScore {
		return cmp.Or(score, bytes)
	}
	return cmp.Or(bytes, score)
}

// leaders keeps the best few changes, or with a negative sign the worst.
type leaders struct {
	room, sign int
	by         Ranking
	examples   []*example
}

func (l *leaders) offer(e *example) {
	place := len(l.examples)
	for place > 0 && l.sign*l.by.compare(&e.Change, &l.examples[place-1].Change) < 0 {
		place--
	}
	l.examples = slices.Insert(l.examples, place, e)
	l.examples = slices.Delete(l.examples, min(l.room, len(l.examples)), len(l.examples))
}

// example is a change that is shown with its code.
type example struct {
	Change
	batch     *batch
	functions Both[*report.Function]
	pairs     []align.Pair // of the lines of their listings
}

// listExamples lists and aligns examples of one batch.
func listExamples(ctx context.Context, examples []*example) error {
	var functions Both[[]*report.Function]
	for _, e := range examples {
		functions.Base, functions.New = append(functions.Base, e.functions.Base), append(functions.New, e.functions.New)
	}
	b := examples[0].batch
	base, err := b.base.list(ctx, functions.Base)
	if err != nil {
		return err
	}
	next, err := b.new.list(ctx, functions.New)
	if err != nil {
		return err
	}
	for i, e := range examples {
		e.functions = Both[*report.Function]{base[i], next[i]}
		for _, f := range [...]*report.Function{base[i], next[i]} {
			// Any change shifts the padding of every loop after it.
			f.Listing = slices.DeleteFunc(f.Listing, func(line report.Line) bool { return line.Kind == report.Padding })
		}
		e.pairs = alignListings(base[i].Listing, next[i].Listing)
	}
	return nil
}

// likenesses are ways to tell lines apart, from the most lenient on. One more
// block renumbers the labels after it, and moves every branch: that would bury
// the change itself, so such differences show only when there is no other.
var likenesses = [...]func(*report.Line) string{
	func(line *report.Line) string {
		before, _, after := report.CutLabel(line.Text)
		return before + after
	},
	func(line *report.Line) string { return line.Text },
	func(line *report.Line) string { return line.Text + line.Bytes },
}

func alignListings(base, next []report.Line) []align.Pair {
	var a, b []string
	for _, likeness := range likenesses {
		keys := func(lines []report.Line) []string {
			keys := make([]string, len(lines))
			for i := range lines {
				keys[i] = likeness(&lines[i])
			}
			return keys
		}
		if a, b = keys(base), keys(next); !slices.Equal(a, b) {
			break
		}
	}
	return align.Lines(a, b)
}

// line returns the line of a pair: the new one, if there is one.
func (e *example) line(pair align.Pair) *report.Line {
	if pair.New == align.None {
		return &e.functions.Base.Listing[pair.Old]
	}
	return &e.functions.New.Listing[pair.New]
}
