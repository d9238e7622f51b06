package codegen

import (
	"slices"
	"strconv"

	"github.com/honejit/hone/internal/ssa"
)

// Listing is a function's code as text, printed from the same instructions that
// were encoded. Its unexported methods do nothing on a nil Listing.
type Listing struct {
	Lines     []Line
	Data      []Datum // what follows the instructions, from the next multiple of DataAlign
	DataAlign int
	// FuncName gives the names by which instructions refer to functions.
	FuncName func(ssa.Symbol) string
	// OmitText leaves every line's Text empty, which is much quicker when only scores and counts are wanted.
	OmitText bool

	weight float32
	pos    ssa.Pos
	end    int // of the instructions
	block  scorer
}

// Line is a label, an instruction or padding.
type Line struct {
	Kind     LineKind
	Label    Label
	Text     string // of an instruction, in the syntax of the target's assembler
	Verbatim bool   // the text is inline assembly, and its bytes mean nothing
	Remark   string
	Offset   int
	Bytes    []byte
	Weight   float32 // executions per call of the function
	Cycles   float32 // estimated for one execution; above zero for every instruction
	Pos      ssa.Pos
}

// Datum is a constant, or a table of the 32-bit distances from its label to others.
type Datum struct {
	Label   Label
	Bytes   []byte
	Targets []Label
}

// LineKind says what a Line is.
type LineKind uint8

// The kinds of line.
const (
	InstLine LineKind = iota
	LabelLine
	PaddingLine
)

func (l Label) String() string { return ".L" + strconv.Itoa(int(l)) }

// List adds the instruction appended next, and makes its text only if the listing keeps it. Call it only if e.Listing is set.
func (e *Emitter) List(work Work, text func() string) {
	l, line := e.Listing, Line{}
	if !l.OmitText {
		line.Text = text()
	}
	l.block.steps = append(l.block.steps, step{Work: work, line: int32(len(l.Lines))})
	l.add(line, len(e.Bytes))
}

// PerfScore estimates the cycles that one call spends in the function itself.
func (l *Listing) PerfScore() float64 {
	score := 0.0
	for i := range l.Lines {
		score += float64(l.Lines[i].Weight) * float64(l.Lines[i].Cycles)
	}
	return score
}

func (l *Listing) add(line Line, offset int) {
	if l != nil {
		line.Offset, line.Weight, line.Pos = offset, l.weight, l.pos
		l.Lines = append(l.Lines, line)
	}
}

// enter begins a block, and scores the one before it.
func (l *Listing) enter(weight float32) {
	if l != nil {
		l.block.score(l.Lines, l.weight > 1)
		l.weight, l.pos = weight, 0
	}
}

func (l *Listing) at(pos ssa.Pos) {
	if l != nil {
		l.pos = pos
	}
}

func (l *Listing) remark(text string) {
	if l != nil {
		l.Lines[len(l.Lines)-1].Remark = text
	}
}

func (l *Listing) alignData(boundary int) {
	if l != nil {
		l.DataAlign = boundary
	}
}

func (l *Listing) addData(label Label, bytes []byte) {
	if l != nil {
		l.Data = append(l.Data, Datum{Label: label, Bytes: slices.Clone(bytes)})
	}
}

func (l *Listing) addTarget(target Label) {
	if l != nil {
		table := &l.Data[len(l.Data)-1]
		table.Targets = append(table.Targets, target)
	}
}

func (l *Listing) endCode(offset int) {
	if l != nil {
		l.enter(0)
		l.end = offset
	}
}

// finish gives each line its final offset and its bytes.
func (l *Listing) finish(offsets offsetMap, code []byte) {
	if l == nil {
		return
	}
	for i := range l.Lines {
		l.Lines[i].Offset = int(offsets.final(uint32(l.Lines[i].Offset)))
	}
	code = slices.Clone(code[:offsets.final(uint32(l.end))])
	for i, line := range slices.Backward(l.Lines) {
		code, l.Lines[i].Bytes = code[:line.Offset], code[line.Offset:]
	}
	l.Lines = slices.DeleteFunc(l.Lines, func(line Line) bool { return line.Kind == PaddingLine && len(line.Bytes) == 0 })
}
