package amd64

import "github.com/honejit/hone/internal/codegen/mach"

// form is one way to write an instruction. The encoder and the listing both work from it.
type form struct {
	name     string
	code     code
	operands operands
	traits   formTraits
	// expand, if set, makes this a pseudo-instruction, and emits the real ones.
	expand func(e *emitter, in *mach.Inst)
}

// code is an opcode byte with its map, its mandatory prefix, and the digit that
// stands in ModRM.reg if no operand does.
type code uint16

const (
	map0F code = (iota + 1) << 8
	map0F38
	map0F3A
)

const (
	p66 code = (iota + 1) << 10
	pF3
	pF2
)

func digit(n code) code { return n << 12 }

func (c code) opcodeMap() byte { return byte(c >> 8 & 3) }
func (c code) prefix() byte    { return byte(c >> 10 & 3) }
func (c code) digit() uint8    { return uint8(c >> 12) }

// operands lists an instruction's operands in Intel's order.
type operands [4]operandKind

// operandKind says where an operand is encoded and how wide it is, much as the
// opcode maps of Intel's manual do. "Sized" means of the instruction's operand size.
type operandKind uint8

const (
	none operandKind = iota
	kG               // sized general register in ModRM.reg
	kV               // vector register in ModRM.reg
	kVx              // the same, but of 16 bytes even in a 256-bit instruction
	kB               // sized general register in VEX.vvvv
	kH               // vector register in VEX.vvvv; without VEX it is the same as the other register
	kO               // sized general register in the opcode byte
	kCL              // cl, which is implied

	kE  // sized general register or memory, in ModRM.rm
	kEb // the same, of 1, 2 and 4 bytes
	kEw
	kEd
	kRb // 32-bit register, or memory of 1 and 2 bytes
	kRw
	kM  // an address
	kW  // vector register, or memory, as wide as the instruction
	kWx // 128-bit register, or memory of 16, 8, 4, 2 and 1 bytes
	kWq
	kWd
	kWw
	kWb

	kIb // 8-bit immediate
	kIz // sized immediate, of at most 32 bits
	kIs // the same, or 8 bits that are sign-extended, under the opcode plus 2
	kIv // sized immediate, of up to 64 bits
)

// The operand size of a vector instruction is ymmSize if it has 256 bits.
const xmmSize, ymmSize = 16, 32

var memorySizes = [...]uint8{kEb: 1, kEw: 2, kEd: 4, kRb: 1, kRw: 2, kM: 0, kWx: 16, kWq: 8, kWd: 4, kWw: 2, kWb: 1}

func (k operandKind) isRM() bool  { return kE <= k && k <= kWb }
func (k operandKind) isImm() bool { return k >= kIb }

// memorySize returns how many bytes an operand in ModRM.rm reads from memory.
func (k operandKind) memorySize(size uint8) uint8 {
	switch k {
	case kE:
		return size
	case kW:
		return max(size, xmmSize)
	}
	return memorySizes[k]
}

// rm returns the kind of the operand that may be in memory.
func (f *form) rm() operandKind {
	for _, kind := range f.operands {
		if kind.isRM() {
			return kind
		}
	}
	return none
}

type formTraits uint8

const (
	vector   formTraits = 1 << iota // encoded with VEX, and named with a v, where there is AVX
	onlyVEX                         // has no other encoding
	hasByte                         // the opcode less 1 is its 8-bit form
	always64                        // 64 bits wide without REX.W; with VEX, which then has W set
	commutes                        // its two inputs may change places
	setsZero                        // leaves the zero flag as a test of its first operand would
)

// forms is indexed by opcode. Entry 0 stands for mach.Nop.
var forms = append(make([]form, 0, 320), form{name: "nop"})

func define(name string, c code, kinds operands, traits formTraits) mach.Opcode {
	forms = append(forms, form{name: name, code: c, operands: kinds, traits: traits})
	return mach.Opcode(len(forms) - 1)
}

func pseudo(name string, expand func(*emitter, *mach.Inst)) mach.Opcode {
	forms = append(forms, form{name: name, expand: expand})
	return mach.Opcode(len(forms) - 1)
}

// conditional is an instruction with a form for each condition code.
type conditional mach.Opcode

func defineConditional(stem string, c code, kinds operands) conditional {
	first := conditional(len(forms))
	for cc := range greater + 1 {
		define(stem+condNames[cc], c+code(cc), kinds, 0)
	}
	return first
}

func (c conditional) when(cc cond) mach.Opcode { return mach.Opcode(c) + mach.Opcode(cc) }

// alu is one of the eight classic two-operand instructions.
type alu struct {
	toReg mach.Opcode // register, register or memory
	toMem mach.Opcode // memory, register
	imm   mach.Opcode // register or memory, immediate
}

func defineALU(name string, n code, traits formTraits) alu {
	traits |= hasByte
	return alu{
		define(name, n<<3|0x03, operands{kG, kE}, traits),
		define(name, n<<3|0x01, operands{kE, kG}, traits),
		define(name, 0x81|digit(n), operands{kE, kIs}, traits),
	}
}

// shift is a shift or a rotate.
type shift struct {
	byImm, byCL mach.Opcode
	byReg       mach.Opcode // BMI2's three-operand form, if there is one
}

func defineShift(name string, n, prefix code) shift {
	s := shift{byImm: define(name, 0xC1|digit(n), operands{kE, kIb}, 0), byCL: define(name, 0xD3|digit(n), operands{kE, kCL}, 0)}
	if prefix != 0 {
		s.byReg = define(name+"x", prefix|map0F38|0xF7, operands{kG, kE, kB}, onlyVEX)
	}
	return s
}

// vectorShift is a shift of lanes.
type vectorShift struct{ byImm, byVector mach.Opcode }

func defineVectorShift(name string, byImm, byVector code) vectorShift {
	return vectorShift{
		define(name, p66|map0F|byImm, operands{kH, kW, kIb}, vector),
		define(name, p66|map0F|byVector, operands{kV, kH, kWx}, vector),
	}
}

// floatOp is an instruction's forms for f32 and f64, scalar and packed.
type floatOp struct{ ss, sd, ps, pd mach.Opcode }

func defineFloat(stem string, c code, imm operandKind, traits formTraits) floatOp {
	c, traits = c|map0F, traits|vector
	return floatOp{
		define(stem+"ss", pF3|c, operands{kV, kH, kWd, imm}, traits),
		define(stem+"sd", pF2|c, operands{kV, kH, kWq, imm}, traits),
		define(stem+"ps", c, operands{kV, kH, kW, imm}, traits),
		define(stem+"pd", p66|c, operands{kV, kH, kW, imm}, traits),
	}
}

// packed defines the commonest kind of vector instruction.
func packed(name string, c code, traits formTraits) mach.Opcode {
	return define(name, p66|c, operands{kV, kH, kW}, traits|vector)
}

func sse(name string, c code, kinds ...operandKind) mach.Opcode {
	var list operands
	copy(list[:], kinds)
	return define(name, c, list, vector)
}
