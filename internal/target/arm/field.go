package arm

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/armbase"
)

type field = fixed.Field[inst]

// The places of registers, named as in Arm's manual. Multiplications put them to other uses.
const (
	placeM = 1 << 0
	placeS = 1 << 8
	placeD = 1 << 12
	placeN = 1 << 16
)

func generalName(r mach.Reg) string {
	if r >= sp {
		return [...]string{"sp", "lr", "pc"}[r-sp]
	}
	return "r" + strconv.Itoa(int(r))
}

func singleName(r mach.Reg) string { return "s" + strconv.Itoa(2*int(r.Number())) }
func highName(r mach.Reg) string   { return "s" + strconv.Itoa(2*int(r.Number())+1) }
func doubleName(r mach.Reg) string { return "d" + strconv.Itoa(int(r.Number())) }

func register(place uint32, name func(mach.Reg) string) *field {
	return &field{Place: place, Format: func(_ inst, r mach.Reg) string { return name(r) }}
}

// floatFields are the places of the registers of one precision.
type floatFields struct{ d, n, m *field }

func floatsNamed(name func(mach.Reg) string) floatFields {
	return floatFields{register(placeD, name), register(placeN, name), register(placeM, name)}
}

func number(n int64) string {
	if n < 4096 {
		return "#" + strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("#%#x", n)
}

func immediate(encode func(n int64) uint32, suffix string) *field {
	return &field{
		Encode: func(in inst) uint32 { return encode(in.Imm) },
		Format: func(in inst, _ mach.Reg) string { return number(in.Imm) + suffix },
	}
}

// offset is the immediate of an address. Its sign has a bit of its own.
func offset(magnitude func(n uint32) uint32) *field {
	return immediate(func(n int64) uint32 {
		if n < 0 {
			return magnitude(uint32(-n))
		}
		return upward | magnitude(uint32(n))
	}, "]")
}

// upward is the bit of an access that adds its offset or index, rather than subtracting it.
const upward = 1 << 23

// rotatedByte returns the field of an immediate operand, and whether n is a byte that is rotated by an even count.
func rotatedByte(n uint32) (encoded uint32, ok bool) {
	for half := range 16 {
		if b := bits.RotateLeft32(n, 2*half); b <= 0xFF {
			return uint32(half)<<8 | b, true
		}
	}
	return 0, false
}

func fitsOperand(n uint32) bool {
	_, ok := rotatedByte(n)
	return ok
}

func shiftedRegister(suffix string) *field {
	return &field{
		Place:  placeM,
		Encode: func(in inst) uint32 { return uint32(in.Disp)<<7 | uint32(in.Scale)<<5 },
		Format: func(in inst, r mach.Reg) string {
			if in.Disp == 0 {
				return generalName(r) + suffix
			}
			return fmt.Sprintf("%s, %v #%d%s", generalName(r), armbase.Shift(in.Scale), in.Disp, suffix)
		},
	}
}

func smallFloat(size uint8) *field {
	return &field{
		Encode: func(in inst) uint32 {
			imm8, _ := armbase.SmallFloat(uint64(in.Imm), size)
			return imm8>>4<<16 | imm8&15
		},
		Format: func(in inst, _ mach.Reg) string {
			return fmt.Sprintf("#%.7f", armbase.FloatValue(uint64(in.Imm), size))
		},
	}
}

func literally(text string) *field {
	return &field{Format: func(inst, mach.Reg) string { return text }}
}

var (
	rm, rs           = register(placeM, generalName), register(placeS, generalName)
	rd, rn           = register(placeD, generalName), register(placeN, generalName)
	singles, doubles = floatsNamed(singleName), floatsNamed(doubleName)

	shiftedRm = shiftedRegister("")
	// The count of the shift of the register before it.
	countRs = &field{
		Place:  placeS,
		Encode: func(in inst) uint32 { return uint32(in.Scale) << 5 },
		Format: func(in inst, r mach.Reg) string { return armbase.Shift(in.Scale).String() + " " + generalName(r) },
	}
	operandImm = immediate(func(n int64) uint32 {
		encoded, _ := rotatedByte(uint32(n))
		return encoded
	}, "")
	halfwordImm          = immediate(func(n int64) uint32 { return uint32(n>>12<<16 | n&0xFFF) }, "")
	singleImm, doubleImm = smallFloat(4), smallFloat(8)
	// Disp bits, from bit Imm up.
	bitRange = &field{
		Encode: func(in inst) uint32 { return uint32(in.Disp-1)<<16 | uint32(in.Imm)<<7 },
		Format: func(in inst, _ mach.Reg) string { return number(in.Imm) + ", " + number(int64(in.Disp)) },
	}

	baseRn       = register(placeN, func(r mach.Reg) string { return "[" + generalName(r) })
	indexRm      = register(placeM, func(r mach.Reg) string { return generalName(r) + "]" })
	scaledRm     = shiftedRegister("]")
	longOffset   = offset(func(n uint32) uint32 { return n })
	shortOffset  = offset(func(n uint32) uint32 { return n>>4<<8 | n&15 })
	floatOffset  = offset(func(n uint32) uint32 { return n / 4 })
	soleRegister = register(placeD, func(r mach.Reg) string { return "{" + generalName(r) + "}" })
	// Imm is a [mach.RegSet].
	registerSet = &field{
		Encode: func(in inst) uint32 { return uint32(in.Imm) },
		Format: func(in inst, _ mach.Reg) string {
			var names []string
			for r := range mach.RegSet(in.Imm).All {
				names = append(names, generalName(r))
			}
			return "{" + strings.Join(names, ", ") + "}"
		},
	}
)
