package opt

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

func (p *folder) foldCompare(in *ssa.Inst) ssa.Value {
	in.Flags = 0 // the walk may give it uses that read more than its low byte
	if !in.Cond().IsFloat() {
		if v := p.foldIntCompare(in); v != ssa.NoValue {
			return v
		}
	}
	if holds, decided := p.repeatedCompare(in); decided {
		return p.truth(holds)
	}
	return ssa.NoValue
}

func (p *folder) truth(holds bool) ssa.Value { return p.f.Const(ssa.I32, boolBit(holds)) }

func (p *folder) foldIntCompare(in *ssa.Inst) ssa.Value {
	cond, x, y := in.Cond(), in.Args[0], in.Args[1]
	left, right := p.known.Of(x), p.known.Of(y)
	if x == y { // any number compares with itself alike
		left, right = analysis.Exactly(0), analysis.Exactly(0)
	}
	if holds, decided := analysis.Decide(cond, p.f.Type(x), left, right); decided {
		return p.truth(holds)
	}
	if v := p.narrowCompare(in); v != ssa.NoValue {
		return v
	}
	c, constant := p.f.IntConst(y)
	if !constant {
		return ssa.NoValue
	}
	switch holds, decided := p.decideByBounds(cond, x, c); {
	case decided:
		return p.truth(holds)
	case c == 0 && (cond == ssa.Eq || cond == ssa.Ne):
		return p.foldZeroTest(cond, x)
	case c == 0 && cond == ssa.ULe, c == 1 && cond == ssa.ULt, c == 1 && cond == ssa.Ne && left.Max() == 1:
		return p.compareConst(ssa.Eq, x, 0)
	case c == 0 && cond == ssa.UGt, c == 1 && cond == ssa.UGe, c == 1 && cond == ssa.Eq && left.Max() == 1:
		return p.compareConst(ssa.Ne, x, 0)
	}
	return ssa.NoValue
}

// foldZeroTest simplifies x == 0 or x != 0.
func (p *folder) foldZeroTest(cond ssa.Cond, x ssa.Value) ssa.Value {
	if nonzero, decided := p.decide(x); decided {
		return p.truth(nonzero == (cond == ssa.Ne))
	}
	switch inner := *p.f.Inst(x); {
	case cond == ssa.Ne && inner.Type == ssa.I32 && p.known.Of(x).Max() == 1:
		return x
	case cond == ssa.Eq && inner.Op == ssa.OpCmp:
		return p.negatedCompare(x)
	case inner.Op == ssa.OpSub || inner.Op == ssa.OpXor:
		return p.emit(comparison(cond, inner.Args[0], inner.Args[1]))
	}
	return ssa.NoValue
}

func (p *folder) negatedCompare(v ssa.Value) ssa.Value {
	in := p.f.Inst(v)
	return p.emit(comparison(in.Cond().Negated(), in.Args[0], in.Args[1]))
}

// narrowCompare compares what both operands were extended from. Sign extension
// keeps both orders. Zero extension makes the signed order the unsigned one.
func (p *folder) narrowCompare(in *ssa.Inst) ssa.Value {
	cond, x, y := in.Cond(), in.Args[0], in.Args[1]
	from, signed := p.extendedFrom(x)
	if from == ssa.Void {
		return ssa.NoValue
	}
	if c, constant := p.f.IntConst(y); constant {
		if signed && from.Signed(c) != p.f.Type(y).Signed(c) || !signed && c > from.Mask() {
			return ssa.NoValue
		}
	} else if otherFrom, otherSigned := p.extendedFrom(y); otherFrom != from || otherSigned != signed {
		return ssa.NoValue
	}
	if !signed && cond.IsSigned() {
		cond += ssa.ULt - ssa.SLt
	}
	return p.emit(comparison(cond, p.convert(ssa.OpTrunc, from, x), p.convert(ssa.OpTrunc, from, y)))
}

// extendedFrom returns the type that v is an extension of, or Void.
func (p *folder) extendedFrom(v ssa.Value) (from ssa.Type, signed bool) {
	switch in := p.f.Inst(v); {
	case in.Op == ssa.OpZExt || in.Op == ssa.OpSExt:
		return p.f.Type(in.Args[0]), in.Op == ssa.OpSExt
	case in.Op == ssa.OpSExtLow && in.Part == ssa.I32 && in.Type == ssa.I64:
		return ssa.I32, true
	}
	return ssa.Void, false
}

func (p *folder) foldSelect(in *ssa.Inst) ssa.Value {
	cond, negated := p.plainCondition(in.Args[0], true)
	x, y := in.Args[1], in.Args[2]
	if negated {
		x, y = y, x
	}
	if inner := p.f.Inst(x); inner.Op == ssa.OpSelect && inner.Args[0] == cond {
		x = inner.Args[1]
	}
	if inner := p.f.Inst(y); inner.Op == ssa.OpSelect && inner.Args[0] == cond {
		y = inner.Args[2]
	}
	in.Args = [3]ssa.Value{cond, x, y}

	if nonzero, decided := p.decide(cond); decided {
		return in.Args[2-boolBit(nonzero)]
	}
	switch {
	case x == y:
		return x
	case p.is(x, 1) && p.is(y, 0):
		return p.resize(ssa.OpZExt, in.Type, p.compareConst(ssa.Ne, cond, 0))
	case p.is(x, 0) && p.is(y, 1):
		return p.resize(ssa.OpZExt, in.Type, p.compareConst(ssa.Eq, cond, 0))
	case x == cond && p.is(y, 0):
		return x
	case p.otherOperand(cond, ssa.OpCmp, x) != y:
	case p.f.Inst(cond).Cond() == ssa.Eq: // x == y ? x : y
		return y
	case p.f.Inst(cond).Cond() == ssa.Ne:
		return x
	}
	return ssa.NoValue
}
