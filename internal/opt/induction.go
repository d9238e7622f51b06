package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	countersWidened  = tuning.NewMetric("counters_widened", "32-bit loop counters made as wide as the addresses that they index")
	addressesReduced = tuning.NewMetric("addresses_reduced", "addresses in loops rewritten as an invariant base plus a scaled counter")
)

const (
	maxAddressDepth = 8 // of the arithmetic that is taken apart
	maxAddressTerms = 4 // that are invariant
	maxLoopBases    = 8 // that one loop gets, each of which takes a register
)

// ReduceAddresses rewrites an address that moves with a loop's counter as an
// invariant base plus the scaled counter, which is one addressing mode.
//
//	loop(j: i32):                            row = add a, (shl (sext start), 2)
//	  k = add start, j !no_signed_wrap     loop(wide: i64):
//	  p = add a, (shl (sext k), 2)    =>     j = trunc wide
//	  x = load [p]                           x = load [row + (shl wide, 2)]
//
// Sums and constant products of pointer width may be regrouped freely, since
// they wrap alike. A sign extension moves inward only past arithmetic that
// promises not to wrap, and has run by the time of the access. By the same
// promise on its step, a counter always equals its widened twin. The time is linear.
func ReduceAddresses(c *Context) {
	r := &c.reducer
	r.loopEditor, r.record, r.rewriter.f, r.induction = &c.loops, c.Record, c.Func, &c.induction
	if c.Func.Pointer != ssa.I64 || !r.start(c.Func) {
		return
	}
	r.changed = false
	for loop := analysis.Loop(1); int(loop) < len(r.Data); loop++ {
		if r.isInnermost(loop) {
			r.reduceLoop(loop)
		}
	}
	if r.changed {
		resolveFunc(c.Func)
		RemoveDeadCode(c)
	}
}

type addressReducer struct {
	*loopEditor
	rewriter  rewriter
	record    *tuning.Record
	induction *analysis.Induction
	changed   bool

	loop     analysis.Loop
	counters []counter
	bases    []base
}

// counter is a parameter of a loop's header that every iteration adds the same constant to.
type counter struct {
	param, next ssa.Value
	wide        ssa.Value // of pointer width, once it is needed
}

// term is a value, sign-extended if it is narrow, times a constant.
type term struct {
	value ssa.Value
	scale int64
}

// affine is an address taken apart.
type affine struct {
	invariants  [maxAddressTerms]term
	count       int
	counter     *counter
	scale       int64 // of the counter
	offset      int64
	hasExtended bool
}

// base is a sum of invariants that has been computed in front of the loop.
type base struct {
	invariants [maxAddressTerms]term
	value      ssa.Value
}

func (r *addressReducer) reduceLoop(loop analysis.Loop) {
	f := r.f
	r.loop, r.bases = loop, r.bases[:0]
	if r.findCounters(); len(r.counters) == 0 {
		return
	}
	for _, b := range r.blocksOf(loop) {
		for _, v := range r.rewriter.begin(b) {
			if form := f.Inst(v).Op.Info().Form; form == ssa.FormLoad || form == ssa.FormStore {
				r.reduce(v)
			}
			r.rewriter.keep(v)
		}
		r.rewriter.end()
	}
	for _, c := range r.counters {
		if c.wide != ssa.NoValue && c.wide != c.param {
			r.retire(c)
		}
	}
}

func (r *addressReducer) findCounters() {
	r.counters = r.counters[:0]
	r.induction.Find(r.f, &r.Loops, r.loop)
	for _, c := range r.induction.Counters {
		if step := r.f.Inst(c.Next); step.Type == ssa.I64 {
			r.counters = append(r.counters, counter{c.Param, c.Next, c.Param})
		} else if step.Type == ssa.I32 && step.Flags&ssa.FlagNoSignedWrap != 0 {
			r.counters = append(r.counters, counter{param: c.Param, next: c.Next})
		}
	}
	r.counters = r.counters[:min(len(r.counters), maxLoopBases)]
}

func (r *addressReducer) reduce(v ssa.Value) {
	f, in := r.f, *r.f.Inst(v)
	if f.Type(in.Args[1]) == ssa.I32 {
		return // the access zero-extends it
	}
	a := affine{offset: int64(in.Offset())}
	if !r.add(&a, in.Args[0], 1, maxAddressDepth) || in.Args[1] != ssa.NoValue && !r.add(&a, in.Args[1], 1, maxAddressDepth) {
		return
	}
	isPlain := a.count == 1 && a.invariants[0].scale == 1 && !a.hasExtended
	if a.counter == nil || a.count == 0 || isPlain || a.offset != int64(int32(a.offset)) {
		return
	}
	base := r.baseFor(&a)
	if base == ssa.NoValue {
		return
	}
	r.rewriter.at(v)
	index := r.scaled(term{r.widened(a.counter), a.scale}, r.rewriter.insert)
	access := f.Inst(v)
	access.Args[0], access.Args[1], access.Imm = base, index, ssa.AccessImm(int32(a.offset), in.Region())
	r.changed = true
	r.record.Count(addressesReduced)
}

// add adds v times scale to a, and reports whether the sum still has the form.
func (r *addressReducer) add(a *affine, v ssa.Value, scale int64, depth int) bool {
	in := r.f.Inst(v)
	x, y := in.Args[0], in.Args[1]
	n, hasConstant := r.f.IntConst(y)
	exact := depth > 0 && (in.Type == ssa.I64 || in.Flags&ssa.FlagNoSignedWrap != 0)
	switch {
	case in.Op == ssa.OpConst:
		a.offset += scale * in.Type.Signed(in.Imm)
		return true
	case r.isInvariant(v, r.loop):
		return a.addInvariant(term{v, scale})
	case in.Op == ssa.OpParam:
		i := slices.IndexFunc(r.counters, func(c counter) bool { return c.param == v })
		if i < 0 || a.counter != nil {
			return false
		}
		a.counter, a.scale = &r.counters[i], scale
		return true
	case in.Op == ssa.OpSExt && depth > 0:
		a.hasExtended = true
		return r.add(a, x, scale, depth-1)
	case in.Op == ssa.OpAdd && exact:
		return r.add(a, x, scale, depth-1) && r.add(a, y, scale, depth-1)
	case in.Op == ssa.OpSub && exact:
		return r.add(a, x, scale, depth-1) && r.add(a, y, -scale, depth-1)
	case in.Op == ssa.OpMul && exact && hasConstant:
		return r.add(a, x, scale*in.Type.Signed(n), depth-1)
	case in.Op == ssa.OpShl && exact && hasConstant:
		return r.add(a, x, scale<<(n%uint64(in.Type.Bits())), depth-1)
	}
	return false
}

// addInvariant keeps the terms in order, so that equal sums look equal.
func (a *affine) addInvariant(t term) bool {
	if a.count == len(a.invariants) {
		return false
	}
	a.invariants[a.count] = t
	a.count++
	slices.SortFunc(a.invariants[:a.count], func(x, y term) int { return cmp.Or(cmp.Compare(x.value, y.value), cmp.Compare(x.scale, y.scale)) })
	return true
}

// baseFor returns the sum of a's invariants, or NoValue if the loop has enough bases.
func (r *addressReducer) baseFor(a *affine) ssa.Value {
	if i := slices.IndexFunc(r.bases, func(b base) bool { return b.invariants == a.invariants }); i >= 0 {
		return r.bases[i].value
	}
	if len(r.bases) == maxLoopBases {
		return ssa.NoValue
	}
	sum := r.scaled(a.invariants[0], r.inFront)
	for _, t := range a.invariants[1:a.count] {
		sum = r.inFront(operation(ssa.OpAdd, ssa.I64, sum, r.scaled(t, r.inFront)))
	}
	r.bases = append(r.bases, base{a.invariants, sum})
	return sum
}

func (r *addressReducer) inFront(in ssa.Inst) ssa.Value {
	if v := evaluate(r.f, &in); v != ssa.NoValue {
		return v
	}
	v := r.f.NewValue(in, ssa.NoBlock, r.f.Pos[r.f.Terminator(r.preheader(r.loop))])
	r.moveInFront(v, r.loop)
	return v
}

// scaled computes a term in 64 bits.
func (r *addressReducer) scaled(t term, emit func(ssa.Inst) ssa.Value) ssa.Value {
	v := t.value
	if r.f.Type(v) != ssa.I64 {
		v = emit(operation(ssa.OpSExt, ssa.I64, v, ssa.NoValue))
	}
	switch scale := uint64(t.scale); {
	case scale == 1:
		return v
	case isPowerOfTwo(scale):
		return emit(operation(ssa.OpShl, ssa.I64, v, r.f.Const(ssa.I64, log2(scale))))
	default:
		return emit(operation(ssa.OpMul, ssa.I64, v, r.f.Const(ssa.I64, scale)))
	}
}

// widened returns the counter's twin, which gets its arguments when the counter retires.
func (r *addressReducer) widened(c *counter) ssa.Value {
	if c.wide == ssa.NoValue {
		r.preheader(r.loop) // while the header's edges are still complete
		c.wide = r.f.NewValue(ssa.Inst{Op: ssa.OpParam, Type: ssa.I64}, r.Data[r.loop].Header, 0)
	}
	return c.wide
}

// retire puts a counter's twin in its place, and makes the counter and its step truncations.
func (r *addressReducer) retire(c counter) {
	f, header := r.f, r.Data[r.loop].Header
	place := slices.Index(f.Block(header).Params, c.param)
	step, _ := f.IntConst(f.Inst(c.next).Args[1])
	home := f.Home[c.next]
	next := f.NewValue(operation(ssa.OpAdd, ssa.I64, c.wide, f.Const(ssa.I64, uint64(ssa.I32.Signed(step)))), home, f.Pos[c.next])
	f.Inherit(next, c.next)
	f.Block(home).Insts = slices.Insert(f.Block(home).Insts, slices.Index(f.Block(home).Insts, c.next), next)
	*f.Inst(c.next) = operation(ssa.OpTrunc, ssa.I32, next, ssa.NoValue)
	*f.Inst(c.param) = operation(ssa.OpTrunc, ssa.I32, c.wide, ssa.NoValue)
	f.Block(header).Insts = slices.Insert(f.Block(header).Insts, 0, c.param)
	f.Block(header).Params[place] = c.wide
	for _, e := range f.Block(header).Preds {
		arg := next
		if !r.IsBackEdge(f.Edge(e)) {
			arg = r.scaled(term{f.Edge(e).Args[place], 1}, r.inFront)
		}
		f.Edge(e).Args[place] = arg
	}
	r.record.Count(countersWidened)
}
