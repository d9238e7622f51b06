// Package armbase has what the two Arm back ends share: condition codes, shifted operands and small floats.
package armbase

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

// Cond is a condition code, as instructions encode it.
type Cond uint8

// The conditions. Each stands next to its negation.
const (
	EQ Cond = iota
	NE
	HS
	LO
	MI
	PL
	VS
	VC
	HI
	LS
	GE
	LT
	GT
	LE
	NumConds
)

func (c Cond) String() string { return "eqnehslomiplvsvchilsgeltgtle"[2*c:][:2] }

// Negated returns the condition that holds exactly when c does not.
func (c Cond) Negated() Cond { return c ^ 1 }

// Conds has the condition that means each relation after a compare. Unordered floats leave the flags C and V.
var Conds = [ssa.NumConds]Cond{
	ssa.Eq: EQ, ssa.Ne: NE,
	ssa.SLt: LT, ssa.SGe: GE, ssa.SLe: LE, ssa.SGt: GT,
	ssa.ULt: LO, ssa.UGe: HS, ssa.ULe: LS, ssa.UGt: HI,
	ssa.FEq: EQ, ssa.FNe: NE,
	ssa.FLt: MI, ssa.FNotLt: PL, ssa.FLe: LS, ssa.FNotLe: HI,
	ssa.FGt: GT, ssa.FNotGt: LE, ssa.FGe: GE, ssa.FNotGe: LT,
}

// Shift is a way to shift a register operand, as instructions encode it.
type Shift uint8

// The shifts.
const (
	LSL Shift = iota
	LSR
	ASR
	ROR
)

func (s Shift) String() string { return "lsllsrasrror"[3*s:][:3] }

// ShiftOf returns the shift that does the work of an operation of [ssa.FormShift].
// If its count is a constant, it returns that too. Any other count of a left rotation is yet to be negated.
func ShiftOf(f *ssa.Func, in ssa.Inst) (shift Shift, count int64, isConstant bool) {
	n, isConstant := f.IntConst(in.Args[1])
	if in.Op == ssa.OpRotL {
		n = -n
	}
	return min(Shift(in.Op-ssa.OpShl), ROR), int64(n % uint64(in.Type.Bits())), isConstant
}

// SmallFloat returns the 8 bits from which an instruction makes a float of so many bytes:
// the sign, three bits of exponent and four of fraction.
func SmallFloat(float uint64, size uint8) (imm8 uint32, ok bool) {
	width, fraction := 64, 52
	if size == 4 {
		width, fraction = 32, 23
	}
	exponentBits := width - 1 - fraction
	exponent := int(float>>fraction)&(1<<exponentBits-1) - (1<<(exponentBits-1) - 1)
	imm8 = uint32(float>>(width-1)<<7 | float>>(fraction-4)&0x7F)
	return imm8, -3 <= exponent && exponent <= 4 && bits.TrailingZeros64(float) >= fraction-4
}

// FloatValue returns the float of so many bytes that has some bits.
func FloatValue(float uint64, size uint8) float64 {
	if size == 4 {
		return float64(math.Float32frombits(uint32(float)))
	}
	return math.Float64frombits(float)
}

// ShiftAndAdd returns n if a factor is the constant 1<<n + 1, and otherwise 0.
func ShiftAndAdd(f *ssa.Func, factor ssa.Value) int64 {
	if n, ok := f.IntConst(factor); ok && n != 0 && bits.OnesCount64(n-1) == 1 {
		return int64(bits.TrailingZeros64(n - 1))
	}
	return 0
}
