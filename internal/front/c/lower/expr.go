package lower

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// eval appends the code of an expression. It needs an open block, and leaves one.
func (l *lowerer) eval(e *ast.Expr) value {
	switch e.Op {
	case ast.Const:
		return l.constant(e.Type, e.Int, e.High())
	case ast.Load:
		return l.evalRead(e, e.X)
	case ast.Var, ast.Deref, ast.Compound, ast.Member, ast.Part, ast.Lane:
		return l.evalRead(e, e)
	case ast.Addr, ast.PtrAdd:
		return scalar(l.pointer(l.pointee(e).at))
	case ast.Convert, ast.Bitcast, ast.Splat, ast.Neg, ast.BitNot:
		return l.evalUnary(e)
	case ast.Assign:
		v, p := l.eval(e.Y), l.place(e.X)
		l.setPos(e.Pos)
		return l.write(p, v)
	case ast.Update, ast.PostUpdate:
		return l.update(e)
	case ast.Old:
		return l.old
	case ast.Operand:
		return l.operand
	case ast.PtrDiff:
		return scalar(l.pointerDifference(e))
	case ast.Not:
		return scalar(l.not(l.truth(e.X)))
	case ast.LogAnd, ast.LogOr:
		return scalar(l.logical(e))
	case ast.Cond:
		return l.conditional(e)
	case ast.Comma:
		l.discard(e.X)
		return l.eval(e.Y)
	case ast.Call:
		return l.call(e, ssa.Address{})
	case ast.CallBuiltin:
		return expansionOf(e.Builtin)(l, e)
	case ast.Statements:
		return l.statementExpression(e)
	case ast.MakeVector:
		return l.makeVector(e)
	}
	return l.evalBinary(e)
}

func (l *lowerer) scalar(e *ast.Expr) ssa.Value { return l.eval(e).low }

// discard evaluates e for its effects.
func (l *lowerer) discard(e *ast.Expr) {
	switch {
	case e.Op == ast.LogAnd || e.Op == ast.LogOr:
		rest, end := l.Func.NewBlock(), l.Func.NewBlock()
		l.shortCircuit(e, rest, end, end)
		if l.enter(rest) {
			l.discard(e.Y)
		}
		l.resume(end)
	case e.Op == ast.Convert && e.Type.Kind == types.Void:
		l.discard(e.X)
	default:
		l.eval(e)
	}
}

// evalInto evaluates e into memory that nothing else can reach meanwhile.
func (l *lowerer) evalInto(to ssa.Address, e *ast.Expr) {
	var v value
	if e.Op == ast.Call && to.Flags&ssa.FlagVolatile == 0 {
		v = l.call(e, to)
	} else {
		v = l.eval(e)
	}
	if v.at != to {
		l.store(e.Type, to, v)
	}
}

func (l *lowerer) evalRead(e, from *ast.Expr) value {
	if from.Op == ast.Var && from.Object().Storage == ast.Auto && formOf(from.Type) == formScalar {
		l.setPos(e.Pos)
		return l.readLocal(from.Object())
	}
	p := l.place(from)
	l.setPos(e.Pos)
	return l.read(p)
}

func (l *lowerer) evalUnary(e *ast.Expr) value {
	x := l.eval(e.X)
	l.setPos(e.Pos)
	switch e.Op {
	case ast.Convert:
		return l.convert(e.X.Type, e.Type, x)
	case ast.Bitcast:
		return l.reinterpret(e.X.Type, e.Type, x)
	case ast.Splat:
		return l.splat(e.Type, x)
	case ast.Neg:
		return l.negate(e.Type, x)
	}
	return l.complement(e.Type, x)
}

func (l *lowerer) evalBinary(e *ast.Expr) value {
	if (e.Op == ast.Eq || e.Op == ast.Ne) && isZero(e.Y) {
		if differs, ok := l.bytesDiffer(e.X); ok {
			return scalar(l.Compare(relation(e.Op, e.Type), differs, l.int32(0)))
		}
	}
	x, y := l.eval(e.X), l.eval(e.Y)
	l.setPos(e.Pos)
	switch {
	case e.Op == ast.MakeComplex:
		return l.makeComplex(e.Type, x, y)
	case e.Type.Kind == types.Complex && e.X.Type.Kind != e.Y.Type.Kind:
		return l.mixedArithmetic(e, x, y)
	case !isComparison(e.Op):
		return l.arithmetic(e.Op, e.Type, x, y)
	case e.Type.Kind == types.Vector:
		return l.compareVectors(e.Op, e.X.Type, e.Type, x, y)
	}
	return scalar(l.compare(e.Op, e.X.Type, x, y))
}

func isComparison(op ast.Op) bool { return op >= ast.Eq && op <= ast.Ge }

// constant returns the value of type t whose first and second eight bytes are given.
func (l *lowerer) constant(t *types.Type, low, high uint64) value {
	switch {
	case t.Kind == types.Void:
		return value{}
	case formOf(t) == formPair:
		return value{low: l.Const(ssa.I64, low), high: l.Const(ssa.I64, high)}
	case formOf(t) == formMemory:
		words := l.types.UInt128
		return value{at: l.copyOf(words, l.constant(words, low, high))}
	case t.Size() == vectorSize:
		return scalar(l.vectorConst(low, high))
	}
	return scalar(l.Const(typeOf(t), low))
}

func (l *lowerer) vectorConst(low, high uint64) ssa.Value {
	var bytes ssa.Vector
	binary.LittleEndian.PutUint64(bytes[:], low)
	binary.LittleEndian.PutUint64(bytes[8:], high)
	return l.Func.VectorConst(ssa.V128, bytes)
}

func (l *lowerer) update(e *ast.Expr) value {
	var operand, old, updated value
	if e.Z != nil {
		operand = l.eval(e.Z)
	}
	p := l.place(e.X)
	l.setPos(e.Pos)
	l.operand = operand
	if p.typ.Qual&types.Atomic != 0 && p.bits == nil {
		old, updated = l.updateAtomic(p, e.Y)
	} else {
		if old = l.read(p); e.Op == ast.PostUpdate {
			old = l.snapshot(p.typ, old)
		}
		l.old = old
		updated = l.write(p, l.eval(e.Y))
	}
	if e.Op == ast.PostUpdate {
		return old
	}
	return updated
}

func (l *lowerer) pointerDifference(e *ast.Expr) ssa.Value {
	x, y, size := l.scalar(e.X), l.scalar(e.Y), l.scalar(e.Z)
	l.setPos(e.Pos)
	bytes := l.Binary(ssa.OpSub, x, y)
	if n, ok := l.Func.IntConst(size); ok && n != 0 {
		return l.divideExactly(bytes, n)
	}
	return l.flagged(ssa.OpSDiv, ssa.FlagNoTrap, bytes, size)
}

func (l *lowerer) statementExpression(e *ast.Expr) value {
	block, outer := e.Block(), l.dispatch
	l.dispatch = dispatch{}
	scope := l.enterScope(block)
	l.statements(block)
	l.reopen()
	var v value
	if e.X != nil {
		l.beginStatement(e.X.Pos)
		v = l.snapshot(e.X.Type, l.eval(e.X))
	}
	l.unwind(block.Leave)
	l.debug.scope = scope
	l.finishDispatch(&outer)
	l.reopen()
	l.beginStatement(e.Pos)
	return v
}
