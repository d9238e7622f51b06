package amd64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// selector chooses instructions. A rule that has none for an operation builds
// it from several, without branches, so that allocation sees all of them.
type selector struct {
	*codegen.Selector
	v3 bool
}

// rule selects the current root, and returns the register with its value.
type rule = func(s *selector, in ssa.Inst) mach.VReg

// rules has a rule for every operation that reaches a target.
var rules codegen.Rules[*selector]

func init() {
	addIntegerRules()
	addFloatRules()
	addVectorRules()
	addLaneRules()
	addWideRules()
	rules.Add((*selector).slotAddr, ssa.OpSlotAddr, ssa.OpParam)
	rules[ssa.OpSymbolAddr], rules[ssa.OpThreadAddr] = (*selector).symbolAddr, (*selector).threadAddr
	rules[ssa.OpIntrinsic] = (*selector).intrinsic
	rules.Add((*selector).load, ssa.OpLoad, ssa.OpLoadSigned)
	rules.Add((*selector).boolean, ssa.OpCmp, ssa.OpVAnyTrue, ssa.OpVAllTrue)
	rules[ssa.OpSelect] = (*selector).choose
	for op, effect := range [...]func(*selector, ssa.Inst){
		ssa.OpStore: (*selector).store, ssa.OpWritePinned: (*selector).writePinned, ssa.OpPoll: (*selector).poll,
		ssa.OpCall: (*selector).call, ssa.OpCallIndirect: (*selector).callIndirect,
		ssa.OpCallHost: (*selector).callHost, ssa.OpReturn: (*selector).leave,
		ssa.OpTrapIf: (*selector).trapIf, ssa.OpTrap: (*selector).trap,
		ssa.OpBranch: (*selector).branch, ssa.OpSwitch: (*selector).jumpTable,
	} {
		if effect != nil {
			rules.AddEffect(effect, ssa.Op(op))
		}
	}
}

// Select implements [codegen.Target].
func (s *selector) Select(shared *codegen.Selector, v ssa.Value) mach.VReg {
	s.Selector = shared
	in := *s.Func.Inst(v)
	return rules[in.Op](s, in)
}

func (s *selector) slotAddr(in ssa.Inst) mach.VReg {
	return s.unary(lea, in.Type, s.operandFor(terms{base: s.Current()}))
}

func (s *selector) writePinned(in ssa.Inst) {
	s.emit(setPinned, 8, useAny(s.Any(in.Args[0])), immediate(int64(s.Out.Registers.Pinned[in.Imm])))
}

func (s *selector) poll(ssa.Inst)     { s.emit(poll, 0) }
func (s *selector) callHost(ssa.Inst) { s.Call(mach.Inst{Op: callHost}) }
func (s *selector) leave(ssa.Inst)    { s.Return(mach.Inst{Op: leave}) }
func (s *selector) trap(in ssa.Inst)  { s.emitWith(mach.Inst{Op: trap, Trap: in.TrapCode()}) }

func (s *selector) call(in ssa.Inst) {
	var buffer [1]mach.Operand
	s.Call(mach.Inst{Op: callSymbol, Imm: int64(in.Symbol())}, s.withVectorCount(buffer[:0])...)
}

func (s *selector) callIndirect(ssa.Inst) {
	var buffer [2]mach.Operand
	call := mach.Inst{Op: callTo, Size: 8}
	callee := appendOperands(&call, buffer[:0], []operand{s.regOrMem(s.Func.Args(s.Current())[0], 8)})
	s.Call(call, s.withVectorCount(callee)...)
}

func (s *selector) trapIf(in ssa.Inst) { s.trapWhen(s.test(in.Args[0]), in.TrapCode()) }

func (s *selector) trapWhen(cc cond, code ssa.TrapCode) {
	s.emitWith(mach.Inst{Op: trapIf, Traits: mach.ReadsFlags, Cond: uint8(cc), Trap: code})
}

func (s *selector) branch(in ssa.Inst) {
	s.emitWith(mach.Inst{Op: branch, Traits: mach.Conditional | mach.ReadsFlags, Cond: uint8(s.test(in.Args[0]))})
}

func (s *selector) jumpTable(in ssa.Inst) {
	s.emit(jumpTable, 0, use(s.Reg(in.Args[0])), early(s.Temp(ssa.I64)), def(s.Temp(ssa.I64)), immediate(s.SwitchLimit()))
}
