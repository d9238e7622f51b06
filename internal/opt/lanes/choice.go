package lanes

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
)

// choice returns the node of a select, which may be a minimum or the like in disguise.
func (l *Loop) choice(e Expr) Node {
	cond, x, y := e.Args[0], e.Args[1], e.Args[2]
	if c, ok := l.constant(cond); ok || x == y {
		return e.Args[1+bit(c == 0)]
	}
	if other := l.nodes[y]; other.Op == ssa.OpSelect && l.areOpposite(cond, other.Args[0]) {
		return l.Select(cond, x, other.Args[1])
	}
	if !l.nodes[cond].varies || e.Type.IsVector() {
		return l.intern(e)
	}
	n := l.extreme(cond, x, y)
	if n == None && e.Type.IsInt() {
		if n = l.update(cond, x, y, true); n == None {
			n = l.update(cond, y, x, false)
		}
	}
	if n == None {
		n = l.intern(e)
	}
	return n
}

// update makes c ? x + d : x into x + (c ? d : 0), which is cheaper, and may be part of a reduction.
func (l *Loop) update(cond, changed, x Node, holds bool) Node {
	op := l.nodes[changed].Op
	d := l.partner(changed, op, x)
	if d == None || op != ssa.OpAdd && op != ssa.OpSub && op != ssa.OpOr && op != ssa.OpXor {
		return None
	}
	return l.Binary(op, x, l.Select(l.Truth(cond, holds), d, l.Const(l.nodes[x].Type, 0)))
}

// extreme returns the minimum, maximum or absolute value that a select computes, or None.
func (l *Loop) extreme(cond, x, y Node) Node {
	test, t := l.nodes[cond].Expr, l.nodes[x].Type
	relation, a, b := ssa.Cond(test.Imm), test.Args[0], test.Args[1]
	if test.Op != ssa.OpCmp || l.nodes[a].Type != t {
		return None
	}
	for _, arm := range [...]Node{x, y} {
		if l.comparesAlike(relation, a, arm, b) {
			a = arm
		}
	}
	if a != x && a != y {
		relation, a, b = relation.Swapped(), b, a
	}
	if a == y {
		relation, x, y = relation.Negated(), y, x
	}
	switch { // it is now a relation b ? x : y
	case a != x:
	case t.IsFloat() && b == y:
		return l.floatExtreme(relation, x, y)
	case !relation.IsOrder():
	case b == y || l.isSameBound(relation, b, y):
		op := ssa.OpVMinS + ssa.Op(bit(!relation.IsSigned())+2*bit(!relation.IsLess()))
		return l.saturated(l.intern(Expr{Op: op, Type: t, Args: [3]Node{x, y}}))
	case (relation == ssa.SGt || relation == ssa.SGe) && l.partner(y, ssa.OpSub, l.Const(t, 0)) == x:
		if zero := l.Const(t, 0); b == zero || l.isSameBound(relation, b, zero) {
			return l.absolute(x)
		}
	}
	return None
}

// comparesAlike reports whether bounded is x with one bound, which makes no difference to how it compares with a constant.
func (l *Loop) comparesAlike(relation ssa.Cond, x, bounded, compared Node) bool {
	c, isConstant := l.constant(compared)
	low, hasLow := l.constant(l.partner(bounded, ssa.OpVMaxS, x))
	high, hasHigh := l.constant(l.partner(bounded, ssa.OpVMinS, x))
	return relation.IsSigned() && isConstant && (hasLow && low < c || hasHigh && high > c)
}

// isSameBound reports whether comparing with one constant is as comparing with another, as x <= 254 is x < 255.
func (l *Loop) isSameBound(relation ssa.Cond, compared, other Node) bool {
	c, ok := l.constant(compared)
	step := int64(1 - 2*bit(relation.IsLess() != (relation == relation.OrEqual())))
	return ok && abs(c) < 1<<30 && (relation.IsSigned() || c > 0) && l.isConst(other, c+step)
}

// floatExtreme is for x relation y ? x : y. The pseudo forms give their first operand if either is NaN.
func (l *Loop) floatExtreme(relation ssa.Cond, x, y Node) Node {
	e := Expr{Type: l.nodes[x].Type, Args: [3]Node{y, x}}
	switch relation {
	case ssa.FLt:
		e.Op = ssa.OpVFPseudoMin
	case ssa.FGt:
		e.Op = ssa.OpVFPseudoMax
	case ssa.FNotLt:
		e.Op, e.Args = ssa.OpVFPseudoMax, [3]Node{x, y}
	case ssa.FNotGt:
		e.Op, e.Args = ssa.OpVFPseudoMin, [3]Node{x, y}
	default:
		return None
	}
	return l.intern(e)
}

// unclamped returns what n, which may be minima and maxima with constants, keeps within a range, and that range.
func (l *Loop) unclamped(n Node) (core Node, r interval) {
	e := &l.nodes[n]
	c, isConstant := l.constant(e.Args[1])
	if !isConstant || e.Op < ssa.OpVMinS || e.Op > ssa.OpVMaxU || (e.Op == ssa.OpVMinU || e.Op == ssa.OpVMaxU) && min(c, l.nodes[e.Args[0]].low) < 0 {
		return n, e.interval
	}
	if core, r = l.unclamped(e.Args[0]); e.Op <= ssa.OpVMinU {
		return core, interval{min(r.low, c), min(r.high, c)}
	}
	return core, interval{max(r.low, c), max(r.high, c)}
}

// saturates returns x if n is just x kept within bounds, and otherwise None.
func (l *Loop) saturates(n Node, bounds interval) Node {
	core, r := l.unclamped(n)
	if all := l.nodes[core].interval; core == n || r != (interval{max(all.low, bounds.low), min(all.high, bounds.high)}) {
		return None
	}
	return core
}

// saturated returns n as saturating arithmetic, if it is that.
func (l *Loop) saturated(n Node) Node {
	for lane := ssa.I8; lane <= ssa.I16; lane++ {
		for unsigned, bounds := range [...]interval{signedRange(lane), unsignedRange(lane)} {
			e := l.nodes[l.saturates(n, bounds)].Expr
			if (e.Op == ssa.OpAdd || e.Op == ssa.OpSub) && l.lieIn(e.Args[0], e.Args[1], lane, bounds) {
				e.Op, e.Part = ssa.OpVAddSatS+ssa.Op(unsigned+2*bit(e.Op == ssa.OpSub)), lane
				return l.intern(e)
			}
		}
	}
	return n
}

// KeepsInRange reports whether a conversion to an i32 cannot trap under a condition,
// such as compilers for WebAssembly put in front of it.
func (l *Loop) KeepsInRange(cond Node, conversion Expr) bool {
	x := conversion.Args[0]
	t := l.nodes[x].Type
	bound := func(limit float64) Node {
		bits := math.Float64bits(limit)
		if t == ssa.F32 {
			bits = uint64(math.Float32bits(float32(limit)))
		}
		return l.intern(Expr{Op: ssa.OpConst, Type: t, Imm: bits})
	}
	if conversion.Op == ssa.OpToSigned {
		return l.implies(cond, l.Compare(ssa.FLt, l.convert(ssa.OpFAbs, t, x), bound(1<<31)), maxLogicDepth)
	}
	return l.implies(cond, l.Compare(ssa.FLt, x, bound(1<<32)), maxLogicDepth) && l.implies(cond, l.Compare(ssa.FGe, x, bound(0)), maxLogicDepth)
}

// implies reports whether a comparison plainly holds if cond is not zero.
func (l *Loop) implies(cond, comparison Node, depth int) bool {
	switch e := l.nodes[cond].Expr; {
	case cond == comparison || depth == 0:
		return cond == comparison
	case e.Op == ssa.OpCmp:
		return ssa.Cond(e.Imm) == ssa.Ne && l.isConst(e.Args[1], 0) && l.implies(e.Args[0], comparison, depth-1)
	default:
		return e.Op == ssa.OpAnd && (l.implies(e.Args[0], comparison, depth-1) || l.implies(e.Args[1], comparison, depth-1))
	}
}
