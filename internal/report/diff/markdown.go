package diff

import (
	"fmt"
	"html"
	"strings"
)

// Markdown returns the report for a pull request, with at most mostLines of each text diff unless that is 0.
func (r *Result) Markdown(mostLines int) string {
	var m markdown
	r.write(&m, mostLines)
	return m.String()
}

type markdown struct{ strings.Builder }

// fence returns more backticks than text has in a row, and no fewer than least.
func fence(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += ticks
	}
	return ticks
}

// code returns a span in which nothing of text is markup.
func code(text string) string {
	if ticks := fence(text, 1); ticks != "`" {
		return ticks + " " + text + " " + ticks
	}
	return "`" + text + "`"
}

func (m *markdown) introduce(r *Result) {
	fmt.Fprintf(&m.Builder, "**%s**\n\n- Base: %s\n- New: %s\n", r.headline(), code(r.Base), code(r.New))
}

func (m *markdown) heading(title string) { fmt.Fprintf(&m.Builder, "\n### %s\n", title) }

func (m *markdown) table(t table) {
	fmt.Fprintf(&m.Builder, "\n| %s |\n|%s%s\n", strings.Join(t.Header, " | "),
		strings.Repeat("---|", t.Names), strings.Repeat("--:|", len(t.Header)-t.Names))
	for _, row := range t.Rows {
		for i, c := range row.Cells {
			if row.IsTotal && c.Text != "" {
				c.Text = "**" + c.Text + "**"
			} else if i < t.Names {
				c.Text = strings.ReplaceAll(code(c.Text), "|", `\|`)
			}
			m.WriteString("| " + c.Text + " ")
		}
		m.WriteString("|\n")
	}
}

func (m *markdown) example(name, caption string, lines []cell) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	ticks := fence(text.String(), 3)
	fmt.Fprintf(&m.Builder, "\n<details><summary><code>%s</code> in %s</summary>\n\n%sdiff\n%s%s\n\n</details>\n",
		html.EscapeString(name), html.EscapeString(caption), ticks, &text, ticks)
}
