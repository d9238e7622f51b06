package amd64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Long doubles live in memory. The x87 stack is empty between the instructions
// of one intrinsic and the next, and nothing that allocation adds touches it.

// x87 defines an instruction with a memory operand, whose size is part of the name.
func x87(name string, c code) mach.Opcode { return define(name+" ptr", c, operands{kM}, 0) }

var (
	loadLong  = x87("fld tbyte", 0xDB|digit(5))
	storeLong = x87("fstp tbyte", 0xDB|digit(7))

	x87Loads = [...]mach.Opcode{
		ssa.I32: x87("fild dword", 0xDB), ssa.I64: x87("fild qword", 0xDF|digit(5)),
		ssa.F32: x87("fld dword", 0xD9), ssa.F64: x87("fld qword", 0xDD),
	}
	x87Stores = [...]mach.Opcode{
		ssa.I32: x87("fisttp dword", 0xDB|digit(1)), ssa.I64: x87("fisttp qword", 0xDD|digit(1)),
		ssa.F32: x87("fstp dword", 0xD9|digit(3)), ssa.F64: x87("fstp qword", 0xDD|digit(3)),
	}
	longArithmetic = [...]mach.Opcode{ // from LongAdd on
		verbatim(rawInst{"faddp st(1), st", "\xDE\xC1"}), verbatim(rawInst{"fsubp st(1), st", "\xDE\xE9"}),
		verbatim(rawInst{"fmulp st(1), st", "\xDE\xC9"}), verbatim(rawInst{"fdivp st(1), st", "\xDE\xF9"}),
	}
	// Sets the flags as ucomi does, from the later operand and the earlier, and pops both.
	compareLongs = verbatim(rawInst{"fucomip st, st(1)", "\xDF\xE9"}, rawInst{"fstp st(0)", "\xDD\xD8"})
)

// PushLong implements [codegen.CTarget].
func (s *selector) PushLong(_ *codegen.Selector, from ssa.Value) {
	s.emit(loadLong, 0, s.pointedTo(from))
}

// PopLong implements [codegen.CTarget].
func (s *selector) PopLong(_ *codegen.Selector, to ssa.Value) { s.emit(storeLong, 0, s.pointedTo(to)) }

func (s *selector) long(which ssa.Intrinsic, args []ssa.Value) mach.VReg {
	switch which {
	case ssa.LongAdd, ssa.LongSub, ssa.LongMul, ssa.LongDiv:
		s.PushLong(s.Selector, args[1])
		s.PushLong(s.Selector, args[2])
		s.emit(longArithmetic[which-ssa.LongAdd], 0)
	case ssa.LongFrom:
		t, scratch := s.Func.Type(args[1]), s.inFrame(s.Scratch())
		s.storeWhole(scratch, t, s.Reg(args[1]))
		s.emit(x87Loads[t], 0, scratch)
	case ssa.LongTo:
		t, scratch := s.Func.CallSignature(s.Current()).Results[0], s.inFrame(s.Scratch())
		s.PushLong(s.Selector, args[0])
		s.emit(x87Stores[t], 0, scratch)
		if t.IsInt() {
			return s.unary(mov, t, scratch)
		}
		return s.define(vectorLoads[t], t, 0, scratch)
	default:
		return s.compareLongs(which, args[0], args[1])
	}
	s.PopLong(s.Selector, args[0])
	return mach.NoVReg
}

func (s *selector) compareLongs(which ssa.Intrinsic, x, y ssa.Value) mach.VReg {
	cc := [...]cond{equal, above, aboveOrEqual}[which-ssa.LongEqual]
	zeros := s.define(zero, ssa.I32, 4)
	s.PushLong(s.Selector, x)
	s.PushLong(s.Selector, y)
	s.emit(compareLongs, 0)
	result := s.overwriteWith(mach.Inst{Op: setcc.when(cc), Traits: mach.ReadsFlags}, ssa.I32, zeros)
	if cc == equal {
		return s.moveIf(parity, ssa.I32, result, s.constant(ssa.I32, 0))
	}
	return result
}
