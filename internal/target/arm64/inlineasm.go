package arm64

import (
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Emit Func.Texts[Imm], if it is not blank. So that branches across it reach, each statement counts as an instruction.
var assemblyText = pseudo("asm", func(e *emitter, in inst, _ registerList) {
	text := e.Func.Texts[in.Imm]
	e.Verbatim(text, instSize*(1+strings.Count(text, "\n")+strings.Count(text, ";")))
	e.forget()
})

func (s *selector) inlineAsm() {
	if slices.ContainsFunc(s.Func.CallSignature(s.Current()).Asm.Clobbers, func(name string) bool { return s.RegisterNamed(name) == link }) {
		s.Out.MakesCalls = true
	}
	s.InlineAsm(s, mach.Opcode(assemblyText))
}

// RegisterNamed implements [codegen.AsmSyntax].
func (*selector) RegisterNamed(name string) mach.Reg {
	if i := slices.Index([]string{"fp", "lr"}, name); i >= 0 {
		return framePointer + mach.Reg(i)
	}
	switch n, err := strconv.ParseUint(name[min(len(name), 1):], 10, 5); {
	case err != nil:
	case strings.ContainsAny(name[:1], "wxr"):
		return mach.Reg(n)
	case strings.ContainsAny(name[:1], "v"+laneLetters):
		return mach.FirstVector + mach.Reg(n)
	}
	return mach.NoReg
}

// Modifiers implements [codegen.AsmSyntax].
func (*selector) Modifiers() string { return "wxcna" + laneLetters }

// HasDialects implements [codegen.AsmSyntax]. Braces hold lists of registers.
func (*selector) HasDialects() bool { return false }

// FormatRegister implements [codegen.AsmSyntax]. A modifier is the letter by which to name the register.
func (*selector) FormatRegister(o *codegen.AsmOperand, modifier string) string {
	allowed := [...]string{mach.General: "xw", mach.Vector: "v" + laneLetters}[o.Reg.Class()]
	switch {
	case o.Kind == ssa.AsmMemory || modifier == "a":
		return "[x" + number(o.Reg) + "]"
	case modifier == "":
		return allowed[:1] + number(o.Reg)
	case strings.Contains(allowed, modifier):
		return modifier + number(o.Reg)
	}
	return ""
}

// FormatConstant implements [codegen.AsmSyntax].
func (*selector) FormatConstant(_ *codegen.AsmOperand, n int64, modifier string) string {
	if n == 0 && (modifier == "w" || modifier == "x") {
		return modifier + "zr"
	}
	return strconv.FormatInt(n, 10)
}
