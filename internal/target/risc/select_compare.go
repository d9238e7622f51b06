package risc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// condition is a branch that has yet to be told where it goes.
type condition struct {
	op   Op
	x, y mach.VReg // unless it tests the flag
}

func (c condition) negatedIf(negate bool) condition {
	if negate {
		c.op = c.op.opposite()
	}
	return c
}

func (s *selector) isZero(x mach.VReg) condition { return condition{BranchEqual, x, s.Physical(Zero)} }

// comparison is an OpCmp in terms of the relations that the CPUs test.
type comparison struct {
	relation ssa.Cond // Eq, SLt, ULt, FEq, FLt or FLe
	x, y     ssa.Value
	negated  bool
}

// tests has, for each such relation, its branch and the instructions that make a value of it.
var tests = [...]struct{ branch, set, setImm Op }{
	ssa.Eq:  {branch: BranchEqual},
	ssa.SLt: {BranchLess, Less, LessImm},
	ssa.ULt: {BranchLessUnsigned, LessUnsigned, LessUnsignedImm},
	ssa.FEq: {set: FloatEqual}, ssa.FLt: {set: FloatLess}, ssa.FLe: {set: FloatLessOrEqual},
}

func isTested(relation ssa.Cond) bool {
	return int(relation) < len(tests) && tests[relation].branch|tests[relation].set != 0
}

// comparisonOf returns the comparison that holds if the integer v is not zero.
func (s *selector) comparisonOf(v ssa.Value) comparison {
	in := *s.Func.Inst(v)
	if in.Op != ssa.OpCmp {
		return comparison{ssa.Eq, v, s.Func.Const(in.Type, 0), true}
	}
	c := comparison{in.Cond(), in.Args[0], in.Args[1], false}
	if !isTested(c.relation) && !isTested(c.relation.Negated()) {
		c.relation, c.x, c.y = c.relation.Swapped(), c.y, c.x
	}
	if !isTested(c.relation) {
		c.relation, c.negated = c.relation.Negated(), true
	}
	return c
}

// test returns the condition that holds if the integer v is not zero.
func (s *selector) test(v ssa.Value) condition {
	c := s.comparisonOf(v)
	switch {
	case !c.relation.IsFloat():
		if c.relation == ssa.SLt && s.IsConst(c.x, -1) {
			return condition{BranchNotLess, s.reg(c.y), s.Physical(Zero)}.negatedIf(c.negated)
		}
		return condition{tests[c.relation].branch, s.reg(c.x), s.reg(c.y)}.negatedIf(c.negated)
	case s.has(ReadFlag.Wide()):
		s.setFlag(c)
		return condition{op: BranchFlag}.negatedIf(c.negated)
	}
	return s.isZero(s.compareFloats(c)).negatedIf(!c.negated)
}

func (s *selector) setFlag(c comparison) {
	s.emit(tests[c.relation].set.Of(s.Func.Type(c.x)), s.Reg(c.x), s.Reg(c.y))
}

func (s *selector) compareFloats(c comparison) mach.VReg {
	if s.has(ReadFlag.Wide()) {
		s.setFlag(c)
		return s.compute(ssa.I32, ReadFlag)
	}
	return s.define(ssa.I32, tests[c.relation].set.Of(s.Func.Type(c.x)), s.Reg(c.x), s.Reg(c.y))
}

// witness returns a register that is not zero if the comparison holds, or else one that is not
// zero if it fails, and which of the two it is. Unless the relation is Eq, the register holds 0 or 1.
func (s *selector) witness(c comparison) (r mach.VReg, fails bool) {
	switch {
	case c.relation.IsFloat():
		return s.compareFloats(c), c.negated
	case c.relation == ssa.Eq:
		return s.difference(c.x, c.y), !c.negated
	}
	test := tests[c.relation]
	if op, ok := s.withConstant(test.setImm.Wide(), c.y); ok {
		return s.define(ssa.I32, op, s.reg(c.x)), c.negated
	}
	// n < y fails if y < n+1, unless n is the highest unsigned integer.
	if n, ok := s.SignedConst(c.x); ok && n != 0 && (n != -1 || c.relation == ssa.SLt) && s.fits(test.setImm.Wide().With(n+1)) {
		return s.define(ssa.I32, test.setImm.Wide().With(n+1), s.reg(c.y)), !c.negated
	}
	return s.compute(ssa.I32, test.set, s.reg(c.x), s.reg(c.y)), c.negated
}

// difference returns a register that is zero if two integers are equal.
func (s *selector) difference(x, y ssa.Value) mach.VReg {
	switch n, ok := s.SignedConst(y); {
	case ok && n == 0:
		return s.reg(x)
	case ok && s.fits(AddImm.Wide().With(-n)):
		return s.wide(AddImm, s.reg(x), -n)
	}
	return s.compute(ssa.I64, Xor, s.reg(x), s.reg(y))
}

// boolean makes 0 or 1 of a comparison. It fills the whole register, so nothing is left to extend.
func (s *selector) boolean(ssa.Inst) mach.VReg {
	c := s.comparisonOf(s.Current())
	switch r, fails := s.witness(c); {
	case c.relation == ssa.Eq && fails:
		return s.define(ssa.I32, LessUnsignedImm.Wide().With(1), r)
	case c.relation == ssa.Eq:
		return s.compute(ssa.I32, LessUnsigned, s.Physical(Zero), r)
	case fails:
		return s.define(ssa.I32, XorImm.Wide().With(1), r)
	default:
		return r
	}
}

func (s *selector) choose(in ssa.Inst) mach.VReg {
	t, x, y := in.Type, in.Args[1], in.Args[2]
	if op, ok := s.extreme(s.comparisonOf(in.Args[0]), x, y); ok {
		return s.compute(t, op, s.reg(x), s.reg(y))
	}
	if t.IsInt() && s.has(KeepIf.Wide()) {
		return s.chooseByMasks(t, in.Args[0], x, y)
	}
	first, second := s.reg(x), s.reg(y)
	c, op := s.test(in.Args[0]), choice.Wide()
	op.Traits = mach.LikesReuse
	return s.define(t, op.With(int64(c.op)), first, second, c.x, c.y)
}

// extreme returns the minimum or maximum, if there is one, that is x if c holds and else y.
func (s *selector) extreme(c comparison, x, y ssa.Value) (op Op, ok bool) {
	if c.negated {
		x, y = y, x
	}
	least, greatest := Min, Max
	if c.relation == ssa.ULt {
		least, greatest = MinUnsigned, MaxUnsigned
	}
	switch {
	case !c.relation.IsOrder() || !s.has(Min.Wide()):
		return 0, false
	case c.x == x && c.y == y:
		return least, true
	}
	return greatest, c.x == y && c.y == x
}

func (s *selector) chooseByMasks(t ssa.Type, condition, x, y ssa.Value) mach.VReg {
	r, fails := s.witness(s.comparisonOf(condition))
	if fails {
		x, y = y, x
	}
	switch {
	case s.IsConst(y, 0):
		return s.compute(t, KeepIf, s.reg(x), r)
	case s.IsConst(x, 0):
		return s.compute(t, KeepUnless, s.reg(y), r)
	}
	return s.compute(t, Or, s.compute(t, KeepIf, s.reg(x), r), s.compute(t, KeepUnless, s.reg(y), r))
}
