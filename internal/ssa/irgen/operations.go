package irgen

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// operation emits any pure operation that the options allow.
func (g *generator) operation() {
	if g.program.options.Wide && g.oneIn(3) {
		g.wideOperations()
	} else if g.has(ssa.V128) && g.oneIn(12) {
		g.laneSum()
	} else if g.has(ssa.V128) && g.oneIn(2) {
		g.vectorOperation(g.opBetween(ssa.OpSplat, ssa.OpVDemote), ssa.V128)
	} else if g.has(ssa.F32) && g.oneIn(3) {
		g.floatOperation(g.opBetween(ssa.OpFAdd, ssa.OpBitcast), oneOf(g.dice, ssa.F32, ssa.F64))
	} else {
		g.add(g.intOperation(g.opBetween(ssa.OpAdd, ssa.OpSelect), g.intType()))
	}
}

func (g *generator) opBetween(first, last ssa.Op) ssa.Op {
	return first + ssa.Op(g.IntN(int(last-first)+1))
}

func (g *generator) intOperation(op ssa.Op, t ssa.Type) ssa.Value {
	switch form := op.Info().Form; {
	case op.Is(ssa.MayTrap):
		return g.divide(op, t)
	case op == ssa.OpSExtLow:
		if t == ssa.I8 {
			t = ssa.I32
		}
		return g.Emit(ssa.Inst{Op: op, Type: t, Part: g.intUpTo(t - 1), Args: [3]ssa.Value{g.pick(t)}})
	case form == ssa.FormIntUnary:
		return g.Unary(op, g.pick(t))
	case form == ssa.FormIntBinary:
		return g.Binary(op, g.pick(t), g.pick(t))
	case form == ssa.FormShift:
		return g.Binary(op, g.pick(t), g.pick(g.intType()))
	case form == ssa.FormConvert:
		return g.resize(g.intType(), g.pick(t))
	case form == ssa.FormCompare:
		return g.compare()
	}
	t = g.anyType()
	return g.Select(g.condition(), g.pick(t), g.pick(t))
}

// intUpTo returns an integer type for a part, whatever the options.
func (g *generator) intUpTo(widest ssa.Type) ssa.Type { return 1 + ssa.Type(g.IntN(int(widest))) }

func (g *generator) divide(op ssa.Op, t ssa.Type) ssa.Value {
	x, y := g.pick(t), g.pick(t)
	if g.risks() {
		return g.Binary(op, x, y)
	}
	traps := g.Compare(ssa.Eq, y, g.Const(t, 0))
	if op == ssa.OpSDiv {
		traps = g.Compare(ssa.ULe, g.with(ssa.OpAdd, y, 1), g.Const(t, 1))
	}
	return g.flag(g.Binary(op, x, g.Select(traps, g.Const(t, 3), y)), ssa.FlagNoTrap)
}

func (g *generator) relation(t ssa.Type) ssa.Cond {
	if t.IsFloat() {
		return ssa.FEq + ssa.Cond(g.IntN(int(ssa.NumConds-ssa.FEq)))
	}
	return ssa.Cond(g.IntN(int(ssa.FEq)))
}

func (g *generator) compare() ssa.Value {
	t := g.anyType()
	if t.IsVector() {
		t = ssa.I32
	}
	x := g.pickLoose(t, t)
	y := oneOf(g.dice, g.constant(t), g.constant(t), g.Const(t, 0), x)
	if g.oneIn(2) {
		y = g.pickLoose(t, t)
	}
	return g.Compare(g.relation(t), x, y)
}

// condition returns an integer that is worth branching or selecting on.
func (g *generator) condition() ssa.Value {
	t := g.intType()
	switch g.IntN(9) {
	case 0:
		return g.pick(t)
	case 1:
		return g.with(ssa.OpAnd, g.pick(t), 1<<g.UintN(t.Bits()))
	case 2: // arithmetic that sets flags
		op := oneOf(g.dice, ssa.OpAnd, ssa.OpAnd, ssa.OpAdd, ssa.OpSub, ssa.OpXor)
		return g.Compare(g.relation(t), g.Binary(op, g.pick(t), g.pick(t)), g.Const(t, 0))
	case 3:
		return g.Binary(oneOf(g.dice, ssa.OpAnd, ssa.OpOr, ssa.OpXor), g.compare(), g.compare())
	case 4:
		return g.Compare(oneOf(g.dice, ssa.Eq, ssa.Ne), g.resize(t, g.condition()), g.Const(t, g.Uint64N(2)))
	}
	return g.compare()
}

// floatOperation emits an operation that has an operand or a result of the float type t.
func (g *generator) floatOperation(op ssa.Op, t ssa.Type) {
	integer := oneOf(g.dice, ssa.I32, ssa.I64)
	result := entry{nan: t}
	switch op {
	case ssa.OpFNeg, ssa.OpFAbs:
		result = entry{value: g.Unary(op, g.pick(t))}
	case ssa.OpFCopySign:
		result = entry{value: g.Binary(op, g.pick(t), g.pick(t))}
	case ssa.OpFPromote:
		result = entry{value: g.Convert(op, ssa.F64, g.pickLoose(ssa.F32, ssa.F32)), nan: ssa.F64}
	case ssa.OpFDemote:
		result = entry{value: g.Convert(op, ssa.F32, g.pickLoose(ssa.F64, ssa.F64)), nan: ssa.F32}
	case ssa.OpFromSigned, ssa.OpFromUnsigned:
		result = entry{value: g.Convert(op, t, g.pick(integer))}
	case ssa.OpToSigned, ssa.OpToUnsigned:
		result = entry{value: g.truncate(op, integer, g.pickLoose(t, t))}
	case ssa.OpToSignedSat, ssa.OpToUnsignedSat:
		result = entry{value: g.Convert(op, integer, g.pickLoose(t, t))}
	case ssa.OpBitcast:
		from, to := t, bitsOf(t)
		if g.oneIn(2) {
			from, to = to, from
		}
		result = entry{value: g.Convert(op, to, g.pick(from))}
	default:
		in := ssa.Inst{Op: op, Type: t}
		for i := range op.Info().Form.Arity() {
			in.Args[i] = g.pickLoose(t, t)
		}
		result.value = g.Emit(in)
	}
	g.pool = append(g.pool, result)
}

// truncate converts x to an integer, having replaced it if it is out of range.
func (g *generator) truncate(op ssa.Op, integer ssa.Type, x ssa.Value) ssa.Value {
	if g.risks() {
		return g.Convert(op, integer, x)
	}
	t := g.Func.Type(x)
	float := func(x float64) ssa.Value {
		if t == ssa.F32 {
			return g.Const(t, uint64(math.Float32bits(float32(x))))
		}
		return g.Const(t, math.Float64bits(x))
	}
	above, low, end := ssa.FGt, -1.0, math.Ldexp(1, int(integer.Bits()))
	if op == ssa.OpToSigned {
		above, low, end = ssa.FGe, -end/2, end/2
	}
	fits := g.Binary(ssa.OpAnd, g.Compare(above, x, float(low)), g.Compare(ssa.FLt, x, float(end)))
	return g.flag(g.Convert(op, integer, g.Select(fits, x, float(2.5))), ssa.FlagNoTrap)
}

// part returns a lane type for op. It fails if op needs floats and there are none.
func (g *generator) part(op ssa.Op) (part ssa.Type, ok bool) {
	parts := op.Info().Parts
	if g.program.options.NoFloats {
		if op >= ssa.OpVFAdd {
			return ssa.Void, false
		}
		parts &^= 1<<ssa.F32 | 1<<ssa.F64
	}
	for parts != 0 && !parts.Has(part) {
		part = g.laneType()
	}
	return part, true
}

func (g *generator) vectorOperation(op ssa.Op, vector ssa.Type) {
	part, ok := g.part(op)
	if !ok {
		return
	}
	info, lane := op.Info(), max(part, ssa.I32)
	in, operands := ssa.Inst{Op: op, Type: vector, Part: part}, [3]ssa.Type{vector, vector, vector}
	switch info.Form {
	case ssa.FormVecShift:
		operands[1] = ssa.I32
	case ssa.FormVecTest:
		in.Type = ssa.I32
	case ssa.FormVecBuild:
		operands[0] = lane
	case ssa.FormVecExtract:
		in.Type = lane
	case ssa.FormVecReplace:
		operands[1] = lane
	}
	switch info.Imm {
	case ssa.ImmIndex:
		in.Imm = uint64(g.IntN(eval.Lanes(part)))
	case ssa.ImmCond:
		in.Imm = uint64(g.relation(part))
	case ssa.ImmVector:
		in.Imm = g.Func.VectorImm(g.pattern())
	}
	operandNaN, resultNaN := looseLanes(op, part)
	for i := range info.Form.Arity() {
		in.Args[i] = g.pickLoose(operands[i], operandNaN)
	}
	if op == ssa.OpSwizzle && g.oneIn(2) { // most bytes would be out of range
		in.Args[1] = g.lanewise(ssa.OpVAnd, ssa.Void, 0, in.Args[1], g.Func.VectorConst(vector, g.pattern()))
	}
	g.pool = append(g.pool, entry{value: g.Emit(in), nan: resultNaN})
}

// looseLanes returns the lane types in which op accepts and produces unspecified NaNs.
func looseLanes(op ssa.Op, part ssa.Type) (operand, result ssa.Type) {
	switch op {
	case ssa.OpVFAdd, ssa.OpVFSub, ssa.OpVFMul, ssa.OpVFDiv, ssa.OpVFMin, ssa.OpVFMax,
		ssa.OpVFSqrt, ssa.OpVFCeil, ssa.OpVFFloor, ssa.OpVFTrunc, ssa.OpVFNearest:
		return part, part
	case ssa.OpVCmp, ssa.OpVToSignedSat, ssa.OpVToUnsignedSat:
		return part, ssa.Void
	case ssa.OpVPromote:
		return ssa.F32, ssa.F64
	case ssa.OpVDemote:
		return ssa.F64, ssa.F32
	}
	return ssa.Void, ssa.Void
}

// wideOperations works on values of type v256.
func (g *generator) wideOperations() {
	const wide = ssa.V256
	switch g.IntN(12) {
	case 0:
		g.add(g.half(g.pick(wide), g.Uint64N(2)))
	case 1:
		half := func() ssa.Value { return oneOf(g.dice, g.pick(ssa.V128), g.half(g.pick(wide), g.Uint64N(2))) }
		g.add(g.Emit(ssa.Inst{Op: ssa.OpVJoin, Type: wide, Args: [3]ssa.Value{half(), half()}}))
	case 2:
		g.add(g.Select(g.condition(), g.pick(wide), g.pick(wide)))
	case 3:
		g.vectorOperation(ssa.OpSplat, wide)
	case 4:
		g.Emit(ssa.Inst{Op: ssa.OpVRest})
	default:
		if op := g.opBetween(ssa.OpShuffle, ssa.OpVDemote); op.Info().Form != ssa.FormVecTest {
			g.vectorOperation(op, wide)
		}
	}
}

func (g *generator) half(v ssa.Value, half uint64) ssa.Value {
	return g.Emit(ssa.Inst{Op: ssa.OpVHalf, Type: ssa.V128, Args: [3]ssa.Value{v}, Imm: half})
}
