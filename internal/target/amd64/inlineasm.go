package amd64

import (
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Emit Func.Texts[Imm], if it is not blank.
var assemblyText = pseudo("asm", func(e *emitter, in *mach.Inst) { e.Verbatim(e.Func.Texts[in.Imm], 1) })

// RegisterNamed implements [codegen.AsmSyntax].
func (*selector) RegisterNamed(name string) mach.Reg {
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

// Modifiers implements [codegen.AsmSyntax].
func (*selector) Modifiers() string { return "bhwkqxcnaPpz" }

// HasDialects implements [codegen.AsmSyntax]. The first is AT&T's.
func (*selector) HasDialects() bool { return true }

// FormatRegister implements [codegen.AsmSyntax].
func (*selector) FormatRegister(o *codegen.AsmOperand, modifier string) string {
	size := o.Size
	if size == 0 {
		size = sizeOf(o.Type)
	}
	if i := strings.Index("bwkq", modifier); i >= 0 && modifier != "" {
		size = 1 << i
	}
	switch {
	case modifier == "z" && size <= 8 && (o.Kind != ssa.AsmMemory || o.Size != 0):
		return sizeSuffix(size)
	case o.Kind == ssa.AsmMemory || modifier == "a":
		return "(%" + regName(o.Reg, 8) + ")"
	case modifier == "h" && o.Reg <= rbx:
		return "%" + highByteName(o.Reg)
	case modifier != "h" && modifier != "z" && (o.Reg.Class() == mach.Vector || size <= 8 && size&(size-1) == 0):
		return "%" + regName(o.Reg, size)
	}
	return ""
}

func sizeSuffix(size uint8) string { return string("bwlq"[log2(uint64(size))]) }

// FormatConstant implements [codegen.AsmSyntax].
func (*selector) FormatConstant(o *codegen.AsmOperand, n int64, modifier string) string {
	switch modifier {
	case "z":
		return sizeSuffix(sizeOf(o.Type))
	case "p", "P":
		return strconv.FormatInt(n, 10)
	}
	return "$" + strconv.FormatInt(n, 10)
}
