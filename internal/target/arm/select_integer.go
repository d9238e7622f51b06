package arm

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

func addIntegerRules() {
	rules.Add((*selector).arithmetic, ssa.OpAdd, ssa.OpSub)
	rules.Add((*selector).single, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotR, ssa.OpShlOut, ssa.OpLShrOut)
	rules.Add((*selector).divide, ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem)
	rules[ssa.OpMul], rules[ssa.OpUMulHigh], rules[ssa.OpSMulHigh] = (*selector).mul, (*selector).mulHigh, direct(smmul)
	rules[ssa.OpRotL], rules[ssa.OpClz], rules[ssa.OpByteSwap] = (*selector).rotateLeft, direct(clz), direct(rev)
	rules[ssa.OpCtz] = func(s *selector, in ssa.Inst) mach.VReg { return s.word(clz.plain(), s.apply(rbit.plain(), in)) }
	rules[ssa.OpSExtLow] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.apply([...]opcode{ssa.I8: sxtb, ssa.I16: sxth}[in.Part].plain(), in)
	}
}

// direct makes the rule of an operation that is one instruction.
func direct(op opcode) rule {
	return func(s *selector, in ssa.Inst) mach.VReg { return s.apply(op.plain(), in) }
}

// apply adds an instruction with the type and the one or two operands of in.
func (s *selector) apply(op inst, in ssa.Inst) mach.VReg {
	regs := s.sources(step{first: in.Args[0], last: in.Args[1]})
	return s.Define(in.Type, mach.Inst(op), regs[:]...)
}

func (s *selector) single(in ssa.Inst) mach.VReg {
	st, _ := s.stepOf(in)
	return s.compute(st)
}

// stepOf returns the one instruction of the ALU that computes in, if there is one.
func (s *selector) stepOf(in ssa.Inst) (step, bool) {
	switch x, y := in.Args[0], in.Args[1]; {
	case in.Op == ssa.OpAdd:
		return s.combine(adding, x, y), true
	case in.Op == ssa.OpSub:
		return s.combine(subtracting, x, y), true
	case in.Op == ssa.OpAnd:
		return s.and(x, y), true
	case in.Op == ssa.OpOr:
		return s.combine(oring, x, y), true
	case in.Op == ssa.OpXor && s.IsConst(y, -1):
		return s.withOperand(mvn, ssa.NoValue, x), true
	case in.Op == ssa.OpXor:
		return s.combine(xoring, x, y), true
	case s.isShift(in):
		return s.withShift(mov, ssa.NoValue, in), true
	}
	return step{}, false
}

// bitsOf returns the instruction that extracts so many bits, from one up.
func bitsOf(low, width int64) inst { return ubfx.with(low).by(0, width) }

func (s *selector) and(x, y ssa.Value) step {
	for _, pair := range [...][2]ssa.Value{{x, y}, {y, x}} {
		if inner, ok := s.Complemented(pair[1]); ok {
			return s.combine(clearing, pair[0], inner)
		}
	}
	plain := s.combine(masking, x, y)
	if mask, ok := s.Func.IntConst(y); ok && mask != 0 && mask&(mask+1) == 0 {
		width := int64(bits.Len64(mask))
		source := s.withOperand(mov, ssa.NoValue, x)
		if opcode(source.Op) == mov.shifted && armbase.Shift(source.Scale) != armbase.LSL && int64(source.Disp)+width <= 32 {
			return step{inst: bitsOf(int64(source.Disp), width), last: source.last}
		}
		if plain.first == y || plain.last == y {
			return step{inst: bitsOf(0, width), last: x}
		}
	}
	return plain
}

func (s *selector) rotateLeft(in ssa.Inst) mach.VReg {
	if s.isShift(in) {
		return s.single(in)
	}
	return s.word(mov.byRegister(armbase.ROR), s.Reg(in.Args[0]), s.word(rsb.imm.plain(), s.Reg(in.Args[1])))
}

func (s *selector) arithmetic(in ssa.Inst) mach.VReg {
	if high, ok := s.withCarry(in); ok {
		return high
	}
	x, y, accumulate := in.Args[0], in.Args[1], mls
	if in.Op == ssa.OpAdd {
		if accumulate = mla; !s.isProduct(y) && !s.folds(y) {
			x, y = y, x
		}
	}
	if !s.isProduct(y) {
		return s.single(in)
	}
	product := *s.Func.Inst(y)
	return s.word(accumulate.plain(), s.Reg(product.Args[0]), s.Reg(product.Args[1]), s.Reg(x))
}

// isProduct reports whether v is a private product that needs the multiplier.
func (s *selector) isProduct(v ssa.Value) bool {
	in, ok := s.Private(v, ssa.OpMul)
	return ok && armbase.ShiftAndAdd(s.Func, in.Args[1]) == 0
}

func (s *selector) mul(in ssa.Inst) mach.VReg {
	if count := armbase.ShiftAndAdd(s.Func, in.Args[1]); count != 0 {
		return s.compute(step{inst: add.shifted.plain().by(armbase.LSL, count), first: in.Args[0], last: in.Args[0]})
	}
	return s.apply(mul.plain(), in)
}

// divide checks for itself, since the CPU never traps. The lowest integer over -1 gives itself, and so the remainder 0.
func (s *selector) divide(in ssa.Inst) mach.VReg {
	x, y := in.Args[0], in.Args[1]
	divisor, known := s.SignedConst(y)
	if in.MayTrap() && (!known || divisor == 0) {
		s.trapIf(s.compare(always, ssa.Eq, y, s.constant(0)), ssa.TrapDivideByZero)
	}
	if in.MayTrap() && in.Op == ssa.OpSDiv && (!known || divisor == -1) {
		byMinusOne := s.compare(always, ssa.Eq, y, s.constant(-1))
		s.trapIf(s.compare(byMinusOne, ssa.Eq, x, s.constant(math.MinInt32)), ssa.TrapIntegerOverflow)
	}
	switch in.Op {
	case ssa.OpSDiv:
		return s.apply(sdiv.plain(), in)
	case ssa.OpUDiv:
		return s.apply(udiv.plain(), in)
	case ssa.OpSRem:
		return s.word(mls.plain(), s.apply(sdiv.plain(), in), s.Reg(y), s.Reg(x))
	}
	return s.word(mls.plain(), s.apply(udiv.plain(), in), s.Reg(y), s.Reg(x))
}
