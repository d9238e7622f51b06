package lanes

import (
	"math/bits"
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// Make returns the node of a pure expression, in the standard form that lets the copies
// of an unrolled body look alike, and in the operations that vectors are good at.
func (l *Loop) Make(e Expr) Node {
	if e.Op == ssa.OpSelect {
		return l.choice(e)
	}
	if e.Op == ssa.OpShuffle && slices.Max(l.f.Vectors[e.Imm][:]) < byte(vectorSize) {
		e.Args[1] = e.Args[0] // LLVM puts any vector there, even a sum that is under way
	}
	if !e.Type.IsInt() || !eval.IsScalar(e.Op) {
		return l.intern(e)
	}
	l.order(&e)
	n := l.folded(e)
	if n == None && (l.nodes[e.Args[0]].varies || l.nodes[e.Args[1]].varies) {
		if n = l.counted(e); n == None {
			n = l.idiom(e)
		}
	}
	if n == None {
		n = l.intern(e)
	}
	return n
}

// folded applies the rules of constants and identities. Like the other rules, it returns None if none applies.
func (l *Loop) folded(e Expr) Node {
	x, y := l.nodes[e.Args[0]], l.nodes[e.Args[1]]
	c, isConstant := l.constant(e.Args[1])
	if x.Op == ssa.OpConst && (isConstant || e.Args[1] == None) {
		result, _, _ := eval.Scalar(&ssa.Inst{Op: e.Op, Type: e.Type, Part: e.Part, Imm: e.Imm}, x.Type, x.Imm, y.Imm)
		return l.Const(e.Type, int64(result))
	}
	switch {
	case e.Op == ssa.OpSub && e.Args[0] == e.Args[1]:
		return l.Const(e.Type, 0)
	case e.Op == ssa.OpOr && l.areOpposite(e.Args[0], e.Args[1]):
		return l.Always()
	case e.Op == ssa.OpTrunc && (x.Op == ssa.OpZExt || x.Op == ssa.OpSExt):
		return x.Args[0]
	case !isConstant:
	case e.Op == ssa.OpSub:
		return l.with(ssa.OpAdd, e.Args[0], -c)
	case e.Op == ssa.OpAdd && x.Op == ssa.OpAdd && l.nodes[x.Args[1]].Op == ssa.OpConst:
		return l.with(ssa.OpAdd, x.Args[0], c+l.nodes[x.Args[1]].low)
	case e.Op == ssa.OpMul && c > 0 && c&(c-1) == 0:
		return l.with(ssa.OpShl, e.Args[0], int64(bits.TrailingZeros64(uint64(c))))
	case c == 0 && (e.Op == ssa.OpAdd || e.Op == ssa.OpOr || e.Op == ssa.OpShl),
		e.Op == ssa.OpAnd && c&(c+1) == 0 && x.within(interval{0, c}),
		e.Op == ssa.OpSExtLow && x.within(signedRange(e.Part)):
		return e.Args[0]
	}
	return None
}

func (l *Loop) areOpposite(a, b Node) bool {
	x, y := &l.nodes[a], &l.nodes[b]
	return x.Op == ssa.OpCmp && y.Op == ssa.OpCmp && x.Args == y.Args && ssa.Cond(x.Imm).Negated() == ssa.Cond(y.Imm)
}

// counted makes one counter of arithmetic on counters and invariants.
func (l *Loop) counted(e Expr) Node {
	x, xStep, xFollows := l.course(e.Args[0])
	y, yStep, yFollows := l.course(e.Args[1])
	c, isConstant := l.constant(e.Args[1])
	if !xFollows || !yFollows {
		return None
	}
	switch {
	case e.Op == ssa.OpAdd:
		return l.Counter(l.sum(x, y, 1), xStep+yStep)
	case e.Op == ssa.OpSub:
		return l.Counter(l.sum(x, y, -1), xStep-yStep)
	case e.Op == ssa.OpMul && isConstant:
		return l.Counter(l.scaled(x, c), xStep*c)
	case e.Op == ssa.OpShl && isConstant:
		factor := int64(1) << (uint(c) % e.Type.Bits())
		return l.Counter(l.scaled(x, factor), xStep*factor)
	case e.Op == ssa.OpOr && isConstant && l.nodes[x].Op == ssa.OpConst && 0 < c && c < xStep&-xStep && l.nodes[x].low&c == 0:
		return l.Counter(l.with(ssa.OpAdd, x, c), xStep)
	case e.Op == ssa.OpXor && isConstant && c == -1:
		return l.Counter(l.sum(y, x, -1), -xStep)
	case e.Op == ssa.OpTrunc:
		variable, constant := l.split(x)
		return l.Counter(l.with(ssa.OpAdd, l.convert(e.Op, e.Type, variable), constant), xStep)
	}
	return None
}

// split takes the constant out of an invariant sum.
func (l *Loop) split(n Node) (variable Node, constant int64) {
	e := l.nodes[n].Expr
	if c, ok := l.constant(n); ok {
		return l.Const(e.Type, 0), c
	}
	if c, ok := l.constant(e.Args[1]); ok && e.Op == ssa.OpAdd {
		return e.Args[0], c
	}
	return n, 0
}

// sum returns x + sign*y, with its constant added last.
func (l *Loop) sum(x, y Node, sign int64) Node {
	x, a := l.split(x)
	y, b := l.split(y)
	return l.with(ssa.OpAdd, l.Binary([...]ssa.Op{ssa.OpAdd, ssa.OpSub}[bit(sign < 0)], x, y), a+sign*b)
}

// scaled returns x*factor, with its constant added last.
func (l *Loop) scaled(x Node, factor int64) Node {
	x, c := l.split(x)
	return l.with(ssa.OpAdd, l.with(ssa.OpMul, x, factor), c*factor)
}

// idiom is for integers that vary.
func (l *Loop) idiom(e Expr) Node {
	a, b := e.Args[0], e.Args[1]
	c, isConstant := l.constant(b)
	switch e.Op {
	case ssa.OpRotL, ssa.OpRotR:
		counts := []Node{b, l.Binary(ssa.OpSub, l.Const(l.nodes[b].Type, 0), b), b}[bit(e.Op == ssa.OpRotR):]
		return l.Binary(ssa.OpOr, l.Binary(ssa.OpShl, a, counts[0]), l.Binary(ssa.OpLShr, a, counts[1]))
	case ssa.OpUMulHigh: // as a division by a constant has
		if isConstant && e.Type == ssa.I64 && l.nodes[a].within(unsignedRange(ssa.I32)) {
			low := l.with(ssa.OpLShr, l.with(ssa.OpMul, a, int64(uint32(c))), 32)
			return l.with(ssa.OpLShr, l.Binary(ssa.OpAdd, l.with(ssa.OpMul, a, int64(uint64(c)>>32)), low), 32)
		}
	case ssa.OpSub: // (x ^ signs) - signs
		return l.absoluteBySigns(a, ssa.OpXor, b)
	case ssa.OpXor: // (x + signs) ^ signs
		return max(l.absoluteBySigns(a, ssa.OpAdd, b), l.absoluteBySigns(b, ssa.OpAdd, a))
	case ssa.OpLShr, ssa.OpAShr:
		if isConstant && c == 1 {
			return l.average(a)
		}
	}
	return None
}

// partner returns the other operand of n, if n is an op with the given one.
func (l *Loop) partner(n Node, op ssa.Op, operand Node) Node {
	switch e := &l.nodes[n]; {
	case e.Op != op:
	case e.Args[0] == operand:
		return e.Args[1]
	case e.Args[1] == operand && op.Is(ssa.Commutes):
		return e.Args[0]
	}
	return None
}

func (l *Loop) absoluteBySigns(n Node, op ssa.Op, signs Node) Node {
	x := l.partner(n, op, signs)
	if x == None || !l.isConst(l.partner(signs, ssa.OpAShr, x), int64(l.nodes[x].Type.Bits()-1)) {
		return None
	}
	return l.absolute(x)
}

func (l *Loop) absolute(x Node) Node {
	e := l.nodes[x].Expr
	if e.Op == ssa.OpSub && l.nodes[e.Args[0]].union(l.nodes[e.Args[1]].interval).isBelow(int(e.Type.Bits()-3)) {
		return l.intern(Expr{Op: opDistance, Type: e.Type, Args: e.Args})
	}
	return l.intern(Expr{Op: ssa.OpVAbs, Type: e.Type, Args: [3]Node{x}})
}

// average returns half of a sum of two small numbers and 1.
func (l *Loop) average(sum Node) Node {
	outer := l.nodes[sum].Expr
	if outer.Op != ssa.OpAdd {
		return None
	}
	for i := range 2 {
		inner, other := l.nodes[outer.Args[i]].Expr, outer.Args[1-i]
		x, y := inner.Args[0], inner.Args[1]
		if !l.isConst(other, 1) {
			y, other = other, y
		}
		if inner.Op != ssa.OpAdd || !l.isConst(other, 1) {
			continue
		}
		for lane := ssa.I8; lane <= ssa.I16; lane++ {
			if l.lieIn(x, y, lane, unsignedRange(lane)) {
				return l.intern(Expr{Op: ssa.OpVAvgU, Type: outer.Type, Part: lane, Args: [3]Node{x, y}})
			}
		}
	}
	return None
}

// lieIn reports whether x and y are in a range, and can be had in lanes that hold it.
func (l *Loop) lieIn(x, y Node, lane ssa.Type, r interval) bool {
	a, b := &l.nodes[x], &l.nodes[y]
	return a.union(b.interval).within(r) && max(a.floor, b.floor) <= lane
}
