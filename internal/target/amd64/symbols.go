package amd64

import (
	"strconv"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// maxAddend keeps a folded offset small, so that it is in reach wherever its symbol is.
const maxAddend = 1 << 24

// isDirect reports whether code can refer to a symbol by its distance. For
// data, the linker of an executable sees to that by copying it in.
func (s *selector) isDirect(symbol ssa.Symbol) bool {
	m := s.Func.Module
	if m == nil {
		return true
	}
	g := m.Global(symbol)
	return m.IsNear(g) || !m.Shared && g.Kind == ssa.GlobalData && !g.MayBeNull()
}

func atSymbol(symbol ssa.Symbol, via codegen.Via) operand {
	return operand{kind: memArg, origin: symbolOrigin + origin(via), symbol: symbol}
}

// foldsSymbol reports whether an address can be relative to RIP, which allows no index.
func (s *selector) foldsSymbol(t terms) bool {
	in := s.Func.Inst(t.base)
	return in.Op == ssa.OpSymbolAddr && s.Func.Module != nil && t.index == ssa.NoValue &&
		-maxAddend < t.displacement && t.displacement < maxAddend && s.isDirect(in.Symbol())
}

func (s *selector) symbolAddr(in ssa.Inst) mach.VReg {
	if s.isDirect(in.Symbol()) {
		return s.unary(lea, in.Type, atSymbol(in.Symbol(), codegen.Direct))
	}
	return s.unary(mov, in.Type, atSymbol(in.Symbol(), codegen.ViaGOT))
}

var (
	// Operand 0 = the thread pointer.
	threadPointer = pseudo("thread_pointer", (*emitter).threadPointer)
	// rax = the address of this thread's copy of Symbol, by a call.
	findThreadLocal = pseudo("find_thread_local", (*emitter).findThreadLocal)
)

// threadAddr uses the general-dynamic model in a library, and otherwise initial-exec,
// which the linker turns into local-exec for the executable's own data.
func (s *selector) threadAddr(in ssa.Inst) mach.VReg {
	if m := s.Func.Module; m == nil || !m.Shared {
		return s.overwrite(add.toReg, in.Type, s.define(threadPointer, in.Type, 8), atSymbol(in.Symbol(), codegen.ViaThreadOffset))
	}
	result := s.Temp(in.Type)
	s.Out.MakesCalls = true
	s.emitWith(mach.Inst{Op: findThreadLocal, Traits: mach.Calls, Symbol: in.Symbol()}, fixed(mach.DefFixed, result, rax))
	return result
}

func (e *emitter) threadPointer(in *mach.Inst) {
	r := e.operand(in, 0).reg
	number := r.Number()
	code := []byte{0x64, 0x40 | rexW | number>>3*rexR, 0x8B, number&7<<3 | hasSIB, noIndex<<3 | noBase, 0, 0, 0, 0}
	e.raw(rawInst{"mov " + regName(r, 8) + ", qword ptr fs:[0]", string(code)})
}

// findThreadLocal emits the very bytes that the ABI prescribes, whose prefixes leave a linker room to rewrite them.
func (e *emitter) findThreadLocal(in *mach.Inst) {
	e.raw(rawInst{".byte 0x66", "\x66"})
	e.emit(lea, 8, reg(rdi), arg{kind: symbolArg + argKind(codegen.ViaThreadIndex), symbol: in.Symbol})
	e.raw(rawInst{".byte 0x66, 0x66, 0x48", "\x66\x66\x48"})
	e.raw(rawInst{"call " + codegen.ThreadLocalFinder + "@PLT", "\xE8"})
	e.appendRelative(arg{kind: symbolArg + argKind(codegen.ViaThreadFinder), symbol: in.Symbol}, 0)
}

var viaSuffixes = [...]string{
	codegen.ViaPLT: "@PLT", codegen.ViaGOT: "@GOTPCREL", codegen.ViaThreadOffset: "@GOTTPOFF", codegen.ViaThreadIndex: "@TLSGD",
}

func (a *assembler) formatSymbol(to arg) string {
	text := strconv.Quote(a.Listing.FuncName(to.symbol)) + viaSuffixes[to.kind-symbolArg]
	switch {
	case to.value > 0:
		return text + " + " + formatNumber(to.value)
	case to.value < 0:
		return text + " - " + formatNumber(-to.value)
	}
	return text
}

// callSymbol goes through the PLT in C, which the linker leaves out where it can.
func (e *emitter) callSymbol(in *mach.Inst) {
	callee := arg{kind: symbolArg, symbol: ssa.Symbol(in.Imm)}
	if e.Func.IsC {
		callee.kind += argKind(codegen.ViaPLT)
	}
	e.call(callee)
}
