package regalloc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// A value is defined once, so its place on the stack needs to be written only
// once. It is stored either at its definition or at each exit from a register,
// whichever runs less often.
//
// A variable that a loop rarely changes is still many values, most of them block
// parameters, and storing each would write the same bits again and again. So a
// family may write through instead: whatever is passed to its parameters is
// stored first, and they need no stores of their own.
type storer struct {
	spilled []spilledValue // every value that was split
	exits   []exit

	// By family: what writing through saves. It is worth it if this is positive.
	throughGain []float32
	passed      dense.Bits // values that are passed to a parameter of their own family
}

type spilledValue struct {
	vreg      mach.VReg
	exits     mach.Range
	scattered float32 // the weight of the exits
}

// exit is a site where a value goes from a register to the stack.
type exit struct {
	site point
	from mach.Loc
}

// leave notes an exit of the latest spilled value.
func (a *Allocator) leave(site point, from mach.Loc, weight float32) {
	value := &a.spilled[len(a.spilled)-1]
	// An earlier exit in the same block has left the value on the stack.
	isRepeat := value.exits.Len() > 0 && site < a.edgeSite(0) && a.blockAt(a.exits[len(a.exits)-1].site) == a.blockAt(site)
	if from.IsReg() && !isRepeat {
		a.exits = append(a.exits, exit{site, from})
		value.exits.End++
		value.scattered += weight
	}
}

func (a *Allocator) writesThrough(v mach.VReg) bool { return a.throughGain[a.values[v].family] > 0 }

// defStoreCost returns the weight of a store at the definition of v, which is zero if that is on the stack.
func (a *Allocator) defStoreCost(v mach.VReg) float32 {
	def := a.values[v].def
	if a.f.VRegs[v].Home != mach.NoLoc || !a.locAt(v, def).IsReg() {
		return 0
	}
	if a.isStoredLate(v) {
		return a.f.Blocks[a.f.FrameStart].Weight
	}
	return a.f.Blocks[a.blockAt(def)].Weight
}

// weighWritingThrough compares the two ways for each family that has a place in the spill area.
func (a *Allocator) weighWritingThrough() {
	f := a.f
	a.throughGain = dense.Zeroed(a.throughGain, int(a.families))
	a.passed.Reset(len(a.values))
	if len(a.exits) == 0 {
		return
	}
	for i := range f.Edges {
		edge := &f.Edges[i]
		for _, passed := range mach.Of(f.Copies, edge.Copies) {
			family := a.values[passed.Param].family
			if a.spillOf[family] == mach.NoLoc {
				continue
			}
			shared, inReg := a.stackLoc(passed.Arg) == a.spillOf[family], a.locAt(passed.Param, a.start(edge.To)).IsReg()
			if shared = shared && a.values[passed.Arg].family == family; shared {
				a.passed.Add(int(passed.Arg))
			}
			switch {
			case !shared && inReg:
				a.throughGain[family] -= edge.Weight
			case shared && !inReg && a.locAt(passed.Arg, a.end(edge.From)-1).IsReg():
				a.throughGain[family] += edge.Weight
			}
		}
	}
	for _, value := range a.spilled {
		v, atDef := value.vreg, a.defStoreCost(value.vreg)
		if gain := &a.throughGain[a.values[v].family]; a.values[v].isParam {
			*gain += min(atDef, value.scattered)
		} else if a.passed.Has(int(v)) {
			*gain += min(atDef, value.scattered) - atDef
		}
	}
}

func (a *Allocator) placeStores() {
	const fewerIsSmaller = 1.25
	a.weighWritingThrough()
	for _, spilled := range a.spilled {
		v, value := spilled.vreg, &a.values[spilled.vreg]
		atDef, through := a.defStoreCost(v), a.writesThrough(v)
		switch {
		case atDef == 0 || through && value.isParam:
			value.storedAtDef = true
		case value.resident || through && a.passed.Has(int(v)) || spilled.scattered*fewerIsSmaller >= atDef:
			value.storedAtDef = true
			a.storeOnce(v)
		default:
			for _, exit := range mach.Of(a.exits, spilled.exits) {
				a.list(exit.site, v, exit.from, a.stackLoc(v))
			}
		}
	}
}

// storeOnce stores v as soon as it is defined and there is a frame.
func (a *Allocator) storeOnce(v mach.VReg) {
	site, from := a.values[v].def+1, a.values[v].def
	if site.phase() == writing {
		site++
	}
	if a.isStoredLate(v) && a.values[v].liveAt(a.start(a.f.FrameStart)) {
		site, from = a.edgeSite(a.frameEdge()), a.end(a.f.Edges[a.frameEdge()].From)-1
	}
	a.list(site, v, a.locAt(v, from), a.stackLoc(v))
}
