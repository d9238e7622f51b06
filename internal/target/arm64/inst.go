package arm64

import (
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// opcode is an index into forms.
type opcode mach.Opcode

// inst is an instruction without its registers, which go beside it in the order
// of its form: virtual ones during selection, and physical ones afterwards.
//
// Size is the bytes of the operands or of their lanes, and Imm is the immediate,
// the offset or the lane. Disp is a second immediate, such as the count of the
// modifier that Scale holds.
type inst mach.Inst

// of returns the instruction for operands or lanes of type t.
func (op opcode) of(t ssa.Type) inst { return inst{Op: mach.Opcode(op), Size: uint8(t.Size())} }

// plain returns an instruction that comes in one size.
func (op opcode) plain() inst { return inst{Op: mach.Opcode(op)} }

func (in inst) with(imm int64) inst {
	in.Imm = imm
	return in
}

func (in inst) and(second int64) inst {
	in.Disp = int32(second)
	return in
}

func (in inst) when(cc cond) inst {
	in.Cond, in.Traits = uint8(cc), in.Traits|mach.ReadsFlags
	return in
}

// by applies a modifier to the last register.
func (in inst) by(m modifier, count int64) inst {
	in.Scale = uint8(m)
	return in.and(count)
}

func (in inst) as(op opcode) inst {
	in.Op = mach.Opcode(op)
	return in
}

func (in inst) form() *form        { return &forms[in.Op] }
func (in inst) modifier() modifier { return modifier(in.Scale) }
func (in inst) width() int64       { return 8 * int64(in.Size) }
func (in inst) log2Size() int      { return bits.TrailingZeros8(in.Size) }

// modifier is a shift of a register operand, or an extension with a left shift after it.
type modifier uint8

// In the order of their encodings, within each of the two kinds.
const (
	lsl modifier = iota
	lsr
	asr
	ror
	uxtb
	uxth
	uxtw
	uxtx
	sxtb
	sxth
	sxtw
)

var modifierNames = [...]string{"lsl", "lsr", "asr", "ror", "uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw"}

// cond is a condition code.
type cond = armbase.Cond

// The conditions that this package names.
const (
	eq, ne, hs, lo = armbase.EQ, armbase.NE, armbase.HS, armbase.LO
	mi, vs, vc, hi = armbase.MI, armbase.VS, armbase.VC, armbase.HI
	ge, lt, le     = armbase.GE, armbase.LT, armbase.LE
)

// flagsMeeting has values of the flags N, Z, C and V, in that order, under which a condition holds.
var flagsMeeting = [armbase.NumConds]int64{eq: 0b0100, hs: 0b0010, mi: 0b1000, vs: 0b0001, hi: 0b0010, lt: 0b1000, le: 0b0100}
