package regalloc

import (
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
)

// Liveness is found one value at a time, by walking backward from each use to
// the definition, which dominates it. The cost is the size of the answer, and
// that is quadratic where thousands of values are live over thousands of
// blocks. Once the budget is spent, a value whose walk is long becomes resident.
type liveness struct {
	defined   []mach.VReg // in the order of their definitions
	lastLocal []point     // by VReg: the end of its life in the block that defines it
	firstFar  []int32     // by VReg: the head of its list in far
	far       []farUse    // uses outside the defining block

	liveUntil []point    // by block, for the current value; zero if it is not live there
	liveIn    dense.Bits // the blocks where liveUntil is set
	pending   []int32
	found     []span
	budget    int
}

type farUse struct {
	until point
	next  int32
}

const (
	baseLivenessSteps = 2048 // for each unit of the knob, so that small functions never run out
	shortWalk         = 16   // steps that any value may take
)

func (a *Allocator) findSpans() {
	f := a.f
	a.findDefsAndUses()
	a.liveUntil = dense.Zeroed(a.liveUntil, len(f.Blocks))
	a.liveIn.Reset(len(f.Blocks))
	a.liveness.budget = livenessKnob.Value(a.settings) * (len(f.Insts) + baseLivenessSteps)
	spillAll := spillAllKnob.On(a.settings)

	for v := mach.VReg(1); int(v) < len(f.VRegs); v++ {
		value := &a.values[v]
		switch {
		case f.VRegs[v].Ambient:
		case spillAll:
			value.resident = true
		case a.firstFar[v] == 0:
			value.spans = append(a.spans.Alloc(1), span{value.def, a.lastLocal[v], v})
		default:
			a.walkBack(v)
		}
	}
}

// findDefsAndUses relies on each definition coming before its uses in block order.
func (a *Allocator) findDefsAndUses() {
	f := a.f
	a.blockOf = dense.Sized(a.blockOf, len(f.Insts))
	a.values = dense.Filled(a.values, len(f.VRegs), value{reg: mach.NoReg})
	a.lastLocal = dense.Sized(a.lastLocal, len(f.VRegs))
	a.firstFar = dense.Zeroed(a.firstFar, len(f.VRegs))
	a.defined = dense.Room(a.defined, len(f.VRegs))
	a.far = append(a.far[:0], farUse{})

	for b := range int32(len(f.Blocks)) {
		block, start := &f.Blocks[b], a.start(b)
		if block.Preds.Len() > 0 {
			for _, passed := range mach.Of(f.Copies, f.Edges[f.Preds[block.Preds.Start]].Copies) {
				param := &a.values[passed.Param]
				param.def, param.isParam, a.lastLocal[passed.Param] = start, true, start+1
				a.defined = append(a.defined, passed.Param)
			}
		}
		for i := block.Insts.Start; i < block.Insts.End; i++ {
			a.blockOf[i] = b
			for _, o := range f.OperandsOf(&f.Insts[i]) {
				if o.Mode.IsDef() {
					at := pointOf(i, phaseOf[o.Mode])
					a.values[o.VReg].def, a.lastLocal[o.VReg] = at, max(at, pointOf(i, writing))+1
					a.defined = append(a.defined, o.VReg)
				} else if o.Mode != mach.Scratch {
					a.noteUse(o.VReg, start, pointOf(i, phaseOf[o.Mode])+1)
				}
			}
		}
		for _, edge := range mach.Of(f.Edges, block.Succs) {
			for _, passed := range mach.Of(f.Copies, edge.Copies) {
				a.noteUse(passed.Arg, start, a.end(b))
			}
		}
	}
}

func (a *Allocator) noteUse(v mach.VReg, blockStart, until point) {
	switch {
	case a.f.VRegs[v].Ambient:
	case a.values[v].def >= blockStart:
		a.lastLocal[v] = max(a.lastLocal[v], until)
	default:
		*dense.Extend(&a.far) = farUse{until, a.firstFar[v]}
		a.firstFar[v] = int32(len(a.far) - 1)
	}
}

// walkBack finds the spans of a value that outlives its block.
func (a *Allocator) walkBack(v mach.VReg) {
	f, value := a.f, &a.values[v]
	home := a.blockAt(value.def)
	first, last := home, home
	a.liveUntil[home] = a.lastLocal[v]
	a.liveIn.Add(int(home))
	reach := func(b int32, until point) {
		if a.liveUntil[b] == 0 {
			a.pending = append(a.pending, b)
			a.liveIn.Add(int(b))
			first, last = min(first, b), max(last, b)
		}
		a.liveUntil[b] = max(a.liveUntil[b], until)
	}
	for i := a.firstFar[v]; i != 0; i = a.far[i].next {
		reach(a.blockAt(a.far[i].until-1), a.far[i].until)
	}
	steps, allowed := 0, max(a.liveness.budget, shortWalk)
	for len(a.pending) > 0 && steps <= allowed {
		preds := mach.Of(f.Preds, f.Blocks[dense.Pop(&a.pending)].Preds)
		if steps += len(preds); steps <= allowed {
			for _, e := range preds {
				reach(f.Edges[e].From, a.end(f.Edges[e].From))
			}
		}
	}
	a.liveness.budget -= steps
	a.pending = a.pending[:0]

	a.collectSpans(v, first, last)
	if value.resident = steps > allowed; value.resident {
		a.record.Count(residentMetric)
		a.explainResident(v)
	} else {
		value.spans = a.spans.Clone(a.found)
	}
}

// collectSpans moves the marks of the blocks from first to last into a.found.
func (a *Allocator) collectSpans(v mach.VReg, first, last int32) {
	def := a.values[v].def
	home := a.blockAt(def)
	a.found = a.found[:0]
	for w := first / 64; w <= last/64; w++ {
		for word := a.liveIn[w]; word != 0; word &= word - 1 {
			b := w*64 + int32(bits.TrailingZeros64(word))
			from := a.start(b)
			if b == home {
				from = def
			}
			if n := len(a.found); n > 0 && a.found[n-1].to == from {
				a.found[n-1].to = a.liveUntil[b]
			} else {
				a.found = append(a.found, span{from, a.liveUntil[b], v})
			}
			a.liveUntil[b] = 0
		}
		a.liveIn[w] = 0
	}
}
