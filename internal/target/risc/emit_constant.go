package risc

import (
	"encoding/binary"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// maxRecipe is the most instructions that are spent on a constant rather than a load. An i32 needs two at most.
const maxRecipe = 3

// step is an instruction of a recipe.
type step struct {
	op   Op
	size uint8
	imm  int32
}

// recipe is the instructions that make an integer. Each after the first changes what the one before it left.
type recipe struct {
	steps [8]step
	n     int
}

func (r recipe) then(in Inst) recipe {
	r.steps[r.n] = step{in.Operation(), in.Size, int32(in.Imm)}
	r.n++
	return r
}

// thenAdd adds the low 12 bits, unless they are zeros.
func (r recipe) thenAdd(t ssa.Type, lower int64) recipe {
	if lower == 0 {
		return r
	}
	return r.then(AddImm.Of(t).With(lower))
}

// recipeFor makes a wide integer from its top down, 12 bits or more at a time.
func recipeFor(n int64) recipe {
	switch upper, lower := split(n); {
	case upper == 0:
		return recipe{}.then(LoadImm.Wide().With(n))
	case fixed.FitsSigned(n, 32): // the upper part may have overflowed, which a 32-bit sum undoes
		return recipe{}.then(LoadUpper.Wide().With(int64(int32(n-lower)>>lowerBits))).thenAdd(ssa.I32, lower)
	case n&(n+1) == 0:
		return recipeFor(-1).then(ShiftRightImm.Wide().With(int64(bits.LeadingZeros64(uint64(n)))))
	case fixed.FitsSigned(upper, 32-lowerBits):
		return recipeFor(n-lower).thenAdd(ssa.I64, lower)
	default:
		zeros := bits.TrailingZeros64(uint64(n - lower))
		return recipeFor((n-lower)>>zeros).then(ShiftLeftImm.Wide().With(int64(zeros))).thenAdd(ssa.I64, lower)
	}
}

func (e *emitter) follow(r recipe, to mach.Reg) {
	for _, s := range r.steps[:r.n] {
		e.emit(s.op.Sized(s.size).With(int64(s.imm)), to, to)
	}
}

func (e *emitter) loadInteger(to mach.Reg, n int64) { e.follow(recipeFor(n), to) }

// LoadConstant implements [codegen.Mover]. It may use Far.
func (e *emitter) LoadConstant(to mach.Reg, loc mach.Loc) {
	constant := &e.Func.Consts[loc.Index()]
	t := constant.Type
	n := t.Signed(binary.LittleEndian.Uint64(constant.Bits[:]))
	switch r := recipeFor(n); {
	case t.IsInt() && r.n <= maxRecipe:
		e.follow(r, to)
	case n == 0:
		e.emit(FloatFromBits.Of(t), to, Zero)
	case r.n < maxRecipe:
		e.follow(r, e.Far)
		e.emit(FloatFromBits.Of(t), to, e.Far)
	default:
		e.referToLabel(wholeAccess(t, Load, LoadFloat), to, e.ConstLabel(loc))
	}
}

// addConstant adds any number to a pointer, which may be SP, in one step. It may use Far.
func (e *emitter) addConstant(to, from mach.Reg, n int64) {
	if in := AddImm.Wide().With(n); e.fits(in) {
		e.emit(in, to, from)
		return
	}
	e.loadInteger(e.Far, n)
	e.emit(Add.Wide(), to, from, e.Far)
}
