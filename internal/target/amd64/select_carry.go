package amd64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// An unsigned compare that is added or subtracted stays in the carry flag.

// carryIn returns the compare that v is, or is extended from, if the carry flag can hold it.
func (s *selector) carryIn(v ssa.Value) (compare ssa.Value, ok bool) {
	if in := s.Func.Inst(v); in.Op == ssa.OpZExt && s.Vanishes(v) {
		v = in.Args[0]
	}
	in := s.Func.Inst(v)
	return v, in.Op == ssa.OpCmp && (in.Cond() == ssa.ULt || in.Cond() == ssa.UGt && s.Func.Inst(in.Args[1]).Op != ssa.OpConst) && s.Vanishes(v)
}

// addWithCarry selects a sum of a compare and of one or two other terms.
func (s *selector) addWithCarry(in ssa.Inst) (mach.VReg, bool) {
	for i, term := range in.Args[:2] {
		other, inner := in.Args[1-i], *s.Func.Inst(term)
		if compare, ok := s.carryIn(term); ok {
			if rest := *s.Func.Inst(other); rest.Op == ssa.OpAdd && s.Vanishes(other) && !s.hasCarry(rest) {
				return s.withCarry(adc, in.Type, rest.Args[0], rest.Args[1], compare), true
			}
			return s.withCarry(adc, in.Type, other, s.Func.Const(in.Type, 0), compare), true
		}
		if _, isCarry := s.carryIn(other); isCarry || inner.Op != ssa.OpAdd || !s.Vanishes(term) {
			continue
		}
		for k, innerTerm := range inner.Args[:2] {
			if compare, ok := s.carryIn(innerTerm); ok {
				return s.withCarry(adc, in.Type, inner.Args[1-k], other, compare), true
			}
		}
	}
	return mach.NoVReg, false
}

func (s *selector) hasCarry(sum ssa.Inst) bool {
	_, first := s.carryIn(sum.Args[0])
	_, second := s.carryIn(sum.Args[1])
	return first || second
}

// subWithBorrow selects x - compare, and x - y - compare.
func (s *selector) subWithBorrow(in ssa.Inst) (mach.VReg, bool) {
	compare, ok := s.carryIn(in.Args[1])
	if !ok {
		return mach.NoVReg, false
	}
	if rest := *s.Func.Inst(in.Args[0]); rest.Op == ssa.OpSub && s.Vanishes(in.Args[0]) {
		return s.withCarry(sbb, in.Type, rest.Args[0], rest.Args[1], compare), true
	}
	return s.withCarry(sbb, in.Type, in.Args[0], s.Func.Const(in.Type, 0), compare), true
}

func (s *selector) withCarry(op alu, t ssa.Type, x, y, compare ssa.Value) mach.VReg {
	if op == adc && s.isLoadOf(x, sizeOf(t)) && s.Func.Inst(y).Op != ssa.OpConst {
		x, y = y, x
	}
	in, first := mach.Inst{Op: op.imm, Size: sizeOf(t), Traits: mach.ReadsFlags}, s.Copyable(s.Low(x))
	n, isImm := s.imm(y)
	second := immediate(n)
	if !isImm {
		in.Op, second = op.toReg, s.regOrMem(y, in.Size)
	}
	s.setCarry(compare)
	return s.overwriteWith(in, t, first, second)
}

// setCarry puts an unsigned compare in the carry flag. If that is the carry
// of a sum, or the borrow of a difference, it does the arithmetic there if it can.
func (s *selector) setCarry(compare ssa.Value) {
	in := *s.Func.Inst(compare)
	if in.Cond() == ssa.UGt {
		in.Args[0], in.Args[1], in.Imm = in.Args[1], in.Args[0], uint64(ssa.ULt)
	}
	x, y := in.Args[0], in.Args[1]
	sum := *s.Func.Inst(x)
	isCarry := sum.Op == ssa.OpAdd && s.IsLocal(x) && (sum.Args[0] == y || sum.Args[1] == y) && s.Func.Inst(sum.Args[1]).Op != ssa.OpConst
	source := s.Neighbour(ssa.OpSub, x, y, compare)
	if isCarry {
		source = s.Neighbour(ssa.OpAdd, sum.Args[0], sum.Args[1], compare)
	}
	switch {
	case source != ssa.NoValue:
		s.Provide(source, s.alu(*s.Func.Inst(source)))
	case isCarry && !s.isLoadOf(sum.Args[0], sizeOf(sum.Type)) && !s.isLoadOf(sum.Args[1], sizeOf(sum.Type)):
		// To add again takes no longer than to compare, and need not wait for the sum.
		s.overwrite(add.toReg, sum.Type, s.Copyable(s.Low(sum.Args[0])), s.unsunk(sum.Args[1]))
	default:
		s.compareIntegers(in, true)
	}
}
