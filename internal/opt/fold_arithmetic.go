package opt

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

func (p *folder) foldAdd(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	left, right := *p.f.Inst(x), *p.f.Inst(y)
	switch {
	case p.is(y, 0):
		return x
	case left.Op == ssa.OpSub && left.Args[1] == y: // (a - y) + y
		return left.Args[0]
	case right.Op == ssa.OpSub && right.Args[1] == x:
		return right.Args[0]
	case left.Op == ssa.OpSub && p.isConst(left.Args[0]) && p.isConst(y): // (c - a) + d
		return p.binary(ssa.OpSub, p.binary(ssa.OpAdd, left.Args[0], y), left.Args[1])
	case p.isConst(y):
		return p.reassociate(in)
	case right.Op == ssa.OpSub && p.is(right.Args[0], 0): // x + -a
		return p.binary(ssa.OpSub, x, right.Args[1])
	case left.Op == ssa.OpSub && p.is(left.Args[0], 0):
		return p.binary(ssa.OpSub, y, left.Args[1])
	}
	if v := p.foldWideProduct(in); v != ssa.NoValue {
		return v
	}
	return p.foldRotate(in)
}

func (p *folder) foldSub(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	if c, ok := p.f.IntConst(y); ok {
		sum := operation(ssa.OpAdd, in.Type, x, p.f.Const(in.Type, -c))
		if c != signBit(in.Type) {
			sum.Flags = in.Flags & ssa.FlagNoSignedWrap
		}
		return p.emit(sum)
	}
	switch right := *p.f.Inst(y); {
	case x == y:
		return p.f.Const(in.Type, 0)
	case right.Op == ssa.OpSub && right.Args[0] == x: // x - (x - a)
		return right.Args[1]
	case right.Op == ssa.OpSub && p.is(right.Args[0], 0): // x - -a
		return p.binary(ssa.OpAdd, x, right.Args[1])
	case right.Op == ssa.OpAdd && p.isConst(x) && p.isConst(right.Args[1]): // c - (a + d)
		return p.binary(ssa.OpSub, p.binary(ssa.OpSub, x, right.Args[1]), right.Args[0])
	}
	return p.otherOperand(x, ssa.OpAdd, y) // (a + y) - y
}

func (p *folder) foldMul(in *ssa.Inst) ssa.Value {
	x := in.Args[0]
	switch c, ok := p.f.IntConst(in.Args[1]); {
	case !ok:
		return ssa.NoValue
	case c == in.Type.Mask():
		return p.negate(x)
	case isPowerOfTwo(c):
		shift := operation(ssa.OpShl, in.Type, x, p.f.Const(in.Type, log2(c)))
		if c != signBit(in.Type) {
			shift.Flags = in.Flags
		}
		return p.emit(shift)
	}
	return p.reassociate(in)
}

// reassociate turns (x op c) op d into x op (c op d), for an associative op and constants c and d.
func (p *folder) reassociate(in *ssa.Inst) ssa.Value {
	inner := *p.f.Inst(in.Args[0])
	if inner.Op != in.Op || !p.isConst(inner.Args[1]) || !p.isConst(in.Args[1]) {
		return ssa.NoValue
	}
	return p.binary(in.Op, inner.Args[0], p.binary(in.Op, inner.Args[1], in.Args[1]))
}

// foldFloatDivision multiplies by the reciprocal of a power of two, which is exact.
func (p *folder) foldFloatDivision(in *ssa.Inst) ssa.Value {
	if !p.isConst(in.Args[1]) {
		return ssa.NoValue
	}
	const maxExponent = 126 // both the divisor and its reciprocal are normal, even as an f32
	divisor := floatOf(in.Type, p.f.Inst(in.Args[1]).Imm)
	if fraction, exponent := math.Frexp(divisor); math.Abs(fraction) != 0.5 || max(exponent, -exponent) >= maxExponent {
		return ssa.NoValue
	}
	reciprocal := math.Float64bits(1 / divisor)
	if in.Type == ssa.F32 {
		reciprocal = uint64(math.Float32bits(float32(1 / divisor)))
	}
	return p.binaryConst(ssa.OpFMul, in.Args[0], reciprocal)
}

func isPowerOfTwo(x uint64) bool { return x != 0 && x&(x-1) == 0 }

// log2 rounds down.
func log2(x uint64) uint64 { return uint64(bits.Len64(x) - 1) }
