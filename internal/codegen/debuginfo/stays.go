package debuginfo

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
)

// stay is some code during which a place has a content.
type stay struct {
	Range
	loc mach.Loc
}

// stayRecorder turns the facts at ascending offsets into stays.
type stayRecorder struct {
	stays       [][]stay // by content
	open, spare []openStay
}

type openStay struct {
	fact
	since uint32
}

// findStays returns, by content, where to find it during the code. The stays ascend, and do not overlap.
func findStays(in *Input) [][]stay {
	t, f := tracker{Input: in}, in.Machine
	t.solve()
	r := stayRecorder{stays: make([][]stay, in.arrival(len(in.Arrivals)))}
	r.update(0, t.atStart[0])
	var block *mach.Block
	last := len(in.Steps) - 1
	for i, step := range in.Steps[:last] {
		record := func(offset uint32) {
			if in.Steps[i+1].Offset > step.Offset {
				r.update(offset, t.facts)
			}
		}
		switch step.Kind {
		case EnterBlock:
			block = &f.Blocks[step.Index]
			t.load(t.atStart[step.Index])
		case LeaveBlock:
			t.load(t.atEnd[step.Index])
		}
		record(step.Offset)
		switch step.Kind {
		case Inst:
			t.beginInst(&f.Insts[step.Index], block.Succs.Len() == 0 && step.Index == block.Insts.End-1)
		case BlockMove, EdgeMove:
			t.beginMove(&f.Moves[step.Index])
		}
		for r := range step.Overwrites.All {
			t.destroy(r.Loc())
			t.copied = slices.DeleteFunc(t.copied, func(f fact) bool { return f.loc() == r.Loc() })
		}
		record(step.Offset + 1) // a step may be several instructions, and a caller is looked up by the last byte of its call
		t.endStep()
	}
	r.update(in.Steps[last].Offset, nil)
	for c, stays := range r.stays {
		r.stays[c] = longest(stays)
	}
	return r.stays
}

// update says that just these facts hold from an offset on.
func (r *stayRecorder) update(offset uint32, facts []fact) {
	open := r.spare[:0]
	for _, old := range r.open {
		for ; len(facts) > 0 && facts[0] < old.fact; facts = facts[1:] {
			open = append(open, openStay{facts[0], offset})
		}
		if len(facts) > 0 && facts[0] == old.fact {
			open, facts = append(open, old), facts[1:]
		} else if c := old.content(); offset > old.since {
			r.stays[c] = append(r.stays[c], stay{Range{old.since, offset}, old.loc()})
		}
	}
	for _, f := range facts {
		open = append(open, openStay{f, offset})
	}
	r.open, r.spare = open, r.open
}

// longest covers the same code with as few stays as it can.
func longest(stays []stay) []stay {
	slices.SortFunc(stays, func(x, y stay) int { return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(x.loc, y.loc)) })
	chosen, covered := stays[:0], uint32(0)
	for i := 0; i < len(stays); {
		best := stays[i]
		from := max(covered, best.Start)
		for ; i < len(stays) && stays[i].Start <= from; i++ {
			if stays[i].End > best.End {
				best = stays[i]
			}
		}
		if best.End > from {
			best.Start, covered = from, best.End
			chosen = append(chosen, best)
		}
	}
	return chosen
}
