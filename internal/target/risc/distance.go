package risc

import (
	"encoding/binary"
	"strconv"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// A pair of instructions reaches 2 GiB: the first adds the upper 20 bits of the
// distance to its own address, and the second has the rest as its offset. Calls,
// addresses and constants always take a pair. A branch grows only when it must.
// Either is one line of the listing.
//
//	beq a0, a1, far       bne a0, a1, 8       bne a0, a1, 12
//	                      j far               auipc t6, upper
//	                                          jr lower(t6)

const (
	lowerBits = 12
	pairSize  = 2 * fixed.Size
)

// split returns the immediates of two instructions that add n: an upper part, and the signed 12 bits below it.
func split(n int64) (upper, lower int64) {
	lower = n << (64 - lowerBits) >> (64 - lowerBits)
	return (n - lower) >> lowerBits, lower
}

func (m machine) appendPair(code []byte, second Inst, base mach.Reg, distance int, regs ...mach.Reg) []byte {
	upper, lower := split(int64(distance))
	return m.AppendWord(m.AppendWord(code, AddUpperPC.Wide().With(upper), base), second.With(lower), regs...)
}

// The kind of a pair's reference is the operation of its second instruction, whose immediate lies alike at all sizes.
func refOf(second Inst) codegen.RefKind { return codegen.RefKind(second.Op) }

// Patch implements [codegen.Encoding].
func (t *target) Patch(code []byte, kind codegen.RefKind, distance int) bool {
	if kind == codegen.RefTableEntry {
		binary.LittleEndian.PutUint32(code, uint32(distance))
		return fixed.FitsSigned(int64(distance), 32)
	}
	upper, lower := split(int64(distance))
	t.emitter.setImmediate(code, AddUpperPC.Wide().With(upper))
	t.emitter.setImmediate(code[fixed.Size:], Op(kind).Wide().With(lower))
	return t.emitter.fits(AddUpperPC.Wide().With(upper))
}

func (m machine) setImmediate(code []byte, in Inst) {
	var zeros codegen.RegList
	fields := m.Form(in).Fields
	word := binary.LittleEndian.Uint32(code) &^ fields.Encode(in.With(-1), zeros[:])
	binary.LittleEndian.PutUint32(code, word|fields.Encode(in, zeros[:]))
}

// emitPair appends the pair for the reference that has just been noted. Its second
// instruction writes d; the name of its label or symbol is what to returns.
func (e *emitter) emitPair(second Inst, d mach.Reg, to func() string) {
	base := d
	if d.Class() != mach.General {
		base = e.Far
	}
	if e.Listing != nil {
		work := e.describe(second, []mach.Reg{d, Zero})
		work.MicroOps++
		e.List(work, func() string { return e.formatPair(second, d, to()) })
	}
	e.Bytes = e.appendPair(e.Bytes, second, base, 0, d, base)
}

func (m machine) formatPair(second Inst, d mach.Reg, to string) string {
	f := m.Form(second)
	switch second.Operation() {
	case CallReg:
		return m.CallMacro + " " + to
	case AddImm:
		return f.Fields[:1].Format(m.AddressMacro, second, []mach.Reg{d}, to)
	}
	return f.Fields[:1].Format(f.Name, second, []mach.Reg{d}, to)
}

func (e *emitter) referToLabel(second Inst, d mach.Reg, to codegen.Label) {
	e.Refer(refOf(second), to, codegen.NoLabel)
	e.emitPair(second, d, to.String)
}

func (e *emitter) referToSymbol(second Inst, d mach.Reg, symbol ssa.Symbol) {
	e.Relocate(refOf(second), symbol)
	e.emitPair(second, d, func() string { return strconv.Quote(e.Listing.FuncName(symbol)) })
}

// branch appends a jump, or a branch that compares x and y.
func (e *emitter) branch(op Op, x, y mach.Reg, to codegen.Label) {
	if in, regs := op.Wide(), [...]mach.Reg{x, y}; e.Listing != nil {
		f := e.Form(in)
		e.List(e.describe(in, regs[:]), func() string { return f.Fields[:len(f.Fields)-1].Format(f.Name, in, regs[:], to.String()) })
	}
	e.AddBranch(BranchKind(op, x, y), to)
}

// BranchKind describes a jump, or a branch that compares x and y.
func BranchKind(op Op, x, y mach.Reg) codegen.BranchKind {
	return codegen.BranchKind(op)<<16 | codegen.BranchKind(x)<<8 | codegen.BranchKind(y)
}

func unpack(kind codegen.BranchKind) (op Op, x, y mach.Reg) {
	return Op(kind >> 16), mach.Reg(kind >> 8), mach.Reg(kind)
}

// BranchSize implements [codegen.Encoding].
func (t *target) BranchSize(kind codegen.BranchKind, distance int) int {
	op, x, y := unpack(kind)
	switch near := op.Wide().With(int64(distance)); {
	case t.emitter.fits(near):
		return t.emitter.sizeOf(near, x, y)
	case op == Jump:
		return pairSize
	}
	return fixed.Size + max(fixed.Size, t.BranchSize(BranchKind(Jump, Zero, Zero), distance-fixed.Size))
}

func (m machine) sizeOf(in Inst, x, y mach.Reg) int {
	if m.Compress != nil {
		if _, ok := m.Compress(in, codegen.RegList{x, y}); ok {
			return fixed.Size / 2
		}
	}
	return fixed.Size
}

// AppendBranch implements [codegen.Encoding].
func (t *target) AppendBranch(code []byte, kind codegen.BranchKind, size, distance int) []byte {
	m := t.emitter.machine
	switch op, x, y := unpack(kind); {
	case size < fixed.Size:
		return m.Append(code, op.Wide().With(int64(distance)), x, y)
	case size == fixed.Size:
		return m.AppendWord(code, op.Wide().With(int64(distance)), x, y)
	case op == Jump:
		return m.appendPair(code, JumpReg.Wide(), m.Far, distance, m.Far)
	default:
		code = m.AppendWord(code, op.opposite().Wide().With(int64(size)), x, y)
		return t.AppendBranch(code, BranchKind(Jump, Zero, Zero), size-fixed.Size, distance-fixed.Size)
	}
}

// AppendPadding implements [codegen.Encoding].
func (t *target) AppendPadding(code []byte, n int) []byte {
	if n%fixed.Size != 0 {
		code = t.emitter.Append(code, Padding.Wide())
	}
	for range n / fixed.Size {
		code = t.emitter.AppendWord(code, Padding.Wide())
	}
	return code
}
