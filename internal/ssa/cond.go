package ssa

// Cond is the relation that a comparison tests.
type Cond uint8

// Each relation stands next to its negation. Integers use those up to UGt and
// floats the rest. A float relation is false if an operand is NaN, except FNe
// and the FNot ones, which are then true.
const (
	Eq Cond = iota
	Ne
	SLt
	SGe
	SLe
	SGt
	ULt
	UGe
	ULe
	UGt
	FEq
	FNe
	FLt
	FNotLt
	FLe
	FNotLe
	FGt
	FNotGt
	FGe
	FNotGe
	NumConds
)

var condFacts = [NumConds]struct {
	name    string
	swapped Cond
}{
	Eq: {"eq", Eq}, Ne: {"ne", Ne},
	SLt: {"slt", SGt}, SGe: {"sge", SLe}, SLe: {"sle", SGe}, SGt: {"sgt", SLt},
	ULt: {"ult", UGt}, UGe: {"uge", ULe}, ULe: {"ule", UGe}, UGt: {"ugt", ULt},
	FEq: {"feq", FEq}, FNe: {"fne", FNe},
	FLt: {"flt", FGt}, FNotLt: {"fnotlt", FNotGt}, FLe: {"fle", FGe}, FNotLe: {"fnotle", FNotGe},
	FGt: {"fgt", FLt}, FNotGt: {"fnotgt", FNotLt}, FGe: {"fge", FLe}, FNotGe: {"fnotge", FNotLe},
}

func (c Cond) String() string { return condFacts[c].name }

// Negated returns the relation that holds exactly when c does not.
func (c Cond) Negated() Cond { return c ^ 1 }

// Swapped returns the relation that means c when its operands change places.
func (c Cond) Swapped() Cond { return condFacts[c].swapped }

// IsFloat reports whether c compares floats.
func (c Cond) IsFloat() bool { return c >= FEq }

// IsSigned reports whether c orders integers by their signed values.
func (c Cond) IsSigned() bool { return SLt <= c && c <= SGt }

// IsOrder reports whether c orders integers.
func (c Cond) IsOrder() bool { return SLt <= c && c <= UGt }

// IsLess reports whether c says that an integer is less than another, or at most that.
func (c Cond) IsLess() bool { return c == SLt || c == SLe || c == ULt || c == ULe }

// OrEqual returns the order that holds when c does, and of equal integers.
func (c Cond) OrEqual() Cond {
	if c == SLt || c == SGt || c == ULt || c == UGt {
		return c.Swapped().Negated()
	}
	return c
}
