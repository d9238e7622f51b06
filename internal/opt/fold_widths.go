package opt

import "github.com/honejit/hone/internal/ssa"

// maxNarrowingDepth is how many levels of arithmetic a truncation is pushed through.
const maxNarrowingDepth = 3

func (p *folder) foldZExt(in *ssa.Inst) ssa.Value {
	inner := *p.f.Inst(in.Args[0])
	switch x := inner.Args[0]; {
	case inner.Op == ssa.OpZExt,
		inner.Op == ssa.OpTrunc && p.known.Of(x).Max() <= inner.Type.Mask(): // it lost nothing
		return p.resize(ssa.OpZExt, in.Type, x)
	}
	return ssa.NoValue
}

func (p *folder) foldSExt(in *ssa.Inst) ssa.Value {
	inner := *p.f.Inst(in.Args[0])
	switch x := inner.Args[0]; {
	case p.known.Of(in.Args[0]).NonNegative(inner.Type):
		return p.convert(ssa.OpZExt, in.Type, in.Args[0])
	case inner.Op == ssa.OpSExt:
		return p.convert(ssa.OpSExt, in.Type, x)
	case inner.Op == ssa.OpTrunc && p.f.Type(x) == in.Type:
		return p.emit(signExtension(in.Type, inner.Type, x))
	}
	return ssa.NoValue
}

func (p *folder) foldSExtLow(in *ssa.Inst) ssa.Value {
	x, part := in.Args[0], in.Part
	inner := *p.f.Inst(x)
	known := p.known.Of(x)
	switch {
	case known.NonNegative(part) || p.signedWidth(x) <= part.Bits():
		return x
	case inner.Op == ssa.OpSExtLow:
		return p.emit(signExtension(in.Type, part, inner.Args[0]))
	case inner.Op == ssa.OpZExt && p.f.Type(inner.Args[0]) == part:
		return p.convert(ssa.OpSExt, in.Type, inner.Args[0])
	case part == ssa.I32 && p.narrowsFreely(x, part, maxNarrowingDepth):
		return p.convert(ssa.OpSExt, in.Type, p.convert(ssa.OpTrunc, part, x))
	}
	return ssa.NoValue
}

// signedWidth returns a number of low bits of which v is the sign extension.
func (p *folder) signedWidth(v ssa.Value) uint {
	switch in := p.f.Inst(v); in.Op {
	case ssa.OpSExtLow, ssa.OpLoadSigned, ssa.OpExtractLaneSigned:
		return in.Part.Bits()
	case ssa.OpSExt:
		return p.f.Type(in.Args[0]).Bits()
	default:
		return in.Type.Bits()
	}
}

func (p *folder) foldTrunc(in *ssa.Inst) ssa.Value {
	t, inner := in.Type, *p.f.Inst(in.Args[0])
	x, y := inner.Args[0], inner.Args[1]
	switch {
	case inner.Op == ssa.OpZExt || inner.Op == ssa.OpSExt || inner.Op == ssa.OpTrunc:
		return p.resize(inner.Op, t, x)
	case inner.Op == ssa.OpSExtLow && inner.Part.Bits() >= t.Bits(),
		inner.Op == ssa.OpAnd && p.known.Of(y).Ones&t.Mask() == t.Mask():
		return p.convert(ssa.OpTrunc, t, x)
	case p.fieldIn(in.Args[0], t.Mask()) != ssa.NoValue:
		return p.foldField(in, t.Mask())
	case !p.keepsToLowBits(&inner, t):
		return ssa.NoValue
	case p.isConst(y) || p.isExtension(x) || p.isExtension(y) || p.narrowsFreely(in.Args[0], t, maxNarrowingDepth):
		// One truncation replaces another at worst, and an extension may die, or a constant join an offset.
		return p.binary(inner.Op, p.convert(ssa.OpTrunc, t, x), p.resize(ssa.OpZExt, t, y))
	}
	return ssa.NoValue
}

// keepsToLowBits reports whether in commutes with truncating its operands to t.
func (p *folder) keepsToLowBits(in *ssa.Inst, t ssa.Type) bool {
	switch in.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return true
	case ssa.OpShl, ssa.OpLShr:
		count, constant := p.f.IntConst(in.Args[1])
		return constant && count < uint64(t.Bits()) && (in.Op == ssa.OpShl || p.known.Of(in.Args[0]).Max() <= t.Mask())
	}
	return false
}

func (p *folder) isExtension(v ssa.Value) bool {
	op := p.f.Inst(v).Op
	return op == ssa.OpZExt || op == ssa.OpSExt
}

// narrowsFreely reports whether the low t of v can be computed without any truncation.
func (p *folder) narrowsFreely(v ssa.Value, t ssa.Type, depth int) bool {
	if p.isConst(v) || p.isExtension(v) {
		return true
	}
	in := p.f.Inst(v)
	return depth > 0 && p.keepsToLowBits(in, t) &&
		p.narrowsFreely(in.Args[0], t, depth-1) && p.narrowsFreely(in.Args[1], t, depth-1)
}
