package ir

import (
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/ssa"
)

// Convert turns a number into a number of type t, as Go does, or a bool into 0 or 1.
// A float that no such integer can hold becomes the nearest that can, and NaN becomes 0.
func (f *Func) Convert(t Type, x Value) Value {
	if !f.checkOne(built.Scalar, x) || !f.checkType("the new type", t.t, built.Number) {
		return Value{}
	}
	v, to, signed := f.read(x)[0], t.t.Register(), x.t.Is(built.Signed)
	switch fromFloat := x.t.Is(built.Float); {
	case x.t == t.t:
	case fromFloat && to == ssa.F64:
		v = f.emit.Convert(ssa.OpFPromote, to, v)
	case fromFloat && to == ssa.F32:
		v = f.emit.Convert(ssa.OpFDemote, to, v)
	case fromFloat:
		v = f.saturate(v, x.t, t.t)
	case to.IsFloat():
		v = f.resize(v, max(x.t.Register(), ssa.I32), signed)
		v = f.emit.Convert(byClass(x.t, ssa.OpFromSigned, ssa.OpFromUnsigned, ssa.OpInvalid), to, v)
	default:
		v = f.resize(v, to, signed)
	}
	return f.computed(t.t, v)
}

// resize extends or truncates an integer.
func (f *Func) resize(v ssa.Value, to ssa.Type, signed bool) ssa.Value {
	switch from := f.fn.IR.Type(v); {
	case from == to:
		return v
	case from > to:
		return f.emit.Convert(ssa.OpTrunc, to, v)
	case signed:
		return f.emit.Convert(ssa.OpSExt, to, v)
	}
	return f.emit.Convert(ssa.OpZExt, to, v)
}

// saturate turns a float into an integer. The IR can do that only for 32 bits or more.
func (f *Func) saturate(v ssa.Value, from, to *built.Type) ssa.Value {
	register := to.Register()
	if register < ssa.I32 {
		low, high := 0.0, float64(register.Mask())
		if to.Is(built.Signed) {
			high = float64(register.Mask() >> 1)
			low = -high - 1
		}
		v = f.emit.Binary(ssa.OpFMax, v, f.emit.Const(from.Register(), floatBits(from, low)))
		v = f.emit.Binary(ssa.OpFMin, v, f.emit.Const(from.Register(), floatBits(from, high)))
	}
	op := byClass(to, ssa.OpToSignedSat, ssa.OpToUnsignedSat, ssa.OpInvalid)
	return f.resize(f.emit.Convert(op, max(register, ssa.I32), v), register, false)
}
