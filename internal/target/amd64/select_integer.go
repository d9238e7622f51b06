package amd64

import (
	"math"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func addIntegerRules() {
	rules[ssa.OpAdd], rules[ssa.OpSub], rules[ssa.OpMul] = (*selector).add, (*selector).sub, (*selector).mul
	rules[ssa.OpAnd], rules[ssa.OpOr], rules[ssa.OpXor] = (*selector).and, (*selector).alu, (*selector).xor
	rules[ssa.OpSMulHigh], rules[ssa.OpUMulHigh] = (*selector).mulHigh, (*selector).mulHigh
	for op := ssa.OpSDiv; op <= ssa.OpURem; op++ {
		rules[op] = (*selector).divide
	}
	for op := ssa.OpShl; op <= ssa.OpRotR; op++ {
		rules[op] = (*selector).shift
	}
	rules[ssa.OpClz], rules[ssa.OpCtz] = (*selector).countZeros, (*selector).countZeros
	rules[ssa.OpPopcnt] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.unary(popcnt, in.Type, s.regOrMem(in.Args[0], sizeOf(in.Type)))
	}
	rules[ssa.OpByteSwap] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.overwrite(bswap, in.Type, s.Copyable(s.Low(in.Args[0])))
	}
	rules[ssa.OpSExtLow] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.unary(signExtends.of(in.Part), in.Type, s.regOrMem(in.Args[0], sizeOf(in.Part)))
	}
	rules[ssa.OpSExt] = (*selector).signExtend
	rules[ssa.OpTrunc] = (*selector).truncate
}

// signExtend takes over from an extension to 32 bits.
func (s *selector) signExtend(in ssa.Inst) mach.VReg {
	switch x, inner := in.Args[0], *s.Func.Inst(in.Args[0]); {
	case inner.Op == ssa.OpLoadSigned && s.CanSink(x):
		return s.unary(signExtends.of(inner.Part), in.Type, s.sink(x))
	case inner.Op == ssa.OpSExtLow && s.Vanishes(x):
		return s.unary(signExtends.of(inner.Part), in.Type, s.regOrMem(inner.Args[0], sizeOf(inner.Part)))
	default:
		return s.unary(movsxd, in.Type, s.regOrMem(x, 4))
	}
}

// truncate computes only the low half of a sum, and loads only that of a word, unless the other could fault.
func (s *selector) truncate(in ssa.Inst) mach.VReg {
	x := in.Args[0]
	if wide, ok := s.Private(x, ssa.OpAdd); ok && s.staysInRegs(&wide) {
		wide.Type = in.Type
		if result, ok := s.addByLEA(wide); ok {
			return result
		}
		return s.sum(in.Type, s.Reg(wide.Args[0]), s.unsunk(wide.Args[1]))
	}
	if s.isLoadOf(x, 8) && !s.Func.Inst(x).MayTrap() {
		return s.unary(mov, in.Type, s.sink(x))
	}
	return s.unary(mov, in.Type, s.unsunk(x))
}

// define adds an instruction that writes a new register of type t without reading it.
func (s *selector) define(op mach.Opcode, t ssa.Type, size uint8, inputs ...operand) mach.VReg {
	var buffer [4]operand
	result := s.Temp(t)
	s.emit(op, size, append(append(buffer[:0], def(result)), inputs...)...)
	return result
}

// unary is define for an instruction as wide as its integer result.
func (s *selector) unary(op mach.Opcode, t ssa.Type, x operand) mach.VReg {
	return s.define(op, t, sizeOf(t), x)
}

// overwrite adds a two-address instruction that changes a copy of x.
func (s *selector) overwrite(op mach.Opcode, t ssa.Type, x mach.VReg, y ...operand) mach.VReg {
	in := mach.Inst{Op: op, Size: sizeOf(t)}
	if forms[op].traits&commutes != 0 && y[0].kind == regArg {
		in.Traits = mach.Commutes
	}
	return s.overwriteWith(in, t, x, y...)
}

func (s *selector) overwriteWith(in mach.Inst, t ssa.Type, x mach.VReg, y ...operand) mach.VReg {
	var buffer [4]operand
	result := s.Temp(t)
	s.emitWith(in, append(append(buffer[:0], early(result), tied(x)), y...)...)
	return result
}

// inputs returns a binary operation's operands, with one that can stay in memory second if they commute.
func (s *selector) inputs(in ssa.Inst, size uint8) (x, y ssa.Value) {
	x, y = in.Args[0], in.Args[1]
	if in.Op.Is(ssa.Commutes) && s.isLoadOf(x, size) && !s.isLoadOf(y, size) {
		return y, x
	}
	return x, y
}

func aluOf(op ssa.Op) (alu, bool) {
	switch op {
	case ssa.OpAdd:
		return add, true
	case ssa.OpSub:
		return sub, true
	case ssa.OpAnd:
		return and, true
	case ssa.OpOr:
		return or, true
	}
	return xor, op == ssa.OpXor
}

func (s *selector) alu(in ssa.Inst) mach.VReg {
	op, _ := aluOf(in.Op)
	if n, ok := s.imm(in.Args[1]); ok {
		return s.overwrite(op.imm, in.Type, s.Copyable(s.Low(in.Args[0])), immediate(n))
	}
	return s.binary(op.toReg, in)
}

func (s *selector) binary(op mach.Opcode, in ssa.Inst) mach.VReg {
	x, y := s.inputs(in, sizeOf(in.Type))
	return s.overwrite(op, in.Type, s.Copyable(s.Low(x)), s.regOrMem(y, sizeOf(in.Type)))
}

func (s *selector) add(in ssa.Inst) mach.VReg {
	if result, ok := s.addWithCarry(in); ok {
		return result
	}
	if result, ok := s.addByLEA(in); ok {
		return result
	}
	x, y := in.Args[0], in.Args[1]
	if n, ok := s.imm(y); ok {
		return s.sum(in.Type, s.Reg(s.Low(x)), immediate(n))
	}
	if size := sizeOf(in.Type); s.isLoadOf(x, size) || s.isLoadOf(y, size) {
		return s.alu(in)
	}
	return s.sum(in.Type, s.Reg(s.Low(x)), s.unsunk(y))
}

func (s *selector) sum(t ssa.Type, x mach.VReg, y operand) mach.VReg {
	in, result := mach.Inst{Op: sum, Size: sizeOf(t), Traits: mach.LikesReuse}, s.Temp(t)
	if y.kind == regArg {
		in.Traits |= mach.Commutes
	}
	s.emitWith(in, def(result), use(x), y)
	return result
}

func (s *selector) sub(in ssa.Inst) mach.VReg {
	if result, ok := s.subWithBorrow(in); ok {
		return result
	}
	if n, ok := s.imm(in.Args[0]); ok && n == 0 {
		return s.overwrite(neg, in.Type, s.Copyable(s.Low(in.Args[1])))
	}
	return s.alu(in)
}

func (s *selector) xor(in ssa.Inst) mach.VReg {
	if n, ok := s.imm(in.Args[1]); ok && n == -1 {
		return s.overwrite(not, in.Type, s.Copyable(s.Low(in.Args[0])))
	}
	return s.alu(in)
}

func (s *selector) and(in ssa.Inst) mach.VReg {
	if mask, ok := s.Func.IntConst(in.Args[1]); ok {
		for _, part := range [...]ssa.Type{ssa.I8, ssa.I16, ssa.I32} {
			if mask == part.Mask() {
				return s.zeroExtend(part, in.Type, s.regOrMem(in.Args[0], sizeOf(part)))
			}
		}
		if mask <= math.MaxUint32 { // a 32-bit instruction clears the rest
			return s.overwrite(and.imm, ssa.I32, s.Copyable(s.Low(in.Args[0])), immediate(int64(int32(mask))))
		}
	}
	for i := 0; i < 2 && s.v3; i++ {
		if result, ok := s.andByBMI(in.Type, in.Args[i], in.Args[1-i]); ok {
			return result
		}
	}
	return s.alu(in)
}

// andByBMI selects x & mask as one instruction, if the mask is ^y, x-1, -x, or a run of low ones of any length.
func (s *selector) andByBMI(t ssa.Type, mask, x ssa.Value) (mach.VReg, bool) {
	in, size := *s.Func.Inst(mask), sizeOf(t)
	inverse, isComplement := s.Complemented(mask)
	switch shift := *s.Func.Inst(in.Args[0]); {
	case isComplement:
		return s.define(andn, t, size, use(s.Reg(s.Low(inverse))), s.regOrMem(x, size)), true
	case !s.IsPrivate(mask):
	case in.Op == ssa.OpSub && s.IsConst(in.Args[0], 0) && in.Args[1] == x:
		return s.unary(blsi, t, s.unsunk(x)), true
	case in.Op != ssa.OpAdd || !s.IsConst(in.Args[1], -1):
	case in.Args[0] == x:
		return s.unary(blsr, t, s.unsunk(x)), true
	case shift.Op == ssa.OpShl && s.IsConst(shift.Args[0], 1) && s.IsPrivate(in.Args[0]):
		// The instruction does not count modulo the width.
		count := s.overwrite(and.imm, ssa.I32, s.Copyable(s.Low(shift.Args[1])), immediate(int64(t.Bits()-1)))
		return s.define(bzhi, t, size, s.regOrMem(x, size), use(count)), true
	}
	return mach.NoVReg, false
}

func (s *selector) divide(in ssa.Inst) mach.VReg {
	t, size := in.Type, sizeOf(in.Type)
	x, y := s.Reg(in.Args[0]), s.Reg(in.Args[1])
	if in.MayTrap() {
		s.emit(testZero, size, useAny(y))
		s.trapWhen(equal, ssa.TrapDivideByZero)
	}
	if n, known := s.imm(in.Args[1]); in.Op == ssa.OpSRem && (!known || n == -1) && (in.MayTrap() || !s.Out.IsC) {
		// The CPU faults on the lowest integer modulo -1. Anything modulo 1 is 0 as well.
		one := s.constant(t, 1)
		s.emit(cmp.imm, size, useAny(y), immediate(-1))
		y = s.moveIf(equal, t, y, one)
	} else if in.Op == ssa.OpSDiv && in.MayTrap() {
		// Both terms are zero only for the lowest integer and -1.
		notLowest := s.overwrite(xor.toReg, t, s.Copyable(s.Func.Const(t, 1<<(t.Bits()-1))), useAny(x))
		notMinusOne := s.overwrite(not, t, y)
		s.emit(testZero, size, useAny(s.overwrite(or.toReg, t, notLowest, useAny(notMinusOne))))
		s.trapWhen(equal, ssa.TrapIntegerOverflow)
	}

	op, result, wanted := unsignedDivide, s.Temp(t), rax
	if in.Op == ssa.OpSDiv || in.Op == ssa.OpSRem {
		op = signedDivide
	}
	if in.Op == ssa.OpSRem || in.Op == ssa.OpURem {
		wanted = rdx
	}
	s.emit(op, size, useAny(y), fixed(mach.UseFixed, x, rax), fixed(mach.DefFixed, result, wanted),
		fixed(mach.Scratch, 0, rax), fixed(mach.Scratch, 0, rdx))
	return result
}

var shifts = [...]shift{shl, shr, sar, rol, ror} // from OpShl on

// shift relies on the CPU counting modulo the width, as the IR does.
func (s *selector) shift(in ssa.Inst) mach.VReg {
	op, t, size := shifts[in.Op-ssa.OpShl], in.Type, sizeOf(in.Type)
	x, width := in.Args[0], uint64(in.Type.Bits())
	count, isConstant := s.Func.IntConst(in.Args[1])
	switch {
	case isConstant && s.v3 && (in.Op == ssa.OpRotL || in.Op == ssa.OpRotR):
		if in.Op == ssa.OpRotL {
			count = -count
		}
		return s.define(rorx, t, size, s.regOrMem(x, size), immediate(int64(count%width)))
	case isConstant && in.Op == ssa.OpShl && count == 1:
		half := s.Reg(s.Low(x))
		return s.sum(t, half, useAny(half))
	case isConstant:
		return s.overwrite(op.byImm, t, s.Copyable(s.Low(x)), immediate(int64(count%width)))
	case s.v3 && op.byReg != mach.Nop:
		return s.define(op.byReg, t, size, s.regOrMem(x, size), use(s.Reg(s.Low(in.Args[1]))))
	}
	cl := fixed(mach.UseFixed, s.Copyable(s.Low(in.Args[1])), rcx)
	cl.hidden = false
	return s.overwrite(op.byCL, t, s.Copyable(s.Low(x)), cl)
}

func (s *selector) countZeros(in ssa.Inst) mach.VReg {
	t, width := in.Type, uint64(in.Type.Bits())
	x := s.regOrMem(in.Args[0], sizeOf(t))
	switch {
	case s.v3 && in.Op == ssa.OpClz:
		return s.unary(lzcnt, t, x)
	case s.v3:
		return s.unary(tzcnt, t, x)
	case in.Op == ssa.OpCtz:
		return s.moveIf(equal, t, s.unary(bsf, t, x), s.constant(t, width))
	}
	// The count is the highest bit's number with its low bits flipped; zero gets a number that gives the width.
	highest := s.moveIf(equal, t, s.unary(bsr, t, x), s.constant(t, 2*width-1))
	return s.overwrite(xor.imm, t, highest, immediate(int64(width-1)))
}

// constant returns a scalar constant for ModRM.rm.
func (s *selector) constant(t ssa.Type, bits uint64) operand {
	return useAny(s.Any(s.Func.Const(t, bits)))
}
