package lanes

import (
	"github.com/honejit/hone/internal/ssa"
)

const maxRoots = 64

// Reduction is an integer that every iteration combines with some terms, by an
// operation whose order does not matter. Each lane of a vector gathers a share of them.
type Reduction struct {
	Next Node // what an iteration leaves for the next
	// Each chunk applies Op to the lanes of Sum, which start as Identity, and of Term.
	Op                  ssa.Op
	Lane                ssa.Type
	Sum, Identity, Term Node
	Result              Node // what is left for the next iteration, given Sum

	start  Node // the value before the first iteration
	ending Expr // unless it is zero, cuts the result down to a narrower type of the source
	terms  interval
	floor  ssa.Type
}

// vectorOps has the operation on lanes for each scalar one that has a plain twin.
var vectorOps = [256]ssa.Op{
	ssa.OpAdd: ssa.OpVAdd, ssa.OpSub: ssa.OpVSub, ssa.OpMul: ssa.OpVMul, ssa.OpAnd: ssa.OpVAnd, ssa.OpOr: ssa.OpVOr, ssa.OpXor: ssa.OpVXor,
	ssa.OpFAdd: ssa.OpVFAdd, ssa.OpFSub: ssa.OpVFSub, ssa.OpFMul: ssa.OpVFMul, ssa.OpFDiv: ssa.OpVFDiv, ssa.OpFMin: ssa.OpVFMin,
	ssa.OpFMax: ssa.OpVFMax, ssa.OpFNeg: ssa.OpVFNeg, ssa.OpFAbs: ssa.OpVFAbs, ssa.OpFSqrt: ssa.OpVFSqrt, ssa.OpFCeil: ssa.OpVFCeil,
	ssa.OpFFloor: ssa.OpVFFloor, ssa.OpFTrunc: ssa.OpVFTrunc, ssa.OpFNearest: ssa.OpVFNearest,
}

// onLanes returns the operation that e applies to each lane, if it has one.
func onLanes(e *Expr) ssa.Op { return max(vectorOps[e.Op], e.Op) }

func isBitwise(op ssa.Op) bool { return ssa.OpVAnd <= op && op <= ssa.OpVXor }
func isExtreme(op ssa.Op) bool { return ssa.OpVMinS <= op && op <= ssa.OpVMaxU }

// keepsLowBits reports whether n is some low bits of its operand, extended.
func (l *Loop) keepsLowBits(n Node) bool {
	e := &l.nodes[n]
	mask, isConstant := l.constant(e.Args[1])
	return e.Op == ssa.OpSExtLow || e.Op == ssa.OpAnd && isConstant && mask > 0 && mask&(mask+1) == 0
}

// Reduce adds the reduction by which carried, which starts as an invariant, becomes next.
func (l *Loop) Reduce(carried, start, next Node) {
	r := Reduction{Next: next, start: start}
	if l.keepsLowBits(next) {
		r.ending, next = l.nodes[next].Expr, l.nodes[next].Args[0]
	}
	last := l.nodes[next].Expr
	if r.Op, r.Lane = onLanes(&last), last.Part; r.Op == ssa.OpVSub {
		r.Op = ssa.OpVAdd
	}
	switch {
	case last.Type.IsFloat() || last.Part.IsFloat():
		l.Refuse("it carries a float, whose operations must stay in order")
	case r.Op != ssa.OpVAdd && !isBitwise(r.Op) && (!isExtreme(r.Op) || r.ending.Op != ssa.OpInvalid) || !l.nodes[next].carries:
		l.Refuse("an iteration needs a result of the one before")
	}
	l.Reductions = append(l.Reductions, r)
	if roots := len(l.roots); l.addTerms(next, carried, false) != 1 || len(l.roots) == roots {
		l.Refuse("an iteration needs a result of the one before")
	}
}

// addTerms takes n apart into terms of the last reduction, and returns how often carried is among them.
func (l *Loop) addTerms(n, carried Node, negated bool) int {
	r, e := &l.Reductions[len(l.Reductions)-1], l.nodes[n]
	switch op := onLanes(&e.Expr); {
	case len(l.roots) >= maxRoots:
		l.Refuse("it is too large")
	case n == carried && !negated:
		return 1
	case e.Args[0] == carried && l.keepsLowBits(n) && isExtreme(r.Op) && l.nodes[r.Next].within(e.interval):
		e.Args[0] = r.start // only that can have other bits
		r.start = l.Make(e.Expr)
		return 1
	case e.Part == r.Lane && (op == r.Op && e.varies || op == ssa.OpVSub && r.Op == ssa.OpVAdd && e.carries):
		count := l.addTerms(e.Args[0], carried, negated)
		if count > 1 { // sums of sums of the carried value would take exponential time
			return count
		}
		return count + l.addTerms(e.Args[1], carried, negated != (op == ssa.OpVSub))
	case negated && e.Type.IsVector():
		n = l.vector(ssa.OpVNeg, r.Lane, n, None)
	case negated:
		n = l.Binary(ssa.OpSub, l.Const(e.Type, 0), n)
	}
	if r.floor == ssa.Void {
		r.terms = l.nodes[n].interval
	}
	r.terms, r.floor = r.terms.union(l.nodes[n].interval), max(r.floor, l.nodes[n].floor, ssa.I8)
	l.roots = append(l.roots, l.intern(Expr{Op: opTerm, Args: [3]Node{n}, Imm: uint64(len(l.Reductions) - 1)}))
	return 0
}

// chooseLanes settles the lanes of a scalar reduction. Only a sum outgrows its terms.
func (r *Reduction) chooseLanes(l *Loop) {
	if r.Lane = max(r.floor, r.terms.fit(), l.least); r.Op == ssa.OpVAdd {
		r.Lane = l.nodes[r.start].Type
	} else if isExtreme(r.Op) && r.Lane == ssa.I64 {
		l.Refuse("vectors have no minimum or maximum of i64")
	}
	if isExtreme(r.Op) && r.terms.low >= 0 {
		r.Op = unsignedTwin(r.Op)
	}
}

func unsignedTwin(extreme ssa.Op) ssa.Op { return ssa.OpVMinU + (extreme-ssa.OpVMinS)&2 }

// Part returns the part of the instruction that applies Op.
func (r *Reduction) Part() ssa.Type { return partFor(r.Op, r.Lane) }

func partFor(op ssa.Op, lane ssa.Type) ssa.Type {
	if op.Info().Parts == 0 {
		return ssa.Void
	}
	return lane
}

func (r *Reduction) add(l *Loop, term Node) {
	if r.Term != None {
		term = l.vector(r.Op, r.Part(), r.Term, term)
	}
	r.Term = term
}

// addScalar adds all the lanes of a term. Those of a sum are widened by adding neighbours.
func (r *Reduction) addScalar(l *Loop, term Node) {
	e := l.nodes[term]
	width := l.widthFor(term, r.Lane)
	if r.Op != ssa.OpVAdd {
		width = r.Lane
	}
	if e.Op == ssa.OpMul && r.Op == ssa.OpVAdd && r.Lane == ssa.I32 && l.least <= ssa.I16 && l.lieIn(e.Args[0], e.Args[1], ssa.I16, signedRange(ssa.I16)) {
		for i := range l.piecesOf(ssa.I16) {
			r.add(l, l.vector(ssa.OpVDot, ssa.I32, l.piece(e.Args[0], ssa.I16, i), l.piece(e.Args[1], ssa.I16, i)))
		}
		return
	}
	unsigned := ssa.Op(bit(e.low >= 0))
	for i := range l.piecesOf(width) {
		x := l.piece(term, width, i)
		for lane := width + 1; lane <= min(r.Lane, ssa.I32); lane++ {
			x = l.vector(ssa.OpVAddPairsS+unsigned, lane, x, None)
		}
		if width < ssa.I64 && r.Lane == ssa.I64 {
			x = l.vector(r.Op, r.Lane, l.vector(ssa.OpVExtendLowS+unsigned, r.Lane, x, None), l.vector(ssa.OpVExtendHighS+unsigned, r.Lane, x, None))
		}
		r.add(l, x)
	}
}

// finish makes the nodes that begin and end a reduction. The result is right once a chunk has run.
func (r *Reduction) finish(l *Loop) {
	var identity int64
	lane, t := max(r.Lane, ssa.I8), l.nodes[r.start].Type
	switch r.Op {
	case ssa.OpVAnd, ssa.OpVMinU:
		identity = -1
	case ssa.OpVMinS:
		identity = signedRange(lane).high
	case ssa.OpVMaxS:
		identity = signedRange(lane).low
	}
	r.Identity = l.splatBits(lane, uint64(identity))
	r.Sum = l.intern(Expr{Op: OpCarried, Type: ssa.V128, Imm: 1<<32 | uint64(r.Term)<<16 | uint64(l.Len())})
	if t.IsVector() {
		r.Result = l.vector(r.Op, r.Part(), r.Sum, r.start)
		return
	}
	x := r.Sum
	for distance := vectorSize / 2; distance >= lane.Size(); distance /= 2 {
		x = l.vector(r.Op, r.Part(), x, l.permute(func(i int) (Node, int) { return x, i ^ distance }))
	}
	extract, extend := ssa.OpExtractLane, ssa.OpZExt
	if r.terms.low < 0 {
		extract, extend = extract+ssa.Op(bit(lane < ssa.I32)), ssa.OpSExt
	}
	if x = l.intern(Expr{Op: extract, Type: max(lane, ssa.I32), Part: lane, Args: [3]Node{x}}); l.nodes[x].Type != t {
		x = l.intern(Expr{Op: extend, Type: t, Args: [3]Node{x}})
	}
	if r.Result = r.combined(l, x); r.ending.Op != ssa.OpInvalid {
		r.ending.Args[0] = r.Result
		r.Result = l.intern(r.ending)
	}
}

// combined applies the reduction's scalar operation to x and the start.
func (r *Reduction) combined(l *Loop, x Node) Node {
	e := l.nodes[r.Next].Expr
	if r.ending.Op != ssa.OpInvalid {
		e = l.nodes[e.Args[0]].Expr
	}
	if e.Args = [3]Node{x, r.start}; e.Op == ssa.OpSub {
		e.Op = ssa.OpAdd
	} else if isExtreme(e.Op) {
		e.Op, e.Args = ssa.OpSelect, [3]Node{l.Compare(extremeRelations[e.Op-ssa.OpVMinS], x, r.start), x, r.start}
	}
	if e.Op == ssa.OpAdd && l.isConst(r.start, 0) {
		return x
	}
	return l.intern(e)
}

// extremeRelations has the relation in which each minimum and maximum stands to the other operand.
var extremeRelations = [...]ssa.Cond{ssa.SLt, ssa.ULt, ssa.SGt, ssa.UGt}
