package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// This file has what is special to the long double of the x87, which computes
// from memory to memory, and to binary128, which libgcc computes.

var wideOperations = [...]struct {
	extended ssa.Intrinsic
	quad     routine
}{
	ast.Add: {ssa.LongAdd, addQuads}, ast.Sub: {ssa.LongSub, subtractQuads},
	ast.Mul: {ssa.LongMul, multiplyQuads}, ast.Div: {ssa.LongDiv, divideQuads},
}

func (l *lowerer) extendedArithmetic(op ast.Op, x, y value) value {
	result := l.temporary(l.types.LongDouble)
	l.perform(wideOperations[op].extended, l.pointer(result), l.pointer(x.at), l.pointer(y.at))
	return value{at: result}
}

func (l *lowerer) compareExtended(op ast.Op, x, y value) ssa.Value {
	test := ssa.LongEqual
	switch op {
	case ast.Lt, ast.Gt:
		test = ssa.LongLess
	case ast.Le, ast.Ge:
		test = ssa.LongLessEqual
	}
	if op == ast.Gt || op == ast.Ge {
		x, y = y, x
	}
	holds := l.Intrinsic(test, ssa.Void, ssa.I32, l.pointer(x.at), l.pointer(y.at))
	if op == ast.Ne {
		return l.not(holds)
	}
	return holds
}

// toExtended converts a signed integer or a native float.
func (l *lowerer) toExtended(x ssa.Value) value {
	result := l.temporary(l.types.LongDouble)
	l.perform(ssa.LongFrom, l.pointer(result), x)
	return value{at: result}
}

func (l *lowerer) fromExtended(to ssa.Type, x value) ssa.Value {
	return l.Intrinsic(ssa.LongTo, ssa.Void, to, l.pointer(x.at))
}

func (l *lowerer) compareQuads(op ast.Op, x, y value) ssa.Value {
	order, t := compareQuadsOrAbove, l.types.Float128
	if op == ast.Gt || op == ast.Ge {
		order = compareQuadsOrBelow
	}
	return l.Compare(relations[op].signed, l.callRoutine(order, l.types.Int, typed{t, x}, typed{t, y}).low, l.int32(0))
}

// signBit is where a floating type keeps its sign.
func signBit(t *types.Type) bitRange {
	if t.Kind == types.LongDouble {
		return bitRange{unit: 10, first: 79, width: 1}
	}
	return bitRange{unit: 16, first: 127, width: 1}
}

// sign returns the i32 1 if the sign of a float is set, and else 0.
func (l *lowerer) sign(t *types.Type, x value) ssa.Value {
	if isNativeFloat(t) {
		bits := l.Convert(ssa.OpBitcast, integersBySize[t.Size()], x.low)
		return l.Compare(ssa.SLt, bits, l.like(bits, 0))
	}
	return l.loadBits(l.types.UInt, ssa.I32, l.inMemory(t, x), signBit(t))
}

// withSign returns a long double or _Float128 with another sign.
func (l *lowerer) withSign(t *types.Type, x value, sign ssa.Value) value {
	result := l.copyOf(t, x)
	l.storeBits(result, signBit(t), sign)
	return l.load(t, result)
}
