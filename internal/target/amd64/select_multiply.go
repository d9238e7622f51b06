package amd64

import (
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func (s *selector) mul(in ssa.Inst) mach.VReg {
	if low, left := s.LeaveToTwin(ssa.OpUMulHigh, ssa.OpSMulHigh); left {
		return low
	}
	if twin, high := s.Twin(); twin != ssa.NoValue {
		low := s.Temp(in.Type)
		s.wideProduct(*s.Func.Inst(twin), high, low)
		return low
	}
	n, ok := s.imm(in.Args[1])
	switch odd := n >> bits.TrailingZeros64(uint64(n)); {
	case !ok:
		return s.binary(imul, in)
	case odd == 3 || odd == 5 || odd == 9: // at most two cycles, against three
		x := s.Reg(s.Low(in.Args[0]))
		product := s.unary(lea, in.Type, operand{kind: memArg, vreg: x, index: x, scale: log2(uint64(odd - 1))})
		if n != odd {
			product = s.overwrite(shl.byImm, in.Type, product, immediate(int64(log2(uint64(n/odd)))))
		}
		return product
	default:
		return s.define(imulImm, in.Type, sizeOf(in.Type), s.regOrMem(in.Args[0], sizeOf(in.Type)), immediate(n))
	}
}

func (s *selector) mulHigh(in ssa.Inst) mach.VReg {
	if high, left := s.LeaveToTwin(ssa.OpMul); left {
		return high
	}
	high := s.Temp(in.Type)
	twin, low := s.Twin()
	if twin == ssa.NoValue {
		low = s.Temp(in.Type)
	}
	s.wideProduct(in, high, low)
	return high
}

// wideProduct defines both halves of the product whose high half in is.
func (s *selector) wideProduct(in ssa.Inst, high, low mach.VReg) {
	size := sizeOf(in.Type)
	sinks := func(v ssa.Value) bool { return s.CanSinkWithTwin(v) && sizeOf(s.Func.Inst(v).Part) == size }
	if sinks(in.Args[1]) {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	var x operand
	if sinks(in.Args[0]) {
		x = s.sink(in.Args[0])
	} else {
		x = s.regOrMem(in.Args[0], size)
	}
	y := s.Copyable(in.Args[1])
	if s.v3 && in.Op == ssa.OpUMulHigh {
		s.emit(mulx, size, def(high), def(low), x, fixed(mach.UseFixed, y, rdx))
		return
	}
	op := mulWide
	if in.Op == ssa.OpSMulHigh {
		op = imulWide
	}
	s.emit(op, size, x, fixed(mach.UseFixed, y, rax), fixed(mach.DefFixed, low, rax), fixed(mach.DefFixed, high, rdx))
}
