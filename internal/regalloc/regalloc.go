// Package regalloc gives every value of a machine function a register, or a
// place on the stack, for each part of its life.
//
// It is one greedy allocator. Given
//
//	    v1 = param
//	    jump loop(v1)
//	loop(v2):
//	    v3 = add v2, 1        ; two-address
//	    branch cold, latch
//	cold:
//	    call f
//	latch:
//	    jump loop(v3)
//
// it sees that v1, v2 and v3 never overlap, and treats them as one bundle. That
// crosses a call, but rarely, so rather than save a callee-saved register on
// every entry it cuts the bundle around the call:
//
//	loop:
//	    add rdi, 1
//	    branch cold, latch
//	cold:
//	    mov [spill], rdi
//	    call f
//	    mov rdi, [spill]
//	latch:
//	    jump loop
//
// The steps, a file each:
//
//  1. liveness finds the spans in which each value is live.
//  2. coalesce merges values that are copied to each other into bundles, hottest copy first.
//  3. assign gives each bundle a free register, or takes one from bundles that use theirs less.
//  4. split cuts a bundle that got none, at the coldest borders that help, and
//     sends the parts back to step 3. Each cut is finer than the last, down to single instructions.
//  5. spill gives what is left a place on the stack; constants are loaded again instead.
//  6. resolve and stores add the moves that join the parts, and moves puts them in a safe order.
//
// Liveness and coalescing have budgets, and a bundle is evicted and split a
// bounded number of times, so the cost is nearly linear. [Check] proves a result right.
// File local has a second, simple allocator, for the first tier.
package regalloc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/tuning"
)

var (
	coalesceKnob = tuning.NewSwitch("allocate.coalesce", true, "Give values that are copied to each other one register")
	spillAllKnob = tuning.NewSwitch("allocate.spill-all", false, "Stress test: keep every value on the stack between its uses")
	limitKnob    = tuning.NewNumber("allocate.registers", 0, "Stress test: keep values in only this many registers of each class; 0 is all")
	livenessKnob = tuning.NewNumber("allocate.liveness-budget", 48, "Steps of liveness analysis for each instruction, after which long-lived values stay on the stack")

	coalescedMetric = tuning.NewMetric("copies_coalesced", "Copies removed by giving both values one register")
	evictedMetric   = tuning.NewMetric("bundles_evicted", "Live ranges that lost their register to a busier one")
	splitMetric     = tuning.NewMetric("bundles_split", "Live ranges cut into parts")
	residentMetric  = tuning.NewMetric("values_kept_on_stack", "Values left on the stack because liveness ran out of budget")
	storesMetric    = tuning.NewMetric("spill_stores", "Stores to the spill area")
	reloadsMetric   = tuning.NewMetric("spill_reloads", "Loads from the spill area, not counting memory operands")
	movesMetric     = tuning.NewMetric("register_moves", "Moves from one register to another")
)

// Allocator holds the storage that one worker needs. The zero Allocator is ready for use.
type Allocator struct {
	f        *mach.Func
	settings tuning.Settings
	record   *tuning.Record

	blockOf []int32 // by instruction
	values  []value // by VReg
	bundles []bundle
	spans   dense.Arena[span]
	uses    dense.Arena[use]

	liveness
	coalescer
	assigner
	splitter
	spiller
	resolver
	localAllocator
}

// Allocate sets the place of every operand of f, and adds its moves.
func (a *Allocator) Allocate(f *mach.Func, settings tuning.Settings, record *tuning.Record) {
	a.f, a.settings, a.record = f, settings, record
	a.spans.Reset()
	a.uses.Reset()

	a.findSpans()
	a.coalesce()
	a.gatherUses()
	a.assignAll()
	a.gatherPieces()
	a.placeSpills()
	a.resolve()
}

// point is a moment in the function. Each instruction has three: before it,
// where it reads, and where it writes. Moves fit in front of the first two.
type point int32

const (
	before point = iota
	reading
	writing
	pointsPerInst
)

func pointOf(inst int32, phase point) point { return point(inst)*pointsPerInst + phase }

func (p point) inst() int32  { return int32(uint32(p) / uint32(pointsPerInst)) }
func (p point) phase() point { return point(uint32(p) % uint32(pointsPerInst)) }

// phaseOf says when an operand of each mode must be in the place that it was allocated.
// A fixed definition is copied there only after the instruction.
var phaseOf = [...]point{
	mach.Use: reading, mach.UseAny: reading, mach.UseFixed: before, mach.UseTied: before,
	mach.Def: writing, mach.DefEarly: reading, mach.DefFixed: pointsPerInst,
}

func (a *Allocator) blockAt(p point) int32   { return a.blockOf[p.inst()] }
func (a *Allocator) start(block int32) point { return pointOf(a.f.Blocks[block].Insts.Start, before) }
func (a *Allocator) end(block int32) point   { return pointOf(a.f.Blocks[block].Insts.End, before) }

// value is what the allocator knows of a virtual register.
type value struct {
	spans   []span   // where it is live; a resident value has none
	pieces  []piece  // where it is in a register, if not throughout
	def     point    // its first point
	family  bundleID // the bundle that coalescing put it in
	reg     mach.Reg // the one it was given last
	isParam bool
	// resident says that its liveness was too costly to find. It keeps a place on
	// the stack, and has a register only within an instruction.
	resident bool
	split    bool
	// storedAtDef says that it is in its place on the stack from its definition on.
	storedAtDef bool
}

// span is a stretch of points, from up to to, in which a value is live.
type span struct {
	from, to point
	vreg     mach.VReg
}

// firstEndingAfter returns the index of the first span that holds p or follows it.
func firstEndingAfter(spans []span, p point) int {
	low, high := 0, len(spans)
	for low < high {
		if middle := (low + high) / 2; spans[middle].to <= p {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// liveAt reports whether the value is live at p.
func (v *value) liveAt(p point) bool {
	i := firstEndingAfter(v.spans, p)
	return i < len(v.spans) && v.spans[i].from <= p
}
