package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// selector chooses instructions.
type selector struct{ *codegen.Selector }

// rule selects the current value, and returns the register that holds it.
type rule = func(s *selector, in ssa.Inst) mach.VReg

// rules has a rule for every operation that reaches a target.
var rules codegen.Rules[*selector]

func init() {
	addControlRules()
	addIntegerRules()
	addFloatRules()
	addVectorRules()
	addLaneRules()
	rules.Add((*selector).load, ssa.OpLoad, ssa.OpLoadSigned)
	rules.AddEffect((*selector).store, ssa.OpStore)
	rules[ssa.OpSlotAddr] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.define(in.Type, addressOfSlot.plain().with(int64(s.SlotOffset(s.Current()))))
	}
	rules[ssa.OpSymbolAddr] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.define(in.Type, addressOfSymbol.of(in.Type).with(int64(in.Symbol())))
	}
	rules.AddEffect(func(s *selector, in ssa.Inst) {
		s.emit(mov.of(ssa.I64), s.Physical(registers.Pinned[in.Imm]), s.Reg(in.Args[0]))
	}, ssa.OpWritePinned)
}

// Select implements [codegen.Target].
func (s *selector) Select(shared *codegen.Selector, v ssa.Value) mach.VReg {
	s.Selector = shared
	in := *s.Func.Inst(v)
	return rules[in.Op](s, in)
}

// named is the role of an operand that fills a field of its instruction.
const named = 1

// emitAfter adds an instruction with the operands given, and then those that it only reads.
func (s *selector) emitAfter(in inst, operands []mach.Operand, reads []mach.VReg) {
	var buffer [5]mach.Operand
	all := append(buffer[:0], operands...)
	for _, v := range reads {
		if v != mach.NoVReg {
			all = append(all, mach.Operand{VReg: v, Role: named})
		}
	}
	s.Emit(mach.Inst(in), all...)
}

// emit adds an instruction that defines no virtual register.
func (s *selector) emit(in inst, reads ...mach.VReg) { s.emitAfter(in, nil, reads) }

// define adds an instruction that writes a new register of type t.
func (s *selector) define(t ssa.Type, in inst, reads ...mach.VReg) mach.VReg {
	result := s.Temp(t)
	s.emitAfter(in, []mach.Operand{{VReg: result, Mode: mach.Def, Role: named}}, reads)
	return result
}

// compute is define for an instruction that is as wide as its result.
func (s *selector) compute(t ssa.Type, op opcode, reads ...mach.VReg) mach.VReg {
	return s.define(t, op.of(t), reads...)
}

// update adds an instruction that changes a copy of old.
func (s *selector) update(t ssa.Type, in inst, old mach.VReg, reads ...mach.VReg) mach.VReg {
	result := s.Temp(t)
	s.emitAfter(in, []mach.Operand{{VReg: result, Mode: mach.DefEarly, Role: named}, {VReg: old, Mode: mach.UseTied}}, reads)
	return result
}

// reg returns the register of v, for an instruction that reads no more bits than v has.
func (s *selector) reg(v ssa.Value) mach.VReg { return s.Reg(s.Low(v)) }

// regOrZero is reg for a field in which register 31 is zero.
func (s *selector) regOrZero(v ssa.Value) mach.VReg {
	if s.isConstant(v, 0) {
		return s.Physical(zr)
	}
	return s.reg(v)
}

// isConstant reports whether v is the integer n, read as signed.
func (s *selector) isConstant(v ssa.Value, n int64) bool {
	value, ok := s.SignedConst(v)
	return ok && value == n
}

// private returns the instruction of v, and whether it is of op and can be folded into its user at no cost.
func (s *selector) private(v ssa.Value, op ssa.Op) (ssa.Inst, bool) {
	in := *s.Func.Inst(v)
	return in, in.Op == op && s.IsPrivate(v)
}
