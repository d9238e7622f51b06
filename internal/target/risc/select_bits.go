package risc

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func addBitRules() {
	rules[ssa.OpAnd] = (*selector).and
	rules[ssa.OpOr] = func(s *selector, in ssa.Inst) mach.VReg { return s.logical(in, Or, OrImm, OrNot) }
	rules[ssa.OpXor] = func(s *selector, in ssa.Inst) mach.VReg { return s.logical(in, Xor, XorImm, 0) }
	rules[ssa.OpShl], rules[ssa.OpLShr] = (*selector).shiftLeft, shift(ShiftRight, ShiftRightImm)
	rules[ssa.OpAShr], rules[ssa.OpRotR] = shift(ShiftRightSigned, ShiftRightSignedImm), shift(RotateRight, RotateRightImm)
	rules[ssa.OpRotL], rules[ssa.OpByteSwap] = (*selector).rotateLeft, (*selector).byteSwap
	rules[ssa.OpClz], rules[ssa.OpCtz], rules[ssa.OpPopcnt] = unary(LeadingZeros), unary(TrailingZeros), unary(Popcount)
}

// unary makes the rule of an operation that is one instruction, as wide as its result.
func unary(op Op) rule {
	return func(s *selector, in ssa.Inst) mach.VReg { return s.compute(in.Type, op, s.low(in.Args[0])) }
}

// logical selects a bitwise operation, given its forms for a register, for a constant, and for a complement.
func (s *selector) logical(in ssa.Inst, op, withImm, withComplement Op) mach.VReg {
	t := in.Type
	if form, ok := s.withConstant(withImm.Of(t), in.Args[1]); ok {
		return s.define(t, form, s.reg(in.Args[0]))
	}
	for i := range 2 {
		if inner, ok := s.Complemented(in.Args[i]); ok && s.has(withComplement.Of(t)) {
			return s.compute(t, withComplement, s.reg(in.Args[1-i]), s.reg(inner))
		}
	}
	if op == Xor && s.IsConst(in.Args[1], -1) && s.has(OrNot.Of(t)) {
		return s.compute(t, OrNot, s.Physical(Zero), s.reg(in.Args[0]))
	}
	return s.compute(t, op, s.reg(in.Args[0]), s.reg(in.Args[1]))
}

// and needs no constant in a register for a mask of the low bits, if the CPU can extract those.
func (s *selector) and(in ssa.Inst) mach.VReg {
	t, x := in.Type, in.Args[0]
	mask, ok := s.SignedConst(in.Args[1])
	if !ok || mask <= 0 || mask&(mask+1) != 0 {
		return s.logical(in, And, AndImm, AndNot)
	}
	field := ExtractBits.Wide()
	field.Disp = int32(bits.Len64(uint64(mask)))
	if shift, ok := s.Private(x, ssa.OpLShr); ok && s.has(field) {
		if count, ok := s.constantCount(shift); ok && count+int64(field.Disp) <= int64(t.Bits()) {
			return s.define(t, field.With(count), s.low(shift.Args[0]))
		}
	}
	switch {
	case s.fits(AndImm.Of(t).With(mask)):
		return s.define(t, AndImm.Of(t).With(mask), s.low(x))
	case s.has(field):
		return s.define(t, field, s.low(x))
	case mask == math.MaxUint16 && s.has(ZeroExtend.Of(ssa.I16)):
		return s.define(t, ZeroExtend.Of(ssa.I16), s.low(x))
	case mask == math.MaxUint32:
		return s.evaluate(t, term{value: x, unsigned: true})
	}
	return s.compute(t, And, s.low(x), s.reg(in.Args[1]))
}

func (s *selector) constantCount(shift ssa.Inst) (int64, bool) {
	count, ok := s.Func.IntConst(shift.Args[1])
	return int64(count % uint64(shift.Type.Bits())), ok
}

// count returns a register with the low bits of a shift's count. It needs no mask: the CPU takes it modulo the width.
func (s *selector) count(shift ssa.Inst) mach.VReg {
	v := shift.Args[1]
	if in := s.Func.Inst(v); in.Op == ssa.OpZExt {
		v = in.Args[0]
	}
	return s.low(v)
}

func shift(byReg, byImm Op) rule {
	return func(s *selector, in ssa.Inst) mach.VReg { return s.shift(in, byReg, byImm) }
}

func (s *selector) shift(in ssa.Inst, byReg, byImm Op) mach.VReg {
	t, x := in.Type, s.low(in.Args[0])
	if count, ok := s.constantCount(in); ok {
		return s.define(t, byImm.Of(t).With(count), x)
	}
	return s.compute(t, byReg, x, s.count(in))
}

// shiftLeft does without a zero extension whose bits it drops, and finishes one that is itself made of shifts.
func (s *selector) shiftLeft(in ssa.Inst) mach.VReg {
	inner, isExtended := s.Private(in.Args[0], ssa.OpZExt)
	switch count, ok := s.constantCount(in); {
	case !ok || !isExtended:
	case count >= 32:
		return s.wide(ShiftLeftImm, s.low(inner.Args[0]), count)
	default:
		return s.evaluate(in.Type, term{inner.Args[0], count, !s.isSmall(inner.Args[0])})
	}
	return s.shift(in, ShiftLeft, ShiftLeftImm)
}

func (s *selector) rotateLeft(in ssa.Inst) mach.VReg {
	t, x := in.Type, s.low(in.Args[0])
	switch count, isConstant := s.constantCount(in); {
	case isConstant:
		return s.define(t, RotateRightImm.Of(t).With(-count&int64(t.Bits()-1)), x)
	case s.has(RotateLeft.Of(t)):
		return s.compute(t, RotateLeft, x, s.count(in))
	}
	return s.compute(t, RotateRight, x, s.compute(ssa.I64, Sub, s.Physical(Zero), s.count(in)))
}

func (s *selector) byteSwap(in ssa.Inst) mach.VReg {
	swapped := s.compute(ssa.I64, ByteSwap, s.low(in.Args[0]))
	if in.Type == ssa.I32 {
		return s.upperPart(in.Type, swapped, 32)
	}
	return swapped
}
