package arm64

import (
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// bitsOf is a value that is some bits of another: width of them from bit first on,
// extended by their sign or by zeros, and shifted left. A chain of shifts, masks and
// extensions makes such a value, and one instruction does if first or shift is 0.
type bitsOf struct {
	source              ssa.Value
	first, width, shift int64
	signed              bool
}

// maxFieldSteps is the longest chain that is looked at.
const maxFieldSteps = 3

func (f bitsOf) top() int64   { return f.shift + f.width }
func (f bitsOf) mask() uint64 { return (1<<f.width - 1) << f.shift }

// between returns the bits of f from low up to high, in their places. Its width is not positive if that is not a field.
func (f bitsOf) between(low, high int64) bitsOf {
	if f.signed && high > f.top() {
		return bitsOf{}
	}
	low, high = max(low, f.shift), min(high, f.top())
	return bitsOf{f.source, f.first + low - f.shift, high - low, low, false}
}

// extendedFrom returns f with bit n-1 copied upward.
func (f bitsOf) extendedFrom(n int64) bitsOf {
	if f.top() >= n {
		f.width, f.signed = n-f.shift, true
	}
	return f
}

// lowered returns f shifted right, with more of what extends it.
func (f bitsOf) lowered(count int64) bitsOf {
	lost := max(count-f.shift, 0)
	return bitsOf{f.source, f.first + lost, f.width - lost, f.shift + lost - count, f.signed}
}

// after returns what an instruction makes of f, its first operand.
func (s *selector) after(in ssa.Inst, f bitsOf) bitsOf {
	all := int64(in.Type.Bits())
	n, _ := s.Func.IntConst(in.Args[1])
	switch count := int64(n) & (all - 1); in.Op {
	case ssa.OpAnd:
		f = f.between(int64(bits.TrailingZeros64(n)), int64(bits.Len64(n)))
	case ssa.OpShl:
		f.shift += count
	case ssa.OpLShr:
		f = f.between(0, all).lowered(count)
	case ssa.OpAShr:
		f = f.extendedFrom(all).lowered(count)
	case ssa.OpSExt:
		f = f.extendedFrom(32)
	case ssa.OpSExtLow:
		f = f.extendedFrom(int64(in.Part.Bits()))
	case ssa.OpZExt:
		f = f.between(0, 32)
	}
	if f.top() >= all { // nothing is left to extend
		f.width, f.signed = all-f.shift, false
	}
	return f
}

// movesBits reports whether an instruction can be a step of a chain.
func (s *selector) movesBits(in *ssa.Inst) bool {
	switch in.Op {
	case ssa.OpSExt, ssa.OpSExtLow, ssa.OpZExt, ssa.OpTrunc:
		return true
	case ssa.OpAnd, ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		n, ok := s.Func.IntConst(in.Args[1])
		run := n >> bits.TrailingZeros64(n)
		return ok && (in.Op != ssa.OpAnd || run&(run+1) == 0)
	}
	return false
}

// bitsThrough returns v as a field, through at most so many instructions. Its width is not positive if it is none.
// Below the root it takes only what is private, and conversions, which may then not be needed at all.
func (s *selector) bitsThrough(v ssa.Value, steps int) bitsOf {
	in := s.Func.Inst(v)
	isConversion := in.Op == ssa.OpSExt || in.Op == ssa.OpZExt || in.Op == ssa.OpTrunc
	if steps == 0 || !s.movesBits(in) || v != s.Current() && !s.IsPrivate(v) && !isConversion {
		return bitsOf{source: v, width: int64(in.Type.Bits())}
	}
	if inner := s.bitsThrough(in.Args[0], steps-1); inner.width > 0 {
		return s.after(*in, inner)
	}
	return bitsOf{}
}

// fieldOf returns v as the field of the longest chain that one instruction can stand for.
func (s *selector) fieldOf(v ssa.Value) bitsOf {
	for steps := maxFieldSteps; ; steps-- {
		f := s.bitsThrough(v, steps)
		if f.width > 0 && (f.first == 0 || f.shift == 0) && (!f.signed || f.first+f.width <= int64(s.Func.Type(v).Bits())) {
			return f
		}
	}
}

// by returns the instruction that makes a t of f. It is wide if it must be to read the field.
func (f bitsOf) by(op fieldMove, t ssa.Type) inst {
	if f.first+f.width > 32 {
		t = ssa.I64
	}
	if f.shift != 0 {
		return op.up.of(t).with(f.shift).and(f.width)
	}
	return op.down.of(t).with(f.first).and(f.width)
}

// asField makes a rule try first whether one instruction can do the work of several.
func asField(otherwise rule) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		switch f := s.fieldOf(s.Current()); {
		case f.source == s.Current() || s.isOperand(f.source, in):
			return otherwise(s, in)
		case f.signed:
			return s.define(in.Type, f.by(signedField, in.Type), s.reg(f.source))
		default:
			return s.define(in.Type, f.by(unsignedField, in.Type), s.reg(f.source))
		}
	}
}

// isOperand reports whether x is in the very register of an instruction's first operand.
func (s *selector) isOperand(x ssa.Value, in ssa.Inst) bool {
	first := s.Func.Inst(in.Args[0])
	return x == in.Args[0] || x == first.Args[0] && (first.Op == ssa.OpTrunc || first.Op == ssa.OpZExt)
}

// or also joins the ends of two values, and puts a field in the hole that a mask has left.
func (s *selector) or(in ssa.Inst) mach.VReg {
	t := in.Type
	for i := range 2 {
		x, y := in.Args[i], in.Args[1-i]
		if high, low := s.shifted(x, lsr), s.shifted(y, lsr); high.modifier == lsl && low.modifier == lsr && low.count != 0 && high.count+low.count == int64(t.Bits()) {
			return s.define(t, extr.of(t).with(low.count), s.reg(high.value), s.reg(low.value))
		}
		if holed, ok := s.Private(x, ssa.OpAnd); ok {
			kept, isConstant := s.Func.IntConst(holed.Args[1])
			f := s.fieldOf(y)
			if isConstant && f.source != y && !f.signed && f.mask() == ^kept&t.Mask() && f.first+f.width <= int64(t.Bits()) {
				return s.update(t, f.by(insertedField, t), s.Copyable(holed.Args[0]), s.reg(f.source))
			}
		}
	}
	return s.logical(orr, in)
}
