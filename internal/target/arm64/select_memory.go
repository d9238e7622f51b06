package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// address is the operand of an access.
type address struct {
	// inst has the offset, the modifier of the index, and the symbol or the area of the frame.
	inst
	base, index mach.VReg
}

func (at address) plus(offset int) address {
	at.Imm += int64(offset)
	return at
}

func (at address) of(a *access) inst {
	at.Op, at.Size = mach.Opcode(a.anywhere), a.size
	return at.inst
}

func (s *selector) loadAt(a *access, t ssa.Type, at address) mach.VReg {
	return s.define(t, at.of(a), at.base, at.index)
}

func (s *selector) storeAt(a *access, data mach.VReg, at address) {
	s.emit(at.of(a), data, at.base, at.index)
}

func (s *selector) inFrame(place codegen.FramePlace) address {
	if place.Area == codegen.AlignedArea {
		return address{base: s.AlignedBase}.plus(place.Offset)
	}
	return address{inst: inst{Origin: uint8(place.Area)}, base: s.Physical(sp)}.plus(place.Offset)
}

// frameAddress returns a register that points to a place in the frame.
func (s *selector) frameAddress(place codegen.FramePlace) mach.VReg {
	if place.Area == codegen.AlignedArea {
		return s.compute(ssa.I64, add.shifted, s.AlignedBase, s.regOrZero(s.Func.Const(ssa.I64, uint64(place.Offset))))
	}
	return s.define(ssa.I64, s.inFrame(place).as(addressInFrame))
}

// pointedTo returns the memory at a pointer.
func (s *selector) pointedTo(pointer ssa.Value) address {
	if place, ok := s.InFrame(pointer); ok {
		return s.inFrame(place)
	}
	return address{base: s.Reg(pointer)}
}

// address returns the operand with which a makes the access v.
func (s *selector) address(a *access, v ssa.Value) (at address) {
	source := *s.Func.Inst(v)
	base, index, offset := source.Args[0], source.Args[1], int64(source.Offset())
	base, offset = s.withoutConstant(base, offset)
	if sum := s.Func.Inst(base); index == ssa.NoValue && sum.Op == ssa.OpAdd && offset == 0 {
		if base, index = sum.Args[0], sum.Args[1]; s.foldsBetter(base, index) {
			base, index = index, base
		}
	}
	if n, ok := s.Func.IntConst(index); ok {
		index, offset = ssa.NoValue, offset+int64(n)
	}
	if index == ssa.NoValue && s.foldsSymbol(base, offset, a.size) {
		at.Symbol = s.Func.Inst(base).Symbol()
	} else {
		at = s.pointedTo(base)
	}
	if index != ssa.NoValue {
		o := s.index(index, a.in(a.scaled).log2Size())
		at.inst, at.index = at.by(o.modifier, o.count), s.reg(o.value)
	}
	if source.Flags&ssa.FlagVolatile != 0 {
		at.Cond = volatile
	}
	if at.Imm += offset; source.MayTrap() {
		at.Traits |= mach.MayFault
	}
	return at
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
	return s.loadAt(a, t, s.address(a, v))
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
	s.storeAt(a, s.regOrZero(data), s.address(a, s.Current()))
}
