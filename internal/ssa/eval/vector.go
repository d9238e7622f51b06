package eval

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/ssa"
)

// IsVector reports whether [Vector] computes op.
func IsVector(op ssa.Op) bool { return ssa.OpSplat <= op && op <= ssa.OpVDemote }

// Vector computes a 128-bit vector operation, ignoring the operands it does not
// have. A scalar operand or result travels as [FromBits] makes it. For
// OpShuffle, z is the pattern.
func Vector(in *ssa.Inst, x, y, z ssa.Vector) (result ssa.Vector) {
	part := in.Part
	switch in.Op {
	case ssa.OpExtractLane:
		return FromBits(Lane(&x, part, int(in.Imm)))
	case ssa.OpExtractLaneSigned:
		return FromBits(uint64(uint32(signedLane(&x, part, int(in.Imm)))))
	case ssa.OpFromScalar:
		return FromBits(Bits(x))
	case ssa.OpReplaceLane:
		SetLane(&x, part, int(in.Imm), Bits(y))
		return x
	case ssa.OpVAnyTrue:
		return FromBits(bit(x != ssa.Vector{}))
	case ssa.OpVAllTrue, ssa.OpVBitmask:
		return FromBits(summarize(in.Op, part, &x))
	case ssa.OpVFromSigned, ssa.OpVFromUnsigned:
		return convertLanes(in.Op, part, ssa.I32, &x)
	case ssa.OpVToSignedSat, ssa.OpVToUnsignedSat:
		return convertLanes(in.Op, ssa.I32, part, &x)
	case ssa.OpVPromote:
		return convertLanes(in.Op, ssa.F64, ssa.F32, &x)
	case ssa.OpVDemote:
		return convertLanes(in.Op, ssa.F32, ssa.F64, &x)
	}
	if part == ssa.Void {
		for i := range result {
			result[i] = resultByte(in.Op, i, &x, &y, &z)
		}
		return result
	}
	for i := range Lanes(part) {
		SetLane(&result, part, i, resultLane(in, i, &x, &y))
	}
	return result
}

// FromBits returns the vector whose low half is bits, and whose high half is zero.
func FromBits(bits uint64) (v ssa.Vector) {
	binary.LittleEndian.PutUint64(v[:], bits)
	return v
}

// Bits returns the low half of v.
func Bits(v ssa.Vector) uint64 { return binary.LittleEndian.Uint64(v[:]) }

// Lanes returns how many lanes of a type a 128-bit vector has.
func Lanes(part ssa.Type) int { return len(ssa.Vector{}) / part.Size() }

// Lane returns the zero-extended bits of lane i.
func Lane(v *ssa.Vector, part ssa.Type, i int) uint64 {
	at := i * part.Size()
	return binary.LittleEndian.Uint64(v[at&8:]) >> (at & 7 * 8) & part.Mask()
}

// SetLane puts the low bits given into lane i.
func SetLane(v *ssa.Vector, part ssa.Type, i int, bits uint64) {
	bytes := FromBits(bits)
	copy(v[i*part.Size():], bytes[:part.Size()])
}

func signedLane(v *ssa.Vector, part ssa.Type, i int) int64 { return part.Signed(Lane(v, part, i)) }

// scalarOps holds the scalar operation that a vector operation applies to each lane.
var scalarOps = [ssa.NumOps]ssa.Op{
	ssa.OpVAdd: ssa.OpAdd, ssa.OpVSub: ssa.OpSub, ssa.OpVMul: ssa.OpMul, ssa.OpVPopcnt: ssa.OpPopcnt,
	ssa.OpVShl: ssa.OpShl, ssa.OpVLShr: ssa.OpLShr, ssa.OpVAShr: ssa.OpAShr,
	ssa.OpVFAdd: ssa.OpFAdd, ssa.OpVFSub: ssa.OpFSub, ssa.OpVFMul: ssa.OpFMul, ssa.OpVFDiv: ssa.OpFDiv,
	ssa.OpVFMin: ssa.OpFMin, ssa.OpVFMax: ssa.OpFMax, ssa.OpVFNeg: ssa.OpFNeg, ssa.OpVFAbs: ssa.OpFAbs,
	ssa.OpVFSqrt: ssa.OpFSqrt, ssa.OpVFCeil: ssa.OpFCeil, ssa.OpVFFloor: ssa.OpFFloor,
	ssa.OpVFTrunc: ssa.OpFTrunc, ssa.OpVFNearest: ssa.OpFNearest,
	ssa.OpVFromSigned: ssa.OpFromSigned, ssa.OpVFromUnsigned: ssa.OpFromUnsigned,
	ssa.OpVToSignedSat: ssa.OpToSignedSat, ssa.OpVToUnsignedSat: ssa.OpToUnsignedSat,
	ssa.OpVPromote: ssa.OpFPromote, ssa.OpVDemote: ssa.OpFDemote,
}

// LaneOp returns the scalar operation that op applies to each lane, or OpInvalid if there is none.
func LaneOp(op ssa.Op) ssa.Op { return scalarOps[op] }

func applyScalar(op ssa.Op, to, from ssa.Type, x, y uint64) uint64 {
	bits, _, _ := Scalar(&ssa.Inst{Op: scalarOps[op], Type: to}, from, x, y)
	return bits
}

func convertLanes(op ssa.Op, to, from ssa.Type, x *ssa.Vector) (result ssa.Vector) {
	for i := range min(Lanes(to), Lanes(from)) {
		SetLane(&result, to, i, applyScalar(op, to, from, Lane(x, from, i), 0))
	}
	return result
}

func summarize(op ssa.Op, part ssa.Type, x *ssa.Vector) uint64 {
	signs, allTrue := uint64(0), true
	for i := range Lanes(part) {
		lane := signedLane(x, part, i)
		signs |= bit(lane < 0) << i
		allTrue = allTrue && lane != 0
	}
	if op == ssa.OpVBitmask {
		return signs
	}
	return bit(allTrue)
}

// resultByte computes byte i of an operation that has no lane type.
func resultByte(op ssa.Op, i int, x, y, z *ssa.Vector) byte {
	switch op {
	case ssa.OpShuffle:
		if z[i] < 16 {
			return x[z[i]]
		}
		return y[z[i]%16]
	case ssa.OpSwizzle:
		if y[i] < 16 {
			return x[y[i]]
		}
		return 0
	case ssa.OpVAnd:
		return x[i] & y[i]
	case ssa.OpVOr:
		return x[i] | y[i]
	case ssa.OpVXor:
		return x[i] ^ y[i]
	case ssa.OpVAndNot:
		return x[i] &^ y[i]
	case ssa.OpVNot:
		return ^x[i]
	case ssa.OpVBitSelect:
		return x[i]&z[i] | y[i]&^z[i]
	}
	panic("eval: " + op.String() + " is not an operation on whole vectors")
}

// resultLane computes lane i. Bits above the lane may hold anything.
func resultLane(in *ssa.Inst, i int, x, y *ssa.Vector) uint64 {
	part := in.Part
	half, double, lanes := part-1, part+1, Lanes(part) // integer types are in order of width
	switch in.Op {
	case ssa.OpSplat:
		return Bits(*x)
	case ssa.OpVShl, ssa.OpVLShr, ssa.OpVAShr:
		return applyScalar(in.Op, part, part, Lane(x, part, i), Bits(*y))
	case ssa.OpVDot:
		return uint64(signedLane(x, half, 2*i)*signedLane(y, half, 2*i) + signedLane(x, half, 2*i+1)*signedLane(y, half, 2*i+1))
	case ssa.OpVAddPairsS:
		return uint64(signedLane(x, half, 2*i) + signedLane(x, half, 2*i+1))
	case ssa.OpVAddPairsU:
		return Lane(x, half, 2*i) + Lane(x, half, 2*i+1)
	case ssa.OpVExtendLowS:
		return uint64(signedLane(x, half, i))
	case ssa.OpVExtendLowU:
		return Lane(x, half, i)
	case ssa.OpVExtendHighS:
		return uint64(signedLane(x, half, lanes+i))
	case ssa.OpVExtendHighU:
		return Lane(x, half, lanes+i)
	case ssa.OpVNarrowS, ssa.OpVNarrowU:
		if i >= lanes/2 {
			x, i = y, i-lanes/2
		}
		if in.Op == ssa.OpVNarrowS {
			return saturateSigned(part, signedLane(x, double, i))
		}
		return saturateUnsigned(part, signedLane(x, double, i))
	}
	return combineLanes(in, Lane(x, part, i), Lane(y, part, i))
}

// combineLanes computes a lane that depends only on the operands' lanes in the same place.
func combineLanes(in *ssa.Inst, x, y uint64) uint64 {
	part := in.Part
	signedX, signedY := part.Signed(x), part.Signed(y)
	switch in.Op {
	case ssa.OpVCmp:
		return -bit(Compare(in.Cond(), part, x, y))
	case ssa.OpVNeg:
		return -x
	case ssa.OpVAbs:
		return uint64(max(signedX, -signedX))
	case ssa.OpVAddSatS:
		return saturateSigned(part, signedX+signedY)
	case ssa.OpVAddSatU:
		return saturateUnsigned(part, int64(x+y))
	case ssa.OpVSubSatS:
		return saturateSigned(part, signedX-signedY)
	case ssa.OpVSubSatU:
		return saturateUnsigned(part, int64(x-y))
	case ssa.OpVMinS:
		return uint64(min(signedX, signedY))
	case ssa.OpVMinU:
		return min(x, y)
	case ssa.OpVMaxS:
		return uint64(max(signedX, signedY))
	case ssa.OpVMaxU:
		return max(x, y)
	case ssa.OpVAvgU:
		return (x + y + 1) / 2
	case ssa.OpVQ15Mul:
		return saturateSigned(part, (signedX*signedY+0x4000)>>15)
	case ssa.OpVFPseudoMin, ssa.OpVFPseudoMax:
		if in.Op == ssa.OpVFPseudoMin && Compare(ssa.FLt, part, y, x) || in.Op == ssa.OpVFPseudoMax && Compare(ssa.FLt, part, x, y) {
			return y
		}
		return x
	}
	return applyScalar(in.Op, part, part, x, y)
}

func saturateSigned(t ssa.Type, x int64) uint64 {
	end := int64(signBit(t))
	return uint64(min(max(x, -end), end-1))
}

func saturateUnsigned(t ssa.Type, x int64) uint64 { return min(uint64(max(x, 0)), t.Mask()) }
