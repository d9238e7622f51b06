package risc

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Op is what an instruction does. Below, d is its first register, and x and y are the others in order.
// An integer operation of 4 bytes sign-extends its result, and reads only the low
// halves of its operands, unless the comment on its group says that they must be extended.
type Op mach.Opcode

// The operations. A CPU need not have those marked optional.
const (
	_ Op = iota // [mach.Nop]

	Move       // d = x
	LoadImm    // d = Imm
	LoadUpper  // d = Imm << 12
	AddUpperPC // d = the instruction's address + Imm<<12
	Add
	AddImm
	Sub
	ShiftAdd1 // optional: d = x<<1 + y
	ShiftAdd2
	ShiftAdd3
	AddUnsigned // optional: d = y + the low half of x, zero-extended
	ShiftAddUnsigned1
	ShiftAddUnsigned2
	ShiftAddUnsigned3

	// Shifts count modulo the width.
	ShiftLeft
	ShiftLeftImm
	ShiftRight
	ShiftRightImm
	ShiftRightSigned
	ShiftRightSignedImm
	RotateRight // optional, as are the rest of this group
	RotateRightImm
	RotateLeft
	LeadingZeros
	TrailingZeros
	Popcount
	ByteSwap
	ExtractBits // d = Disp bits of x, from bit Imm up
	ZeroExtend  // from the instruction's size
	SignExtend  // likewise; required from 4 bytes

	// These read whole registers, and so serve extended values of either size.
	And
	AndImm
	Or
	OrImm
	Xor
	XorImm
	Less // d = 1 if x < y, else 0
	LessImm
	LessUnsigned
	LessUnsignedImm
	AndNot // optional, as are the rest of this group: d = x &^ y
	OrNot
	Min
	Max
	MinUnsigned
	MaxUnsigned
	KeepIf     // d = x if y is not zero, else 0
	KeepUnless // d = x if y is zero, else 0

	Mul
	MulHigh // optional for 4 bytes, as is the next
	MulHighUnsigned
	// Division needs extended operands. It never traps, and the lowest integer modulo -1 is 0.
	Div
	DivUnsigned
	Rem
	RemUnsigned

	// Accesses are to x + Imm, with the data in d. Each is followed by its optional twin for x + y.
	Load // zero-extends
	LoadIndexed
	LoadSigned
	LoadSignedIndexed
	LoadFloat
	LoadFloatIndexed
	Store
	StoreIndexed
	StoreFloat
	StoreFloatIndexed

	// Branches compare d and x, and go Imm bytes. Each stands next to its opposite.
	BranchEqual
	BranchNotEqual
	BranchLess
	BranchNotLess
	BranchLessUnsigned
	BranchNotLessUnsigned
	BranchFlag // optional: with ReadFlag
	BranchNoFlag
	Jump
	JumpReg // to d + Imm
	CallReg // likewise
	Return
	Padding

	// The size of these is that of the float.
	FloatMove
	FloatAdd
	FloatSub
	FloatMul
	FloatNeg
	FloatAbs
	FloatCopySign
	FloatDiv
	FloatSqrt
	FloatResize // from the other size
	FloatFromBits
	FloatToBits
	FromInt32
	FromInt64
	FromUint32 // optional, with the other three unsigned conversions
	FromUint64
	ToInt32 // toward zero
	ToInt64
	ToUint32
	ToUint64
	// A compare sets d to 0 or 1. On a CPU with ReadFlag it has no d, and sets the flag.
	FloatEqual
	FloatLess
	FloatLessOrEqual
	ReadFlag

	// NumOps is the number of real operations. Pseudo-instructions follow them.
	NumOps
)

// Inst is an instruction without its registers, which go beside it: virtual ones
// during selection, and physical ones afterwards. Size is the bytes of its operands.
type Inst mach.Inst

// Sized returns the instruction for operands of so many bytes.
func (op Op) Sized(size uint8) Inst { return Inst{Op: mach.Opcode(op), Size: size} }

// Of returns the instruction for operands of type t.
func (op Op) Of(t ssa.Type) Inst { return op.Sized(uint8(t.Size())) }

// Wide returns the instruction for whole registers, or the only one.
func (op Op) Wide() Inst { return op.Sized(wordSize) }

// With returns the instruction with an immediate.
func (in Inst) With(imm int64) Inst {
	in.Imm = imm
	return in
}

// Operation returns what the instruction does.
func (in Inst) Operation() Op { return Op(in.Op) }

func (in Inst) as(op Op) Inst {
	in.Op = mach.Opcode(op)
	return in
}

func (op Op) isAccess() bool      { return Load <= op && op <= StoreFloatIndexed }
func (op Op) isIndexed() bool     { return op.isAccess() && (op-Load)%2 == 1 }
func (op Op) indexed() Op         { return op + 1 }
func (op Op) isConditional() bool { return BranchEqual <= op && op <= BranchNoFlag }
func (op Op) opposite() Op        { return BranchEqual + ((op - BranchEqual) ^ 1) }

// IsRelative reports whether the last operand is a distance, for which a listing has a label.
func (op Op) IsRelative() bool { return op.isConditional() || op == Jump }
