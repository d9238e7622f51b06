package script

import (
	"fmt"
	"math"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// A Value is an argument or an actual result.
type Value struct {
	Type module.ValType
	Null bool // for references

	// Bits holds a number, zero-extended; a vector, the low half first; or the
	// N of (ref.extern N), which may be 0 without being null.
	Bits [2]uint64
}

// String formats v as a script would write it, with a float's bits in a comment.
func (v Value) String() string {
	low, high := v.Bits[0], v.Bits[1]
	switch v.Type {
	case module.I32:
		return fmt.Sprintf("(i32.const %d)", int32(low))
	case module.I64:
		return fmt.Sprintf("(i64.const %d)", int64(low))
	case module.F32:
		return fmt.Sprintf("(f32.const %v (;%#08x;))", math.Float32frombits(uint32(low)), uint32(low))
	case module.F64:
		return fmt.Sprintf("(f64.const %v (;%#016x;))", math.Float64frombits(low), low)
	case module.V128:
		return fmt.Sprintf("(v128.const i32x4 %#08x %#08x %#08x %#08x)", uint32(low), low>>32, uint32(high), high>>32)
	case module.FuncRef:
		if v.Null {
			return "(ref.null func)"
		}
		return "(ref.func)"
	}
	if v.Null {
		return "(ref.null extern)"
	}
	return fmt.Sprintf("(ref.extern %d)", low)
}

// A Result is an expected result: a value, of which only some bits may matter.
// That covers nan:canonical and nan:arithmetic, alone or in lanes, and
// (ref.func) and (ref.extern), which stand for any reference but null.
type Result struct {
	Value
	Mask [2]uint64 // the bits that matter

	source string
}

// Matches reports whether got is as expected.
func (r Result) Matches(got Value) bool {
	return got.Type == r.Type && got.Null == r.Null &&
		got.Bits[0]&r.Mask[0] == r.Bits[0] && got.Bits[1]&r.Mask[1] == r.Bits[1]
}

// String returns r as the script wrote it.
func (r Result) String() string { return r.source }

// constant reads a value. NaNs and references may be left open only if patterns is set.
func (p *parser) constant(patterns bool) Result {
	var r Result
	start := p.Token.Offset
	switch {
	case p.Enter("v128.const"):
		r.Type = module.V128
		lane := p.Shape()
		p.Lanes(lane, func(bit int) { p.lane(&r, lane, bit, patterns) })
	case p.Enter("ref.null"):
		r.Type, r.Null = p.HeapType(), true
	case p.Enter("ref.extern"):
		if r.Type = module.ExternRef; p.More() || !patterns {
			r.Bits[0], r.Mask[0] = p.Unsigned(32), math.MaxUint64
		}
	case patterns && p.Enter("ref.func"):
		r.Type = module.FuncRef
	default:
		r.Type = p.enterNumber()
		p.lane(&r, scan.FormatOf(r.Type), 0, patterns)
	}
	if p.Token.Kind == scan.Close {
		r.source = p.source[start : p.Token.Offset+1]
	}
	p.Leave()
	return r
}

func (p *parser) enterNumber() module.ValType {
	for _, op := range [...]module.Opcode{module.I32Const, module.I64Const, module.F32Const, module.F64Const} {
		if info := op.Info(); p.Enter(info.Name) {
			return info.Result
		}
	}
	p.Unexpected("a constant")
	return module.I32
}

// lane reads a number or a pattern into r, from the given bit up.
func (p *parser) lane(r *Result, f scan.Format, bit int, patterns bool) {
	var value, mask uint64
	switch nans := patterns && f.Float; {
	case nans && p.Keyword("nan:canonical"):
		value, mask = f.CanonicalNaN(), f.Mask()&^f.SignBit()
	case nans && p.Keyword("nan:arithmetic"):
		value, mask = f.CanonicalNaN(), f.CanonicalNaN()
	default:
		value, mask = p.Number(f), f.Mask()
	}
	r.Bits[bit/64] |= value << (bit % 64)
	r.Mask[bit/64] |= mask << (bit % 64)
}
