package arm64

import (
	"fmt"
	"strconv"

	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/armbase"
)

type field = fixed.Field[inst]

// syntax writes an operand as the GNU and LLVM assemblers read it.
type syntax func(in inst, r mach.Reg) string

// The places of registers, named as in Arm's manual.
const (
	rd  = 1 << 0
	rn  = 1 << 5
	ra  = 1 << 10
	rm  = 1 << 16
	rnm = rn | rm // in an alias that names one register for both
)

func (s syntax) at(place uint32) *field { return &field{Place: place, Format: s} }

func number(r mach.Reg) string { return strconv.Itoa(int(r.Number())) }

// general names a general register of so many bytes, or of the instruction's size if that is 0.
func general(size uint8, last [2]string) syntax {
	return func(in inst, r mach.Reg) string {
		wide := 0
		if size == 8 || size == 0 && in.Size == 8 {
			wide = 1
		}
		if r == zr {
			return last[wide]
		}
		return "wx"[wide:wide+1] + number(r)
	}
}

const laneLetters = "bhsdq" // by the logarithm of the size

// vector names a vector register with so many bytes in use, in lanes of 1<<widening times the instruction's size.
func vector(bytes, widening int) syntax {
	return func(in inst, r mach.Reg) string {
		lane := in.log2Size() + widening
		return fmt.Sprintf("v%s.%d%c", number(r), bytes>>lane, laneLetters[lane])
	}
}

func spelled(prefix, suffix string) syntax {
	return func(_ inst, r mach.Reg) string { return prefix + number(r) + suffix }
}

// The ways to name a register.
var (
	zeroNames, stackNames = [2]string{"wzr", "xzr"}, [2]string{"wsp", "sp"}

	gp, gpOrSP     = general(0, zeroNames), general(0, stackNames)
	gp32, gp64     = general(4, zeroNames), general(8, zeroNames)
	base           = general(8, stackNames)
	whole, half    = vector(16, 0), vector(8, 0)
	widened        = vector(16, 1)
	bytewise       = spelled("v", ".16b")
	byteTable      = spelled("{v", ".16b}")
	single, double = spelled("s", ""), spelled("d", "")

	scalar syntax = func(in inst, r mach.Reg) string { return string(laneLetters[in.log2Size()]) + number(r) }
)

func element(in inst, r mach.Reg, lane int64) string {
	return fmt.Sprintf("v%s.%c[%d]", number(r), laneLetters[in.log2Size()], lane)
}

// laneImm is the field of lane Imm of a register.
func laneImm(place uint32) *field {
	return &field{Place: place, Encode: func(in inst) uint32 { return uint32(in.Imm) << in.log2Size() << 17 },
		Format: func(in inst, r mach.Reg) string { return element(in, r, in.Imm) }}
}

func hash(n int64) string {
	if -4096 < n && n < 4096 {
		return "#" + strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("#%#x", n)
}

// modified writes a modifier, unless assemblers assume it.
func modified(m modifier, count int32) string {
	switch {
	case count != 0 || m != lsl && m < uxtb:
		return ", " + modifierNames[m] + " " + hash(int64(count))
	case m >= uxtb:
		return ", " + modifierNames[m]
	}
	return ""
}

func extendedRegister(in inst, r mach.Reg) string {
	if in.modifier() == uxtx {
		return gp64(in, r) + modified(uxtx, in.Disp)
	}
	return gp32(in, r) + modified(in.modifier(), in.Disp)
}

func indexRegister(in inst, r mach.Reg) string {
	if in.modifier() == uxtx { // which an address spells as a shift
		return gp64(in, r) + modified(lsl, in.Disp) + "]"
	}
	return extendedRegister(in, r) + "]"
}

func extension(in inst) uint32 { return uint32(in.modifier()-uxtb) << 13 }

func immediate(encode func(inst) uint32) *field {
	return &field{Encode: encode, Format: func(in inst, _ mach.Reg) string { return hash(in.Imm) }}
}

func immediateAt(bit int) *field {
	return immediate(func(in inst) uint32 { return uint32(in.Imm) << bit })
}

// offset is the immediate of an address, of so many bits, counted in units of the size or in bytes.
func offset(bit, width int, scaled bool, suffix string) *field {
	return &field{Format: func(in inst, _ mach.Reg) string { return hash(in.Imm) + suffix }, Encode: func(in inst) uint32 {
		if scaled {
			in.Imm >>= in.log2Size()
		}
		return uint32(in.Imm) & (1<<width - 1) << bit
	}}
}

func bitField(immr, imms int64) uint32 { return uint32(immr<<16 | imms<<10) }

func condition(flip cond) *field {
	return &field{
		Encode: func(in inst) uint32 { return uint32(cond(in.Cond)^flip) << 12 },
		Format: func(in inst, _ mach.Reg) string { return cond(in.Cond).String() },
	}
}

func fixedText(text string) *field {
	return &field{Format: func(inst, mach.Reg) string { return text }}
}

func shiftedImmediate(in inst, _ mach.Reg) string { return hash(in.Imm) + modified(lsl, in.Disp) }

// The fields that are more than a register.
var (
	shiftedRm = &field{Place: rm, Encode: func(in inst) uint32 { return uint32(in.Scale)<<22 | uint32(in.Disp)<<10 },
		Format: func(in inst, r mach.Reg) string { return gp(in, r) + modified(in.modifier(), in.Disp) }}
	extendedRm = &field{Place: rm, Encode: func(in inst) uint32 { return extension(in) | uint32(in.Disp)<<10 }, Format: extendedRegister}

	arithmeticImm = immediate(func(in inst) uint32 {
		if in.Imm > 0xFFF {
			return 1<<22 | uint32(in.Imm)>>12<<10
		}
		return uint32(in.Imm) << 10
	})
	logicalImm = &field{
		Encode: func(in inst) uint32 {
			fields, _ := logicalBits(uint64(in.Imm), in.Size)
			return fields << 10
		},
		Format: func(in inst, _ mach.Reg) string { return fmt.Sprintf("#%#x", uint64(in.Imm)) },
	}
	halfwordImm = &field{Encode: func(in inst) uint32 { return uint32(in.Imm)<<5 | uint32(in.Disp)/16<<21 }, Format: shiftedImmediate}

	leftCount   = immediate(func(in inst) uint32 { return bitField(-in.Imm&(in.width()-1), in.width()-1-in.Imm) })
	rightCount  = immediate(func(in inst) uint32 { return bitField(in.Imm, in.width()-1) })
	rotateCount = immediateAt(10)
	// Disp bits, from bit Imm up.
	bitRange = &field{
		Encode: func(in inst) uint32 { return bitField(in.Imm, in.Imm+int64(in.Disp)-1) },
		Format: func(in inst, _ mach.Reg) string { return hash(in.Imm) + ", " + hash(int64(in.Disp)) },
	}
	targetRange = &field{Encode: func(in inst) uint32 { return bitField(-in.Imm&(in.width()-1), int64(in.Disp)-1) }, Format: bitRange.Format}
	bitNumber   = immediate(func(in inst) uint32 { return uint32(in.Imm>>5<<31 | in.Imm&31<<19) })

	whenCond, unlessCond = condition(0), condition(1)
	smallImm             = immediateAt(16)
	// Disp is the flags after a conditional compare that is not made.
	otherFlags = &field{Encode: func(in inst) uint32 { return uint32(in.Disp) }, Format: func(in inst, _ mach.Reg) string { return hash(int64(in.Disp)) }}

	openBase       = syntax(func(in inst, r mach.Reg) string { return "[" + base(in, r) }).at(rn)
	closedBase     = syntax(func(in inst, r mach.Reg) string { return "[" + base(in, r) + "]" }).at(rn)
	scaledOffset   = offset(10, 12, true, "]")
	unscaledOffset = offset(12, 9, false, "]")
	offsetBefore   = offset(12, 9, false, "]!")
	offsetAfter    = offset(12, 9, false, "")
	pairOffset     = offset(15, 7, true, "]")
	pairBefore     = offset(15, 7, true, "]!")
	pairAfter      = offset(15, 7, true, "")
	indexRm        = &field{Place: rm, Encode: func(in inst) uint32 { return extension(in) | uint32(min(in.Disp, 1))<<12 }, Format: indexRegister}

	floatImm = &field{
		Encode: func(in inst) uint32 {
			imm8, _ := armbase.SmallFloat(uint64(in.Imm), in.Size)
			return imm8 << 13
		},
		Format: func(in inst, _ mach.Reg) string {
			return fmt.Sprintf("#%.7f", armbase.FloatValue(uint64(in.Imm), in.Size))
		},
	}
	laneFloatImm = &field{Format: floatImm.Format, Encode: func(in inst) uint32 {
		imm8, _ := armbase.SmallFloat(uint64(in.Imm), in.Size)
		return imm8>>5<<16 | imm8&31<<5
	}}
	fractionBits = immediate(func(in inst) uint32 { return uint32(64-in.Imm) << 10 })
	laneByteImm  = &field{Format: shiftedImmediate, Encode: func(in inst) uint32 {
		return uint32(in.Imm>>5<<16|in.Imm&31<<5) | uint32(in.Disp)/8<<13
	}}
	laneLeftCount  = immediate(func(in inst) uint32 { return uint32(in.width()+in.Imm) << 16 })
	laneRightCount = immediate(func(in inst) uint32 { return uint32(2*in.width()-in.Imm) << 16 })
	firstByte      = immediateAt(11)
	laneRd, laneRn = laneImm(rd), laneImm(rn)
	// Lane Disp of a register.
	secondLaneRn = &field{Place: rn, Encode: func(in inst) uint32 { return uint32(in.Disp) << in.log2Size() << 11 },
		Format: func(in inst, r mach.Reg) string { return element(in, r, int64(in.Disp)) }}
)
