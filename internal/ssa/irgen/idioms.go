package irgen

import "github.com/honejit/hone/internal/ssa"

// idiom emits a shape that folding or selection looks for, or a near miss of one.
func (g *generator) idiom() {
	shape := oneOf(g.dice,
		g.maskedShift, g.rotation, g.divideByConstant, g.resizeChain, g.constantChain, g.constantChain,
		g.scaledSum, g.bitTrick, g.sharedOperand, g.minMax, g.boolArithmetic, g.noWrap, g.narrowCompare, g.field,
		g.longProduct, g.wideProduct, g.carry)
	g.add(shape(g.pick(g.intType())))
}

// nearly returns x, or sometimes a neighbour that spoils the idiom.
func (g *generator) nearly(x uint64) uint64 {
	return oneOf(g.dice, x, x, x, x, x, x-1, x+1, x>>1, 2*x+1)
}

func (g *generator) width(x ssa.Value) uint64 { return uint64(g.Func.Type(x).Bits()) }

func (g *generator) like(x ssa.Value) ssa.Value { return g.pick(g.Func.Type(x)) }

func (g *generator) shiftOp() ssa.Op { return g.opBetween(ssa.OpShl, ssa.OpRotR) }

func (g *generator) arithmeticOp() ssa.Op {
	return oneOf(g.dice, ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor)
}

func (g *generator) maskedShift(x ssa.Value) ssa.Value {
	count := g.pick(g.intType())
	if g.oneIn(4) {
		count = g.with(oneOf(g.dice, ssa.OpAdd, ssa.OpOr, ssa.OpXor, ssa.OpURem), count, g.nearly(g.width(x)))
	} else {
		count = g.with(ssa.OpAnd, count, g.nearly(oneOf(g.dice, g.width(x)-1, g.width(x)-1, 31, 63)))
	}
	return g.Binary(g.shiftOp(), x, g.resize(g.intType(), count))
}

func (g *generator) rotation(x ssa.Value) ssa.Value {
	t, width := g.Func.Type(x), g.width(x)
	amount := g.Uint64N(width + 1)
	left, right := g.Const(t, amount), g.Const(t, g.nearly(width-amount))
	if g.oneIn(2) {
		left = g.like(x)
		right = g.Binary(ssa.OpSub, g.Const(t, oneOf(g.dice, 0, g.nearly(width))), left)
		if g.oneIn(2) {
			left, right = g.with(ssa.OpAnd, left, width-1), g.with(ssa.OpAnd, right, g.nearly(width-1))
		}
	}
	if g.oneIn(2) {
		left, right = right, left
	}
	join, down := oneOf(g.dice, ssa.OpOr, ssa.OpOr, ssa.OpXor, ssa.OpAdd), oneOf(g.dice, ssa.OpLShr, ssa.OpLShr, ssa.OpLShr, ssa.OpAShr)
	return g.Binary(join, g.Binary(ssa.OpShl, x, left), g.Binary(down, x, right))
}

func (g *generator) divideByConstant(x ssa.Value) ssa.Value {
	t, op := g.Func.Type(x), g.opBetween(ssa.OpSDiv, ssa.OpURem)
	divisor := g.scalar(t)
	if (divisor == 0 || divisor == t.Mask() && op == ssa.OpSDiv) && !g.risks() {
		divisor = 7
	}
	return g.with(op, x, divisor)
}

// resizeChain truncates and extends, with arithmetic between that may dirty the upper bits of a register.
func (g *generator) resizeChain(x ssa.Value) ssa.Value {
	for range 2 + g.IntN(3) {
		if x = g.resize(g.intType(), x); g.oneIn(3) {
			x = g.Binary(g.arithmeticOp(), x, g.like(x))
		}
	}
	return x
}

// constantChain gives reassociation, known bits and bit-field matching their work.
func (g *generator) constantChain(x ssa.Value) ssa.Value {
	t, op, count := g.Func.Type(x), g.arithmeticOp(), g.Uint64N(g.width(x))
	for range 2 + g.IntN(3) {
		switch g.IntN(5) {
		case 0:
			x = g.Binary(op, g.constant(t), x)
		case 1, 2:
			x = g.with(g.shiftOp(), x, oneOf(g.dice, count, count, g.Uint64N(g.width(x)+2)))
		default:
			x = g.Binary(oneOf(g.dice, op, ssa.OpAnd, g.arithmeticOp()), x, g.constant(t))
		}
	}
	return x
}

func (g *generator) scaledSum(x ssa.Value) ssa.Value {
	index := g.resize(g.Func.Type(x), g.pick(g.intType()))
	switch g.IntN(3) {
	case 0:
		index = g.with(ssa.OpShl, index, g.Uint64N(5))
	case 1:
		index = g.with(ssa.OpMul, index, g.Uint64N(10))
	default:
		index = g.Binary(ssa.OpMul, index, g.like(x))
	}
	sum := g.Binary(oneOf(g.dice, ssa.OpAdd, ssa.OpAdd, ssa.OpSub), x, index)
	return g.Binary(ssa.OpAdd, sum, g.constant(g.Func.Type(x)))
}

func (g *generator) bitTrick(x ssa.Value) ssa.Value {
	t := g.Func.Type(x)
	var y ssa.Value
	switch g.IntN(6) {
	case 0:
		y = g.with(ssa.OpSub, x, g.nearly(1))
	case 1:
		y = g.Binary(ssa.OpSub, g.Const(t, 0), x)
	case 2:
		y = g.with(ssa.OpXor, g.like(x), t.Mask())
	case 3:
		y = g.Binary(ssa.OpShl, g.Const(t, 1), g.like(x))
	case 4:
		y = g.with(ssa.OpSub, g.Binary(ssa.OpShl, g.Const(t, 1), g.like(x)), 1)
	default:
		y = g.with(ssa.OpAShr, x, g.nearly(g.width(x)-1))
	}
	return g.Binary(oneOf(g.dice, ssa.OpAnd, ssa.OpAnd, ssa.OpOr, ssa.OpXor), x, y)
}

// sharedOperand makes a small tree over two leaves, which often cancels or repeats itself.
func (g *generator) sharedOperand(x ssa.Value) ssa.Value {
	nodes := []ssa.Value{x, g.like(x)}
	for range 2 + g.IntN(2) {
		last, other := nodes[len(nodes)-1], oneOf(g.dice, nodes...)
		if g.oneIn(2) {
			last, other = other, last
		}
		nodes = append(nodes, g.Binary(g.arithmeticOp(), last, other))
	}
	return nodes[len(nodes)-1]
}

func (g *generator) minMax(x ssa.Value) ssa.Value {
	if t := g.anyType(); t.IsFloat() {
		x = g.pick(t)
	}
	y := g.like(x)
	cond := g.Compare(g.relation(g.Func.Type(x)), x, y)
	if g.oneIn(3) {
		g.add(cond)
	}
	return g.Select(cond, oneOf(g.dice, x, x, y), oneOf(g.dice, y, y, x))
}

func (g *generator) boolArithmetic(x ssa.Value) ssa.Value {
	t := g.Func.Type(x)
	if g.oneIn(2) {
		return g.Binary(g.arithmeticOp(), x, g.resize(t, g.compare()))
	}
	usual := func() ssa.Value {
		return oneOf(g.dice, x, g.Const(t, 0), g.Const(t, 1), g.Const(t, t.Mask()), g.constant(t))
	}
	return g.Select(g.condition(), usual(), usual())
}

// noWrap makes promises that hold because the operands are small.
func (g *generator) noWrap(x ssa.Value) ssa.Value {
	t := g.Func.Type(x)
	small, flags := g.with(ssa.OpAnd, x, t.Mask()>>4), ssa.FlagNoSignedWrap|ssa.FlagNoUnsignedWrap
	op, y := oneOf(g.dice, ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl), g.with(ssa.OpAnd, g.like(x), 3)
	if g.oneIn(2) {
		y = g.Const(t, g.Uint64N(4))
	}
	if op == ssa.OpSub || g.oneIn(3) {
		small, flags = g.with(ssa.OpAShr, x, 4), ssa.FlagNoSignedWrap
	}
	return g.resize(g.intType(), g.flag(g.Binary(op, small, y), flags))
}

// narrowCompare compares an extended or masked value with a constant that may be out of its range.
func (g *generator) narrowCompare(x ssa.Value) ssa.Value {
	t := g.intType()
	if x = g.resize(t, x); g.oneIn(3) {
		x = g.with(ssa.OpAnd, x, oneOf[uint64](g.dice, 1, 0xff, 0xffff, 0xffff_ffff))
	}
	y := g.constant(t)
	if g.oneIn(3) {
		y = g.resize(t, g.pick(g.intType()))
	}
	return g.Compare(g.relation(t), x, y)
}

// laneSum adds or subtracts vectors that some CPUs can compute in the same instruction.
func (g *generator) laneSum() {
	lane, x, y := oneOf(g.dice, ssa.I16, ssa.I32), g.pick(ssa.V128), g.pick(ssa.V128)
	extension := g.opBetween(ssa.OpVExtendLowS, ssa.OpVExtendHighU)
	extended := func(v ssa.Value) ssa.Value {
		return g.lanewise(oneOf(g.dice, extension, extension, ssa.OpVExtendLowU), lane, 0, v)
	}
	first := g.pick(ssa.V128)
	var second ssa.Value
	switch g.IntN(7) {
	case 0:
		first, second = extended(x), extended(y)
	case 1:
		second = extended(y)
	case 2:
		second = g.lanewise(ssa.OpVMul, lane, 0, extended(x), extended(y))
	case 3:
		second = g.lanewise(ssa.OpVMul, lane, 0, x, y)
	case 4:
		second = g.lanewise(oneOf(g.dice, ssa.OpVAddPairsS, ssa.OpVAddPairsU), lane, 0, x)
	case 5:
		second = g.lanewise(oneOf(g.dice, ssa.OpVAShr, ssa.OpVLShr), lane, 0, x, g.Const(ssa.I32, g.Uint64N(40)))
	default:
		first = g.lanewise(oneOf(g.dice, ssa.OpVMaxS, ssa.OpVMaxU), lane, 0, x, y)
		second = g.lanewise(oneOf(g.dice, ssa.OpVMinS, ssa.OpVMinU), lane, 0, y, x)
	}
	g.add(g.lanewise(oneOf(g.dice, ssa.OpVAdd, ssa.OpVSub), oneOf(g.dice, lane, lane, lane, ssa.I8, ssa.I64), 0, first, second))
}
