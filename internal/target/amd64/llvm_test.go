package amd64_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/testenv"
)

const intelSyntax = ".intel_syntax noprefix\n"

// decoded is an instruction as LLVM reads it.
type decoded struct {
	offset int
	text   string
}

// disassemble assembles source, and returns the instructions in the result.
func disassemble(t *testing.T, source string) (insts []decoded) {
	t.Helper()
	object := testenv.Pipe(t, intelSyntax+source, "llvm-mc-19", "-triple=x86_64-linux", "-filetype=obj")
	dump := testenv.Pipe(t, object, "llvm-objdump-19", "-dz", "-Mintel", "--no-show-raw-insn", "--no-print-imm-hex", "-")
	for line := range strings.Lines(dump) {
		address, text, _ := strings.Cut(line, ":")
		if offset, err := strconv.ParseInt(strings.TrimSpace(address), 16, 0); err == nil {
			text, _, _ = strings.Cut(text, "#")
			insts = append(insts, decoded{int(offset), strings.Join(strings.Fields(text), " ")})
		}
	}
	return insts
}

func decode(t *testing.T, code []byte) []decoded {
	t.Helper()
	source := make([]byte, 0, 8*len(code))
	for i, b := range code {
		separator := ","
		if i%64 == 0 {
			separator = "\n.byte "
		}
		source = strconv.AppendUint(append(source, separator...), uint64(b), 10)
	}
	return disassemble(t, string(source)+"\n")
}

var symbolPattern = regexp.MustCompile(`\.L\d+|".*"`)

// standalone returns an instruction's text with one undefined symbol for every label and function.
func standalone(text string) string {
	if !strings.ContainsAny(text, `."`) {
		return text
	}
	return symbolPattern.ReplaceAllLiteralString(text, "elsewhere")
}

// canonical erases from disassembly what differs between encodings of the same
// instruction, and the distances to labels, which are checked on whole functions.
func canonical(text string) string {
	name, rest, _ := strings.Cut(text, " ")
	operands := strings.Split(rest, ", ")
	for i, operand := range operands {
		if size, _, isRelative := strings.Cut(operand, "[rip"); isRelative {
			operands[i] = size + "[rip]"
		} else if strings.HasPrefix(operand, "0x") {
			operands[i] = "target"
		}
	}
	switch name {
	case "movabs":
		name = "mov"
	case "rol", "ror", "shl", "shr", "sar":
		operands = append(operands, "1")[:2]
	case "xchg":
		if rest == "rax, rax" || rest == "ax, ax" {
			return canonical("nop")
		}
		if operands[0] > operands[1] {
			operands[0], operands[1] = operands[1], operands[0]
		}
	}
	return name + " " + strings.Join(operands, ", ")
}

// checkTextAgainstBytes has LLVM assemble the text of instructions, and compares its disassembly of that and of their bytes.
func checkTextAgainstBytes(t *testing.T, lines []codegen.Line) {
	t.Helper()
	var source strings.Builder
	var code []byte
	for _, line := range lines {
		// Left to itself, LLVM swaps commuting operands to get the two-byte VEX prefix.
		if line.Bytes[0] == 0xC4 {
			source.WriteString("{vex3} ")
		}
		fmt.Fprintln(&source, standalone(line.Text))
		code = append(code, line.Bytes...)
	}
	want, got := disassemble(t, source.String()), decode(t, code)
	offset, failures := 0, 0
	for i, line := range lines {
		if i >= len(got) || got[i].offset != offset {
			t.Fatalf("%s: % x is not one instruction", lines[i-1].Text, lines[i-1].Bytes)
		}
		if got[i].text != want[i].text && canonical(got[i].text) != canonical(want[i].text) {
			t.Errorf("%s: % x is %q, want %q", line.Text, line.Bytes, got[i].text, want[i].text)
			if failures++; failures == 30 {
				t.FailNow()
			}
		}
		offset += len(line.Bytes)
	}
	if len(got) != len(lines) || len(want) != len(lines) {
		t.Errorf("%d lines became %d instructions as text and %d as bytes", len(lines), len(want), len(got))
	}
	t.Logf("compared %d instructions", len(lines))
}
