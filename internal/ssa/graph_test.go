package ssa_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/verify"
)

// randomGraph returns a function of nothing but switches and returns.
func randomGraph(t *rapid.T) *ssa.Func {
	f, b := newFunc()
	n := rapid.IntRange(2, 24).Draw(t, "blocks")
	for range n - 1 {
		f.NewBlock()
	}
	for block := range ssa.Block(n) {
		var successors []ssa.Destination
		if int(block) < n-1 && rapid.IntRange(0, 3).Draw(t, "skips") < 3 { // deep graphs are the hard ones
			successors = append(successors, ssa.Destination{Block: block + 1})
		}
		for _, to := range rapid.SliceOfN(rapid.IntRange(1, n-1), 0, 2).Draw(t, "successors") {
			successors = slices.Insert(successors, to%(len(successors)+1), ssa.Destination{Block: ssa.Block(to)})
		}
		if b.SetBlock(block); len(successors) == 0 {
			b.Return()
		} else {
			b.Switch(b.Const(ssa.I32, 0), successors, nil)
		}
	}
	return f
}

// reachedWithout returns the blocks that paths from the entry reach if they avoid one.
func reachedWithout(f *ssa.Func, avoided ssa.Block) []bool {
	reached := make([]bool, len(f.Blocks))
	var visit func(ssa.Block)
	visit = func(b ssa.Block) {
		if b != avoided && !reached[b] {
			reached[b] = true
			for _, e := range f.Block(b).Succs {
				visit(f.Edge(e).To)
			}
		}
	}
	visit(ssa.Entry)
	return reached
}

func checkDominators(t *rapid.T, f *ssa.Func) {
	d, reachable := f.Dominators(), reachedWithout(f, ssa.NoBlock)
	depths := make([]int, len(f.Blocks))
	for a := range ssa.Block(len(f.Blocks)) {
		if d.Reachable(a) != reachable[a] || slices.Contains(d.Order, a) != reachable[a] || slices.Contains(d.TreeOrder, a) != reachable[a] {
			t.Fatalf("block %d: reachable should be %v", a, reachable[a])
		}
		without := reachedWithout(f, a)
		for _, b := range d.Order {
			if d.Dominates(a, b) == without[b] {
				t.Fatalf("Dominates(%d, %d) = %v", a, b, without[b])
			}
			if a != b && !without[b] {
				depths[b]++
			}
		}
	}
	for rank, b := range d.Order {
		idom := d.Idom(b)
		if d.Rank(b) != rank || d.Depth(b) != depths[b] || b != ssa.Entry && (!d.Dominates(idom, b) || depths[idom] != depths[b]-1) {
			t.Fatalf("block %d has rank %d, depth %d and idom %d", b, d.Rank(b), d.Depth(b), idom)
		}
		for _, e := range f.Block(b).Succs {
			to := f.Edge(e).To
			isBack := d.FoundUnder(to, b)
			if isBack != (d.Rank(to) <= rank) || !isBack && slices.Index(d.TreeOrder, to) <= slices.Index(d.TreeOrder, b) {
				t.Fatalf("the edge from %d to %d goes the wrong way in %v or %v", b, to, d.Order, d.TreeOrder)
			}
		}
	}
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkDominators(t, randomGraph(t)) })
}

func TestEditsKeepTheGraphSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := randomGraph(t)
		block := func(t *rapid.T) ssa.Block { return rapid.SampledFrom(f.Dominators().Order).Draw(t, "block") }
		edge := func(t *rapid.T) ssa.Edge {
			succs := f.Block(block(t)).Succs
			if len(succs) == 0 {
				t.Skip("no edge")
			}
			return rapid.SampledFrom(succs).Draw(t, "edge")
		}
		t.Repeat(map[string]func(*rapid.T){
			"split":    func(t *rapid.T) { f.SplitEdge(edge(t)) },
			"redirect": func(t *rapid.T) { f.Redirect(edge(t), f.Edge(edge(t)).To) },
			"jump":     func(t *rapid.T) { f.JumpAlong(edge(t)) },
			"prune":    func(*rapid.T) { f.RemoveUnreachable() },
			"move": func(t *rapid.T) {
				from := block(t)
				to, terminator := f.NewBlock(), f.Terminator(from)
				f.MoveSuccs(from, to)
				f.Block(to).Insts, f.Home[terminator] = []ssa.Value{terminator}, to
				f.Block(from).Insts[0] = f.NewValue(ssa.Inst{Op: ssa.OpJump}, from, 0)
				f.AddEdge(from, to, nil)
			},
			"": func(t *rapid.T) {
				if err := verify.Func(f); err != nil {
					t.Fatal(err)
				}
				checkDominators(t, f)
			},
		})
	})
}
