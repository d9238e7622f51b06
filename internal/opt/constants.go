package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var constantsPropagated = tuning.NewMetric("constants_propagated", "values found constant by assuming so around a loop")

// PropagateConstants finds the values that stay constant around a loop, and the
// branches that they decide (Wegman and Zadeck's sparse conditional propagation).
//
//	  jump loop(1)                     jump loop
//	loop(flag):                      loop:
//	  branch flag, body, odd    =>     jump body
//	odd:                             body:
//	  jump loop(0)                     jump loop
//	body:
//	  jump loop(flag)
//
// It visits the blocks that can be reached, and takes each parameter for its
// first argument until another differs. Whatever relied on that is then
// withdrawn. What is left holds by induction over any run.
//
// A value is visited once and withdrawn at most once, so the time is linear. It
// returns at once unless a constant enters a loop, since [Fold] finds the rest.
func PropagateConstants(c *Context) {
	f, p := c.Func, &c.propagator
	if !constantEntersLoop(f) {
		return
	}
	p.start(f)
	for len(p.blockWork) > 0 {
		p.visit(dense.Pop(&p.blockWork))
		p.settle()
	}
	p.rewrite(c.Record)
}

func constantEntersLoop(f *ssa.Func) bool {
	dominators := f.Dominators()
	isFloating := func(v ssa.Value) bool { return f.Home[v] == ssa.NoBlock }
	for rank, b := range dominators.Order {
		block := f.Block(b)
		goesBack := func(e ssa.Edge) bool { return dominators.Rank(f.Edge(e).From) >= rank }
		if len(block.Params) == 0 || !slices.ContainsFunc(block.Preds, goesBack) {
			continue
		}
		for _, e := range block.Preds {
			if !goesBack(e) && slices.ContainsFunc(f.Edge(e).Args, isFloating) {
				return true
			}
		}
	}
	return false
}

type propagator struct {
	f         *ssa.Func
	values    []assumption // by Value
	reliances []reliance   // entry 0 ends every list
	reached   []bool       // by Block
	taken     []bool       // by Edge
	blockWork []ssa.Block
	withdrawn []ssa.Value // whose dependents are yet to be told
	assumed   []ssa.Value // every value that ever had a constant
	scratch   ssa.Inst
}

type assumption struct {
	constant   ssa.Value // a floating value, or NoValue if it varies; of a terminator, its operand
	dependents int32     // the head of a list in reliances
}

type reliance struct {
	dependent ssa.Value
	next      int32
}

func (p *propagator) start(f *ssa.Func) {
	p.f = f
	p.values = dense.Zeroed(p.values, len(f.Insts))
	p.reliances = append(p.reliances[:0], reliance{})
	p.reached = dense.Zeroed(p.reached, len(f.Blocks))
	p.taken = dense.Zeroed(p.taken, len(f.Edges))
	p.assumed = p.assumed[:0]
	p.reached[ssa.Entry] = true
	p.blockWork = append(p.blockWork, ssa.Entry)
}

func (p *propagator) constant(v ssa.Value) ssa.Value {
	if p.f.Home[v] == ssa.NoBlock {
		return v
	}
	return p.values[v].constant
}

// assume takes v for a constant, unless that is NoValue, for as long as its sources stay so.
func (p *propagator) assume(v, constant ssa.Value, sources ...ssa.Value) {
	if constant == ssa.NoValue {
		return
	}
	if p.values[v].constant == ssa.NoValue {
		p.values[v].constant = constant
		p.assumed = append(p.assumed, v)
	}
	for _, source := range sources {
		if p.f.Home[source] != ssa.NoBlock {
			p.reliances = append(p.reliances, reliance{v, p.values[source].dependents})
			p.values[source].dependents = int32(len(p.reliances) - 1)
		}
	}
}

func (p *propagator) withdraw(v ssa.Value) {
	if p.values[v].constant != ssa.NoValue {
		p.values[v].constant = ssa.NoValue
		p.withdrawn = append(p.withdrawn, v)
	}
}

// settle withdraws all that relied on what has been withdrawn.
func (p *propagator) settle() {
	for len(p.withdrawn) > 0 {
		v := dense.Pop(&p.withdrawn)
		if p.f.Inst(v).Op.Is(ssa.Terminator) {
			p.takeAll(p.f.Home[v])
		}
		for i := p.values[v].dependents; i != 0; i = p.reliances[i].next {
			p.withdraw(p.reliances[i].dependent)
		}
	}
}

func (p *propagator) visit(b ssa.Block) {
	f := p.f
	for _, v := range f.Block(b).Insts {
		if in := f.Inst(v); !in.Op.Is(ssa.Variadic) && p.constant(in.Args[0]) != ssa.NoValue {
			p.evaluate(v)
		}
	}
	if operand := p.values[f.Terminator(b)].constant; operand != ssa.NoValue {
		p.take(takenEdge(f, b, f.Inst(operand).Imm))
	} else {
		p.takeAll(b)
	}
}

// evaluate visits an instruction whose first operand is constant so far.
func (p *propagator) evaluate(v ssa.Value) {
	in := *p.f.Inst(v)
	x, y := in.Args[0], in.Args[1]
	bits, isInt := p.f.IntConst(p.constant(x))
	switch {
	case in.Op == ssa.OpSelect && isInt:
		chosen := in.Args[1+boolBit(bits == 0)]
		p.assume(v, p.constant(chosen), x, chosen)
	case (in.Op == ssa.OpBranch || in.Op == ssa.OpSwitch) && isInt:
		p.assume(v, p.constant(x), x)
	default:
		p.scratch = in
		p.scratch.Args[0], p.scratch.Args[1] = p.constant(x), p.constant(y)
		p.assume(v, evaluate(p.f, &p.scratch), x, y)
	}
}

func (p *propagator) takeAll(b ssa.Block) {
	for _, e := range p.f.Block(b).Succs {
		p.take(e)
	}
}

func (p *propagator) take(e ssa.Edge) {
	if p.taken[e] {
		return
	}
	edge := p.f.Edge(e)
	first := !p.reached[edge.To]
	p.taken[e], p.reached[edge.To] = true, true
	if first {
		p.blockWork = append(p.blockWork, edge.To)
	}
	for i, param := range p.f.Block(edge.To).Params {
		if constant := p.constant(edge.Args[i]); first || constant == p.values[param].constant {
			p.assume(param, constant, edge.Args[i])
		} else {
			p.withdraw(param)
		}
	}
}

func (p *propagator) rewrite(record *tuning.Record) {
	f := p.f
	found := false
	for _, v := range p.assumed {
		constant := p.values[v].constant
		switch {
		case constant == ssa.NoValue:
			continue
		case f.Inst(v).Op.Is(ssa.Terminator):
			jumpAlong(f, takenEdge(f, f.Home[v], f.Inst(constant).Imm), record)
		default:
			f.Replace(v, constant)
			record.Count(constantsPropagated)
		}
		found = true
	}
	if !found {
		return
	}
	f.RemoveUnreachable()
	for b := range ssa.Block(len(f.Blocks)) {
		removeParams(f, b, isAlias(f))
		f.Block(b).Insts = slices.DeleteFunc(f.Block(b).Insts, isAlias(f))
	}
	resolveFunc(f)
}
