package amd64

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// What a form's operand kinds do not say.
var (
	onlySize = map[mach.Opcode]uint8{
		cdq: 4, cqo: 8, movsxd: 8, movd: 4, movq: 8, movdOut: 4, movqOut: 8,
		pinsrd: 4, pinsrq: 8, pextrd: 4, pextrq: 8, pmovmskb: 4, movmskps: 4, movmskpd: 4,
		vinserti128: ymmSize, vextracti128: ymmSize, vperm2i128: ymmSize, vpermq: ymmSize,
	}
	onlyMemory   = []mach.Opcode{xchgMemory, movss, movssStore, movsd, movsdStore}
	onlyRegister = []mach.Opcode{pmovmskb, movmskps, movmskpd}
)

// SampleForms encodes and lists every form at every size, with many choices of operands.
func SampleForms(avx bool) []codegen.Line {
	listing := &codegen.Listing{FuncName: func(ssa.Symbol) string { return "a function" }}
	a := assembler{Emitter: &codegen.Emitter{Listing: listing}, avx: avx}
	for i := 1; i < len(forms); i++ {
		op, f := mach.Opcode(i), &forms[i]
		if f.expand != nil || op == branch {
			continue
		}
		for _, size := range sizesOf(op, avx) {
			for _, args := range sampleOperands(op, size) {
				if h := slices.Index(f.operands[:], kH); h >= 0 && !a.usesVEX(f) {
					args[h] = args[1-h]
				}
				a.Bytes = nil
				a.emit(op, size, args...)
				listing.Lines[len(listing.Lines)-1].Bytes = a.Bytes
			}
		}
	}
	return listing.Lines
}

func sizesOf(op mach.Opcode, avx bool) []uint8 {
	f := &forms[op]
	isSized := func(k operandKind) bool { return k == kG || k == kB || k == kO || k == kE }
	switch {
	case onlySize[op] != 0:
		return []uint8{onlySize[op]}
	case avx && hasWideForm(op):
		return []uint8{0, ymmSize}
	case !slices.ContainsFunc(f.operands[:], isSized):
		return []uint8{0}
	case f.traits&always64 != 0:
		return []uint8{8}
	case f.traits&hasByte != 0:
		return []uint8{1, 2, 4, 8}
	}
	return []uint8{4, 8}
}

// The forms whose 256-bit twins read a narrower register. Those that double it are never given memory.
var (
	doubling  = []mach.Opcode{cvtps2pd, fromInt.pd, pmovsxbw, pmovsxwd, pmovsxdq, pmovzxbw, pmovzxwd, pmovzxdq}
	spreading = append([]mach.Opcode{vpbroadcastb, vpbroadcastw, vpbroadcastd, vpbroadcastq}, doubling...)
)

func hasWideForm(op mach.Opcode) bool {
	return forms[op].rm() == kW || forms[op].rm() == kWx || slices.Contains(spreading, op)
}

// sampleOperands gives each operand all its choices, while the others stay at their first and at their last.
func sampleOperands(op mach.Opcode, size uint8) [][]arg {
	var choices [][]arg
	var first, last []arg
	for i, kind := range forms[op].operands {
		if kind != none {
			c := choicesFor(op, kind, size)
			choices, first, last = append(choices, c), append(first, c[min(i, len(c)-1)]), append(last, c[len(c)-1])
		}
	}
	samples := [][]arg{first}
	for i := range choices {
		for _, choice := range choices[i] {
			for _, others := range [][]arg{first, last} {
				samples = append(samples, slices.Replace(slices.Clone(others), i, i+1, choice))
			}
		}
	}
	return samples
}

func choicesFor(op mach.Opcode, kind operandKind, size uint8) []arg {
	first := rax
	if kind == kV || kind == kVx || kind == kH || kW <= kind && kind <= kWb {
		first = mach.FirstVector
	}
	var regs []arg
	for r := range mach.Reg(16) {
		regs = append(regs, reg(first+r))
	}
	switch {
	case kind == kCL:
		return []arg{reg(rcx)}
	case kind.isImm():
		return immediates(kind, size)
	case !kind.isRM() || slices.Contains(onlyRegister, op) || forms[op].operands[0] == kH || size == ymmSize && slices.Contains(doubling, op):
		return regs
	case kind == kM || slices.Contains(onlyMemory, op):
		return addresses(op == lea)
	}
	return append(regs, addresses(op == mov || op == movups)...)
}

// immediates returns the values at the edges of each encoding's range.
func immediates(kind operandKind, size uint8) (args []arg) {
	low, high := int64(math.MinInt32), int64(math.MaxInt32)
	switch {
	case kind == kIb:
		low, high = 0, math.MaxUint8
	case kind == kIv && size == 8:
		low, high = math.MinInt64, math.MaxInt64
	case kind == kIs && size < 8: // the selector gives these signed
		low, high = -1<<(8*size-1), 1<<(8*size-1)-1
	case size < 8:
		low, high = -1<<(8*size-1), 1<<(8*size)-1
	}
	for _, bits := range []int{0, 7, 8, 12, 15, 16, 31, 32, 63} {
		edge := int64(1) << bits
		for _, value := range []int64{-edge - 1, -edge, edge - 1, edge} {
			if low <= value && value <= high {
				args = append(args, imm(value))
			}
		}
	}
	return args
}

// addresses returns every shape of address, and if asked every combination of their parts.
func addresses(exhaustive bool) []arg {
	args := []arg{atLabel(1), {kind: symbolArg}}
	disps := []int64{0, 1, -128, 127, 128, -129, math.MinInt32, math.MaxInt32}
	for _, base := range []mach.Reg{mach.NoReg, rax, rsp, rbp, r8, r12, r13} {
		for _, index := range []mach.Reg{mach.NoReg, rbp, r12, r13} {
			for n := range 4 * len(disps) {
				address := arg{kind: memArg, reg: base, index: index, scale: uint8(n % 4), value: disps[n/4]}
				if index == mach.NoReg {
					address.scale = 0
				}
				if exhaustive || n == len(args)*13%(4*len(disps)) {
					args = append(args, address)
					if !exhaustive {
						break
					}
				}
			}
		}
	}
	return args
}
