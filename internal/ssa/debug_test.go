package ssa_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/ssa"
)

func newDebugged() *ssa.Builder {
	f, b := new(ssa.Func), new(ssa.Builder)
	f.Reset("f", &ssa.Signature{}, ssa.I64)
	f.StartDebug("f", 1)
	b.Start(f)
	return b
}

// TestStatesCompare makes states of two generations of pieces, and checks the changes between them against maps.
func TestStatesCompare(t *testing.T) {
	type known struct {
		ssa.State
		bindings map[int32]ssa.Value
	}
	d, r := newDebugged().Func.Debug, rand.New(rand.NewPCG(1, 2))
	generation := func(pieces int) []known {
		for range pieces {
			d.AddPiece(ssa.Piece{})
		}
		states := []known{{0, map[int32]ssa.Value{}}}
		for range 200 {
			old, piece, v := states[r.IntN(len(states))], int32(d.Bound+r.IntN(pieces)), ssa.Value(r.IntN(4))
			made := known{d.Rebind(old.State, piece, v), maps.Clone(old.bindings)}
			if made.bindings[piece] = v; v == ssa.NoValue {
				delete(made.bindings, piece)
			}
			states = append(states, made)
		}
		d.Bound = len(d.Pieces)
		return states
	}
	first, second := generation(11), generation(5)
	states := slices.Concat(first, second)
	for i := range first {
		both := maps.Clone(first[i].bindings)
		maps.Copy(both, second[i].bindings)
		states = append(states, known{d.Union(first[i].State, second[i].State), both})
	}
	for range 2000 {
		from, to := states[r.IntN(len(states))], states[r.IntN(len(states))]
		var change ssa.Change
		d.Compare(from.State, to.State, &change)
		got := maps.Clone(from.bindings)
		for _, gone := range change.Gone {
			delete(got, gone.Piece)
		}
		for _, added := range change.New {
			got[added.Piece] = added.Value
		}
		if !maps.Equal(got, to.bindings) {
			t.Fatalf("%v with %v is %v, want %v", from.bindings, change, got, to.bindings)
		}
	}
}

func TestUnreportedRemovalOfAStoreLosesItsVariable(t *testing.T) {
	for _, reported := range []bool{false, true} {
		b := newDebugged()
		f := b.Func
		home := b.SlotAddr(f.NewSlot(ssa.SlotData{Size: 4, Align: 4}))
		f.Debug.AddVariable(ssa.Variable{Size: 4, Home: home})
		b.Store(ssa.Address{Base: home}, b.Const(ssa.I32, 1))
		b.Return()
		f.FinishDebug()

		entry := f.Block(ssa.Entry)
		if reported {
			f.Disown(entry.Insts[0])
		}
		entry.Insts = entry.Insts[1:]
		if f.SettleDebug(); f.Debug.Variables[0].Lost == reported {
			t.Errorf("reported: %v, and lost: %[1]v", reported)
		}
	}
}

func TestBypassedParameterIsUnknown(t *testing.T) {
	b := newDebugged()
	f := b.Func
	join, other := f.NewBlock(), f.NewBlock()
	param := f.AddParam(join, ssa.I32)
	b.Jump(join, b.Const(ssa.I32, 1))
	entering := f.Block(f.SplitEdge(f.Block(ssa.Entry).Succs[0])).Succs[0]
	if v, _ := f.Meaning(param, ssa.AllBits); v != param {
		t.Errorf("after splitting its edge, the parameter means %d", v)
	}
	f.Redirect(entering, other)
	f.Replace(param, f.Const(ssa.I32, 2))
	if v, _ := f.Meaning(param, ssa.AllBits); v != ssa.Unknown {
		t.Errorf("after its block was bypassed, the parameter means %d", v)
	}
}
