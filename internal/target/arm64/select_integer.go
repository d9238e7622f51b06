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
	rules[ssa.OpAnd], rules[ssa.OpXor] = asField((*selector).and), (*selector).xor
	rules[ssa.OpOr] = (*selector).or
	rules.Add((*selector).mulHigh, ssa.OpSMulHigh, ssa.OpUMulHigh)
	rules.Add((*selector).divide, ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem)
	rules.Add(asField((*selector).shift), ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL, ssa.OpRotR)
	rules.Add((*selector).boolean, ssa.OpCmp, ssa.OpVAnyTrue, ssa.OpVAllTrue)
	rules[ssa.OpSelect], rules[ssa.OpPopcnt] = (*selector).choose, (*selector).popcnt
	rules[ssa.OpClz], rules[ssa.OpCtz], rules[ssa.OpByteSwap] = chain(clz), chain(rbit, clz), chain(rev)
	rules[ssa.OpTrunc], rules[ssa.OpSExt] = asField(chain(mov)), asField(chain(signExtends[4]))
	rules[ssa.OpSExtLow] = asField(func(s *selector, in ssa.Inst) mach.VReg {
		return s.compute(in.Type, signExtends[in.Part.Size()], s.reg(in.Args[0]))
	})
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
				op, first, second := s.factors(product)
				return s.compute(t, op.add, first, second, s.reg(in.Args[1-i]))
			}
			if condition, ok := s.truth(in.Args[i]); ok {
				return s.addTruth(t, in.Args[1-i], condition)
			}
		}
	}
	if place, ok := s.InFrame(x); ok {
		if n, ok := s.SignedConst(y); ok && fitsArithmetic(n) {
			place.Offset += int(n)
			return s.frameAddress(place)
		}
	}
	if n, ok := s.SignedConst(y); ok && fitsTwice(n) && !s.HoistsConstants() {
		return s.addTwice(t, x, n)
	}
	if s.foldsBetter(x, y) {
		x, y = y, x
	}
	op, first, second := s.arithmeticOperands(add, sub, t, x, y)
	return s.define(t, op, first, second)
}

// addTwice adds a constant in two parts, which takes no more than to load it first.
func (s *selector) addTwice(t ssa.Type, x ssa.Value, n int64) mach.VReg {
	op := add.imm
	if n < 0 {
		op, n = sub.imm, -n
	}
	return s.define(t, op.of(t).with(n&0xFFF), s.define(t, op.of(t).with(n&^0xFFF), s.reg(x)))
}

func (s *selector) sub(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	if product, ok := s.product(y); ok {
		op, first, second := s.factors(product)
		return s.compute(t, op.sub, first, second, s.regOrZero(x))
	}
	if condition, ok := s.truth(y); ok {
		if result, ok := s.subtractTruth(t, x, condition); ok {
			return result
		}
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
	return in, ok && s.Vanishes(v) && armbase.ShiftAndAdd(s.Func, in.Args[1]) == 0
}

// mul shifts and adds where two instructions do, since a product of 64 bits holds the multiplier for three cycles.
func (s *selector) mul(in ssa.Inst) mach.VReg {
	t, x := in.Type, in.Args[0]
	n, isConstant := s.Func.IntConst(in.Args[1])
	twos, isWide := int64(bits.TrailingZeros64(n)), s.half(x, ssa.OpSExt) == ssa.NoValue && !s.HoistsConstants()
	switch {
	case !isConstant:
	case bits.OnesCount64(n) == 2 && (twos == 0 || isWide):
		factor := s.reg(x)
		odd := s.define(t, add.shifted.of(t).by(lsl, int64(bits.Len64(n))-1-twos), factor, factor)
		if twos == 0 {
			return odd
		}
		return s.define(t, shifts[lsl].byImm.of(t).with(twos), odd)
	case n > 1 && n&(n+1) == 0 && n != t.Mask() && isWide:
		factor := s.reg(x)
		return s.compute(t, sub.shifted, s.define(t, shifts[lsl].byImm.of(t).with(int64(bits.Len64(n))), factor), factor)
	}
	op, first, second := s.factors(in)
	return s.compute(t, op.mul, first, second)
}

// factors returns the forms for a product, and its registers. Multiplying 32 bits is much quicker than 64.
func (s *selector) factors(product ssa.Inst) (op multiplier, first, second mach.VReg) {
	x, y := product.Args[0], product.Args[1]
	for _, long := range [...]struct {
		extension ssa.Op
		multiplier
	}{{ssa.OpSExt, signedMul}, {ssa.OpZExt, unsignedMul}} {
		if narrowX, narrowY := s.half(x, long.extension), s.half(y, long.extension); product.Type == ssa.I64 && narrowX != ssa.NoValue && narrowY != ssa.NoValue {
			return long.multiplier, s.reg(narrowX), s.reg(narrowY)
		}
	}
	return plainMul, s.reg(x), s.reg(y)
}

// half returns a value whose low 32 bits give v by an extension, or NoValue.
func (s *selector) half(v ssa.Value, extension ssa.Op) ssa.Value {
	in := s.Func.Inst(v)
	n, isConstant := s.SignedConst(v)
	switch {
	case in.Op == extension:
		return in.Args[0]
	case extension == ssa.OpSExt:
		if isConstant && n == int64(int32(n)) || in.Op == ssa.OpLoadSigned {
			return v
		}
	case in.Op == ssa.OpAnd && s.IsConst(in.Args[1], math.MaxUint32):
		return in.Args[0]
	case isConstant && n == int64(uint32(n)), !isConstant && s.UpperBound(v) <= math.MaxUint32:
		return v
	}
	return ssa.NoValue
}

func (s *selector) mulHigh(in ssa.Inst) mach.VReg {
	x, y, high, long := s.reg(in.Args[0]), s.reg(in.Args[1]), umulh, unsignedMul.mul
	if in.Op == ssa.OpSMulHigh {
		high, long = smulh, signedMul.mul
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
	return s.compute(t, plainMul.sub, quotient, y, x)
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
	// A 32-bit instruction clears the rest.
	if mask, ok := s.Func.IntConst(in.Args[1]); ok && mask <= math.MaxUint32 && fitsLogical(mask, ssa.I32) {
		return s.define(in.Type, and.direct.imm.of(ssa.I32).with(int64(mask)), s.reg(in.Args[0]))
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
