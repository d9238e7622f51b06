package opt

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	branchesFolded = tuning.NewMetric("branches_folded", "branches and switches whose outcome is known")
	checksRemoved  = tuning.NewMetric("checks_removed", "conditional traps that cannot happen")
)

// outcome is what a branch or a conditional trap has shown of its operand, for
// all that is yet to be visited in the blocks that scope dominates.
type outcome struct {
	scope          ssa.Block
	known, nonzero bool
}

func (p *folder) assume(v ssa.Value, nonzero bool) {
	for int(v) >= len(p.outcomes) {
		p.outcomes = append(p.outcomes, outcome{})
	}
	p.outcomes[v] = outcome{p.block, true, nonzero}
}

// assumeEntry learns the condition of the branch that is the only way into b, or into the loop that b heads, if there is one.
func (p *folder) assumeEntry(b ssa.Block) {
	f := p.f
	e, ok := analysis.OnlyEntry(f, p.dominators, b)
	if !ok {
		return
	}
	from := f.Edge(e).From
	if branch := f.Inst(f.Terminator(from)); branch.Op == ssa.OpBranch {
		p.assume(branch.Args[0], f.Block(from).Succs[0] == e)
		p.assumeInterval(e)
	}
}

// decide returns whether the integer v is nonzero at the current place, if that is known.
func (p *folder) decide(v ssa.Value) (nonzero, decided bool) {
	if known := p.known.Of(v); known.Min() != 0 || known.Max() == 0 {
		return known.Min() != 0, true
	}
	if p.isNeverNull(v) {
		return true, true
	}
	if int(v) >= len(p.outcomes) {
		return false, false
	}
	o := p.outcomes[v]
	return o.nonzero, o.known && p.dominators.Dominates(o.scope, p.block)
}

// repeatedCompare decides a compare by an earlier test of it, or of its negation.
func (p *folder) repeatedCompare(in *ssa.Inst) (holds, decided bool) {
	for _, cond := range [...]ssa.Cond{in.Cond(), in.Cond().Negated()} {
		compare := comparison(cond, in.Args[0], in.Args[1])
		if earlier, found := p.numbers.find(p.f, &compare, timeless); found {
			if nonzero, decided := p.decide(earlier.value); decided {
				return nonzero == (cond == in.Cond()), true
			}
		}
	}
	return false, false
}

// maxConditionSteps bounds the search for a plainer condition.
const maxConditionSteps = 4

// plainCondition returns a value that is zero just when v is, or, if the user
// can swap its alternatives, just when v is not.
func (p *folder) plainCondition(v ssa.Value, canSwap bool) (plain ssa.Value, negated bool) {
	for range maxConditionSteps {
		in := p.f.Inst(v)
		x, y := in.Args[0], in.Args[1]
		switch {
		case in.Op == ssa.OpZExt, in.Op == ssa.OpSExt,
			in.Op == ssa.OpCmp && in.Cond() == ssa.Ne && p.is(y, 0),
			in.Op == ssa.OpTrunc && p.known.Of(x).Max() <= in.Type.Mask():
		case canSwap && in.Op == ssa.OpCmp && in.Cond() == ssa.Eq && p.is(y, 0),
			canSwap && in.Op == ssa.OpXor && p.is(y, 1) && p.known.Of(x).Max() == 1:
			negated = !negated
		default:
			return v, negated
		}
		v = x
	}
	return v, negated
}

// foldTrapIf reports whether the trap is certain, and so ends the block.
func (p *folder) foldTrapIf(v ssa.Value) (ends bool) {
	in := p.f.Inst(v)
	in.Args[0], _ = p.plainCondition(in.Args[0], false)
	switch traps, decided := p.decide(in.Args[0]); {
	case !decided:
		p.assume(in.Args[0], false)
	case !traps:
		p.record.Count(checksRemoved)
		return false
	default:
		*in = ssa.Inst{Op: ssa.OpTrap, Imm: in.Imm}
		p.f.RemoveSuccs(p.block)
		if p.record.Explaining {
			p.record.Decide("the check at position %d always fails: %s", p.f.OwnPos(v), in.TrapCode().Message())
		}
		ends = true
	}
	p.keep(v)
	return ends
}

func (p *folder) foldTerminator() {
	f := p.f
	in := f.Inst(f.Terminator(p.block))
	var operand uint64
	var decided bool
	switch in.Op {
	case ssa.OpBranch:
		var negated, nonzero bool
		if in.Args[0], negated = p.plainCondition(in.Args[0], true); negated {
			succs := f.Block(p.block).Succs // their order plays no part in dominance
			succs[0], succs[1] = succs[1], succs[0]
		}
		nonzero, decided = p.decide(in.Args[0])
		operand = boolBit(nonzero)
	case ssa.OpSwitch:
		operand = p.known.Of(in.Args[0]).Min()
		decided = p.isConst(in.Args[0]) || operand >= uint64(len(f.Cases(f.Terminator(p.block))))
	}
	if decided {
		jumpAlong(f, takenEdge(f, p.block, operand), p.record)
	}
}

// jumpAlong removes the other edges out of e's source, which are never taken.
func jumpAlong(f *ssa.Func, e ssa.Edge, record *tuning.Record) {
	if record.Explaining {
		v := f.Terminator(f.Edge(e).From)
		record.Decide("the %s at position %d always goes the same way", f.Inst(v).Op, f.OwnPos(v))
	}
	record.Count(branchesFolded)
	f.JumpAlong(e)
}
