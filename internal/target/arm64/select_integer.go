package arm64

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

func addIntegerRules() {
	rules[ssa.OpAdd], rules[ssa.OpSub], rules[ssa.OpMul] = (*selector).add, (*selector).sub, (*selector).mul
	rules[ssa.OpAnd], rules[ssa.OpXor] = (*selector).and, (*selector).xor
	rules[ssa.OpOr] = func(s *selector, in ssa.Inst) mach.VReg { return s.logical(orr, in) }
	rules.Add((*selector).mulHigh, ssa.OpSMulHigh, ssa.OpUMulHigh)
	rules.Add((*selector).divide, ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem)
	rules.Add((*selector).shift, ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL, ssa.OpRotR)
	rules.Add((*selector).boolean, ssa.OpCmp, ssa.OpVAnyTrue, ssa.OpVAllTrue)
	rules[ssa.OpSelect], rules[ssa.OpPopcnt] = (*selector).choose, (*selector).popcnt
	rules[ssa.OpClz], rules[ssa.OpCtz], rules[ssa.OpByteSwap] = chain(clz), chain(rbit, clz), chain(rev)
	rules[ssa.OpTrunc], rules[ssa.OpSExt] = chain(mov), chain(signExtends[4])
	rules[ssa.OpSExtLow] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.compute(in.Type, signExtends[in.Part.Size()], s.reg(in.Args[0]))
	}
}

// chain makes the rule that passes a scalar through some instructions as wide as the result.
func chain(ops ...opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		x := s.reg(in.Args[0])
		for _, op := range ops {
			x = s.compute(in.Type, op, x)
		}
		return x
	}
}

func (s *selector) add(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	if s.Func.Inst(y).Op != ssa.OpConst {
		for i := range 2 {
			if product, ok := s.product(in.Args[i]); ok {
				return s.compute(t, madd, s.reg(product.Args[0]), s.reg(product.Args[1]), s.reg(in.Args[1-i]))
			}
		}
	}
	if s.foldsBetter(x, y) {
		x, y = y, x
	}
	op, first, second := s.arithmeticOperands(add, sub, t, x, y)
	return s.define(t, op, first, second)
}

func (s *selector) sub(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	if product, ok := s.product(y); ok {
		return s.compute(t, msub, s.reg(product.Args[0]), s.reg(product.Args[1]), s.regOrZero(x))
	}
	if s.IsConst(x, 0) {
		o := s.shifted(y, asr)
		return s.define(t, neg.of(t).by(o.modifier, o.count), s.reg(o.value))
	}
	op, first, second := s.arithmeticOperands(sub, add, t, x, y)
	return s.define(t, op, first, second)
}

// product returns the instruction of v, if it is a private one that needs the multiplier.
func (s *selector) product(v ssa.Value) (ssa.Inst, bool) {
	in, ok := s.Private(v, ssa.OpMul)
	return in, ok && armbase.ShiftAndAdd(s.Func, in.Args[1]) == 0
}

func (s *selector) mul(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, *s.Func.Inst(in.Args[0]), *s.Func.Inst(in.Args[1])
	switch count := armbase.ShiftAndAdd(s.Func, in.Args[1]); {
	case count != 0:
		factor := s.reg(in.Args[0])
		return s.define(t, add.shifted.of(t).by(lsl, count), factor, factor)
	case x.Op == ssa.OpSExt && y.Op == ssa.OpSExt:
		return s.compute(t, smull, s.reg(x.Args[0]), s.reg(y.Args[0]))
	case x.Op == ssa.OpZExt && y.Op == ssa.OpZExt:
		return s.compute(t, umull, s.reg(x.Args[0]), s.reg(y.Args[0]))
	}
	return s.compute(t, mul, s.reg(in.Args[0]), s.reg(in.Args[1]))
}

func (s *selector) mulHigh(in ssa.Inst) mach.VReg {
	x, y, high, long := s.reg(in.Args[0]), s.reg(in.Args[1]), umulh, umull
	if in.Op == ssa.OpSMulHigh {
		high, long = smulh, smull
	}
	if in.Type == ssa.I64 {
		return s.compute(in.Type, high, x, y)
	}
	return s.define(in.Type, shifts[lsr].byImm.of(ssa.I64).with(32), s.compute(ssa.I64, long, x, y))
}

// divide checks for itself, since the CPU never traps. The lowest integer over -1 gives itself, and so the remainder 0.
func (s *selector) divide(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, s.reg(in.Args[0]), s.reg(in.Args[1])
	divisor, known := s.SignedConst(in.Args[1])
	if in.MayTrap() && (!known || divisor == 0) {
		s.trapIf(branch{cbz.of(t), y}, ssa.TrapDivideByZero)
	}
	if in.MayTrap() && in.Op == ssa.OpSDiv && (!known || divisor == -1) {
		// Only the lowest integer overflows when 1 is taken from it.
		s.emit(cmn.imm.of(t).with(1), y)
		s.emit(ccmpImm.of(t).with(1).and(flagsMeeting[vc]).when(eq), x)
		s.trapIf(onFlags(vs), ssa.TrapIntegerOverflow)
	}
	op := udiv
	if in.Op == ssa.OpSDiv || in.Op == ssa.OpSRem {
		op = sdiv
	}
	quotient := s.compute(t, op, x, y)
	if in.Op == ssa.OpSDiv || in.Op == ssa.OpUDiv {
		return quotient
	}
	return s.compute(t, msub, quotient, y, x)
}

func (s *selector) logical(op bitwise, in ssa.Inst) mach.VReg {
	forms, x, y := op.direct, in.Args[0], in.Args[1]
	for i := range 2 {
		if inner, ok := s.Complemented(in.Args[i]); ok {
			forms, x, y = op.complementing, in.Args[1-i], inner
		}
	}
	form, first, second := s.logicalOperands(forms, in.Type, x, y)
	return s.define(in.Type, form, first, second)
}

func (s *selector) and(in ssa.Inst) mach.VReg {
	t, source := in.Type, s.shifted(in.Args[0], asr)
	mask, isConstant := s.Func.IntConst(in.Args[1])
	switch length := int64(bits.Len64(mask)); {
	case !isConstant || mask == 0:
	case mask&(mask+1) == 0 && source.modifier != lsl && source.count+length <= int64(t.Bits()):
		return s.define(t, ubfx.of(t).with(source.count).and(length), s.reg(source.value))
	case mask <= math.MaxUint32 && fitsLogical(mask, ssa.I32): // a 32-bit instruction clears the rest
		return s.define(t, and.direct.imm.of(ssa.I32).with(int64(mask)), s.reg(in.Args[0]))
	}
	return s.logical(and, in)
}

func (s *selector) xor(in ssa.Inst) mach.VReg {
	if s.IsConst(in.Args[1], -1) {
		o := s.shifted(in.Args[0], ror)
		return s.define(in.Type, mvn.of(in.Type).by(o.modifier, o.count), s.reg(o.value))
	}
	return s.logical(eor, in)
}

// shift needs no mask: a count in a register is taken modulo the width.
func (s *selector) shift(in ssa.Inst) mach.VReg {
	t := in.Type
	o, isConstant := s.constantShift(in)
	if isConstant {
		return s.define(t, shifts[o.modifier].byImm.of(t).with(o.count), s.reg(o.value))
	}
	count := s.reg(in.Args[1])
	if in.Op == ssa.OpRotL {
		count = s.compute(ssa.I32, neg, count)
	}
	return s.compute(t, shifts[o.modifier].byReg, s.reg(o.value), count)
}

// popcnt goes through a vector register, since only vectors have the instruction.
func (s *selector) popcnt(in ssa.Inst) mach.VReg {
	counts := s.vector(cnt.of(ssa.I8), s.vector(fmovIn.of(in.Type), s.reg(in.Args[0])))
	return s.define(in.Type, fmovOut.of(ssa.I32), s.vector(addv.of(ssa.I8), counts))
}
