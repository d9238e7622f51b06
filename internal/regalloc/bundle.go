package regalloc

import (
	"math"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// bundleID names a bundle.
type bundleID int32

// bundle is a set of spans that get one register or none.
type bundle struct {
	spans []span // in order
	uses  []use  // in order

	gain    float32 // of all its uses
	density float32 // gain for each point: the denser bundle may evict the other
	size    int32   // in points

	neighbour    bundleID // the part of the same whole across its hottest border
	borderWeight float32

	family    bundleID  // the bundle it was split from, at any remove, or itself
	first     mach.VReg // of a family: the value that is defined first
	class     mach.Class
	reg       mach.Reg
	familyReg mach.Reg // of a family: the register that a member was given last
	nextCut   uint8    // the index in cuts to try next
	evictions uint8
}

// use is a point where a value would rather be in a register.
type use struct {
	at   point
	gain float32 // what being in one saves there, in loads per call of the function
	// A copy costs nothing if the value is in the register of the other end.
	partner    mach.VReg
	partnerReg mach.Reg
	needsReg   bool
}

// What a register saves, as a share of one load or store.
var gainOf = [...]float32{
	mach.Use: 1, mach.UseAny: 0.6, mach.UseFixed: 0.5, mach.UseTied: 0.8,
	mach.Def: 1, mach.DefEarly: 1, mach.DefFixed: 0.5,
}

const (
	// sizeBias keeps the density of very short bundles from depending on their exact length.
	sizeBias = 20 * float32(pointsPerInst)
	// vastStretch is the number of instructions for which a register is not kept, to save one load.
	vastStretch = 1000
	// unyielding is the density of a bundle that lies within one instruction, and cannot be split.
	unyielding = math.MaxFloat32
)

// gatherUses lists the uses of each bundle. It first counts how many there can be, so that the lists need not grow.
func (a *Allocator) gatherUses() {
	f := a.f
	a.useCounts = dense.Zeroed(a.useCounts, len(a.bundles))
	for i := range f.Operands {
		a.useCounts[a.values[f.Operands[i].VReg].family]++
	}
	for _, passed := range f.Copies {
		if param, arg := a.values[passed.Param].family, a.values[passed.Arg].family; param != arg {
			a.useCounts[param]++
			a.useCounts[arg]++
		}
	}
	for id, count := range a.useCounts {
		a.bundles[id].uses = a.uses.Alloc(int(count))
	}
	for b := range int32(len(f.Blocks)) {
		a.gatherBlockUses(b)
	}
}

func (a *Allocator) addUse(v mach.VReg, u use) {
	if a.f.VRegs[v].Ambient {
		return
	}
	b := &a.bundles[a.values[v].family]
	i := len(b.uses)
	b.uses = b.uses[:i+1]
	for ; i > 0 && u.at < b.uses[i-1].at; i-- { // the operands of an instruction are in no order
		b.uses[i] = b.uses[i-1]
	}
	b.uses[i] = u
}

func (a *Allocator) gatherBlockUses(b int32) {
	f, block := a.f, &a.f.Blocks[b]
	for _, e := range mach.Of(f.Preds, block.Preds) {
		for _, passed := range mach.Of(f.Copies, f.Edges[e].Copies) {
			a.addCopyUse(passed.Param, passed.Arg, a.start(b), f.Edges[e].Weight)
		}
	}
	for i := block.Insts.Start; i < block.Insts.End; i++ {
		in := &f.Insts[i]
		operands := f.OperandsOf(in)
		paired := in.Traits&mach.LikesReuse != 0 || len(operands) > 1 && operands[1].Mode == mach.UseTied
		for k, o := range operands {
			if o.Mode == mach.Scratch {
				continue
			}
			u := use{at: pointOf(i, phaseOf[o.Mode]), gain: gainOf[o.Mode] * block.Weight, partnerReg: mach.NoReg}
			switch o.Mode {
			case mach.Use, mach.Def, mach.DefEarly:
				u.needsReg = true
			case mach.UseFixed, mach.DefFixed:
				if o.Loc.IsReg() {
					u.partnerReg = o.Loc.Reg()
				} else if o.Loc == f.VRegs[o.VReg].Home {
					continue // it is not stored, and is loaded only where that pays
				}
			}
			if paired && k < 2 {
				u.partner = operands[1-k].VReg
			}
			a.addUse(o.VReg, u)
		}
	}
	for _, edge := range mach.Of(f.Edges, block.Succs) {
		for _, passed := range mach.Of(f.Copies, edge.Copies) {
			a.addCopyUse(passed.Arg, passed.Param, a.end(b)-1, edge.Weight)
		}
	}
}

// addCopyUse notes one end of a copy on an edge, unless it was coalesced.
func (a *Allocator) addCopyUse(v, partner mach.VReg, at point, weight float32) {
	if a.values[v].family != a.values[partner].family {
		a.addUse(v, use{at: at, gain: gainOf[mach.UseFixed] * weight, partner: partner, partnerReg: mach.NoReg})
	}
}

// measure sets the figures that follow from a bundle's spans and uses.
func (b *bundle) measure() {
	b.gain, b.size = 0, 0
	for _, u := range b.uses {
		b.gain += u.gain
	}
	for _, s := range b.spans {
		b.size += int32(s.to - s.from)
	}
	b.density = b.gain / (float32(b.size) + sizeBias)
}

// isVast reports whether b is so long for its uses that it is split without a
// try at a register, which would take time in proportion to its length.
func (b *bundle) isVast() bool {
	return b.nextCut == 0 && b.density != unyielding && int(b.size/int32(pointsPerInst)) > vastStretch*(len(b.uses)+1)
}

// newPart adds a bundle with part of another's spans and uses. It may move a.bundles.
func (a *Allocator) newPart(whole bundleID, spans []span, uses []use) bundleID {
	from := &a.bundles[whole]
	part := bundle{spans: spans, uses: uses, family: from.family, class: from.class, reg: mach.NoReg, nextCut: from.nextCut}
	part.measure()
	*dense.Extend(&a.bundles) = part
	return bundleID(len(a.bundles) - 1)
}
