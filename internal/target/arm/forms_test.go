package arm

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
	"github.com/honejit/hone/internal/target/asmtest"
)

// LLVM knows only what the back end may use.
var LLVM = asmtest.Assembler{"-triple=armv7a-linux-gnueabihf", "-mattr=+vfp3d16,-neon,+hwdiv-arm"}

// sample is the part of an instruction that a field may read.
type sample struct {
	imm   int64
	shift armbase.Shift
	count int32
}

func immediates(values ...int64) (all []sample) {
	for _, n := range values {
		all = append(all, sample{imm: n})
	}
	return all
}

func floats(t ssa.Type) (all []sample) {
	for _, x := range []float64{0.125, -0.2421875, 1, 1.9375, -2.125, 21, 31} {
		all = append(all, sample{imm: int64(codegen.FloatBits(t, x))})
	}
	return all
}

var shifts = []sample{{}, {0, armbase.LSL, 31}, {0, armbase.LSR, 1}, {0, armbase.ASR, 21}, {0, armbase.ROR, 10}}

// samples has some of the values that each field can hold, the extremes among them.
var samples = map[*field][]sample{
	shiftedRm: shifts, scaledRm: shifts, countRs: shifts[1:],
	operandImm:  immediates(0, 1, 0xFF, 0x100, 0x3FC, 0x7F0000, 0x80000000, 0xFF000000, 0xF000000F, 0xC000003F),
	halfwordImm: immediates(0, 0x1234, 0xFFFF),
	singleImm:   floats(ssa.F32), doubleImm: floats(ssa.F64),
	bitRange:    {{0, 0, 1}, {0, 0, 32}, {5, 0, 27}, {31, 0, 1}},
	longOffset:  immediates(-4095, -1, 0, 1, 4095),
	shortOffset: immediates(-255, -1, 0, 18, 255),
	floatOffset: immediates(-1020, -4, 0, 4, 1020),
	registerSet: immediates(0x4010, 0x43F0, 0x0BFF),
}

// registerSamples set every bit of every field.
var registerSamples = []codegen.RegList{{1, 2, 4, 8}, {14, 12, 11, 7}, {0, 5, 9, 6}, {7, 11, 14, 0}}

// instances returns a form with every sample of its fields, of which at most one has any.
func instances(t *testing.T, op opcode) []inst {
	for _, field := range forms[op].fields {
		if field.Encode == nil {
			continue
		}
		var all []inst
		for _, s := range samples[field] {
			all = append(all, inst{Op: mach.Opcode(op), Imm: s.imm, Scale: uint8(s.shift), Disp: s.count})
		}
		if all == nil {
			t.Fatalf("%s has a field without samples", forms[op].name)
		}
		return all
	}
	return []inst{op.plain()}
}

func TestEveryFormIsEncodedAsListed(t *testing.T) {
	var lines []codegen.Line
	for op := opcode(1); int(op) < len(forms); op++ {
		if forms[op].expand != nil || op == jump || op == bl { // the next test has those two
			continue
		}
		for _, in := range instances(t, op) {
			for i, regs := range registerSamples {
				if i > 0 {
					in = in.when(armbase.Cond(len(lines) % int(armbase.NumConds)))
				}
				lines = append(lines, codegen.Line{Text: in.text(regs[:], ""), Bytes: in.appendTo(nil, regs[:]...)})
			}
		}
	}
	LLVM.Check(t, lines)
}

func TestReferencesGrow(t *testing.T) {
	const reach = 1 << 25
	var encoding target
	branch, load, address := jump.plain().when(armbase.HI), loads[ssa.F64].offset.plain(), add.imm.plain()
	lines := []codegen.Line{{Text: "bl .+4096", Bytes: appendNear(nil, bl.plain(), 4096)}}
	for _, c := range []struct {
		in       inst
		distance int
		text     string
	}{
		{jump.plain(), 0, "b ."},
		{branch, reach + 4, fmt.Sprint("bhi .+", reach+4)},
		{branch, 8 - reach, fmt.Sprint("bhi .-", reach-8)},
		{branch, reach + 8, "movwhi r12, #0xfff8; movthi r12, #0x1ff; addhi pc, pc, r12"},
		{jump.plain(), 4 - reach, "movw r12, #0xfff4; movt r12, #0xfdff; add pc, pc, r12"},
		{load, 1028, "vldr d3, [pc, #1020]"},
		{load, 1032, "add r12, pc, #1024; vldr d3, [r12]"},
		{address, 0x40004, "add r12, pc, #0x3fc00; add r3, r12, #1020"},
		{load, 0x40008, "movw r12, #0xfff8; movt r12, #3; add r12, pc, r12; vldr d3, [r12]"},
	} {
		kind := pack(c.in, 3)
		lines = append(lines, codegen.Line{Text: c.text, Bytes: encoding.AppendBranch(nil, kind, encoding.BranchSize(kind, c.distance), c.distance)})
	}
	LLVM.Check(t, lines)
}

func TestOnlyRotatedBytesFit(t *testing.T) {
	var valid []uint32
	for n := range uint32(16 << 8) {
		valid = append(valid, bits.RotateLeft32(n&0xFF, -2*int(n>>8)))
	}
	slices.Sort(valid)
	for _, near := range valid {
		for bit := range 33 {
			n := near ^ 1<<bit
			if _, want := slices.BinarySearch(valid, n); fitsOperand(n) != want {
				t.Fatalf("%#x fits: %t", n, !want)
			}
		}
	}
}

func TestFarCallsShareVeneers(t *testing.T) {
	var encoding target
	caller := codegen.Code{Bytes: make([]byte, 3*fixed.Size), Align: 16}
	for i, callee := range []ssa.Symbol{2, 0, 2} {
		caller.Relocs = append(caller.Relocs, codegen.Reloc{Offset: uint32(i * fixed.Size), Symbol: callee, Kind: refCall})
	}
	functions := []codegen.Code{caller, {Bytes: make([]byte, 1<<25), Align: 16}, {Align: 16}}
	if err := codegen.AddVeneers(functions, &encoding); err != nil {
		t.Fatal(err)
	}
	got := functions[0]
	if want := []codegen.Reloc{caller.Relocs[1], {Offset: 12, Symbol: 2, Kind: refFar}}; !slices.Equal(got.Relocs, want) {
		t.Fatalf("the references are %v, want %v", got.Relocs, want)
	}
	encoding.Patch(got.Bytes[4:], refCall, -4)
	encoding.Patch(got.Bytes[12:], refFar, 0x2000110)
	LLVM.Check(t, []codegen.Line{{Text: "bl .+12; bl .-4; bl .+4; movw r12, #0x100; movt r12, #0x200; add pc, pc, r12", Bytes: got.Bytes}})
}
