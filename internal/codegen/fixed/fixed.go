// Package fixed describes instructions that are one 32-bit word: constant bits,
// and a field for each operand. The same fields give a target its bytes and its
// listing, so the two cannot disagree. I is the target's type of instruction.
package fixed

import (
	"iter"
	"strings"

	"github.com/honejit/hone/internal/codegen/mach"
)

// Size is the bytes of an instruction.
const Size = 4

// Field is one operand of a form: how it is encoded, and how it is written.
type Field[I any] struct {
	// Place is set if the field takes the next register, whose number is multiplied by it.
	Place uint32
	// Encode, if set, returns the bits of whatever is not a register.
	Encode func(in I) uint32
	// Format writes the operand as the GNU and LLVM assemblers read it.
	Format func(in I, r mach.Reg) string
}

// Fields are the operands of a form, in the order in which they are written.
type Fields[I any] []*Field[I]

// With yields each field with its register, or with NoReg if it takes none.
func (fields Fields[I]) With(regs []mach.Reg) iter.Seq2[*Field[I], mach.Reg] {
	return func(yield func(*Field[I], mach.Reg) bool) {
		rest := regs
		for _, field := range fields {
			r := mach.NoReg
			if field.Place != 0 {
				r, rest = rest[0], rest[1:]
			}
			if !yield(field, r) {
				return
			}
		}
	}
}

// Encode returns the bits of an instruction's operands.
func (fields Fields[I]) Encode(in I, regs []mach.Reg) (word uint32) {
	for field, r := range fields.With(regs) {
		if word |= uint32(r.Number()) * field.Place; field.Encode != nil {
			word |= field.Encode(in)
		}
	}
	return word
}

// Format returns an instruction's text. Its label or symbol, if it has one, is to.
func (fields Fields[I]) Format(name string, in I, regs []mach.Reg, to string) string {
	var texts []string
	for field, r := range fields.With(regs) {
		texts = append(texts, field.Format(in, r))
	}
	if to != "" {
		texts = append(texts, to)
	}
	return strings.TrimSpace(name + " " + strings.Join(texts, ", "))
}

// FitsSigned reports whether n is a signed integer of so many bits.
func FitsSigned(n int64, bits uint8) bool { return n>>(bits-1) == n>>63 }
