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
	rules.Add(func(s *selector, _ ssa.Inst) mach.VReg {
		place, _ := s.InFrame(s.Current())
		return s.frameAddress(place)
	}, ssa.OpSlotAddr, ssa.OpParam)
	rules[ssa.OpIntrinsic], rules[ssa.OpThreadAddr] = (*selector).intrinsic, (*selector).threadAddr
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

// emit adds an instruction that defines no virtual register.
func (s *selector) emit(in inst, reads ...mach.VReg) { s.EmitReading(mach.Inst(in), nil, reads...) }

// define adds an instruction that writes a new register of type t.
func (s *selector) define(t ssa.Type, in inst, reads ...mach.VReg) mach.VReg {
	return s.Define(t, mach.Inst(in), reads...)
}

// compute is define for an instruction that is as wide as its result.
func (s *selector) compute(t ssa.Type, op opcode, reads ...mach.VReg) mach.VReg {
	return s.define(t, op.of(t), reads...)
}

// update adds an instruction that changes a copy of old.
func (s *selector) update(t ssa.Type, in inst, old mach.VReg, reads ...mach.VReg) mach.VReg {
	return s.Update(t, mach.Inst(in), old, reads...)
}

// reg returns the register of v, for an instruction that reads no more bits than v has.
func (s *selector) reg(v ssa.Value) mach.VReg { return s.Reg(s.Low(v)) }

// regOrZero is reg for a field in which register 31 is zero.
func (s *selector) regOrZero(v ssa.Value) mach.VReg {
	if s.IsConst(v, 0) {
		return s.Physical(zr)
	}
	return s.reg(v)
}
