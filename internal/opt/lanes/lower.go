package lanes

import (
	"slices"
	"sync"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// A chunk has as many iterations as a vector has lanes of the loop's narrowest type. A
// value in wider lanes so takes several vectors, its pieces. An integer is computed in the
// narrowest lanes that its range, and the bits that its user needs, allow.

const vectorSize = len(ssa.Vector{})

// lower rewrites the roots over vectors.
func (l *Loop) lower() {
	l.Reversed = l.descends()
	l.chooseLeast()
	l.Lanes, l.pieces = eval.Lanes(l.least), l.pieces[:0]
	for i := range l.Reductions {
		l.Reductions[i].chooseLanes(l)
	}
	for _, root := range l.roots {
		switch e := l.nodes[root].Expr; {
		case e.Op == opTerm:
			l.Reductions[e.Imm].addScalar(l, e.Args[0])
		case e.Op == opExit && l.Exits == None:
			l.Exits = l.trueMask(e.Args[0], l.least, 0)
		case e.Op == opExit:
			l.Exits = l.vector(ssa.OpVOr, ssa.Void, l.Exits, l.trueMask(e.Args[0], l.least, 0))
		}
	}
	for stream := range l.Streams {
		l.lowerStores(stream)
	}
	for i := range l.Reductions {
		l.Reductions[i].finish(l)
	}
}

// chooseLeast settles the narrowest lanes. A loop that only stores extends what it loads at once, if that is
// narrower than all else, which spares it moving lanes about.
func (l *Loop) chooseLeast() {
	l.least = ssa.I64
	onlyStores := !slices.ContainsFunc(l.roots, func(n Node) bool { return l.nodes[n].Op != ssa.OpStore })
	l.visit(l.roots, func(n Node) {
		e := &l.nodes[n]
		switch {
		case e.IsLoad() && onlyStores && l.isInOrder(e.Expr) && e.Type.IsInt():
			l.least = min(l.least, e.Type, e.Part+2)
		case e.IsLoad() && onlyStores && l.isInOrder(e.Expr):
			l.least = min(l.least, widthOf(e.Part)+1)
		case e.Part != ssa.Void && e.Op != ssa.OpSExtLow:
			l.least = min(l.least, widthOf(e.Part))
		case e.Type != ssa.Void && e.Op != ssa.OpCmp:
			l.least = min(l.least, widthOf(e.Type))
		}
		isSingle := func(arg Node) bool { return l.nodes[arg].Type == ssa.F32 }
		if e.Op == ssa.OpFromSigned || e.Op == ssa.OpFromUnsigned || e.Op != ssa.OpFPromote && slices.ContainsFunc(e.Args[:], isSingle) {
			l.least = min(l.least, ssa.I32)
		}
	})
	for _, r := range l.Reductions {
		l.least = min(l.least, l.nodes[r.start].Type)
	}
}

// Lane returns the type of the lanes of Exits.
func (l *Loop) Lane() ssa.Type { return l.least }

func (l *Loop) piecesOf(width ssa.Type) int { return 1 << (width - l.least) }

// iteration returns which of its chunk a lane belongs to. It is its own inverse.
func (l *Loop) iteration(lane int) int64 {
	if l.Reversed {
		lane = l.Lanes - 1 - lane
	}
	return int64(lane)
}

// widthFor returns the lanes to compute n in, if its low bits of some width are wanted.
func (l *Loop) widthFor(n Node, wanted ssa.Type) ssa.Type {
	return max(l.least, l.nodes[n].floor, min(wanted, l.nodes[n].fit()))
}

// piece returns vector i of those that hold the low bits of n, in lanes of a width.
func (l *Loop) piece(n Node, width ssa.Type, i int) Node {
	if !l.nodes[n].varies {
		return l.splat(n, width)
	}
	if missing := int(n) + 1 - len(l.pieces); missing > 0 {
		l.pieces = append(l.pieces, make([][16]Node, missing)...)
	}
	place := 1<<(width-ssa.I8) + i
	x := l.pieces[n][place]
	switch own := l.widthFor(n, width); {
	case x != None:
	case own < width:
		x = l.extended(l.piece(n, width-1, i/2), width, i%2, l.nodes[n].low >= 0)
	case own > width:
		x = l.narrowed(n, width, i)
	case l.nodes[n].Type.IsFloat():
		x = l.computeFloat(l.nodes[n].Expr, i)
	default:
		x = l.computeInteger(n, width, i)
	}
	l.pieces[n][place] = x
	return x
}

func (l *Loop) extended(x Node, width ssa.Type, half int, unsigned bool) Node {
	return l.vector(ssa.OpVExtendLowS+ssa.Op(2*half+bit(unsigned)), width, x, None)
}

// narrowed prefers to saturate, which is one instruction, and may do the work of a clamp as well.
func (l *Loop) narrowed(n Node, width ssa.Type, i int) Node {
	for unsigned, bounds := range [...]interval{signedRange(width), unsignedRange(width)} {
		if width > ssa.I16 || !l.nodes[n].within(bounds) {
			continue
		}
		if core := l.saturates(n, bounds); core != None && l.nodes[core].within(signedRange(width+1)) {
			n = core
		}
		return l.vector(ssa.OpVNarrowS+ssa.Op(unsigned), width, l.piece(n, width+1, 2*i), l.piece(n, width+1, 2*i+1))
	}
	return l.truncated(l.piece(n, width+1, 2*i), l.piece(n, width+1, 2*i+1), width)
}

// truncated returns the low halves of the lanes of x, and then of y.
func (l *Loop) truncated(x, y Node, width ssa.Type) Node {
	return l.permute(func(i int) (Node, int) {
		from := i + i/width.Size()*width.Size()
		return [...]Node{x, y}[from/vectorSize], from % vectorSize
	})
}

func (l *Loop) splat(n Node, width ssa.Type) Node {
	switch e := l.nodes[n].Expr; {
	case e.Op == ssa.OpConst && e.Type.IsInt():
		return l.splatBits(width, uint64(e.Type.Signed(e.Imm)))
	case e.Op == ssa.OpConst:
		return l.splatBits(width, e.Imm)
	case e.Type.IsFloat():
		width = e.Type
	case e.Type > max(width, ssa.I32):
		n = l.convert(ssa.OpTrunc, ssa.I32, n)
	case e.Type < width:
		n = l.convert(ssa.OpSExt, width, n)
	}
	return l.vector(ssa.OpSplat, width, n, None)
}

func (l *Loop) splatBits(lane ssa.Type, bits uint64) Node {
	return l.series(lane, func(int) uint64 { return bits })
}

func (l *Loop) series(lane ssa.Type, bits func(i int) uint64) Node {
	var bytes ssa.Vector
	for i := range eval.Lanes(lane) {
		eval.SetLane(&bytes, lane, i, bits(i))
	}
	return l.vectorConst(bytes)
}

// counter is a ramp, which all counters with that start and step share, plus constants.
func (l *Loop) counter(e Expr, width ssa.Type, i int) Node {
	step := l.nodes[e.Args[1]].low / int64(l.Rerolled)
	ramp := l.Ramp(width, l.splat(e.Args[0], width), l.splatBits(width, uint64(step*int64(l.Lanes))))
	return l.vector(ssa.OpVAdd, width, ramp, l.series(width, func(lane int) uint64 {
		return e.Imm + uint64(step*l.iteration(i*eval.Lanes(width)+lane))
	}))
}

func (l *Loop) computeInteger(n Node, width ssa.Type, i int) Node {
	e := l.nodes[n].Expr
	operand := func(which int) Node { return l.piece(e.Args[which], width, i) }
	switch op := onLanes(&e); e.Op {
	case ssa.OpLoad, ssa.OpLoadSigned:
		x := l.loaded(e, i)
		for lane := e.Part + 1; lane <= width; lane++ {
			x = l.extended(x, lane, 0, e.Op == ssa.OpLoad)
		}
		return x
	case OpCounter:
		return l.counter(e, width, i)
	case ssa.OpZExt, ssa.OpSExt, ssa.OpTrunc, ssa.OpBitcast:
		return operand(0)
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpVAvgU, ssa.OpVAddSatS, ssa.OpVAddSatU, ssa.OpVSubSatS, ssa.OpVSubSatU:
		return l.vector(op, partFor(op, width), operand(0), operand(1))
	case ssa.OpVAbs:
		return l.vector(op, width, operand(0), None)
	case ssa.OpVMinS, ssa.OpVMinU, ssa.OpVMaxS, ssa.OpVMaxU:
		return l.extremeOf(op, e, width, i)
	case opDistance:
		return l.vector(ssa.OpVSub, width, l.extremeOf(ssa.OpVMaxS, e, width, i), l.extremeOf(ssa.OpVMinS, e, width, i))
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		return l.shifted(e, width, operand(0))
	case ssa.OpSExtLow:
		if width <= e.Part {
			return operand(0)
		}
		count := l.Const(ssa.I32, int64(width.Bits()-e.Part.Bits()))
		return l.vector(ssa.OpVAShr, width, l.vector(ssa.OpVShl, width, operand(0), count), count)
	case ssa.OpByteSwap:
		x := operand(0)
		return l.permute(func(i int) (Node, int) { return x, i ^ (width.Size() - 1) })
	case ssa.OpPopcnt:
		return l.popcount(operand(0), width)
	case ssa.OpCmp:
		return l.selected(n, l.Const(e.Type, 1), l.Const(e.Type, 0), width, i)
	case ssa.OpSelect:
		return l.selected(e.Args[0], e.Args[1], e.Args[2], width, i)
	case ssa.OpToSignedSat, ssa.OpToUnsignedSat:
		if e.Type == ssa.I32 {
			return l.to32Bits(ssa.OpVToSignedSat+e.Op-ssa.OpToSignedSat, e.Args[0], i)
		}
	}
	return l.refuseOperation(e.Op)
}

func (l *Loop) refuseOperation(op ssa.Op) Node {
	l.Refuse(lackingReasons()[op])
	return None
}

var lackingReasons = sync.OnceValue(func() *[ssa.NumOps]Refusal {
	var reasons [ssa.NumOps]Refusal
	for op := range reasons {
		reasons[op] = Refusal("vectors have nothing like its " + ssa.Op(op).String())
	}
	return &reasons
})

func (l *Loop) extremeOf(op ssa.Op, e Expr, width ssa.Type, i int) Node {
	x, y := l.piece(e.Args[0], width, i), l.piece(e.Args[1], width, i)
	if width == ssa.I64 {
		return l.blend(x, y, l.compared(extremeRelations[op-ssa.OpVMinS], width, x, y))
	}
	if min(l.nodes[e.Args[0]].low, l.nodes[e.Args[1]].low) >= 0 {
		op = unsignedTwin(op)
	}
	return l.vector(op, width, x, y)
}

func (l *Loop) shifted(e Expr, width ssa.Type, x Node) Node {
	op, count := ssa.OpVShl+e.Op-ssa.OpShl, e.Args[1]
	if op == ssa.OpVAShr && l.nodes[e.Args[0]].low >= 0 {
		op = ssa.OpVLShr
	}
	switch c, isConstant := l.constant(count); {
	case l.nodes[count].varies:
		l.Refuse("it shifts by a count that varies")
	case isConstant && uint(c)%e.Type.Bits() >= width.Bits(): // to the left, since the lanes of other shifts are wide enough
		return l.splatBits(width, 0)
	case l.nodes[count].Type != ssa.I32:
		count = l.convert(ssa.OpTrunc, ssa.I32, count)
	}
	return l.vector(op, width, x, count)
}

func (l *Loop) popcount(x Node, width ssa.Type) Node {
	x = l.vector(ssa.OpVAddPairsU, ssa.I32, l.vector(ssa.OpVAddPairsU, ssa.I16, l.vector(ssa.OpVPopcnt, ssa.I8, x, None), None), None)
	if width == ssa.I64 {
		half := l.Const(ssa.I32, 32)
		x = l.vector(ssa.OpVLShr, width, l.vector(ssa.OpVAdd, width, x, l.vector(ssa.OpVShl, width, x, half)), half)
	}
	return x
}

func (l *Loop) computeFloat(e Expr, i int) Node {
	width := widthOf(e.Type)
	operand := func(which int) Node {
		if e.Args[which] == None {
			return None
		}
		return l.piece(e.Args[which], width, i)
	}
	switch op := onLanes(&e); e.Op {
	case ssa.OpLoad:
		return l.loaded(e, i)
	case ssa.OpBitcast:
		return operand(0)
	case ssa.OpSelect:
		return l.selected(e.Args[0], e.Args[1], e.Args[2], width, i)
	case ssa.OpFCopySign:
		return l.blend(operand(0), operand(1), l.splatBits(width, width.Mask()>>1))
	case ssa.OpFPromote:
		return l.vector(ssa.OpVPromote, ssa.Void, l.lowPair(e.Args[0], i), None)
	case ssa.OpFDemote:
		return l.to32Bits(ssa.OpVDemote, e.Args[0], i)
	case ssa.OpFromSigned, ssa.OpFromUnsigned:
		return l.fromInteger(e, i)
	default:
		if !eval.IsVector(op) {
			return l.refuseOperation(op)
		}
		return l.vector(op, e.Type, operand(0), operand(1))
	}
}

func (l *Loop) fromInteger(e Expr, i int) Node {
	op, x := ssa.OpVFromSigned, l.nodes[e.Args[0]]
	isUnsigned := e.Op == ssa.OpFromUnsigned && x.low < 0
	switch {
	case isUnsigned && x.Type == ssa.I32, x.high > signedRange(ssa.I32).high && x.within(unsignedRange(ssa.I32)):
		op = ssa.OpVFromUnsigned
	case isUnsigned || !x.within(signedRange(ssa.I32)):
		return l.refuseOperation(e.Op)
	}
	if e.Type == ssa.F64 {
		return l.vector(op, e.Type, l.lowPair(e.Args[0], i), None)
	}
	return l.vector(op, e.Type, l.piece(e.Args[0], ssa.I32, i), None)
}

// lowPair returns a vector that starts with the two 32-bit lanes of n from which piece i of 64-bit lanes is made.
func (l *Loop) lowPair(n Node, i int) Node {
	if l.least == ssa.I64 { // so it is a load
		return l.loaded(l.nodes[n].Expr, i)
	}
	x := l.piece(n, ssa.I32, i/2)
	return l.permute(func(at int) (Node, int) { return x, at | i%2*vectorSize/2 })
}

// to32Bits converts the float n by an operation that, given f64 lanes, fills only the low half.
func (l *Loop) to32Bits(op ssa.Op, n Node, i int) Node {
	from := l.nodes[n].Type
	converted := func(i int) Node { return l.vector(op, partFor(op, from), l.piece(n, widthOf(from), i), None) }
	if from == ssa.F32 {
		return converted(i)
	}
	halves := [...]Node{converted(2 * i), converted(2*i + 1)}
	return l.permute(func(at int) (Node, int) { return halves[at/(vectorSize/2)], at % (vectorSize / 2) })
}
