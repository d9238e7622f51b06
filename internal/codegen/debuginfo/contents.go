package debuginfo

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A forward dataflow finds what each place holds on every way to each
// instruction. It follows the moves rather than the allocator's live ranges, so
// a value stays visible after its last use, until something overwrites it.

// content is what a place can hold: a virtual register, a constant, or a parameter as it arrived.
type content int32

func (in *Input) constant(index int) content { return content(len(in.Machine.VRegs) + index) }
func (in *Input) arrival(index int) content  { return in.constant(len(in.Machine.Consts) + index) }

func (in *Input) contentOf(v mach.VReg) content {
	if home := in.Machine.VRegs[v].Home; home.Kind() == mach.InConst {
		return in.constant(home.Index())
	}
	return content(v)
}

func (in *Input) typeOf(c content) ssa.Type {
	switch {
	case c >= in.arrival(0):
		return in.Source.Type(in.Arrivals[c-in.arrival(0)].Param)
	case c >= in.constant(0):
		return in.Machine.Consts[c-in.constant(0)].Type
	}
	return in.Machine.VRegs[c].Type
}

// fact says that a place has a content. Facts sort by place, registers first.
type fact uint64

func factOf(loc mach.Loc, c content) fact { return fact(loc)<<32 | fact(c) }
func (f fact) loc() mach.Loc              { return mach.Loc(f >> 32) }
func (f fact) content() content           { return content(f) }

// The limits that keep the cost linear. Forgetting a fact is always sound.
const (
	minFacts, maxFacts = 32, 512 // known at one time
	maxStoredFacts     = 1 << 22 // in all blocks
	maxSweeps          = 32
)

// tracker keeps the facts at one place in the code.
type tracker struct {
	*Input
	limit          int
	facts          []fact // sorted
	atStart, atEnd [][]fact
	copied         []fact
	copies         []mach.Copy
}

// at returns the run of facts about a place.
func (t *tracker) at(loc mach.Loc) (start, end int) {
	start, _ = slices.BinarySearch(t.facts, factOf(loc, 0))
	for end = start; end < len(t.facts) && t.facts[end].loc() == loc; end++ {
	}
	return start, end
}

func (t *tracker) destroy(loc mach.Loc) {
	start, end := t.at(loc)
	t.facts = slices.Delete(t.facts, start, end)
}

func (t *tracker) add(f fact) {
	if kind := f.loc().Kind(); kind == mach.InOutgoing || kind == mach.InConst {
		return
	}
	if i, known := slices.BinarySearch(t.facts, f); !known {
		t.facts = slices.Insert(t.facts, i, f)
		t.facts = t.facts[:min(len(t.facts), t.limit)]
	}
}

// A step has two halves. What it destroys is gone once it has begun, and what it makes is there once it is over.

func (t *tracker) beginMove(m *mach.Move) {
	t.copied = t.copied[:0]
	t.copy(m.From, m.To, m)
	if m.Swap {
		t.copy(m.To, m.From, m)
		t.destroy(m.From)
	}
	t.destroy(m.To)
}

func (t *tracker) copy(from, to mach.Loc, m *mach.Move) {
	if from.Kind() == mach.InConst {
		t.copied = append(t.copied, factOf(to, t.constant(from.Index())))
	}
	start, end := t.at(from)
	for _, f := range t.facts[start:end] {
		if m.Swap || t.typeOf(f.content()).Size() <= m.Type.Size() {
			t.copied = append(t.copied, factOf(to, f.content()))
		}
	}
}

func (t *tracker) beginInst(in *mach.Inst, leaves bool) {
	t.copied = t.copied[:0]
	if in.Traits&mach.Calls != 0 || leaves {
		t.facts = slices.DeleteFunc(t.facts, func(f fact) bool {
			return f.loc().IsReg() && (leaves || !t.Machine.Registers.CalleeSaved.Has(f.loc().Reg()))
		})
	}
	for _, o := range t.Machine.OperandsOf(in) {
		// The instruction that receives the parameters only gives them names.
		if arrives := in == &t.Machine.Insts[0]; !arrives && (o.Mode.IsDef() || o.Mode == mach.Scratch) {
			t.destroy(o.Loc)
		}
		if o.Mode.IsDef() {
			t.copied = append(t.copied, factOf(o.Loc, t.contentOf(o.VReg)))
		}
	}
}

func (t *tracker) endStep() {
	for _, f := range t.copied {
		t.add(f)
	}
	t.copied = t.copied[:0]
}

// pass gives the parameters of an edge's target the places of their arguments.
func (t *tracker) pass(edge *mach.Edge) {
	if edge.Copies.Len() == 0 {
		return
	}
	t.copies = append(t.copies[:0], mach.Of(t.Machine.Copies, edge.Copies)...)
	byArg := func(c mach.Copy, arg content) int { return cmp.Compare(t.contentOf(c.Arg), arg) }
	slices.SortFunc(t.copies, func(x, y mach.Copy) int { return byArg(x, t.contentOf(y.Arg)) })
	for _, f := range t.facts {
		for i, _ := slices.BinarySearchFunc(t.copies, f.content(), byArg); i < len(t.copies) && byArg(t.copies[i], f.content()) == 0; i++ {
			t.copied = append(t.copied, factOf(f.loc(), content(t.copies[i].Param)))
		}
	}
	byParam := func(c mach.Copy, param content) int { return cmp.Compare(content(c.Param), param) }
	slices.SortFunc(t.copies, func(x, y mach.Copy) int { return byParam(x, content(y.Param)) })
	t.facts = slices.DeleteFunc(t.facts, func(f fact) bool {
		_, renewed := slices.BinarySearchFunc(t.copies, f.content(), byParam)
		return renewed
	})
	t.endStep()
}

func (t *tracker) load(facts []fact) { t.facts = append(t.facts[:0], facts...) }

func (t *tracker) move(m *mach.Move) {
	t.beginMove(m)
	t.endStep()
}

func (t *tracker) runBlock(b int) {
	f, block := t.Machine, &t.Machine.Blocks[b]
	t.load(t.atStart[b])
	moves := mach.Of(f.Moves, block.Moves)
	for i := block.Insts.Start; i < block.Insts.End; i++ {
		for ; len(moves) > 0 && moves[0].Before == i; moves = moves[1:] {
			t.move(&moves[0])
		}
		t.beginInst(&f.Insts[i], false)
		t.endStep()
	}
	t.atEnd[b] = append(t.atEnd[b][:0], t.facts...)
}

// solve finds the facts at both ends of each block. No fact about a value comes
// before its definition on every way, so none is left over from a loop's last round.
func (t *tracker) solve() {
	f := t.Machine
	t.limit = min(max(maxStoredFacts/len(f.Blocks), minFacts), maxFacts)
	t.atStart, t.atEnd = make([][]fact, len(f.Blocks)), make([][]fact, len(f.Blocks))
	for i, arrival := range t.Arrivals {
		t.add(factOf(arrival.Loc, t.arrival(i)))
	}
	reached, stale := make([]bool, len(f.Blocks)), make([]bool, len(f.Blocks))
	t.atStart[0], stale[0] = slices.Clone(t.facts), true
	for sweep := 0; slices.Contains(stale, true); sweep++ {
		if sweep == maxSweeps {
			clear(t.atStart)
			for b := range f.Blocks {
				t.runBlock(b)
			}
			return
		}
		for b := range f.Blocks {
			if !stale[b] {
				continue
			}
			stale[b] = false
			t.runBlock(b)
			for _, edge := range mach.Of(f.Edges, f.Blocks[b].Succs) {
				if t.follow(&edge, reached[edge.To]) {
					reached[edge.To], stale[edge.To] = true, true
				}
			}
		}
	}
}

// follow carries the facts along an edge, and reports whether those of its target have changed.
func (t *tracker) follow(edge *mach.Edge, reached bool) bool {
	t.load(t.atEnd[edge.From])
	for i := edge.Moves.Start; i < edge.Moves.End; i++ {
		t.move(&t.Machine.Moves[i])
	}
	t.pass(edge)
	known := t.atStart[edge.To]
	if !reached {
		t.atStart[edge.To] = slices.Clone(t.facts)
		return true
	}
	t.atStart[edge.To] = slices.DeleteFunc(known, func(f fact) bool {
		_, holds := slices.BinarySearch(t.facts, f)
		return !holds
	})
	return len(t.atStart[edge.To]) < len(known)
}
