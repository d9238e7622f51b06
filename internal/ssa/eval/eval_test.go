package eval_test

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

func f32(x float32) uint64 { return uint64(math.Float32bits(x)) }
func f64(x float64) uint64 { return math.Float64bits(x) }

const (
	minusZero = 1 << 63
	nan32     = 0x7fc0_0000
	nan64     = 0x7ff8_0000_0000_0000
	signaling = 0x7fa0_0001 // an f32
	all       = math.MaxUint64
)

func TestScalar(t *testing.T) {
	for _, c := range []struct {
		op         ssa.Op
		to, from   ssa.Type
		x, y, want uint64
	}{
		{ssa.OpAShr, ssa.I8, ssa.I8, 0x80, 9, 0xc0},
		{ssa.OpLShr, ssa.I32, ssa.I32, 0x8000_0000, 63, 1},
		{ssa.OpRotL, ssa.I16, ssa.I16, 0x8001, 1, 3},
		{ssa.OpRotR, ssa.I64, ssa.I64, 5, 64, 5},
		{ssa.OpRotR, ssa.I8, ssa.I8, 1, 1, 0x80},
		{ssa.OpClz, ssa.I16, ssa.I16, 1, 0, 15},
		{ssa.OpCtz, ssa.I8, ssa.I8, 0, 0, 8},
		{ssa.OpPopcnt, ssa.I64, ssa.I64, all, 0, 64},
		{ssa.OpByteSwap, ssa.I32, ssa.I32, 0x01020304, 0, 0x04030201},
		{ssa.OpSDiv, ssa.I8, ssa.I8, 0xf9, 2, 0xfd},
		{ssa.OpSRem, ssa.I8, ssa.I8, 0xf9, 2, 0xff},
		{ssa.OpSRem, ssa.I64, ssa.I64, 1 << 63, all, 0},
		{ssa.OpSExt, ssa.I32, ssa.I8, 0x80, 0, 0xffff_ff80},
		{ssa.OpTrunc, ssa.I16, ssa.I64, 0x12345, 0, 0x2345},
		{ssa.OpFAdd, ssa.F32, ssa.F32, signaling, 0, nan32},
		{ssa.OpFDiv, ssa.F64, ssa.F64, 0, 0, nan64},
		{ssa.OpFMin, ssa.F64, ssa.F64, 0, minusZero, minusZero},
		{ssa.OpFMin, ssa.F64, ssa.F64, f64(math.Inf(-1)), nan64, nan64},
		{ssa.OpFMax, ssa.F64, ssa.F64, minusZero, 0, 0},
		{ssa.OpFMax, ssa.F64, ssa.F64, nan64, f64(math.Inf(1)), nan64},
		{ssa.OpFNeg, ssa.F32, ssa.F32, signaling, 0, signaling | 1<<31},
		{ssa.OpFAbs, ssa.F32, ssa.F32, signaling | 1<<31, 0, signaling},
		{ssa.OpFCopySign, ssa.F32, ssa.F32, signaling, f32(-1), signaling | 1<<31},
		{ssa.OpBitcast, ssa.I32, ssa.F32, signaling, 0, signaling},
		{ssa.OpFNearest, ssa.F32, ssa.F32, f32(2.5), 0, f32(2)},
		{ssa.OpFCeil, ssa.F64, ssa.F64, f64(-0.5), 0, minusZero},
		{ssa.OpFPromote, ssa.F64, ssa.F32, signaling, 0, nan64},
		{ssa.OpFDemote, ssa.F32, ssa.F64, f64(0x1.ffffffp127), 0, 0x7f80_0000},
		{ssa.OpFDemote, ssa.F32, ssa.F64, f64(0x1.fffffefffffffp127), 0, 0x7f7f_ffff},
		{ssa.OpFromUnsigned, ssa.F32, ssa.I64, 0x8000_0080_0000_0001, 0, f32(0x1.000002p63)},
		{ssa.OpFromSigned, ssa.F32, ssa.I64, 0x0020_0000_2000_0001, 0, f32(0x1.000002p53)},
		{ssa.OpFromSigned, ssa.F64, ssa.I32, 1 << 31, 0, f64(-0x1p31)},
		{ssa.OpToSigned, ssa.I32, ssa.F64, f64(-2147483648.9), 0, 1 << 31},
		{ssa.OpToUnsigned, ssa.I64, ssa.F32, f32(-0.9), 0, 0},
		{ssa.OpToUnsigned, ssa.I64, ssa.F64, f64(0x1.8p63), 0, 3 << 62},
		{ssa.OpToSignedSat, ssa.I64, ssa.F64, f64(0x1p63), 0, math.MaxInt64},
		{ssa.OpToSignedSat, ssa.I32, ssa.F32, nan32, 0, 0},
		{ssa.OpToUnsignedSat, ssa.I32, ssa.F32, f32(-7), 0, 0},
	} {
		if got, _, trapped := eval.Scalar(&ssa.Inst{Op: c.op, Type: c.to}, c.from, c.x, c.y); got != c.want || trapped {
			t.Errorf("%v %v of %#x, %#x: got %#x (trapped: %v), want %#x", c.op, c.to, c.x, c.y, got, trapped, c.want)
		}
	}
}

func TestTraps(t *testing.T) {
	for _, c := range []struct {
		op       ssa.Op
		to, from ssa.Type
		x, y     uint64
		want     ssa.TrapCode
	}{
		{ssa.OpURem, ssa.I64, ssa.I64, 1, 0, ssa.TrapDivideByZero},
		{ssa.OpSDiv, ssa.I16, ssa.I16, 0x8000, 0xffff, ssa.TrapIntegerOverflow},
		{ssa.OpToSigned, ssa.I32, ssa.F32, f32(0x1p31), 0, ssa.TrapIntegerOverflow},
		{ssa.OpToSigned, ssa.I32, ssa.F64, f64(-2147483649), 0, ssa.TrapIntegerOverflow},
		{ssa.OpToUnsigned, ssa.I64, ssa.F64, f64(-1), 0, ssa.TrapIntegerOverflow},
		{ssa.OpToUnsigned, ssa.I64, ssa.F64, nan64, 0, ssa.TrapInvalidConversion},
	} {
		if _, got, trapped := eval.Scalar(&ssa.Inst{Op: c.op, Type: c.to}, c.from, c.x, c.y); got != c.want || !trapped {
			t.Errorf("%v %v of %#x, %#x: got %v (trapped: %v), want %v", c.op, c.to, c.x, c.y, got, trapped, c.want)
		}
	}
}

func TestIntegersAgainstExactArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := ssa.Type(rapid.IntRange(int(ssa.I8), int(ssa.I64)).Draw(t, "type"))
		x, y := uint64(rapid.Int64().Draw(t, "x"))&typ.Mask(), uint64(rapid.Int64().Draw(t, "y"))&typ.Mask()
		for flag, read := range map[ssa.Flags]func(uint64) *big.Int{
			ssa.FlagNoSignedWrap:   func(x uint64) *big.Int { return big.NewInt(typ.Signed(x)) },
			ssa.FlagNoUnsignedWrap: func(x uint64) *big.Int { return new(big.Int).SetUint64(x) },
		} {
			a, b, high := read(x), read(y), ssa.OpUMulHigh
			if flag == ssa.FlagNoSignedWrap {
				high = ssa.OpSMulHigh
			}
			product := new(big.Int).Mul(a, b)
			for op, exact := range map[ssa.Op]*big.Int{
				ssa.OpAdd: new(big.Int).Add(a, b), ssa.OpSub: new(big.Int).Sub(a, b), ssa.OpMul: product,
				ssa.OpShl: new(big.Int).Lsh(a, uint(y%uint64(typ.Bits()))), high: new(big.Int).Rsh(product, typ.Bits()),
			} {
				in := &ssa.Inst{Op: op, Type: typ}
				got, _, _ := eval.Scalar(in, typ, x, y)
				low, wraps := new(big.Int).And(exact, new(big.Int).SetUint64(typ.Mask())).Uint64(), eval.Wraps(in, x, y)&flag != 0
				if got != low || wraps != (read(got).Cmp(exact) != 0) {
					t.Fatalf("%v: got %#x (wraps: %v), but it is exactly %v", op, got, wraps, exact)
				}
			}
		}
	})
}

func TestIntegerToFloatRoundsOnce(t *testing.T) {
	for shift := range 39 {
		for _, x := range []uint64{1<<24 + 1, 1<<24 + 3, 1<<25 - 1} { // halfway between two f32s
			for _, x := range []uint64{x<<(shift+1) - 1, x << (shift + 1), x<<(shift+1) + 1} {
				want, _ := new(big.Float).SetUint64(x).Float32()
				if got, _, _ := eval.Scalar(&ssa.Inst{Op: ssa.OpFromUnsigned, Type: ssa.F32}, ssa.I64, x, 0); got != f32(want) {
					t.Errorf("%#x: got %#x, want %#x", x, got, f32(want))
				}
			}
		}
	}
}

func TestRelations(t *testing.T) {
	// Each string says what holds of (1, 2), (2, 2), (2, 1), and of (-1, 1) or (NaN, 1).
	for cond, want := range map[ssa.Cond]string{
		ssa.Eq: "FTFF", ssa.SLt: "TFFT", ssa.SLe: "TTFT", ssa.ULt: "TFFF", ssa.ULe: "TTFF",
		ssa.FEq: "FTFF", ssa.FLt: "TFFF", ssa.FLe: "TTFF", ssa.FGt: "FFTF", ssa.FGe: "FTTF",
	} {
		typ := ssa.I32
		if cond.IsFloat() {
			typ = ssa.F32
		}
		for i, pair := range [][2]uint64{{1, 2}, {2, 2}, {2, 1}, {math.MaxUint32, 1}} {
			x, y, holds := pair[0], pair[1], want[i] == 'T'
			if eval.Compare(cond, typ, x, y) != holds || eval.Compare(cond.Negated(), typ, x, y) == holds ||
				eval.Compare(cond.Swapped(), typ, y, x) != holds || eval.Compare(cond.Negated().Swapped(), typ, y, x) == holds {
				t.Errorf("%v or a relative is wrong of %#x, %#x", cond, x, y)
			}
		}
	}
}

// lanes makes a vector from its first lanes. The others are zero.
func lanes(part ssa.Type, values ...int64) (v ssa.Vector) {
	for i, value := range values {
		eval.SetLane(&v, part, i, uint64(value))
	}
	return v
}

func TestVector(t *testing.T) {
	i8 := func(values ...int64) ssa.Vector { return lanes(ssa.I8, values...) }
	i16 := func(values ...int64) ssa.Vector { return lanes(ssa.I16, values...) }
	i32 := func(values ...int64) ssa.Vector { return lanes(ssa.I32, values...) }
	i64 := func(values ...int64) ssa.Vector { return lanes(ssa.I64, values...) }
	const one32, one64 = 0x3f80_0000, 0x3ff0_0000_0000_0000
	for _, c := range []struct {
		op            ssa.Op
		part          ssa.Type
		imm           uint64
		x, y, z, want ssa.Vector
	}{
		{op: ssa.OpSplat, part: ssa.I16, x: i32(0x1ffff), want: i64(-1, -1)},
		{op: ssa.OpExtractLane, part: ssa.I16, imm: 1, x: i16(5, -2), want: i32(0xfffe)},
		{op: ssa.OpExtractLaneSigned, part: ssa.I8, imm: 1, x: i8(5, -2), want: i32(-2)},
		{op: ssa.OpReplaceLane, part: ssa.I8, imm: 1, x: i8(1, 2, 3), y: i32(0x107), want: i8(1, 7, 3)},
		{op: ssa.OpShuffle, x: i8(0, 7), y: i8(8, 9), z: i8(17, 1, 16), want: i8(9, 7, 8)},
		{op: ssa.OpSwizzle, x: i8(0, 7), y: i8(1, 17, -127), want: i8(7)},
		{op: ssa.OpVAndNot, x: i8(12), y: i8(10), want: i8(4)},
		{op: ssa.OpVBitSelect, x: i8(0x12), y: i8(0x34), z: i8(0xf0), want: i8(0x14)},
		{op: ssa.OpVAnyTrue, x: i64(0, 256), want: i32(1)},
		{op: ssa.OpVAllTrue, part: ssa.I64, x: i64(1, 256), want: i32(1)},
		{op: ssa.OpVAllTrue, part: ssa.I32, x: i64(1, 256), want: i32(0)},
		{op: ssa.OpVBitmask, part: ssa.I32, x: i32(-1, 1, 0, -5), want: i32(9)},
		{op: ssa.OpVCmp, part: ssa.I32, imm: uint64(ssa.SLt), x: i32(-1, 1), want: i32(-1)},
		{op: ssa.OpVAbs, part: ssa.I64, x: i64(math.MinInt64, -3), want: i64(math.MinInt64, 3)},
		{op: ssa.OpVAddSatS, part: ssa.I8, x: i8(100, -100), y: i8(100, -100), want: i8(127, -128)},
		{op: ssa.OpVSubSatU, part: ssa.I16, x: i16(1, -1), y: i16(2, 1), want: i16(0, -2)},
		{op: ssa.OpVMinU, part: ssa.I8, x: i8(-1), y: i8(1), want: i8(1)},
		{op: ssa.OpVAvgU, part: ssa.I8, x: i8(255, 1), y: i8(255, 2), want: i8(255, 2)},
		{op: ssa.OpVQ15Mul, part: ssa.I16, x: i16(-32768, 1), y: i16(-32768, 16384), want: i16(32767, 1)},
		{op: ssa.OpVAShr, part: ssa.I16, x: i16(-4, 4), y: i32(17), want: i16(-2, 2)},
		{op: ssa.OpVDot, part: ssa.I32, x: i16(-32768, -32768, 2, 3), y: i16(-32768, -32768, 4, -5), want: i32(math.MinInt32, -7)},
		{op: ssa.OpVAddPairsU, part: ssa.I16, x: i8(-1, -1), want: i16(510)},
		{op: ssa.OpVExtendHighS, part: ssa.I64, x: i32(1, 2, -3, 4), want: i64(-3, 4)},
		{op: ssa.OpVNarrowU, part: ssa.I16, x: i32(-1, 70000), y: i32(5), want: i16(0, -1, 0, 0, 5)},
		{op: ssa.OpVFPseudoMin, part: ssa.F32, x: i32(signaling, one32, one32), y: i32(0, signaling), want: i32(signaling, one32)},
		{op: ssa.OpVFromUnsigned, part: ssa.F64, x: i32(1, 0, 9, 9), want: i64(one64)},
		{op: ssa.OpVToSignedSat, part: ssa.F64, x: i64(nan64, one64), want: i32(0, 1)},
		{op: ssa.OpVDemote, x: i64(one64, one64), want: i32(one32, one32)},
	} {
		if got := eval.Vector(&ssa.Inst{Op: c.op, Part: c.part, Imm: c.imm}, c.x, c.y, c.z); got != c.want {
			t.Errorf("%v.%v: got %x, want %x", c.op, c.part, got, c.want)
		}
	}
}
