package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// loadOf returns the load that makes a t of a part, with zeros above it.
func loadOf(t, part ssa.Type) *access {
	if t.IsInt() {
		return loads[part.Size()]
	}
	return vectorLoads[part.Size()]
}

func storeOf(part ssa.Type) *access {
	if part.IsInt() {
		return stores[part.Size()]
	}
	return vectorStores[part.Size()]
}

func (a *access) in(mode opcode) inst { return inst{Op: mach.Opcode(mode), Size: a.size} }

// heldAddress is a base plus an index, or else the page of an offset or of a symbol. No addressing mode has
// either and an offset too, so it goes to x16, where the next access may find it.
// An instruction writes only its first register, so that is all that emit has to watch.
type heldAddress struct {
	stretch     int32
	base, index mach.Reg
	extension   modifier
	count       int32
	pageOf      reference
}

func (s *heldAddress) involves(r mach.Reg) bool { return r == x16 || r == s.base || r == s.index }

// volatile is the Cond of an access that must stay as it is.
const volatile = 1

// accessAnywhere expands a load or store of regs[0], at regs[1] plus Imm plus
// perhaps the extended regs[2]. An offset from SP counts from the area that Origin names.
func (e *emitter) accessAnywhere(a *access, in inst, regs registerList) {
	data, base, index, offset := regs[0], regs[1], regs[2], in.Imm
	if in.Cond == volatile {
		e.window = window{}
		defer e.forget()
	}
	switch base {
	case mach.NoReg:
		e.accessSymbol(a, data, reference{symbol: in.Symbol, addend: offset})
		return
	case sp:
		base, offset = e.inArea(codegen.Area(in.Origin), offset)
	}
	t := transfer{a, data, base, offset, in.Traits&mach.MayFault != 0}
	switch {
	case index == mach.NoReg:
		e.transfer(t)
	case offset != 0 || in.Disp != 0 && int(in.Disp) != in.log2Size():
		e.holdSum(in, base, index)
		t.base = x16
		e.transfer(t)
	default:
		e.transferIndexed(t, in.as(a.indexed), index)
	}
}

// accessPair is accessAnywhere for two registers, which come first.
func (e *emitter) accessPair(a *access, in inst, regs registerList) {
	base, offset := regs[2], in.Imm
	if base == sp {
		base, offset = e.inArea(codegen.Area(in.Origin), offset)
	}
	if regs[3] != mach.NoReg {
		e.holdSum(in, base, regs[3])
		base = x16
	}
	if !a.pairReaches(offset) {
		e.addConstant(x16, base, offset)
		base, offset = x16, 0
	}
	if in.Traits&mach.MayFault != 0 {
		e.MayFault()
	}
	pair := a.in(a.paired).with(offset)
	e.emit(pair, regs[0], regs[1], base)
	e.noteEffects(pair, regs[1:2])
}

func (a *access) pairReaches(offset int64) bool {
	return offset%int64(a.size) == 0 && fixed.FitsSigned(offset/int64(a.size), 7)
}

// holdSum puts a base plus an index in x16, unless that has them.
func (e *emitter) holdSum(in inst, base, index mach.Reg) {
	sum := heldAddress{e.Stretch(), base, index, in.modifier(), in.Disp, reference{}}
	switch {
	case e.held == sum:
	case in.modifier() == uxtx && base != sp: // a shift is quicker than an extension
		e.emit(add.shifted.of(ssa.I64).by(lsl, int64(in.Disp)), x16, base, index)
	default:
		e.emit(add.extended.of(ssa.I64).by(in.modifier(), int64(in.Disp)), x16, base, index)
	}
	e.held = sum
}

// access loads or stores at any offset from a base.
func (e *emitter) access(a *access, data, base mach.Reg, offset int64) {
	e.transfer(transfer{access: a, data: data, base: base, offset: offset})
}

func (e *emitter) transferIndexed(t transfer, in inst, index mach.Reg) {
	if t.faults {
		e.MayFault()
	}
	e.emit(in, t.data, t.base, index)
}

// transfer takes any offset. For a far one it uses x16, or x17 if that is the base.
func (e *emitter) transfer(t transfer) {
	temp, low := x16, t.offset&0xFFF
	if t.base == x16 {
		temp = x17
	}
	switch {
	case fitsScaled(t.offset, int64(t.size)):
		e.transferAt(t, t.in(t.scaled).with(t.offset))
	case fixed.FitsSigned(t.offset, 9):
		e.transferAt(t, t.in(t.unscaled).with(t.offset))
	case fitsArithmetic(t.offset-low) && (fitsScaled(low, int64(t.size)) || fixed.FitsSigned(low, 9)):
		e.holdPage(temp, t.base, t.offset-low)
		t.base, t.offset = temp, low
		e.transfer(t)
	default:
		e.loadInteger(temp, uint64(t.offset))
		e.transferIndexed(t, t.in(t.indexed).by(uxtx, 0), temp)
	}
}

// holdPage puts a base plus a multiple of 4096 in temp, unless that has them.
func (e *emitter) holdPage(temp, base mach.Reg, distance int64) {
	page := heldAddress{stretch: e.Stretch(), base: base, index: mach.NoReg, count: int32(distance)}
	if e.held == page {
		return
	}
	if e.addConstant(temp, base, distance); temp == x16 {
		e.held = page
	}
}
