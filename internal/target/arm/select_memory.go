package arm

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// address is a base, plus a shifted index if there is one, plus an offset. The sum wraps, as all that is folded into it does.
type address struct {
	base, index mach.VReg
	shift       armbase.Shift
	count       int64
	offset      int32
	aligned     bool // it is known to be a multiple of 4
}

func (s *selector) address(in ssa.Inst) address {
	base, index, at := in.Args[0], in.Args[1], address{offset: in.Offset()}
	if sum, ok := s.Private(base, ssa.OpAdd); ok && index == ssa.NoValue {
		if base, index = sum.Args[0], sum.Args[1]; s.folds(base) && !s.folds(index) {
			base, index = index, base
		}
	}
	if n, ok := s.Func.IntConst(index); ok {
		at.offset += int32(n)
	} else if index != ssa.NoValue {
		if st := s.withOperand(add, base, index); opcode(st.Op) == add.shifted {
			index, at.shift, at.count = st.last, armbase.Shift(st.Scale), int64(st.Disp)
		}
		at.index = s.Reg(index)
	}
	if s.Func.Inst(base).Op != ssa.OpSlotAddr {
		at.base = s.Reg(base)
		return at
	}
	at.base, at.offset = s.Physical(sp), at.offset+int32(s.SlotOffset(base))
	at.aligned = at.offset%wordSize == 0 && (at.index == mach.NoVReg || at.shift == armbase.LSL && at.count >= 2)
	return at
}

// by returns the access that is some bytes past the address.
func (at *address) by(a *access, bytes int32) inst {
	return a.anywhere.with(int64(at.offset+bytes)).by(at.shift, at.count)
}

// load takes a float through the general registers unless it is aligned, since only they can be loaded from anywhere.
func (s *selector) load(in ssa.Inst) mach.VReg {
	at, a := s.address(in), loads[in.Part]
	if in.Op == ssa.OpLoadSigned && in.Part != ssa.I32 {
		a = signedLoads[in.Part]
	}
	if in.Type.IsInt() || at.aligned {
		return s.Define(in.Type, mach.Inst(at.by(a, 0)), at.base, at.index)
	}
	word := func(bytes int32) mach.VReg { return s.word(at.by(loads[ssa.I32], bytes), at.base, at.index) }
	if in.Type == ssa.F32 {
		return s.inSingle(toSingle.plain(), word(0))
	}
	return s.Define(in.Type, mach.Inst(toDouble.plain()), word(0), word(wordSize))
}

func (s *selector) store(in ssa.Inst) {
	at := s.address(in)
	if in.Part.IsInt() || at.aligned {
		s.emit(at.by(stores[in.Part], 0), s.Reg(in.Args[2]), at.base, at.index)
		return
	}
	for i, word := range s.wordsOf(in.Args[2]) {
		if word != mach.NoVReg {
			s.emit(at.by(stores[ssa.I32], int32(i)*wordSize), word, at.base, at.index)
		}
	}
}

// wordsOf returns the bits of a float in general registers, the low ones first. An f32 has no others.
func (s *selector) wordsOf(v ssa.Value) (words [2]mach.VReg) {
	switch in := *s.Func.Inst(v); {
	case in.Op == ssa.OpConst:
		for i := range in.Type.Size() / wordSize {
			words[i] = s.Reg(s.constant(int64(in.Imm >> (32 * i))))
		}
	case in.Type == ssa.F32:
		words[0] = s.word(fromSingle.plain(), s.Reg(v))
	default:
		words[0], words[1] = s.words(fromDouble.plain(), s.Reg(v))
	}
	return words
}
