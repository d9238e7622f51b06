package legalize

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// builder refills a block with old instructions and new ones. It folds what the
// constant halves and lanes of operands make trivial, so expansions need few special cases.
type builder struct {
	f     *ssa.Func
	block ssa.Block
	pos   ssa.Pos
	old   []ssa.Value
}

// begin empties a block, and returns its instructions.
func (b *builder) begin(block ssa.Block) []ssa.Value {
	data := b.f.Block(block)
	b.block, b.old, data.Insts = block, append(b.old[:0], data.Insts...), data.Insts[:0]
	return b.old
}

// take readies an old instruction for rewriting, and returns a copy of it.
func (b *builder) take(v ssa.Value) ssa.Inst {
	b.pos = b.f.Pos[v]
	b.resolve(b.f.Args(v))
	return *b.f.Inst(v)
}

func (b *builder) resolve(values []ssa.Value) {
	for i, v := range values {
		values[i] = b.f.Resolve(v)
	}
}

func (b *builder) keep(v ssa.Value) {
	data := b.f.Block(b.block)
	data.Insts = append(data.Insts, v)
}

// insert adds an instruction as it is.
func (b *builder) insert(in ssa.Inst) ssa.Value {
	v := b.f.NewValue(in, b.block, b.pos)
	b.keep(v)
	return v
}

// op returns the result of a scalar operation on x and perhaps y.
func (b *builder) op(op ssa.Op, t ssa.Type, x, y ssa.Value) ssa.Value {
	return b.emit(ssa.Inst{Op: op, Type: t, Args: [3]ssa.Value{x, y}})
}

func (b *builder) emit(in ssa.Inst) ssa.Value {
	if in.Op.Is(ssa.Commutes) && b.isConst(in.Args[0]) {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	if v := b.simplify(&in); v != ssa.NoValue {
		return v
	}
	return b.insert(in)
}

func (b *builder) simplify(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	exact := in.Type.IsInt() || in.Op == ssa.OpBitcast || in.Op == ssa.OpFromHalves
	if exact && b.isConst(x) && (y == ssa.NoValue || b.isConst(y)) {
		if bits, _, trapped := eval.Scalar(in, b.f.Type(x), b.f.Inst(x).Imm, b.f.Inst(y).Imm); !trapped {
			return b.f.Const(in.Type, bits)
		}
	}
	switch in.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpOr, ssa.OpXor, ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		if b.is(y, 0) {
			return x
		}
	case ssa.OpAnd, ssa.OpMul, ssa.OpUMulHigh:
		if b.is(y, 0) {
			return y
		} else if in.Op == ssa.OpAnd && b.is(y, in.Type.Mask()) {
			return x
		}
	case ssa.OpShlOut, ssa.OpLShrOut:
		if b.is(x, 0) {
			return x
		}
	case ssa.OpBitcast:
		if inner := b.f.Inst(x); inner.Op == ssa.OpBitcast {
			return inner.Args[0]
		}
	}
	return ssa.NoValue
}

func (b *builder) isConst(v ssa.Value) bool { return b.f.Inst(v).Op == ssa.OpConst }

func (b *builder) is(v ssa.Value, want uint64) bool {
	bits, ok := b.f.IntConst(v)
	return ok && bits == want
}

func (b *builder) i32(bits uint64) ssa.Value { return b.f.Const(ssa.I32, bits) }

// like returns a constant of the type of x.
func (b *builder) like(x ssa.Value, bits uint64) ssa.Value { return b.f.Const(b.f.Type(x), bits) }

// float returns a constant of the type of the float x.
func (b *builder) float(x ssa.Value, c float64) ssa.Value {
	if b.f.Type(x) == ssa.F32 {
		return b.like(x, uint64(math.Float32bits(float32(c))))
	}
	return b.like(x, math.Float64bits(c))
}

func (b *builder) unary(op ssa.Op, x ssa.Value) ssa.Value { return b.binary(op, x, ssa.NoValue) }

func (b *builder) binary(op ssa.Op, x, y ssa.Value) ssa.Value { return b.op(op, b.f.Type(x), x, y) }

// with applies op to an integer and a constant.
func (b *builder) with(op ssa.Op, x ssa.Value, bits uint64) ssa.Value {
	return b.binary(op, x, b.like(x, bits))
}

func (b *builder) add(x, y ssa.Value) ssa.Value { return b.binary(ssa.OpAdd, x, y) }
func (b *builder) sub(x, y ssa.Value) ssa.Value { return b.binary(ssa.OpSub, x, y) }
func (b *builder) mul(x, y ssa.Value) ssa.Value { return b.binary(ssa.OpMul, x, y) }
func (b *builder) and(x, y ssa.Value) ssa.Value { return b.binary(ssa.OpAnd, x, y) }
func (b *builder) or(x, y ssa.Value) ssa.Value  { return b.binary(ssa.OpOr, x, y) }
func (b *builder) neg(x ssa.Value) ssa.Value    { return b.sub(b.like(x, 0), x) }
func (b *builder) not(x ssa.Value) ssa.Value    { return b.with(ssa.OpXor, x, math.MaxUint64) }

// convert turns x into a t, unless it is one.
func (b *builder) convert(op ssa.Op, t ssa.Type, x ssa.Value) ssa.Value {
	if b.f.Type(x) == t {
		return x
	}
	return b.op(op, t, x, ssa.NoValue)
}

// signExtend extends the low part of x in place.
func (b *builder) signExtend(part ssa.Type, x ssa.Value) ssa.Value {
	if b.f.Type(x) == part {
		return x
	}
	return b.emit(ssa.Inst{Op: ssa.OpSExtLow, Type: b.f.Type(x), Part: part, Args: [3]ssa.Value{x}})
}

// truncate converts a float that is known to be in range to an integer.
func (b *builder) truncate(op ssa.Op, t ssa.Type, x ssa.Value) ssa.Value {
	return b.emit(ssa.Inst{Op: op, Type: t, Flags: ssa.FlagNoTrap, Args: [3]ssa.Value{x}})
}

func (b *builder) compare(cond ssa.Cond, x, y ssa.Value) ssa.Value {
	return b.emit(ssa.Inst{Op: ssa.OpCmp, Type: ssa.I32, Args: [3]ssa.Value{x, y}, Imm: uint64(cond)})
}

// test compares an integer with a constant.
func (b *builder) test(cond ssa.Cond, x ssa.Value, bits uint64) ssa.Value {
	return b.compare(cond, x, b.like(x, bits))
}

func (b *builder) choose(cond, ifTrue, ifFalse ssa.Value) ssa.Value {
	switch {
	case b.is(cond, 0):
		return ifFalse
	case b.isConst(cond) || ifTrue == ifFalse:
		return ifTrue
	}
	return b.insert(ssa.Inst{Op: ssa.OpSelect, Type: b.f.Type(ifTrue), Args: [3]ssa.Value{cond, ifTrue, ifFalse}})
}

func (b *builder) trapIf(cond ssa.Value, code ssa.TrapCode) {
	if !b.is(cond, 0) {
		b.insert(ssa.Inst{Op: ssa.OpTrapIf, Args: [3]ssa.Value{cond}, Imm: uint64(code)})
	}
}

func signBit(t ssa.Type) uint64 { return 1 << (t.Bits() - 1) }
