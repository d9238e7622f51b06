package amd64

import (
	"math"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// terms is a sum taken apart to fit base + index<<scale + displacement.
type terms struct {
	base, index  ssa.Value
	scale        uint8
	displacement int64
}

// address returns the memory operand of a load or store.
func (s *selector) address(access ssa.Value) operand {
	in := *s.Func.Inst(access)
	t := terms{base: in.Args[0], index: in.Args[1], displacement: int64(in.Offset())}
	s.absorbConstant(&t.base, &t)
	if base := s.Func.Inst(t.base); t.index == ssa.NoValue && base.Op == ssa.OpAdd {
		t.base, t.index = base.Args[0], base.Args[1]
	}
	switch index := s.Func.Inst(t.index); {
	case t.index == ssa.NoValue:
	case index.Op == ssa.OpConst:
		if total := t.displacement + int64(index.Imm); fitsDisplacement(total) {
			t.index, t.displacement = ssa.NoValue, total
		}
	case index.Type == ssa.I64:
		s.absorbConstant(&t.index, &t)
		s.absorbConstant(&t.base, &t)
		s.absorbScale(&t)
		s.absorbScaledConstant(&t)
	case s.scaleOf(t.index) != 0 && (index.Flags&ssa.FlagNoUnsignedWrap != 0 || s.UpperBound(index.Args[0]) <= math.MaxUint32>>s.scaleOf(t.index)):
		// The index is zero-extended, so only a shift that cannot wrap may be done in 64 bits.
		t.index, t.scale = index.Args[0], s.scaleOf(t.index)
	}
	s.countBack(&t.base, 0, &t)
	s.countBack(&t.index, t.scale, &t)
	address := s.operandFor(t)
	address.faults = in.MayTrap()
	return address
}

// countBack replaces a counter that has been stepped by its next value.
func (s *selector) countBack(term *ssa.Value, scale uint8, t *terms) {
	if next, by, ok := s.Stepped(*term); ok && fitsDisplacement(t.displacement-by<<scale) {
		*term, t.displacement = next, t.displacement-by<<scale
	}
}

// fitsDisplacement leaves room for the offset of a stack slot.
func fitsDisplacement(n int64) bool { return fitsInt32(n) && fitsInt32(n+1<<28) }

// absorbConstant moves the constant of *term, if that is a sum with one, into the displacement.
func (s *selector) absorbConstant(term *ssa.Value, t *terms) {
	if in := s.Func.Inst(*term); in.Op == ssa.OpAdd {
		if n, ok := s.imm(in.Args[1]); ok && fitsDisplacement(t.displacement+n) {
			*term, t.displacement = in.Args[0], t.displacement+n
		}
	}
}

// absorbScaledConstant is absorbConstant for the index, once it has its scale.
func (s *selector) absorbScaledConstant(t *terms) {
	if in := s.Func.Inst(t.index); in.Op == ssa.OpAdd {
		if n, ok := s.imm(in.Args[1]); ok && fitsDisplacement(t.displacement+n<<t.scale) {
			t.index, t.displacement = in.Args[0], t.displacement+n<<t.scale
		}
	}
}

// absorbScale makes a term that is a small shift the scaled index.
func (s *selector) absorbScale(t *terms) {
	if s.scaleOf(t.index) == 0 && s.scaleOf(t.base) != 0 {
		t.base, t.index = t.index, t.base
	}
	if t.scale = s.scaleOf(t.index); t.scale != 0 {
		t.index = s.Func.Inst(t.index).Args[0]
	}
}

// scaleOf returns the count of v if it is a left shift by 1, 2 or 3, and otherwise 0.
func (s *selector) scaleOf(v ssa.Value) uint8 {
	if in := s.Func.Inst(v); in.Op == ssa.OpShl {
		if count, ok := s.Func.IntConst(in.Args[1]); ok && count <= 3 {
			return uint8(count)
		}
	}
	return 0
}

func (s *selector) operandFor(t terms) operand {
	if _, ok := s.InFrame(t.index); ok && t.scale == 0 {
		t.base, t.index = t.index, t.base
	}
	address := operand{kind: memArg}
	switch place, inFrame := s.InFrame(t.base); {
	case t.base == ssa.NoValue:
	case inFrame && fitsDisplacement(t.displacement):
		address = s.inFrame(place)
	case s.foldsSymbol(t):
		address = atSymbol(s.Func.Inst(t.base).Symbol(), codegen.Direct)
	default:
		address.vreg = s.Reg(t.base)
	}
	if t.index != ssa.NoValue {
		address.index, address.scale = s.Reg(t.index), t.scale
	}
	return address.plus(int(t.displacement))
}

func (s *selector) inFrame(place codegen.FramePlace) operand {
	if place.Area == codegen.AlignedArea {
		return operand{kind: memArg, vreg: s.AlignedBase, value: int64(place.Offset)}
	}
	return operand{kind: memArg, origin: frameOrigin + origin(place.Area), value: int64(place.Offset)}
}

// pointedTo returns the memory at a pointer, with room in the displacement to go on from there.
func (s *selector) pointedTo(pointer ssa.Value) operand {
	t := terms{base: pointer}
	s.absorbConstant(&t.base, &t)
	return s.operandFor(t)
}

// isFixedAddress reports whether v is an address that lea gives at once with any offset.
func (s *selector) isFixedAddress(v ssa.Value) bool {
	_, inFrame := s.InFrame(v)
	return inFrame || s.foldsSymbol(terms{base: v})
}

// addByLEA selects a sum of which lea can do more than one addition.
func (s *selector) addByLEA(in ssa.Inst) (mach.VReg, bool) {
	t, folded := terms{base: in.Args[0], index: in.Args[1]}, false
	if n, ok := s.imm(t.index); ok {
		t.index, t.displacement, folded = ssa.NoValue, n, s.isFixedAddress(t.base)
		if inner := s.Func.Inst(t.base); inner.Op == ssa.OpAdd && s.IsPrivate(t.base) && s.staysInRegs(inner) {
			t.base, t.index, folded = inner.Args[0], inner.Args[1], true
		}
	} else if s.staysInRegs(&in) {
		for _, term := range [...]*ssa.Value{&t.base, &t.index} {
			if whole := *term; s.IsPrivate(whole) {
				s.absorbConstant(term, &t)
				folded = folded || *term != whole
			}
		}
	}
	if s.scaleOf(t.base) != 0 && s.IsPrivate(t.base) {
		t.base, t.index = t.index, t.base
	}
	if s.scaleOf(t.index) != 0 && s.IsPrivate(t.index) {
		s.absorbScale(&t)
		folded = true
	}
	if !folded {
		return mach.NoVReg, false
	}
	t.base, t.index = s.Low(t.base), s.Low(t.index)
	return s.unary(lea, in.Type, s.operandFor(t)), true
}

// staysInRegs reports whether neither operand of a sum would rather be an immediate or a memory operand.
func (s *selector) staysInRegs(in *ssa.Inst) bool {
	size := sizeOf(in.Type)
	return s.Func.Inst(in.Args[1]).Op != ssa.OpConst && !s.isLoadOf(in.Args[0], size) && !s.isLoadOf(in.Args[1], size)
}
