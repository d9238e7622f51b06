package opt

import (
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var byteSwapsRecognized = tuning.NewMetric("byte_swaps_recognized", "trees of shifts and masks turned into one byte swap")

// covers reports whether x is known to have every bit that y may have.
func (p *folder) covers(x, y ssa.Value) bool {
	return x == y || p.known.Of(y).Max()&^p.known.Of(x).Ones == 0
}

func (p *folder) foldAnd(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	switch {
	case p.covers(y, x):
		return x
	case p.covers(x, y):
		return y
	case in.Type == ssa.I64 && p.f.Inst(x).Op != ssa.OpAnd && p.is(y, ssa.I32.Mask()):
		return p.convert(ssa.OpZExt, ssa.I64, p.convert(ssa.OpTrunc, ssa.I32, x))
	case p.f.Inst(x).Op == ssa.OpOr && p.isConst(y):
		return p.foldFieldUpdate(in, p.f.Inst(y).Imm)
	}
	return p.reassociate(in)
}

func (p *folder) foldOr(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	switch {
	case p.covers(x, y):
		return x
	case p.covers(y, x):
		return y
	case p.isConst(y):
		return p.reassociate(in)
	}
	if v := p.foldRotate(in); v != ssa.NoValue {
		return v
	}
	if v := p.foldRejoin(in); v != ssa.NoValue {
		return v
	}
	if v := p.foldWord(in); v != ssa.NoValue {
		return v
	}
	return p.foldByteSwap(in)
}

func (p *folder) foldXor(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	switch {
	case x == y:
		return p.f.Const(in.Type, 0)
	case p.is(y, 0):
		return x
	case p.is(y, 1) && p.f.Inst(x).Op == ssa.OpCmp:
		return p.negatedCompare(x)
	case p.isConst(y):
		return p.reassociate(in)
	}
	if v := p.otherOperand(x, ssa.OpXor, y); v != ssa.NoValue { // (a ^ y) ^ y
		return v
	}
	if v := p.otherOperand(y, ssa.OpXor, x); v != ssa.NoValue {
		return v
	}
	return p.foldRotate(in)
}

// byteTracer finds out whether an expression only rearranges the bytes of one
// value. It runs the expression on a sample whose bytes are 1, 2, 3 and so on.
type byteTracer struct {
	f      *ssa.Func
	source ssa.Value
	fuel   int
}

const (
	sampleBytes       = 0x0807060504030201
	maxByteTraceSteps = 32 // the usual swap of an i64 takes 29
)

func (p *folder) foldByteSwap(in *ssa.Inst) ssa.Value {
	tracer := byteTracer{f: p.f, fuel: maxByteTraceSteps}
	swapped := bits.ReverseBytes64(sampleBytes << (64 - in.Type.Bits()))
	if result, ok := tracer.traceOr(in); !ok || result != swapped || in.Type == ssa.I8 {
		return ssa.NoValue
	}
	p.record.Count(byteSwapsRecognized)
	return p.convert(ssa.OpByteSwap, in.Type, tracer.source)
}

func (t *byteTracer) traceOr(in *ssa.Inst) (result uint64, ok bool) {
	x, ok := t.trace(in.Args[0])
	if !ok {
		return 0, false
	}
	y, ok := t.trace(in.Args[1])
	return x | y, ok && nonzeroBytes(x)&nonzeroBytes(y) == 0
}

func (t *byteTracer) trace(v ssa.Value) (result uint64, ok bool) {
	if t.fuel--; t.fuel < 0 {
		return 0, false
	}
	in := t.f.Inst(v)
	if in.Op == ssa.OpOr {
		return t.traceOr(in)
	}
	if in.Op == ssa.OpAnd || in.Op.Info().Form == ssa.FormShift && in.Op != ssa.OpAShr {
		c, constant := t.f.IntConst(in.Args[1])
		if constant && (in.Op == ssa.OpAnd && c == nonzeroBytes(c) || in.Op != ssa.OpAnd && c%8 == 0) {
			x, ok := t.trace(in.Args[0])
			return moveBytes(in, x, c), ok
		}
	}
	if t.source == ssa.NoValue {
		t.source = v
	}
	return sampleBytes & in.Type.Mask(), v == t.source
}

// moveBytes applies a mask, a logical shift or a rotate by the constant c.
func moveBytes(in *ssa.Inst, x, c uint64) uint64 {
	width := uint64(in.Type.Bits())
	switch n := c % width; in.Op {
	case ssa.OpShl:
		x <<= n
	case ssa.OpLShr:
		x >>= n
	case ssa.OpRotL:
		x = x<<n | x>>(width-n)
	case ssa.OpRotR:
		x = x>>n | x<<(width-n)
	default:
		x &= c
	}
	return x & in.Type.Mask()
}

// nonzeroBytes returns 0xff in each byte where x is not zero.
func nonzeroBytes(x uint64) uint64 {
	x |= x >> 4
	x |= x >> 2
	x |= x >> 1
	return x & 0x0101010101010101 * 0xff
}
