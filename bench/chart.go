package main

import (
	"fmt"
	"html"
	"math"
	"slices"

	"github.com/honejit/hone/bench/internal/runner"
)

// The chart has no background. Its colors are middle tones, which show on light and dark pages,
// and each engine also has a shape of its own.
const ink = "#7a838e"

type marker struct{ color, path string }

var markers = map[string]marker{
	hone:        {"#e8590c", "M-5.5,0a5.5,5.5 0 1,0 11,0a5.5,5.5 0 1,0-11,0"},
	honeProfile: {"#c99700", "M-3.5,0a3.5,3.5 0 1,0 7,0a3.5,3.5 0 1,0-7,0"},
	wasmtime:    {"#3b82f6", "M-4,-4h8v8h-8z"},
	v8:          {"#16a34a", "M0,-5.5 5.5,0 0,5.5-5.5,0z"},
	llvm:        {"#a855f7", "M0,-5 5,4h-10z"},
	wazy:        {"#0d9fb0", "M0,5 5,-4h-10z"},
	wazero:      {ink, "M-5,-1.5h3.5v-3.5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5z"},
}

// The layout, in pixels.
const (
	chartWidth = 780
	plotLeft   = 130
	plotRight  = 730
	rowHeight  = 24
)

// A plot draws rows of markers downwards, on a logarithmic axis of ratios.
type plot struct {
	svg         []byte
	least, most float64
	y           float64
}

// chart draws each engine's run time over the native one, or without that over the first engine's:
// first the geometric means, which serve as the legend, and then every row.
func (c comparison) chart() []byte {
	if c.isEmpty() {
		return nil
	}
	base := c.columns[0]
	if slices.Contains(c.columns, native) {
		base = native
	}
	ratios := func(engine string, rows ...string) []float64 { return c.ratios(runner.Run, rows, engine, base) }
	engines := keep(c.without(native).columns, func(engine string) bool { return ratios(engine, c.rows...) != nil })
	all := []float64{1, 2}
	for _, engine := range engines {
		all = append(all, ratios(engine, c.rows...)...)
	}
	p := &plot{least: slices.Min(all) / 1.08, most: slices.Max(all) * 1.08}

	p.panel("Run time over "+base+", geometric mean. Further left is faster.", len(engines))
	for _, engine := range engines {
		own := ratios(engine, c.rows...)
		p.row(engine)
		p.mark(engine, geometricMean(own))
		p.text(p.x(geometricMean(own))+12, "start", ratioCell(own, len(c.rows), geometricMean))
	}
	p.panel("Each workload", len(c.rows))
	for _, row := range c.rows {
		p.row(row)
		for _, engine := range slices.Backward(engines) {
			for _, ratio := range ratios(engine, row) {
				p.mark(engine, ratio)
			}
		}
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" `+
		`font-family="Helvetica,Arial,sans-serif" font-size="13" fill="%[3]s" role="img">`+"\n<title>Run time over %[4]s</title>\n%[5]s</svg>\n",
		chartWidth, p.y+rowHeight, ink, base, p.svg)
}

func (p *plot) x(ratio float64) float64 {
	return plotLeft + (plotRight-plotLeft)*math.Log(ratio/p.least)/math.Log(p.most/p.least)
}

// panel draws a title, and an axis that reaches down over some rows.
func (p *plot) panel(title string, rows int) {
	p.y += 1.5 * rowHeight
	p.element(`<text x="%d" y="%.0f" font-weight="bold" font-size="14">%s</text>`, plotLeft, p.y, title)
	p.y += rowHeight
	for _, tick := range []float64{0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 15, 25, 50} {
		if p.least <= tick && tick <= p.most {
			opacity := 0.25
			if tick == 1 {
				opacity = 1
			}
			p.text(p.x(tick), "middle", fmt.Sprintf("%g×", tick))
			p.line(p.x(tick), p.y+rowHeight/2, fmt.Sprint("v", rows*rowHeight), opacity)
		}
	}
}

func (p *plot) row(label string) {
	p.y += rowHeight
	p.text(plotLeft-10, "end", label)
	p.line(plotLeft, p.y, fmt.Sprint("H", plotRight), 0.15)
}

func (p *plot) mark(engine string, ratio float64) {
	m := markers[engine]
	p.element(`<path transform="translate(%.1f %.0f)" d="%s" fill="%s" fill-opacity=".9"/>`, p.x(ratio), p.y, m.path, m.color)
}

func (p *plot) text(x float64, anchor, text string) {
	p.element(`<text x="%.1f" y="%.0f" text-anchor="%s">%s</text>`, x, p.y+4, anchor, html.EscapeString(text))
}

func (p *plot) line(x, y float64, to string, opacity float64) {
	p.element(`<path d="M%.1f,%.0f%s" stroke="%s" stroke-opacity="%g"/>`, x, y, to, ink, opacity)
}

func (p *plot) element(format string, args ...any) { p.svg = fmt.Appendf(p.svg, format+"\n", args...) }
