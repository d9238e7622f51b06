package arm64

import (
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// address returns the instruction that makes the access v by a, with its base and its index, if any.
func (s *selector) address(a *access, v ssa.Value) (in inst, baseReg, indexReg mach.VReg) {
	source := *s.Func.Inst(v)
	base, index, offset := source.Args[0], source.Args[1], int64(source.Offset())
	base, offset = s.withoutConstant(base, offset)
	if sum := s.Func.Inst(base); index == ssa.NoValue && sum.Op == ssa.OpAdd && offset == 0 {
		if base, index = sum.Args[0], sum.Args[1]; s.foldsBetter(base, index) {
			base, index = index, base
		}
	}
	in = a.in(a.anywhere)
	if n, ok := s.Func.IntConst(index); ok {
		offset += int64(n)
	} else if index != ssa.NoValue {
		o := s.index(index, in.log2Size())
		in, indexReg = in.by(o.modifier, o.count), s.reg(o.value)
	}
	if s.Func.Inst(base).Op == ssa.OpSlotAddr {
		baseReg, offset = s.Physical(sp), offset+int64(s.SlotOffset(base))
	} else {
		baseReg = s.Reg(base)
	}
	if source.MayTrap() {
		in.Traits |= mach.MayFault
	}
	return in.with(offset), baseReg, indexReg
}

// withoutConstant moves the constant of a pointer, if it is a sum with a small one, into the offset.
func (s *selector) withoutConstant(pointer ssa.Value, offset int64) (ssa.Value, int64) {
	if in := s.Func.Inst(pointer); in.Op == ssa.OpAdd {
		if n, ok := s.SignedConst(in.Args[1]); ok && (fixed.FitsSigned(offset+n, 9) || fitsScaled(offset+n, 1)) {
			return in.Args[0], offset + n
		}
	}
	return pointer, offset
}

// index takes off an index what an address can do to it. Scaling by the size of the access costs nothing.
func (s *selector) index(v ssa.Value, log2Size int) operand {
	in, o := *s.Func.Inst(v), operand{value: v}
	// An i32 is zero-extended, so only a shift that cannot wrap may be done in 64 bits.
	if shift, ok := s.constantShift(in); ok && shift.modifier == lsl && (in.Type == ssa.I64 || in.Flags&ssa.FlagNoUnsignedWrap != 0) &&
		(shift.count == int64(log2Size) || shift.count <= maxExtendedShift && s.IsPrivate(v)) {
		o = shift
	}
	switch inner := s.Func.Inst(o.value); {
	case in.Type == ssa.I32:
		o.modifier = uxtw
	case inner.Op == ssa.OpZExt:
		o.value, o.modifier = inner.Args[0], uxtw
	case inner.Op == ssa.OpSExt:
		o.value, o.modifier = inner.Args[0], sxtw
	default:
		o.modifier = uxtx
	}
	return o
}

func (s *selector) load(in ssa.Inst) mach.VReg {
	a := loadOf(in.Type, in.Part)
	switch {
	case in.Op == ssa.OpLoadSigned && in.Type == ssa.I32:
		a = signedLoads32[a.size]
	case in.Op == ssa.OpLoadSigned:
		a = signedLoads64[a.size]
	}
	return s.loadBy(a, in.Type, s.Current())
}

func (s *selector) loadBy(a *access, t ssa.Type, v ssa.Value) mach.VReg {
	in, base, index := s.address(a, v)
	return s.define(t, in, base, index)
}

// loadLane performs v straight into lane 0 of a vector, if it is a load of such a lane that can be done here.
func (s *selector) loadLane(v ssa.Value, lane ssa.Type) (mach.VReg, bool) {
	if !s.CanSink(v) || s.Func.Inst(v).Part.Size() != lane.Size() {
		return mach.NoVReg, false
	}
	s.Sink(v)
	return s.loadBy(vectorLoads[lane.Size()], ssa.V128, v), true
}

func (s *selector) store(in ssa.Inst) {
	value, size := *s.Func.Inst(in.Args[2]), in.Part.Size()
	a, data := storeOf(in.Part), in.Args[2]
	switch {
	case value.Op == ssa.OpConst && value.Type.IsFloat():
		a, data = stores[size], s.Func.Const(ssa.I64, value.Imm)
	case value.Op == ssa.OpExtractLane && value.Imm == 0 && value.Part.Size() >= size:
		a, data = vectorStores[size], value.Args[0]
	}
	dataReg := s.regOrZero(data)
	store, base, index := s.address(a, s.Current())
	s.emit(store, dataReg, base, index)
}
