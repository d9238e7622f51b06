package arm

import (
	"slices"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/ssa"
)

// alu is an operation in each form of its last operand: an immediate, or a register that is shifted by a constant or by another.
type alu struct{ imm, shifted, byReg opcode }

func aluForms(name string, bits uint32, c *class, others ...*field) alu {
	with := func(last ...*field) []*field { return slices.Concat(others, last) }
	return alu{row(name, bits|1<<25, c, with(operandImm)...), row(name, bits, c, with(shiftedRm)...), row(name, bits|1<<4, c, with(rm, countRs)...)}
}

var (
	and, bic = aluForms("and", 0x0000000, simple, rd, rn), aluForms("bic", 0x1C00000, simple, rd, rn)
	eor, orr = aluForms("eor", 0x0200000, simple, rd, rn), aluForms("orr", 0x1800000, simple, rd, rn)
	mov, mvn = aluForms("mov", 0x1A00000, simple, rd), aluForms("mvn", 0x1E00000, simple, rd)
	sub, rsb = aluForms("sub", 0x0400000, simple, rd, rn), aluForms("rsb", 0x0600000, simple, rd, rn)
	add      = aluForms("add", 0x0800000, simple, rd, rn)

	subs, rsbs = aluForms("subs", 0x0500000, flagging, rd, rn), aluForms("rsbs", 0x0700000, flagging, rd, rn)
	adds, orrs = aluForms("adds", 0x0900000, flagging, rd, rn), aluForms("orrs", 0x1900000, flagging, rd, rn)
	sbc, rsc   = aluForms("sbc", 0x0C00000, carrying, rd, rn), aluForms("rsc", 0x0E00000, carrying, rd, rn)
	adc        = aluForms("adc", 0x0A00000, carrying, rd, rn)
	sbcs, rscs = aluForms("sbcs", 0x0D00000, chaining, rd, rn), aluForms("rscs", 0x0F00000, chaining, rd, rn)
	tst, teq   = aluForms("tst", 0x1100000, comparing, rn), aluForms("teq", 0x1300000, comparing, rn)
	cmp, cmn   = aluForms("cmp", 0x1500000, comparing, rn), aluForms("cmn", 0x1700000, comparing, rn)

	movw = row("movw", 0x3000000, simple, rd, halfwordImm)
	movt = row("movt", 0x3400000, updating, rd, halfwordImm)
	clz  = row("clz", 0x16F0F10, simple, rd, rm)
	rbit = row("rbit", 0x6FF0F30, simple, rd, rm)
	rev  = row("rev", 0x6BF0F30, simple, rd, rm)
	sxtb = row("sxtb", 0x6AF0070, simple, rd, rm)
	sxth = row("sxth", 0x6BF0070, simple, rd, rm)
	ubfx = row("ubfx", 0x7E00050, simple, rd, rm, bitRange)

	mul   = row("mul", 0x0000090, multiplying, rn, rm, rs)
	mla   = row("mla", 0x0200090, multiplying, rn, rm, rs, rd)
	mls   = row("mls", 0x0600090, multiplying, rn, rm, rs, rd)
	smmul = row("smmul", 0x750F010, multiplying, rn, rm, rs)
	umull = row("umull", 0x0800090, widening, rd, rn, rm, rs)
	sdiv  = row("sdiv", 0x710F010, dividing, rn, rm, rs)
	udiv  = row("udiv", 0x730F010, dividing, rn, rm, rs)

	// The distance of the first two is no field: see appendNear.
	jump = row("b", 0xA000000, branching)
	bl   = row("bl", 0xB000000, branching)
	bx   = row("bx", 0x12FFF10, branching, rm)
	blx  = row("blx", 0x12FFF30, branching, rm)
	nop  = row("nop", 0x320F000, simple)

	push, pushOne = row("push", 0x92D0000, storing, registerSet), row("push", 0x52D0004, storing, soleRegister)
	pop, popOne   = row("pop", 0x8BD0000, loading, registerSet), row("pop", 0x49D0004, loading, soleRegister)
)

// access is a load or store in each of its addressing modes.
type access struct {
	offset   opcode
	reach    int64  // the largest offset, all of whose bits an offset may have
	indexed  opcode // 0 if there is no such mode
	scales   bool   // the index can be shifted
	anywhere opcode // the pseudo-instruction that has a base, an offset and perhaps an index
}

func (a *access) complete(name string) *access {
	a.anywhere = pseudo(name, func(e *emitter, in inst, regs codegen.RegList) { e.accessAnywhere(a, in, regs) })
	return a
}

func wordAccess(name string, bits uint32, c *class) *access {
	a := access{offset: row(name, bits, c, rd, baseRn, longOffset), reach: 0xFFF, scales: true}
	a.indexed = row(name, bits|1<<25|upward, c, rd, baseRn, scaledRm)
	return a.complete(name)
}

func halfAccess(name string, bits uint32, c *class) *access {
	a := access{offset: row(name, bits|1<<22, c, rd, baseRn, shortOffset), reach: 0xFF}
	a.indexed = row(name, bits|upward, c, rd, baseRn, indexRm)
	return a.complete(name)
}

// floatAccess makes an access that faults unless its address is a multiple of 4.
func floatAccess(name string, bits uint32, c *class, data *field) *access {
	return (&access{offset: row(name, bits, c, data, baseRn, floatOffset), reach: 0x3FC}).complete(name)
}

// The accesses, by the type in memory.
var (
	loads = [...]*access{
		ssa.I8: wordAccess("ldrb", 0x5500000, loading), ssa.I16: halfAccess("ldrh", 0x11000B0, loading), ssa.I32: wordAccess("ldr", 0x5100000, loading),
		ssa.F32: floatAccess("vldr", 0xD100A00, loading, singles.d), ssa.F64: floatAccess("vldr", 0xD100B00, loading, doubles.d),
	}
	signedLoads = [...]*access{ssa.I8: halfAccess("ldrsb", 0x11000D0, loading), ssa.I16: halfAccess("ldrsh", 0x11000F0, loading)}
	stores      = [...]*access{
		ssa.I8: wordAccess("strb", 0x5400000, storing), ssa.I16: halfAccess("strh", 0x10000B0, storing), ssa.I32: wordAccess("str", 0x5000000, storing),
		ssa.F32: floatAccess("vstr", 0xD000A00, storing, singles.d), ssa.F64: floatAccess("vstr", 0xD000B00, storing, doubles.d),
	}
)

// floatOp is an operation in single and in double precision.
type floatOp [2]opcode

func (op floatOp) of(t ssa.Type) inst { return op[t-ssa.F32].plain() }

// floatForms makes both precisions of an operation. Its name has no type yet, or has a star for it.
func floatForms(name string, bits uint32, c *class, fields func(floatFields) []*field) floatOp {
	typed := func(t string) string {
		if !strings.Contains(name, "*") {
			return name + "." + t
		}
		return strings.Replace(name, "*", t, 1)
	}
	return floatOp{row(typed("f32"), bits, c, fields(singles)...), row(typed("f64"), bits|1<<8, c, fields(doubles)...)}
}

func floatBinary(f floatFields) []*field { return []*field{f.d, f.n, f.m} }
func floatUnary(f floatFields) []*field  { return []*field{f.d, f.m} }
func withZero(f floatFields) []*field    { return []*field{f.d, literally("#0")} }
func fromInteger(f floatFields) []*field { return []*field{f.d, singles.m} }
func toInteger(f floatFields) []*field   { return []*field{singles.d, f.m} }

var (
	vadd, vsub = floatForms("vadd", 0xE300A00, floating, floatBinary), floatForms("vsub", 0xE300A40, floating, floatBinary)
	vmul, vdiv = floatForms("vmul", 0xE200A00, floating, floatBinary), floatForms("vdiv", 0xE800A00, floatDividing, floatBinary)
	vmov, vabs = floatForms("vmov", 0xEB00A40, floatMoving, floatUnary), floatForms("vabs", 0xEB00AC0, floatMoving, floatUnary)
	vneg       = floatForms("vneg", 0xEB10A40, floatMoving, floatUnary)
	vsqrt      = floatForms("vsqrt", 0xEB10AC0, floatDividing, floatUnary)
	vmovImm    = floatOp{row("vmov.f32", 0xEB00A00, floatMoving, singles.d, singleImm), row("vmov.f64", 0xEB00B00, floatMoving, doubles.d, doubleImm)}

	vcmp     = floatForms("vcmp", 0xEB40A40, floatComparing, floatUnary)
	vcmpZero = floatForms("vcmp", 0xEB50A40, floatComparing, withZero)
	vmrs     = row("vmrs", 0xEF1FA10, chaining, literally("APSR_nzcv"), literally("fpscr"))

	// An integer that is converted lies in a single register. Conversions to one saturate, and give 0 for NaN.
	fromSigned   = floatForms("vcvt.*.s32", 0xEB80AC0, floating, fromInteger)
	fromUnsigned = floatForms("vcvt.*.u32", 0xEB80A40, floating, fromInteger)
	toSigned     = floatForms("vcvt.s32", 0xEBD0AC0, floating, toInteger)
	toUnsigned   = floatForms("vcvt.u32", 0xEBC0AC0, floating, toInteger)
	promote      = row("vcvt.f64.f32", 0xEB70AC0, floating, doubles.d, singles.m)
	demote       = row("vcvt.f32.f64", 0xEB70BC0, floating, singles.d, doubles.m)

	toSingle   = row("vmov", 0xE000A10, floatMoving, singles.n, rd)
	fromSingle = row("vmov", 0xE100A10, floatMoving, rd, singles.n)
	fromHigh   = row("vmov", 0xE100A90, floatMoving, rd, register(placeN, highName))
	toDouble   = row("vmov", 0xC400B10, floatMoving, doubles.m, rd, rn)
	fromDouble = row("vmov", 0xC500B10, parting, rd, rn, doubles.m)
)
