package codegen

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Arguments go in the target's registers, class by class, and the rest on the
// stack in order. Results do likewise, and those on the stack lie above the
// arguments, which so stay intact as homes for the callee's parameters.

// places hands out the places of arguments, or of results.
type places struct {
	regs  [mach.NumClasses][]mach.Reg // those still free
	area  mach.LocKind
	stack int
}

func (p *places) next(t ssa.Type) mach.Loc {
	if regs := &p.regs[mach.ClassOf(t)]; len(*regs) > 0 {
		r := (*regs)[0]
		*regs = (*regs)[1:]
		return r.Loc()
	}
	p.stack += mach.SpillSize(t)
	return p.area.At(p.stack - mach.SpillSize(t))
}

// receiveParams adds the function's first instruction, which defines its parameters.
func (s *Selector) receiveParams() {
	args := places{regs: s.Out.Registers.Args, area: mach.InIncoming}
	s.operands = s.operands[:0]
	for _, param := range s.Func.Blocks[ssa.Entry].Params {
		data := mach.VRegData{Type: s.Func.Type(param)}
		loc := args.next(data.Type)
		if !s.values[param].needed {
			continue
		}
		if !loc.IsReg() {
			data.Home = loc
		}
		s.values[param].vreg = s.Out.NewVReg(data)
		s.operands = append(s.operands, mach.Operand{VReg: s.values[param].vreg, Mode: mach.DefFixed, Loc: loc})
	}
	s.Emit(mach.Inst{}, s.operands...)
}

// Call adds the instruction for the current root, which is a call. The operands
// that name the callee, if any, come first in it.
func (s *Selector) Call(in mach.Inst, callee ...mach.Operand) {
	f, out := s.Func, s.Out
	args, resultTypes := f.Args(s.root), []ssa.Type{f.Pointer}
	if op := f.Inst(s.root).Op; op != ssa.OpCallHost {
		resultTypes = f.CallSignature(s.root).Results
		if op == ssa.OpCallIndirect {
			args = args[1:]
		}
	}
	at := places{regs: out.Registers.Args, area: mach.InOutgoing}
	s.operands = append(s.operands[:0], callee...)
	s.pass(args, &at)

	at.regs = out.Registers.Results
	for i, t := range resultTypes {
		loc := at.next(t)
		for _, result := range s.pendingResults {
			if f.Inst(result).Imm == uint64(i) {
				s.values[result].vreg = s.Temp(f.Type(result))
				s.operands = append(s.operands, mach.Operand{VReg: s.values[result].vreg, Mode: mach.DefFixed, Loc: loc})
			}
		}
	}
	s.pendingResults = s.pendingResults[:0]
	out.MakesCalls, out.OutgoingSize = true, max(out.OutgoingSize, at.stack)
	in.Traits |= mach.Calls
	s.Emit(in, s.operands...)
}

// Return adds the instruction for the current root, which is a return.
func (s *Selector) Return(in mach.Inst) {
	at := places{regs: s.Out.Registers.Args, area: mach.InIncoming}
	for _, t := range s.Func.Signature.Params {
		at.next(t)
	}
	at.regs = s.Out.Registers.Results
	s.operands = s.operands[:0]
	s.pass(s.Func.Args(s.root), &at)
	s.Emit(in, s.operands...)
}

func (s *Selector) pass(values []ssa.Value, at *places) {
	for _, v := range values {
		s.operands = append(s.operands, mach.Operand{VReg: s.Copyable(v), Mode: mach.UseFixed, Loc: at.next(s.Func.Type(v))})
	}
}
