package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// parts returns the real and the imaginary part of x, which has the complex type t.
func (l *lowerer) parts(t *types.Type, x value) (re, im value) {
	return l.load(t.Elem, x.at), l.load(t.Elem, l.offset(x.at, t.Elem.Size()))
}

func (l *lowerer) makeComplex(t *types.Type, re, im value) value {
	at := l.temporary(t)
	l.store(t.Elem, at, re)
	l.store(t.Elem, l.offset(at, t.Elem.Size()), im)
	return value{at: at}
}

func (l *lowerer) convertToComplex(from, to *types.Type, x value) value {
	if from.Kind != types.Complex {
		return l.makeComplex(to, l.convert(from, to.Elem, x), l.constant(to.Elem, 0, 0))
	}
	re, im := l.parts(from, x)
	return l.makeComplex(to, l.convert(from.Elem, to.Elem, re), l.convert(from.Elem, to.Elem, im))
}

// complexArithmetic computes (a + bi) op (c + di).
func (l *lowerer) complexArithmetic(op ast.Op, t *types.Type, x, y value) value {
	part := l.types.Promoted(t.Elem)
	a, b := l.parts(t, x)
	c, d := l.parts(t, y)
	do := func(op ast.Op, x, y value) value { return l.arithmetic(op, part, x, y) }
	byLibrary := func(r routine) value {
		return l.callRoutine(r.of(part), t, typed{part, a}, typed{part, b}, typed{part, c}, typed{part, d})
	}
	switch {
	case op == ast.Add || op == ast.Sub:
		return l.makeComplex(t, do(op, a, c), do(op, b, d))
	case op == ast.Mul:
		re, im := do(ast.Sub, do(op, a, c), do(op, b, d)), do(ast.Add, do(op, a, d), do(op, b, c))
		product := l.makeComplex(t, re, im)
		if part.IsFloat() { // the library finds the infinities that have become NaNs
			l.rarely(l.compare(ast.Ne, part, re, re), func() { l.store(t, product.at, byLibrary(multiplyComplex)) })
		}
		return product
	case part.IsFloat(): // the textbook formula overflows too soon
		return byLibrary(divideComplex)
	}
	norm := do(ast.Add, do(ast.Mul, c, c), do(ast.Mul, d, d))
	re, im := do(ast.Add, do(ast.Mul, a, c), do(ast.Mul, b, d)), do(ast.Sub, do(ast.Mul, b, c), do(ast.Mul, a, d))
	return l.makeComplex(t, do(op, re, norm), do(op, im, norm))
}

// mixedArithmetic applies the operator of e to a real and a complex number, in either order.
func (l *lowerer) mixedArithmetic(e *ast.Expr, x, y value) value {
	t, realFirst := e.Type, e.X.Type.IsReal()
	if realFirst {
		x, y = y, x
	}
	do := func(part value) value {
		if realFirst {
			return l.arithmetic(e.Op, t.Elem, y, part)
		}
		return l.arithmetic(e.Op, t.Elem, part, y)
	}
	re, im := l.parts(t, x)
	if e.Op == ast.Mul || e.Op == ast.Div {
		im = do(im)
	} else if e.Op == ast.Sub && realFirst {
		im = l.negate(t.Elem, im)
	}
	return l.makeComplex(t, do(re), im)
}

func (l *lowerer) compareComplex(op ast.Op, t *types.Type, x, y value) ssa.Value {
	a, b := l.parts(t, x)
	c, d := l.parts(t, y)
	join := ssa.OpAnd
	if op == ast.Ne {
		join = ssa.OpOr
	}
	return l.Binary(join, l.compare(op, t.Elem, a, c), l.compare(op, t.Elem, b, d))
}
