package risc

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// selector chooses instructions.
type selector struct {
	*codegen.Selector
	machine
}

// rule selects the current value, and returns the register that holds it.
type rule = func(s *selector, in ssa.Inst) mach.VReg

// rules has a rule for every operation that reaches the target.
var rules codegen.Rules[*selector]

func init() {
	addControlRules()
	addIntegerRules()
	addBitRules()
	addFloatRules()
	rules[ssa.OpCmp], rules[ssa.OpSelect] = (*selector).boolean, (*selector).choose
	rules.Add((*selector).load, ssa.OpLoad, ssa.OpLoadSigned)
	rules.AddEffect((*selector).store, ssa.OpStore)
	rules[ssa.OpSlotAddr] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.define(in.Type, addressOfSlot.Wide().With(int64(s.SlotOffset(s.Current()))))
	}
	rules[ssa.OpSymbolAddr] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.define(in.Type, addressOfSymbol.Wide().With(int64(in.Symbol())))
	}
	rules.AddEffect(func(s *selector, in ssa.Inst) {
		s.emit(Move.Wide(), s.Physical(s.Out.Registers.Pinned[in.Imm]), s.Reg(in.Args[0]))
	}, ssa.OpWritePinned)
}

func addControlRules() {
	rules.AddEffect(func(s *selector, _ ssa.Inst) { s.emit(poll.Wide()) }, ssa.OpPoll)
	rules.AddEffect(func(s *selector, _ ssa.Inst) { s.Return(mach.Inst(leave.Wide())) }, ssa.OpReturn)
	rules.AddEffect(func(s *selector, _ ssa.Inst) {
		s.CallBy(mach.Opcode(callSymbol), mach.Opcode(callIndirect), mach.Opcode(callHost))
	}, ssa.OpCall, ssa.OpCallIndirect, ssa.OpCallHost)
	rules.AddEffect(func(s *selector, in ssa.Inst) { s.trapIf(condition{op: Jump}, in.TrapCode()) }, ssa.OpTrap)
	rules.AddEffect(func(s *selector, in ssa.Inst) { s.trapIf(s.test(in.Args[0]), in.TrapCode()) }, ssa.OpTrapIf)
	rules.AddEffect(func(s *selector, in ssa.Inst) {
		c := s.test(in.Args[0])
		s.emit(Inst{Op: mach.Opcode(c.op), Traits: mach.Conditional}, c.x, c.y)
	}, ssa.OpBranch)
	rules.AddEffect(func(s *selector, in ssa.Inst) {
		limit := mach.NoVReg
		if n := s.SwitchLimit(); n != 0 {
			limit = s.constant(ssa.I32, n)
		}
		s.emit(jumpTable.Wide(), s.Reg(in.Args[0]), limit)
	}, ssa.OpSwitch)
}

// Select implements [codegen.Target].
func (s *selector) Select(shared *codegen.Selector, v ssa.Value) mach.VReg {
	s.Selector = shared
	in := *s.Func.Inst(v)
	return rules[in.Op](s, in)
}

// emit adds an instruction that defines no virtual register.
func (s *selector) emit(in Inst, reads ...mach.VReg) { s.EmitReading(mach.Inst(in), nil, reads...) }

// define adds an instruction that writes a new register of type t.
func (s *selector) define(t ssa.Type, in Inst, reads ...mach.VReg) mach.VReg {
	return s.Define(t, mach.Inst(in), reads...)
}

// compute is define for an instruction that is as wide as its result.
func (s *selector) compute(t ssa.Type, op Op, reads ...mach.VReg) mach.VReg {
	return s.define(t, op.Of(t), reads...)
}

// wide is define for a step on all of a register, toward an i64.
func (s *selector) wide(op Op, x mach.VReg, imm int64) mach.VReg {
	return s.define(ssa.I64, op.Wide().With(imm), x)
}

func (s *selector) trapIf(c condition, code ssa.TrapCode) {
	s.emit(Inst{Op: mach.Opcode(c.op), Trap: code}, c.x, c.y)
}

// upperPart moves the bits of x from one bit up to the bottom, and sign-extends them.
func (s *selector) upperPart(t ssa.Type, x mach.VReg, from int64) mach.VReg {
	return s.define(t, ShiftRightSignedImm.Wide().With(from), x)
}

// reg returns the register of v, for an instruction that reads all of it.
func (s *selector) reg(v ssa.Value) mach.VReg {
	if s.IsConst(v, 0) {
		return s.Physical(Zero)
	}
	if low := s.Low(v); low != v && s.isSmall(low) {
		v = low
	}
	return s.Reg(v)
}

// low returns the register of v, for an instruction that reads no more bits than v has.
func (s *selector) low(v ssa.Value) mach.VReg { return s.reg(s.Low(v)) }

func (s *selector) constant(t ssa.Type, n int64) mach.VReg {
	return s.reg(s.Func.Const(t, uint64(n)&t.Mask()))
}

// withConstant returns an instruction with the value of v as its immediate, if v is a constant that fits.
func (s *selector) withConstant(in Inst, v ssa.Value) (Inst, bool) {
	n, ok := s.SignedConst(v)
	return in.With(n), ok && s.fits(in.With(n))
}
