package explain

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/report"
	"github.com/honejit/hone/internal/report/align"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
)

// Stage is the IR after a pass that changed it.
type Stage struct {
	// Edits turn the lines of the stage before into this one's. Most passes
	// change few lines, so a page is little larger than one stage.
	Edits []Edit
	// Blocks are the reachable ones, each loop's together and its header first.
	Blocks []Block
	Loops  []Loop

	lines []Line
}

// Edit goes on through the lines of the stage before: it keeps some, drops some, and then adds its own.
type Edit struct {
	Keep, Drop int
	Add        []Line `json:",omitempty"`
}

// Line is a line of IR.
type Line struct {
	Text   string
	Block  ssa.Block
	Pos    ssa.Pos `json:",omitempty"`
	Callee string  `json:",omitempty"`
}

// Block is a node of the control-flow graph.
type Block struct {
	ID     ssa.Block
	Weight float32
	Size   int    // in instructions
	Cold   bool   `json:",omitempty"`
	Succs  []Edge `json:",omitempty"`
}

// Edge is an edge out of a block.
type Edge struct {
	To     ssa.Block
	Weight float32
}

// Loop is the blocks of a stage from Start up to End.
type Loop struct {
	Start, End  int32
	Depth       int32
	Irreducible bool
}

func linesOf(f *ssa.Func, name string, unit compile.Unit) []Line {
	f.Name = name // a front end may leave it out
	var lines []Line
	for _, printed := range irtext.StableNames(f).Lines() {
		line := Line{Text: printed.Text, Block: printed.Block, Pos: f.OwnPos(printed.Inst)}
		if in := f.Inst(printed.Inst); in.Op == ssa.OpCall && int(in.Symbol()) < unit.NumFuncs() {
			line.Callee = report.Printable(unit.Name(in.Symbol()))
		}
		lines = append(lines, line)
	}
	return lines
}

func edits(earlier, lines []Line) []Edit {
	edits := []Edit{{}}
	for _, pair := range align.Lines(earlier, lines) {
		switch last := &edits[len(edits)-1]; {
		case pair.New == align.None:
			last.Drop++
		case pair.Old == align.None:
			last.Add = append(last.Add, lines[pair.New])
		case last.Drop == 0 && last.Add == nil:
			last.Keep++
		default:
			edits = append(edits, Edit{Keep: 1})
		}
	}
	return edits
}

// addGraph analyzes a copy, so that early stages get weights too, and the compiler is not disturbed.
func (s *Stage) addGraph(run compile.PassRun) {
	var f ssa.Func
	var loops analysis.Loops
	f.CopyFrom(run.IR)
	loops.Find(&f)
	if !run.Weighted {
		new(analysis.Weights).Estimate(&f, &loops)
	}
	for _, b := range loops.Order {
		data := f.Block(b)
		block := Block{ID: b, Weight: data.Weight, Size: len(data.Insts), Cold: data.Cold}
		for _, e := range data.Succs {
			block.Succs = append(block.Succs, Edge{f.Edge(e).To, f.Edge(e).Weight})
		}
		s.Blocks = append(s.Blocks, block)
	}
	for _, loop := range loops.Data[analysis.Body+1:] {
		s.Loops = append(s.Loops, Loop{loop.Start, loop.End, loop.Depth, loop.Irreducible})
	}
}
