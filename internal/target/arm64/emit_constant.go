package arm64

import (
	"encoding/binary"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// LoadConstant implements [codegen.Mover].
func (e *emitter) LoadConstant(to mach.Reg, loc mach.Loc) {
	constant := &e.Func.Consts[loc.Index()]
	t, low := constant.Type, binary.LittleEndian.Uint64(constant.Bits[:])
	switch {
	case constant.IsAddress:
		e.loadAddress(to, constant.Symbol)
	case t.IsInt() && e.isLiteral(low):
		e.refer(literalWord.of(ssa.I64), to, e.ConstLabel(loc))
		e.held = heldAddress{} // the long form uses x16
	case t.IsInt():
		e.loadInteger(to, low)
	case constant.Bits == ssa.Vector{}:
		e.emit(moviZero.plain(), to)
	default:
		if in, ok := vectorImmediate(t, low); ok && (t.IsFloat() || low == binary.LittleEndian.Uint64(constant.Bits[8:])) {
			e.emit(in, to)
			return
		}
		e.refer(literalLoads[t.Size()].of(t), to, e.ConstLabel(loc))
		e.held = heldAddress{} // the long form uses x16
	}
}

// isLiteral reports whether an integer is best loaded. That takes three words at first, and then one each time.
func (e *emitter) isLiteral(value uint64) bool {
	moves := min(halfwordsSet(value), halfwordsSet(^value))
	return (moves == 4 || moves == 3 && e.Frugal) && !fitsLogical(value, ssa.I64)
}

// vectorImmediate returns the one instruction, if there is one, that makes a float or a vector from its low 64 bits.
func vectorImmediate(t ssa.Type, low uint64) (inst, bool) {
	if _, ok := armbase.SmallFloat(low, uint8(t.Size())); ok && t.IsFloat() {
		return fmovImm.of(t).with(int64(low)), true
	}
	for _, lane := range [...]ssa.Type{ssa.F32, ssa.F64} {
		if _, ok := armbase.SmallFloat(low&lane.Mask(), uint8(lane.Size())); ok && t.IsVector() && bits.RotateLeft64(low, int(lane.Bits())) == low {
			return fmovLanes.of(lane).with(int64(low & lane.Mask())), true
		}
	}
	if t == ssa.F32 {
		low |= low << 32
	}
	for lane := ssa.I8; lane <= ssa.I32; lane++ {
		first := low & lane.Mask()
		shift := bits.TrailingZeros64(first) &^ 7
		if bits.RotateLeft64(low, int(lane.Bits())) == low && first != 0 && first>>shift <= 0xFF {
			return movi.of(lane).with(int64(first >> shift)).and(int64(shift)), true
		}
	}
	return inst{}, false
}

// loadInteger starts from zeros or from ones, whichever leaves fewer halfwords to set.
func (e *emitter) loadInteger(to mach.Reg, value uint64) {
	t := ssa.I64
	if value>>32 == 0 {
		t = ssa.I32
	}
	first, background, count := movz, uint64(0), halfwordsSet(value)
	if n := halfwordsSet(value ^ t.Mask()); n < count {
		first, background, count = movn, t.Mask(), n
	}
	if count > 1 && fitsLogical(value, t) {
		e.emit(orr.direct.imm.of(t).with(int64(value)), to, zr)
		return
	}
	rest := value ^ background
	shift := bits.TrailingZeros64(rest) % 64 &^ 15
	e.emit(first.of(t).with(int64(uint16(rest>>shift))).and(int64(shift)), to)
	for shift += 16; shift < 64; shift += 16 {
		if uint16(rest>>shift) != 0 {
			e.emit(movk.of(t).with(int64(uint16(value>>shift))).and(int64(shift)), to)
		}
	}
}

func halfwordsSet(value uint64) (n int) {
	for ; value != 0; value >>= 16 {
		if uint16(value) != 0 {
			n++
		}
	}
	return n
}

// addConstant adds any number to a pointer, which may be SP, in one step. It may use x17.
func (e *emitter) addConstant(to, from mach.Reg, n int64) {
	switch {
	case fitsArithmetic(n):
		e.emit(add.imm.of(ssa.I64).with(n), to, from)
	case fitsArithmetic(-n):
		e.emit(sub.imm.of(ssa.I64).with(-n), to, from)
	default:
		e.loadInteger(x17, uint64(n))
		e.emit(add.extended.of(ssa.I64).by(uxtx, 0), to, from, x17)
	}
}

// compareConstant compares a register with a 32-bit number. It may use x17.
func (e *emitter) compareConstant(r mach.Reg, n int64) {
	if fitsArithmetic(n) {
		e.emit(cmp.imm.of(ssa.I32).with(n), r)
		return
	}
	e.loadInteger(x17, uint64(n))
	e.emit(cmp.shifted.of(ssa.I32), r, x17)
}
