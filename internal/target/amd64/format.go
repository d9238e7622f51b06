package amd64

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
)

func (a *assembler) list(op mach.Opcode, size uint8, args []arg) {
	a.List(describe(op, args), func() string { return a.format(&forms[op], size, args) })
}

// listTransfer lists a call or a jump that leads to a symbol.
func (a *assembler) listTransfer(op mach.Opcode, to arg) {
	a.List(describe(op, nil), func() string { return forms[op].name + " " + a.formatTarget(to) })
}

func (a *assembler) listJump(cc cond, to codegen.Label) {
	a.List(describeJump(cc), func() string { return "j" + condNames[cc] + " " + to.String() })
}

// format returns an instruction in Intel syntax, as the GNU and LLVM assemblers read it.
func (a *assembler) format(f *form, size uint8, args []arg) string {
	name, vex := f.name, a.usesVEX(f)
	if f.traits&vector != 0 && vex {
		name = "v" + name
	}
	var texts []string
	for i, operand := range args {
		if kind := f.operands[i]; kind != kH || vex {
			texts = append(texts, a.formatOperand(kind, size, operand))
		}
	}
	return strings.TrimSpace(name + " " + strings.Join(texts, ", "))
}

var sizeNames = [...]string{1: "byte ptr ", 2: "word ptr ", 4: "dword ptr ", 8: "qword ptr ", 16: "xmmword ptr ", 32: "ymmword ptr "}

func (a *assembler) formatOperand(kind operandKind, size uint8, operand arg) string {
	switch operand.kind {
	case immArg:
		return formatNumber(operand.value)
	case memArg:
		return sizeNames[kind.memorySize(size)] + formatAddress(operand)
	}
	if operand.kind >= labelArg {
		return sizeNames[kind.memorySize(size)] + "[rip + " + a.formatTarget(operand) + "]"
	}
	switch kind {
	case kEb, kEw, kEd:
		size = kind.memorySize(size)
	case kRb, kRw:
		size = 4
	case kVx, kWx, kWq, kWd, kWw, kWb:
		size = xmmSize
	case kCL:
		size = 1
	}
	return regName(operand.reg, size)
}

func formatNumber(n int64) string {
	if -4096 < n && n < 4096 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%#x", n)
}

func formatAddress(m arg) string {
	var terms []string
	if m.reg != mach.NoReg {
		terms = append(terms, regName(m.reg, 8))
	}
	if m.index != mach.NoReg {
		index := regName(m.index, 8)
		if m.scale != 0 || m.reg == mach.NoReg { // or else it would read as a base
			index += "*" + strconv.Itoa(1<<m.scale)
		}
		terms = append(terms, index)
	}
	if m.value != 0 || terms == nil {
		terms = append(terms, formatNumber(m.value))
	}
	return "[" + strings.Replace(strings.Join(terms, " + "), "+ -", "- ", 1) + "]"
}

func (a *assembler) formatTarget(to arg) string {
	if to.kind >= symbolArg {
		return a.formatSymbol(to)
	}
	return codegen.Label(to.value).String()
}

func regName(r mach.Reg, size uint8) string {
	number := strconv.Itoa(int(r.Number()))
	if size == ymmSize {
		return "ymm" + number
	}
	if r.Class() == mach.Vector {
		return "xmm" + number
	}
	if r >= r8 {
		return "r" + number + [...]string{1: "b", 2: "w", 4: "d", 8: ""}[size]
	}
	name := [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[r]
	if size == 1 {
		return strings.TrimSuffix(name, "x") + "l"
	}
	return [...]string{2: "", 4: "e", 8: "r"}[size] + name
}
