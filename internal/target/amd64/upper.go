package amd64

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// upperHalves knows where to clear the upper halves of the vector registers. Some CPUs run
// SSE code slowly until that is done, and a callee or a caller may be such code. No vector
// stays in a register across a call, and none that is passed has an upper half, so clearing
// them there loses nothing. But it takes a dozen cycles on other CPUs, which the ways around
// a wide loop should not pay. So it is rather done at the rest that follows the loop.
type upperHalves struct {
	f       *mach.Func
	clears  dense.Bits // by instruction
	entered dense.Bits // the blocks at whose start they may be in use
	liveOut dense.Bits // those at whose end a v256 is needed
	homes   []int32    // by VReg: the block that defines it
	seen    []mach.VReg
	work    []int32
	budget  int
}

// find takes linear time.
func (u *upperHalves) find(f *mach.Func) {
	if u.f = f; f.Widest != ssa.V256 {
		return
	}
	u.findLiveness()
	u.clears.Reset(len(f.Insts))
	u.entered.Reset(len(f.Blocks))
	for b := range int32(len(f.Blocks)) {
		u.work = append(u.work, b)
	}
	for len(u.work) > 0 {
		b := dense.Pop(&u.work)
		inUse := u.follow(b)
		for _, edge := range mach.Of(f.Edges, f.Blocks[b].Succs) {
			if (inUse || slices.ContainsFunc(mach.Of(f.Moves, edge.Moves), isWideMove)) && !u.entered.Has(int(edge.To)) {
				u.entered.Add(int(edge.To))
				u.work = append(u.work, edge.To)
			}
		}
	}
}

func isWideMove(m mach.Move) bool { return m.Type == ssa.V256 }

// follow marks where a block clears them, and reports whether they may be in use at its end.
func (u *upperHalves) follow(b int32) (inUse bool) {
	f, block := u.f, &u.f.Blocks[b]
	inUse, moves := u.entered.Has(int(b)), mach.Of(f.Moves, block.Moves)
	// In a loop, a function without calls waits until it returns.
	mayRest, lastUse := !u.liveOut.Has(int(b)) && u.budget > 0 && (block.Loop == 0 || f.MakesCalls), block.Insts.End-1
	for lastUse >= block.Insts.Start && !slices.ContainsFunc(f.OperandsOf(&f.Insts[lastUse]), u.isWide) {
		lastUse--
	}
	for i := block.Insts.Start; i < block.Insts.End; i++ {
		for ; len(moves) > 0 && moves[0].Before == i; moves = moves[1:] {
			inUse = inUse || isWideMove(moves[0])
		}
		in := &f.Insts[i]
		leaves := block.Succs.Len() == 0 && i == block.Insts.End-1 && in.Op != trap
		if inUse && (leaves || in.Traits&mach.Calls != 0 || in.Op == rest && mayRest && i > lastUse) {
			u.clears.Add(int(i))
			inUse = false
		}
		inUse = inUse || in.Size == ymmSize
	}
	return inUse
}

func (u *upperHalves) isWide(o mach.Operand) bool { return u.f.VRegs[o.VReg].Type == ssa.V256 }

// findLiveness walks back from each use of a v256 to its definition, while the budget lasts.
func (u *upperHalves) findLiveness() {
	f := u.f
	u.liveOut.Reset(len(f.Blocks))
	u.homes, u.seen, u.budget = dense.Sized(u.homes, len(f.VRegs)), dense.Zeroed(u.seen, len(f.Blocks)), 4*len(f.Insts)
	for b := range int32(len(f.Blocks)) { // which follow their dominators
		for i := f.Blocks[b].Insts.Start; i < f.Blocks[b].Insts.End; i++ {
			for _, o := range f.OperandsOf(&f.Insts[i]) {
				if o.Mode.IsDef() {
					u.homes[o.VReg] = b
				} else if u.isWide(o) {
					u.need(o.VReg, b)
				}
			}
		}
		for _, edge := range mach.Of(f.Edges, f.Blocks[b].Succs) {
			for _, passed := range mach.Of(f.Copies, edge.Copies) {
				if u.homes[passed.Param] = edge.To; f.VRegs[passed.Arg].Type == ssa.V256 {
					u.liveOut.Add(int(b))
					u.need(passed.Arg, b)
				}
			}
		}
	}
}

func (u *upperHalves) need(v mach.VReg, b int32) {
	f := u.f
	for u.work = append(u.work, b); len(u.work) > 0; u.budget-- {
		b := dense.Pop(&u.work)
		if f.VRegs[v].Ambient || u.homes[v] == b || u.seen[b] == v || u.budget <= 0 {
			continue
		}
		u.seen[b] = v
		for _, e := range mach.Of(f.Preds, f.Blocks[b].Preds) {
			u.liveOut.Add(int(f.Edges[e].From))
			u.work = append(u.work, f.Edges[e].From)
		}
	}
}

// clearUpperHalves does so in front of the current instruction, if that is the place.
func (e *emitter) clearUpperHalves() {
	if e.upper.clears.Has(e.InstNumber()) {
		e.emit(vzeroupper, 0)
	}
}
