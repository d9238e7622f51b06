package main

import (
	"fmt"
	"strings"
)

// A unit formats a figure.
type unit func(float64) string

func seconds(x float64) string      { return fmt.Sprintf("%.3f", x) }
func milliseconds(x float64) string { return fmt.Sprintf("%.1f", x*1e3) }
func nanoseconds(x float64) string  { return fmt.Sprintf("%.1f", x*1e9) }
func megabytes(x float64) string    { return fmt.Sprintf("%.0f", x/1e6) }

// A table prints Markdown, a row at a time.
type table struct{ columns []string }

func newTable(title string, columns []string) table {
	fmt.Printf("\n| %s | %s |\n|---|%s\n", title, strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)))
	return table{columns}
}

func (t table) row(label string, cell func(column string) string) {
	cells := make([]string, len(t.columns))
	for i, column := range t.columns {
		cells[i] = cell(column)
	}
	printRow(label, cells...)
}

func printRow(label string, cells ...string) {
	fmt.Printf("| %s | %s |\n", label, strings.Join(cells, " | "))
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

// meanCell formats meanRatio, and says so if it lacks some rows.
func (all results) meanCell(figure string, rows []string, over, under string) string {
	switch mean, n := all.meanRatio(figure, rows, over, under); n {
	case 0:
		return ""
	case len(rows):
		return fmt.Sprintf("%.2f", mean)
	default:
		return fmt.Sprintf("%.2f (%d of %d)", mean, n, len(rows))
	}
}
