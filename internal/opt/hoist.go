package opt

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	hoistLimit = tuning.NewNumber("hoist-invariants.registers", 8, "registers of each class that hoisting may fill throughout a loop")

	invariantsHoisted = tuning.NewMetric("invariants_hoisted", "instructions moved out of a loop")
	hoistsDeclined    = tuning.NewMetric("invariants_left_for_pressure", "invariant instructions left in a loop that had no register to spare")
)

const (
	maxStoresCompared = 16 // of a loop, with one load
	smallLoop         = 8  // blocks
)

// HoistInvariants moves what is the same in every iteration in front of the loop.
//
//	  jump loop(0)                       scale = load p
//	loop(i):                             step = mul scale, n
//	  scale = load p            =>       jump loop(0)
//	  step = mul scale, n              loop(i):
//	  ...                                ...
//
// An instruction without effects, or a load of memory that is always there, may
// go as far out as its operands allow, without its flags. Any other load, or a
// division, may leave only an inner loop that is sure to reach it first thing:
// nothing before it may stop the program, and if it may trap itself, nothing
// before it may write. No load passes a write that may change its bytes.
//
// A hoisted value occupies a register throughout the loop, so only so many go, and
// none that is cheaper to compute than to reload after a call. The time is
// linear, since no instruction leaves more than analysis.MaxHotDepth loops.
func HoistInvariants(c *Context) {
	h := &c.hoister
	h.loopEditor, h.record, h.limit = &c.loops, c.Record, hoistLimit.Value(c.Settings)
	if !h.start(c.Func) {
		return
	}
	h.aliases = &c.aliases
	h.aliases.Find(c.Func)
	h.survey()
	for _, b := range h.Order {
		if loop := h.Of(b); loop != analysis.Body {
			h.hoistFrom(b, loop)
		}
	}
}

// HoistAgain runs [HoistInvariants] if [CloneLoops] has made that worthwhile.
func HoistAgain(c *Context) {
	if c.invariantsExposed {
		c.invariantsExposed = false
		HoistInvariants(c)
	}
}

type hoister struct {
	*loopEditor
	record  *tuning.Record
	limit   int
	aliases *analysis.Aliases

	facts  []loopFacts // by Loop
	stores []ssa.Value // those of a loop are together
	counts []int32     // by place in Order: the stores before that block
	moved  dense.Bits
}

// loopFacts is what bears on moving an instruction out of a loop. Inner loops count as part of it.
type loopFacts struct {
	written regionSet
	calls   bool
	// Every iteration passes the blocks that dominate latches, and the first also those that dominate ends.
	latches, ends ssa.Block

	// As far as the pass has come:
	mayHaveStopped, hasWritten bool
	held                       [2]int // hoisted integers, and other values
}

func (h *hoister) survey() {
	f := h.f
	h.facts = dense.Filled(h.facts, len(h.Data), loopFacts{latches: ssa.NoBlock, ends: ssa.NoBlock})
	h.stores, h.counts = h.stores[:0], h.counts[:0]
	h.moved.Reset(len(f.Insts))
	for _, b := range h.Order {
		h.counts = append(h.counts, int32(len(h.stores)))
		if loop := h.Of(b); loop != analysis.Body {
			h.surveyBlock(b, loop)
		}
	}
	h.counts = append(h.counts, int32(len(h.stores)))
	for loop := 1; loop < len(h.Data); loop++ { // inner loops come first
		inner, outer := &h.facts[loop], &h.facts[h.Data[loop].Parent]
		outer.written, outer.calls = outer.written|inner.written, outer.calls || inner.calls
	}
}

func (h *hoister) surveyBlock(b ssa.Block, loop analysis.Loop) {
	f, facts := h.f, &h.facts[loop]
	for _, v := range f.Block(b).Insts {
		if in := f.Inst(v); in.Op == ssa.OpStore {
			facts.written |= regionsOf(h.aliases, in)
			h.stores = append(h.stores, v)
		} else if in.Op.Is(ssa.Writes) {
			facts.written, facts.calls = facts.written|regionsWrittenBy(h.f, h.aliases, v), true
		}
	}
	for _, e := range f.Block(b).Succs {
		edge := f.Edge(e)
		if h.IsBackEdge(edge) {
			latches := &h.facts[h.Of(edge.To)].latches
			*latches = h.commonDominator(*latches, b)
		}
		if h.IsBackEdge(edge) || !h.Contains(loop, edge.To) {
			facts.ends = h.commonDominator(facts.ends, b)
		}
	}
}

func (h *hoister) hoistFrom(b ssa.Block, loop analysis.Loop) {
	f, facts := h.f, &h.facts[loop]
	insts := f.Block(b).Insts
	kept := insts[:0]
	for _, v := range insts {
		if outermost := h.outermostToLeave(v, b, loop); outermost != analysis.Body {
			h.moveInFront(v, outermost)
			f.Disown(v)
			h.moved.Add(int(v))
			h.record.Count(invariantsHoisted)
			if h.record.Explaining {
				h.record.Decide("hoisted the %s at position %d from loop depth %d to %d", f.Inst(v).Op, f.OwnPos(v), h.Data[loop].Depth, h.Data[outermost].Depth-1)
			}
			continue
		}
		kept = append(kept, v)
		if in := f.Inst(v); in.Op == ssa.OpStore && !in.MayTrap() && !isVolatile(in) {
			facts.hasWritten = true
		} else if in.MustRun() && in.Op != ssa.OpPoll && !in.Op.Is(ssa.Terminator) {
			facts.mayHaveStopped = true
		}
	}
	f.Block(b).Insts = kept
}

// outermostToLeave returns the outermost loop that v should leave, or Body if it stays.
func (h *hoister) outermostToLeave(v ssa.Value, b ssa.Block, loop analysis.Loop) analysis.Loop {
	in := h.f.Inst(v)
	if in.Op.Is(ssa.Writes|ssa.Effect|ssa.Anchored|ssa.Terminator) || in.Op == ssa.OpTrapIf || isVolatile(in) || !h.canLeave(in, loop) {
		return analysis.Body
	}
	isSure := h.isReachedFirst(in, b, loop)
	canSpeculate := !in.Op.Is(ssa.MayTrap) || isAlwaysThere(h.f, in)
	if !isSure && !canSpeculate || !h.isWorthLeaving(in, b, loop) || !h.takeRegister(v, loop) {
		return analysis.Body
	}
	outermost := loop
	for range analysis.MaxHotDepth {
		next := h.Data[outermost].Parent
		if !canSpeculate || next == analysis.Body || h.facts[next].calls || !h.canLeave(in, next) || !h.runsOften(h.Data[outermost].Header, next) {
			break
		}
		outermost = next
	}
	if (!isSure || outermost != loop) && !in.Op.Is(ssa.Reads) {
		in.Flags = 0
	}
	return outermost
}

func (h *hoister) canLeave(in *ssa.Inst, loop analysis.Loop) bool {
	for _, x := range in.Args {
		if !h.isInvariant(x, loop) {
			return false
		}
	}
	return !h.Data[loop].Irreducible && (!in.Op.Is(ssa.Reads) || !h.mayChange(in, loop))
}

func (h *hoister) mayChange(load *ssa.Inst, loop analysis.Loop) bool {
	facts := &h.facts[loop]
	if load.Flags&ssa.FlagReadOnly != 0 || facts.written&regionsOf(h.aliases, load) == 0 {
		return false
	}
	stores := h.stores[h.counts[h.Data[loop].Start]:h.counts[h.Data[loop].End]]
	if facts.calls || len(stores) > maxStoresCompared {
		return true
	}
	for _, store := range stores {
		if in := h.f.Inst(store); h.aliases.MayOverlap(in, load) && !h.writesBack(in, load) {
			return true
		}
	}
	return false
}

// writesBack reports whether a store writes what a load read, and hits all of its
// bytes or none. In C, two objects of one type, and so of one region, cannot overlap in part.
func (h *hoister) writesBack(store, load *ssa.Inst) bool {
	isWhole := load.Part == ssa.I8 || h.f.Module != nil && load.Region() != ssa.AnyRegion && load.Region() == store.Region()
	return h.f.Inst(store.Args[2]) == load && store.Part == load.Part && isWhole
}

// isReachedFirst reports whether running in before the loop cannot be told from running it in b.
func (h *hoister) isReachedFirst(in *ssa.Inst, b ssa.Block, loop analysis.Loop) bool {
	facts := &h.facts[loop]
	return !h.Data[loop].HasInner && h.dominators.Dominates(b, facts.ends) && !facts.mayHaveStopped && (!in.MayTrap() || !facts.hasWritten)
}

// isAlwaysThere reports whether in loads from a place whose validity no branch can have to do with.
func isAlwaysThere(f *ssa.Func, in *ssa.Inst) bool {
	return in.Op.Is(ssa.Reads) && !in.MayTrap() && (staysInSlot(f, in) || staysInData(f, in)) || in.Flags&ssa.FlagDereferenceable != 0
}

func (h *hoister) runsOften(b ssa.Block, loop analysis.Loop) bool {
	return !h.f.Block(b).Cold && (len(h.blocksOf(loop)) <= smallLoop || h.dominators.Dominates(b, h.facts[loop].latches))
}

func (h *hoister) isWorthLeaving(in *ssa.Inst, b ssa.Block, loop analysis.Loop) bool {
	_, hasConstant := h.f.IntConst(in.Args[1])
	switch {
	case in.Op == ssa.OpCmp, in.Op == ssa.OpAdd && hasConstant && in.Type == h.f.Pointer:
		return false // it is part of the instruction that uses it
	case h.facts[loop].calls && (in.Op.Is(ssa.Reads) || isCheapToSpeculate(in)):
		return false
	}
	return h.runsOften(b, loop)
}

// takeRegister counts v against the loop's limit, unless it takes over from an operand that was hoisted.
func (h *hoister) takeRegister(v ssa.Value, loop analysis.Loop) bool {
	in := h.f.Inst(v)
	for _, x := range in.Args {
		if int(x) < 64*len(h.moved) && h.moved.Has(int(x)) {
			h.moved.Remove(int(x))
			return true
		}
	}
	held := &h.facts[loop].held[boolBit(!in.Type.IsInt())]
	if *held < h.limit {
		*held++
		return true
	}
	h.record.Count(hoistsDeclined)
	if h.record.Explaining {
		h.record.Decide("not hoisted: the %s at position %d would be the loop's value %d > %s", in.Op, h.f.OwnPos(v), *held+1, hoistLimit.Name)
	}
	return false
}
