package irtext

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/ssa"
)

// impliedType returns the type of a bare number as operand i of v, or Void if a
// number needs its type there. It depends on no later operand.
func impliedType(f *ssa.Func, v ssa.Value, i int) ssa.Type {
	in := f.Inst(v)
	switch in.Op {
	case ssa.OpReturn:
		return elementOrVoid(f.Signature.Results, uint64(i))
	case ssa.OpSetVar:
		return elementOrVoid(f.Vars, in.Imm)
	case ssa.OpCallHost, ssa.OpWritePinned:
		return f.Pointer
	case ssa.OpCmp:
		if i == 1 && within(f.Insts, in.Args[0]) {
			return f.Type(in.Args[0])
		}
	}
	switch in.Op.Info().Form {
	case ssa.FormIntUnary, ssa.FormIntBinary, ssa.FormShift, ssa.FormWords, ssa.FormFloatUnary, ssa.FormFloatBinary,
		ssa.FormVecUnary, ssa.FormVecBinary, ssa.FormVecTernary:
		return in.Type
	case ssa.FormSelect:
		return [...]ssa.Type{ssa.I32, in.Type, in.Type}[i]
	case ssa.FormLoad, ssa.FormStore: // a bare number after the base is the offset
		return [...]ssa.Type{f.Pointer, ssa.Void, in.Part}[i]
	case ssa.FormVecShift:
		return [...]ssa.Type{in.Type, ssa.I32}[i]
	case ssa.FormVecBuild:
		return max(in.Part, ssa.I32)
	case ssa.FormVecReplace:
		return [...]ssa.Type{in.Type, max(in.Part, ssa.I32)}[i]
	case ssa.FormOneValue:
		return ssa.I32
	}
	return ssa.Void
}

// paramType returns the type of a bare number as argument i of an edge to b.
func paramType(f *ssa.Func, b ssa.Block, i int) ssa.Type {
	if within(f.Blocks, b) && i < len(f.Blocks[b].Params) {
		return f.Type(f.Blocks[b].Params[i])
	}
	return ssa.Void
}

func elementOrVoid(types []ssa.Type, i uint64) ssa.Type {
	if i < uint64(len(types)) {
		return types[i]
	}
	return ssa.Void
}

// formatConst writes a constant without its type. It fails on a malformed one.
func formatConst(f *ssa.Func, in *ssa.Inst) (text string, ok bool) {
	const largestDecimal = 1_000_000 // bigger numbers are usually masks
	switch t := in.Type; {
	case t.IsVector() && in.Imm < uint64(len(f.Vectors)):
		bytes := f.Vectors[in.Imm]
		slices.Reverse(bytes[:])
		return "0x" + hex.EncodeToString(bytes[:]), true
	case !t.IsInt() && !t.IsFloat():
		return "", false
	case in.Imm > t.Mask(): // malformed, and best shown in full
	case t.IsInt():
		if x := t.Signed(in.Imm); -largestDecimal <= x && x <= largestDecimal {
			return strconv.FormatInt(x, 10), true
		}
	default:
		x := math.Float64frombits(in.Imm)
		if t == ssa.F32 {
			x = float64(math.Float32frombits(uint32(in.Imm)))
		}
		if !math.IsNaN(x) {
			return strings.ToLower(strconv.FormatFloat(x, 'g', -1, int(t.Bits()))), true
		}
	}
	return "0x" + strconv.FormatUint(in.Imm, 16), true
}

// parseConst reads a constant of type t. Hexadecimal gives the bits, whatever the type.
func parseConst(f *ssa.Func, t ssa.Type, text string) (v ssa.Value, ok bool) {
	digits, isHex := strings.CutPrefix(text, "0x")
	width := int(t.Bits())
	switch {
	case t.IsVector():
		var vector ssa.Vector
		bytes, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
		slices.Reverse(bytes)
		copy(vector[:], bytes)
		return f.VectorConst(t, vector), err == nil && (isHex || text == "0") && 0 < len(bytes) && len(bytes) <= len(vector)
	case t.IsInt() || isHex:
		bits, ok := parseInteger(text, width)
		return f.Const(t, bits), ok
	}
	x, err := strconv.ParseFloat(text, width)
	if t == ssa.F32 {
		return f.Const(t, uint64(math.Float32bits(float32(x)))), err == nil
	}
	return f.Const(t, math.Float64bits(x)), err == nil
}

// parseInteger reads a decimal or hexadecimal number that fits a width, signed or not.
func parseInteger(text string, width int) (bits uint64, ok bool) {
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	base := 10
	if hexDigits, isHex := strings.CutPrefix(digits, "0x"); isHex {
		digits, base = hexDigits, 16
	}
	bits, err := strconv.ParseUint(digits, base, width)
	if negative {
		return -bits, err == nil && bits <= 1<<(width-1)
	}
	return bits, err == nil
}

// flagNames holds the attribute of each bit of ssa.Flags, lowest first.
var flagNames = [...]string{"no_trap", "no_signed_wrap", "no_unsigned_wrap", "read_only", "volatile", "low_byte", "dereferenceable"}
