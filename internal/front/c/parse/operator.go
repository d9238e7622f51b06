package parse

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

func isComparison(op ast.Op) bool { return op >= ast.Eq && op <= ast.Ge }

func isShift(op ast.Op) bool { return op == ast.Shl || op == ast.Shr }

// suits reports whether op applies to numbers, or lanes, of type t.
func suits(op ast.Op, t *types.Type) bool {
	switch op {
	case ast.Rem, ast.And, ast.Or, ast.Xor, ast.Shl, ast.Shr:
		return t.IsInteger()
	case ast.Lt, ast.Le, ast.Gt, ast.Ge:
		return t.IsReal()
	}
	return t.IsArithmetic()
}

// binary applies op, which the token at spells, to the values x and y.
func (p *parser) binary(op ast.Op, at token.Token, x, y *ast.Expr) *ast.Expr {
	var e *ast.Expr
	switch a, b := x.Type, y.Type; {
	case op == ast.LogAnd || op == ast.LogOr:
		e = p.logical(op, at.Pos, p.condition(x), p.condition(y))
	case suits(op, a) && suits(op, b):
		e = p.arithmetic(op, at.Pos, x, y)
	case a.Kind == types.Pointer || b.Kind == types.Pointer:
		e = p.pointerOperation(op, at.Pos, x, y)
	case a.Kind == types.Vector || b.Kind == types.Vector:
		e = p.vectorOperation(op, at.Pos, x, y)
	}
	if e == nil {
		return p.bad(at.Pos, "invalid operands to '%s' (have '%s' and '%s')", at.Kind, x.Type, y.Type)
	}
	return e
}

// arithmetic applies op to two numbers that suit it.
func (p *parser) arithmetic(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	if isInvalid(x) || isInvalid(y) {
		return p.invalid(pos)
	}
	if isShift(op) {
		x, y = p.promote(x), p.convert(y, p.u.Int)
	} else {
		t := p.commonType(x, y)
		if t.Kind == types.Complex && t.Elem.IsFloat() && !isComparison(op) && (y.Type.IsReal() || x.Type.IsReal() && op != ast.Div) {
			return p.mixedArithmetic(op, pos, t, x, y)
		}
		x, y = p.convert(x, t), p.convert(y, t)
	}
	if folded := p.foldBinary(op, pos, x, y); folded != nil {
		return p.reduced(folded)
	}
	if isComparison(op) {
		return p.node(op, pos, p.u.Int, x, y)
	}
	return p.reduced(p.node(op, pos, x.Type, x, y))
}

// mixedArithmetic applies op to a real and a complex number. The real one stays
// real: an imaginary zero would change the sign of zeros, and make NaNs of infinities.
func (p *parser) mixedArithmetic(op ast.Op, pos token.Pos, t *types.Type, x, y *ast.Expr) *ast.Expr {
	do := func(a, b *ast.Expr) *ast.Expr { return p.arithmetic(op, pos, a, b) }
	if x.Type.IsReal() {
		x, y = p.convert(x, t.Elem), p.convert(y, t)
	} else {
		x, y = p.convert(x, t), p.convert(y, t.Elem)
	}
	switch scales := op == ast.Mul || op == ast.Div; {
	case isComplexConstant(x) && y.Op == ast.Const && scales:
		return p.makeComplex(pos, t, do(x.X, y), do(x.Y, y))
	case isComplexConstant(x) && y.Op == ast.Const:
		return p.makeComplex(pos, t, do(x.X, y), x.Y)
	case x.Op != ast.Const || !isComplexConstant(y):
		return p.node(op, pos, t, x, y)
	case scales:
		return p.makeComplex(pos, t, do(x, y.X), do(x, y.Y))
	case op == ast.Sub:
		return p.makeComplex(pos, t, do(x, y.X), p.negation(ast.Neg, pos, y.Y))
	}
	return p.makeComplex(pos, t, do(x, y.X), y.Y)
}

// logical is && or || on two conditions.
func (p *parser) logical(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	switch decisive := op == ast.LogOr; {
	case isInvalid(x) || isInvalid(y):
		return p.invalid(pos)
	case x.Op != ast.Const:
	case p.holds(x) == decisive && !p.fn.labelInExpr:
		return p.truth(pos, p.u.Int, decisive)
	case p.holds(x) != decisive && y.Op == ast.Const:
		return p.truth(pos, p.u.Int, p.holds(y))
	}
	return p.node(op, pos, p.u.Int, x, y)
}

// not is ! on a condition.
func (p *parser) not(pos token.Pos, e *ast.Expr) *ast.Expr {
	switch {
	case isInvalid(e):
		return e
	case e.Op == ast.Const:
		return p.truth(pos, p.u.Int, !p.holds(e))
	}
	return p.node(ast.Not, pos, p.u.Int, e, nil)
}

// prefix applies one of + - ~ ! to the value e.
func (p *parser) prefix(op token.Token, e *ast.Expr) *ast.Expr {
	t := e.Type
	if t.Kind == types.Vector {
		t = t.Elem
	}
	switch {
	case op.Kind == token.Not:
		return p.not(op.Pos, p.condition(e))
	case !t.IsArithmetic() || op.Kind == token.Tilde && t.IsFloat():
		return p.bad(op.Pos, "wrong type argument to unary '%s' (have '%s')", op.Kind, e.Type)
	case op.Kind == token.Plus:
		return p.promote(e)
	case op.Kind == token.Minus:
		return p.reduced(p.negation(ast.Neg, op.Pos, p.promote(e)))
	}
	return p.reduced(p.negation(ast.BitNot, op.Pos, p.promote(e)))
}

// pointerOperation applies op where an operand is a pointer, or returns nil if it does not apply.
func (p *parser) pointerOperation(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	switch a, b := x.Type, y.Type; {
	case isComparison(op):
		return p.comparePointers(op, pos, x, y)
	case op == ast.Add && a.IsInteger():
		return p.offsetPointer(op, pos, y, x)
	case (op == ast.Add || op == ast.Sub) && b.IsInteger():
		return p.offsetPointer(op, pos, x, y)
	case op == ast.Sub && a.Kind == b.Kind && similarTargets(a.Elem, b.Elem):
		return p.pointerDifference(pos, x, y)
	}
	return nil
}

// stride returns, as a long, the bytes by which a pointer of type t steps.
func (p *parser) stride(pos token.Pos, t *types.Type) *ast.Expr {
	switch elem := t.Elem; {
	case elem.VLA != nil:
		return p.convert(p.sizeOf(elem, pos), p.u.Long)
	case elem.Kind == types.Invalid || !elem.IsComplete() && elem.Kind != types.Void && elem.Kind != types.Function:
		return p.bad(pos, "arithmetic on pointer to incomplete type '%s'", elem)
	}
	return p.integer(pos, p.u.Long, uint64(t.Elem.Size()))
}

// offsetPointer adds index to a pointer, or subtracts it.
func (p *parser) offsetPointer(op ast.Op, pos token.Pos, pointer, index *ast.Expr) *ast.Expr {
	index = p.convert(index, p.u.Long)
	scale := uint64(pointer.Type.Elem.Size())
	if scale == 0 || pointer.Type.Elem.Enum != nil {
		index, scale = p.arithmetic(ast.Mul, pos, index, p.stride(pos, pointer.Type)), 1
	}
	if op == ast.Sub {
		scale = -scale
	}
	switch {
	case isInvalid(index):
		return index
	case pointer.Op == ast.Const && index.Op == ast.Const:
		return p.integer(pos, pointer.Type, pointer.Int+index.Int*scale)
	}
	e := p.node(ast.PtrAdd, pos, pointer.Type, pointer, index)
	e.Int = scale
	return e
}

func (p *parser) pointerDifference(pos token.Pos, x, y *ast.Expr) *ast.Expr {
	stride := p.stride(pos, x.Type)
	if isInvalid(stride) || stride.Op == ast.Const && stride.Int == 0 {
		return p.reject(stride, pos, "arithmetic on pointer to an empty aggregate")
	}
	if bytes, ok := distance(x, y); ok {
		return p.arithmetic(ast.Div, pos, p.integer(pos, p.u.Long, uint64(bytes)), stride)
	}
	e := p.node(ast.PtrDiff, pos, p.u.Ptrdiff, x, y)
	e.Z = stride
	return e
}

func (p *parser) comparePointers(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	a, b := x.Type, y.Type
	switch {
	case a.Kind == b.Kind:
		if a.Elem.Kind != types.Void && b.Elem.Kind != types.Void && !similarTargets(a.Elem, b.Elem) {
			p.warnf(pos, "compare-distinct-pointer-types", "comparison of distinct pointer types '%s' and '%s' lacks a cast", a, b)
		}
	case !a.IsInteger() && !b.IsInteger():
		return nil
	case a.IsInteger() && !isNull(x), b.IsInteger() && !isNull(y):
		p.warnf(pos, "", "comparison between pointer and integer")
	}
	if a.IsInteger() {
		x = p.convert(x, b)
	} else if b.IsInteger() {
		y = p.convert(y, a)
	}
	if folded := p.foldPointerComparison(op, pos, x, y); folded != nil {
		return folded
	}
	return p.node(op, pos, p.u.Int, x, y)
}

// vectorOperation applies op where an operand is a vector, or returns nil if it does not apply.
func (p *parser) vectorOperation(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	t := x.Type
	if t.Kind != types.Vector {
		t = y.Type
	}
	if x, y = p.asVector(x, t), p.asVector(y, t); x == nil || y == nil || !suits(op, t.Elem) {
		return nil
	}
	if isComparison(op) {
		t = types.VectorOf(p.u.Integer(t.Elem.Size(), true), t.Len)
	}
	return p.node(op, pos, t, x, y)
}

// asVector returns e as an operand of the vector type t, or nil if it cannot be one.
func (p *parser) asVector(e *ast.Expr, t *types.Type) *ast.Expr {
	switch {
	case interchangeableVectors(e.Type, t):
		return p.convert(e, t)
	case e.Type.IsInteger() || e.Type.IsFloat() && t.Elem.IsFloat():
		return p.node(ast.Splat, e.Pos, t, p.convert(e, t.Elem), nil)
	}
	return nil
}

// choose is the operator ?: on a condition and two values.
func (p *parser) choose(pos token.Pos, condition, x, y *ast.Expr) *ast.Expr {
	t := p.armType(pos, x, y)
	if t == nil || isInvalid(condition) {
		return p.reject(condition, pos, "type mismatch in conditional expression ('%s' and '%s')", x.Type, y.Type)
	}
	x, y = p.convert(x, t), p.convert(y, t)
	if condition.Op == ast.Const && !p.fn.labelInExpr {
		if !p.holds(condition) {
			x = y
		}
		if !t.IsScalar() {
			return x
		}
		return p.convertExplicitly(pos, x, t)
	}
	e := p.node(ast.Cond, pos, t, condition, x)
	e.Z = y
	return e
}

// armType returns the type of a conditional expression with the arms x and y, or nil.
func (p *parser) armType(pos token.Pos, x, y *ast.Expr) *types.Type {
	if y.Type.Kind == types.Pointer && (x.Type.Kind != types.Pointer || isNull(x)) {
		x, y = y, x
	}
	switch a, b := x.Type, y.Type; {
	case a.IsArithmetic() && b.IsArithmetic():
		return p.commonType(x, y)
	case a.Kind == types.Void || b.Kind == types.Void:
		return p.u.Void
	case a == b || a.Kind == types.Pointer && isNull(y):
		return a
	case a.Kind == types.Pointer && b.IsInteger():
		p.warnf(pos, "int-conversion", "pointer/integer type mismatch in conditional expression")
		return a
	case a.Kind == types.Pointer && b.Kind == types.Pointer:
		return types.PointerTo(p.commonTarget(pos, a.Elem, b.Elem))
	case a.Kind == b.Kind && types.Similar(a, b) || interchangeableVectors(a, b):
		return a
	}
	return nil
}

func (p *parser) commonTarget(pos token.Pos, a, b *types.Type) *types.Type {
	q := a.Innermost().Qual | b.Innermost().Qual
	if similarTargets(a, b) {
		return types.Composite(a.Qualified(q), b.Qualified(q))
	}
	if a.Kind != types.Void && b.Kind != types.Void {
		p.warnf(pos, "incompatible-pointer-types", "conditional expression mixes pointers to '%s' and '%s'", a, b)
	}
	return p.u.Void.Qualified(q &^ (types.Atomic | types.Restrict))
}
