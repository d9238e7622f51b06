package arm

import (
	"encoding/binary"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/armbase"
)

// form is one way to write an instruction. The encoder and the listing both work from it.
type form struct {
	name   string // the condition goes in front of its first dot
	bits   uint32 // without the condition
	class  *class
	fields fixed.Fields[inst]

	// expand, if set, makes this a pseudo-instruction, and emits the real ones.
	expand func(e *emitter, in inst, regs codegen.RegList)
}

// opcode is an index into forms.
type opcode mach.Opcode

// forms is indexed by opcode. The first is [mach.Nop].
var forms = make([]form, 1, 160)

func row(name string, bits uint32, c *class, fields ...*field) opcode {
	forms = append(forms, form{name: name, bits: bits, class: c, fields: fields})
	return opcode(len(forms) - 1)
}

// inst is an instruction without its registers, which go beside it in the order
// of its form: virtual ones during selection, and physical ones afterwards.
//
// Imm is the immediate or the offset. Scale is the shift of the last register, and Disp
// is its count or the width of a bit field. Any instruction runs only if Cond holds, if it [mach.ReadsFlags].
type inst mach.Inst

func (op opcode) plain() inst         { return op.with(0) }
func (op opcode) with(imm int64) inst { return inst{Op: mach.Opcode(op), Imm: imm} }

func (in inst) when(cc armbase.Cond) inst {
	in.Cond, in.Traits = uint8(cc), in.Traits|mach.ReadsFlags
	return in
}

// by shifts the last register. A count of zero leaves it alone, whatever the shift.
func (in inst) by(shift armbase.Shift, count int64) inst {
	if count != 0 {
		in.Scale, in.Disp = uint8(shift), int32(count)
	}
	return in
}

// inPlace says that the register which the instruction writes is also its first source, and is given once.
func (in inst) inPlace() inst {
	in.Origin = 1
	return in
}

// always is the condition field of an instruction that has no condition.
const always = armbase.NumConds

func (in inst) condition() armbase.Cond {
	if in.Traits&mach.ReadsFlags == 0 {
		return always
	}
	return armbase.Cond(in.Cond)
}

func (in inst) encode(regs []mach.Reg) uint32 {
	f := &forms[in.Op]
	return uint32(in.condition())<<28 | f.bits | f.fields.Encode(in, regs)
}

func (in inst) appendTo(code []byte, regs ...mach.Reg) []byte {
	return binary.LittleEndian.AppendUint32(code, in.encode(regs))
}

// text returns an instruction as an assembler reads it. Its label or symbol, if it has one, is to.
func (in inst) text(regs []mach.Reg, to string) string {
	f := &forms[in.Op]
	name, types, hasTypes := strings.Cut(f.name, ".")
	operands := f.fields.Format("", in, regs, to)
	if shift := armbase.Shift(in.Scale).String(); name == "mov" && strings.Contains(operands, shift) {
		name, operands = shift, strings.Replace(operands, shift+" ", "", 1)
	}
	if cc := in.condition(); cc != always {
		name += cc.String()
	}
	if hasTypes {
		name += "." + types
	}
	return strings.TrimSpace(name + " " + strings.Replace(operands, ", #0]", "]", 1))
}
