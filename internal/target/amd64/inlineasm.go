package amd64

import (
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// The registers of inline assembly are chosen here, and are fixed ones to the
// allocator. That costs a move now and then, and any constraint is easy to meet.

// Emit Func.Texts[Imm], if it is not blank.
var assemblyText = pseudo("asm", func(e *emitter, in *mach.Inst) { e.Verbatim(e.Func.Texts[in.Imm]) })

// asmOperand is an operand of inline assembly, with its value and its register.
type asmOperand struct {
	ssa.AsmOperand
	t     ssa.Type
	value ssa.Value // unless it is an output
	reg   mach.Reg
}

func (s *selector) inlineAsm(signature *ssa.Signature, args []ssa.Value) {
	var operands []asmOperand
	results := signature.Results
	for _, described := range signature.Asm.Operands {
		o := asmOperand{AsmOperand: described, reg: mach.NoReg}
		if o.Kind.IsOutput() {
			o.t, results = results[0], results[1:]
		} else {
			o.value, o.t, args = args[0], s.Func.Type(args[0]), args[1:]
		}
		operands = append(operands, o)
	}
	clobbered := s.clobbers(signature.Asm.Clobbers)
	s.chooseRegisters(operands, clobbered)

	var list []mach.Operand
	outputs := 0
	for _, o := range operands {
		switch {
		case o.Kind.IsOutput():
			result := s.Temp(o.t)
			list = append(list, mach.Operand{VReg: result, Mode: mach.DefFixed, Loc: o.reg.Loc()})
			defer s.cleanOutput(outputs, o.t, result) // after the instruction
			outputs++
		case o.reg != mach.NoReg:
			list = append(list, mach.Operand{VReg: s.Copyable(o.value), Mode: mach.UseFixed, Loc: o.reg.Loc()})
		}
	}
	for r := range clobbered.All {
		list = append(list, mach.Operand{Mode: mach.Scratch, Loc: r.Loc()})
	}
	s.Emit(mach.Inst{Op: assemblyText, Imm: int64(len(s.Out.Texts))}, list...)
	s.Out.Texts = append(s.Out.Texts, s.expand(signature.Asm.Template, operands))
}

func (s *selector) cleanOutput(i int, t ssa.Type, result mach.VReg) {
	if t == ssa.I32 {
		result = s.ClearHigh(s.Selector, result)
	}
	s.SetResult(i, result)
}

// registerNamed returns the register that has a name at any size, or NoReg.
func registerNamed(name string) mach.Reg {
	for r := range mach.Reg(16) {
		if name == regName(mach.FirstVector+r, 16) || name == "ymm"+strconv.Itoa(int(r)) {
			return mach.FirstVector + r
		}
		if r <= rbx && name == highByteName(r) || slices.ContainsFunc([]uint8{1, 2, 4, 8}, func(size uint8) bool { return name == regName(r, size) }) {
			return r
		}
	}
	return mach.NoReg
}

func highByteName(r mach.Reg) string { return regName(r, 2)[:1] + "h" }

func (s *selector) clobbers(names []string) (set mach.RegSet) {
	for _, name := range names {
		set |= registerNamed(name).Set()
	}
	if set.Has(rbp) && s.Out.FramePointer {
		s.Fail("inline assembly clobbers the frame pointer")
	}
	return set & s.Out.Registers.Allocatable()
}

// chooseRegisters gives every operand a register of its own, unless it is tied or names one.
func (s *selector) chooseRegisters(operands []asmOperand, taken mach.RegSet) {
	for i := range operands {
		if o := &operands[i]; o.Register != "" {
			if o.reg = registerNamed(o.Register); !s.Out.Registers.Allocatable().Has(o.reg) {
				s.Fail("inline assembly cannot have an operand in %s", o.Register)
			}
			taken |= o.reg.Set()
		}
	}
	for i := range operands {
		o := &operands[i]
		if o.reg != mach.NoReg || o.Kind == ssa.AsmImmediate || o.Kind == ssa.AsmTied {
			continue
		}
		order := s.Out.Registers.Order[mach.ClassOf(o.t)]
		free := slices.IndexFunc(order, func(r mach.Reg) bool { return !taken.Has(r) })
		if free < 0 {
			s.Fail("inline assembly needs more registers than there are")
		}
		o.reg = order[max(free, 0)]
		taken |= o.reg.Set()
	}
	s.tieAndCheck(operands)
}

func (s *selector) tieAndCheck(operands []asmOperand) {
	var inputs, outputs mach.RegSet
	for i := range operands {
		o, used := &operands[i], &inputs
		if o.Kind == ssa.AsmTied {
			o.reg = operands[o.Output].reg
		} else if o.Kind.IsOutput() {
			used = &outputs
		}
		if used.Has(o.reg) || o.reg != mach.NoReg && o.reg.Class() != mach.ClassOf(o.t) {
			s.Fail("operand %d of inline assembly cannot be in its register", i)
		}
		*used |= o.reg.Set()
	}
}

// expand puts the operands into a template, in AT&T syntax.
func (s *selector) expand(template string, operands []asmOperand) string {
	var text strings.Builder
	for rest, inBraces := template, false; rest != ""; {
		c := rest[0]
		switch rest = rest[1:]; {
		case c == '{' || c == '}':
			inBraces = c == '{'
		case c == '|' && inBraces: // the other dialect
			_, rest, _ = strings.Cut(rest, "}")
			inBraces = false
		case c != '%':
			text.WriteByte(c)
		case rest != "" && strings.ContainsRune("%{|}", rune(rest[0])):
			text.WriteByte(rest[0])
			rest = rest[1:]
		case strings.HasPrefix(rest, "="):
			text.WriteString(codegen.UniqueNumber)
			rest = rest[1:]
		default:
			number := strings.TrimLeft(rest, "bhwkqxcnaPpz")
			modifier := rest[:len(rest)-len(number)]
			rest = strings.TrimLeft(number, "0123456789")
			i, err := strconv.Atoi(number[:len(number)-len(rest)])
			if err != nil || i >= len(operands) || len(modifier) > 1 {
				s.Fail("inline assembly has an unsupported %% sequence: %q", template)
				return ""
			}
			text.WriteString(s.formatAsmOperand(&operands[i], modifier))
		}
	}
	return text.String()
}

func (s *selector) formatAsmOperand(o *asmOperand, modifier string) string {
	size := o.Size
	if size == 0 {
		size = sizeOf(o.t)
	}
	if i := strings.Index("bwkq", modifier); i >= 0 && modifier != "" {
		size = 1 << i
	}
	switch {
	case modifier == "z" && size <= 8 && (o.Kind != ssa.AsmMemory || o.Size != 0):
		return string("bwlq"[log2(uint64(size))])
	case o.Kind == ssa.AsmImmediate:
		return s.formatAsmConstant(o, modifier)
	case o.reg == mach.NoReg: // which has been reported
	case o.Kind == ssa.AsmMemory || modifier == "a":
		return "(%" + regName(o.reg, 8) + ")"
	case modifier == "h" && o.reg <= rbx:
		return "%" + highByteName(o.reg)
	case modifier != "h" && modifier != "z" && (o.reg.Class() == mach.Vector || size <= 8 && size&(size-1) == 0):
		return "%" + regName(o.reg, size)
	}
	s.Fail("an operand of inline assembly cannot be written with %%%s", modifier)
	return ""
}

func (s *selector) formatAsmConstant(o *asmOperand, modifier string) string {
	bits, ok := s.Func.IntConst(o.value)
	if !ok {
		s.Fail("an immediate operand of inline assembly is not an integer constant")
		return ""
	}
	switch n := o.t.Signed(bits); modifier {
	case "n":
		return strconv.FormatInt(-n, 10)
	case "c", "a", "p", "P":
		return strconv.FormatInt(n, 10)
	default:
		return "$" + strconv.FormatInt(n, 10)
	}
}
