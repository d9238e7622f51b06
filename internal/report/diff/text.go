package diff

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/report/align"
)

// format is a way to write the report as a sequence of parts.
type format interface {
	introduce(r *Result)
	heading(title string)
	table(t table)
	example(name, caption string, lines []cell)
}

// write writes the report, with at most mostLines of each text diff unless that is 0.
func (r *Result) write(f format, mostLines int) {
	tables := func(tables ...table) {
		for _, t := range tables {
			if len(t.Rows) > 0 {
				f.heading(t.Title)
				f.table(t)
			}
		}
	}
	f.introduce(r)
	tables(r.codeTables()...)
	tables(r.failureTable())
	tables(r.compilerTables()...)
	for _, g := range r.groups() {
		f.heading(g.Title)
		for _, e := range g.Examples {
			f.example(report.Printable(e.Name), e.Caption(), e.unified(mostLines))
		}
	}
}

// contextLines is how many unchanged lines are shown on either side of a change.
const contextLines = 3

const onlyData = "Only its constants, tables or padding differ."

// unified returns the example as the lines of a unified diff.
func (e *example) unified(most int) (lines []cell) {
	for _, hunk := range align.Hunks(e.pairs, contextLines) {
		first := e.line(hunk[min(contextLines, len(hunk)-1)])
		lines = append(lines, cell{Text: fmt.Sprintf("@@ %#x, weight %s @@", first.Offset, report.Number(float64(first.Weight)))})
		for _, pair := range hunk {
			lines = append(lines, e.unifiedLine(pair))
		}
	}
	switch {
	case len(lines) == 0:
		return []cell{{Text: onlyData}}
	case most > 0 && len(lines) > most:
		return append(lines[:most], cell{Text: "… and " + report.Plural(len(lines)-most, "more line")})
	}
	return lines
}

// unifiedLine has the tones of any diff: what was removed is red, and what was added green.
func (e *example) unifiedLine(pair align.Pair) cell {
	line, c := e.line(pair), cell{Text: " "}
	if pair.New == align.None {
		c = cell{"-", worse}
	} else if pair.Old == align.None {
		c = cell{"+", better}
	}
	if line.Kind != report.Label {
		c.Text += "    "
	}
	if c.Text += line.Text; line.Comment() != "" {
		c.Text += " ; " + line.Comment()
	}
	return c
}

// Text returns the report for a terminal, with at most mostLines of each text diff unless that is 0.
func (r *Result) Text(colored bool, mostLines int) string {
	t := terminal{colored: colored}
	r.write(&t, mostLines)
	return t.String()
}

type terminal struct {
	strings.Builder
	colored bool
}

const bold tone = "bold"

var escapes = map[tone]string{better: "\x1b[32m", worse: "\x1b[31m", bold: "\x1b[1m"}

func (t *terminal) paint(c cell) string {
	if !t.colored || c.Tone == neutral {
		return c.Text
	}
	return escapes[c.Tone] + c.Text + "\x1b[m"
}

func (t *terminal) introduce(r *Result) {
	fmt.Fprintf(&t.Builder, "Base: %s\nNew:  %s\n\n%s\n", r.Base, r.New, t.paint(cell{r.headline(), bold}))
}

func (t *terminal) heading(title string) {
	fmt.Fprintf(&t.Builder, "\n%s\n", t.paint(cell{title, bold}))
}

// table lays its columns out itself, as a tabwriter would count the colors' escapes.
func (t *terminal) table(table table) {
	rows := append([]row{{Cells: make([]cell, len(table.Header))}}, table.Rows...)
	widths := make([]int, len(table.Header))
	for i, title := range table.Header {
		rows[0].Cells[i].Text = title
		for _, row := range rows {
			widths[i] = max(widths[i], utf8.RuneCountInString(row.Cells[i].Text))
		}
	}
	for _, row := range rows {
		var line string
		for i, c := range row.Cells {
			if padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(c.Text)); i < table.Names {
				line += "  " + t.paint(c) + padding
			} else {
				line += "  " + padding + t.paint(c)
			}
		}
		t.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

func (t *terminal) example(name, caption string, lines []cell) {
	fmt.Fprintf(&t.Builder, "\n%s\n%s\n", t.paint(cell{name, bold}), caption)
	for _, line := range lines {
		t.WriteString(t.paint(line) + "\n")
	}
}
