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

// terms is the parts of an address, as values.
type terms struct {
	base, index ssa.Value
	offset      int64
	stepped     bool // the base is the next value of a counter, and must not be taken apart
}

func (s *selector) termsOf(access ssa.Value) terms {
	in := s.Func.Inst(access)
	t := terms{base: in.Args[0], index: in.Args[1], offset: int64(in.Offset())}
	// Beside an index, a first offset takes an addition, which had better stay out of a loop.
	if t.index == ssa.NoValue || t.offset != 0 || s.IsLocal(t.base) || s.Func.Inst(t.index).Op == ssa.OpConst {
		t.base, t.offset = s.withoutConstant(t.base, t.offset)
	}
	if n, ok := s.Func.IntConst(t.index); ok {
		t.index, t.offset = ssa.NoValue, t.offset+int64(n)
	}
	if next, by, ok := s.Stepped(t.base); ok && (t.index == ssa.NoValue || t.offset != 0) && fixed.FitsSigned(t.offset-by, 9) {
		t.base, t.offset, t.stepped = next, t.offset-by, true
	}
	return t
}

// address returns the operand with which a makes the access v.
func (s *selector) address(a *access, v ssa.Value) address {
	t := s.termsOf(v)
	if sum := s.Func.Inst(t.base); t.index == ssa.NoValue && sum.Op == ssa.OpAdd && t.offset == 0 && !t.stepped {
		if t.base, t.index = sum.Args[0], sum.Args[1]; s.foldsBetter(t.base, t.index) {
			t.base, t.index = t.index, t.base
		}
		if n, ok := s.SignedConst(t.index); ok {
			t.index, t.offset = ssa.NoValue, n
		}
	}
	if t.index == ssa.NoValue && s.foldsSymbol(t.base, t.offset, a.size) {
		return s.flagged(address{inst: inst{Symbol: s.Func.Inst(t.base).Symbol(), Imm: t.offset}}, v)
	}
	return s.flagged(s.sumOf(a, t), v)
}

func (s *selector) sumOf(a *access, t terms) address {
	var at address
	if s.Func.Inst(t.base).Op == ssa.OpSlotAddr && t.index != ssa.NoValue && t.offset == 0 && s.HoistsConstants() {
		at.base = s.HoistedAddress(t.base) // no mode has both an index and the slot's offset
	} else {
		at = s.pointedTo(t.base)
	}
	if at.Imm += t.offset; t.index != ssa.NoValue {
		o := s.index(t.index, a.in(a.scaled).log2Size())
		at.inst, at.index = at.by(o.modifier, o.count), s.reg(o.value)
	}
	return at
}

// flagged notes in an operand whether an access may fault, or is volatile.
func (s *selector) flagged(at address, access ssa.Value) address {
	in := s.Func.Inst(access)
	if in.Flags&ssa.FlagVolatile != 0 {
		at.Cond = volatile
	}
	if in.MayTrap() {
		at.Traits |= mach.MayFault
	}
	return at
}

// isBeside reports whether a can make a pair of the current access and another.
func (s *selector) isBeside(a *access, v ssa.Value) bool {
	own, other := s.termsOf(s.Current()), s.termsOf(v)
	low := min(own.offset, other.offset)
	return own.base == other.base && own.index == other.index && max(own.offset, other.offset)-low == int64(a.size) && a.pairReaches(low)
}

// pair adds one instruction for the current access and another, given the operands for their data.
func (s *selector) pair(a *access, v ssa.Value, own, other mach.Operand) {
	t := s.termsOf(s.Current())
	if beside := s.termsOf(v); beside.offset < t.offset {
		t, own, other = beside, other, own
	}
	at := s.flagged(s.sumOf(a, t), v)
	s.EmitReading(mach.Inst(at.of(a).as(a.anywherePaired)), []mach.Operand{own.As(codegen.Named), other.As(codegen.Named)}, at.base, at.index)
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
	if partner, second := s.Twin(); partner != ssa.NoValue {
		first := s.Temp(in.Type)
		s.pair(a, partner, mach.Operand{VReg: first, Mode: mach.Def}, mach.Operand{VReg: second, Mode: mach.Def})
		return first
	}
	if a.paired != 0 {
		if result, ok := s.PairLoad(func(v ssa.Value) bool { return s.isBeside(a, v) }); ok {
			return result
		}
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

// stored returns the forms for a store, and the value whose register they take.
func (s *selector) stored(store ssa.Value) (*access, ssa.Value) {
	in := *s.Func.Inst(store)
	switch value, size := *s.Func.Inst(in.Args[2]), in.Part.Size(); {
	case value.Op == ssa.OpConst && value.Type.IsFloat():
		return stores[size], s.Func.Const(ssa.I64, value.Imm)
	case value.Op == ssa.OpExtractLane && value.Imm == 0 && value.Part.Size() >= size:
		return vectorStores[size], value.Args[0]
	}
	return storeOf(in.Part), in.Args[2]
}

// clearsByPair selects the current store as two zero words, if it is of a zero vector.
func (s *selector) clearsByPair(data ssa.Value) bool {
	in, value, words := s.Func.Inst(s.Current()), s.Func.Inst(data), stores[wordSize]
	if in.Part != ssa.V128 || value.Op != ssa.OpConst || s.Func.Vectors[value.Imm] != (ssa.Vector{}) || in.MayTrap() || in.Flags&ssa.FlagVolatile != 0 {
		return false
	}
	t := s.termsOf(s.Current())
	if t.index != ssa.NoValue || !words.pairReaches(t.offset) || s.HoistsConstants() {
		return false
	}
	at := s.sumOf(words, t)
	s.emit(at.of(words).as(words.anywherePaired), s.Physical(zr), s.Physical(zr), at.base)
	return true
}

func (s *selector) store(ssa.Inst) {
	a, data := s.stored(s.Current())
	if a.paired != 0 {
		var earlier ssa.Value
		if partner, ok := s.PairStore(func(v ssa.Value) bool {
			forms, value := s.stored(v)
			earlier = value
			return forms == a && s.isBeside(a, v)
		}); ok {
			s.pair(a, partner, mach.Operand{VReg: s.regOrZero(data)}, mach.Operand{VReg: s.regOrZero(earlier)})
			return
		}
	}
	if !s.clearsByPair(data) {
		s.storeAt(a, s.regOrZero(data), s.address(a, s.Current()))
	}
}
