package lanes

import "github.com/honejit/hone/internal/ssa"

// selected returns a piece of cond ? x : y.
func (l *Loop) selected(cond, x, y Node, width ssa.Type, i int) Node {
	mask, inverted := l.mask(cond, width, i)
	if inverted {
		x, y = y, x
	}
	isZero := func(n Node) bool { return l.nodes[n].Op == ssa.OpConst && l.nodes[n].Imm == 0 }
	switch {
	case isZero(y):
		return l.vector(ssa.OpVAnd, ssa.Void, l.piece(x, width, i), mask)
	case isZero(x):
		return l.vector(ssa.OpVAndNot, ssa.Void, l.piece(y, width, i), mask)
	}
	return l.blend(l.piece(x, width, i), l.piece(y, width, i), mask)
}

func (l *Loop) blend(x, y, mask Node) Node {
	return l.intern(Expr{Op: ssa.OpVBitSelect, Type: ssa.V128, Args: [3]Node{x, y, mask}})
}

func (l *Loop) compared(relation ssa.Cond, lane ssa.Type, x, y Node) Node {
	return l.intern(Expr{Op: ssa.OpVCmp, Type: ssa.V128, Part: lane, Args: [3]Node{x, y}, Imm: uint64(relation)})
}

// trueMask returns a piece with all ones in the lanes where the integer cond is not zero.
func (l *Loop) trueMask(cond Node, width ssa.Type, i int) Node {
	mask, inverted := l.mask(cond, width, i)
	if inverted {
		return l.vector(ssa.OpVNot, ssa.Void, mask, None)
	}
	return mask
}

// maxLogicDepth bounds how deep conditions are combined as masks, since those are not remembered.
const maxLogicDepth = 4

// isLogic reports whether n is a comparison, or a few that are combined.
func (l *Loop) isLogic(n Node, depth int) bool {
	e := &l.nodes[n]
	return e.Op == ssa.OpCmp || depth > 0 && isBitwise(vectorOps[e.Op]) && l.isLogic(e.Args[0], depth-1) && l.isLogic(e.Args[1], depth-1)
}

// mask is trueMask, or its complement if that is cheaper.
func (l *Loop) mask(cond Node, width ssa.Type, i int) (mask Node, inverted bool) {
	e := l.nodes[cond].Expr
	switch {
	case !l.nodes[cond].varies:
		return l.splat(l.Select(cond, l.Const(ssa.I32, -1), l.Const(ssa.I32, 0)), width), false
	case !l.isLogic(cond, maxLogicDepth):
		e = l.nodes[l.Truth(cond, true)].Expr
	case e.Op != ssa.OpCmp:
		return l.vector(vectorOps[e.Op], ssa.Void, l.trueMask(e.Args[0], width, i), l.trueMask(e.Args[1], width, i)), false
	}
	relation, lane := l.comparison(e)
	// Only these relations are one instruction, or two, on every CPU.
	if inverted = relation == ssa.Ne || relation.IsOrder() && relation.IsSigned() == (relation == relation.OrEqual()); inverted {
		relation = relation.Negated()
	}
	return l.resizedMask(e, relation, lane, width, i), inverted
}

// comparison returns the relation and the lanes in which to make a comparison.
func (l *Loop) comparison(e Expr) (relation ssa.Cond, lane ssa.Type) {
	x, y := l.nodes[e.Args[0]], l.nodes[e.Args[1]]
	if relation = ssa.Cond(e.Imm); relation.IsFloat() {
		return relation, x.Type
	}
	if !x.varies {
		x, y, e.Args[1] = y, x, e.Args[0]
	}
	if narrow := max(l.least, x.floor, x.fit()); !y.varies && y.Op != ssa.OpConst && narrow < x.union(y.interval).fit() {
		// An invariant that is compared with bytes is most likely a byte.
		if y.interval = unsignedRange(narrow); x.low < 0 {
			y.interval = signedRange(narrow)
		}
		l.require(ssa.ULe, l.with(ssa.OpAdd, e.Args[1], -y.low), l.Const(y.Type, y.high-y.low))
	}
	both := x.union(y.interval)
	lane = max(l.least, x.floor, y.floor, both.fit())
	if relation.IsOrder() && both.low >= 0 {
		const toUnsigned = ssa.ULt - ssa.SLt
		relation = ssa.SLt + (relation-ssa.SLt)%toUnsigned + toUnsigned*ssa.Cond(bit(!both.within(signedRange(lane))))
	}
	return relation, lane
}

func (l *Loop) resizedMask(e Expr, relation ssa.Cond, lane, width ssa.Type, i int) Node {
	switch own := widthOf(lane); {
	case own < width:
		return l.extended(l.resizedMask(e, relation, lane, width-1, i/2), width, i%2, false)
	case own > width:
		x, y := l.resizedMask(e, relation, lane, width+1, 2*i), l.resizedMask(e, relation, lane, width+1, 2*i+1)
		if width > ssa.I16 {
			return l.truncated(x, y, width)
		}
		return l.vector(ssa.OpVNarrowS, width, x, y)
	}
	return l.compared(relation, lane, l.piece(e.Args[0], width, i), l.piece(e.Args[1], width, i))
}
