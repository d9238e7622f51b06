package ir

import (
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/ssa"
)

// byClass chooses what suits a scalar. A bool counts as unsigned.
func byClass[T any](t *built.Type, signed, unsigned, float T) T {
	switch {
	case t.Is(built.Signed):
		return signed
	case t.Is(built.Float):
		return float
	}
	return unsigned
}

func (f *Func) binary(want built.Class, x, y Value, signed, unsigned, float ssa.Op) Value {
	if !f.checkPair(want, x, y) {
		return Value{}
	}
	return f.computed(x.t, f.emit.Binary(byClass(x.t, signed, unsigned, float), f.read(x)[0], f.read(y)[0]))
}

// Add returns x + y. Here and below, both operands have one type, and integers wrap around.
func (f *Func) Add(x, y Value) Value {
	return f.binary(built.Number, x, y, ssa.OpAdd, ssa.OpAdd, ssa.OpFAdd)
}

// Sub returns x - y.
func (f *Func) Sub(x, y Value) Value {
	return f.binary(built.Number, x, y, ssa.OpSub, ssa.OpSub, ssa.OpFSub)
}

// Mul returns x * y.
func (f *Func) Mul(x, y Value) Value {
	return f.binary(built.Number, x, y, ssa.OpMul, ssa.OpMul, ssa.OpFMul)
}

// Div returns x / y. Integers trap if y is zero, or if the quotient does not fit.
func (f *Func) Div(x, y Value) Value {
	return f.binary(built.Number, x, y, ssa.OpSDiv, ssa.OpUDiv, ssa.OpFDiv)
}

// Rem returns x % y of integers. It traps if y is zero.
func (f *Func) Rem(x, y Value) Value {
	return f.binary(built.Integer, x, y, ssa.OpSRem, ssa.OpURem, ssa.OpInvalid)
}

func (f *Func) bitwise(x, y Value, op ssa.Op) Value {
	return f.binary(built.Integer|built.Boolean, x, y, op, op, ssa.OpInvalid)
}

// And returns x & y of integers, or whether two bools are both true.
func (f *Func) And(x, y Value) Value { return f.bitwise(x, y, ssa.OpAnd) }

// Or returns x | y of integers, or whether either of two bools is true.
func (f *Func) Or(x, y Value) Value { return f.bitwise(x, y, ssa.OpOr) }

// Xor returns x ^ y of integers, or whether two bools differ.
func (f *Func) Xor(x, y Value) Value { return f.bitwise(x, y, ssa.OpXor) }

func (f *Func) shift(x, count Value, signed, unsigned ssa.Op) Value {
	if !f.checkOne(built.Integer, x) || !f.checkOne(built.Integer, count) {
		return Value{}
	}
	return f.computed(x.t, f.emit.Binary(byClass(x.t, signed, unsigned, ssa.OpInvalid), f.read(x)[0], f.read(count)[0]))
}

// Shl returns x << count. The count is any integer and, unlike Go's, is taken modulo the width of x.
func (f *Func) Shl(x, count Value) Value { return f.shift(x, count, ssa.OpShl, ssa.OpShl) }

// Shr returns x >> count, with the count of [Func.Shl]. It keeps the sign of a signed x.
func (f *Func) Shr(x, count Value) Value { return f.shift(x, count, ssa.OpAShr, ssa.OpLShr) }

// Min returns the lesser of two numbers, as Go's min does.
func (f *Func) Min(x, y Value) Value { return f.extreme(x, y, f.Lt, ssa.OpFMin) }

// Max returns the greater of two numbers, as Go's max does.
func (f *Func) Max(x, y Value) Value { return f.extreme(x, y, f.Gt, ssa.OpFMax) }

func (f *Func) extreme(x, y Value, wins func(x, y Value) Value, float ssa.Op) Value {
	if x.t.Is(built.Integer) {
		return f.Select(wins(x, y), x, y)
	}
	return f.binary(built.Number, x, y, ssa.OpInvalid, ssa.OpInvalid, float)
}

// Neg returns -x.
func (f *Func) Neg(x Value) Value {
	switch {
	case !f.checkOne(built.Number, x):
		return Value{}
	case x.t.Is(built.Float):
		return f.computed(x.t, f.emit.Unary(ssa.OpFNeg, f.read(x)[0]))
	}
	return f.computed(x.t, f.emit.Binary(ssa.OpSub, f.emit.Const(x.t.Register(), 0), f.read(x)[0]))
}

// Not returns ^x of an integer, or !x of a bool.
func (f *Func) Not(x Value) Value {
	if !f.checkOne(built.Integer|built.Boolean, x) {
		return Value{}
	}
	ones := ^uint64(0)
	if x.t.Is(built.Boolean) {
		ones = 1
	}
	return f.computed(x.t, f.emit.Binary(ssa.OpXor, f.read(x)[0], f.emit.Const(x.t.Register(), ones)))
}

// Sqrt returns the square root of a float.
func (f *Func) Sqrt(x Value) Value {
	if !f.checkOne(built.Float, x) {
		return Value{}
	}
	return f.computed(x.t, f.emit.Unary(ssa.OpFSqrt, f.read(x)[0]))
}

func (f *Func) compare(want built.Class, x, y Value, signed, unsigned, float ssa.Cond) Value {
	if !f.checkPair(want, x, y) {
		return Value{}
	}
	return f.computed(Bool.t, f.emit.Compare(byClass(x.t, signed, unsigned, float), f.read(x)[0], f.read(y)[0]))
}

// Eq returns x == y of numbers, bools or functions.
func (f *Func) Eq(x, y Value) Value {
	return f.compare(built.Comparable, x, y, ssa.Eq, ssa.Eq, ssa.FEq)
}

// Ne returns x != y of numbers, bools or functions.
func (f *Func) Ne(x, y Value) Value {
	return f.compare(built.Comparable, x, y, ssa.Ne, ssa.Ne, ssa.FNe)
}

// Lt returns x < y.
func (f *Func) Lt(x, y Value) Value { return f.compare(built.Number, x, y, ssa.SLt, ssa.ULt, ssa.FLt) }

// Le returns x <= y.
func (f *Func) Le(x, y Value) Value { return f.compare(built.Number, x, y, ssa.SLe, ssa.ULe, ssa.FLe) }

// Gt returns x > y.
func (f *Func) Gt(x, y Value) Value { return f.compare(built.Number, x, y, ssa.SGt, ssa.UGt, ssa.FGt) }

// Ge returns x >= y.
func (f *Func) Ge(x, y Value) Value { return f.compare(built.Number, x, y, ssa.SGe, ssa.UGe, ssa.FGe) }

// Select returns x if the Bool cond is true, and else y. They are numbers, bools or functions, and both are read.
func (f *Func) Select(cond, x, y Value) Value {
	if !f.checkOne(built.Boolean, cond) || !f.checkPair(built.Comparable, x, y) {
		return Value{}
	}
	return f.computed(x.t, f.emit.Select(f.read(cond)[0], f.read(x)[0], f.read(y)[0]))
}
