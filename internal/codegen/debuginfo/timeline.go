package debuginfo

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// timeline follows the points of the code in the order of its addresses.
type timeline struct {
	*Func
	in       *Input
	debug    *ssa.Debug
	bindings [][]binding // by piece, in ascending order

	shown        ssa.Point
	change       ssa.Change
	announced    []bool // by scope
	pastPrologue bool
}

// binding says which value a piece holds from an offset on, or NoValue.
type binding struct {
	from  uint32
	value ssa.Value
}

func newTimeline(in *Input) *timeline {
	d := in.Source.Debug
	t := &timeline{Func: &Func{Scopes: make([]Scope, len(d.Scopes))}, in: in, debug: d, bindings: make([][]binding, len(d.Pieces))}
	t.announced = make([]bool, len(d.Scopes))
	for i, scope := range d.Scopes {
		t.Scopes[i].Scope = scope
	}
	point := d.PointOf(ssa.NoValue)
	t.show(point, Range{0, in.Steps[0].Offset})
	for i, step := range in.Steps[:len(in.Steps)-1] {
		point = t.pointAt(step, point)
		if code := (Range{step.Offset, in.Steps[i+1].Offset}); code.End > code.Start {
			t.show(point, code)
		}
	}
	for i := 1; i < len(t.Scopes); i++ {
		if scope := &t.Scopes[i]; len(scope.Ranges) > 0 {
			t.Scopes[scope.Parent].Inner = append(t.Scopes[scope.Parent].Inner, int32(i))
		}
	}
	return t
}

// pointAt returns the point of a step. An instruction without one goes on with the last.
func (t *timeline) pointAt(step Step, last ssa.Point) ssa.Point {
	f := t.in.Machine
	switch step.Kind {
	case EnterBlock:
		return t.borrow(f.Blocks[step.Index].Insts.Start, f.Blocks[step.Index].Insts.End, 1, last)
	case LeaveBlock:
		return t.borrow(f.Blocks[step.Index].Insts.End-1, f.Blocks[step.Index].Insts.Start-1, -1, last)
	case BlockMove:
		return t.pointOf(&f.Insts[f.Moves[step.Index].Before], last)
	case Inst:
		return t.pointOf(&f.Insts[step.Index], last)
	}
	return last
}

func (t *timeline) pointOf(in *mach.Inst, otherwise ssa.Point) ssa.Point {
	if point := t.debug.PointOf(in.Source); point.Statement != ssa.NoStatement {
		return point
	}
	return otherwise
}

// borrow returns the first point in a run of instructions, for code that is next to them.
// The last point may be that of any block, so its state is of no use.
func (t *timeline) borrow(start, end, stride int32, last ssa.Point) ssa.Point {
	var point ssa.Point
	for i := start; i != end && point.Statement == ssa.NoStatement; i += stride {
		point = t.pointOf(&t.in.Machine.Insts[i], point)
	}
	switch {
	case point.Statement == ssa.NoStatement:
		return ssa.Point{Pos: last.Pos, Quiet: true}
	case stride > 0 || point != last:
		point.Quiet = true
	}
	return point
}

// show gives some code its point.
func (t *timeline) show(point ssa.Point, code Range) {
	row := Row{Offset: code.Start, Pos: point.Pos, Stop: !point.Quiet}
	if row.Stop && point.Statement > ssa.Prologue && !t.pastPrologue {
		row.PrologueEnd, t.pastPrologue = true, true
	}
	if row.Stop {
		t.announceCalls(point.Scope, code.Start)
	}
	if point.Pos != 0 && (point.Pos != t.shown.Pos || point.Quiet != t.shown.Quiet || row.PrologueEnd) {
		t.Rows = append(t.Rows, row)
	}
	for scope := point.Scope; code.End > code.Start; scope = t.Scopes[scope].Parent {
		if t.Scopes[scope].Ranges = extend(t.Scopes[scope].Ranges, code); scope == 0 {
			break
		}
	}
	t.change.Gone, t.change.New = t.change.Gone[:0], t.change.New[:0]
	t.debug.Compare(t.shown.State, point.State, &t.change)
	for _, gone := range t.change.Gone {
		t.bind(gone.Piece, binding{code.Start, ssa.NoValue})
	}
	for _, added := range t.change.New {
		t.bind(added.Piece, binding{code.Start, added.Value})
	}
	t.shown = point
}

// announceCalls adds a row without code for each inlined call that is entered for
// the first time. The line of the call may have no other, for a breakpoint.
func (t *timeline) announceCalls(scope int32, offset uint32) {
	if scope == 0 || t.announced[scope] {
		return
	}
	t.announced[scope] = true
	t.announceCalls(t.Scopes[scope].Parent, offset)
	if s := &t.Scopes[scope]; s.IsCall {
		t.Rows = append(t.Rows, Row{Offset: offset, Pos: s.Call, Stop: true})
		t.shown.Pos = s.Call
	}
}

func (t *timeline) bind(piece int32, b binding) {
	list := t.bindings[piece]
	if n := len(list); n > 0 && list[n-1].from == b.from {
		list = list[:n-1]
	}
	if n := len(list); n == 0 || list[n-1].value != b.value {
		list = append(list, b)
	}
	t.bindings[piece] = list
}

func extend(ranges []Range, r Range) []Range {
	if n := len(ranges); n > 0 && ranges[n-1].End == r.Start {
		ranges[n-1].End = r.End
		return ranges
	}
	return append(ranges, r)
}
