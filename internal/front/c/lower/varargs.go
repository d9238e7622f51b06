package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

func (l *lowerer) vaStart(e *ast.Expr) value {
	l.perform(ssa.VaStart, l.operandsOf(e)[0].low)
	return value{}
}

func (l *lowerer) vaCopy(e *ast.Expr) value {
	args := l.operandsOf(e)
	l.copyBytes(pointerTo(args[0].low), pointerTo(args[1].low), l.types.VaList.Size())
	return value{}
}

func (l *lowerer) vaArg(e *ast.Expr) value {
	list := l.pointee(e.Args()[0]).at
	l.setPos(e.Pos)
	return l.signer.convention.unnamed(l, e.Type, list)
}

// savedOrStacked returns an argument from the saved registers, or else from the stack. If they
// do not have all of it, saved goes to the block that it is given; otherwise it appends the pieces.
func (l *lowerer) savedOrStacked(t *types.Type, c *crossing, saved func(otherwise ssa.Block, pieces []ssa.Value) []ssa.Value, stacked func() value) value {
	result, onStack, end := l.newPlace(t), l.Func.NewBlock(), l.Func.NewBlock()
	if v := l.assemble(t, c, saved(onStack, nil), result.at); formOf(t) != formMemory {
		l.write(result, v)
	}
	l.goTo(end)
	if l.enter(onStack) {
		l.write(result, stacked())
	}
	l.resume(end)
	return l.read(result)
}

// require goes on if a condition holds, and else to otherwise.
func (l *lowerer) require(condition ssa.Value, otherwise ssa.Block) {
	holds := l.Func.NewBlock()
	l.fork(condition, holds, otherwise)
	l.resume(holds)
}

// nextOnStack reads the argument that the pointer at cursor comes to next, and moves that past it.
func (l *lowerer) nextOnStack(t *types.Type, cursor ssa.Address, align int64) value {
	next := l.Load(ssa.I64, cursor)
	if align > 8 {
		next = l.roundUp(next, align)
	}
	l.Store(cursor, l.withConst(ssa.OpAdd, next, uint64(t.Size()+7)&^7))
	return l.load(t, pointerTo(next))
}
