package ssa

// Op is an instruction's operation. In the comments below x, y and z are its
// operands in order, and Imm and Part are the fields of [Inst].
type Op uint8

// The operations.
const (
	OpInvalid Op = iota
	OpAlias      // x; left behind by [Func.Replace], and gone by the end of a pass
	OpParam      // a parameter of its block
	OpResult     // result number Imm of the call x; results directly follow their call

	// These belong to no block, and are available everywhere.
	OpConst      // the bits Imm, zero-extended; of a vector, Func.Vectors[Imm]
	OpPinned     // pinned register Imm, in a function that never writes one
	OpSlotAddr   // the address of stack slot Imm
	OpSymbolAddr // the address of the function or data with symbol Imm

	// Variables are mutable, and start as zero. SSA construction removes them.
	OpGetVar // variable Imm
	OpSetVar // variable Imm = x

	// Pinned registers keep their values across calls and are never allocated.
	// A function that writes one restores it before returning to compiled code.
	OpReadPinned  // pinned register Imm, as it is now
	OpWritePinned // pinned register Imm = x

	OpThreadAddr // the address of this thread's copy of the data with symbol Imm

	OpAdd
	OpSub
	OpMul
	OpSMulHigh // the upper half of the double-width product
	OpUMulHigh
	OpSDiv // traps on a zero divisor and on overflow
	OpUDiv // traps on a zero divisor, as the next two do
	OpSRem // the lowest integer modulo -1 is 0
	OpURem
	OpAnd
	OpOr
	OpXor
	OpShl // shifts and rotates count modulo the width; y has any integer type
	OpLShr
	OpAShr
	OpRotL
	OpRotR
	OpClz // the width, for zero
	OpCtz
	OpPopcnt
	OpByteSwap
	OpSExtLow // x with its low Part sign-extended in place
	OpZExt
	OpSExt
	OpTrunc
	OpCmp    // i32 1 if x Cond y, else 0; integers or floats
	OpSelect // y if the integer x is not zero, else z

	// Floats follow IEEE 754 and round to nearest even. A NaN result is quiet,
	// and canonical if every NaN operand is; neg, abs and copysign change only the sign.
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFMin // NaN if either is NaN; -0 is below +0
	OpFMax
	OpFCopySign
	OpFNeg
	OpFAbs
	OpFSqrt
	OpFCeil
	OpFFloor
	OpFTrunc
	OpFNearest
	OpFPromote
	OpFDemote
	OpFromSigned // i32 or i64 to float
	OpFromUnsigned
	OpToSigned // float to i32 or i64, toward zero; traps on NaN and on overflow
	OpToUnsigned
	OpToSignedSat // saturates instead, and gives 0 for NaN
	OpToUnsignedSat
	OpBitcast // between an integer and the float of its width

	// These stand in for bitcasts of f64 on targets without i64. No other target selects them.
	OpFromHalves // the f64 whose low bits are the i32 x, and whose high bits are y
	OpLowHalf    // of the bits of an f64, as an i32
	OpHighHalf
	// These shift an i32 by the low byte of y, so from 32 on they give 0. Only a CPU whose shifts do that selects them.
	OpShlOut
	OpLShrOut

	// The address is x + y + Offset. The index y may be absent; it is an i32,
	// zero-extended, or a pointer-sized integer. Memory is little-endian and holds a Part.
	OpLoad       // zero-extends
	OpLoadSigned // sign-extends
	OpStore      // stores the low Part of z

	// Vector operations read and write lanes of type Part. A scalar i8 or i16
	// lane travels in an i32. One that makes a v256 works on each 128-bit half by
	// itself; only those whose result and first operand are both vectors, and
	// OpSplat, have that form, but for OpReplaceLane.
	OpSplat
	OpFromScalar        // x in lane 0, and zeros
	OpExtractLane       // lane Imm of x, zero-extended
	OpExtractLaneSigned // i8 or i16 lane Imm of x, sign-extended
	OpReplaceLane       // x with y in lane Imm
	OpShuffle           // bytes of x (0 to 15) and y (16 to 31), chosen by Func.Vectors[Imm]
	OpSwizzle           // bytes of x, chosen by those of y; zero where out of range
	OpVAnd
	OpVOr
	OpVXor
	OpVAndNot // x &^ y
	OpVNot
	OpVBitSelect // x&z | y&^z
	OpVAnyTrue   // i32 1 if any bit is set
	OpVAllTrue   // i32 1 if no lane is zero
	OpVBitmask   // i32 with the sign bit of each lane
	OpVCmp       // all ones in the lanes where x Cond y
	OpVAdd
	OpVSub
	OpVMul
	OpVNeg
	OpVAbs
	OpVAddSatS
	OpVAddSatU
	OpVSubSatS
	OpVSubSatU
	OpVMinS
	OpVMinU
	OpVMaxS
	OpVMaxU
	OpVAvgU // rounds up
	OpVPopcnt
	OpVQ15Mul // (x*y + 0x4000) >> 15, saturated
	OpVShl    // by the i32 y, modulo the lane width
	OpVLShr
	OpVAShr
	OpVDot        // sums of neighbouring signed products; the operands' lanes are half a Part
	OpVAddPairsS  // sums of neighbouring lanes of half a Part
	OpVAddPairsU  //
	OpVExtendLowS // from lanes of half a Part
	OpVExtendLowU
	OpVExtendHighS
	OpVExtendHighU
	OpVNarrowS // the signed lanes of x, then of y, each twice a Part, saturated
	OpVNarrowU
	OpVFAdd
	OpVFSub
	OpVFMul
	OpVFDiv
	OpVFMin
	OpVFMax
	OpVFPseudoMin // y < x ? y : x
	OpVFPseudoMax // x < y ? y : x
	OpVFNeg
	OpVFAbs
	OpVFSqrt
	OpVFCeil
	OpVFFloor
	OpVFTrunc
	OpVFNearest
	OpVFromSigned // the low i32 lanes to floats of type Part
	OpVFromUnsigned
	OpVToSignedSat // floats of type Part to the low i32 lanes, and zeros
	OpVToUnsignedSat
	OpVPromote // the low f32 lanes to f64
	OpVDemote  // f64 to the low f32 lanes, and zeros

	OpVJoin // the v256 whose low half is the v128 x, and whose high half is y
	OpVHalf // half Imm of the v256 x
	OpVRest // does nothing, but says that no v256 is likely to be needed soon

	// Calls have no type: their results are read with OpResult.
	OpCall         // calls Symbol with Signature
	OpCallIndirect // calls the address x with Signature and the other operands
	OpIntrinsic    // performs an Intrinsic with Signature
	OpCallHost     // passes x, y and z to Go, and has one result; all are pointer-sized
	OpPoll         // yields to the Go runtime if it asks; changes no memory
	OpTrapIf       // traps with code Imm if the integer x is not zero

	// Terminators. Successors and their arguments are the block's edges.
	OpJump
	OpBranch // successor 0 if the integer x is not zero, else successor 1
	OpSwitch // the successor that entry x of Func.Cases names; successor 0 if the i32 x is past the end
	OpReturn
	OpTrap // traps with code Imm; FlagNoTrap promises that it is never reached

	NumOps
)

// Info returns the facts of the operation.
func (op Op) Info() *OpInfo { return &opInfos[op] }

// Is reports whether the operation has any of the traits.
func (op Op) Is(traits Traits) bool { return opInfos[op].Traits&traits != 0 }

// IsCall reports whether the operation calls a function or Go.
func (op Op) IsCall() bool { return op == OpCall || op == OpCallIndirect || op == OpCallHost }

func (op Op) String() string { return opInfos[op].Name }
