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
	v3   bool
	root ssa.Value
}

// rule selects the current root, and returns the register with its value.
type rule func(s *selector, in ssa.Inst) mach.VReg

// rules has a rule for every operation that reaches a target.
var rules [ssa.NumOps]rule

func init() {
	addIntegerRules()
	addFloatRules()
	addVectorRules()
	addLaneRules()
	for op, r := range [...]rule{
		ssa.OpSlotAddr: (*selector).slotAddr, ssa.OpSymbolAddr: (*selector).funcAddr,
		ssa.OpLoad: (*selector).load, ssa.OpLoadSigned: (*selector).load, ssa.OpStore: effect((*selector).store),
		ssa.OpCmp: (*selector).boolean, ssa.OpVAnyTrue: (*selector).boolean, ssa.OpVAllTrue: (*selector).boolean,
		ssa.OpSelect: (*selector).choose,

		ssa.OpWritePinned: effect((*selector).writePinned), ssa.OpPoll: effect((*selector).poll),
		ssa.OpCall: effect((*selector).call), ssa.OpCallIndirect: effect((*selector).callIndirect),
		ssa.OpCallHost: effect((*selector).callHost), ssa.OpReturn: effect((*selector).leave),
		ssa.OpTrapIf: effect((*selector).trapIf), ssa.OpTrap: effect((*selector).trap),
		ssa.OpBranch: effect((*selector).branch), ssa.OpSwitch: effect((*selector).jumpTable),
	} {
		if r != nil {
			rules[op] = r
		}
	}
}

// effect makes a rule for an operation that has no value.
func effect(selectIt func(*selector, ssa.Inst)) rule {
	return func(s *selector, in ssa.Inst) mach.VReg {
		selectIt(s, in)
		return mach.NoVReg
	}
}

// Select implements [codegen.Target]. It is called again, within itself, for the addresses of slots and functions.
func (s *selector) Select(shared *codegen.Selector, v ssa.Value) mach.VReg {
	outer, in := s.root, *shared.Func.Inst(v)
	s.Selector, s.root = shared, v
	result := rules[in.Op](s, in)
	s.root = outer
	return result
}

func (s *selector) slotAddr(in ssa.Inst) mach.VReg {
	return s.unary(lea, in.Type, s.operandFor(terms{base: s.root}))
}

func (s *selector) funcAddr(in ssa.Inst) mach.VReg {
	return s.unary(addressOfSymbol, in.Type, immediate(int64(in.Symbol())))
}

func (s *selector) writePinned(in ssa.Inst) {
	s.emit(setPinned, 8, useAny(s.Any(in.Args[0])), immediate(int64(registers.Pinned[in.Imm])))
}

func (s *selector) poll(ssa.Inst)     { s.emit(poll, 0) }
func (s *selector) call(in ssa.Inst)  { s.Call(mach.Inst{Op: callSymbol, Imm: int64(in.Symbol())}) }
func (s *selector) callHost(ssa.Inst) { s.Call(mach.Inst{Op: callHost}) }
func (s *selector) leave(ssa.Inst)    { s.Return(mach.Inst{Op: leave}) }
func (s *selector) trap(in ssa.Inst)  { s.emitWith(mach.Inst{Op: trap, Trap: in.TrapCode()}) }

func (s *selector) callIndirect(ssa.Inst) {
	var buffer [2]mach.Operand
	call := mach.Inst{Op: callTo, Size: 8}
	callee := appendOperands(&call, buffer[:0], []operand{s.regOrMem(s.Func.Args(s.root)[0], 8)})
	s.Call(call, callee...)
}

func (s *selector) trapIf(in ssa.Inst) { s.trapWhen(s.test(in.Args[0]), in.TrapCode()) }

func (s *selector) trapWhen(cc cond, code ssa.TrapCode) {
	s.emitWith(mach.Inst{Op: trapIf, Traits: mach.ReadsFlags, Cond: uint8(cc), Trap: code})
}

func (s *selector) branch(in ssa.Inst) {
	s.emitWith(mach.Inst{Op: branch, Traits: mach.Conditional | mach.ReadsFlags, Cond: uint8(s.test(in.Args[0]))})
}

func (s *selector) jumpTable(in ssa.Inst) {
	cases := uint64(len(s.Func.Cases(s.root)))
	if cases == 0 {
		s.Emit(mach.Inst{}) // a jump along the first edge
		return
	}
	if s.UpperBound(in.Args[0]) < cases {
		cases = 0
	}
	s.emit(jumpTable, 0, use(s.Reg(in.Args[0])), early(s.Temp(ssa.I64)), def(s.Temp(ssa.I64)), immediate(int64(cases)))
}
