package lower

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// maxLanes is the length of the longest vector that operators take.
const maxLanes = 1 << 12

// vectorOperations holds the IR's operation for each operator that has one.
var vectorOperations = [ast.Shr + 1]struct{ integer, float ssa.Op }{
	ast.Add: {ssa.OpVAdd, ssa.OpVFAdd},
	ast.Sub: {ssa.OpVSub, ssa.OpVFSub},
	ast.Mul: {ssa.OpVMul, ssa.OpVFMul},
	ast.Div: {float: ssa.OpVFDiv},
	ast.And: {integer: ssa.OpVAnd},
	ast.Or:  {integer: ssa.OpVOr},
	ast.Xor: {integer: ssa.OpVXor},
}

// hasNativeLanes reports whether the vector type t is made of whole v128s whose lanes the IR knows.
func hasNativeLanes(t *types.Type) bool { return t.Size()%vectorSize == 0 && t.Elem.Size() <= 8 }

// lanewise appends an operation that yields a vector, with lanes of type lane if it has any.
func (l *lowerer) lanewise(op ssa.Op, lane ssa.Type, imm uint64, args ...ssa.Value) ssa.Value {
	in := ssa.Inst{Op: op, Type: ssa.V128, Imm: imm}
	if op.Info().Parts != 0 {
		in.Part = lane
	}
	copy(in.Args[:], args)
	return l.Emit(in)
}

// assembleVector returns a vector of type t, with each element of type unit given by its number.
func (l *lowerer) assembleVector(t, unit *types.Type, element func(i int64) value) value {
	if t.Len > maxLanes {
		l.fail("operations on vectors of more than %d lanes are not supported", maxLanes)
	}
	if formOf(t) == formScalar && hasNativeLanes(t) && unit.Size() <= 8 {
		vector := l.Const(ssa.V128, 0)
		for i := range t.Len {
			vector = l.lanewise(ssa.OpReplaceLane, partOf(unit), uint64(i), vector, element(i).low)
		}
		return scalar(vector)
	}
	result := l.temporary(t)
	for i := range t.Size() / unit.Size() {
		l.store(unit, l.offset(result, i*unit.Size()), element(i))
	}
	return l.load(t, result)
}

// byLanes returns the vector of type t whose lanes the function gives.
func (l *lowerer) byLanes(t *types.Type, lane func(i int64) value) value {
	return l.assembleVector(t, t.Elem, lane)
}

// byParts applies a function of v128s to each 16 bytes of two vectors.
func (l *lowerer) byParts(t *types.Type, x, y value, apply func(x, y ssa.Value) ssa.Value) value {
	if formOf(t) == formScalar {
		return scalar(apply(x.low, y.low))
	}
	return l.assembleVector(t, l.types.Float128, func(i int64) value {
		return scalar(apply(l.Load(ssa.V128, l.offset(x.at, i*vectorSize)), l.Load(ssa.V128, l.offset(y.at, i*vectorSize))))
	})
}

// lane returns lane i of x, which has the vector type t.
func (l *lowerer) lane(t *types.Type, x value, i int64) value {
	if formOf(t) != formScalar || !hasNativeLanes(t) {
		return l.load(t.Elem, l.offset(l.inMemory(t, x), i*t.Elem.Size()))
	}
	in := ssa.Inst{Op: ssa.OpExtractLane, Type: typeOf(t.Elem), Part: partOf(t.Elem), Args: [3]ssa.Value{x.low}, Imm: uint64(i)}
	if t.Elem.IsSigned() && t.Elem.Size() < 4 {
		in.Op = ssa.OpExtractLaneSigned
	}
	return scalar(l.Emit(in))
}

// fixedLane returns the index of the lane at p, if the IR can name it.
func (l *lowerer) fixedLane(p place) (uint64, bool) {
	i, constant := l.Func.IntConst(p.lane)
	return i, constant && i < uint64(p.vector.Len) && hasNativeLanes(p.vector)
}

func (l *lowerer) readLane(p place) value {
	vector := scalar(l.Get(p.variable))
	if i, ok := l.fixedLane(p); ok {
		return l.lane(p.vector, vector, int64(i))
	}
	return l.load(p.typ, l.indexed(l.copyOf(p.vector, vector), p.lane, p.typ.Size()))
}

func (l *lowerer) writeLane(p place, x value) {
	vector := l.Get(p.variable)
	if i, ok := l.fixedLane(p); ok {
		l.Set(p.variable, l.lanewise(ssa.OpReplaceLane, partOf(p.typ), i, vector, x.low))
		return
	}
	copied := l.copyOf(p.vector, scalar(vector))
	l.store(p.typ, l.indexed(copied, p.lane, p.typ.Size()), x)
	l.Set(p.variable, l.Load(ssa.V128, copied))
}

func (l *lowerer) splat(t *types.Type, x value) value {
	if !hasNativeLanes(t) {
		return l.byLanes(t, func(int64) value { return x })
	}
	part := scalar(l.lanewise(ssa.OpSplat, partOf(t.Elem), 0, x.low))
	if formOf(t) == formScalar {
		return part
	}
	return l.assembleVector(t, l.types.Float128, func(int64) value { return part })
}

// constantLanes returns the bytes of a vector of 16 whose lanes are all constants.
func constantLanes(e *ast.Expr) (bytes ssa.Vector, ok bool) {
	if e.Op != ast.MakeVector || e.Type.Size() != vectorSize || !hasNativeLanes(e.Type) {
		return bytes, false
	}
	var word [8]byte
	for i, lane := range e.Args() {
		if lane.Op != ast.Const {
			return bytes, false
		}
		binary.LittleEndian.PutUint64(word[:], lane.Int)
		size := e.Type.Elem.Size()
		copy(bytes[int64(i)*size:], word[:size])
	}
	return bytes, true
}

func (l *lowerer) makeVector(e *ast.Expr) value {
	if bytes, ok := constantLanes(e); ok {
		return scalar(l.Func.VectorConst(ssa.V128, bytes))
	}
	return l.byLanes(e.Type, func(i int64) value { return l.eval(e.Args()[i]) })
}

func (l *lowerer) vectorArithmetic(op ast.Op, t *types.Type, x, y value) value {
	if hasNativeLanes(t) {
		lane, native := partOf(t.Elem), vectorOperations[op].integer
		if lane.IsFloat() {
			native = vectorOperations[op].float
		}
		if parts := native.Info().Parts; native != ssa.OpInvalid && (parts == 0 || parts.Has(lane)) {
			return l.byParts(t, x, y, func(x, y ssa.Value) ssa.Value { return l.lanewise(native, lane, 0, x, y) })
		}
		if counts := *l.Func.Inst(y.low); (op == ast.Shl || op == ast.Shr) && counts.Op == ssa.OpSplat && counts.Part == lane {
			if native = bySign(t.Elem, ssa.OpVAShr, ssa.OpVLShr); op == ast.Shl {
				native = ssa.OpVShl
			}
			return scalar(l.lanewise(native, lane, 0, x.low, l.resize(ssa.OpZExt, ssa.I32, counts.Args[0])))
		}
	}
	lane := t.Elem
	if lane.IsInteger() && op <= ast.Mul {
		lane = l.types.Unsigned(lane) // lanes wrap
	}
	return l.byLanes(t, func(i int64) value { return l.arithmetic(op, lane, l.lane(t, x, i), l.lane(t, y, i)) })
}

func (l *lowerer) negateVector(t *types.Type, x value) value {
	switch {
	case t.Elem.IsInteger():
		return l.arithmetic(ast.Sub, t, l.splat(t, l.constant(t.Elem, 0, 0)), x)
	case hasNativeLanes(t):
		return l.byParts(t, x, x, func(x, _ ssa.Value) ssa.Value { return l.lanewise(ssa.OpVFNeg, partOf(t.Elem), 0, x) })
	}
	return l.byLanes(t, func(i int64) value { return l.negate(t.Elem, l.lane(t, x, i)) })
}

func (l *lowerer) compareVectors(op ast.Op, t, result *types.Type, x, y value) value {
	cond := relation(op, t.Elem)
	if unsignedOrder := cond >= ssa.ULt && cond <= ssa.UGt; hasNativeLanes(t) && (!unsignedOrder || t.Elem.Size() < 8) {
		return l.byParts(result, x, y, func(x, y ssa.Value) ssa.Value { return l.lanewise(ssa.OpVCmp, partOf(t.Elem), uint64(cond), x, y) })
	}
	return l.byLanes(result, func(i int64) value {
		holds := l.compare(op, t.Elem, l.lane(t, x, i), l.lane(t, y, i))
		return l.convert(l.types.Int, result.Elem, l.negate(l.types.Int, scalar(holds)))
	})
}

func (l *lowerer) convertVector(from, to *types.Type, x value) value {
	switch a, b := from.Elem, to.Elem; {
	case a.Kind == b.Kind || a.IsInteger() && b.IsInteger() && a.Size() == b.Size():
		return x
	case a.Kind == types.Int && b.Kind == types.Float && hasNativeLanes(to):
		return l.byParts(to, x, x, func(x, _ ssa.Value) ssa.Value { return l.lanewise(ssa.OpVFromSigned, ssa.F32, 0, x) })
	}
	return l.byLanes(to, func(i int64) value { return l.convert(from.Elem, to.Elem, l.lane(from, x, i)) })
}

func (l *lowerer) shuffle(e *ast.Expr) value {
	args := l.operandsOf(e)
	t, x, y, mask := args[0].typ, args[0].value, args[1].value, args[2]
	size := t.Elem.Size()
	if indices, ok := constantLanes(e.Args()[2]); ok && t.Size() == vectorSize && mask.typ.Len == t.Len {
		var bytes ssa.Vector
		for i := range int64(vectorSize) {
			bytes[i] = byte(int64(indices[i-i%size])%(2*t.Len)*size + i%size)
		}
		return scalar(l.lanewise(ssa.OpShuffle, ssa.Void, l.Func.VectorImm(bytes), x.low, y.low))
	}
	both := l.temporary(types.ArrayOf(t, 2))
	l.store(t, both, x)
	l.store(t, l.offset(both, t.Size()), y)
	return l.byLanes(e.Type, func(i int64) value {
		var index ssa.Value
		if lanes := e.Args()[2]; lanes.Op == ast.MakeVector && lanes.Args()[i].Op == ast.Const {
			index = l.Const(ssa.I64, lanes.Args()[i].Int&uint64(2*t.Len-1))
		} else {
			index = l.withConst(ssa.OpAnd, l.resize(ssa.OpZExt, ssa.I64, l.lane(mask.typ, mask.value, i).low), uint64(2*t.Len-1))
		}
		return l.load(t.Elem, l.indexed(both, index, size))
	})
}
