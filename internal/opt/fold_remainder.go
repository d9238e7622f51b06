package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// This file lets a quotient and a remainder of the same operands share one division.
//
//	r = urem x, y              q = udiv x, y
//	q = udiv x, y       =>     r = sub x, (mul q, y)

var divisionsShared = tuning.NewMetric("divisions_shared", "remainders computed from the quotient of the same operands")

// maxPairDistance bounds the search back from a division for its remainder.
const maxPairDistance = 16

// partnerOf returns the remainder for a division, and the division for a remainder.
func partnerOf(op ssa.Op) ssa.Op {
	const distance = ssa.OpSRem - ssa.OpSDiv
	if op == ssa.OpSDiv || op == ssa.OpUDiv {
		return op + distance
	}
	return op - distance
}

// foldDivisionPair returns a value for in, if its partner has run.
func (p *folder) foldDivisionPair(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	partner := operation(partnerOf(in.Op), in.Type, x, y)
	match, found := p.numbers.find(p.f, &partner, timeless)
	switch {
	case !found || !p.canShare(match.value):
		return ssa.NoValue
	case in.Op == ssa.OpSRem || in.Op == ssa.OpURem:
		p.record.Count(divisionsShared)
		return p.binary(ssa.OpSub, x, p.binary(ssa.OpMul, match.value, y))
	}
	return p.divideBefore(in, match.value)
}

// divideBefore puts a division in the place of its remainder, if that is near and nothing can tell.
func (p *folder) divideBefore(division *ssa.Inst, remainder ssa.Value) ssa.Value {
	f, start := p.f, max(len(p.list)-maxPairDistance, 0)
	at := start + slices.Index(p.list[start:], remainder)
	// A signed division has a trap of its own, which must not overtake anything.
	isNoticed := func(v ssa.Value) bool {
		in := f.Inst(v)
		return in.MustRun() && (in.Op != ssa.OpStore || in.MayTrap() || division.MayTrap())
	}
	if at < start || division.Op == ssa.OpSDiv && slices.ContainsFunc(p.list[at+1:], isNoticed) {
		return ssa.NoValue
	}
	in := *division
	in.Flags &= f.Inst(remainder).Flags
	quotient := f.NewValue(in, p.block, f.Pos[remainder])
	product := f.NewValue(operation(ssa.OpMul, in.Type, quotient, in.Args[1]), p.block, f.Pos[remainder])
	f.Inherit(quotient, remainder)
	f.Inherit(product, remainder)
	*f.Inst(remainder) = operation(ssa.OpSub, in.Type, in.Args[0], product)
	p.list = slices.Insert(p.list, at, quotient, product)
	p.known.Set(quotient, analysis.KnownBits{})
	p.known.Set(product, analysis.KnownBits{})
	p.record.Count(divisionsShared)
	return quotient
}
