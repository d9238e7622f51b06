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

// heldAddress is a base plus an index, or else the page of a symbol. No addressing mode has
// either and an offset too, so it goes to x16, where the next access of the block may find it.
// An instruction writes only its first register, so that is all that emit has to watch.
type heldAddress struct {
	block       *mach.Block
	base, index mach.Reg
	extension   modifier
	count       int32
	pageOf      reference
}

func (s *heldAddress) involves(r mach.Reg) bool { return r == x16 || r == s.base || r == s.index }

// accessAnywhere expands a load or store of regs[0], at regs[1] plus Imm plus
// perhaps the extended regs[2]. An offset from SP counts from the area that Origin names.
func (e *emitter) accessAnywhere(a *access, in inst, regs registerList) {
	data, base, index, offset := regs[0], regs[1], regs[2], in.Imm
	switch base {
	case mach.NoReg:
		e.accessSymbol(a, data, reference{symbol: in.Symbol, addend: offset})
		return
	case sp:
		base, offset = e.inArea(codegen.Area(in.Origin), offset)
	}
	final := in.as(a.indexed)
	switch {
	case index == mach.NoReg:
		final, base, index = e.reach(a, base, offset)
	case offset != 0 || in.Disp != 0 && int(in.Disp) != in.log2Size():
		if sum := (heldAddress{e.Block(), base, index, in.modifier(), in.Disp, reference{}}); e.held != sum {
			e.emit(add.extended.of(ssa.I64).by(in.modifier(), int64(in.Disp)), x16, base, index)
			e.held = sum
		}
		final, base, index = e.reach(a, x16, offset)
	}
	if in.Traits&mach.MayFault != 0 {
		e.MayFault()
	}
	e.emit(final, data, base, index)
}

// access loads or stores at any offset from a base.
func (e *emitter) access(a *access, data, base mach.Reg, offset int64) {
	in, base, index := e.reach(a, base, offset)
	e.emit(in, data, base, index)
}

// reach returns the instruction for base+offset, with its base and index.
// For a far offset it uses x16, or x17 if that is the base.
func (e *emitter) reach(a *access, base mach.Reg, offset int64) (inst, mach.Reg, mach.Reg) {
	temp, low := x16, offset&0xFFF
	if base == x16 {
		temp = x17
	}
	switch {
	case fitsScaled(offset, int64(a.size)):
		return a.in(a.scaled).with(offset), base, mach.NoReg
	case fixed.FitsSigned(offset, 9):
		return a.in(a.unscaled).with(offset), base, mach.NoReg
	case fitsArithmetic(offset-low) && fitsScaled(low, int64(a.size)):
		e.addConstant(temp, base, offset-low)
		return a.in(a.scaled).with(low), temp, mach.NoReg
	}
	e.loadInteger(temp, uint64(offset))
	return a.in(a.indexed).by(uxtx, 0), base, temp
}
