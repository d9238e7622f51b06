package regalloc

import (
	"slices"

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
		state := &g.states[i]
		if state.inReg = state.arrives+state.isUsed > 1; state.inReg {
			a.work = append(a.work, int32(i))
		}
	}
	// A join is looked at again whenever a neighbour drops, which a budget keeps from being quadratic.
	for budget := 6 * (len(g.links) + len(g.nodes)); len(a.work) > 0 && budget > 0; {
		i := dense.Pop(&a.work)
		if !g.states[i].inReg {
			continue
		}
		n := &g.nodes[i]
		profit, steps := g.profit(n)
		if budget -= steps; profit > 0 {
			continue
		}
		g.states[i].inReg = false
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
func (g *flowGraph) profit(n *node) (profit float32, steps int) {
	saved, spent := n.gain, n.unlinked
	for l := n.firstIn; l != noLink; l, steps = g.links[l].nextIn, steps+1 {
		if link := &g.links[l]; g.states[link.from].inReg {
			saved += link.storeCost - g.moveCost(link)
		} else {
			spent += link.weight
		}
	}
	for l := n.firstOut; l != noLink; l, steps = g.links[l].nextOut, steps+1 {
		if link := &g.links[l]; g.states[link.to].inReg {
			saved += link.weight - g.moveCost(link)
		} else {
			spent += link.storeCost
		}
	}
	const rounding = 1.001 // flow in and flow out are equal only nearly
	return saved - float32(spent*rounding), steps
}

func (g *flowGraph) moveCost(l *link) float32 {
	if g.states[l.from].region == g.states[l.to].region {
		return 0
	}
	return float32(moveCost * l.weight)
}

// estimateChances averages each node's chances over its links, by their weights.
// A node with a use has both for certain, and one without a register neither.
func (g *flowGraph) estimateChances() {
	for i := range g.nodes {
		n, state := &g.nodes[i], &g.states[i]
		state.arrives, state.isUsed = 0, 0
		if state.regs != 0 {
			state.arrives = 1
			if n.uses.Len() > 0 {
				state.isUsed = 1
			}
		}
	}
	for sweep := 0; sweep == 0 || g.hasCycle && sweep < sweeps; sweep++ {
		for i := range g.nodes {
			if n, state := &g.nodes[i], &g.states[i]; state.regs != 0 && n.uses.Len() == 0 {
				var flow float32
				for l := n.firstIn; l != noLink; l = g.links[l].nextIn {
					flow += g.carried(&g.links[l], g.states[g.links[l].from].arrives)
				}
				state.arrives = min(flow/n.weight, 1)
			}
		}
		for i := range slices.Backward(g.nodes) {
			if n, state := &g.nodes[i], &g.states[i]; state.regs != 0 && n.uses.Len() == 0 {
				var flow float32
				for l := n.firstOut; l != noLink; l = g.links[l].nextOut {
					flow += g.carried(&g.links[l], g.states[g.links[l].to].isUsed)
				}
				state.isUsed = min(flow/n.weight, 1)
			}
		}
	}
}

// carried returns the flow along l that has a chance, less what changing registers there costs.
func (g *flowGraph) carried(l *link, chance float32) float32 {
	return float32((l.weight - g.moveCost(l)) * chance)
}
