package report

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/ssa"
)

// Line is a line of a listing.
type Line struct {
	Kind   LineKind `json:"kind"`
	Offset int      `json:"offset"`
	Bytes  string   `json:"bytes,omitempty"` // in hexadecimal
	Text   string   `json:"text"`
	Remark string   `json:"remark,omitempty"`
	Weight float32  `json:"weight,omitempty"` // executions per call of the function
	Cycles float32  `json:"cycles,omitempty"` // estimated, for each execution
	Pos    ssa.Pos  `json:"pos,omitempty"`
}

// LineKind says what a Line is.
type LineKind string

// The kinds of line.
const (
	Instruction LineKind = "instruction"
	Label       LineKind = "label"
	Padding     LineKind = "padding"
	Data        LineKind = "data" // the constants and tables after the code
)

// lines returns the lines worth showing of a function that is size bytes long.
func lines(listing *codegen.Listing, size int) []Line {
	all, referenced := listing.Lines, referencedLabels(listing)
	shown, end := make([]Line, 0, len(all)+1), 0
	for i, line := range all {
		switch line.Kind {
		case codegen.InstLine:
			shown = append(shown, Line{Instruction, line.Offset, hex.EncodeToString(line.Bytes), line.Text, line.Remark, line.Weight, line.Cycles, line.Pos})
		case codegen.PaddingLine:
			shown = append(shown, note(line.Offset, len(line.Bytes), Padding))
		case codegen.LabelLine:
			// A label that nothing mentions still tells the weight of what follows it.
			if name := line.Label.String(); referenced[name] || i+1 < len(all) && all[i+1].Kind == codegen.InstLine {
				shown = append(shown, Line{Kind: Label, Offset: line.Offset, Text: name + ":", Weight: line.Weight})
			}
		}
		end = line.Offset + len(line.Bytes)
	}
	if end < size {
		shown = append(shown, note(end, size-end, Data))
	}
	return shown
}

// note stands for bytes that are not shown.
func note(offset, size int, kind LineKind) Line {
	return Line{Kind: kind, Offset: offset, Text: "; " + Plural(size, "byte") + " of " + string(kind)}
}

func referencedLabels(listing *codegen.Listing) map[string]bool {
	referenced := map[string]bool{}
	for i := range listing.Lines {
		if _, label, _ := CutLabel(listing.Lines[i].Text); label != "" {
			referenced[label] = true
		}
	}
	return referenced
}

// CutLabel splits the text of a line around the label in it, which is "" if there is none.
func CutLabel(text string) (before, label, after string) {
	const prefix = ".L"
	before, number, found := strings.Cut(text, prefix)
	after = strings.TrimLeft(number, "0123456789")
	if !found || after == number || strings.Contains(before, `"`) { // quotes hold a guest's name
		return text, "", ""
	}
	return before, text[len(before) : len(text)-len(after)], after
}

// Comment returns what is written after the line's text.
func (l *Line) Comment() string {
	if l.Kind == Label {
		return "weight " + Number(float64(l.Weight))
	}
	return l.Remark
}

// Number writes a weight or a score: with two decimals at most, but three digits at least.
func Number(x float64) string {
	if x != 0 && -1 < x && x < 1 || x <= -1e12 || 1e12 <= x {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 2, 64), "0"), ".")
}

// Plural writes a count and its noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
