package codegen

import (
	"math"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Rules holds a target's way to select each operation, given its selector S. A
// rule returns the register with the current value.
type Rules[S any] [ssa.NumOps]func(s S, in ssa.Inst) mach.VReg

// Add sets the rule of some operations.
func (r *Rules[S]) Add(rule func(S, ssa.Inst) mach.VReg, ops ...ssa.Op) {
	for _, op := range ops {
		r[op] = rule
	}
}

// AddEffect sets the rule of some operations that have no value.
func (r *Rules[S]) AddEffect(rule func(S, ssa.Inst), ops ...ssa.Op) {
	r.Add(func(s S, in ssa.Inst) mach.VReg {
		rule(s, in)
		return mach.NoVReg
	}, ops...)
}

// Low returns a value with the same low 32 bits as v, for an instruction that reads no more.
func (s *Selector) Low(v ssa.Value) ssa.Value {
	if in := s.Func.Inst(v); in.Op == ssa.OpTrunc {
		return in.Args[0]
	}
	return v
}

// SignedConst returns the value of v, read as signed, if it is an integer constant.
func (s *Selector) SignedConst(v ssa.Value) (int64, bool) {
	bits, ok := s.Func.IntConst(v)
	if !ok {
		return 0, false
	}
	return s.Func.Type(v).Signed(bits), true
}

// IsConst reports whether v is the integer n, read as signed.
func (s *Selector) IsConst(v ssa.Value, n int64) bool {
	value, ok := s.SignedConst(v)
	return ok && value == n
}

// Private returns the instruction of v, and whether it is of op and can be folded into its user at no cost.
func (s *Selector) Private(v ssa.Value, op ssa.Op) (ssa.Inst, bool) {
	in := *s.Func.Inst(v)
	return in, in.Op == op && s.IsPrivate(v)
}

// Complemented returns x if v is a private ^x.
func (s *Selector) Complemented(v ssa.Value) (x ssa.Value, ok bool) {
	in, ok := s.Private(v, ssa.OpXor)
	return in.Args[0], ok && s.IsConst(in.Args[1], -1)
}

// Vanishes reports whether v leaves no instruction of its own if its one user absorbs it. Being private
// is not enough: that user may also have been folded into a later root, which then asked for v's register.
func (s *Selector) Vanishes(v ssa.Value) bool { return s.IsPrivate(v) && !s.values[v].needed }

// SwitchLimit returns the number of cases of the current switch, or 0 if its operand needs no check against that.
func (s *Selector) SwitchLimit() int64 {
	if cases := len(s.Func.Cases(s.root)); s.UpperBound(s.Func.Inst(s.root).Args[0]) >= uint64(cases) {
		return int64(cases)
	}
	return 0
}

// FloatBits returns the bits of the float of type t that is nearest to x.
func FloatBits(t ssa.Type, x float64) uint64 {
	if t == ssa.F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// FloatRange is the floats that a conversion to an integer accepts: those
// below the constant High, apart from those that stand to Low as TooLow says.
type FloatRange struct {
	Low, High ssa.Value
	TooLow    ssa.Cond // FLt or FLe
}

// ConversionRange returns the range of an OpToSigned or OpToUnsigned.
func (s *Selector) ConversionRange(in ssa.Inst) FloatRange {
	from := s.Func.Type(in.Args[0])
	// Both limits are exclusive, unless one below the lowest integer is no float.
	low, high, tooLow := -1.0, math.Ldexp(1, int(in.Type.Bits())), ssa.FLe
	if in.Op == ssa.OpToSigned {
		high /= 2
		if low = -high - 1; FloatBits(from, low) == FloatBits(from, -high) {
			tooLow = ssa.FLt
		}
	}
	return FloatRange{s.Func.Const(from, FloatBits(from, low)), s.Func.Const(from, FloatBits(from, high)), tooLow}
}
