package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// This file takes an address apart, into invariants and what moves with a counter.

const (
	maxAddressDepth = 8 // of the arithmetic that is taken apart
	maxAddressTerms = 4 // that are invariant
)

// term is a value, sign-extended if it is narrow, times a constant.
type term struct {
	value ssa.Value
	scale int64
}

// motion is a counter times a constant and, unless that is NoValue, an invariant. All are of pointer width, or extended to it.
type motion struct {
	counter *counter
	scale   int64
	stride  ssa.Value
}

// affine is the sum of some invariants, a motion and an offset.
type affine struct {
	invariants [maxAddressTerms]term
	count      int
	motion
	offset      int64
	hasExtended bool
}

// takeApart reports whether the address of an access has both invariants and a motion.
func (r *addressReducer) takeApart(access *ssa.Inst) (a affine, ok bool) {
	a.offset = int64(access.Offset())
	ok = r.add(&a, access.Args[0], term{scale: 1}, maxAddressDepth)
	switch index := access.Args[1]; r.f.Type(index) {
	case ssa.I64:
		ok = ok && r.add(&a, index, term{scale: 1}, maxAddressDepth)
	case ssa.I32:
		ok = ok && r.addCounter(&a, index, ssa.OpZExt, term{scale: 1})
	}
	return a, ok && a.counter != nil && a.count > 0 && a.offset == int64(int32(a.offset))
}

// add adds v times a factor, whose value may be absent, to a. It reports whether the sum still has the form.
func (r *addressReducer) add(a *affine, v ssa.Value, factor term, depth int) bool {
	in := r.f.Inst(v)
	x, y := in.Args[0], in.Args[1]
	n, hasConstant := r.f.IntConst(y)
	exact := depth > 0 && (in.Type == ssa.I64 || in.Flags&ssa.FlagNoSignedWrap != 0)
	switch {
	case in.Op == ssa.OpConst && factor.value == ssa.NoValue:
		a.offset += factor.scale * in.Type.Signed(in.Imm)
		return true
	case in.Op == ssa.OpConst:
		return a.addInvariant(factor.times(in.Type.Signed(in.Imm)))
	case r.isInvariant(v, r.loop):
		return factor.value == ssa.NoValue && a.addInvariant(term{v, factor.scale})
	case in.Op == ssa.OpParam:
		return r.addCounter(a, v, ssa.OpSExt, factor)
	case in.Op == ssa.OpZExt:
		a.hasExtended = true
		return r.addCounter(a, x, ssa.OpZExt, factor)
	case in.Op == ssa.OpSExt && depth > 0:
		a.hasExtended = true
		return r.add(a, x, factor, depth-1)
	case !exact:
	case in.Op == ssa.OpAdd:
		return r.add(a, x, factor, depth-1) && r.add(a, y, factor, depth-1)
	case in.Op == ssa.OpSub:
		return r.add(a, x, factor, depth-1) && r.add(a, y, factor.times(-1), depth-1)
	case in.Op == ssa.OpShl && hasConstant:
		return r.add(a, x, factor.times(1<<(n%uint64(in.Type.Bits()))), depth-1)
	case in.Op == ssa.OpMul && hasConstant:
		return r.add(a, x, factor.times(in.Type.Signed(n)), depth-1)
	case in.Op == ssa.OpMul && factor.value == ssa.NoValue:
		if r.isInvariant(x, r.loop) {
			x, y = y, x
		}
		return r.isInvariant(y, r.loop) && r.add(a, x, term{y, factor.scale}, depth-1)
	}
	return false
}

func (t term) times(n int64) term { return term{t.value, t.scale * n} }

// addCounter is add for a value that is extended in some way if it is narrow, and has to be a counter of the loop.
func (r *addressReducer) addCounter(a *affine, v ssa.Value, extension ssa.Op, factor term) bool {
	c := r.counterOf(v, extension)
	if c == nil || c.Param != v || a.counter != nil || c.loop != r.loop {
		return false
	}
	a.motion = motion{c, factor.scale, factor.value}
	return true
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
