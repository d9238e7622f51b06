package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// This file works out debug information. It reads the code, and never changes it.

// bindPieces adds to the state of each instruction what the new pieces of the
// source's variables hold there. It runs once the parameters are placed.
//
// A state flows down the dominator tree. Where two bindings of a piece can first
// meet, the piece is bound to the parameter for its variable, or unbound if there is none.
func (s *ssaBuilder) bindPieces() {
	f, d := s.f, s.f.Debug
	if d == nil || d.Bound == len(d.Pieces) {
		return
	}
	b := binder{d: d, ssaBuilder: s, pieceOf: dense.Filled(nil, len(f.Vars), int32(-1))}
	for i := d.Bound; i < len(d.Pieces); i++ {
		if piece := &d.Pieces[i]; piece.Kind != ssa.Overlay {
			b.pieceOf[piece.Var] = int32(i)
		}
	}
	b.findJoins()
	atEnd := make([]ssa.State, len(f.Blocks))
	for _, block := range s.dominators.Order {
		var state ssa.State
		if block != ssa.Entry {
			state = b.enter(block, atEnd[s.dominators.Idom(block)])
		}
		atEnd[block] = b.walk(block, state)
	}
	d.Bound, d.Notes = len(d.Pieces), nil
}

type binder struct {
	*ssaBuilder
	d         *ssa.Debug
	pieceOf   []int32   // by Var, or -1
	joining   [][]int32 // by Block: the pieces whose bindings meet there
	abandoned []bool    // by piece
	made      [1]ssa.Note
}

// notesAt returns the bindings that happen in front of v, or by it.
func (b *binder) notesAt(v ssa.Value) []ssa.Note {
	if in := b.f.Inst(v); in.Op == ssa.OpSetVar {
		if piece := b.pieceOf[in.Imm]; piece >= 0 && (b.d.Pieces[piece].Kind == ssa.Fragment || b.d.Pieces[piece].Kind == ssa.Version) {
			b.made[0] = ssa.Note{Statement: b.d.PointOf(v).Statement, Piece: piece, Value: in.Args[0]}
			return b.made[:]
		}
	}
	notes := b.d.Notes
	start, _ := slices.BinarySearchFunc(notes, v, func(n ssa.Note, v ssa.Value) int { return cmp.Compare(n.Before, v) })
	end := start
	for end < len(notes) && notes[end].Before == v {
		end++
	}
	return notes[start:end]
}

// findJoins finds the iterated dominance frontier of each piece's bindings. It has
// what is left of the budget, and the pieces that it does not get to are never bound.
func (b *binder) findJoins() {
	f, d := b.f, b.d
	writes := make([][]ssa.Block, len(d.Pieces))
	for _, block := range b.dominators.Order {
		for _, v := range f.Block(block).Insts {
			for _, note := range b.notesAt(v) {
				writes[note.Piece] = append(writes[note.Piece], block)
			}
		}
	}
	b.joining = make([][]int32, len(f.Blocks))
	budget := b.budget
	b.abandoned = make([]bool, len(d.Pieces))
	for i, work := range writes {
		if budget <= 0 && d.Pieces[i].Kind != ssa.Overlay { // an overlay ends in the block where it begins
			b.abandoned[i] = true
			continue
		}
		for piece := int32(i); len(work) > 0; {
			for list := b.blocks[dense.Pop(&work)].frontier; list != 0; list = b.links[list].next {
				budget--
				join := b.links[list].block
				if known := b.joining[join]; len(known) == 0 || known[len(known)-1] != piece {
					b.joining[join], work = append(known, piece), append(work, join)
					budget -= joinCost
				}
			}
		}
	}
}

// joinCost is the steps that a binding at a join is counted as.
const joinCost = 8

// enter returns the state at the start of a block, given that at the end of its immediate dominator.
func (b *binder) enter(block ssa.Block, state ssa.State) ssa.State {
	for _, piece := range b.joining[block] {
		state = b.d.Rebind(state, piece, ssa.NoValue)
	}
	for _, param := range b.f.Block(block).Params {
		if param < b.firstParam {
			continue
		}
		if piece := b.pieceOf[b.paramVars[param-b.firstParam]]; piece >= 0 && !b.abandoned[piece] {
			state = b.d.Rebind(state, piece, param)
		}
	}
	return state
}

// walk goes through a block, and returns the state at its end. An instruction gets
// the state from before its statement, since it may be the first of those that
// stay. A call gets the latest one, for backtraces.
func (b *binder) walk(block ssa.Block, state ssa.State) ssa.State {
	d := b.d
	shown, statement := state, ssa.NoStatement
	for _, v := range b.f.Block(block).Insts {
		point := d.PointOf(v)
		begins := point.Statement != statement && point.Statement != ssa.NoStatement
		if begins {
			shown, statement = state, point.Statement
		}
		for _, note := range b.notesAt(v) {
			if !b.abandoned[note.Piece] {
				state = d.Rebind(state, note.Piece, note.Value)
			}
			if note.Statement != point.Statement {
				shown = state
			}
			if note.Statement == ssa.NoStatement && len(d.Notes) > 0 {
				d.Points[ssa.NoValue].State = state
			}
		}
		if op := b.f.Inst(v).Op; op == ssa.OpCall || op == ssa.OpCallIndirect {
			shown = state
		}
		if point.Statement != ssa.NoStatement {
			d.Points[v].State = d.Union(point.State, shown)
		}
	}
	return state
}

// distrustUnreadBits is for a pass that is about to change bits that are not
// demanded, in the values for which mayChange holds. The change spreads to their users.
func distrustUnreadBits(f *ssa.Func, demanded *analysis.DemandedBits, mayChange func(*ssa.Inst) bool) {
	if f.Debug == nil {
		return
	}
	distrust := func(v ssa.Value) {
		if t := f.Type(v); t.IsInt() && demanded.Of(v) != t.Mask() {
			f.Distrust(v, t.Mask()&^demanded.Of(v))
		}
	}
	// What a back edge brings is not known in one sweep.
	for rank, b := range f.Dominators().Order {
		block := f.Block(b)
		for i, param := range block.Params {
			if slices.ContainsFunc(block.Preds, func(e ssa.Edge) bool {
				return f.Dominators().Rank(f.Edge(e).From) >= rank || f.Debug.IsDistrusted(f.Edge(e).Args[i])
			}) {
				distrust(param)
			}
		}
		for _, v := range block.Insts {
			if demanded.Of(v) != 0 && mayChange(f.Inst(v)) || slices.ContainsFunc(f.Args(v), f.Debug.IsDistrusted) {
				distrust(v)
			}
		}
	}
}

// maxLag bounds the search for the store that overwrites one that is removed.
const maxLag = 256

// noteOverwritten is for a store that is removed, given the instructions after it.
func noteOverwritten(f *ssa.Func, store, overwriter ssa.Value, after []ssa.Value) {
	if f.Debug == nil {
		return
	}
	if i := slices.Index(after[:min(len(after), maxLag)], overwriter); i >= 0 {
		f.DropStore(store, after[:i+1])
	}
}

// noteFragment is for a variable that takes over some bytes of a slot.
func noteFragment(f *ssa.Func, slot ssa.Slot, p piece) {
	if f.Debug == nil {
		return
	}
	address := f.Floating(ssa.OpSlotAddr, f.Pointer, uint64(slot)) // which the accesses have made already
	if variable := f.VariableAt(address); variable >= 0 {
		f.Debug.Variables[variable].Home = ssa.NoValue
		f.Debug.AddPiece(ssa.Piece{Kind: ssa.Fragment, Variable: variable, Var: p.variable, Offset: int64(p.offset), Size: int64(p.size)})
	}
}

// graftDebug is for a call whose callee's blocks have been copied, instruction for instruction.
func (g *grafter) graftDebug(call ssa.Value, body *Body) {
	if g.f.Debug == nil {
		return
	}
	graft := g.f.GraftDebug(call, g.callee, g.values)
	for _, b := range body.order {
		for i, copied := range g.f.Block(g.blocks[b]).Insts {
			graft.CopyPoint(g.callee.Block(b).Insts[i], copied)
		}
	}
}
