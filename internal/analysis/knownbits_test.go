package analysis_test

import (
	"math/rand/v2"
	"testing"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// binaryOps are the integer operations on two operands of one type.
func binaryOps() (ops []ssa.Op) {
	for op := range ssa.NumOps {
		if form := op.Info().Form; form == ssa.FormIntBinary || form == ssa.FormShift {
			ops = append(ops, op)
		}
	}
	return ops
}

// forOperands calls try with every pair of bytes, or with as many pairs of a wider type.
func forOperands(t ssa.Type, random *rand.Rand, try func(x, y uint64)) {
	for i := range uint64(1 << 16) {
		if t == ssa.I8 {
			try(i>>8, i&0xff)
		} else {
			try(skewedBits(random)&t.Mask(), skewedBits(random)&t.Mask())
		}
	}
}

// skewedBits favours runs of zeros and of ones, which carry far.
func skewedBits(random *rand.Rand) uint64 {
	choices := [...]uint64{0, random.Uint64(), random.Uint64() & random.Uint64(), random.Uint64() >> random.IntN(64), 1<<random.IntN(64) - 1}
	return choices[random.IntN(len(choices))] ^ -random.Uint64N(2)
}

func reveal(x, bits uint64) analysis.KnownBits {
	return analysis.KnownBits{Zeros: ^x & bits, Ones: x & bits}
}

// bitsFixture is a table that knows something of two parameters.
type bitsFixture struct {
	f     ssa.Func
	table analysis.KnownBitsTable
	x, y  ssa.Value
}

func newBitsFixture(t ssa.Type) *bitsFixture {
	b := new(bitsFixture)
	b.f.Reset("f", &ssa.Signature{}, ssa.I64)
	b.x, b.y = b.f.AddParam(ssa.Entry, t), b.f.AddParam(ssa.Entry, t)
	b.table.Reset(&b.f)
	return b
}

func (b *bitsFixture) check(t *testing.T, in *ssa.Inst, x, y uint64) {
	result, _, trapped := eval.Scalar(in, b.f.Type(b.x), x, y)
	if known := b.table.Infer(in); !trapped && known.Excludes(result) {
		t.Fatalf("%s.%s of %#x and %#x is %#x, but %#x and %#x give %#x",
			in.Op, in.Type, x, y, result, b.table.Of(b.x), b.table.Of(b.y), known)
	}
}

func TestKnownBitsOfBinaryOperations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ops := binaryOps()
	for _, typ := range []ssa.Type{ssa.I8, ssa.I8, ssa.I8, ssa.I32, ssa.I64} {
		b := newBitsFixture(typ)
		var in ssa.Inst
		forOperands(typ, random, func(x, y uint64) {
			b.table.Set(b.x, reveal(x, skewedBits(random)))
			b.table.Set(b.y, reveal(y, skewedBits(random)))
			for _, op := range ops {
				in = ssa.Inst{Op: op, Type: typ, Args: [3]ssa.Value{b.x, b.y}}
				b.check(t, &in, x, y)
			}
			for cond := range ssa.FEq {
				in = ssa.Inst{Op: ssa.OpCmp, Type: ssa.I32, Imm: uint64(cond)}
				want, _, _ := eval.Scalar(&in, typ, x, y)
				holds, decided := analysis.Decide(cond, typ, b.table.Of(b.x), b.table.Of(b.y))
				if exact := b.table.Of(b.x).IsConstant() && b.table.Of(b.y).IsConstant(); decided && holds != (want == 1) || exact && !decided {
					t.Fatalf("%#x %s %#x: holds %v, decided %v", x, cond, y, holds, decided)
				}
			}
		})
	}
}

func TestKnownBitsOfUnaryOperations(t *testing.T) {
	for _, c := range []struct {
		op             ssa.Op
		from, to, part ssa.Type
	}{
		{ssa.OpClz, ssa.I8, ssa.I8, 0}, {ssa.OpCtz, ssa.I8, ssa.I8, 0}, {ssa.OpPopcnt, ssa.I8, ssa.I8, 0},
		{ssa.OpZExt, ssa.I8, ssa.I32, 0}, {ssa.OpSExt, ssa.I8, ssa.I16, 0}, {ssa.OpSExt, ssa.I32, ssa.I64, 0},
		{ssa.OpTrunc, ssa.I64, ssa.I8, 0}, {ssa.OpSExtLow, ssa.I32, ssa.I32, ssa.I8},
	} {
		b := newBitsFixture(c.from)
		in := ssa.Inst{Op: c.op, Type: c.to, Part: c.part, Args: [3]ssa.Value{b.x}}
		forOperands(c.from, rand.New(rand.NewPCG(2, 2)), func(x, revealed uint64) {
			b.table.Set(b.x, reveal(x, revealed))
			b.check(t, &in, x, 0)
		})
	}
}

func TestKnownBitsAreWorthHaving(t *testing.T) {
	b := newBitsFixture(ssa.I8)
	b.table.Set(b.x, analysis.KnownBits{Zeros: 0b1110_0011}) // 0, 4, ... 28
	b.table.Set(b.y, analysis.Exactly(2))
	for op, want := range map[ssa.Op]uint64{
		ssa.OpAdd: 0b1_1110, ssa.OpMul: 0b11_1000, ssa.OpShl: 0b111_0000, ssa.OpAShr: 0b111,
		ssa.OpRotR: 0b111, ssa.OpUDiv: 0b1111, ssa.OpURem: 1, ssa.OpAnd: 0, ssa.OpUMulHigh: 0,
	} {
		if got := b.table.Infer(&ssa.Inst{Op: op, Type: ssa.I8, Args: [3]ssa.Value{b.x, b.y}}).Max(); got != want {
			t.Errorf("%s may set the bits %#b, want %#b", op, got, want)
		}
	}
}
