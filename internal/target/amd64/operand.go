package amd64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// operand is an operand of an instruction being selected: a virtual register, an address or an immediate.
type operand struct {
	kind   argKind
	mode   mach.Mode
	hidden bool
	faults bool // the address may
	scale  uint8
	fixed  mach.Reg
	origin origin
	symbol ssa.Symbol
	vreg   mach.VReg // or an address's base
	index  mach.VReg
	value  int64 // an immediate or a displacement
}

// origin is what an address counts from, besides its registers.
type origin uint8

const (
	noOrigin     origin                                      = iota
	frameOrigin                                              // and on: each codegen.Area before the aligned one
	symbolOrigin = frameOrigin + origin(codegen.AlignedArea) // and on: the symbol, by each codegen.Via
)

// plus returns an address some bytes further on.
func (o operand) plus(bytes int) operand {
	o.value += int64(bytes)
	return o
}

func use(v mach.VReg) operand    { return operand{mode: mach.Use, vreg: v} }
func useAny(v mach.VReg) operand { return operand{mode: mach.UseAny, vreg: v} }
func def(v mach.VReg) operand    { return operand{mode: mach.Def, vreg: v} }
func early(v mach.VReg) operand  { return operand{mode: mach.DefEarly, vreg: v} }
func tied(v mach.VReg) operand   { return operand{mode: mach.UseTied, vreg: v, hidden: true} }
func immediate(n int64) operand  { return operand{kind: immArg, value: n} }

func fixed(mode mach.Mode, v mach.VReg, r mach.Reg) operand {
	return operand{mode: mode, vreg: v, fixed: r, hidden: true}
}

// emit adds an instruction whose operands, the hidden ones apart, are in the order of its form.
func (s *selector) emit(op mach.Opcode, size uint8, operands ...operand) {
	s.emitWith(mach.Inst{Op: op, Size: size}, operands...)
}

func (s *selector) emitWith(in mach.Inst, operands ...operand) {
	var buffer [8]mach.Operand
	if in.Size == 0 && s.v3 && s.isWide() {
		in.Size = ymmSize
	}
	list := appendOperands(&in, buffer[:0], operands)
	s.Emit(in, list...)
}

func appendOperands(in *mach.Inst, list []mach.Operand, operands []operand) []mach.Operand {
	position := uint8(roleFirst)
	for i := range operands {
		o, role := &operands[i], uint8(roleHidden)
		if !o.hidden {
			role, position = position, position+1
		}
		switch {
		case o.kind == immArg:
			in.Imm = o.value
		case o.kind == memArg:
			list = appendAddress(in, list, o)
		case o.mode == mach.UseFixed || o.mode >= mach.DefFixed:
			list = append(list, mach.Operand{VReg: o.vreg, Mode: o.mode, Role: role, Loc: o.fixed.Loc()})
		default:
			list = append(list, mach.Operand{VReg: o.vreg, Mode: o.mode, Role: role})
		}
	}
	return list
}

func appendAddress(in *mach.Inst, list []mach.Operand, address *operand) []mach.Operand {
	in.Scale, in.Disp = address.scale, int32(address.value)
	in.Origin, in.Symbol = uint8(address.origin), address.symbol
	in.Traits &^= mach.Commutes
	if address.faults {
		in.Traits |= mach.MayFault
	}
	if address.vreg != mach.NoVReg {
		list = append(list, mach.Operand{VReg: address.vreg, Role: roleBase})
	}
	if address.index != mach.NoVReg {
		list = append(list, mach.Operand{VReg: address.index, Role: roleIndex})
	}
	return list
}

func sizeOf(t ssa.Type) uint8 { return uint8(t.Size()) }

// imm returns v as an immediate, if it is an integer constant that fits in one.
func (s *selector) imm(v ssa.Value) (int64, bool) {
	value, ok := s.SignedConst(v)
	return value, ok && fitsInt32(value)
}

// isLoadOf reports whether v is a load of size bytes that the current root can perform.
func (s *selector) isLoadOf(v ssa.Value, size uint8) bool {
	return s.CanSink(v) && sizeOf(s.Func.Inst(v).Part) == size
}

// sink returns the address of the load v, which the current root then performs.
func (s *selector) sink(v ssa.Value) operand {
	s.Sink(v)
	return s.address(v)
}

// regOrMem returns the low size bytes of the integer v, for ModRM.rm.
func (s *selector) regOrMem(v ssa.Value, size uint8) operand {
	if s.isLoadOf(v, size) {
		return s.sink(v)
	}
	return s.unsunk(v)
}

// unsunk is regOrMem for a value that is not private to the root.
func (s *selector) unsunk(v ssa.Value) operand { return useAny(s.Any(s.Low(v))) }
