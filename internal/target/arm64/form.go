package arm64

import (
	"encoding/binary"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
)

// form is one way to write an instruction. The encoder and the listing both work from it.
type form struct {
	name string
	bits uint32
	layout

	// reach, if set, is the bits of a distance in words. The label or symbol follows the fields.
	reach uint8
	// other is the opposite of a conditional branch; for a literal load or adr, the form that takes a base and an index.
	other opcode
	// effects has what merging must know: whether it writes no register, uses memory or the flags, or is a fence.
	effects codegen.Effects
	// expand, if set, makes this a pseudo-instruction, and emits the real ones.
	expand func(e *emitter, in inst, regs registerList)
}

type registerList = codegen.RegList

// layout is what forms of one family have in common.
type layout struct {
	sizes  *sizes
	fields fixed.Fields[inst]
}

// sizes says how an instruction's size is encoded.
type sizes struct {
	allowed uint8     // the sizes in bytes, each of which is one bit
	bits    [9]uint32 // by the logarithm of the size; the last serves an instruction that has none
}

func (s *sizes) of(fields ...*field) layout { return layout{s, fields} }

// only narrows the sizes that a layout allows.
func (l layout) only(allowed uint8) layout {
	return layout{&sizes{allowed, l.sizes.bits}, l.fields}
}

// forms is indexed by opcode. The first is [mach.Nop].
var forms = make([]form, 1, 448)

func addForm(f form) opcode {
	forms = append(forms, f)
	return opcode(len(forms) - 1)
}

// fences is the effect of an instruction that nothing may be moved past.
const fences codegen.Effects = 1 << 7

// having gives a form its effects.
func (op opcode) having(effects codegen.Effects) opcode {
	forms[op].effects = effects
	return op
}

func row(name string, bits uint32, l layout) opcode {
	return addForm(form{name: name, bits: bits, layout: l})
}

func encode(in inst, regs []mach.Reg) uint32 {
	f := in.form()
	return f.bits | f.sizes.bits[in.log2Size()] | f.fields.Encode(in, regs)
}

func appendInst(code []byte, in inst, regs ...mach.Reg) []byte {
	return binary.LittleEndian.AppendUint32(code, encode(in, regs))
}

// format returns an instruction's text. Its label or symbol, if it has one, is to.
func format(in inst, regs []mach.Reg, to string) string {
	text := in.form().fields.Format(in.form().name, in, regs, to)
	if address, hasNoOffset := strings.CutSuffix(text, ", #0]"); hasNoOffset {
		return address + "]"
	}
	return text
}
