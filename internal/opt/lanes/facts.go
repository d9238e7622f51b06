package lanes

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

// interval is the least and the greatest that an integer can be, read as signed.
type interval struct{ low, high int64 }

func signedRange(t ssa.Type) interval {
	return interval{^int64(t.Mask() >> 1), int64(t.Mask() >> 1)}
}

// unsignedRange is for types narrower than i64.
func unsignedRange(t ssa.Type) interval { return interval{0, int64(t.Mask())} }

func (r interval) within(other interval) bool { return other.low <= r.low && r.high <= other.high }

func (r interval) union(other interval) interval {
	return interval{min(r.low, other.low), max(r.high, other.high)}
}

func (r interval) isBelow(power int) bool { return r.within(interval{-1 << power, 1 << power}) }

// fit returns the narrowest lane from which the integer can be extended: with zeros if it cannot be negative.
func (r interval) fit() ssa.Type {
	t := ssa.I8
	for t < ssa.I64 && !r.within(signedRange(t)) && !r.within(unsignedRange(t)) {
		t++
	}
	return t
}

// widthOf returns the integer type that is as wide as a scalar.
func widthOf(t ssa.Type) ssa.Type {
	if t.IsFloat() {
		return t - ssa.F32 + ssa.I32
	}
	return t
}

// describe works out what is known of a new expression.
func (l *Loop) describe(e Expr) node {
	n := node{Expr: e, phase: math.Inf(1), loads: e.IsLoad(), carries: e.Op == OpCarried, varies: e.Op == OpCarried || e.Op == OpCounter || e.Op == OpRamp}
	switch {
	case e.Op == OpCounter:
		n.phase = float64(e.Type.Signed(e.Imm)) / float64(l.nodes[e.Args[1]].low)
	case (e.IsLoad() || e.Op == ssa.OpStore) && l.Streams[e.Stream()].Step != 0:
		n.varies, n.phase = true, float64(e.Offset())/float64(l.Streams[e.Stream()].Step)
	}
	for _, arg := range e.Args {
		operand := &l.nodes[arg]
		if n.loads = n.loads || operand.loads; operand.varies {
			n.varies, n.carries, n.phase = true, n.carries || operand.carries, min(n.phase, operand.phase)
		}
	}
	switch {
	case e.Type.IsInt():
		n.interval = signedRange(e.Type)
		if r, ok := l.rangeOf(&e); ok && r.within(n.interval) {
			n.interval = r
		}
		if n.varies {
			n.floor = min(l.floorOf(&n), e.Type)
		}
	case e.Type.IsFloat():
		n.interval, n.floor = signedRange(widthOf(e.Type)), widthOf(e.Type)
	}
	return n
}

// rangeOf returns the range of the exact result, which may not fit the type.
func (l *Loop) rangeOf(e *Expr) (r interval, ok bool) {
	x, y := l.nodes[e.Args[0]].interval, l.nodes[e.Args[1]].interval
	switch e.Op {
	case ssa.OpConst:
		return interval{e.Type.Signed(e.Imm), e.Type.Signed(e.Imm)}, true
	case OpOutside:
		if in := l.f.Inst(ssa.Value(e.Imm)); in.Op == ssa.OpSExtLow || in.Op == ssa.OpLoadSigned {
			return signedRange(in.Part), true
		}
		known := analysis.RangeOf(l.f, ssa.Value(e.Imm))
		return interval{int64(known.Min), int64(known.Max)}, known.Max <= math.MaxInt64
	case ssa.OpLoad, ssa.OpVAddSatU, ssa.OpVSubSatU, ssa.OpVAvgU:
		return unsignedRange(e.Part), e.Part < ssa.I64
	case ssa.OpLoadSigned, ssa.OpSExtLow, ssa.OpVAddSatS, ssa.OpVSubSatS:
		return signedRange(e.Part), true
	case ssa.OpCmp:
		return interval{0, 1}, true
	case ssa.OpPopcnt:
		return interval{0, int64(e.Type.Bits())}, true
	case ssa.OpZExt:
		if x.low < 0 {
			return unsignedRange(l.nodes[e.Args[0]].Type), true
		}
		return x, true
	case ssa.OpSExt, ssa.OpTrunc:
		return x, true
	case ssa.OpSelect:
		return y.union(l.nodes[e.Args[2]].interval), true
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		return rangeOfShift(e, x, y)
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpVMinU, ssa.OpVMaxU:
		return rangeOfUnsigned(e.Op, x, y), true
	}
	return rangeOfArithmetic(e.Op, x, y)
}

func rangeOfShift(e *Expr, x, counts interval) (r interval, ok bool) {
	count := uint(counts.low) % e.Type.Bits()
	switch {
	case counts.low != counts.high:
		return x.union(interval{}), e.Op == ssa.OpAShr || e.Op == ssa.OpLShr && x.low >= 0
	case e.Op == ssa.OpShl:
		return interval{x.low << count, x.high << count}, count < 62 && x.isBelow(62-int(count))
	case e.Op == ssa.OpLShr && x.low < 0:
		return interval{0, int64(e.Type.Mask() >> count)}, count > 0
	}
	return interval{x.low >> count, x.high >> count}, true
}

func rangeOfUnsigned(op ssa.Op, x, y interval) interval {
	if x.low < 0 || y.low >= 0 && y.high < x.high {
		x, y = y, x
	}
	if x.low >= 0 && (op == ssa.OpAnd || op == ssa.OpVMinU) {
		return interval{0, x.high}
	}
	both := x.union(y)
	ones := int64(1)<<bits.Len64(uint64(max(both.high, ^both.low))) - 1
	return interval{^ones * int64(bit(both.low < 0)), ones}
}

func rangeOfArithmetic(op ssa.Op, x, y interval) (r interval, ok bool) {
	both := x.union(y)
	switch op {
	case ssa.OpAdd:
		return interval{x.low + y.low, x.high + y.high}, both.isBelow(61)
	case ssa.OpSub:
		return interval{x.low - y.high, x.high - y.low}, both.isBelow(61)
	case ssa.OpMul:
		a, b, c, d := x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high
		return interval{min(a, b, c, d), max(a, b, c, d)}, both.isBelow(31)
	case ssa.OpVMinS:
		return interval{both.low, min(x.high, y.high)}, true
	case ssa.OpVMaxS:
		return interval{max(x.low, y.low), both.high}, true
	case ssa.OpVAbs:
		return interval{0, max(x.high, -x.low)}, x.isBelow(61)
	case opDistance:
		return interval{0, both.high - both.low}, both.isBelow(61)
	}
	return r, false
}

// floorOf returns the narrowest lanes for an integer that varies. Where the low bits of the
// result need only those of the operands, that is the width of the widest source. Elsewhere it
// is one that holds the operands and the result whole.
func (l *Loop) floorOf(n *node) ssa.Type {
	x, y, z := &l.nodes[n.Args[0]], &l.nodes[n.Args[1]], &l.nodes[n.Args[2]]
	count, isConstant := l.constant(n.Args[1])
	switch n.Op {
	case ssa.OpLoad, ssa.OpLoadSigned, ssa.OpVAvgU, ssa.OpVAddSatS, ssa.OpVAddSatU, ssa.OpVSubSatS, ssa.OpVSubSatU:
		return n.Part
	case ssa.OpCmp, OpCounter:
		return ssa.I8
	case ssa.OpAdd, ssa.OpSub, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpZExt, ssa.OpSExt, ssa.OpTrunc, ssa.OpSExtLow:
		return max(x.floor, y.floor)
	case ssa.OpMul:
		return max(x.floor, y.floor, ssa.I16)
	case ssa.OpSelect:
		return max(y.floor, z.floor, ssa.I8)
	case ssa.OpVMinS, ssa.OpVMaxS, ssa.OpVMinU, ssa.OpVMaxU, opDistance:
		return max(x.floor, y.floor, x.union(y.interval).fit(), n.fit())
	case ssa.OpVAbs:
		return max(x.floor, x.union(interval{-1, -1}).fit(), n.fit())
	case ssa.OpShl:
		if isConstant {
			return x.floor
		}
	case ssa.OpLShr, ssa.OpAShr:
		if isConstant && (n.Op == ssa.OpAShr || x.low >= 0) {
			return max(x.floor, x.fit(), interval{0, 1 << min(uint(count)%n.Type.Bits(), 62)}.fit())
		}
	}
	return n.Type
}
