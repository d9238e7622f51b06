package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/target/armbase"
)

// The instructions on general registers, and the branches.

var (
	unsized = &sizes{}
	wOrX    = &sizes{4 | 8, [9]uint32{3: 1 << 31}}
	// Bit fields, and moves to and from floats, say twice that they are wide.
	wOrXTwice = &sizes{4 | 8, [9]uint32{3: 1<<31 | 1<<22}}
	// The size is in the form's own bits, or in a field.
	anySize = &sizes{allowed: 1 | 2 | 4 | 8}

	gpD, gpN, gpM, gpA = gp.at(rd), gp.at(rn), gp.at(rm), gp.at(ra)

	twoRegs   = wOrX.of(gpD, gpN)
	threeRegs = wOrX.of(gpD, gpN, gpM)
	choice    = wOrX.of(gpD, gpN, gpM, whenCond)
	halfword  = wOrX.of(gpD, halfwordImm)
	extending = wOrXTwice.of(gpD, gp32.at(rn))
	longMul   = unsized.of(gp64.at(rd), gp32.at(rn), gp32.at(rm))
)

// compares is the effects of an instruction that only sets the flags.
const compares = codegen.Inspects | codegen.SetsFlags

// alu is an operation's forms, by what its last operand is. Those it lacks are zero.
type alu struct{ imm, shifted, extended opcode }

// arithmetic adds the forms of an addition or subtraction. One that sets the flags cannot write SP.
func arithmetic(name string, bits uint32, effects codegen.Effects) alu {
	first, firstOrSP := []*field{gpD, gpN}, []*field{gpOrSP.at(rd), gpOrSP.at(rn)}
	if effects&codegen.SetsFlags != 0 {
		firstOrSP[0] = gpD
	}
	if effects == compares {
		first, firstOrSP = first[1:], firstOrSP[1:]
	}
	return alu{
		row(name, bits|0x11000000, wOrX.of(append(firstOrSP, arithmeticImm)...)).having(effects),
		row(name, bits|0x0B000000, wOrX.of(append(first, shiftedRm)...)).having(effects),
		row(name, bits|0x0B200000, wOrX.of(append(firstOrSP, extendedRm)...)).having(effects),
	}
}

// bitwise is a logical operation, and its twin that complements the last operand.
type bitwise struct{ direct, complementing alu }

func logical(name, complementing string, bits uint32) bitwise {
	shifted := wOrX.of(gpD, gpN, shiftedRm)
	return bitwise{
		alu{imm: row(name, bits|0x12000000, wOrX.of(gpOrSP.at(rd), gpN, logicalImm)), shifted: row(name, bits|0x0A000000, shifted)},
		alu{shifted: row(complementing, bits|0x0A200000, shifted)},
	}
}

// shift is the forms of a shift by a constant and by a register.
type shift struct{ byImm, byReg opcode }

func shiftForms(name string, byImm uint32, source, count *field, byReg uint32) shift {
	return shift{row(name, byImm, wOrXTwice.of(gpD, source, count)), row(name, byReg, threeRegs)}
}

// fieldMove is the forms that take some bits down to bit 0, and up from there.
type fieldMove struct{ down, up opcode }

func fieldForms(down, up string, bits uint32) fieldMove {
	return fieldMove{row(down, bits, wOrXTwice.of(gpD, gpN, bitRange)), row(up, bits, wOrXTwice.of(gpD, gpN, targetRange))}
}

// multiplier is a multiplication alone, and with its product added to or taken from a last register.
type multiplier struct{ mul, add, sub opcode }

func multiplierForms(mul, add, sub string, bits uint32, l layout, last *field) multiplier {
	four := layout{l.sizes, append(l.fields[:3:3], last)}
	return multiplier{row(mul, bits|0x7C00, l), row(add, bits, four), row(sub, bits|0x8000, four)}
}

var (
	add, sub   = arithmetic("add", 0, 0), arithmetic("sub", 0x40000000, 0)
	adds, subs = arithmetic("adds", 0x20000000, codegen.SetsFlags), arithmetic("subs", 0x60000000, codegen.SetsFlags)
	cmn, cmp   = arithmetic("cmn", 0x2000001F, compares), arithmetic("cmp", 0x6000001F, compares)
	and        = logical("and", "bic", 0)
	orr        = logical("orr", "orn", 0x20000000)
	eor        = logical("eor", "eon", 0x40000000)
	tst        = alu{imm: row("tst", 0x7200001F, wOrX.of(gpN, logicalImm)).having(compares), shifted: row("tst", 0x6A00001F, wOrX.of(gpN, shiftedRm)).having(compares)}
	neg        = row("neg", 0x4B0003E0, wOrX.of(gpD, shiftedRm))
	mvn        = row("mvn", 0x2A2003E0, wOrX.of(gpD, shiftedRm))

	mov       = row("mov", 0x2A0003E0, wOrX.of(gpD, gpM))
	movFromSP = row("mov", 0x910003E0, unsized.of(base.at(rd), fixedText("sp")))
	movn      = row("movn", 0x12800000, halfword)
	movz      = row("movz", 0x52800000, halfword)
	movk      = row("movk", 0x72800000, halfword)

	shifts = [...]shift{
		lsl: shiftForms("lsl", 0x53000000, gpN, leftCount, 0x1AC02000),
		lsr: shiftForms("lsr", 0x53000000, gpN, rightCount, 0x1AC02400),
		asr: shiftForms("asr", 0x13000000, gpN, rightCount, 0x1AC02800),
		ror: shiftForms("ror", 0x13800000, gp.at(rnm), rotateCount, 0x1AC02C00),
	}
	unsignedField = fieldForms("ubfx", "ubfiz", 0x53000000)
	signedField   = fieldForms("sbfx", "sbfiz", 0x13000000)
	insertedField = fieldForms("bfxil", "bfi", 0x33000000)
	extr          = row("extr", 0x13800000, wOrXTwice.of(gpD, gpN, gpM, rotateCount))
	signExtends   = [...]opcode{
		1: row("sxtb", 0x13001C00, extending),
		2: row("sxth", 0x13003C00, extending),
		4: row("sxtw", 0x13007C00, extending.only(8)),
	}

	plainMul    = multiplierForms("mul", "madd", "msub", 0x1B000000, threeRegs, gpA)
	signedMul   = multiplierForms("smull", "smaddl", "smsubl", 0x9B200000, longMul, gp64.at(ra))
	unsignedMul = multiplierForms("umull", "umaddl", "umsubl", 0x9BA00000, longMul, gp64.at(ra))
	smulh       = row("smulh", 0x9B407C00, threeRegs.only(8))
	umulh       = row("umulh", 0x9BC07C00, threeRegs.only(8))
	adc         = row("adc", 0x1A000000, threeRegs)
	sbc         = row("sbc", 0x5A000000, threeRegs)
	udiv        = row("udiv", 0x1AC00800, threeRegs)
	sdiv        = row("sdiv", 0x1AC00C00, threeRegs)
	rbit        = row("rbit", 0x5AC00000, twoRegs)
	clz         = row("clz", 0x5AC01000, twoRegs)
	rev         = row("rev", 0x5AC00800, (&sizes{4 | 8, [9]uint32{3: 1<<31 | 1<<10}}).of(gpD, gpN))

	csel  = row("csel", 0x1A800000, choice)
	csinc = row("csinc", 0x1A800400, choice)
	csinv = row("csinv", 0x5A800000, choice)
	csneg = row("csneg", 0x5A800400, choice)
	cset  = row("cset", 0x1A9F07E0, wOrX.of(gpD, unlessCond))
	csetm = row("csetm", 0x5A9F03E0, wOrX.of(gpD, unlessCond))

	ccmp    = row("ccmp", 0x7A400000, wOrX.of(gpN, gpM, otherFlags, whenCond)).having(compares | codegen.TestsFlags)
	ccmpImm = row("ccmp", 0x7A400800, wOrX.of(gpN, smallImm, otherFlags, whenCond)).having(compares | codegen.TestsFlags)
)

// relative adds a form that holds a distance.
func relative(name string, bits uint32, l layout, reach uint8, other opcode) opcode {
	return addForm(form{name: name, bits: bits, layout: l, reach: reach, other: other})
}

// opposites adds two branches, of which one is taken when the other is not.
func opposites(name, otherName string, bits, otherBits uint32, l layout, reach uint8) (first, second opcode) {
	first = relative(name, bits, l, reach, opcode(len(forms)+1))
	return first, relative(otherName, otherBits, l, reach, first)
}

func flagBranches() (all [armbase.NumConds]opcode) {
	for cc := eq; cc < armbase.NumConds; cc += 2 {
		bits := 0x54000000 | uint32(cc)
		all[cc], all[cc+1] = opposites("b."+cc.String(), "b."+cc.Negated().String(), bits, bits+1, unsized.of(), 19)
	}
	return all
}

func literalLoad(bits uint32, size uint8) opcode {
	return relative("ldr", bits, anySize.of(scalar.at(rd)).only(size), 19, vectorLoads[size].indexed)
}

const jumpReach = 26

var (
	jump      = relative("b", 0x14000000, unsized.of(), jumpReach, 0)
	bl        = relative("bl", 0x94000000, unsized.of(), jumpReach, 0)
	branchOn  = flagBranches()
	cbz, cbnz = opposites("cbz", "cbnz", 0x34000000, 0x35000000, wOrX.of(gpD), 19)
	tbz, tbnz = opposites("tbz", "tbnz", 0x36000000, 0x37000000, anySize.of(gpD, bitNumber).only(4|8), 14)

	adr          = relative("adr", 0x10000000, anySize.of(gpD).only(8), 19, add.extended)
	literalWord  = relative("ldr", 0x58000000, anySize.of(gpD).only(8), 19, loads[8].indexed)
	literalLoads = [...]opcode{4: literalLoad(0x1C000000, 4), 8: literalLoad(0x5C000000, 8), 16: literalLoad(0x9C000000, 16)}

	br  = row("br", 0xD61F0000, unsized.of(gp64.at(rn)))
	blr = row("blr", 0xD63F0000, unsized.of(gp64.at(rn))).having(fences)
	ret = row("ret", 0xD65F03C0, unsized.of())
	nop = row("nop", 0xD503201F, unsized.of())

	adrp              = row("adrp", 0x90000000, unsized.of(gp64.at(rd), fixedText("#0")))
	brk               = row("brk", 0xD4207D00, unsized.of(fixedText("#1000")))
	readThreadPointer = row("mrs", 0xD53BD040, unsized.of(gp64.at(rd), fixedText("tpidr_el0")))
)
