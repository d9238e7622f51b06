package regalloc

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// Bundles that span blocks choose first, the longest first, since they are the
// hardest to fit. The rest follow in order, which colours a block's own values
// with as few registers as they need. A bundle that finds no register free may
// evict less dense ones. One that cannot waits until all others have chosen, so
// that it is split knowing where the gaps are.
type assigner struct {
	occupancy  occupancy
	usable     mach.RegSet // by a bundle that can still be split
	instsRun   float32     // in a call of the function
	callsUntil []float64   // by instruction: the weight of all calls before it

	long     []bundleID
	homeless []bundleID
	waiting  waitingList
	scores   [mach.NumRegs]float32
}

const maxEvictions = 2

// savingCost is what the first use of a callee-saved register must gain: it is saved and restored with every frame.
func (a *Allocator) savingCost() float32 { return 1.5 * a.f.Blocks[a.f.FrameStart].Weight }

func (a *Allocator) assignAll() {
	a.reserveFixed()
	a.keepBare()
	a.instsRun = 0
	for i := range a.f.Blocks {
		a.instsRun += float32(a.f.Blocks[i].Weight * float32(a.f.Blocks[i].Insts.Len()))
	}
	a.chooseUsable()
	a.long = a.long[:0]
	for id := range a.families {
		b := &a.bundles[id]
		b.measure()
		if !a.spansBlocks(b) {
			continue
		}
		if parts, cut := a.cutAtFrame(id); cut {
			a.long = append(a.long, parts[:]...)
		} else {
			a.long = append(a.long, id)
		}
	}
	slices.SortFunc(a.long, func(x, y bundleID) int {
		return cmp.Or(cmp.Compare(a.bundles[y].size, a.bundles[x].size), cmp.Compare(x, y))
	})
	for _, id := range a.long {
		a.place(id)
	}
	for id := range a.families {
		if b := &a.bundles[id]; len(b.uses) > 0 && !a.spansBlocks(b) {
			a.placeLocal(id)
		}
	}
	if len(a.waiting) > 0 {
		a.findStoreWeights()
	}
	for len(a.waiting) > 0 {
		id := a.waiting.pop()
		if a.bundles[id].isVast() || !a.takeFree(id) {
			a.split(id)
		}
	}
}

func (a *Allocator) spansBlocks(b *bundle) bool {
	return len(b.spans) > 0 && a.blockAt(b.spans[0].from) != a.blockAt(b.spans[len(b.spans)-1].to-1)
}

func (a *Allocator) placeLocal(id bundleID) {
	if b := &a.bundles[id]; a.values[b.first].resident {
		a.f.FrameStart = 0
		a.isolateUses(id, b.first, b.uses)
	} else {
		a.place(id)
	}
}

// wantedRegisters returns those of the classes that the function has values of.
func (a *Allocator) wantedRegisters() mach.RegSet {
	var classes mach.RegSet
	for i := range a.bundles {
		classes |= a.bundles[i].class.Set()
	}
	return classes & a.f.Registers.Allocatable()
}

// reserveFixed blocks the registers that instructions name or destroy.
func (a *Allocator) reserveFixed() {
	f := a.f
	a.occupancy.reset(pointOf(int32(len(f.Insts)), before), a.wantedRegisters(), len(a.bundles))
	a.callsUntil = append(dense.Room(a.callsUntil, len(f.Insts)+1), 0)
	destroyedByCall := f.Registers.Allocatable() &^ f.Registers.CalleeSaved
	for i := range int32(len(f.Insts)) {
		var read, written mach.RegSet
		calls := a.callsUntil[i]
		if f.Insts[i].Traits&mach.Calls != 0 {
			written = destroyedByCall
			calls += float64(f.Blocks[a.blockOf[i]].Weight)
		}
		a.callsUntil = append(a.callsUntil, calls)
		for _, o := range f.OperandsOf(&f.Insts[i]) {
			if !o.Loc.IsReg() {
				continue
			}
			if o.Mode != mach.DefFixed {
				read |= o.Loc.Reg().Set()
			}
			if o.Mode != mach.UseFixed {
				written |= o.Loc.Reg().Set()
			}
		}
		if read|written != 0 {
			a.occupancy.reserve(read, pointOf(i, reading))
			a.occupancy.reserve(written, pointOf(i, writing))
			f.Used |= read | written
		}
	}
}

// chooseUsable applies the stress knob, taking registers from both ends of the order.
func (a *Allocator) chooseUsable() {
	a.usable = 0
	limit := limitKnob.Value(a.settings)
	for _, order := range a.f.Registers.Order {
		if limit == 0 || limit >= len(order) {
			a.usable |= mach.SetOf(order...)
		} else {
			a.usable |= mach.SetOf(order[:limit-limit/2]...) | mach.SetOf(order[len(order)-limit/2:]...)
		}
	}
}

// place finds a register for a bundle, and for those it evicts, or leaves them waiting.
func (a *Allocator) place(id bundleID) {
	for a.homeless = append(a.homeless, id); len(a.homeless) > 0; {
		id := dense.Pop(&a.homeless)
		if a.bundles[id].isVast() || !a.takeFree(id) && !a.takeByEvicting(id) {
			a.waiting.push(id, a.bundles[id].gain)
		}
	}
}

// candidates returns the registers that are worth trying for b.
func (a *Allocator) candidates(b *bundle) mach.RegSet {
	registers := a.f.Registers
	unfit := registers.Unfit(a.f.VRegs[a.bundles[b.family].first].Type)
	if b.density == unyielding {
		return mach.SetOf(registers.Order[b.class]...) &^ unfit
	}
	regs := a.usable & b.class.Set() &^ unfit
	if unsaved := regs & registers.CalleeSaved &^ a.f.Used; unsaved != 0 && a.gainFromSaving(b) < a.savingCost() {
		regs &^= unsaved
	}
	return regs
}

// gainFromSaving estimates what a callee-saved register saves b: its uses, or
// a store and a load at each call that it crosses if those are fewer.
func (a *Allocator) gainFromSaving(b *bundle) float32 {
	if b.gain < a.savingCost() {
		return b.gain
	}
	var crossed float64
	for _, s := range b.spans {
		crossed += a.callsUntil[s.to.inst()] - a.callsUntil[s.from.inst()]
	}
	if crossed == 0 {
		return b.gain
	}
	return float32(2 * crossed)
}

func (a *Allocator) takeFree(id bundleID) bool {
	b := &a.bundles[id]
	regs := a.candidates(b)
	for _, s := range b.spans {
		if regs = a.occupancy.free(regs, s); regs == 0 {
			return false
		}
	}
	a.give(id, a.choose(b, regs))
	return true
}

// choose returns the one of regs that removes the most copies, or else the cheapest.
func (a *Allocator) choose(b *bundle, regs mach.RegSet) mach.Reg {
	var hinted mach.RegSet
	hint := func(r mach.Reg, gain float32) {
		if !regs.Has(r) {
			return
		}
		if !hinted.Has(r) {
			hinted, a.scores[r] = hinted|r.Set(), 0
		}
		a.scores[r] += gain
	}
	hint(a.bundles[b.family].familyReg, a.f.Blocks[a.blockAt(b.spans[0].from)].Weight/4)
	hint(a.bundles[b.neighbour].reg, b.borderWeight)
	for _, u := range b.uses {
		hint(u.partnerReg, u.gain)
		if u.partner != mach.NoVReg && a.values[u.partner].family != b.family {
			hint(a.values[u.partner].reg, u.gain)
		}
	}
	best := mach.NoReg
	for r := range hinted.All {
		if best == mach.NoReg || a.scores[r] > a.scores[best] {
			best = r
		}
	}
	if best != mach.NoReg {
		return best
	}
	return a.cheapest(b, regs)
}

// cheapest avoids a register that would have to be saved. Long bundles take
// from the far end of the order, and leave the near end to short ones.
func (a *Allocator) cheapest(b *bundle, regs mach.RegSet) mach.Reg {
	saved := a.f.Registers.CalleeSaved
	if regs&^saved != 0 {
		regs &^= saved
	} else if regs&a.f.Used != 0 {
		regs &= a.f.Used
	}
	order := a.f.Registers.Order[b.class]
	if regs&saved == 0 && a.spansBlocks(b) {
		for _, r := range slices.Backward(order) {
			if regs.Has(r) {
				return r
			}
		}
	}
	return order[slices.IndexFunc(order, regs.Has)]
}

func (a *Allocator) give(id bundleID, r mach.Reg) {
	b := &a.bundles[id]
	b.reg, a.bundles[b.family].familyReg = r, r
	a.f.Used |= r.Set()
	a.occupancy.take(r, b.spans, id)
	for _, s := range b.spans {
		a.values[s.vreg].reg = r
	}
}

// takeByEvicting takes the register whose densest tenant is the least dense, if b is denser.
func (a *Allocator) takeByEvicting(id bundleID) bool {
	b := &a.bundles[id]
	if b.evictions >= maxEvictions {
		return false
	}
	regs := a.candidates(b)
	for _, s := range b.spans {
		if regs = a.occupancy.unreserved(regs, s); regs == 0 {
			return false
		}
	}
	best, bar := mach.NoReg, b.density
	for r := range regs.All {
		var densest float32
		if a.occupancy.eachTenant(r, b.spans, func(tenant bundleID) bool {
			densest = max(densest, a.bundles[tenant].density)
			return densest < bar
		}) {
			best, bar = r, densest
		}
	}
	if best == mach.NoReg {
		return false
	}
	first := len(a.homeless)
	a.occupancy.eachTenant(best, b.spans, func(tenant bundleID) bool {
		if victim := &a.bundles[tenant]; victim.reg != mach.NoReg {
			victim.reg = mach.NoReg
			victim.evictions++
			a.homeless = append(a.homeless, tenant)
		}
		return true
	})
	for _, victim := range a.homeless[first:] {
		a.occupancy.release(best, a.bundles[victim].spans, victim)
	}
	a.record.Add(evictedMetric, len(a.homeless)-first)
	a.give(id, best)
	return true
}

// waitingList is a heap of the bundles to be split, the one with most to gain first.
type waitingList []waiter

type waiter struct {
	id   bundleID
	gain float32
}

func (w waitingList) Len() int           { return len(w) }
func (w waitingList) Less(i, j int) bool { return w[i].gain > w[j].gain }
func (w waitingList) Swap(i, j int)      { w[i], w[j] = w[j], w[i] }

// Push and Pop only let heap restore order: push and pop pass the element, which would escape through an interface.
func (w *waitingList) Push(any) {}
func (w *waitingList) Pop() any { return nil }

func (w *waitingList) push(id bundleID, gain float32) {
	*w = append(*w, waiter{id, gain})
	heap.Push(w, nil)
}

func (w *waitingList) pop() bundleID {
	heap.Pop(w)
	return dense.Pop((*[]waiter)(w)).id
}
