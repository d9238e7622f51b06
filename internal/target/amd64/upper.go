package amd64

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// upperHalves knows where the upper halves of the vector registers may be in use.
// Some CPUs run SSE code slowly until they are cleared, and a callee or a caller may
// be such code. No vector stays in a register across a call, and none that is passed
// has an upper half, so clearing them there loses nothing.
type upperHalves struct {
	used dense.Bits // by the Source of a block
	work []int32
}

// find follows each use of a v256 forward, as far as a call. The time is linear.
func (u *upperHalves) find(f *mach.Func) {
	if f.Widest != ssa.V256 {
		return
	}
	last := slices.MaxFunc(f.Blocks, func(a, b mach.Block) int { return int(a.Source - b.Source) })
	u.used.Reset(int(last.Source) + 1)
	for b := range int32(len(f.Blocks)) {
		if hasWide(f, &f.Blocks[b]) {
			u.used.Add(int(f.Blocks[b].Source))
			u.work = append(u.work, b)
		}
	}
	for len(u.work) > 0 {
		for _, edge := range mach.Of(f.Edges, f.Blocks[dense.Pop(&u.work)].Succs) {
			to := &f.Blocks[edge.To]
			if u.used.Has(int(to.Source)) {
				continue
			}
			if u.used.Add(int(to.Source)); !slices.ContainsFunc(mach.Of(f.Insts, to.Insts), isCall) {
				u.work = append(u.work, edge.To)
			}
		}
	}
}

func isCall(in mach.Inst) bool { return in.Traits&mach.Calls != 0 }

// hasWide reports whether a block, or an edge out of it, touches a v256.
func hasWide(f *mach.Func, block *mach.Block) bool {
	moves := func(r mach.Range) bool {
		return slices.ContainsFunc(mach.Of(f.Moves, r), func(m mach.Move) bool { return m.Type == ssa.V256 })
	}
	return moves(block.Moves) ||
		slices.ContainsFunc(mach.Of(f.Edges, block.Succs), func(edge mach.Edge) bool { return moves(edge.Moves) }) ||
		slices.ContainsFunc(mach.Of(f.Insts, block.Insts), func(in mach.Inst) bool { return in.Size == ymmSize })
}

// clearUpperHalves does so if they may be in use, and in calls or leaves the function.
func (e *emitter) clearUpperHalves(in *mach.Inst) {
	block := e.Block()
	leaves := block.Succs.Len() == 0 && in == &e.Func.Insts[block.Insts.End-1] && in.Op != trap
	if (leaves || isCall(*in)) && e.upper.used.Has(int(block.Source)) {
		e.emit(vzeroupper, 0)
	}
}
