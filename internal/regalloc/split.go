package regalloc

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// Every split works the same way on the bundle's flow graph. Each node learns
// which registers would do for it. Links are then taken hottest first, and join
// their ends into one region as long as some register would do for all of it,
// so the borders that remain are the coldest that can be. Nodes that would
// cost more loads and stores than they save are dropped to the stack, and each
// region that is left becomes a bundle.
type splitter struct {
	graph   flowGraph
	work    []int32 // nodes
	parts   []part
	partOf  []int32    // by node, for the root of a region
	usedIn  dense.Bits // loops
	created []bundleID
	// storeWeights has, by VReg, the weight of the block that defines it, or 0 if it never needs a store.
	storeWeights []float32
}

// cut is a way to split a bundle.
type cut uint8

const (
	// aroundCalls keeps the bundle whole except where no register survives a
	// call. Its parts may evict, so it ignores who has the registers that do not.
	aroundCalls cut = iota
	// atLoops parts each loop that uses the bundle from the code around it, so
	// that the dense part can evict values that only pass through.
	atLoops
	// whereFree fits the bundle into the gaps that others have left.
	whereFree
	// withinBlocks keeps only neighbouring uses together, which may evict.
	withinBlocks
)

// cuts are tried in turn, each part going on from where its whole stopped.
// After the last, each use is isolated.
var cuts = [...]cut{aroundCalls, atLoops, whereFree, withinBlocks}

// negligibleShare is the share of a function's work below which what a bundle
// could gain is not worth a search: it is cut within the blocks that use it.
const negligibleShare = 1.0 / 2048

// part is a bundle in the making.
type part struct {
	spans  []span
	uses   []use
	size   struct{ nodes, uses int }
	bundle bundleID
}

func (a *Allocator) split(id bundleID) {
	a.record.Count(splitMetric)
	b := &a.bundles[id]
	if a.isBareAt(b.spans[0].from) {
		a.f.FrameStart = 0
	}
	negligible := b.gain < negligibleShare*a.instsRun
	if negligible {
		b.nextCut = max(b.nextCut, uint8(len(cuts)-1))
	}
	a.buildFlowGraph(b, negligible)
	for int(b.nextCut) < len(cuts) {
		how := cuts[b.nextCut]
		b.nextCut++
		if a.formRegions(b, how) {
			a.explainSplit(b, cutReasons[how])
			a.dropUnprofitable()
			a.makeParts(id, how)
			return
		}
	}
	a.explainSplit(b, "at every use, and kept it on the stack between them: no other cut is left")
	for _, n := range a.graph.nodes {
		a.isolateUses(id, n.vreg, mach.Of(a.bundles[id].uses, n.uses))
	}
}

// formRegions reports whether the cut divides the bundle.
func (a *Allocator) formRegions(b *bundle, how cut) bool {
	g := &a.graph
	if how == atLoops && !a.markLoops() {
		return false
	}
	regs := a.candidates(b)
	saved, common := regs&a.f.Registers.CalleeSaved, regs
	for i := range g.nodes {
		n, state := &g.nodes[i], &g.states[i]
		if state.region = int32(i); n.uses.Len() == 0 && n.to-n.from > vastStretch*pointsPerInst {
			state.regs, common = 0, 0 // it could save one load, and to look for a register would take long
			continue
		}
		switch how {
		case aroundCalls:
			state.regs = a.occupancy.unreserved(regs&^saved, n.span) | a.occupancy.free(saved, n.span)
		case atLoops:
			state.regs = regs
		case whereFree:
			state.regs = a.occupancy.free(regs, n.span)
		case withinBlocks:
			state.regs = a.occupancy.unreserved(regs&^saved, n.span)
		}
		common &= state.regs
	}
	if how == aroundCalls && common != 0 && !g.isPartial {
		return false
	}

	a.joinNodes(how)
	divided := g.isPartial
	for i := range int32(len(g.nodes)) {
		g.states[i].region = g.regionOf(i)
		divided = divided || g.states[i].region != 0
	}
	return divided
}

func (a *Allocator) joinNodes(how cut) {
	g := &a.graph
	try := func(l *link) {
		if g.states[l.from].regs&g.states[l.to].regs != 0 && a.mayJoin(l, how) {
			g.join(l)
		}
	}
	if how == atLoops { // all nodes have the same registers, so no join rules out another
		for i := range g.links {
			try(&g.links[i])
		}
		return
	}
	for _, i := range g.hottestLinks() {
		try(&g.links[i])
	}
}

func (a *Allocator) mayJoin(l *link, how cut) bool {
	switch from, to := &a.graph.nodes[l.from], &a.graph.nodes[l.to]; how {
	case atLoops:
		return a.loopThatUses(from.block) == a.loopThatUses(to.block)
	case withinBlocks:
		return from.block == to.block && from.to == to.from
	}
	return true
}

// markLoops notes the loops that hold a use themselves, and reports whether there are any.
func (a *Allocator) markLoops() bool {
	a.usedIn.Reset(len(a.f.Loops))
	found := false
	for i := range a.graph.nodes {
		if n := &a.graph.nodes[i]; n.uses.Len() > 0 {
			loop := a.f.Blocks[n.block].Loop
			a.usedIn.Add(int(loop))
			found = found || loop != 0
		}
	}
	return found
}

func (a *Allocator) loopThatUses(block int32) int32 {
	loop := a.f.Blocks[block].Loop
	for loop != 0 && !a.usedIn.Has(int(loop)) {
		loop = a.f.Loops[loop].Parent
	}
	return loop
}

// makeParts turns each region into a bundle and places it. What whereFree had
// to drop gets another chance as one more bundle; other dropped uses are isolated.
func (a *Allocator) makeParts(id bundleID, how cut) {
	g, uses := &a.graph, a.bundles[id].uses
	rest := a.planParts()
	for i := range g.nodes {
		if n, state := &g.nodes[i], &g.states[i]; state.inReg || how == whereFree {
			a.addToPart(&a.parts[state.region], n.span, mach.Of(uses, n.uses))
		}
	}

	a.created = a.created[:0]
	for i, p := range a.parts {
		if len(p.uses) == 0 {
			continue
		}
		part := a.newPart(id, p.spans, p.uses)
		a.parts[i].bundle = part
		if int32(i) == rest {
			a.bundles[part].nextCut = uint8(len(cuts) - 1)
			a.waiting.push(part, a.bundles[part].gain)
		} else {
			a.created = append(a.created, part)
		}
	}
	a.introduceNeighbours()
	slices.SortFunc(a.created, func(x, y bundleID) int {
		return cmp.Or(cmp.Compare(a.bundles[y].gain, a.bundles[x].gain), cmp.Compare(x, y))
	})
	for _, part := range a.created {
		a.place(part)
	}
	for i := range g.nodes {
		if n := &g.nodes[i]; !g.states[i].inReg && how != whereFree {
			a.isolateUses(id, n.vreg, mach.Of(uses, n.uses))
		}
	}
}

// planParts gives each region that keeps a node a part, of the right size, and returns a last one
// for the nodes that were dropped. From then on the region of a node is the number of its part.
func (a *Allocator) planParts() (rest int32) {
	g := &a.graph
	a.partOf = dense.Zeroed(a.partOf, len(g.nodes))
	for i := range g.states {
		if state := &g.states[i]; state.inReg {
			a.partOf[state.region] = 1
		}
	}
	for root, isKept := range a.partOf {
		a.partOf[root], rest = rest, rest+isKept
	}
	a.parts = dense.Zeroed(a.parts, int(rest)+1)
	for i := range g.nodes {
		state := &g.states[i]
		if state.region = a.partOf[state.region]; !state.inReg {
			state.region = rest
		}
		a.parts[state.region].size.nodes++
		a.parts[state.region].size.uses += g.nodes[i].uses.Len()
	}
	return rest
}

// introduceNeighbours tells each new part across which border it would most like to keep its register.
func (a *Allocator) introduceNeighbours() {
	g := &a.graph
	for i := range g.links {
		l := &g.links[i]
		from, to := &g.states[l.from], &g.states[l.to]
		if from.region == to.region || !from.inReg || !to.inReg {
			continue
		}
		ends := [...]bundleID{a.parts[from.region].bundle, a.parts[to.region].bundle}
		for k, id := range ends {
			if b := &a.bundles[id]; l.weight > b.borderWeight {
				b.neighbour, b.borderWeight = ends[1-k], l.weight
			}
		}
	}
}

func (a *Allocator) addToPart(p *part, s span, uses []use) {
	if p.spans == nil {
		p.spans, p.uses = a.spans.Alloc(p.size.nodes), a.uses.Alloc(p.size.uses)
	}
	p.uses = append(p.uses, uses...)
	if last := len(p.spans) - 1; last >= 0 && p.spans[last].to == s.from && p.spans[last].vreg == s.vreg {
		p.spans[last].to = s.to
	} else {
		p.spans = append(p.spans, s)
	}
}

// isolateUses gives v a register just within each instruction that needs it in one.
// Such a bundle evicts any other, and an instruction never needs more registers than there are.
func (a *Allocator) isolateUses(whole bundleID, v mach.VReg, uses []use) {
	done := point(-1)
	for i, u := range uses {
		if !u.needsReg || u.at == done {
			continue
		}
		done = u.at
		s := span{u.at, u.at + 1, v}
		if u.at == a.values[v].def {
			s.to = pointOf(u.at.inst()+1, before)
		}
		part := a.newPart(whole, append(a.spans.Alloc(1), s), uses[i:i+1])
		a.bundles[part].density = unyielding
		if a.place(part); a.bundles[part].reg == mach.NoReg {
			panic("regalloc: an instruction needs more registers than there are")
		}
	}
}
