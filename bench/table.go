package main

import (
	"fmt"
	"slices"
	"strings"
)

// A unit formats a figure.
type unit func(float64) string

func seconds(x float64) string      { return fmt.Sprintf("%.3f", x) }
func milliseconds(x float64) string { return fmt.Sprintf("%.1f", x*1e3) }
func microseconds(x float64) string { return fmt.Sprintf("%.1f", x*1e6) }
func nanoseconds(x float64) string  { return fmt.Sprintf("%.1f", x*1e9) }
func megabytes(x float64) string    { return fmt.Sprintf("%.0f", x/1e6) }
func count(x float64) string        { return fmt.Sprintf("%.0f", x) }

func printHeader(title string, columns ...string) {
	fmt.Printf("\n| %s | %s |\n|---|%s\n", title, strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)))
}

func printRow(label string, cells ...string) {
	fmt.Printf("| %s | %s |\n", label, strings.Join(cells, " | "))
}

// A table prints a comparison as Markdown, a row at a time. An empty one prints nothing.
type table struct{ comparison }

func (c comparison) isEmpty() bool { return len(c.rows) == 0 || len(c.columns) == 0 }

func (c comparison) newTable(title string) table {
	if !c.isEmpty() {
		printHeader(title, c.columns...)
	}
	return table{c}
}

// printRows starts a table with one figure of every row.
func (c comparison) printRows(title, figure string, format unit) table {
	t := c.newTable(title)
	for _, row := range c.rows {
		t.figure(row, row, figure, format)
	}
	return t
}

// print is printRows with hone's mean ratios.
func (c comparison) print(title, figure string, format unit) {
	c.printRows(title, figure, format).means("hone over this", c.overColumn(hone), figure, c.rows)
}

func (t table) row(label string, cell func(column string) string) {
	if t.isEmpty() {
		return
	}
	cells := make([]string, len(t.columns))
	for i, column := range t.columns {
		cells[i] = cell(column)
	}
	printRow(label, cells...)
}

func (t table) figure(label, row, figure string, format unit) {
	t.row(label, func(column string) string { return t.results[trial{row, column}].cell(figure, format) })
}

// means prints the geometric means of a quotient over some rows, and worst its largest values.
func (t table) means(label string, q quotient, figure string, rows []string) {
	t.summarize(label, q, figure, rows, geometricMean)
}

func (t table) worst(label string, q quotient, figure string, rows []string) {
	t.summarize(label, q, figure, rows, slices.Max)
}

func (t table) summarize(label string, q quotient, figure string, rows []string, summary func([]float64) float64) {
	if q == nil || len(rows) == 0 {
		return
	}
	t.row("**"+label+"**", func(column string) string {
		over, under := q(column)
		return ratioCell(t.ratios(figure, rows, over, under), len(rows), summary)
	})
}

func (r result) cell(figure string, format unit) string {
	if r.err != nil {
		return "fails"
	}
	if x, ok := r.best[figure]; ok {
		return format(x)
	}
	return ""
}

// ratioCell formats a summary of ratios, and says so if it lacks some rows.
func ratioCell(ratios []float64, rows int, summary func([]float64) float64) string {
	switch len(ratios) {
	case 0:
		return ""
	case rows:
		return fmt.Sprintf("%.2f", summary(ratios))
	default:
		return fmt.Sprintf("%.2f (%d of %d)", summary(ratios), len(ratios), rows)
	}
}
