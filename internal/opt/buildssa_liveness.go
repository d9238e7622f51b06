package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Past these limits every variable counts as live everywhere, which costs only
// dead parameters.
const (
	maxLivenessWords  = 1 << 20 // blocks times words in a set
	maxLivenessSweeps = 24      // a sweep crosses one more back edge
)

// varLiveness knows which shared variables are live on entry to each block.
type varLiveness struct {
	solved        bool
	words         int        // in the set of one block
	live, written dense.Bits // the sets of all blocks, end to end
	stale         []bool     // by block: a successor's set has grown
}

func (l *varLiveness) mayBeLive(variable int, b ssa.Block) bool {
	return !l.solved || l.live.Has(l.bit(variable, b))
}

func (l *varLiveness) bit(variable int, b ssa.Block) int { return int(b)*l.words*64 + variable }

func (l *varLiveness) row(sets dense.Bits, b ssa.Block) []uint64 {
	return sets[int(b)*l.words:][:l.words]
}

func (l *varLiveness) solve(s *ssaBuilder) {
	blocks := len(s.f.Blocks)
	l.words, l.solved = (len(s.shared)+63)/64, false
	if l.words > maxLivenessWords/blocks {
		return
	}
	l.live.Reset(blocks * l.words * 64)
	l.written.Reset(blocks * l.words * 64)
	for n, variable := range s.shared {
		for list := s.vars[variable].reads; list != 0; list = s.links[list].next {
			l.live.Add(l.bit(n, s.links[list].block))
		}
		for list := s.vars[variable].writes; list != 0; list = s.links[list].next {
			l.written.Add(l.bit(n, s.links[list].block))
		}
	}
	l.stale = dense.Filled(l.stale, blocks, true)
	for sweeps := 0; sweeps < maxLivenessSweeps && !l.solved; sweeps++ {
		l.solved = true
		for _, b := range slices.Backward(s.dominators.Order) {
			if l.stale[b] {
				l.update(s.f, b)
			}
		}
	}
}

// update adds to the set of b what its successors need and it does not write.
func (l *varLiveness) update(f *ssa.Func, b ssa.Block) {
	l.stale[b] = false
	live, written := l.row(l.live, b), l.row(l.written, b)
	var grown uint64
	for _, e := range f.Block(b).Succs {
		for i, needed := range l.row(l.live, f.Edge(e).To) {
			added := needed &^ written[i] &^ live[i]
			live[i] |= added
			grown |= added
		}
	}
	if grown == 0 {
		return
	}
	for _, e := range f.Block(b).Preds {
		if from := f.Edge(e).From; !l.stale[from] {
			l.stale[from], l.solved = true, false
		}
	}
}
