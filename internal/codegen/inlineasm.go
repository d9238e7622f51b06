package codegen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// The registers of inline assembly are chosen here, and are fixed ones to the
// allocator. That costs a move now and then, and any constraint is easy to meet.

// AsmSyntax is how a target's inline assembly is written.
type AsmSyntax interface {
	// RegisterNamed returns the register that has a name at any size, or NoReg.
	RegisterNamed(name string) mach.Reg
	// Modifiers returns the letters that may stand between a % and an operand's number.
	Modifiers() string
	// HasDialects reports whether a template may have {alternatives|for other assemblers}.
	HasDialects() bool
	// FormatRegister and FormatConstant write an operand, or return "" if the modifier does not suit it.
	FormatRegister(o *AsmOperand, modifier string) string
	FormatConstant(o *AsmOperand, n int64, modifier string) string
}

// AsmOperand is an operand of inline assembly, with its value and its register.
type AsmOperand struct {
	ssa.AsmOperand
	Type  ssa.Type
	Value ssa.Value // unless it is an output
	Reg   mach.Reg  // NoReg for an immediate
}

// InlineAsm selects the current root, which is inline assembly, as an instruction whose Imm is an index into Out.Texts.
func (s *Selector) InlineAsm(syntax AsmSyntax, op mach.Opcode) {
	(&asmSelector{s, syntax}).selectAs(op, s.Func.CallSignature(s.root), s.Func.Args(s.root))
}

type asmSelector struct {
	*Selector
	syntax AsmSyntax
}

func (s *asmSelector) selectAs(op mach.Opcode, signature *ssa.Signature, args []ssa.Value) {
	var operands []AsmOperand
	results := signature.Results
	for _, described := range signature.Asm.Operands {
		o := AsmOperand{AsmOperand: described, Reg: mach.NoReg}
		if o.Kind.IsOutput() {
			o.Type, results = results[0], results[1:]
		} else {
			o.Value, o.Type, args = args[0], s.Func.Type(args[0]), args[1:]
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
			result := s.Temp(o.Type)
			list = append(list, mach.Operand{VReg: result, Mode: mach.DefFixed, Loc: o.Reg.Loc()})
			defer s.cleanOutput(outputs, o.Type, result) // after the instruction
			outputs++
		case o.Reg != mach.NoReg:
			list = append(list, mach.Operand{VReg: s.Copyable(o.Value), Mode: mach.UseFixed, Loc: o.Reg.Loc()})
		}
	}
	for r := range clobbered.All {
		list = append(list, mach.Operand{Mode: mach.Scratch, Loc: r.Loc()})
	}
	s.Emit(mach.Inst{Op: op, Imm: int64(len(s.Out.Texts))}, list...)
	s.Out.Texts = append(s.Out.Texts, s.expand(signature.Asm.Template, operands))
}

func (s *asmSelector) cleanOutput(i int, t ssa.Type, result mach.VReg) {
	if t == ssa.I32 {
		result = s.c.ClearHigh(s.Selector, result)
	}
	s.SetResult(i, result)
}

// clobbers returns the registers named that the allocator must know of.
func (s *asmSelector) clobbers(names []string) (set mach.RegSet) {
	for _, name := range names {
		set |= s.syntax.RegisterNamed(name).Set()
	}
	allocatable := s.Out.Registers.Allocatable()
	if set&s.c.CRegisters(false).Allocatable()&^allocatable != 0 {
		s.Fail("inline assembly clobbers the frame pointer")
	}
	return set & allocatable
}

// chooseRegisters gives every operand a register of its own, unless it is tied or names one.
func (s *asmSelector) chooseRegisters(operands []AsmOperand, taken mach.RegSet) {
	for i := range operands {
		if o := &operands[i]; o.Register != "" {
			if o.Reg = s.syntax.RegisterNamed(o.Register); !s.Out.Registers.Allocatable().Has(o.Reg) {
				s.Fail("inline assembly cannot have an operand in %s", o.Register)
			}
			taken |= o.Reg.Set()
		}
	}
	for i := range operands {
		o := &operands[i]
		if o.Reg != mach.NoReg || o.Kind == ssa.AsmImmediate || o.Kind == ssa.AsmTied {
			continue
		}
		order := s.Out.Registers.Order[mach.ClassOf(o.Type)]
		free := slices.IndexFunc(order, func(r mach.Reg) bool { return !taken.Has(r) })
		if free < 0 {
			s.Fail("inline assembly needs more registers than there are")
		}
		o.Reg = order[max(free, 0)]
		taken |= o.Reg.Set()
	}
	s.tieAndCheck(operands)
}

func (s *asmSelector) tieAndCheck(operands []AsmOperand) {
	var inputs, outputs mach.RegSet
	for i := range operands {
		o, used := &operands[i], &inputs
		if o.Kind == ssa.AsmTied {
			o.Reg = operands[o.Output].Reg
		} else if o.Kind.IsOutput() {
			used = &outputs
		}
		if used.Has(o.Reg) || o.Reg != mach.NoReg && o.Reg.Class() != mach.ClassOf(o.Type) {
			s.Fail("operand %d of inline assembly cannot be in its register", i)
		}
		*used |= o.Reg.Set()
	}
}

// expand puts the operands into a template.
func (s *asmSelector) expand(template string, operands []AsmOperand) string {
	var text strings.Builder
	for rest, inBraces := template, false; rest != ""; {
		c := rest[0]
		switch rest = rest[1:]; {
		case (c == '{' || c == '}') && s.syntax.HasDialects():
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
			text.WriteString(UniqueNumber)
			rest = rest[1:]
		default:
			number := strings.TrimLeft(rest, s.syntax.Modifiers())
			modifier := rest[:len(rest)-len(number)]
			rest = strings.TrimLeft(number, "0123456789")
			i, err := strconv.Atoi(number[:len(number)-len(rest)])
			if err != nil || i >= len(operands) || len(modifier) > 1 {
				s.Fail("inline assembly has an unsupported %% sequence: %q", template)
				return ""
			}
			text.WriteString(s.format(&operands[i], modifier))
		}
	}
	return text.String()
}

func (s *asmSelector) format(o *AsmOperand, modifier string) (text string) {
	switch n, isConstant := s.SignedConst(o.Value); {
	case o.Kind != ssa.AsmImmediate:
		if o.Reg != mach.NoReg { // or else that has been reported
			text = s.syntax.FormatRegister(o, modifier)
		}
	case !isConstant:
		s.Fail("an immediate operand of inline assembly is not an integer constant")
	case modifier == "n":
		text = strconv.FormatInt(-n, 10)
	case modifier == "c" || modifier == "a":
		text = strconv.FormatInt(n, 10)
	default:
		text = s.syntax.FormatConstant(o, n, modifier)
	}
	if text == "" {
		s.Fail("an operand of inline assembly cannot be written with %%%s", modifier)
	}
	return text
}
