package risc

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
)

// Form is how a CPU writes an operation of one size. The encoder and the listing both work from it.
type Form struct {
	Name  string
	Bits  uint32
	Needs abi.Features
	*Layout
}

// Field is an operand of a form.
type Field = fixed.Field[Inst]

// Layout is what forms of one family have in common.
type Layout struct {
	Fields fixed.Fields[Inst]
	// Imm may be any multiple of Step from Min to Max.
	Min, Max, Step int64
}

// Operands returns the layout of some fields, with no immediate.
func Operands(fields ...*Field) *Layout { return &Layout{Fields: fields, Step: 1} }

// Unsigned gives the layout an immediate of so many bits.
func (l *Layout) Unsigned(bits int) *Layout { return &Layout{l.Fields, 0, 1<<bits - 1, 1} }

// Signed gives the layout a signed immediate of so many bits, counted in steps.
func (l *Layout) Signed(bits int, step int64) *Layout {
	return &Layout{l.Fields, -step << (bits - 1), step<<(bits-1) - step, step}
}

// Holds reports whether a multiple of Step is in the range of the immediate.
func (l *Layout) Holds(imm int64) bool { return l.Min <= imm && imm <= l.Max }

// Register returns the field of a register whose number starts at a bit.
func Register(names *[32]string, bit int) *Field {
	return &Field{Place: 1 << bit, Format: func(_ Inst, r mach.Reg) string { return names[r.Number()] }}
}

// Text returns a field that is only written: its bits are among the form's own.
func Text(text string) *Field { return &Field{Format: func(Inst, mach.Reg) string { return text }} }

// Run is Width bits of an immediate, from bit From up, that lie in the instruction from bit To up.
type Run struct{ From, Width, To uint8 }

// Scatter returns the bits of an immediate in their places.
func Scatter(imm int64, runs []Run) (word uint32) {
	for _, run := range runs {
		word |= uint32(imm>>run.From) & (1<<run.Width - 1) << run.To
	}
	return word
}

// Immediate returns the field of Imm.
func Immediate(runs ...Run) *Field {
	return &Field{
		Encode: func(in Inst) uint32 { return Scatter(in.Imm, runs) },
		Format: func(in Inst, _ mach.Reg) string { return strconv.FormatInt(in.Imm, 10) },
	}
}

// Table has a CPU's forms, by operation and by the logarithm of the size.
type Table [NumOps][4]Form

// Form returns the form of an instruction, which has no layout if the CPU lacks it.
func (t *Table) Form(in Inst) *Form { return &t[in.Op][bits.TrailingZeros8(in.Size)] }

// Rows adds forms that need the same features to a table.
type Rows struct {
	Table *Table
	Needs abi.Features
}

// Sized adds the form of an operation for one size.
func (r Rows) Sized(op Op, size uint8, name string, bits uint32, layout *Layout) {
	*r.Table.Form(op.Sized(size)) = Form{name, bits, r.Needs, layout}
}

// Pair adds the forms for 4 and for 8 bytes.
func (r Rows) Pair(op Op, narrow string, narrowBits uint32, wide string, wideBits uint32, layout *Layout) {
	r.Sized(op, 4, narrow, narrowBits, layout)
	r.Sized(op, 8, wide, wideBits, layout)
}

// One adds a form that serves both those sizes.
func (r Rows) One(op Op, name string, bits uint32, layout *Layout) {
	r.Pair(op, name, bits, name, bits, layout)
}

// AppendWord appends an instruction in its 32-bit form.
func (isa *ISA) AppendWord(code []byte, in Inst, regs ...mach.Reg) []byte {
	f := isa.Form(in)
	return binary.LittleEndian.AppendUint32(code, f.Bits|f.Fields.Encode(in, regs))
}

// Append appends an instruction in its shortest form.
func (isa *ISA) Append(code []byte, in Inst, regs ...mach.Reg) []byte {
	if isa.Compress != nil {
		var list codegen.RegList
		copy(list[:], regs)
		if short, ok := isa.Compress(in, list); ok {
			return binary.LittleEndian.AppendUint16(code, short)
		}
	}
	return isa.AppendWord(code, in, regs...)
}

// Format returns an instruction's text.
func (isa *ISA) Format(in Inst, regs ...mach.Reg) string {
	f := isa.Form(in)
	return f.Fields.Format(f.Name, in, regs, "")
}
