package lower

import (
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// convert turns x from one scalar or vector type into another.
func (l *lowerer) convert(from, to *types.Type, x value) value {
	switch {
	case to.Kind == types.Void:
		return value{}
	case to.Kind == types.Vector:
		return l.convertVector(from, to, x)
	case to.Kind == types.Complex:
		return l.convertToComplex(from, to, x)
	case from.Kind == to.Kind:
		return x
	case to.Kind == types.Bool:
		return scalar(l.isNonZero(from, x))
	case from.Kind == types.Complex:
		return l.convert(from.Elem, to, l.load(from.Elem, x.at))
	case from.IsFloat() && to.IsFloat():
		return l.convertFloat(from, to, x)
	case from.IsFloat():
		return l.floatToInteger(from, to, x)
	case to.IsFloat():
		return l.integerToFloat(from, to, x)
	}
	return l.convertInteger(from, to, x)
}

func (l *lowerer) convertInteger(from, to *types.Type, x value) value {
	extend := bySign(from, ssa.OpSExt, ssa.OpZExt)
	switch {
	case formOf(to) == formPair && formOf(from) == formPair:
		return x
	case formOf(to) == formPair && from.Kind == types.Pointer:
		return l.widen(l.types.Long, x.low) // as gcc extends a pointer
	case formOf(to) == formPair:
		return l.widen(from, l.resize(extend, ssa.I64, x.low))
	}
	word := l.resize(extend, typeOf(to), x.low)
	if holdsAll(to, from) {
		return scalar(word)
	}
	return scalar(l.normalize(to, word))
}

// holdsAll reports whether the integer type t has every value of the integer type of.
func holdsAll(t, of *types.Type) bool {
	if t.IsSigned() == of.IsSigned() {
		return t.Size() >= of.Size()
	}
	return t.IsSigned() && t.Size() > of.Size()
}

func (l *lowerer) convertFloat(from, to *types.Type, x value) value {
	switch {
	case from.Kind == types.Float128:
		return l.callRoutine(fromQuad.of(to), to, typed{from, x})
	case to.Kind == types.Float128:
		return l.callRoutine(toQuad.of(from), to, typed{from, x})
	case from.Kind == types.LongDouble:
		return scalar(l.fromExtended(typeOf(to), x))
	case to.Kind == types.LongDouble:
		return l.toExtended(x.low)
	case to.Kind == types.Double:
		return scalar(l.Convert(ssa.OpFPromote, ssa.F64, x.low))
	}
	return scalar(l.Convert(ssa.OpFDemote, ssa.F32, x.low))
}

// signedCarrier returns the narrowest of int and long that holds every value of
// the integer type t, or else unsigned long.
func (l *lowerer) signedCarrier(t *types.Type) *types.Type {
	switch {
	case holdsAll(l.types.Int, t):
		return l.types.Int
	case holdsAll(l.types.Long, t):
		return l.types.Long
	}
	return l.types.ULong
}

func (l *lowerer) integerToFloat(from, to *types.Type, x value) value {
	if formOf(from) == formPair {
		return l.callRoutine(bySign(from, fromSignedPair, fromUnsignedPair).of(to), to, typed{from, x})
	}
	via := l.signedCarrier(from)
	switch {
	case isNativeFloat(to):
		return scalar(l.Convert(bySign(via, ssa.OpFromSigned, ssa.OpFromUnsigned), typeOf(to), l.convert(from, via, x).low))
	case to.Kind == types.LongDouble && via.IsSigned():
		return l.toExtended(l.convert(from, l.types.Long, x).low)
	}
	return l.integerToFloat(l.types.Int128, to, l.convert(from, l.types.Int128, x))
}

func (l *lowerer) floatToInteger(from, to *types.Type, x value) value {
	if formOf(to) == formPair {
		return l.callRoutine(bySign(to, toSignedPair, toUnsignedPair).of(from), to, typed{from, x})
	}
	via := l.signedCarrier(to)
	switch {
	case isNativeFloat(from):
		op := bySign(via, ssa.OpToSigned, ssa.OpToUnsigned)
		x = scalar(l.Emit(ssa.Inst{Op: op, Type: typeOf(via), Flags: ssa.FlagNoTrap, Args: [3]ssa.Value{x.low}}))
	case from.Kind == types.LongDouble && via.IsSigned():
		via, x = l.types.Long, scalar(l.fromExtended(ssa.I64, x))
	default:
		via = l.types.Int128
		x = l.floatToInteger(from, via, x)
	}
	return l.convert(via, to, x)
}
