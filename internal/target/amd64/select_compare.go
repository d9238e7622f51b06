package amd64

import (
	"math"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

var integerConds = [...]cond{
	ssa.Eq: equal, ssa.Ne: notEqual,
	ssa.SLt: less, ssa.SGe: greaterOrEqual, ssa.SLe: lessOrEqual, ssa.SGt: greater,
	ssa.ULt: below, ssa.UGe: aboveOrEqual, ssa.ULe: belowOrEqual, ssa.UGt: above,
}

// After ucomi an unordered result looks both below and equal.
var floatConds = [...]cond{
	ssa.FEq: equalAndOrdered, ssa.FNe: notEqualOrUnordered,
	ssa.FGt: above, ssa.FNotGt: belowOrEqual, ssa.FGe: aboveOrEqual, ssa.FNotGe: below,
}

// test sets the flags, and returns the condition that holds if the integer v is not zero.
func (s *selector) test(v ssa.Value) cond {
	private := v == s.Current() || s.IsPrivate(v)
	switch in := *s.Func.Inst(v); {
	case in.Op == ssa.OpCmp && in.Cond().IsFloat():
		return s.compareFloats(in, private)
	case in.Op == ssa.OpCmp:
		return s.compareIntegers(in, private)
	case in.Op == ssa.OpVAnyTrue:
		return s.testVector(s.Reg(in.Args[0]))
	case in.Op == ssa.OpVAllTrue:
		zeros := s.Func.Const(ssa.V128, 0)
		return s.testVector(s.vector(pcmpeq.of(in.Part), s.Reg(in.Args[0]), use(s.Reg(zeros)))).negated()
	}
	s.testBits(v, true)
	return notEqual
}

// testOneFlag is test for an instruction that cannot read two flags.
func (s *selector) testOneFlag(v ssa.Value) cond {
	if in := *s.Func.Inst(v); isFloatEquality(in) {
		s.emit(testImm, 1, useAny(s.floatMask(in)), immediate(1))
		return notEqual
	}
	return s.test(v)
}

func isFloatEquality(in ssa.Inst) bool {
	return in.Op == ssa.OpCmp && (in.Cond() == ssa.FEq || in.Cond() == ssa.FNe)
}

// floatMask returns all ones if a float equality holds, and otherwise zero.
func (s *selector) floatMask(in ssa.Inst) mach.VReg {
	t := s.Func.Type(in.Args[0])
	mask := s.vectorOf(t, fcmp.of(t, t), s.Reg(in.Args[0]), useAny(s.Any(in.Args[1])), immediate(floatPredicates[in.Cond()]))
	return s.unary(movdOut, ssa.I32, use(mask))
}

func (s *selector) testVector(x mach.VReg) cond {
	s.emit(ptest, 0, use(x), use(x))
	return notEqual
}

// testBits sets the zero flag from v. Loads may be sunk only if all between v and the root is private.
func (s *selector) testBits(v ssa.Value, private bool) {
	in := *s.Func.Inst(v)
	size := sizeOf(in.Type)
	switch {
	case private && s.CanSink(v):
		s.emit(cmp.imm, sizeOf(in.Part), s.sink(v), immediate(0))
	case in.Op == ssa.OpAnd && s.IsPrivate(v):
		s.testMask(in, private)
	default:
		s.emit(testZero, size, s.unsunk(v))
	}
}

func (s *selector) testMask(in ssa.Inst, private bool) {
	x, size := in.Args[0], sizeOf(in.Type)
	mask, isConstant := s.Func.IntConst(in.Args[1])
	switch {
	case isConstant && mask <= math.MaxUint8 && private && s.isLoadOf(x, 1):
		s.emit(testImm, 1, s.sink(x), immediate(int64(mask)))
	case isConstant && mask <= math.MaxUint8:
		s.emit(testImm, 1, s.unsunk(x), immediate(int64(mask)))
	case isConstant && mask <= math.MaxUint32:
		s.emit(testImm, 4, s.operandIf(private, x, 4), immediate(int64(int32(mask))))
	default:
		s.emit(test, size, s.operandIf(private, in.Args[1], size), use(s.Reg(s.Low(x))))
	}
}

func (s *selector) operandIf(private bool, v ssa.Value, size uint8) operand {
	if private {
		return s.regOrMem(v, size)
	}
	return s.unsunk(v)
}

func (s *selector) compareIntegers(in ssa.Inst, private bool) cond {
	x, y, relation := in.Args[0], in.Args[1], in.Cond()
	size := sizeOf(s.Func.Type(x))
	n, isImm := s.imm(y)
	switch first := s.Func.Inst(x); {
	case isImm && n == 0 && relation <= ssa.Ne:
		s.testBits(x, private)
	case isImm && private && s.CanSink(x) && comparesAlike(first, relation, n):
		s.emit(cmp.imm, sizeOf(first.Part), s.sink(x), immediate(first.Part.Signed(uint64(n))))
	case isImm && n == 0: // test sets the flags as a comparison with zero does, in a byte less
		tested := use(s.Reg(s.Low(x)))
		s.emit(test, size, tested, tested)
	case isImm:
		s.emit(cmp.imm, size, s.unsunk(x), immediate(n))
	case private && s.isLoadOf(x, size):
		s.emit(cmp.toMem, size, s.sink(x), use(s.Reg(s.Low(y))))
	default:
		s.emit(cmp.toReg, size, use(s.Reg(s.Low(x))), s.operandIf(private, y, size))
	}
	return integerConds[relation]
}

// comparesAlike reports whether comparing the bytes that a load reads with n is the same as comparing its value.
func comparesAlike(load *ssa.Inst, relation ssa.Cond, n int64) bool {
	if load.Op == ssa.OpLoadSigned || load.Part == load.Type {
		return load.Part.Signed(uint64(n)) == n
	}
	return uint64(n) <= load.Part.Mask() && !relation.IsSigned()
}

func (s *selector) compareFloats(in ssa.Inst, private bool) cond {
	x, y, relation := in.Args[0], in.Args[1], in.Cond()
	if ssa.FLt <= relation && relation <= ssa.FNotLe {
		x, y, relation = y, x, relation.Swapped()
	}
	t := s.Func.Type(x)
	if op := ucomi.of(t, t); private {
		s.emit(op, 0, use(s.Reg(x)), s.vectorOrMem(op, y))
	} else {
		s.emit(op, 0, use(s.Reg(x)), useAny(s.Any(y)))
	}
	return floatConds[relation]
}

// boolean makes 0 or 1 of a test. setcc writes one byte, so the rest is zeroed
// first, where that does not lengthen the chain, unless nothing reads the rest.
func (s *selector) boolean(in ssa.Inst) mach.VReg {
	if isFloatEquality(in) {
		return s.overwrite(and.imm, ssa.I32, s.floatMask(in), immediate(1))
	}
	if in.Flags&ssa.FlagLowByte != 0 {
		result := s.Temp(ssa.I32)
		s.emitWith(mach.Inst{Op: setcc.when(s.test(s.Current())), Traits: mach.ReadsFlags}, def(result))
		return result
	}
	zeros := s.define(zero, ssa.I32, 4)
	return s.overwriteWith(mach.Inst{Op: setcc.when(s.test(s.Current())), Traits: mach.ReadsFlags}, ssa.I32, zeros)
}

// moveIf returns y if the flags meet cc, and otherwise x.
func (s *selector) moveIf(cc cond, t ssa.Type, x mach.VReg, y operand) mach.VReg {
	return s.overwriteWith(mach.Inst{Op: cmov.when(cc), Size: sizeOf(t), Traits: mach.ReadsFlags}, t, x, y)
}

func (s *selector) choose(in ssa.Inst) mach.VReg {
	if !in.Type.IsInt() {
		return s.chooseVector(in)
	}
	moved, kept := in.Args[1], in.Args[2]
	swap := s.reuseRank(moved) > s.reuseRank(kept)
	if swap {
		moved, kept = kept, moved
	}
	x, y := s.Copyable(s.Low(kept)), s.regOrMem(moved, sizeOf(in.Type))
	if s.Func.Inst(moved).Op == ssa.OpConst {
		y = useAny(s.Reg(moved))
	}
	cc := s.testOneFlag(in.Args[0])
	if swap {
		cc = cc.negated()
	}
	return s.moveIf(cc, in.Type, x, y)
}

// reuseRank says how good an arm of a select is as the register that it overwrites.
func (s *selector) reuseRank(v ssa.Value) int {
	switch op := s.Func.Inst(v).Op; {
	case s.CanSink(v):
		return 0
	case op == ssa.OpConst:
		return 4
	case s.HasOneUse(v):
		return 3
	case op == ssa.OpParam:
		return 2
	}
	return 1
}

func (s *selector) chooseVector(in ssa.Inst) mach.VReg {
	x, y := in.Args[1], in.Args[2]
	// min and max give their second operand unless the first is strictly beyond it, which is what such a select does.
	if test := *s.Func.Inst(in.Args[0]); test.Op == ssa.OpCmp && in.Type.IsFloat() {
		relation := test.Cond()
		if test.Args[0] == y && test.Args[1] == x {
			relation = relation.Swapped()
		} else if test.Args[0] != x || test.Args[1] != y {
			relation = ssa.FEq
		}
		if relation == ssa.FNotLt || relation == ssa.FNotGt {
			x, y, relation = y, x, relation.Negated().Swapped()
		}
		if relation == ssa.FLt || relation == ssa.FGt {
			op := fmin
			if relation == ssa.FGt {
				op = fmax
			}
			if s.CanSinkCompared(y, in.Args[0]) {
				return s.vectorOf(in.Type, op.of(in.Type, in.Type), s.Reg(x), s.sink(y))
			}
			return s.vectorOf(in.Type, op.of(in.Type, in.Type), s.Reg(x), useAny(s.Any(y)))
		}
	}
	kept, moved := s.Copyable(in.Args[2]), s.Reg(in.Args[1])
	move := mach.Inst{Op: moveVectorIf, Size: vectorSize(in.Type), Traits: mach.ReadsFlags, Cond: uint8(s.test(in.Args[0]))}
	return s.overwriteWith(move, in.Type, kept, use(moved))
}
