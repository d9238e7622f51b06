package irgen

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// This file has the arithmetic of kernels. All its choices are the same for each copy of a body.

func (k *kernel) converted(t ssa.Type, v ssa.Value) ssa.Value {
	d, from := k.choices, k.Func.Type(v)
	switch {
	case from == t:
		return v
	case t == ssa.V128:
		return k.Emit(ssa.Inst{Op: oneOf(d, ssa.OpSplat, ssa.OpFromScalar), Type: t, Part: from, Args: [3]ssa.Value{v}})
	case from == ssa.V128:
		return k.Emit(ssa.Inst{Op: ssa.OpExtractLane, Type: t, Part: t, Args: [3]ssa.Value{v}, Imm: d.Uint64N(2)})
	case from.IsInt() && t.IsInt() && from > t:
		return k.Convert(ssa.OpTrunc, t, v)
	case from.IsInt() && t.IsInt():
		return k.Convert(oneOf(d, ssa.OpZExt, ssa.OpSExt), t, v)
	case from.IsFloat() && t.IsFloat():
		return k.settled(k.Convert(ssa.OpFDemote-ssa.Op(t-ssa.F32), t, v))
	case from.Size() == t.Size() && d.oneIn(3):
		return k.Convert(ssa.OpBitcast, t, v)
	case t.IsFloat():
		return k.Convert(oneOf(d, ssa.OpFromSigned, ssa.OpFromUnsigned), t, k.converted(ssa.I32, v))
	}
	return k.converted(t, k.Convert(oneOf(d, ssa.OpToSignedSat, ssa.OpToUnsignedSat), ssa.I32, v))
}

// settled makes any NaN of a computed float a known one.
func (k *kernel) settled(v ssa.Value) ssa.Value {
	return k.canonical(entry{value: v, nan: k.Func.Type(v)})
}

func (k *kernel) leaf(t ssa.Type) ssa.Value {
	switch d := k.choices; d.IntN(12) {
	case 0:
		return k.invariants[t]
	case 1:
		if t != ssa.V128 {
			return k.converted(t, k.element)
		}
	case 2:
		if t != ssa.V128 {
			return k.Const(t, d.scalar(t))
		}
	}
	return k.load(t)
}

func (k *kernel) expression(t ssa.Type, depth int) ssa.Value {
	d := k.choices
	operand := func() ssa.Value { return k.expression(t, d.IntN(depth)) }
	switch {
	case depth == 0:
		return k.leaf(t)
	case t == ssa.V128:
		return k.vectorExpression(operand)
	case d.oneIn(10):
		return k.converted(t, k.expression(oneOf(d, k.types()...), depth-1))
	case d.oneIn(8):
		return k.Select(k.test(depth-1), operand(), operand())
	case d.oneIn(6):
		return k.extreme(operand(), operand())
	case t.IsInt():
		return k.integerExpression(t, operand)
	case d.oneIn(4):
		return k.settled(k.Unary(ssa.OpFNeg+ssa.Op(d.IntN(int(ssa.OpFNearest-ssa.OpFNeg+1))), operand()))
	}
	return k.settled(k.Binary(ssa.OpFAdd+ssa.Op(d.IntN(int(ssa.OpFCopySign-ssa.OpFAdd+1))), operand(), operand()))
}

func (k *kernel) relation(t ssa.Type) ssa.Cond {
	if t.IsFloat() {
		return ssa.FEq + ssa.Cond(k.choices.IntN(int(ssa.NumConds-ssa.FEq)))
	}
	return ssa.Cond(k.choices.IntN(int(ssa.FEq)))
}

func (k *kernel) test(depth int) ssa.Value {
	d := k.choices
	t := oneOf(d, ssa.I32, oneOf(d, k.types()...))
	switch {
	case t == ssa.V128 || d.oneIn(8):
		return k.expression(ssa.I32, depth)
	case d.oneIn(6):
		return k.Binary(oneOf(d, ssa.OpAnd, ssa.OpOr, ssa.OpXor), k.test(0), k.test(0))
	case t.IsInt() && d.oneIn(4):
		return k.Compare(k.relation(t), k.expression(t, depth), k.with(ssa.OpLShr, k.invariants[t], d.Uint64N(32)))
	}
	return k.Compare(k.relation(t), k.expression(t, depth), k.leaf(t))
}

// extreme chooses between two values by comparing them.
func (k *kernel) extreme(x, y ssa.Value) ssa.Value {
	cond := k.Compare(k.relation(k.Func.Type(x)), x, y)
	if k.choices.oneIn(2) {
		x, y = y, x
	}
	return k.Select(cond, x, y)
}

// bounded keeps x from passing a constant, and may compare it with a neighbour of that.
func (k *kernel) bounded(x ssa.Value, passes ssa.Cond, bound int64) ssa.Value {
	t := k.Func.Type(x)
	return k.Select(k.Compare(passes, x, k.Const(t, uint64(bound+oneOf[int64](k.choices, 0, 0, 0, 1, -1)))), k.Const(t, uint64(bound)), x)
}

func (k *kernel) integerExpression(t ssa.Type, operand func() ssa.Value) ssa.Value {
	d := k.choices
	switch x := operand(); d.IntN(16) {
	case 0, 1:
		return k.with(oneOf(d, ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL, ssa.OpRotR), x, d.Uint64N(oneOf[uint64](d, 9, 18, 70)))
	case 2:
		return k.Binary(oneOf(d, ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL), x, k.invariants[oneOf(d, ssa.I32, ssa.I64)])
	case 3:
		signs := k.with(ssa.OpAShr, k.Binary(ssa.OpSub, x, operand()), uint64(t.Bits()-1))
		return k.Binary(ssa.OpSub, k.Binary(ssa.OpXor, k.Func.Inst(signs).Args[0], signs), signs)
	case 4:
		return k.Select(k.Compare(oneOf(d, ssa.SLt, ssa.SLe), x, k.Const(t, oneOf[uint64](d, 0, 0, 1))), k.Binary(ssa.OpSub, k.Const(t, 0), x), x)
	case 5, 6:
		bounds := oneOf(d, [2]int64{0, 255}, [2]int64{-128, 127}, [2]int64{0, 65535}, [2]int64{-32768, 32767}, [2]int64{3, 200})
		if x = k.Binary(oneOf(d, ssa.OpAdd, ssa.OpSub), x, k.load(t)); d.oneIn(3) {
			top := k.Const(t, uint64(bounds[oneOf(d, 1, 1, 0)]))
			return k.Select(k.Compare(oneOf(d, ssa.SGt, ssa.SGe), x, top), top, k.bounded(x, ssa.SLt, bounds[0]))
		}
		return k.bounded(k.bounded(x, oneOf(d, ssa.SLt, ssa.SLe), bounds[0]), oneOf(d, ssa.SGt, ssa.SGe, ssa.UGt), bounds[1])
	case 7:
		return k.with(oneOf(d, ssa.OpLShr, ssa.OpAShr), k.with(ssa.OpAdd, k.Binary(ssa.OpAdd, x, k.load(t)), 1), 1)
	case 8:
		return k.Emit(ssa.Inst{Op: ssa.OpSExtLow, Type: t, Part: oneOf(d, ssa.I8, ssa.I16), Args: [3]ssa.Value{x}})
	case 9:
		return k.Unary(oneOf(d, ssa.OpPopcnt, ssa.OpByteSwap), x)
	case 10:
		return k.with(oneOf(d, ssa.OpAnd, ssa.OpAdd, ssa.OpMul, ssa.OpOr, ssa.OpUDiv, ssa.OpSDiv), x, oneOf[uint64](d, 1, 3, 7, 77, 255, 256, 65535))
	case 11:
		return k.converted(t, k.test(0))
	default:
		return k.Binary(oneOf(d, ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor), x, operand())
	}
}

func (k *kernel) vectorExpression(operand func() ssa.Value) ssa.Value {
	d := k.choices
	op := ssa.OpShuffle + ssa.Op(d.IntN(int(ssa.OpVNarrowU-ssa.OpShuffle+1)))
	info := op.Info()
	if info.Form == ssa.FormVecTest {
		return operand()
	}
	in := ssa.Inst{Op: op, Type: ssa.V128}
	for info.Parts != 0 && !info.Parts.Has(in.Part) {
		in.Part = ssa.I8 + ssa.Type(d.IntN(4))
	}
	for i := range info.Form.Arity() {
		in.Args[i] = operand()
	}
	switch {
	case info.Form == ssa.FormVecShift:
		in.Args[1] = k.invariants[ssa.I32]
	case op == ssa.OpShuffle:
		in.Imm = k.Func.VectorImm(d.pattern())
	case op == ssa.OpVCmp:
		in.Imm = uint64(k.relation(in.Part))
	}
	return k.Emit(in)
}

// reduced combines a sum with a term.
func (k *kernel) reduced(sum ssa.Value) ssa.Value {
	d, t := k.choices, k.Func.Type(sum)
	term := k.expression(t, d.IntN(3))
	switch {
	case t == ssa.V128:
		op, part := oneOf(d, ssa.OpVAdd, ssa.OpVAdd, ssa.OpVSub, ssa.OpVMinS, ssa.OpVMaxU), oneOf(d, ssa.I8, ssa.I16, ssa.I32)
		var ones ssa.Vector
		eval.SetLane(&ones, part, 1, 1)
		return k.lanewise(op, part, 0, sum, oneOf(d, term, term, k.Func.VectorConst(t, ones)))
	case d.oneIn(3):
		if d.oneIn(3) {
			sum = k.with(ssa.OpAnd, sum, oneOf[uint64](d, 255, 65535))
		}
		return k.extreme(sum, term)
	}
	next := k.Binary(oneOf(d, ssa.OpAdd, ssa.OpAdd, ssa.OpAdd, ssa.OpSub, ssa.OpAnd, ssa.OpOr, ssa.OpXor), sum, term)
	switch d.IntN(8) {
	case 0:
		return k.Select(k.test(0), next, sum)
	case 1:
		return k.with(ssa.OpAnd, next, 255)
	}
	return next
}
