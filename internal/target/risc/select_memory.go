package risc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// address returns the instruction that makes the access v by op, with its base and its index, if any.
func (s *selector) address(op Op, v ssa.Value) (in Inst, baseReg, indexReg mach.VReg) {
	source := *s.Func.Inst(v)
	constant, _ := s.Func.IntConst(source.Args[1]) // legalization leaves no other index
	base, in := source.Args[0], op.Of(source.Part).With(int64(source.Offset())+int64(constant))
	if source.MayTrap() {
		in.Traits |= mach.MayFault
	}
	if sum := *s.Func.Inst(base); sum.Op == ssa.OpAdd {
		if n, ok := s.SignedConst(sum.Args[1]); ok && s.fits(in.With(in.Imm+n)) {
			in, base = in.With(in.Imm+n), sum.Args[0]
		} else if indexed := in.as(op.indexed()); s.IsPrivate(base) && s.fits(indexed) {
			return indexed, s.Reg(sum.Args[0]), s.Reg(sum.Args[1])
		}
	}
	if s.Func.Inst(base).Op == ssa.OpSlotAddr {
		return in.With(in.Imm + int64(s.SlotOffset(base))), s.Physical(s.SP), mach.NoVReg
	}
	return in, s.Reg(base), mach.NoVReg
}

func (s *selector) load(in ssa.Inst) mach.VReg {
	op := Load
	switch {
	case in.Type.IsFloat():
		op = LoadFloat
	case in.Op == ssa.OpLoadSigned, in.Type == ssa.I32 && in.Part == ssa.I32:
		op = LoadSigned
	}
	return s.loadBy(op, in.Type, s.Current())
}

func (s *selector) loadBy(op Op, t ssa.Type, v ssa.Value) mach.VReg {
	in, base, index := s.address(op, v)
	return s.define(t, in, base, index)
}

func (s *selector) store(in ssa.Inst) {
	op, data := Store, in.Args[2]
	if value := *s.Func.Inst(data); value.Type.IsFloat() && value.Op == ssa.OpConst {
		data = s.Func.Const(ssa.I64, uint64(value.Type.Signed(value.Imm)))
	} else if value.Type.IsFloat() {
		op = StoreFloat
	}
	dataReg := s.low(data)
	store, base, index := s.address(op, s.Current())
	s.emit(store, dataReg, base, index)
}
