package risc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/asmtest"
	"github.com/honejit/hone/internal/target/asmtest/listed"
	"github.com/honejit/hone/internal/target/loong64"
	"github.com/honejit/hone/internal/target/risc"
	"github.com/honejit/hone/internal/target/riscv64"
)

// cpu is a platform, and an assembler that knows no more instructions than it has.
type cpu struct {
	abi.Platform
	new  func(abi.Platform) codegen.Target
	llvm asmtest.Assembler
}

func riscv(features abi.Features, extensions string) cpu {
	platform := abi.Platform{Arch: abi.RISCV64, Features: features, Portable: true}
	return cpu{platform, riscv64.New, asmtest.Assembler{"-triple=riscv64", "-mattr=+m,+d" + extensions}}
}

var (
	rv64gc = riscv(0, ",+c")
	rva22  = riscv(abi.Zba|abi.Zbb, ",+c,+zba,+zbb")
	// uncompressed shows the 32-bit form of every instruction.
	uncompressed = riscv(abi.Zba|abi.Zbb, ",+zba,+zbb")
	la64         = cpu{abi.Platform{Arch: abi.Loong64, Portable: true}, loong64.New, asmtest.Assembler{"-triple=loongarch64", "-mattr=+d"}}
)

func (c cpu) isa() *risc.ISA { return risc.ISAOf(c.new(c.Platform)) }

// registerSamples set every bit of every field, and have the patterns that compressed instructions look for.
var registerSamples = []codegen.RegList{
	{1, 4, 16}, {30, 29, 27}, {31, 5, 6}, {7, 31, 17}, {18, 19, 31}, {8, 8, 15}, {15, 9, 15}, {12, 10, 11}, {28, 28, 7}, {16, 7, 16},
	{2, 2, 9}, {13, 2, 9}, {21, 2, 9}, {14, 0, 9}, {14, 9, 0}, {9, 9, 0}, {0, 2, 9}, {0, 10, 9},
}

// immediates returns the extremes of a layout, and each power of two with its neighbours.
func immediates(l *risc.Layout) []int64 {
	all := []int64{0, l.Min, l.Max}
	for n := l.Step; n <= l.Max; n *= 2 {
		all = append(all, n, n-l.Step, -n, -n-l.Step)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(n int64) bool { return !l.Holds(n) })
}

func everyForm(isa *risc.ISA, encode func([]byte, risc.Inst, ...mach.Reg) []byte) (lines []codegen.Line) {
	for op := range risc.NumOps {
		for size := uint8(1); size <= 8; size *= 2 {
			layout := isa.Form(op.Sized(size)).Layout
			if layout == nil {
				continue
			}
			for _, imm := range immediates(layout) {
				in := op.Sized(size).With(imm)
				in.Disp = int32(64-imm+1) / 2 // the length of a bit field
				for _, regs := range registerSamples {
					if regs[0] != risc.Zero || op >= risc.Store && op <= risc.Jump { // nothing writes zero
						lines = append(lines, codegen.Line{Text: isa.Format(in, regs[:]...), Bytes: encode(nil, in, regs[:]...)})
					}
				}
			}
		}
	}
	return lines
}

func TestEveryFormIsEncodedAsListed(t *testing.T) {
	uncompressed.llvm.Check(t, everyForm(uncompressed.isa(), uncompressed.isa().AppendWord))
	for _, c := range []cpu{rva22, la64} {
		c.llvm.Check(t, everyForm(c.isa(), c.isa().Append))
	}
}

// TestFunctionsAreEncodedAsListed also shows that no code uses a feature that its platform lacks.
func TestFunctionsAreEncodedAsListed(t *testing.T) {
	for _, c := range []cpu{rv64gc, rva22, riscv(abi.Zba, ",+c,+zba"), riscv(abi.Zbb, ",+c,+zbb"), la64} {
		c.llvm.Check(t, listed.Random(t, c.Platform, 16))
	}
}

func TestFarBranchesGrow(t *testing.T) {
	less, jump := risc.BranchKind(risc.BranchLess, 10, 11), risc.BranchKind(risc.Jump, 0, 0)
	for _, c := range []struct {
		cpu
		kind     codegen.BranchKind
		distance int
		text     string
	}{
		{rv64gc, risc.BranchKind(risc.BranchEqual, 10, 0), 254, "c.beqz a0, 254"},
		{rv64gc, jump, -2048, "c.j -2048"},
		{uncompressed, risc.BranchKind(risc.BranchEqual, 10, 0), 256, "beqz a0, 256"},
		{uncompressed, less, -4096, "blt a0, a1, -4096"},
		{uncompressed, less, 4096, "bge a0, a1, 8; j 4092"},
		{uncompressed, less, -1 << 20, "bge a0, a1, 12; auipc t6, 0xfff00; jr -4(t6)"},
		{uncompressed, jump, 1<<20 + 2048, "auipc t6, 0x101; jr -2048(t6)"},
		{la64, less, -1 << 17, "blt $a6, $a7, -131072"},
		{la64, less, 1 << 17, "bge $a6, $a7, 8; b 131068"},
		{la64, risc.BranchKind(risc.BranchFlag, 0, 0), 1 << 22, "bceqz $fcc0, 8; b 4194300"},
		{la64, less, -1 << 27, "bge $a6, $a7, 12; pcaddu12i $t8, -32768; jirl $zero, $t8, -4"},
	} {
		target := c.new(c.Platform)
		c.llvm.Check(t, []codegen.Line{{Text: c.text, Bytes: target.AppendBranch(nil, c.kind, target.BranchSize(c.kind, c.distance), c.distance)}})
	}
}

func TestCallsReach2GiB(t *testing.T) {
	const farthest = 1<<31 - 2052
	for _, c := range []struct {
		cpu
		text string
	}{{uncompressed, "auipc ra, 0x7ffff; jalr 2044(ra)"}, {la64, "pcaddu12i $ra, 0x7ffff; jirl $ra, $ra, 2044"}} {
		target, isa, kind := c.new(c.Platform), c.isa(), codegen.RefKind(risc.CallReg)
		code := isa.AppendWord(isa.AppendWord(nil, risc.AddUpperPC.Wide(), risc.Link), risc.CallReg.Wide(), risc.Link)
		if target.Patch(code, kind, farthest+4) || !target.Patch(code, kind, max(-1<<31-4, math.MinInt)) || !target.Patch(code, kind, farthest) {
			t.Errorf("a call on %s has the wrong reach", c.Arch)
		}
		c.llvm.Check(t, []codegen.Line{{Text: c.text, Bytes: code}})
	}
}
