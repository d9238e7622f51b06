package arm

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// selector chooses instructions. Every integer is an i32.
type selector struct{ *codegen.Selector }

// rule selects the current value, and returns the register that holds it.
type rule = func(s *selector, in ssa.Inst) mach.VReg

// rules has a rule for every operation that legalization leaves.
var rules codegen.Rules[*selector]

func init() {
	addIntegerRules()
	addFloatRules()
	rules[ssa.OpCmp], rules[ssa.OpSelect] = (*selector).boolean, (*selector).choose
	rules.Add((*selector).load, ssa.OpLoad, ssa.OpLoadSigned)
	rules.AddEffect((*selector).store, ssa.OpStore)
	rules[ssa.OpSlotAddr] = func(s *selector, _ ssa.Inst) mach.VReg {
		return s.word(addressOfSlot.with(int64(s.SlotOffset(s.Current()))))
	}
	rules[ssa.OpSymbolAddr] = func(s *selector, in ssa.Inst) mach.VReg { return s.word(addressOfSymbol.with(int64(in.Symbol()))) }
	rules.AddEffect(func(s *selector, in ssa.Inst) {
		s.emit(mov.shifted.plain(), s.Physical(registers.Pinned[in.Imm]), s.Reg(in.Args[0]))
	}, ssa.OpWritePinned)

	rules.AddEffect(func(s *selector, _ ssa.Inst) { s.emit(poll.plain()) }, ssa.OpPoll)
	rules.AddEffect(func(s *selector, _ ssa.Inst) { s.Return(mach.Inst(leave.plain())) }, ssa.OpReturn)
	rules.AddEffect((*selector).call, ssa.OpCall, ssa.OpCallIndirect, ssa.OpCallHost)
	rules.AddEffect(func(s *selector, in ssa.Inst) { s.trapIf(always, in.TrapCode()) }, ssa.OpTrap)
	rules.AddEffect(func(s *selector, in ssa.Inst) { s.trapIf(s.test(in.Args[0]), in.TrapCode()) }, ssa.OpTrapIf)
	rules.AddEffect((*selector).branch, ssa.OpBranch)
	rules.AddEffect((*selector).dispatch, ssa.OpSwitch)
}

// Select implements [codegen.Target].
func (s *selector) Select(shared *codegen.Selector, v ssa.Value) mach.VReg {
	s.Selector = shared
	in := *s.Func.Inst(v)
	return rules[in.Op](s, in)
}

// emit adds an instruction that defines no virtual register.
func (s *selector) emit(in inst, reads ...mach.VReg) { s.EmitReading(mach.Inst(in), nil, reads...) }

// word adds an instruction that writes a new i32.
func (s *selector) word(in inst, reads ...mach.VReg) mach.VReg {
	return s.Define(ssa.I32, mach.Inst(in), reads...)
}

// words adds an instruction that writes two new i32.
func (s *selector) words(in inst, reads ...mach.VReg) (low, high mach.VReg) {
	low, high = s.Temp(ssa.I32), s.Temp(ssa.I32)
	results := [...]mach.Operand{{VReg: low, Mode: mach.Def, Role: codegen.Named}, {VReg: high, Mode: mach.Def, Role: codegen.Named}}
	s.EmitReading(mach.Inst(in), results[:], reads...)
	return low, high
}

func (s *selector) constant(n int64) ssa.Value { return s.Func.Const(ssa.I32, uint64(n)) }

func (s *selector) call(ssa.Inst) {
	s.CallBy(mach.Opcode(callSymbol), mach.Opcode(blx), mach.Opcode(callHost))
}

func (s *selector) trapIf(cc armbase.Cond, code ssa.TrapCode) {
	in := trap.plain().when(cc)
	in.Trap = code
	s.emit(in)
}

func (s *selector) branch(in ssa.Inst) {
	b := jump.plain().when(s.test(in.Args[0]))
	b.Traits |= mach.Conditional
	s.emit(b)
}

func (s *selector) dispatch(in ssa.Inst) {
	table, index := jumpTable.plain(), s.Reg(in.Args[0])
	if limit := s.SwitchLimit(); limit != 0 {
		table = table.when(s.compare(always, ssa.UGe, in.Args[0], s.constant(limit)))
	}
	s.word(table, index)
}
