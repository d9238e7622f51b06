package regalloc

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// Coalescing merges the two ends of a copy into one bundle if they are never
// live at once. Copies on edges and into two-address instructions are taken
// hottest block first, since an early merge can rule out a later one. A merge
// may shift many spans, so a large group gathers them first, and there is a budget;
// a copy left over is still a hint.
type coalescer struct {
	groups     []group // by VReg
	groupCount int
	families   bundleID    // the bundles below it are families, and the rest their parts
	hottest    []int32     // blocks
	origin     []mach.VReg // by VReg: the parameter that a chain of two-address instructions made it from
	goal       []mach.VReg // by VReg: a parameter that it is passed to
	budget     int
	// annexes hold the latest spans of large groups, in order, until there are enough to be worth shifting the rest for.
	annexes [][]span

	useCounts []int32
}

// group is a node of a union-find forest. The root has the spans of all.
type group struct {
	spans  []span
	parent mach.VReg
	annex  int32 // 1 + its place in annexes, if it has one
}

const (
	mergeStepsPerInst = 256
	maxShiftedSpans   = 512 // that a merge moves, rather than use an annex
	maxAnnexSpans     = 256
)

func (a *Allocator) coalesce() {
	f := a.f
	a.chooseTiedOperands()
	a.groups = dense.Sized(a.groups, len(f.VRegs))
	for v := range a.groups {
		a.groups[v] = group{spans: a.values[v].spans, parent: mach.VReg(v)}
	}
	a.groupCount, a.annexes = len(a.groups), a.annexes[:0]
	if coalesceKnob.On(a.settings) && !f.ReturnsTwice {
		a.mergeHottestFirst()
	}
	a.makeFamilies()
}

func (a *Allocator) mergeHottestFirst() {
	f := a.f
	a.coalescer.budget = mergeStepsPerInst * len(f.Insts)
	a.hottest = a.hottest[:0]
	for b := range int32(len(f.Blocks)) {
		a.hottest = append(a.hottest, b)
	}
	slices.SortFunc(a.hottest, func(x, y int32) int {
		return cmp.Or(cmp.Compare(f.Blocks[y].Weight, f.Blocks[x].Weight), cmp.Compare(x, y))
	})
	for _, b := range a.hottest {
		a.coalesceIn(&f.Blocks[b])
	}
}

// makeFamilies makes a bundle of each group, in the order of their first definitions. Bundle 0 stands for ambient values.
func (a *Allocator) makeFamilies() {
	a.bundles = append(dense.Room(a.bundles, a.groupCount*3/2), bundle{reg: mach.NoReg, familyReg: mach.NoReg})
	for _, v := range a.defined {
		root := a.groupOf(v)
		if a.values[root].family == 0 {
			a.values[root].family = bundleID(len(a.bundles))
			*dense.Extend(&a.bundles) = bundle{
				spans: a.settle(&a.groups[root]), first: v, family: a.values[root].family,
				class: mach.ClassOf(a.f.VRegs[v].Type), reg: mach.NoReg, familyReg: mach.NoReg,
			}
		}
		a.values[v].family = a.values[root].family
	}
	a.families = bundleID(len(a.bundles))
}

func (a *Allocator) coalesceIn(block *mach.Block) {
	f := a.f
	for _, edge := range mach.Of(f.Edges, block.Succs) {
		for _, passed := range mach.Of(f.Copies, edge.Copies) {
			a.merge(passed.Param, passed.Arg)
		}
	}
	for i := block.Insts.Start; i < block.Insts.End; i++ {
		if operands := f.OperandsOf(&f.Insts[i]); len(operands) > 1 && operands[1].Mode == mach.UseTied {
			a.merge(operands[1].VReg, operands[0].VReg)
		}
	}
}

// chooseTiedOperands orders the inputs of each commutative instruction so that
// the one it overwrites is dead afterwards, and is the loop-carried one if both are.
func (a *Allocator) chooseTiedOperands() {
	f := a.f
	a.origin, a.goal = dense.Zeroed(a.origin, len(f.VRegs)), dense.Zeroed(a.goal, len(f.VRegs))
	for _, passed := range f.Copies {
		a.origin[passed.Param], a.goal[passed.Arg] = passed.Param, passed.Param
	}
	for i := range int32(len(f.Insts)) {
		in := &f.Insts[i]
		operands := f.OperandsOf(in)
		if len(operands) < 2 || operands[1].Mode != mach.UseTied && in.Traits&mach.LikesReuse == 0 {
			continue
		}
		result := operands[0].VReg
		if in.Traits&mach.Commutes != 0 && a.fitness(operands[2].VReg, result, i) > a.fitness(operands[1].VReg, result, i) {
			first, second := &operands[1], &operands[2]
			first.VReg, second.VReg = second.VReg, first.VReg
			a.endLifeAt(first.VReg, pointOf(i, phaseOf[first.Mode]))
			a.endLifeAt(second.VReg, pointOf(i, phaseOf[second.Mode]))
		}
		a.origin[result] = a.origin[operands[1].VReg]
	}
}

// fitness ranks an input of an instruction as the one that its result overwrites.
func (a *Allocator) fitness(input, result mach.VReg, inst int32) int {
	switch value := &a.values[input]; {
	case value.spans == nil || a.f.VRegs[input].Home != mach.NoLoc || value.liveAt(pointOf(inst, writing)):
		return 0
	case a.origin[input] == mach.NoVReg:
		return 1
	case a.origin[input] != a.goal[result]:
		return 2
	}
	return 3
}

// endLifeAt moves the last use of v to p, if its life ends in p's instruction.
func (a *Allocator) endLifeAt(v mach.VReg, p point) {
	spans := a.values[v].spans
	if i := firstEndingAfter(spans, pointOf(p.inst(), before)); i < len(spans) && spans[i].to <= pointOf(p.inst(), writing) {
		spans[i].to = p + 1
	}
}

func (a *Allocator) groupOf(v mach.VReg) mach.VReg {
	for a.groups[v].parent != v {
		parent := &a.groups[v].parent
		*parent = a.groups[*parent].parent
		v = *parent
	}
	return v
}

// merge joins the groups of two values, if they do not overlap.
func (a *Allocator) merge(x, y mach.VReg) {
	first, second := &a.f.VRegs[x], &a.f.VRegs[y]
	if first.Home.Kind() == mach.InConst || second.Home.Kind() == mach.InConst {
		return // a constant is better loaded again than spilled with the others
	}
	if mach.SpillSize(first.Type) != mach.SpillSize(second.Type) {
		return // they could not share a place on the stack
	}
	largeID, smallID := a.groupOf(x), a.groupOf(y)
	if a.sizeOf(&a.groups[largeID]) < a.sizeOf(&a.groups[smallID]) {
		largeID, smallID = smallID, largeID
	}
	large, small := &a.groups[largeID], &a.groups[smallID]
	if largeID == smallID || len(small.spans) == 0 {
		return
	}
	few := a.settle(small)
	tail := large.spans[firstEndingAfter(large.spans, few[0].from):]
	// Moving a block of spans is cheap beside searching for the place of one.
	if cost := len(few) + len(tail)/16; cost > 4 {
		if a.coalescer.budget < cost {
			return
		}
		a.coalescer.budget -= cost
	}
	if overlap(tail, few) || large.annex != 0 && overlap(a.annexes[large.annex-1], few) {
		return
	}
	if len(tail) <= maxShiftedSpans {
		large.spans = a.interleave(large.spans, few)
	} else {
		a.addToAnnex(large, few)
	}
	small.spans, small.parent = nil, largeID
	a.groupCount--
	a.record.Count(coalescedMetric)
}

func (a *Allocator) sizeOf(g *group) int {
	if g.annex == 0 {
		return len(g.spans)
	}
	return len(g.spans) + len(a.annexes[g.annex-1])
}

func (a *Allocator) addToAnnex(g *group, spans []span) {
	if g.annex == 0 {
		a.annexes = append(a.annexes, nil)
		g.annex = int32(len(a.annexes))
	}
	annex := &a.annexes[g.annex-1]
	if *annex = a.interleave(*annex, spans); len(*annex) > maxAnnexSpans {
		a.settle(g)
	}
}

// settle empties the annex of a group, and returns all its spans.
func (a *Allocator) settle(g *group) []span {
	if g.annex != 0 {
		annex := &a.annexes[g.annex-1]
		g.spans, *annex = a.interleave(g.spans, *annex), (*annex)[:0]
	}
	return g.spans
}

func overlap(many, few []span) bool {
	for _, s := range few {
		many = many[firstEndingAfter(many, s.from):]
		if len(many) > 0 && many[0].from < s.to {
			return true
		}
	}
	return false
}

// interleave merges few into many, from the back. A value's own spans have no
// spare room, so they are copied rather than changed.
func (a *Allocator) interleave(many, few []span) []span {
	kept, total := len(many), len(many)+len(few)
	if total > cap(many) {
		many = append(a.spans.Alloc(2*total), many...)
	}
	many = many[:total]
	for i, s := range slices.Backward(few) {
		at := firstEndingAfter(many[:kept], s.from)
		copy(many[at+i+1:], many[at:kept])
		many[at+i], kept = s, at
	}
	return many
}
