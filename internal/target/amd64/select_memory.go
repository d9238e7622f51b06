package amd64

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

var (
	vectorLoads  = [...]mach.Opcode{ssa.F32: movss, ssa.F64: movsd, ssa.V128: movups, ssa.V256: movups}
	vectorStores = [...]mach.Opcode{ssa.F32: movssStore, ssa.F64: movsdStore, ssa.V128: movupsStore, ssa.V256: movupsStore}

	zeroExtends = byLane{movzxb, movzxw, mov, mov}
	signExtends = byLane{movsxb, movsxw, movsxd}
)

func (s *selector) load(in ssa.Inst) mach.VReg {
	switch address := s.address(s.Current()); {
	case !in.Type.IsInt():
		return s.define(vectorLoads[in.Type], in.Type, 0, address)
	case in.Op == ssa.OpLoadSigned:
		return s.unary(signExtends.of(in.Part), in.Type, address)
	default:
		return s.zeroExtend(in.Part, in.Type, address)
	}
}

// zeroExtend makes a t of the low part of x.
func (s *selector) zeroExtend(part, t ssa.Type, x operand) mach.VReg {
	return s.define(zeroExtends.of(part), t, max(sizeOf(part), 4), x)
}

func (s *selector) store(in ssa.Inst) {
	value, size := in.Args[2], sizeOf(in.Part)
	stored := *s.Func.Inst(value)
	if stored.Op == ssa.OpConst && !in.Part.IsVector() {
		if n := in.Part.Signed(stored.Imm); fitsInt32(n) {
			s.emit(movImm, size, s.address(s.Current()), immediate(n))
			return
		}
	}
	switch {
	case !in.Part.IsInt():
		s.emit(vectorStores[in.Part], vectorSize(in.Part), s.address(s.Current()), use(s.Reg(value)))
	case s.updateInPlace(in):
	default:
		s.emit(movStore, size, s.address(s.Current()), use(s.Reg(s.Low(value))))
	}
}

// updateInPlace selects a store of an operation on what was at the same address as one instruction.
func (s *selector) updateInPlace(store ssa.Inst) bool {
	update, size := *s.Func.Inst(store.Args[2]), sizeOf(store.Part)
	op, ok := aluOf(update.Op)
	if !ok || !s.IsPrivate(store.Args[2]) || store.Flags&ssa.FlagVolatile != 0 {
		return false
	}
	isOld := func(v ssa.Value) bool {
		load := s.Func.Inst(v)
		return s.isLoadOf(v, size) && [2]ssa.Value(load.Args[:]) == [2]ssa.Value(store.Args[:]) && load.Offset() == store.Offset()
	}
	old, other := update.Args[0], update.Args[1]
	if !isOld(old) && update.Op.Is(ssa.Commutes) {
		old, other = other, old
	}
	if !isOld(old) {
		return false
	}
	address := s.sink(old)
	address.faults = address.faults || store.MayTrap()
	if n, ok := s.imm(other); ok {
		s.emit(op.imm, size, address, immediate(store.Part.Signed(uint64(n))))
	} else {
		s.emit(op.toMem, size, address, use(s.Reg(s.Low(other))))
	}
	return true
}
