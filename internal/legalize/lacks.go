// Package legalize rewrites a function in terms of the types and operations that
// a CPU has. A target says what it [Lacks], and then never meets those.
//
// What remains for a target to select is the rest of the IR, on i32, f32, f64 and,
// unless it lacks them, i64 and v128. In particular:
//
//   - Without [Vectors], no vector value, access or operation remains.
//   - Without [Int64], no i64 remains, and no access has that part. Three operations take
//     the place of a bitcast: [ssa.OpFromHalves], [ssa.OpLowHalf] and [ssa.OpHighHalf].
//     A carry is an unsigned compare, and a wide product uses [ssa.OpUMulHigh]. Conversions
//     between i32 and floats remain. An f64 is still loaded and stored whole.
//   - Without [CheckedConversions], [ssa.OpToSigned] and [ssa.OpToUnsigned] remain, always with [ssa.FlagNoTrap].
//   - Without [Division] or [Int64], quotients are computed with f64 arithmetic, which must round to nearest.
//
// Expansions are straight-line code that uses [ssa.OpSelect] and [ssa.OpTrapIf]. They call nothing.
package legalize

// Lacks is a set of things for which a CPU has no instructions.
type Lacks uint16

// What a CPU may lack.
const (
	// Vectors makes two i64 of each v128, the low half first, also in signatures.
	Vectors Lacks = 1 << iota
	// Int64 then makes two i32 of each i64 in the same way. It is for targets with 32-bit pointers.
	Int64

	Rotates             // rotl and rotr
	BitCounts           // clz and ctz
	Popcount            // popcnt
	ByteSwap            // byte_swap
	Division            // sdiv, udiv, srem and urem of i32
	FloatRounding       // fceil, ffloor, ftrunc and fnearest
	FloatMinMax         // fmin and fmax
	CopySign            // fcopysign
	UnsignedConversions // from_unsigned, to_unsigned and to_unsigned_sat
	CheckedConversions  // conversions to integers that trap or saturate

	// Indexes leaves no access with an index other than a constant.
	Indexes
	// ShiftMasks is for a CPU without i64 whose shifts do not take a variable count modulo the width,
	// but read its low byte. Shifts of i64 then use [ssa.OpShlOut] and [ssa.OpLShrOut].
	ShiftMasks

	// Operations is all the scalar operations from Rotates to CheckedConversions.
	Operations = CheckedConversions<<1 - Rotates
)
