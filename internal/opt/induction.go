package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	pointerLimit = tuning.NewNumber("reduce-addresses.pointers", 6, "pointers that a loop may be given to step along with its counter")

	addressesReduced = tuning.NewMetric("addresses_reduced", "addresses in loops rewritten as an invariant base plus a scaled counter, or as a stepping pointer")
	pointersStepped  = tuning.NewMetric("pointers_stepped", "pointers that a loop advances by addition, in place of multiplying its counter")
)

// maxLoopBases bounds the bases that one loop gets, each of which takes a register.
const maxLoopBases = 8

// Addressing says what a target's loads and stores can add to a register for free.
type Addressing uint8

// The kinds of addressing.
const (
	IndexAndOffset Addressing = iota // an index times 1, 2, 4 or 8, and an offset
	IndexOrOffset                    // an index times 1 or the size of the access, or else an offset
	OffsetOnly
)

func (modes Addressing) fits(a *affine, size int) bool {
	switch {
	case a.stride != ssa.NoValue || modes == OffsetOnly:
		return false
	case modes == IndexOrOffset:
		return a.offset == 0 && (a.scale == 1 || a.scale == int64(size))
	}
	return uint64(a.scale) <= 8 && isPowerOfTwo(uint64(a.scale))
}

// ReduceAddresses rewrites an address that moves with an inner loop's counter as
// an invariant base plus the scaled counter, if that is an addressing mode, and
// otherwise as a pointer that steps along. It widens the counters that are extended.
//
//	loop(j: i32):                            row = add a, (shl (sext start), 2)
//	  k = add start, j !no_signed_wrap     loop(wide: i64, q: i64):
//	  p = add a, (shl (sext k), 2)    =>     j = trunc wide
//	  x = load [p]                           x = load [row + (shl wide, 2)]
//	  y = load [b + (mul (sext j), 40)]      y = load [q]
//	                                         ...
//	                                         jump loop(add wide, 1; add q, 40)
//
// Sums and products of pointer width may be regrouped freely, since they wrap
// alike. An extension moves inward only past arithmetic that promises not to
// wrap, and has run by the time of the access. By the same promise on its step, a
// counter always equals its widened twin. A pointer takes a register that changes
// in each iteration, so a loop gets only a few, and none if it makes calls. The time is linear.
func ReduceAddresses(c *Context) {
	r := &c.reducer
	r.loopEditor, r.record, r.rewriter.f, r.induction, r.prover = &c.loops, c.Record, c.Func, &c.induction, &c.prover
	if c.Func.Pointer != ssa.I64 || !r.start(c.Func) {
		return
	}
	r.modes, r.maxPointers, r.changed = c.Addressing, pointerLimit.Value(c.Settings), false
	r.prover.Start(c.Func)
	if r.findCounters(); len(r.counters) == 0 {
		return
	}
	for i := range r.counters {
		if loop := r.counters[i].loop; r.isInnermost(loop) && (i == 0 || loop != r.counters[i-1].loop) {
			r.reduceLoop(loop)
		}
	}
	r.widenCounters()
	if r.changed {
		resolveFunc(c.Func)
		RemoveDeadCode(c)
	}
}

type addressReducer struct {
	*loopEditor
	rewriter    rewriter
	record      *tuning.Record
	induction   *analysis.Induction
	prover      *analysis.Prover
	modes       Addressing
	maxPointers int
	changed     bool

	counters []counter // of all loops, the inner ones first
	numbers  []int32   // by Value: 1 + the place in counters of the one whose Param or Next it is

	// Of the loop at hand:
	loop     analysis.Loop
	latch    ssa.Block // NoBlock if the loop may have no pointers
	bases    []base
	sums     []base // of their first terms
	pointers []pointer
	indexes  []scaledCounter // that the current block has computed
}

// base is a sum of invariants that has been computed in front of the loop.
type base struct {
	invariants [maxAddressTerms]term
	value      ssa.Value
}

// pointer is a parameter of the loop's header that equals a base plus a moving part.
type pointer struct {
	base ssa.Value
	motion
	param ssa.Value
}

type scaledCounter struct {
	motion
	value ssa.Value
}

func (r *addressReducer) reduceLoop(loop analysis.Loop) {
	f := r.f
	r.loop, r.latch, r.bases, r.sums, r.pointers = loop, r.onlyLatch(loop), r.bases[:0], r.sums[:0], r.pointers[:0]
	if r.MakesCalls(loop) {
		r.latch = ssa.NoBlock
	}
	for _, b := range r.blocksOf(loop) {
		if f.Block(b).Cold {
			continue
		}
		r.indexes = r.indexes[:0]
		for _, v := range r.rewriter.begin(b) {
			if form := f.Inst(v).Op.Info().Form; form == ssa.FormLoad || form == ssa.FormStore {
				r.reduce(v)
			}
			r.rewriter.keep(v)
		}
		r.rewriter.end()
	}
	for _, p := range r.pointers {
		r.step(p)
	}
}

func (r *addressReducer) reduce(v ssa.Value) {
	f, in := r.f, *r.f.Inst(v)
	if f.Type(in.Args[1]) == ssa.I32 && r.modes == IndexAndOffset || r.isInvariant(in.Args[0], r.loop) && r.isInvariant(in.Args[1], r.loop) {
		return // such an index is extended for free
	}
	a, ok := r.takeApart(&in)
	if ok && r.modes == IndexOrOffset {
		r.moveOffsetToBase(&a, in.Part.Size())
	}
	fits := r.modes.fits(&a, in.Part.Size())
	steps := !fits && r.mayStep(f.Home[v])
	isPlain := a.count == 1 && a.invariants[0].scale == 1 && !a.hasExtended
	if !ok || !steps && (isPlain || a.stride != ssa.NoValue) {
		return
	}
	base, index := r.baseFor(&a), ssa.NoValue
	if base == ssa.NoValue {
		return
	}
	r.rewriter.at(v)
	if p := r.pointerFor(base, a.motion, steps); p != ssa.NoValue {
		base = p
	} else if a.stride == ssa.NoValue {
		index = r.indexFor(a.motion, fits)
	} else {
		return
	}
	access := f.Inst(v)
	access.Args[0], access.Args[1], access.Imm = base, index, ssa.AccessImm(int32(a.offset), in.Region())
	r.changed = true
	r.record.Count(addressesReduced)
}

// moveOffsetToBase makes the offset an invariant, if an index then serves. That saves stepping a pointer,
// which is better only for a loop that takes several elements at a time, and so has many offsets.
func (r *addressReducer) moveOffsetToBase(a *affine, size int) {
	step, _ := r.f.IntConst(r.f.Inst(a.counter.Next).Args[1])
	if a.offset != 0 && a.count < maxAddressTerms && step == 1 && a.stride == ssa.NoValue && a.scale == int64(size) {
		a.invariants[a.count] = term{value: r.f.Const(ssa.I64, uint64(a.offset)), scale: 1}
		a.count, a.offset = a.count+1, 0
	}
}

// mayStep reports whether an access in b is worth an addition in every iteration.
func (r *addressReducer) mayStep(b ssa.Block) bool {
	return r.latch != ssa.NoBlock && (len(r.blocksOf(r.loop)) <= smallLoop/2 || r.dominators.Dominates(b, r.latch))
}

// baseFor returns the sum of a's invariants, or NoValue if the loop has enough bases.
func (r *addressReducer) baseFor(a *affine) ssa.Value {
	if i := slices.IndexFunc(r.bases, func(b base) bool { return b.invariants == a.invariants }); i >= 0 {
		return r.bases[i].value
	}
	if len(r.bases) == maxLoopBases {
		return ssa.NoValue
	}
	sum := r.sumOf(a.invariants, a.count)
	r.bases = append(r.bases, base{a.invariants, sum})
	return sum
}

// sumOf returns the sum of the first few terms. Bases that begin alike share that much.
func (r *addressReducer) sumOf(terms [maxAddressTerms]term, count int) ssa.Value {
	if count == 0 {
		return r.f.Const(ssa.I64, 0)
	}
	clear(terms[count:])
	if i := slices.IndexFunc(r.sums, func(b base) bool { return b.invariants == terms }); i >= 0 {
		return r.sums[i].value
	}
	rest, last := r.sumOf(terms, count-1), terms[count-1]
	sum := r.inFront(r.loop, ssa.OpAdd, rest, r.timesInFront(r.extended(ssa.OpSExt, last.value, r.loop), last.scale))
	r.sums = append(r.sums, base{terms, sum})
	return sum
}

// indexFor returns a scaled counter. One that the access will absorb is not shared.
func (r *addressReducer) indexFor(m motion, absorbed bool) ssa.Value {
	if m.scale == 1 {
		return r.widened(m.counter)
	}
	if i := slices.IndexFunc(r.indexes, func(s scaledCounter) bool { return s.motion == m }); i >= 0 && !absorbed {
		return r.indexes[i].value
	}
	index := r.rewriter.insert(scaling(r.f, r.widened(m.counter), m.scale))
	if !absorbed && len(r.indexes) < maxLoopBases {
		r.indexes = append(r.indexes, scaledCounter{m, index})
	}
	return index
}

// pointerFor returns the loop's pointer to base + m, which it makes if it is wanted and there is room, or NoValue.
func (r *addressReducer) pointerFor(base ssa.Value, m motion, wanted bool) ssa.Value {
	if i := slices.IndexFunc(r.pointers, func(p pointer) bool { return p.base == base && p.motion == m }); i >= 0 {
		return r.pointers[i].param
	}
	if !wanted || len(r.pointers) >= r.maxPointers {
		return ssa.NoValue
	}
	param := r.f.NewValue(ssa.Inst{Op: ssa.OpParam, Type: ssa.I64}, r.Data[r.loop].Header, 0)
	r.pointers, m.counter.hasPointers = append(r.pointers, pointer{base, m, param}), true
	return param
}

// step gives a pointer its first value, and an addition at the end of the loop.
func (r *addressReducer) step(p pointer) {
	f, c := r.f, p.counter
	distance := func(count ssa.Value) ssa.Value {
		if count = r.timesInFront(r.extended(c.extension, count, r.loop), p.scale); p.stride == ssa.NoValue {
			return count
		}
		return r.inFront(r.loop, ssa.OpMul, r.extended(ssa.OpSExt, p.stride, r.loop), count)
	}
	entry := f.Block(r.preheader(r.loop)).Succs[0]
	first := r.inFront(r.loop, ssa.OpAdd, p.base, distance(f.Edge(entry).Args[c.Place]))
	next := f.NewValue(operation(ssa.OpAdd, ssa.I64, p.param, distance(f.Inst(c.Next).Args[1])), r.latch, f.Pos[c.Next])
	appendBeforeEnd(f, r.latch, next)
	r.addHeaderParam(r.loop, p.param, first, next)
	r.record.Count(pointersStepped)
}

func (r *addressReducer) timesInFront(v ssa.Value, scale int64) ssa.Value {
	return r.inFront(r.loop, ssa.OpMul, v, r.f.Const(ssa.I64, uint64(scale)))
}

// scaling returns the instruction that multiplies an integer by a constant.
func scaling(f *ssa.Func, v ssa.Value, scale int64) ssa.Inst {
	t := f.Type(v)
	if n := uint64(scale) & t.Mask(); isPowerOfTwo(n) {
		return operation(ssa.OpShl, t, v, f.Const(t, log2(n)))
	}
	return operation(ssa.OpMul, t, v, f.Const(t, uint64(scale)))
}

// findCounters finds the counters that are of pointer width, or can be widened.
func (r *addressReducer) findCounters() {
	r.counters, r.numbers = r.counters[:0], r.numbers[:0]
	for loop := analysis.Loop(1); int(loop) < len(r.Data); loop++ {
		if r.Data[loop].Irreducible || r.f.Block(r.Data[loop].Header).Cold {
			continue
		}
		r.induction.Find(r.f, &r.Loops, loop)
		for _, list := range [...][]analysis.Counter{r.induction.Counters, r.induction.Strided} {
			for _, c := range list {
				r.consider(counter{Counter: c, loop: loop})
			}
		}
	}
	if len(r.counters) > 0 {
		r.numbers = dense.Zeroed(r.numbers, len(r.f.Insts))
	}
	for i, c := range r.counters {
		r.numbers[c.Param], r.numbers[c.Next] = int32(i+1), int32(i+1)
	}
}
