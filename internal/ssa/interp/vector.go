package interp

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// Only optimized code has a v256, so its high half is kept apart, and cells stay small.

func (fr *frame) upperCell(i int) *Value {
	if fr.upper == nil {
		fr.upper = make([]Value, len(fr.cells))
	}
	return &fr.upper[i]
}

// half reads the low (0) or high (1) half of an operand. One that is no v256 is the same for both, as is a constant.
func (fr *frame) half(v ssa.Value, half int) Value {
	if in := fr.f.Inst(v); half == 0 || in.Type != ssa.V256 || in.Op == ssa.OpConst {
		return fr.value(v)
	}
	return *fr.upperCell(int(v))
}

func (fr *frame) vector(v ssa.Value) {
	if fr.cells[v] = fr.computeHalf(v, 0); fr.f.Type(v) == ssa.V256 {
		*fr.upperCell(int(v)) = fr.computeHalf(v, 1)
	}
}

func (fr *frame) computeHalf(v ssa.Value, half int) Value {
	in := fr.f.Inst(v)
	var operands [3]ssa.Vector
	for i, arg := range fr.f.Args(v) {
		operands[i] = fr.half(arg, half).Vector()
	}
	if in.Op == ssa.OpShuffle {
		operands[2] = fr.f.Vectors[in.Imm]
	}
	return VectorValue(eval.Vector(in, operands[0], operands[1], operands[2]))
}

// accessHalves loads or stores a v256.
func (fr *frame) accessHalves(v ssa.Value, memory []byte) {
	low, high := (*ssa.Vector)(memory), (*ssa.Vector)(memory[len(ssa.Vector{}):])
	if in := fr.f.Inst(v); in.Op == ssa.OpStore {
		*low, *high = fr.half(in.Args[2], 0).Vector(), fr.half(in.Args[2], 1).Vector()
	} else {
		fr.cells[v], *fr.upperCell(int(v)) = VectorValue(*low), VectorValue(*high)
	}
}
