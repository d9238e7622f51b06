package opt

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// This file holds the vocabulary of the folding rules: how they recognize terms and make new ones.

// evaluate returns the constant that in computes, or NoValue unless its operands
// are scalar constants. An operation that traps is left to do so. So is arithmetic
// that gives a NaN, whose sign and payload are the machine's to choose.
func evaluate(f *ssa.Func, in *ssa.Inst) ssa.Value {
	switch in.Op.Info().Form {
	case ssa.FormIntUnary, ssa.FormFloatUnary, ssa.FormConvert:
	case ssa.FormIntBinary, ssa.FormFloatBinary, ssa.FormShift, ssa.FormCompare:
		if f.Inst(in.Args[1]).Op != ssa.OpConst {
			return ssa.NoValue
		}
	default:
		return ssa.NoValue
	}
	x, y := f.Inst(in.Args[0]), f.Inst(in.Args[1])
	if x.Op != ssa.OpConst {
		return ssa.NoValue
	}
	bits, _, trapped := eval.Scalar(in, x.Type, x.Imm, y.Imm)
	exact := in.Op == ssa.OpBitcast || in.Op == ssa.OpFNeg || in.Op == ssa.OpFAbs || in.Op == ssa.OpFCopySign
	if trapped || !exact && in.Type.IsFloat() && math.IsNaN(floatOf(in.Type, bits)) {
		return ssa.NoValue
	}
	return f.Const(in.Type, bits)
}

func floatOf(t ssa.Type, bits uint64) float64 {
	if t == ssa.F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (p *folder) isConst(v ssa.Value) bool { return p.f.Inst(v).Op == ssa.OpConst }

// is reports whether v is the integer constant c.
func (p *folder) is(v ssa.Value, c uint64) bool {
	bits, ok := p.f.IntConst(v)
	return ok && bits == c
}

// operandOf returns x if v is op(x), or else NoValue.
func (p *folder) operandOf(v ssa.Value, op ssa.Op) ssa.Value {
	if in := p.f.Inst(v); in.Op == op {
		return in.Args[0]
	}
	return ssa.NoValue
}

// withConst matches v against op(x, c) for a constant c.
func (p *folder) withConst(v ssa.Value, op ssa.Op) (x ssa.Value, c uint64, ok bool) {
	in := p.f.Inst(v)
	if in.Op != op {
		return ssa.NoValue, 0, false
	}
	c, ok = p.f.IntConst(in.Args[1])
	return in.Args[0], c, ok
}

// otherOperand returns y if v is op(x, y) or op(y, x), or else NoValue.
func (p *folder) otherOperand(v ssa.Value, op ssa.Op, x ssa.Value) ssa.Value {
	switch in := p.f.Inst(v); {
	case in.Op == op && in.Args[0] == x:
		return in.Args[1]
	case in.Op == op && in.Args[1] == x:
		return in.Args[0]
	}
	return ssa.NoValue
}

// emit returns a value for in, folded, at the current place.
func (p *folder) emit(in ssa.Inst) ssa.Value { return p.fold(&in, ssa.NoValue) }

func (p *folder) binary(op ssa.Op, x, y ssa.Value) ssa.Value {
	return p.emit(operation(op, p.f.Type(x), x, y))
}

func (p *folder) binaryConst(op ssa.Op, x ssa.Value, c uint64) ssa.Value {
	return p.binary(op, x, p.f.Const(p.f.Type(x), c))
}

func (p *folder) negate(x ssa.Value) ssa.Value {
	return p.binary(ssa.OpSub, p.f.Const(p.f.Type(x), 0), x)
}

func (p *folder) compareConst(cond ssa.Cond, x ssa.Value, c uint64) ssa.Value {
	return p.emit(comparison(cond, x, p.f.Const(p.f.Type(x), c)))
}

func (p *folder) convert(op ssa.Op, t ssa.Type, x ssa.Value) ssa.Value {
	return p.emit(operation(op, t, x, ssa.NoValue))
}

// resize makes the integer x a t, by truncating it or by the extension given.
func (p *folder) resize(extension ssa.Op, t ssa.Type, x ssa.Value) ssa.Value {
	switch from := p.f.Type(x); {
	case from == t:
		return x
	case from.Bits() > t.Bits():
		return p.convert(ssa.OpTrunc, t, x)
	}
	return p.convert(extension, t, x)
}
