package arm64

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
	"github.com/honejit/hone/internal/target/asmtest"
)

// LLVM is the assembler that encodings are checked against.
var LLVM = asmtest.Assembler{"-triple=aarch64-linux"}

// sampler returns an instruction with some of the values that a field can hold, the extremes among them.
type sampler func(in inst) []inst

func each[T any](values []T, set func(T) inst) []inst {
	all := make([]inst, len(values))
	for i, value := range values {
		all[i] = set(value)
	}
	return all
}

func between(low, high int64) []int64 { return []int64{low, (low + high) / 2, high} }

func counts(low, beyondWidth int64) sampler {
	return func(in inst) []inst { return each(between(low, in.width()+beyondWidth), in.with) }
}

func offsets(low, high int64) sampler {
	return func(in inst) []inst {
		return each(append(between(low, high), 0), func(n int64) inst { return in.with(n * int64(in.Size)) })
	}
}

func exactly(values ...int64) sampler { return func(in inst) []inst { return each(values, in.with) } }

func lanes(in inst) []int64 { return between(0, 16/int64(in.Size)-1) }

func modifiers(in inst, counts []int64, list ...modifier) (all []inst) {
	for _, m := range list {
		all = append(all, each(counts, func(n int64) inst { return in.by(m, n) })...)
	}
	return all
}

func bitRanges(in inst) []inst {
	return []inst{in.with(0).and(1), in.with(3).and(7), in.with(5).and(in.width() - 5), in.with(in.width() - 1).and(1)}
}

func conditions(in inst) (all []inst) {
	for cc := range armbase.NumConds {
		all = append(all, in.when(cc))
	}
	return all
}

func shiftedBy(step int64, values ...int64) sampler {
	return func(in inst) (all []inst) {
		for shift := int64(0); shift < in.width(); shift += step {
			all = append(all, each(values, in.and(shift).with)...)
		}
		return all
	}
}

// allMasks returns every logical immediate of a width, straight from its definition.
func allMasks(width int64) (masks []int64) {
	for element := int64(2); element <= width; element *= 2 {
		for ones := int64(1); ones < element; ones++ {
			var mask uint64
			for at := int64(0); at < 64; at += element {
				mask |= (1<<ones - 1) << at
			}
			for rotation := range int(element) {
				masks = append(masks, int64(bits.RotateLeft64(mask, rotation)>>(64-width)))
			}
		}
	}
	return masks
}

// allSmallFloats returns the bits of every float that fmov can make.
func allSmallFloats(t ssa.Type) (floats []int64) {
	for exponent := -3; exponent <= 4; exponent++ {
		for sixteenths := 16.0; sixteenths < 32; sixteenths++ {
			x := math.Ldexp(sixteenths/16, exponent)
			floats = append(floats, int64(codegen.FloatBits(t, x)), int64(codegen.FloatBits(t, -x)))
		}
	}
	return floats
}

var floatTypes = [...]ssa.Type{4: ssa.F32, 8: ssa.F64}

func smallFloats(in inst) []inst { return each(allSmallFloats(floatTypes[in.Size]), in.with) }

var samplers = map[*field]sampler{
	shiftedRm: func(in inst) []inst {
		if slices.Contains([]string{"add", "sub", "adds", "subs", "cmp", "cmn", "neg"}, in.form().name) {
			return modifiers(in, between(0, in.width()-1), lsl, lsr, asr)
		}
		return modifiers(in, between(1, in.width()-1), lsl, lsr, asr, ror)
	},
	extendedRm: func(in inst) []inst {
		all := modifiers(in, between(0, maxExtendedShift), uxtb, uxth, uxtw, sxtb, sxth, sxtw)
		if in.Size == 8 {
			all = append(all, modifiers(in, between(0, maxExtendedShift), uxtx)...)
		}
		return all
	},
	indexRm:       func(in inst) []inst { return modifiers(in, []int64{0, int64(in.log2Size())}, uxtw, uxtx, sxtw) },
	arithmeticImm: exactly(0, 1, 0xFFF, 0x1000, 0xFFF000),
	logicalImm:    func(in inst) []inst { return each(allMasks(in.width()), in.with) },
	halfwordImm:   shiftedBy(16, 0, 0x1234, 0xFFFF),
	laneByteImm:   shiftedBy(8, 1, 0x5A, 0xFF),
	floatImm:      smallFloats, laneFloatImm: smallFloats,
	fractionBits: exactly(1, 17, maxFractionBits),
	bitRange:     bitRanges, targetRange: bitRanges,
	leftCount: counts(0, -1), rightCount: counts(0, -1), rotateCount: counts(0, -1), bitNumber: counts(0, -1),
	laneLeftCount: counts(0, -1), laneRightCount: counts(1, 0),
	whenCond: conditions, unlessCond: conditions,
	otherFlags: func(in inst) []inst { return each([]int64{0, 15}, in.and) },
	smallImm:   exactly(0, 31), firstByte: exactly(0, 7, 15),
	scaledOffset: offsets(0, 4095), unscaledOffset: exactly(-256, -1, 0, 255),
	offsetBefore: exactly(-256, 1, 255), offsetAfter: exactly(-256, 1, 255),
	pairOffset: offsets(-64, 63), pairBefore: offsets(-64, 63), pairAfter: offsets(-64, 63),
	laneRd:       func(in inst) []inst { return each(lanes(in), in.with) },
	laneRn:       func(in inst) []inst { return each(lanes(in), in.with) },
	secondLaneRn: func(in inst) []inst { return each(lanes(in), in.and) },
}

// samples returns a form in each of its sizes, with every combination of the samples of its fields.
func samples(t *testing.T, op opcode) (all []inst) {
	f := &forms[op]
	if f.sizes.allowed == 0 {
		all = append(all, op.plain())
	}
	for size := uint8(1); size <= 16; size *= 2 {
		if f.sizes.allowed&size != 0 {
			all = append(all, inst{Op: mach.Opcode(op), Size: size})
		}
	}
	for _, field := range f.fields {
		if field.Encode == nil {
			continue
		}
		if samplers[field] == nil {
			t.Fatalf("%s has a field without samples", f.name)
		}
		var varied []inst
		for _, in := range all {
			varied = append(varied, samplers[field](in)...)
		}
		all = varied
	}
	return all
}

// registerSamples set every bit of every field, and try register 31 in each place.
var registerSamples = []registerList{{1, 2, 4, 8}, {30, 29, 27, 23}, {31, 5, 6, 7}, {9, 31, 10, 11}, {12, 13, 31, 14}, {15, 16, 17, 31}}

func TestEveryFormIsEncodedAsListed(t *testing.T) {
	var lines []codegen.Line
	for op := opcode(1); int(op) < len(forms); op++ {
		f := &forms[op]
		if f.expand != nil {
			continue
		}
		for i, in := range samples(t, op) {
			tried := registerSamples
			if slices.Contains(f.fields, logicalImm) { // there are thousands
				tried = tried[i%len(tried):][:1]
			}
			for _, regs := range tried {
				lines = append(lines, linesOf(in, regs)...)
			}
		}
	}
	LLVM.Check(t, lines)
}

// linesOf returns an instruction as a line, or as several if it has a distance.
func linesOf(in inst, regs registerList) (lines []codegen.Line) {
	reach := in.form().reach
	if reach == 0 {
		return []codegen.Line{{Text: format(in, regs[:], ""), Bytes: appendInst(nil, in, regs[:]...)}}
	}
	limit := instSize << (reach - 1)
	for _, distance := range []int{-limit, -instSize, 2 * instSize, limit - instSize} {
		lines = append(lines, codegen.Line{Text: format(in, regs[:], fmt.Sprint("#", distance)), Bytes: appendNear(nil, in, regs[0], distance)})
	}
	return lines
}

func TestOnlyEncodableImmediatesFit(t *testing.T) {
	for _, typ := range []ssa.Type{ssa.I32, ssa.I64} {
		checkFits(t, typ, allMasks(int64(typ.Bits())), func(n uint64) bool { return fitsLogical(n, typ) })
	}
	for _, typ := range []ssa.Type{ssa.F32, ssa.F64} {
		checkFits(t, typ, allSmallFloats(typ), func(n uint64) bool {
			_, ok := armbase.SmallFloat(n, uint8(typ.Size()))
			return ok
		})
	}
}

// checkFits tries the values that should fit, and all that are one bit away from them.
func checkFits(t *testing.T, typ ssa.Type, valid []int64, fits func(uint64) bool) {
	slices.Sort(valid)
	for _, near := range append([]int64{0, int64(typ.Mask())}, valid...) {
		for bit := range typ.Bits() + 1 {
			n := (uint64(near) ^ 1<<bit) & typ.Mask()
			if _, want := slices.BinarySearch(valid, int64(n)); fits(n) != want {
				t.Fatalf("%v %#x fits: %t", typ, n, !want)
			}
		}
	}
}

func TestFarReferencesGrow(t *testing.T) {
	const (
		backward = "adr x16, #0; movz w17, #0xfff8; movk w17, #0xf7ff, lsl #16; add x16, x16, w17, sxtw; br x16"
		forward  = "adr x16, #0; movz w17, #0; movk w17, #0x10, lsl #16; "
	)
	var encoding target
	var lines []codegen.Line
	for _, c := range []struct {
		in       inst
		distance int
		text     string
	}{
		{tbz.of(ssa.I64).with(40), 1<<15 - 4, "tbz x3, #40, #32764"},
		{tbz.of(ssa.I64).with(40), 1 << 15, "tbnz x3, #40, #8; b #32764"},
		{cbnz.of(ssa.I32), -1 << 20, "cbnz w3, #-0x100000"},
		{cbnz.of(ssa.I32), -1<<20 - 4, "cbz w3, #8; b #-0x100008"},
		{branchOn[hi].plain(), -1<<27 - 4, "b.ls #24; " + backward},
		{jump.plain(), -1<<27 - 8, backward},
		{adr.of(ssa.I64), 1 << 20, forward + "add x3, x16, w17, sxtw"},
		{literalLoads[16].of(ssa.V128), 1 << 20, forward + "ldr q3, [x16, w17, sxtw]"},
	} {
		kind := pack(c.in, 3)
		lines = append(lines, codegen.Line{Text: c.text, Bytes: encoding.AppendBranch(nil, kind, encoding.BranchSize(kind, c.distance), c.distance)})
	}
	LLVM.Check(t, lines)
}

func TestCallsReach128MiB(t *testing.T) {
	for distance, want := range map[int]bool{1<<27 - 4: true, 1 << 27: false, -1 << 27: true, -1<<27 - 4: false} {
		if got := new(target).Patch(make([]byte, instSize), RefCall, distance); got != want {
			t.Errorf("a call reaches %#x: %t", distance, got)
		}
	}
}

func TestFarCallsGoThroughVeneers(t *testing.T) {
	var encoding target
	functions := []codegen.Code{
		{Bytes: make([]byte, instSize), Align: 16, Relocs: []codegen.Reloc{{Symbol: 2, Kind: RefCall}}},
		{Bytes: make([]byte, 1<<27), Align: 16}, {Align: 16},
	}
	if err := codegen.AddVeneers(functions, &encoding); err != nil {
		t.Fatal(err)
	}
	code, left := functions[0].Bytes, functions[0].Relocs
	if len(left) != 1 || left[0].Symbol != 2 || !encoding.Patch(code[left[0].Offset:], left[0].Kind, 1<<27+28) {
		t.Fatalf("the references are %v", left)
	}
	LLVM.Check(t, []codegen.Line{{Text: "bl #4; adr x16, #0; movz w17, #28; movk w17, #0x800, lsl #16; add x16, x16, w17, sxtw; br x16", Bytes: code}})
}
