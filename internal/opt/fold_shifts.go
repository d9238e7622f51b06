package opt

import "github.com/honejit/hone/internal/ssa"

// stripCount removes the masks of a shift's count. That has to happen before the
// shift is numbered, so that its masked and unmasked spellings are one value.
func (p *folder) stripCount(in *ssa.Inst) {
	if p.stripsMasks && !p.isConst(in.Args[1]) {
		in.Args[1] = strippedCount(p.f, in, p.record, p.emit)
	}
}

func (p *folder) foldShift(in *ssa.Inst) ssa.Value {
	if x := in.Args[0]; p.is(x, 0) || p.is(x, in.Type.Mask()) && in.Op != ssa.OpShl && in.Op != ssa.OpLShr {
		return x
	}
	p.stripCount(in)
	if in.Op == ssa.OpAShr && p.known.Of(in.Args[0]).NonNegative(in.Type) {
		in.Op = ssa.OpLShr
	}
	count, read := p.known.Of(in.Args[1]), countBits(in)
	switch n := count.Min() & read; {
	case n != count.Max()&read:
		return ssa.NoValue
	case n == 0:
		return in.Args[0]
	default:
		if n != count.Max() || p.f.Type(in.Args[1]) != in.Type || !p.isConst(in.Args[1]) {
			in.Args[1] = p.f.Const(in.Type, n)
		}
		if in.Op == ssa.OpLShr && p.f.Inst(in.Args[0]).Op == ssa.OpOr {
			if carry := p.foldCarry(in, n); carry != ssa.NoValue {
				return carry
			}
			return p.foldField(in, in.Type.Mask()<<n)
		}
		return p.foldShiftOfShift(in, n)
	}
}

// foldShiftOfShift combines a shift by the constant n with another by a constant.
func (p *folder) foldShiftOfShift(in *ssa.Inst, n uint64) ssa.Value {
	t, inner := in.Type, p.f.Inst(in.Args[0]).Op
	if inner.Info().Form != ssa.FormShift {
		return ssa.NoValue
	}
	x, m, ok := p.withConst(in.Args[0], inner)
	width := uint64(t.Bits())
	switch {
	case !ok || m >= width:
	case inner == in.Op && (m+n < width || inner == ssa.OpRotL || inner == ssa.OpRotR):
		return p.binaryConst(inner, x, m+n)
	case inner == ssa.OpAShr && in.Op == ssa.OpAShr:
		return p.binaryConst(inner, x, width-1)
	case inner == ssa.OpAShr && in.Op == ssa.OpLShr && n == width-1: // the sign
		return p.binaryConst(ssa.OpLShr, x, n)
	case m != n:
	case inner == ssa.OpShl && in.Op == ssa.OpLShr:
		return p.binaryConst(ssa.OpAnd, x, t.Mask()>>n)
	case (inner == ssa.OpLShr || inner == ssa.OpAShr) && in.Op == ssa.OpShl:
		return p.binaryConst(ssa.OpAnd, x, t.Mask()<<n)
	case inner == ssa.OpShl && in.Op == ssa.OpAShr:
		if part := partWithMask(t.Mask() >> n); part != ssa.Void {
			return p.emit(signExtension(t, part, x))
		}
	}
	return ssa.NoValue
}

// partWithMask returns the type below i64 that occupies just those bits, or Void.
func partWithMask(mask uint64) ssa.Type {
	for part := ssa.I8; part < ssa.I64; part++ {
		if part.Mask() == mask {
			return part
		}
	}
	return ssa.Void
}

func (p *folder) foldRotate(in *ssa.Inst) ssa.Value {
	left, _, ok := shiftPair(p.f, in)
	if !ok {
		return ssa.NoValue
	}
	rotate, ok := matchRotate(p.f, in, p.known.Of(left.Args[1]).Ones)
	if !ok {
		return ssa.NoValue
	}
	p.record.Count(rotatesRecognized)
	return p.emit(rotate)
}
