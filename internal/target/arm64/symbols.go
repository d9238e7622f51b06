package arm64

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// In an object, a symbol is reached in two steps, of which the linker completes both:
//
//	adrp x0, table
//	add x0, x0, :lo12:table

// maxAddend keeps a folded offset small, so that it is in reach wherever its symbol is.
const maxAddend = 1 << 20

// isNear reports whether code can refer to a symbol by its distance. Any other is found through the GOT.
func isNear(m *ssa.Module, symbol ssa.Symbol) bool { return m == nil || m.IsNear(m.Global(symbol)) }

// foldsSymbol reports whether an access of some size can hold the low bits of base plus an offset.
func (s *selector) foldsSymbol(base ssa.Value, offset int64, size uint8) bool {
	in, m := s.Func.Inst(base), s.Func.Module
	return in.Op == ssa.OpSymbolAddr && m != nil && isNear(m, in.Symbol()) && !s.HoistsConstants() &&
		0 <= offset && offset < maxAddend && (max(m.Global(in.Symbol()).Align, 1)|offset)%int64(size) == 0
}

// reference is a symbol plus an addend, and the way to it.
type reference struct {
	via    codegen.Via
	symbol ssa.Symbol
	addend int64
}

// operators are how assemblers ask for the page and the low bits of a reference.
var operators = [...]struct{ page, low string }{
	codegen.Direct: {"", ":lo12:"}, codegen.ViaGOT: {":got:", ":got_lo12:"},
	codegen.ViaThreadOffset: {":gottprel:", ":gottprel_lo12:"}, codegen.ViaThreadIndex: {":tlsdesc:", ":tlsdesc_lo12:"},
}

func (e *emitter) quoted(symbol ssa.Symbol) string { return strconv.Quote(e.Listing.FuncName(symbol)) }

// emitLinked appends an instruction whose immediate, which is 0 here, comes from the linker.
func (e *emitter) emitLinked(kind codegen.RefKind, to reference, in inst, regs ...mach.Reg) {
	if e.Listing != nil {
		e.List(describe(in, regs), func() string {
			operand := operators[to.via].low
			if kind == RefPage {
				operand = operators[to.via].page
			}
			if operand += e.quoted(to.symbol); to.addend != 0 {
				operand += fmt.Sprintf("%+d", to.addend)
			}
			return strings.Replace(in.form().fields.Format(in.form().name, in, regs, ""), "#0", operand, 1)
		})
	}
	e.RelocateVia(to.via, kind, to.symbol, int32(to.addend))
	e.encode(in, regs)
}

// loadWord loads the word in the GOT that a reference leads to.
func (e *emitter) loadWord(r mach.Reg, to reference) {
	e.emitLinked(RefPage, to, adrp.plain(), r)
	e.emitLinked(RefAccess64, to, loads[wordSize].in(loads[wordSize].scaled), r, r)
}

func (e *emitter) loadAddress(r mach.Reg, symbol ssa.Symbol) {
	if !isNear(e.Module(), symbol) {
		e.loadWord(r, reference{via: codegen.ViaGOT, symbol: symbol})
		return
	}
	e.emitLinked(RefPage, reference{symbol: symbol}, adrp.plain(), r)
	e.emitLinked(RefAdd, reference{symbol: symbol}, add.imm.of(ssa.I64), r, r)
}

func (e *emitter) accessSymbol(a *access, data mach.Reg, to reference) {
	if page := (heldAddress{stretch: e.Stretch(), base: mach.NoReg, index: mach.NoReg, pageOf: to}); e.held != page {
		e.emitLinked(RefPage, to, adrp.plain(), x16)
		e.held = page
	}
	in := a.in(a.scaled)
	e.emitLinked(RefAccess8+codegen.RefKind(in.log2Size()), to, in, data, x16)
}

// These give the distance of Symbol from the thread pointer.
var (
	loadThreadOffset = pseudo("thread_offset", func(e *emitter, in inst, regs registerList) {
		e.loadWord(regs[0], reference{via: codegen.ViaThreadOffset, symbol: in.Symbol})
	})
	// It leaves that in x0, by a call that changes only x1, the link register and the flags besides.
	findThreadOffset = pseudo("find_thread_offset", (*emitter).findThreadOffset)
)

// threadAddr uses a descriptor in a library, and otherwise the initial-exec model,
// which the linker turns into local-exec for the executable's own data.
func (s *selector) threadAddr(in ssa.Inst) mach.VReg {
	offset := s.Temp(in.Type)
	if m := s.Func.Module; m == nil || !m.Shared {
		s.Emit(mach.Inst{Op: mach.Opcode(loadThreadOffset), Symbol: in.Symbol()}, mach.Operand{VReg: offset, Mode: mach.Def, Role: codegen.Named})
	} else {
		s.Out.MakesCalls = true
		s.Emit(mach.Inst{Op: mach.Opcode(findThreadOffset), Symbol: in.Symbol()},
			mach.Operand{VReg: offset, Mode: mach.DefFixed, Loc: x0.Loc()}, mach.Operand{Mode: mach.Scratch, Loc: x1.Loc()})
	}
	return s.compute(in.Type, add.shifted, s.define(in.Type, readThreadPointer.plain()), offset)
}

const x0, x1 mach.Reg = 0, 1

// findThreadOffset emits the very instructions that the ABI prescribes, since a linker may rewrite them.
func (e *emitter) findThreadOffset(in inst, _ registerList) {
	descriptor := reference{via: codegen.ViaThreadIndex, symbol: in.Symbol}
	e.emitLinked(RefPage, descriptor, adrp.plain(), x0)
	e.emitLinked(RefAccess64, descriptor, loads[wordSize].in(loads[wordSize].scaled), x1, x0)
	e.emitLinked(RefAdd, descriptor, add.imm.of(ssa.I64), x0, x0)
	call := []mach.Reg{x1}
	if e.Listing != nil {
		e.List(describe(blr.plain(), call), func() string { return ".tlsdesccall " + e.quoted(in.Symbol) + "; " + format(blr.plain(), call, "") })
	}
	e.RelocateVia(descriptor.via, RefCall, in.Symbol, 0)
	e.encode(blr.plain(), call)
}
