package amd64

import (
	"encoding/binary"
	"math/bits"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// arg is an operand of a real instruction.
type arg struct {
	kind   argKind
	reg    mach.Reg // or an address's base, which may be NoReg
	index  mach.Reg // may be NoReg
	scale  uint8    // as a shift
	symbol ssa.Symbol
	value  int64 // an immediate, a displacement, a label or an offset from the symbol
}

type argKind uint8

const (
	regArg argKind = iota
	immArg
	memArg
	labelArg  // memory at a label
	symbolArg // and on: memory at a symbol, by each codegen.Via in turn
)

func reg(r mach.Reg) arg  { return arg{reg: r} }
func imm(value int64) arg { return arg{kind: immArg, value: value} }
func mem(base mach.Reg, disp int) arg {
	return arg{kind: memArg, reg: base, index: mach.NoReg, value: int64(disp)}
}
func atLabel(l codegen.Label) arg { return arg{kind: labelArg, value: int64(l)} }

func fitsInt8(n int64) bool  { return n == int64(int8(n)) }
func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// assembler encodes instructions, and lists them if asked.
type assembler struct {
	*codegen.Emitter
	avx bool
}

// fields are the parts of an encoding that come from the operands.
type fields struct {
	opcode   byte
	reg, v   uint8 // ModRM.reg and VEX.vvvv
	rm       arg   // a copy: a pointer would move every instruction's operands to the heap
	hasRM    bool
	rex      uint8 // W, R, X and B
	needsREX bool  // even if it is empty, to name the low byte of rsp, rbp, rsi or rdi
	imm      int64
	immSize  uint8
}

const (
	rexB = 1 << iota
	rexX
	rexR
	rexW
)

// emit appends an instruction. Its operand size is in bytes, and 0 if it has none.
func (a *assembler) emit(op mach.Opcode, size uint8, args ...arg) {
	f := &forms[op]
	vex := a.usesVEX(f)
	if a.Listing != nil {
		a.list(op, size, args)
	}
	var parts fields
	parts.gather(f, size, args)
	if vex {
		a.appendVEX(f, size, &parts)
	} else {
		a.appendPrefixes(f.code, size, &parts)
	}
	a.Bytes = append(a.Bytes, parts.opcode)
	if parts.hasRM {
		a.appendModRM(&parts)
	}
	if parts.immSize != 0 {
		a.Bytes = binary.LittleEndian.AppendUint64(a.Bytes, uint64(parts.imm))[:len(a.Bytes)+int(parts.immSize)]
	}
}

func (a *assembler) usesVEX(f *form) bool {
	return f.traits&onlyVEX != 0 || f.traits&vector != 0 && a.avx
}

func (p *fields) gather(f *form, size uint8, args []arg) {
	p.opcode, p.reg = byte(f.code), f.code.digit()
	if size == 1 && f.traits&hasByte != 0 {
		p.opcode--
	}
	if size == 8 && f.traits&always64 == 0 {
		p.rex = rexW
	}
	for i := range args {
		operand, number := &args[i], args[i].reg.Number()
		kind := f.operands[i]
		switch {
		case kind == kG || kind == kV || kind == kVx:
			p.reg, p.rex = number&7, p.rex|number>>3*rexR
		case kind == kB || kind == kH:
			p.v = number
		case kind == kO:
			p.opcode, p.rex = p.opcode+number&7, p.rex|number>>3*rexB
		case kind.isRM():
			p.gatherRM(operand)
		case kind.isImm():
			p.gatherImm(kind, size, operand.value)
		}
		if operand.kind == regArg && number >= 4 && (kind == kEb || size == 1 && (kind == kE || kind == kG)) {
			p.needsREX = true
		}
	}
}

func (p *fields) gatherRM(operand *arg) {
	p.rm, p.hasRM = *operand, true
	if operand.kind <= memArg && operand.reg != mach.NoReg {
		p.rex |= operand.reg.Number() >> 3 * rexB
	}
	if operand.kind == memArg && operand.index != mach.NoReg {
		p.rex |= operand.index.Number() >> 3 * rexX
	}
}

func (p *fields) gatherImm(kind operandKind, size uint8, value int64) {
	switch p.imm = value; {
	case kind == kIb:
		p.immSize = 1
	case kind == kIv:
		p.immSize = size
	case kind == kIs && size > 1 && fitsInt8(value):
		p.opcode, p.immSize = p.opcode+2, 1
	default:
		p.immSize = min(size, 4)
	}
}

func (a *assembler) appendPrefixes(c code, size uint8, p *fields) {
	out := a.Bytes
	if size == 2 {
		out = append(out, 0x66)
	}
	if prefix := c.prefix(); prefix != 0 {
		out = append(out, [...]byte{1: 0x66, 0xF3, 0xF2}[prefix])
	}
	if p.rex != 0 || p.needsREX {
		out = append(out, 0x40|p.rex)
	}
	if opcodeMap := c.opcodeMap(); opcodeMap != 0 {
		out = append(out, 0x0F)
		if opcodeMap > 1 {
			out = append(out, [...]byte{2: 0x38, 0x3A}[opcodeMap])
		}
	}
	a.Bytes = out
}

// appendVEX appends a VEX prefix, whose register bits are all inverted.
func (a *assembler) appendVEX(f *form, size uint8, p *fields) {
	c := f.code
	last := ^p.v&15<<3 | size/ymmSize<<2 | c.prefix()
	if f.traits&always64 != 0 {
		p.rex |= rexW
	}
	if p.rex&^rexR == 0 && c.opcodeMap() == 1 {
		a.Bytes = append(a.Bytes, 0xC5, ^p.rex&rexR<<5|last)
		return
	}
	a.Bytes = append(a.Bytes, 0xC4, ^p.rex<<5|c.opcodeMap(), p.rex&rexW<<4|last)
}

// Values of ModRM.rm and of the SIB byte's fields that mean something other than a register.
const (
	hasSIB  = 4 // as rm
	noIndex = 4
	noBase  = 5 // without a displacement; as rm it means RIP
)

func (a *assembler) appendModRM(p *fields) {
	modRM := p.reg << 3
	switch rm := &p.rm; rm.kind {
	case regArg:
		a.Bytes = append(a.Bytes, 0xC0|modRM|rm.reg.Number()&7)
	case memArg:
		a.appendAddress(modRM, rm)
	default:
		a.Bytes = append(a.Bytes, modRM|noBase)
		a.appendRelative(*rm, p.immSize)
	}
}

func (a *assembler) appendAddress(modRM byte, m *arg) {
	base, dispSize := uint8(noBase), 4
	if m.reg != mach.NoReg {
		switch base = m.reg.Number() & 7; {
		case m.value == 0 && base != noBase:
			dispSize = 0
		case fitsInt8(m.value):
			modRM, dispSize = modRM|0x40, 1
		default:
			modRM |= 0x80
		}
	}
	switch {
	case m.index != mach.NoReg:
		a.Bytes = append(a.Bytes, modRM|hasSIB, m.scale<<6|m.index.Number()&7<<3|base)
	case base == hasSIB || m.reg == mach.NoReg:
		a.Bytes = append(a.Bytes, modRM|hasSIB, noIndex<<3|base)
	default:
		a.Bytes = append(a.Bytes, modRM|base)
	}
	a.Bytes = binary.LittleEndian.AppendUint32(a.Bytes, uint32(m.value))[:len(a.Bytes)+dispSize]
}

// appendRelative appends a distance from the end of the instruction, which has so many bytes after it.
func (a *assembler) appendRelative(to arg, following uint8) {
	kind := codegen.RefKind(4 + following)
	if to.kind >= symbolArg {
		a.RelocateVia(codegen.Via(to.kind-symbolArg), kind, to.symbol, int32(to.value))
	} else {
		a.Refer(kind, codegen.Label(to.value), codegen.NoLabel)
	}
	a.Bytes = append(a.Bytes, 0, 0, 0, 0)
}

// call appends a direct call.
func (a *assembler) call(to arg) {
	if a.Listing != nil {
		a.listTransfer(callTo, to)
	}
	a.Bytes = append(a.Bytes, 0xE8)
	a.appendRelative(to, 0)
}

// jump appends a branch. Its kind is its condition.
func (a *assembler) jump(cc cond, to codegen.Label) {
	if a.Listing != nil {
		a.listJump(cc, to)
	}
	a.AddBranch(codegen.BranchKind(cc), to)
}

// Patch implements [codegen.Encoding]. A reference's kind is how far its field is from what it counts from.
func (*target) Patch(code []byte, kind codegen.RefKind, distance int) bool {
	distance -= int(kind)
	binary.LittleEndian.PutUint32(code, uint32(distance))
	return fitsInt32(int64(distance))
}

// BranchSize implements [codegen.Encoding].
func (*target) BranchSize(kind codegen.BranchKind, distance int) int {
	switch {
	case fitsInt8(int64(distance - 2)):
		return 2
	case cond(kind) == always:
		return 5
	}
	return 6
}

// AppendBranch implements [codegen.Encoding].
func (*target) AppendBranch(code []byte, kind codegen.BranchKind, size, distance int) []byte {
	distance -= size
	switch {
	case size == 2 && cond(kind) == always:
		return append(code, 0xEB, byte(distance))
	case size == 2:
		return append(code, 0x70|byte(kind), byte(distance))
	case size == 5:
		code = append(code, 0xE9)
	default:
		code = append(code, 0x0F, 0x80|byte(kind))
	}
	return binary.LittleEndian.AppendUint32(code, uint32(distance))
}

// nops are the encodings that Intel's manual recommends, by length.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
	"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00", "\x66\x0F\x1F\x84\x00\x00\x00\x00\x00",
}

// AppendPadding implements [codegen.Encoding].
func (*target) AppendPadding(code []byte, n int) []byte {
	for n > 0 {
		nop := nops[min(n, len(nops)-1)]
		code, n = append(code, nop...), n-len(nop)
	}
	return code
}

func log2(n uint64) uint8 { return uint8(bits.TrailingZeros64(n)) }

func (a *assembler) jumpToSymbol(to arg) {
	if a.Listing != nil {
		a.listTransfer(jumpTo, to)
	}
	a.Bytes = append(a.Bytes, 0xE9)
	a.appendRelative(to, 0)
}
