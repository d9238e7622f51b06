package analysis

import (
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

const (
	maxRangeDepth = 5  // of the arithmetic that a range is worked out from
	maxFactSteps  = 10 // up the dominator tree
	maxProofEdges = 4  // into a block whose parameter something is proved of
)

// Relation says that two integers compare in some way.
type Relation struct {
	Cond ssa.Cond
	X, Y ssa.Value
}

// RelationOf returns what is true when the integer v is nonzero, or when it is zero.
func RelationOf(f *ssa.Func, v ssa.Value, nonzero bool) Relation {
	var r Relation
	if in := f.Inst(v); in.Op == ssa.OpCmp && !in.Cond().IsFloat() {
		r = Relation{in.Cond(), in.Args[0], in.Args[1]}
	} else {
		r = Relation{ssa.Ne, v, f.Const(in.Type, 0)}
	}
	if !nonzero {
		r.Cond = r.Cond.Negated()
	}
	return r
}

// RelationOn returns what is true when e is taken, if it leaves a branch.
func RelationOn(f *ssa.Func, e ssa.Edge) (r Relation, ok bool) {
	from := f.Edge(e).From
	branch := f.Inst(f.Terminator(from))
	if branch.Op != ssa.OpBranch {
		return r, false
	}
	return RelationOf(f, branch.Args[0], f.Block(from).Succs[0] == e), true
}

// OnlyEntry returns the edge that leads into b, if there is just one besides a few that go back to it.
func OnlyEntry(f *ssa.Func, dominators *ssa.Dominators, b ssa.Block) (entry ssa.Edge, ok bool) {
	preds, entries := f.Block(b).Preds, 0
	for _, e := range preds[:min(len(preds), maxProofEdges)] {
		if from := f.Edge(e).From; len(preds) == 1 || !dominators.Knows(from) || !dominators.Dominates(b, from) {
			entry, entries = e, entries+1
		}
	}
	return entry, entries == 1 && len(preds) <= maxProofEdges
}

// Swapped says the same with the operands exchanged.
func (r Relation) Swapped() Relation { return Relation{r.Cond.Swapped(), r.Y, r.X} }

func (r Relation) implies(other Relation) bool {
	if r.X != other.X {
		r = r.Swapped()
	}
	isStrict := r.Cond.IsOrder() && r.Cond != r.Cond.OrEqual()
	return r.X == other.X && r.Y == other.Y &&
		(r.Cond == other.Cond || isStrict && (other.Cond == ssa.Ne || other.Cond == r.Cond.OrEqual()))
}

// Range is the least and the greatest that an unsigned integer can be.
type Range struct{ Min, Max uint64 }

// RangeOf returns a range that v is in wherever it is used. It takes bounded time.
func RangeOf(f *ssa.Func, v ssa.Value) Range { return rangeOf(f, v, maxRangeDepth) }

func rangeOf(f *ssa.Func, v ssa.Value, depth int) Range {
	in := f.Inst(v)
	all := Range{0, in.Type.Mask()}
	switch {
	case in.Op == ssa.OpConst:
		return Range{in.Imm, in.Imm}
	case f.IsMemoryLength(v):
		return Range{f.Memory.LeastLength, all.Max}
	case in.Op == ssa.OpLoad:
		return Range{0, in.Part.Mask()}
	case in.Op == ssa.OpCmp && in.Flags&ssa.FlagLowByte == 0:
		return Range{0, 1}
	case depth == 0:
	case in.Op == ssa.OpZExt, in.Op == ssa.OpTrunc:
		if x := rangeOf(f, in.Args[0], depth-1); x.Max <= all.Max {
			return x
		}
	case in.Op == ssa.OpSelect:
		x, y := rangeOf(f, in.Args[1], depth-1), rangeOf(f, in.Args[2], depth-1)
		return Range{min(x.Min, y.Min), max(x.Max, y.Max)}
	case in.Op.Info().Form == ssa.FormIntBinary, in.Op.Info().Form == ssa.FormShift:
		if r, ok := rangeOfResult(in, rangeOf(f, in.Args[0], depth-1), rangeOf(f, in.Args[1], depth-1)); ok && r.Max <= all.Max {
			return r
		}
	}
	return all
}

// rangeOfResult computes in 64 bits, and fails if that overflows.
func rangeOfResult(in *ssa.Inst, x, y Range) (r Range, ok bool) {
	count, isConstant := y.Min%uint64(in.Type.Bits()), y.Min == y.Max
	switch in.Op {
	case ssa.OpAdd:
		return Range{x.Min + y.Min, x.Max + y.Max}, x.Max+y.Max >= x.Max
	case ssa.OpSub:
		return Range{x.Min - y.Max, x.Max - y.Min}, x.Min >= y.Max
	case ssa.OpMul:
		high, low := bits.Mul64(x.Max, y.Max)
		return Range{x.Min * y.Min, low}, high == 0
	case ssa.OpUDiv:
		return Range{x.Min / max(y.Max, 1), x.Max / max(y.Min, 1)}, true
	case ssa.OpURem:
		return Range{0, min(x.Max, y.Max-1)}, true
	case ssa.OpAnd:
		return Range{0, min(x.Max, y.Max)}, true
	case ssa.OpOr, ssa.OpXor:
		return Range{0, fillDown(x.Max | y.Max)}, true
	case ssa.OpShl:
		return Range{x.Min << count, x.Max << count}, isConstant && x.Max<<count>>count == x.Max
	case ssa.OpLShr:
		return Range{x.Min >> count, x.Max >> count}, isConstant
	}
	return r, false
}

// Prover shows that relations hold, from ranges, from the branches that lead to
// a place, and by induction over a block's parameter. Each proof takes bounded
// time. Edges may be removed between proofs.
type Prover struct {
	f          *ssa.Func
	dominators *ssa.Dominators
	facts      []Relation
}

// Start prepares for proofs about f.
func (p *Prover) Start(f *ssa.Func) { p.f, p.dominators = f, f.Dominators() }

// HoldsIn reports whether r is sure to be true in b.
func (p *Prover) HoldsIn(r Relation, b ssa.Block) bool {
	p.facts = p.facts[:0]
	p.learnPathTo(b)
	return p.follows(r) || p.isInductive(r) || p.isInductive(r.Swapped())
}

// HoldsOn reports whether r is sure to be true when e is taken.
func (p *Prover) HoldsOn(r Relation, e ssa.Edge) bool {
	p.facts = p.facts[:0]
	p.learn(e)
	p.learnPathTo(p.f.Edge(e).From)
	return p.follows(r)
}

func (p *Prover) learn(e ssa.Edge) {
	if fact, ok := RelationOn(p.f, e); ok {
		p.facts = append(p.facts, fact)
	}
}

func (p *Prover) learnPathTo(b ssa.Block) {
	for steps := 0; steps < maxFactSteps && b != ssa.Entry; steps++ {
		if e, ok := OnlyEntry(p.f, p.dominators, b); ok {
			p.learn(e)
		}
		b = p.dominators.Idom(b)
	}
}

// isInductive reports whether r.X is a parameter of which every edge into its block makes r true.
func (p *Prover) isInductive(r Relation) bool {
	f := p.f
	home, boundHome := f.Home[r.X], f.Home[r.Y]
	if f.Inst(r.X).Op != ssa.OpParam || home == ssa.Entry || len(f.Block(home).Preds) > maxProofEdges ||
		boundHome == home || boundHome != ssa.NoBlock && !p.dominators.Dominates(boundHome, home) {
		return false
	}
	params := f.Block(home).Params
	for place, param := range params[:min(len(params), maxCounters)] {
		if param == r.X {
			return p.holdsOfArguments(r, home, place)
		}
	}
	return false
}

func (p *Prover) holdsOfArguments(r Relation, b ssa.Block, place int) bool {
	for _, e := range p.f.Block(b).Preds {
		next := Relation{r.Cond, p.f.Edge(e).Args[place], r.Y}
		sum := p.f.Inst(next.X)
		if sum.Op == ssa.OpAdd && sum.Args[0] == r.X && RangeOf(p.f, sum.Args[1]) == (Range{1, 1}) && (r.Cond == ssa.ULt || r.Cond == ssa.SLt) {
			next.Cond = ssa.Ne // counting up by one cannot skip the bound
		}
		if !p.HoldsOn(next, e) {
			return false
		}
	}
	return true
}

func (p *Prover) follows(r Relation) bool {
	for _, fact := range p.facts {
		if fact.implies(r) {
			return true
		}
	}
	if r.Cond.IsOrder() && !r.Cond.IsLess() {
		r = r.Swapped()
	}
	x, y := p.narrowed(r.X), p.narrowed(r.Y)
	switch {
	case r.Cond == ssa.Eq:
		return x == y && x.Min == x.Max
	case r.Cond == ssa.Ne:
		return x.Max < y.Min || y.Max < x.Min
	case r.Cond.IsSigned() && max(x.Max, y.Max) > p.f.Type(r.X).Mask()>>1:
		return false
	}
	return x.Max < y.Min || x.Max == y.Min && r.Cond == r.Cond.OrEqual()
}

// narrowed returns the range of v, given the facts.
func (p *Prover) narrowed(v ssa.Value) Range {
	r, positive := RangeOf(p.f, v), p.f.Type(v).Mask()>>1
	for _, fact := range p.facts {
		if fact.X != v {
			fact = fact.Swapped()
		}
		if fact.X != v {
			continue
		}
		switch other := RangeOf(p.f, fact.Y); {
		case fact.Cond == ssa.ULt:
			r.Max = min(r.Max, other.Max-1)
		case fact.Cond == ssa.ULe:
			r.Max = min(r.Max, other.Max)
		case fact.Cond == ssa.UGt, fact.Cond == ssa.Ne && other.Max == 0:
			r.Min = max(r.Min, other.Min+1)
		case fact.Cond == ssa.UGe:
			r.Min = max(r.Min, other.Min)
		case other.Max > positive:
		case fact.Cond == ssa.SGt:
			r = Range{max(r.Min, other.Min+1), min(r.Max, positive)}
		case fact.Cond == ssa.SGe:
			r = Range{max(r.Min, other.Min), min(r.Max, positive)}
		}
	}
	return r
}
