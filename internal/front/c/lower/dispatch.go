package lower

import (
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/ssa"
)

// dispatch is the switch that computed gotos share, which keeps the edges as few
// as the gotos and the labels together. A function has one, and so has each
// statement expression: nothing may jump into one, past operands that are waiting.
type dispatch struct {
	block  ssa.Block // Entry until a goto needs it; its parameter is a label's address
	labels []*ast.Label
}

func (l *lowerer) computedGoto(address ssa.Value) {
	if l.dispatch.block == ssa.Entry {
		l.dispatch.block = l.Func.NewBlock()
		l.Func.AddParam(l.dispatch.block, ssa.I32)
	}
	l.goTo(l.dispatch.block, address)
}

// finishDispatch fills the dispatch whose labels have all been seen, and goes back
// to the outer one, which gets any other address. It leaves the open block open.
func (l *lowerer) finishDispatch(outer *dispatch) {
	d, open := l.dispatch, l.Block()
	if outer != nil {
		l.dispatch = *outer
	}
	if d.block == ssa.Entry {
		return
	}
	address, elsewhere := l.Func.Block(d.block).Params[0], l.Func.NewBlock()
	l.table.start(elsewhere)
	l.SetBlock(d.block)
	l.beginStatement(0)
	index, first := address, 0
	if outer != nil && len(d.labels) > 0 { // its few labels may have any addresses
		first = slices.MinFunc(d.labels, func(a, b *ast.Label) int { return a.Address - b.Address }).Address
		index = l.withConst(ssa.OpSub, address, uint64(first))
	}
	for _, label := range d.labels {
		l.table.set(uint64(label.Address-first), l.label(label))
	}
	l.Switch(index, l.table.successors, l.table.entries)
	if l.SetBlock(elsewhere); outer == nil {
		l.Unreachable()
	} else {
		l.computedGoto(address)
	}
	l.SetBlock(open)
}
