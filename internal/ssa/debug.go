package ssa

import (
	"maps"
	"slices"
)

// Debug ties a function to its source, for a debugger.
//
// It lies wholly beside the code: it adds no instruction, value or use, so no
// pass can decide differently because of it. Nor does a pass have to keep it up.
// Each instruction has a [Point], which says what the source's variables hold
// where the instruction was written. That stays true whatever becomes of the
// blocks around it, and of the values: one that is replaced is followed, and
// one that is removed is computed again by the debugger, or is not shown.
//
// The few changes that need a word are in debug_edit.go.
type Debug struct {
	Points    []Point // by Value, and may be short; that of NoValue is the function's entry
	Scopes    []Scope // the first is the function's; each follows its parent
	Variables []Variable
	Pieces    []Piece
	Notes     []Note // in the order of their instructions, until SSA construction turns them into states
	Bound     int    // how many of the pieces have been through SSA construction

	statements    []statement // until they are finished
	numStatements Statement
	onEntry       []Note
	nodes         []stateNode      // by State
	ghosts        []Inst           // by Value, counting down from firstGhost
	unreliable    map[Value]uint64 // the bits of a value that may differ from what the source computes
	versions      map[Value]int32  // the piece that says which copy of a value has run
	homes         map[Value]int32  // the variable at each address, when last settled
}

// Point is the place in the source's execution that an instruction belongs to. The zero Point is none.
type Point struct {
	Statement Statement
	Pos       Pos
	Scope     int32
	State     State
	Quiet     bool // a debugger should not stop here when it steps by line
}

// Statement numbers the statements of a function, inlined ones included.
type Statement int32

// The statements that every function has.
const (
	NoStatement Statement = iota
	Prologue              // puts the parameters in their places
)

// Scope is a function, an inlined call or a block.
type Scope struct {
	Source any // the front end's name for the function or the block
	Parent int32
	IsCall bool
	Call   Pos
}

// Variable is a variable of the source, in one scope.
type Variable struct {
	Source any // the front end's name for it
	Scope  int32
	Size   int64
	Home   Value // the address of the bytes that no piece speaks for, if they have one
	Lost   bool  // its value cannot be told anywhere

	overlays int
}

// Piece is some bytes of a variable, which a [State] binds to the low bytes of a value.
type Piece struct {
	Kind         PieceKind
	Variable     int32 // or NoVariable
	Var          Var   // that holds it, unless it is an overlay
	Offset, Size int64
}

// PieceKind says how a piece comes by its bindings, and what they mean.
type PieceKind uint8

// The kinds of piece. All but an overlay are unknown where they are unbound.
const (
	Whole    PieceKind = iota // is bound by notes
	Indirect                  // is bound by notes, to its address
	Fragment                  // is split from a slot, and bound by each OpSetVar
	Overlay                   // covers the variable's home and its other pieces, where it is bound
	Version                   // is of no variable: each OpSetVar binds it to a copy of one value
)

// NoVariable is the absence of a variable.
const NoVariable int32 = -1

// Note binds a piece, or unbinds it with NoValue. A [Builder] drops most writes of variables, so they cannot serve.
type Note struct {
	Before    Value
	Statement Statement
	Piece     int32
	Value     Value
}

// Values that only debug information has.
const (
	// Unknown is a value that cannot be told.
	Unknown Value = -1
	// Ghosts are what an inlined function's variables need of the values that were not copied.
	firstGhost Value = -2
)

type statement struct {
	first Value // the next value, when it began
	pos   Pos
	scope int32
	opens Block // that it is the first thing in, or NoBlock
}

// StartDebug gives debug information to a function that was just reset, and begins its [Prologue].
func (f *Func) StartDebug(source any, pos Pos) {
	f.Debug = &Debug{Scopes: []Scope{{Source: source}}, nodes: make([]stateNode, 1), unreliable: map[Value]uint64{}, versions: map[Value]int32{}}
	f.Debug.statements = []statement{NoStatement: {opens: NoBlock}, Prologue: {pos: pos}}
}

// AddScope adds a scope, and returns its number.
func (d *Debug) AddScope(s Scope) int32 { return appended(&d.Scopes, s) }

// AddVariable adds a variable, and returns its number.
func (d *Debug) AddVariable(v Variable) int32 { return appended(&d.Variables, v) }

// AddPiece adds a piece, and returns its number.
func (d *Debug) AddPiece(p Piece) int32 { return appended(&d.Pieces, p) }

func appended[T any](list *[]T, x T) int32 {
	*list = append(*list, x)
	return int32(len(*list) - 1)
}

// BeginStatement says that the instructions built from now on are those of another statement.
func (b *Builder) BeginStatement(pos Pos, scope int32) {
	f, opens := b.Func, NoBlock
	if len(f.Blocks[b.block].Insts) == 0 {
		opens = b.block
	}
	f.Debug.statements = append(f.Debug.statements, statement{Value(len(f.Insts)), pos, scope, opens})
}

// Bind notes that a piece holds v, from the next instruction that is built.
func (f *Func) Bind(piece int32, v Value) {
	d := f.Debug
	d.Notes = append(d.Notes, Note{Value(len(f.Insts)), Statement(len(d.statements) - 1), piece, v})
}

// BindOnEntry notes that a piece holds v when the function begins.
func (f *Func) BindOnEntry(piece int32, v Value) {
	d := f.Debug
	d.onEntry = append(d.onEntry, Note{Piece: piece, Value: v})
}

// FinishDebug gives points to the instructions, once the front end has built them all.
func (f *Func) FinishDebug() {
	d := f.Debug
	d.Points = make([]Point, len(f.Insts))
	d.Points[NoValue] = Point{Statement: Prologue, Pos: d.statements[Prologue].pos}
	d.Notes, d.onEntry = append(d.onEntry, d.Notes...), nil
	notes, current, began := d.Notes, Prologue, Entry
	for v := range Value(len(f.Insts)) {
		if f.Home[v] == NoBlock || f.Insts[v].Op == OpParam {
			continue
		}
		for ; len(notes) > 0 && notes[0].Before <= v; notes = notes[1:] {
			notes[0].Before = v
		}
		for int(current+1) < len(d.statements) && d.statements[current+1].first <= v {
			current, began = current+1, f.Home[v]
		}
		s := d.statements[current]
		point := Point{Statement: current, Pos: f.Pos[v], Scope: s.scope, Quiet: s.pos == 0}
		// A jump out of a block in which nothing began only joins the ways through a statement.
		if isJump := f.Insts[v].Op == OpJump; isJump || current == Prologue {
			point.Pos, point.Quiet = s.pos, point.Quiet || isJump && f.Home[v] != began
		}
		d.Points[v] = point
	}
	f.placeQuietJumps()
	d.numStatements, d.statements = Statement(len(d.statements)), nil
}

// maxQuietJumps bounds the search for the statement that a jump leads to.
const maxQuietJumps = 16

// placeQuietJumps moves each jump that only joins ways to the line that comes
// next. The statement that was built before it may not have run.
func (f *Func) placeQuietJumps() {
	d := f.Debug
	opening := make([]*statement, len(f.Blocks))
	for i := range slices.Backward(d.statements) {
		if s := &d.statements[i]; s.opens != NoBlock {
			opening[s.opens] = s
		}
	}
	endsQuietly := func(b Block) bool {
		return len(f.Blocks[b].Succs) == 1 && d.Points[f.Terminator(b)].Quiet
	}
	for b := range Block(len(f.Blocks)) {
		next := b
		for i := 0; i < maxQuietJumps && endsQuietly(next); i++ {
			if next = f.Edges[f.Blocks[next].Succs[0]].To; opening[next] != nil {
				point := &d.Points[f.Terminator(b)]
				point.Pos, point.Scope = opening[next].pos, opening[next].scope
				break
			}
		}
	}
}

// PointOf returns the point of an instruction.
func (d *Debug) PointOf(v Value) Point {
	if int(v) < len(d.Points) {
		return d.Points[v]
	}
	return Point{}
}

// Meaning returns what computes a value that debug information names, which
// may be in no block. It returns Unknown unless all the bits needed are right.
func (f *Func) Meaning(v Value, needed uint64) (Value, *Inst) {
	return f.MeaningWith(v, needed, func(int32) Value { return NoValue })
}

// maxVersions bounds how many copies of a value are followed.
const maxVersions = 8

// MeaningWith is Meaning at a place where bound gives the value of each piece.
func (f *Func) MeaningWith(v Value, needed uint64, bound func(piece int32) Value) (Value, *Inst) {
	d, last, followed := f.Debug, int32(-1), 0
	for v != NoValue && v != Unknown && d.unreliable[v]&needed == 0 && followed < maxVersions {
		switch piece, copied := d.versions[v]; {
		case v <= firstGhost:
			return v, &d.ghosts[firstGhost-v]
		case copied && piece != last:
			v, last = bound(piece), piece
			followed++
		case f.Insts[v].Op == OpAlias:
			v = f.Insts[v].Args[0]
		default:
			return v, &f.Insts[v]
		}
	}
	return Unknown, nil
}

// Mask returns the bits of its value that a piece reads.
func (p *Piece) Mask() uint64 {
	if p.Kind == Indirect || p.Kind == Version || p.Size >= 8 {
		return AllBits
	}
	return 1<<(8*p.Size) - 1
}

// AllBits is the mask of a whole value.
const AllBits = ^uint64(0)

func (d *Debug) clone() *Debug {
	if d == nil {
		return nil
	}
	return &Debug{
		Points: slices.Clone(d.Points), Scopes: slices.Clone(d.Scopes), Variables: slices.Clone(d.Variables),
		Pieces: slices.Clone(d.Pieces), Notes: slices.Clone(d.Notes), Bound: d.Bound,
		numStatements: d.numStatements, nodes: slices.Clone(d.nodes), ghosts: slices.Clone(d.ghosts),
		unreliable: maps.Clone(d.unreliable), versions: maps.Clone(d.versions), homes: d.homes,
	}
}
