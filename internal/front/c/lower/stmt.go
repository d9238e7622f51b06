package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/ssa"
)

// maxRotatedTest is the most nodes that a loop's condition may have to be emitted twice.
const maxRotatedTest = 24

// statement lowers s. Where control cannot be, it only looks for labels.
func (l *lowerer) statement(s ast.Stmt) {
	if s == nil {
		return
	}
	l.setPos(s.Position())
	l.changes++
	switch s := s.(type) {
	case *ast.Block:
		outer := l.enterScope(s)
		l.statements(s)
		if l.setPos(s.End); s.Leave.From != s.Leave.To {
			l.beginStatement(s.End)
			l.unwind(s.Leave)
		}
		l.debug.scope = outer
	case *ast.If:
		l.beginStatement(s.Pos)
		l.ifStatement(s)
	case *ast.Loop:
		l.loop(s)
	case *ast.Switch:
		l.beginStatement(s.Pos)
		l.switchStatement(s)
	case *ast.Label:
		if l.enterLabel(l.label(s)); s.Address != 0 {
			l.dispatch.labels = append(l.dispatch.labels, s)
		}
	default:
		if l.reachable() {
			l.beginStatement(s.Position())
			l.simpleStatement(s)
		}
	}
	l.changes++
}

func (l *lowerer) statements(b *ast.Block) {
	for _, s := range b.List {
		l.statement(s)
	}
}

func (l *lowerer) simpleStatement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.Expr:
		l.discard(s)
	case *ast.Decl:
		l.declare(s)
	case *ast.Goto:
		l.leave(s.Leave, l.label(s.Label))
	case *ast.Break:
		l.leave(s.Leave, l.breakTo)
	case *ast.Continue:
		l.leave(s.Leave, l.continueTo)
	case *ast.ComputedGoto:
		l.computedGoto(l.resize(ssa.OpZExt, ssa.I32, l.scalar(s.Target)))
	case *ast.Return:
		l.returnStatement(s)
	case *ast.Asm:
		l.asm(s)
	}
}

func (l *lowerer) leave(guards ast.Unwind, to ssa.Block) {
	if l.unwind(guards); !l.reachable() {
		return
	}
	from := l.Block()
	if l.Jump(to); l.isPlain() {
		l.Func.Inst(l.Func.Terminator(from)).Flags = ssa.FlagVolatile
	}
}

// label returns the block that starts at a label.
func (l *lowerer) label(label *ast.Label) ssa.Block {
	if l.labels[label.Index] == ssa.Entry {
		l.labels[label.Index] = l.Func.NewBlock()
	}
	return l.labels[label.Index]
}

func (l *lowerer) ifStatement(s *ast.If) {
	yes, end := l.Func.NewBlock(), l.Func.NewBlock()
	no := end
	if s.Else != nil {
		no = l.Func.NewBlock()
	}
	l.branch(s.Cond, yes, no)
	l.enter(yes)
	l.statement(s.Then)
	if s.Else != nil {
		l.goTo(end)
		l.enter(no)
		l.statement(s.Else)
	}
	l.enter(end)
}

// loop puts a small condition both before the loop and at its bottom, so that a round takes one branch.
func (l *lowerer) loop(s *ast.Loop) {
	body, next, end := l.Func.NewBlock(), l.Func.NewBlock(), l.Func.NewBlock()
	test := func() {
		if s.Cond == nil {
			l.goTo(body)
			return
		}
		l.setPos(s.Cond.Pos)
		l.beginStatement(s.Cond.Pos)
		l.branch(s.Cond, body, end)
	}
	top := ssa.NoBlock
	if !s.BodyFirst {
		if spend(s.Cond, maxRotatedTest) < 0 {
			top = l.Func.NewBlock()
			l.enterLabel(top)
		}
		test()
	}
	l.enterLabel(body)
	outerBreak, outerContinue := l.breakTo, l.continueTo
	l.breakTo, l.continueTo = end, next
	l.statement(s.Body)
	l.breakTo, l.continueTo = outerBreak, outerContinue
	if l.enter(next) && s.Step != nil {
		l.statement(s.Step)
	}
	if top == ssa.NoBlock {
		test()
	} else {
		l.goTo(top)
	}
	l.enter(end)
}

// spend returns budget less the size of e. It is negative if e is larger, or holds statements.
func spend(e *ast.Expr, budget int) int {
	switch {
	case e == nil || budget < 0:
		return budget
	case e.Op == ast.Statements || e.Op == ast.Compound:
		return -1
	case e.Op == ast.Call || e.Op == ast.CallBuiltin || e.Op == ast.MakeVector:
		for _, arg := range e.Args() {
			budget = spend(arg, budget)
		}
	}
	if e.Op != ast.Load && e.Op != ast.Convert {
		budget--
	}
	return spend(e.Z, spend(e.Y, spend(e.X, budget)))
}
