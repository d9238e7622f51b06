package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// After a jump, no block is open until control can arrive again, and statements
// are skipped. An expression must go on somewhere, so it gets an orphan: a block
// that nothing leads to, and that leads nowhere.

// reachable reports whether control can be here. If so, a block is open.
func (l *lowerer) reachable() bool {
	if l.Block() != ssa.NoBlock && l.Block() == l.orphan {
		l.Unreachable()
	}
	return l.Block() != ssa.NoBlock
}

// reopen makes sure that a block is open.
func (l *lowerer) reopen() {
	if l.Block() == ssa.NoBlock {
		l.orphan = l.Func.NewBlock()
		l.SetBlock(l.orphan)
	}
}

// stop says that control does not pass this point of an expression.
func (l *lowerer) stop() {
	l.Unreachable()
	l.reopen()
}

// goTo jumps, if control can be here.
func (l *lowerer) goTo(to ssa.Block, args ...ssa.Value) {
	if l.reachable() {
		l.Jump(to, args...)
	}
}

// enter falls into a block to which no later code jumps, and reports whether control can be there.
func (l *lowerer) enter(b ssa.Block) bool {
	l.goTo(b)
	if len(l.Func.Block(b).Preds) == 0 {
		return false
	}
	l.SetBlock(b)
	return true
}

// enterLabel falls into a block to which later code may jump.
func (l *lowerer) enterLabel(b ssa.Block) {
	l.goTo(b)
	l.SetBlock(b)
}

// resume is enter within an expression.
func (l *lowerer) resume(b ssa.Block) {
	l.enter(b)
	l.reopen()
}

// fork goes to yes if the integer cond is not zero, and else to no.
func (l *lowerer) fork(cond ssa.Value, yes, no ssa.Block) {
	switch bits, constant := l.Func.IntConst(cond); {
	case !l.reachable():
	case !constant:
		l.Branch(cond, ssa.Destination{Block: yes}, ssa.Destination{Block: no})
	case bits != 0:
		l.Jump(yes)
	default:
		l.Jump(no)
	}
}

// branch evaluates a condition, and goes to yes or no.
func (l *lowerer) branch(e *ast.Expr, yes, no ssa.Block) {
	if !l.reachable() {
		return
	}
	switch e = withoutWidening(e); {
	case e.Op == ast.Not:
		l.branch(e.X, no, yes)
	case e.Op == ast.Ne && isZero(e.Y):
		l.branch(e.X, yes, no)
	case e.Op == ast.Eq && isZero(e.Y):
		l.branch(e.X, no, yes)
	case e.Op == ast.LogAnd || e.Op == ast.LogOr:
		rest := l.Func.NewBlock()
		l.shortCircuit(e, rest, yes, no)
		l.enter(rest)
		l.branch(e.Y, yes, no)
	case e.Op == ast.Cond:
		l.choose(e, func(arm *ast.Expr) { l.branch(arm, yes, no) })
	case e.Op == ast.Comma:
		l.discard(e.X)
		l.branch(e.Y, yes, no)
	case e.Op == ast.CallBuiltin && e.Builtin == ast.Expect && e.Args()[1].Op == ast.Const:
		l.branchExpecting(e.Args()[0], e.Args()[1].Int != 0, yes, no)
	case e.Op == ast.Const && isWord(e.Type):
		l.fork(l.scalar(e), yes, no)
	default:
		l.fork(l.truth(e), yes, no)
	}
}

func isZero(e *ast.Expr) bool { return e.Op == ast.Const && e.Int == 0 && isWord(e.Type) }

// withoutWidening strips the conversions of a condition that cannot change whether it holds.
func withoutWidening(e *ast.Expr) *ast.Expr {
	for e.Op == ast.Convert && isWord(e.Type) && isWord(e.X.Type) && (e.Type.Kind == types.Bool || e.Type.Size() >= e.X.Type.Size()) {
		e = e.X
	}
	return e
}

// shortCircuit evaluates the left side of && or ||, and goes to rest if that decides nothing.
func (l *lowerer) shortCircuit(e *ast.Expr, rest, yes, no ssa.Block) {
	if e.Op == ast.LogAnd {
		l.branch(e.X, rest, no)
	} else {
		l.branch(e.X, yes, rest)
	}
}

// choose branches on the condition of ?:, and calls arm, which must end its block, for each side.
func (l *lowerer) choose(e *ast.Expr, arm func(*ast.Expr)) {
	yes, no := l.Func.NewBlock(), l.Func.NewBlock()
	l.branch(e.X, yes, no)
	if l.enter(yes) {
		arm(e.Y)
	}
	if l.enter(no) {
		arm(e.Z)
	}
}

// branchExpecting sends the unlikely way through a cold block, since its target may have hot ways in too.
func (l *lowerer) branchExpecting(e *ast.Expr, holds bool, yes, no ssa.Block) {
	cold := l.Func.NewBlock()
	l.Func.Block(cold).Cold = true
	unlikely := yes
	if holds {
		unlikely, no = no, cold
	} else {
		yes = cold
	}
	l.branch(e, yes, no)
	l.enter(cold)
	l.goTo(unlikely)
}

// rarely appends code that runs only if cond is not zero, which it seldom is.
func (l *lowerer) rarely(cond ssa.Value, emit func()) {
	cold, end := l.Func.NewBlock(), l.Func.NewBlock()
	l.Func.Block(cold).Cold = true
	l.fork(cond, cold, end)
	if l.enter(cold) {
		emit()
	}
	l.resume(end)
}

// truth evaluates a condition to the i32 1 or 0.
func (l *lowerer) truth(e *ast.Expr) ssa.Value {
	e = withoutWidening(e)
	if differs, ok := l.bytesDiffer(e); ok {
		return differs
	}
	v := l.eval(e)
	if isComparison(e.Op) || e.Op == ast.Not || e.Op == ast.LogAnd || e.Op == ast.LogOr {
		return v.low
	}
	return l.isNonZero(e.Type, v)
}

// logical returns the value of && or ||.
func (l *lowerer) logical(e *ast.Expr) ssa.Value {
	rest, decided, end := l.Func.NewBlock(), l.Func.NewBlock(), l.Func.NewBlock()
	result := l.Func.NewVar(ssa.I32)
	l.shortCircuit(e, rest, decided, decided)
	if l.enter(rest) {
		l.Set(result, l.truth(e.Y))
		l.goTo(end)
	}
	if l.enter(decided) {
		l.Set(result, l.int32(int64(e.Op-ast.LogAnd)))
	}
	l.resume(end)
	return l.Get(result)
}

// conditional returns the value of ?:.
func (l *lowerer) conditional(e *ast.Expr) value {
	if isWord(e.Type) && l.isFree(e.Y) && l.isFree(e.Z) && isPlainTest(e.X) {
		cond, yes, no := l.truth(e.X), l.scalar(e.Y), l.scalar(e.Z)
		l.setPos(e.Pos)
		return scalar(l.Select(cond, yes, no))
	}
	end, result := l.Func.NewBlock(), l.newPlace(e.Type)
	l.choose(e, func(arm *ast.Expr) {
		if e.Type.Kind == types.Void {
			l.discard(arm)
		} else {
			l.write(result, l.eval(arm))
		}
		l.goTo(end)
	})
	l.resume(end)
	return l.read(result)
}

// newPlace returns room for the value of an expression that several ways compute.
func (l *lowerer) newPlace(t *types.Type) place {
	switch formOf(t) {
	case formVoid:
		return place{typ: t}
	case formScalar:
		return place{typ: t, inVariable: true, variable: l.Func.NewVar(typeOf(t))}
	}
	return place{typ: t.Unqualified(), at: l.temporary(t)}
}

// isFree reports whether evaluating e costs next to nothing, and can do no harm.
func (l *lowerer) isFree(e *ast.Expr) bool {
	if e.Op == ast.Convert && isWord(e.X.Type) {
		e = e.X
	}
	if e.Op == ast.Load && e.X.Op == ast.Var && e.X.Object().Storage == ast.Auto {
		return l.homeOf(e.X.Object()).kind == inVariable
	}
	return e.Op == ast.Const
}

// isPlainTest reports whether a condition takes no branch of its own, and has no hint.
func isPlainTest(e *ast.Expr) bool {
	op := withoutWidening(e).Op
	return isComparison(op) || op == ast.Load || op == ast.And
}
