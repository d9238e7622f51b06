package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var tailCallsMade = tuning.NewMetric("tail_calls", "calls that became jumps")

// Arguments go in the target's registers, class by class, and the rest on the
// stack in order. Results do likewise, and those on the stack lie above the
// arguments, which so stay intact as homes for the callee's parameters.

// places hands out the places of arguments, or of results.
type places struct {
	regs  [mach.NumClasses][]mach.Reg // those still free
	area  mach.LocKind
	stack int
	// aligned says that a value on the stack is aligned to its size.
	aligned       bool
	resultAddress mach.Reg
}

func (s *Selector) places(area mach.LocKind) places {
	return places{regs: s.Out.Registers.Args, area: area, aligned: s.c != nil, resultAddress: s.Out.Registers.ResultAddress}
}

// param returns the place of the next parameter: of its value, or of its bytes, or NoLoc if it has none.
func (p *places) param(t ssa.Type, passing ssa.Passing) mach.Loc {
	switch passing.Kind {
	case ssa.PassValue:
		return p.next(t)
	case ssa.PassResultAddress:
		return p.resultAddress.Loc()
	case ssa.PassBytes:
		offset := alignUp(p.stack, max(int(passing.Align), 8))
		p.stack = offset + alignUp(int(passing.Size), 8)
		return p.area.At(offset)
	}
	return mach.NoLoc
}

func (p *places) next(t ssa.Type) mach.Loc {
	if regs := &p.regs[mach.ClassOf(t)]; len(*regs) > 0 {
		r := (*regs)[0]
		*regs = (*regs)[1:]
		return r.Loc()
	}
	if p.aligned {
		p.stack = alignUp(p.stack, mach.SpillSize(t))
	}
	p.stack += mach.SpillSize(t)
	return p.area.At(p.stack - mach.SpillSize(t))
}

// receiveParams adds the function's first instruction, which defines its parameters.
func (s *Selector) receiveParams() {
	args := s.places(mach.InIncoming)
	s.operands = s.operands[:0]
	for i, param := range s.Func.Blocks[ssa.Entry].Params {
		data, passing := mach.VRegData{Type: s.Func.Type(param)}, s.Func.Signature.PassingOf(i)
		loc := args.param(data.Type, passing)
		if !passing.IsValue() || !s.values[param].needed {
			continue
		}
		if !loc.IsReg() {
			data.Home = loc
		}
		s.values[param].vreg = s.Out.NewVReg(data)
		s.operands = append(s.operands, mach.Operand{VReg: s.values[param].vreg, Mode: mach.DefFixed, Loc: loc})
	}
	named := len(s.operands)
	if s.hasVaStart {
		s.receiveUnnamed()
	}
	s.Emit(mach.Inst{}, s.operands...)
	if s.c != nil {
		s.enterC(s.operands[named:])
	}
}

// Call adds the instruction for the current root, which is a call. The operands
// that name the callee, if any, come first in it.
func (s *Selector) Call(in mach.Inst, callee ...mach.Operand) {
	f, out := s.Func, s.Out
	args, resultTypes, passing := f.Args(s.root), []ssa.Type{f.Pointer}, []ssa.Passing(nil)
	if op := f.Inst(s.root).Op; op != ssa.OpCallHost {
		resultTypes, passing = f.CallSignature(s.root).Results, f.CallSignature(s.root).Passing
		if op == ssa.OpCallIndirect {
			args = args[1:]
		}
	}
	at := s.places(mach.InOutgoing)
	s.operands = append(s.operands[:0], callee...)
	s.pass(args, passing, &at)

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
	out.MakesCalls, out.OutgoingSize = true, max(out.OutgoingSize, at.stack)
	in.Traits |= mach.Calls
	s.Emit(in, s.operands...)
	for i := range passing {
		if passing[i].Kind == ssa.PassLongResult {
			s.c.(X87Target).PopLong(s, args[i])
		}
	}
	for _, result := range s.pendingResults {
		s.clean(result)
	}
	s.pendingResults = s.pendingResults[:0]
}

// tailCallOf returns the call that is to end b, or NoValue. Its arguments must all fit in registers.
func (s *Selector) tailCallOf(b ssa.Block) ssa.Value {
	call := s.Func.TailCall(b)
	if call == ssa.NoValue {
		return call
	}
	at := s.places(mach.InOutgoing)
	for _, t := range s.Func.CallSignature(call).Params {
		if !at.next(t).IsReg() {
			return ssa.NoValue
		}
	}
	return call
}

// TailCall is Call for an instruction that takes down the frame, and jumps. The callee must be in a register that is not restored.
func (s *Selector) TailCall(in mach.Inst, callee ...mach.Operand) {
	args, at := s.Func.Args(s.root), s.places(mach.InOutgoing)
	if s.Func.Inst(s.root).Op == ssa.OpCallIndirect {
		args = args[1:]
	}
	s.operands = append(s.operands[:0], callee...)
	s.pass(args, nil, &at)
	s.Emit(in, s.operands...)
	s.Record.Count(tailCallsMade)
}

// Return adds the instruction for the current root, which is a return.
func (s *Selector) Return(in mach.Inst) {
	for i, passing := range slices.Backward(s.Func.Signature.Passing) {
		if passing.Kind == ssa.PassLongResult {
			s.c.(X87Target).PushLong(s, s.Func.Blocks[ssa.Entry].Params[i])
		}
	}
	at := s.places(mach.InIncoming)
	for _, t := range s.Func.Signature.Params {
		at.next(t)
	}
	at.regs = s.Out.Registers.Results
	s.operands = s.operands[:0]
	s.pass(s.Func.Args(s.root), nil, &at)
	s.Emit(in, s.operands...)
}

func (s *Selector) pass(values []ssa.Value, passing []ssa.Passing, at *places) {
	for i, v := range values {
		var how ssa.Passing
		if len(passing) > 0 {
			how = passing[i]
		}
		if loc := at.param(s.Func.Type(v), how); how.IsValue() {
			s.operands = append(s.operands, mach.Operand{VReg: s.Copyable(v), Mode: mach.UseFixed, Loc: loc})
		} else if how.Kind == ssa.PassBytes {
			s.c.CopyArgument(s, loc.Index(), v, int(how.Size))
		}
	}
}
