package regalloc

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// Which nodes of a region should stay in its register is a minimum cut, which
// this file approximates in linear time. Keeping a value in a register at some
// place costs a load whenever it arrives there without one, and saves a load
// whenever it is used before it loses the register. So a node is kept if the
// chance that it arrives in the register and the chance that it is then used
// add up to more than one. Last, any node whose going costs nothing is dropped,
// which moves each load as late, and each store as early, as is free.

const (
	sweeps   = 2    // each carries the chances once more around every loop
	moveCost = 0.25 // of a move between registers, in loads
)

func (a *Allocator) dropUnprofitable() {
	g := &a.graph
	g.estimateChances()
	a.work = a.work[:0]
	for i := range slices.Backward(g.nodes) {
		n := &g.nodes[i]
		if n.inReg = n.arrives+n.isUsed > 1; n.inReg {
			a.work = append(a.work, int32(i))
		}
	}
	// A join is looked at again whenever a neighbour drops, which a budget keeps from being quadratic.
	for budget := 6 * (len(g.links) + len(g.nodes)); len(a.work) > 0 && budget > 0; {
		n := &g.nodes[dense.Pop(&a.work)]
		if !n.inReg {
			continue
		}
		profit, steps := a.profit(n)
		if budget -= steps; profit > 0 {
			continue
		}
		n.inReg = false
		for l := n.firstIn; l != noLink; l = g.links[l].nextIn {
			a.work = append(a.work, g.links[l].from)
		}
		for l := n.firstOut; l != noLink; l = g.links[l].nextOut {
			a.work = append(a.work, g.links[l].to)
		}
	}
}

// profit returns what keeping n in a register saves, its neighbours being as
// they are, and the number of links that it looked at.
func (a *Allocator) profit(n *node) (profit float32, steps int) {
	g := &a.graph
	saved, spent := n.gain, n.unlinked
	for l := n.firstIn; l != noLink; l, steps = g.links[l].nextIn, steps+1 {
		if link := &g.links[l]; g.nodes[link.from].inReg {
			saved += a.storeCost(link) - g.moveCost(link)
		} else {
			spent += link.weight
		}
	}
	for l := n.firstOut; l != noLink; l, steps = g.links[l].nextOut, steps+1 {
		if link := &g.links[l]; g.nodes[link.to].inReg {
			saved += link.weight - g.moveCost(link)
		} else {
			spent += a.storeCost(link)
		}
	}
	const rounding = 1.001 // flow in and flow out are equal only nearly
	return saved - float32(spent*rounding), steps
}

// storeCost is what leaving a register along l costs: the store may be at the definition instead.
func (a *Allocator) storeCost(l *link) float32 {
	v := a.graph.nodes[l.from].vreg
	if a.f.VRegs[v].Home != mach.NoLoc {
		return 0
	}
	return min(l.weight, a.f.Blocks[a.blockAt(a.values[v].def)].Weight) / 2
}

func (g *flowGraph) moveCost(l *link) float32 {
	if g.nodes[l.from].region == g.nodes[l.to].region {
		return 0
	}
	return float32(moveCost * l.weight)
}

// estimateChances averages each node's chances over its links, by their weights.
// A node with a use has both for certain, and one without a register neither.
func (g *flowGraph) estimateChances() {
	for i := range g.nodes {
		n := &g.nodes[i]
		n.arrives, n.isUsed = 0, 0
		if n.regs != 0 {
			n.arrives = 1
			if n.uses.Len() > 0 {
				n.isUsed = 1
			}
		}
	}
	for sweep := 0; sweep == 0 || g.hasCycle && sweep < sweeps; sweep++ {
		for i := range g.nodes {
			if n := &g.nodes[i]; n.regs != 0 && n.uses.Len() == 0 {
				var flow float32
				for l := n.firstIn; l != noLink; l = g.links[l].nextIn {
					flow += g.carried(&g.links[l], g.nodes[g.links[l].from].arrives)
				}
				n.arrives = min(flow/n.weight, 1)
			}
		}
		for i := range slices.Backward(g.nodes) {
			if n := &g.nodes[i]; n.regs != 0 && n.uses.Len() == 0 {
				var flow float32
				for l := n.firstOut; l != noLink; l = g.links[l].nextOut {
					flow += g.carried(&g.links[l], g.nodes[g.links[l].to].isUsed)
				}
				n.isUsed = min(flow/n.weight, 1)
			}
		}
	}
}

// carried returns the flow along l that has a chance, less what changing registers there costs.
func (g *flowGraph) carried(l *link, chance float32) float32 {
	return float32((l.weight - g.moveCost(l)) * chance)
}
