package parse

import (
	"cmp"
	"math"
	"math/big"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// The fold functions return nil where they cannot compute the result.

// wrap reduces n to the integer or pointer type t, and extends it again to 64 bits.
func wrap(t *types.Type, n uint64) uint64 {
	unused := 64 - 8*min(t.Size(), 8)
	if t.IsSigned() {
		return uint64(int64(n<<unused) >> unused)
	}
	return n << unused >> unused
}

// constant returns the constant of type t that has the given bits.
func (p *parser) constant(pos token.Pos, t *types.Type, low, high uint64) *ast.Expr {
	e := p.node(ast.Const, pos, t, nil, nil)
	if e.Int = low; high != 0 {
		e.Aux = new(high)
	}
	return e
}

// integer returns the constant n, wrapped to the integer or pointer type t.
func (p *parser) integer(pos token.Pos, t *types.Type, n uint64) *ast.Expr {
	return p.constant(pos, t, wrap(t, n), 0)
}

func (p *parser) truth(pos token.Pos, t *types.Type, holds bool) *ast.Expr {
	if holds {
		return p.constant(pos, t, 1, 0)
	}
	return p.constant(pos, t, 0, 0)
}

// zero returns the zero of a scalar type.
func (p *parser) zero(pos token.Pos, t *types.Type) *ast.Expr {
	return p.convert(p.integer(pos, p.u.Int, 0), t)
}

func isIntegerConstant(e *ast.Expr) bool { return e.Op == ast.Const && e.Type.IsInteger() }

func isComplexConstant(e *ast.Expr) bool {
	return e.Op == ast.MakeComplex && e.X.Op == ast.Const && e.Y.Op == ast.Const
}

// isZero reports whether all bits of a constant are zero.
func isZero(e *ast.Expr) bool { return e.Int == 0 && e.High() == 0 }

func isWide(t *types.Type) bool { return t.Size() > 8 }

func isNegative(e *ast.Expr) bool {
	if isWide(e.Type) {
		return e.Type.IsSigned() && int64(e.High()) < 0
	}
	return e.Type.IsSigned() && int64(e.Int) < 0
}

// holds reports whether a constant counts as true.
func (p *parser) holds(e *ast.Expr) bool {
	if e.Type.IsFloat() {
		x := p.floatOf(e)
		return x == nil || x.Sign() != 0
	}
	return !isZero(e)
}

// compareIntegers orders two values of the type t, which has at most 64 bits.
func compareIntegers(t *types.Type, a, b uint64) int {
	if t.IsSigned() {
		return cmp.Compare(int64(a), int64(b))
	}
	return cmp.Compare(a, b)
}

// fits reports whether the type t, of at most 64 bits, can hold an integer constant.
func fits(e *ast.Expr, t *types.Type) bool {
	if isWide(e.Type) && (isNegative(e) && (e.High() != math.MaxUint64 || int64(e.Int) >= 0) || !isNegative(e) && e.High() != 0) {
		return false
	}
	return wrap(t, e.Int) == e.Int && isNegative(e) == (t.IsSigned() && int64(e.Int) < 0)
}

// joinBits returns the unsigned number with two halves, and splitBits the halves of n modulo 2^128.
func joinBits(low, high uint64) *big.Int {
	n := new(big.Int).SetUint64(high)
	return n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(low))
}

func splitBits(n *big.Int) (low, high uint64) {
	mask := new(big.Int).SetUint64(math.MaxUint64)
	upper := new(big.Int).Rsh(n, 64)
	return new(big.Int).And(n, mask).Uint64(), upper.And(upper, mask).Uint64()
}

// bigOf returns the value of an integer or pointer constant.
func bigOf(e *ast.Expr) *big.Int {
	n := joinBits(e.Int, e.High())
	if isNegative(e) {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*max(e.Type.Size(), 8))))
	}
	return n
}

// fromBig returns the constant n, wrapped to the integer type t.
func (p *parser) fromBig(pos token.Pos, t *types.Type, n *big.Int) *ast.Expr {
	low, high := splitBits(n)
	if isWide(t) {
		return p.constant(pos, t, low, high)
	}
	return p.integer(pos, t, low)
}

func (p *parser) foldConversion(pos token.Pos, e *ast.Expr, t *types.Type) *ast.Expr {
	switch from := e.Type; {
	case !t.IsScalar():
	case isComplexConstant(e) || e.Op == ast.Const && t.Kind == types.Complex:
		return p.foldComplexConversion(pos, e, t)
	case p.static && t.Kind == types.Bool && isNonNullAddress(e):
		return p.truth(pos, t, true)
	case e.Op != ast.Const:
	case t.Kind == types.Bool:
		return p.truth(pos, t, p.holds(e))
	case from.IsFloat() || t.IsFloat():
		return p.foldFloatConversion(pos, e, t)
	case isWide(t):
		return p.fromBig(pos, t, bigOf(e))
	default:
		return p.integer(pos, t, e.Int)
	}
	return nil
}

func (p *parser) foldComplexConversion(pos token.Pos, e *ast.Expr, t *types.Type) *ast.Expr {
	re, im := p.complexPart(pos, e, false), p.complexPart(pos, e, true)
	switch t.Kind {
	case types.Complex:
		return p.makeComplex(pos, t, re, im)
	case types.Bool:
		return p.truth(pos, t, p.holds(re) || p.holds(im))
	}
	return p.convertExplicitly(pos, re, t)
}

func (p *parser) makeComplex(pos token.Pos, t *types.Type, re, im *ast.Expr) *ast.Expr {
	return p.node(ast.MakeComplex, pos, t, p.convert(re, t.Elem), p.convert(im, t.Elem))
}

// negation applies Neg or BitNot to a promoted value.
func (p *parser) negation(op ast.Op, pos token.Pos, e *ast.Expr) *ast.Expr {
	t := e.Type
	switch {
	case isComplexConstant(e):
		re := e.X
		if op == ast.Neg {
			re = p.negation(op, pos, re)
		}
		return p.makeComplex(pos, t, re, p.negation(ast.Neg, pos, e.Y))
	case e.Op != ast.Const:
		return p.node(op, pos, t, e, nil)
	case t.IsFloat():
		return p.withSign(e, !p.signOf(e))
	case op == ast.Neg:
		return p.foldBinary(ast.Sub, pos, p.constant(pos, t, 0, 0), e)
	}
	return p.foldBinary(ast.Sub, pos, p.convert(p.integer(pos, p.u.Int, math.MaxUint64), t), e)
}

// foldBinary folds arithmetic or a comparison whose operands are converted already.
func (p *parser) foldBinary(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	t := x.Type
	switch {
	case isComplexConstant(x) && isComplexConstant(y):
		return p.foldComplex(op, pos, x, y)
	case y.Op != ast.Const:
		if op == ast.Sub && p.static && t.IsInteger() {
			if bytes, ok := distance(x, y); ok {
				return p.integer(pos, t, uint64(bytes))
			}
		}
		return nil
	case x.Op != ast.Const:
		return nil
	case t.IsFloat():
		return p.foldFloats(op, pos, x, y)
	case (op == ast.Div || op == ast.Rem) && isZero(y), isShift(op) && isNegative(y):
		return nil
	case isShift(op) && y.Int >= uint64(8*t.Size()) && (!p.static || isWide(t)):
		return nil
	case isComparison(op) && isWide(t):
		return p.truth(pos, p.u.Int, ordered(op, bigOf(x).Cmp(bigOf(y))))
	case isComparison(op):
		return p.truth(pos, p.u.Int, ordered(op, compareIntegers(t, x.Int, y.Int)))
	case isWide(t):
		return p.fromBig(pos, t, computeBig(op, bigOf(x), bigOf(y)))
	case t.IsSigned():
		return p.integer(pos, t, uint64(compute(op, int64(x.Int), int64(y.Int))))
	}
	return p.integer(pos, t, compute(op, x.Int, y.Int))
}

// ordered reports whether a comparison holds, given the sign of the operands' difference.
func ordered(op ast.Op, order int) bool {
	return [...]bool{order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0}[op-ast.Eq]
}

func compute[T int64 | uint64](op ast.Op, x, y T) T {
	switch op {
	case ast.Add:
		return x + y
	case ast.Sub:
		return x - y
	case ast.Mul:
		return x * y
	case ast.Div:
		return x / y
	case ast.Rem:
		return x % y
	case ast.And:
		return x & y
	case ast.Or:
		return x | y
	case ast.Xor:
		return x ^ y
	case ast.Shl:
		return x << y
	}
	return x >> y
}

var bigOperations = [...]func(z, x, y *big.Int) *big.Int{
	ast.Add: (*big.Int).Add, ast.Sub: (*big.Int).Sub, ast.Mul: (*big.Int).Mul, ast.Div: (*big.Int).Quo,
	ast.Rem: (*big.Int).Rem, ast.And: (*big.Int).And, ast.Or: (*big.Int).Or, ast.Xor: (*big.Int).Xor,
	ast.Shl: func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) },
	ast.Shr: func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64())) },
}

func computeBig(op ast.Op, x, y *big.Int) *big.Int { return bigOperations[op](new(big.Int), x, y) }

// foldComplex folds complex arithmetic. Products and quotients follow the textbook
// formulas, which lose infinities, so they are left to run time wherever they can be.
func (p *parser) foldComplex(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	do := func(op ast.Op, a, b *ast.Expr) *ast.Expr { return p.arithmetic(op, pos, a, b) }
	a, b, c, d := x.X, x.Y, y.X, y.Y
	switch {
	case op == ast.Eq:
		return p.logical(ast.LogAnd, pos, do(op, a, c), do(op, b, d))
	case op == ast.Ne:
		return p.logical(ast.LogOr, pos, do(op, a, c), do(op, b, d))
	case op == ast.Add || op == ast.Sub:
		return p.makeComplex(pos, x.Type, do(op, a, c), do(op, b, d))
	case !p.static:
		return nil
	case isZero(d):
		return p.makeComplex(pos, x.Type, do(op, a, c), do(op, b, c))
	case op == ast.Mul:
		return p.makeComplex(pos, x.Type, do(ast.Sub, do(op, a, c), do(op, b, d)), do(ast.Add, do(op, a, d), do(op, b, c)))
	}
	norm := do(ast.Add, do(ast.Mul, c, c), do(ast.Mul, d, d))
	re, im := do(ast.Add, do(ast.Mul, a, c), do(ast.Mul, b, d)), do(ast.Sub, do(ast.Mul, b, c), do(ast.Mul, a, d))
	return p.makeComplex(pos, x.Type, do(op, re, norm), do(op, im, norm))
}
