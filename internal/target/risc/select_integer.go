package risc

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func addIntegerRules() {
	rules[ssa.OpAdd], rules[ssa.OpSub], rules[ssa.OpMul] = (*selector).add, (*selector).sub, (*selector).mul
	rules.Add((*selector).mulHigh, ssa.OpSMulHigh, ssa.OpUMulHigh)
	rules[ssa.OpSDiv], rules[ssa.OpUDiv] = division(Div), division(DivUnsigned)
	rules[ssa.OpSRem], rules[ssa.OpURem] = division(Rem), division(RemUnsigned)
	rules[ssa.OpZExt], rules[ssa.OpTrunc], rules[ssa.OpSExtLow] = (*selector).zext, (*selector).trunc, (*selector).sextLow
}

// term is an operand of a sum: a value, perhaps zero-extended, and then shifted left.
type term struct {
	value    ssa.Value
	count    int64
	unsigned bool
}

// The sums that take a term whole, by its count.
var (
	shiftAdds         = [...]Op{Add, ShiftAdd1, ShiftAdd2, ShiftAdd3}
	shiftAddsUnsigned = [...]Op{AddUnsigned, ShiftAddUnsigned1, ShiftAddUnsigned2, ShiftAddUnsigned3}
)

// termOf takes off v what a sum may be able to do to it.
func (s *selector) termOf(v ssa.Value) term {
	t := s.unshifted(v, 0)
	if in, ok := s.Private(t.value, ssa.OpZExt); ok {
		if t.count == 0 {
			return s.unsignedTerm(in.Args[0])
		}
		t.value, t.unsigned = in.Args[0], !s.isSmall(in.Args[0])
	}
	return t
}

// unsignedTerm is termOf for an i32 that is to be zero-extended. Only a shift that cannot wrap may be done in 64 bits.
func (s *selector) unsignedTerm(v ssa.Value) term {
	t := s.unshifted(v, ssa.FlagNoUnsignedWrap)
	t.unsigned = !s.isSmall(t.value)
	return t
}

// unshifted takes off v a private shift by a small constant, if that has the flags.
func (s *selector) unshifted(v ssa.Value, flags ssa.Flags) term {
	if in, ok := s.Private(v, ssa.OpShl); ok && in.Flags&flags == flags {
		if count, ok := s.Func.IntConst(in.Args[1]); ok && count < uint64(len(shiftAdds)) {
			return term{value: in.Args[0], count: int64(count)}
		}
	}
	return term{value: v}
}

// isSmall reports whether v is plainly below 1<<31, so that both extensions of it are the same.
func (s *selector) isSmall(v ssa.Value) bool {
	return s.Func.Inst(v).Op == ssa.OpCmp || s.UpperBound(v) <= math.MaxInt32
}

// addTerm returns base plus a term, as a t.
func (s *selector) addTerm(t ssa.Type, base mach.VReg, addend term) mach.VReg {
	switch scaled := shiftAdds[addend.count]; {
	case addend.unsigned && s.has(shiftAddsUnsigned[addend.count].Of(t)):
		return s.compute(t, shiftAddsUnsigned[addend.count], s.low(addend.value), base)
	case s.has(scaled.Of(t)):
		addend.count = 0
		return s.compute(t, scaled, s.evaluate(t, addend), base)
	}
	return s.compute(t, Add, s.evaluate(t, addend), base)
}

// evaluate returns a register with a term, for an instruction of type t.
func (s *selector) evaluate(t ssa.Type, x term) mach.VReg {
	switch {
	case x.unsigned && x.count == 0 && s.has(ZeroExtend.Of(ssa.I32)):
		return s.define(t, ZeroExtend.Of(ssa.I32), s.low(x.value))
	case x.unsigned:
		return s.wide(ShiftRightImm, s.wide(ShiftLeftImm, s.low(x.value), 32), 32-x.count)
	case t == ssa.I32:
		x.value = s.Low(x.value)
	}
	if x.count == 0 {
		return s.Reg(x.value)
	}
	return s.define(t, ShiftLeftImm.Of(t).With(x.count), s.reg(x.value))
}

func (s *selector) add(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	if op, ok := s.withConstant(AddImm.Of(t), y); ok {
		return s.define(t, op, s.low(x))
	}
	addend := s.termOf(y)
	if addend.value == y {
		x, addend = y, s.termOf(x)
	}
	return s.addTerm(t, s.low(x), addend)
}

func (s *selector) sub(in ssa.Inst) mach.VReg {
	t, x := in.Type, s.low(in.Args[0])
	if n, ok := s.SignedConst(in.Args[1]); ok && s.fits(AddImm.Of(t).With(-n)) {
		return s.define(t, AddImm.Of(t).With(-n), x)
	}
	return s.compute(t, Sub, x, s.low(in.Args[1]))
}

func (s *selector) mul(in ssa.Inst) mach.VReg {
	t, x := in.Type, s.low(in.Args[0])
	if n, ok := s.Func.IntConst(in.Args[1]); ok && bits.OnesCount64(n-1) == 1 {
		if count := bits.TrailingZeros64(n - 1); count < len(shiftAdds) && s.has(shiftAdds[count].Of(t)) {
			return s.compute(t, shiftAdds[count], x, x)
		}
	}
	return s.compute(t, Mul, x, s.low(in.Args[1]))
}

func (s *selector) mulHigh(in ssa.Inst) mach.VReg {
	t, x, y, op := in.Type, in.Args[0], in.Args[1], MulHigh
	if in.Op == ssa.OpUMulHigh {
		op = MulHighUnsigned
	}
	var product mach.VReg
	switch {
	case s.has(op.Of(t)):
		return s.compute(t, op, s.reg(x), s.reg(y))
	case op == MulHigh:
		product = s.compute(ssa.I64, Mul, s.reg(x), s.reg(y))
	default:
		product = s.compute(ssa.I64, op, s.atTop(x), s.atTop(y))
	}
	return s.upperPart(t, product, 32)
}

// atTop returns an i32 in the upper half of a register, above zeros.
func (s *selector) atTop(v ssa.Value) mach.VReg {
	if n, ok := s.SignedConst(v); ok {
		return s.constant(ssa.I64, n<<32)
	}
	return s.wide(ShiftLeftImm, s.low(v), 32)
}

// division checks for itself, since the CPU never traps.
func division(op Op) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		t, x, y := in.Type, s.reg(in.Args[0]), s.reg(in.Args[1])
		divisor, known := s.SignedConst(in.Args[1])
		if in.MayTrap() && (!known || divisor == 0) {
			s.trapIf(s.isZero(y), ssa.TrapDivideByZero)
		}
		if in.MayTrap() && op == Div && (!known || divisor == -1) {
			fromLowest := s.compute(t, Xor, x, s.constant(t, -1<<(t.Bits()-1)))
			s.trapIf(s.isZero(s.compute(t, Or, fromLowest, s.wide(AddImm, y, 1))), ssa.TrapIntegerOverflow)
		}
		return s.compute(t, op, x, y)
	}
}

func (s *selector) zext(in ssa.Inst) mach.VReg {
	if x := in.Args[0]; s.CanSink(x) && s.Func.Inst(x).Op == ssa.OpLoad {
		s.Sink(x)
		return s.loadBy(Load, in.Type, x)
	}
	return s.evaluate(in.Type, s.unsignedTerm(in.Args[0]))
}

func (s *selector) trunc(in ssa.Inst) mach.VReg {
	x := in.Args[0]
	if shift, ok := s.Private(x, ssa.OpLShr); ok && s.IsConst(shift.Args[1], 32) {
		return s.upperPart(in.Type, s.reg(shift.Args[0]), 32)
	}
	return s.compute(in.Type, SignExtend, s.reg(x))
}

func (s *selector) sextLow(in ssa.Inst) mach.VReg {
	x := s.low(in.Args[0])
	if s.has(SignExtend.Of(in.Part)) {
		return s.define(in.Type, SignExtend.Of(in.Part), x)
	}
	above := int64(64 - in.Part.Bits())
	return s.upperPart(in.Type, s.wide(ShiftLeftImm, x, above), above)
}
