package parse

import (
	"math"
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// The productions in this file return places as they are. Whoever wants a value calls p.value.

// infix is a binary operator. Those of a higher precedence bind tighter.
type infix struct {
	op         ast.Op
	precedence uint8
}

var infixes = [token.NumKinds]infix{
	token.OrOr: {ast.LogOr, 1}, token.AndAnd: {ast.LogAnd, 2},
	token.Pipe: {ast.Or, 3}, token.Caret: {ast.Xor, 4}, token.Amp: {ast.And, 5},
	token.Eq: {ast.Eq, 6}, token.NotEq: {ast.Ne, 6},
	token.Less: {ast.Lt, 7}, token.LessEq: {ast.Le, 7}, token.Greater: {ast.Gt, 7}, token.GreaterEq: {ast.Ge, 7},
	token.Shl: {ast.Shl, 8}, token.Shr: {ast.Shr, 8},
	token.Plus: {ast.Add, 9}, token.Minus: {ast.Sub, 9},
	token.Star: {ast.Mul, 10}, token.Slash: {ast.Div, 10}, token.Percent: {ast.Rem, 10},
}

// updates gives the operation of each compound assignment and increment.
var updates = [token.NumKinds]ast.Op{
	token.MulAssign: ast.Mul, token.DivAssign: ast.Div, token.RemAssign: ast.Rem, token.AddAssign: ast.Add,
	token.SubAssign: ast.Sub, token.ShlAssign: ast.Shl, token.ShrAssign: ast.Shr, token.AndAssign: ast.And,
	token.XorAssign: ast.Xor, token.OrAssign: ast.Or, token.Inc: ast.Add, token.Dec: ast.Sub,
}

func (p *parser) expression() *ast.Expr {
	e := p.assignment()
	for p.at(token.Comma) {
		pos := p.operator().Pos
		e = p.value(e)
		right := p.value(p.assignment())
		e = p.node(ast.Comma, pos, right.Type, e, right)
	}
	return e
}

func (p *parser) assignment() *ast.Expr {
	e := p.conditional()
	if !p.at(token.Assign) && updates[p.tok.Kind] == ast.Bad {
		return e
	}
	op := p.next()
	p.enter()
	right := p.value(p.assignment())
	p.leave()
	if op.Kind == token.Assign {
		return p.assign(op.Pos, e, right)
	}
	return p.update(ast.Update, op, e, right)
}

func (p *parser) conditional() *ast.Expr {
	e := p.infixExpression(1)
	if !p.at(token.Question) {
		return e
	}
	pos := p.next().Pos
	p.enter()
	first := sequence{p: p}
	var then *ast.Expr
	if p.at(token.Colon) {
		e = first.keep(p.promoteBitField(p.value(e)))
		then = e
	} else {
		then = p.value(p.expression())
	}
	p.expect(token.Colon)
	e = p.choose(pos, p.condition(e), then, p.value(p.conditional()))
	p.leave()
	return first.then(e)
}

// infixExpression parses operands joined by operators of at least a precedence.
func (p *parser) infixExpression(precedence uint8) *ast.Expr {
	e := p.unary()
	for infixes[p.tok.Kind].precedence >= precedence {
		op := p.operator()
		in := infixes[op.Kind]
		e = p.value(e)
		e = p.binary(in.op, op, e, p.value(p.infixExpression(in.precedence+1)))
	}
	return e
}

// unary parses a unary expression or a cast.
func (p *parser) unary() (e *ast.Expr) {
	p.enter()
	switch t := p.tok; t.Kind {
	case token.LParen:
		e = p.afterParenthesis(p.next().Pos)
	case token.Inc, token.Dec:
		p.next()
		e = p.update(ast.Update, t, p.unary(), nil)
	case token.Amp:
		p.next()
		e = p.addressOf(t.Pos, p.unary())
	case token.Star:
		p.next()
		e = p.dereference(t.Pos, p.value(p.unary()))
	case token.Plus, token.Minus, token.Tilde, token.Not:
		p.next()
		e = p.prefix(t, p.value(p.unary()))
	case token.Real, token.Imag:
		p.next()
		e = p.complexPart(t.Pos, p.unary(), t.Kind == token.Imag)
	case token.Sizeof, token.Alignof:
		e = p.measure()
	case token.AndAnd:
		e = p.labelAddress()
	case token.Extension:
		p.next()
		e = p.unary()
	default:
		e = p.postfix(p.primary())
	}
	p.leave()
	return e
}

// afterParenthesis parses the rest of a unary expression that starts with a parenthesis.
func (p *parser) afterParenthesis(pos token.Pos) *ast.Expr {
	if p.at(token.LBrace) {
		return p.postfix(p.statementExpression(pos))
	}
	if !p.startsSpecifiers(p.tok) {
		e := p.expression()
		p.expect(token.RParen)
		return p.postfix(e)
	}
	t, first := p.sizedTypeName()
	if p.expect(token.RParen); p.at(token.LBrace) {
		return p.postfix(first.thenPlace(p.compoundLiteral(pos, t)))
	}
	return first.then(p.cast(pos, p.value(p.unary()), t.Unqualified()))
}

func (p *parser) postfix(e *ast.Expr) *ast.Expr {
	for {
		switch p.tok.Kind {
		case token.LBracket:
			pos := p.operator().Pos
			e = p.subscript(pos, e, p.value(p.expression()))
			p.expect(token.RBracket)
		case token.LParen:
			e = p.call(e, e.Pos, p.argumentList())
		case token.Dot:
			e = p.member(p.operator().Pos, e, p.expect(token.Ident))
		case token.Arrow:
			pos := p.operator().Pos
			if e = p.value(e); e.Type.Kind != types.Pointer {
				e = p.bad(pos, "invalid type argument of '->' (have '%s')", e.Type)
			}
			e = p.member(pos, p.dereference(pos, e), p.expect(token.Ident))
		case token.Inc, token.Dec:
			e = p.update(ast.PostUpdate, p.operator(), e, nil)
		default:
			return e
		}
	}
}

// argumentList parses a parenthesized list of values.
func (p *parser) argumentList() []*ast.Expr {
	if !p.at(token.LParen) {
		p.missing(token.LParen)
	}
	p.operator()
	mark := len(p.arguments)
	for more := !p.at(token.RParen); more; more = p.accept(token.Comma) {
		p.arguments.push(p.value(p.assignment()))
	}
	p.expect(token.RParen)
	return p.arenas.args.clone(p.arguments.cut(mark))
}

func (p *parser) primary() *ast.Expr {
	switch t := p.tok; t.Kind {
	case token.Ident:
		return p.name()
	case token.Number:
		return p.number(p.next())
	case token.CharLit:
		return p.character(p.next())
	case token.StringLit:
		elem, text := p.stringBytes()
		return p.variable(p.stringObject(t.Pos, elem, text), t.Pos)
	case token.True, token.False:
		return p.truth(p.next().Pos, p.u.Bool, t.Kind == token.True)
	case token.Nullptr:
		return p.integer(p.next().Pos, p.u.VoidPointer, 0)
	case token.Generic:
		return p.genericSelection()
	}
	p.expected("expression")
	return nil
}

// name parses an identifier in an expression, or a whole call if it names a builtin.
func (p *parser) name() *ast.Expr {
	b := p.binding(p.tok.Name)
	s := b.visible[ordinary]
	if s != nil && s.typ != nil {
		p.expected("expression")
	}
	name := p.next()
	switch {
	case b.builtin != nil && p.meansBuiltin(b):
		return b.builtin.parse(p, name)
	case s == nil:
		return p.undeclared(name)
	case s.object != nil:
		return p.variable(s.object, name.Pos)
	}
	return p.relocated(s.constant, name.Pos)
}

func (p *parser) undeclared(name token.Token) *ast.Expr {
	switch text := p.spelling(name); {
	case text == "__func__" || text == "__FUNCTION__" || text == "__PRETTY_FUNCTION__":
		return p.functionName(name.Pos)
	case p.at(token.LParen) || strings.HasPrefix(text, builtinPrefix):
		return p.implicitFunction(name)
	}
	e := p.bad(name.Pos, "'%s' undeclared", p.spelling(name))
	p.bind(ordinary, name).constant = e
	return e
}

// unevaluated parses an expression that will not run, so that what it names is not needed.
func (p *parser) unevaluated(parse func() *ast.Expr) *ast.Expr {
	refs, static := len(p.fn.refs), p.static
	p.static = false
	e := parse()
	if p.static = static; !e.Type.IsVariablyModified() {
		p.fn.refs = p.fn.refs[:refs]
	}
	return e
}

// operandOf parses the expression whose type the keyword asks about.
func (p *parser) operandOf(keyword token.Token, parse func() *ast.Expr) *ast.Expr {
	e := p.unevaluated(parse)
	if e.BitField() != nil {
		return p.reject(e, keyword.Pos, "'%s' applied to a bit-field", p.spelling(keyword))
	}
	return e
}

// measure parses sizeof and _Alignof.
func (p *parser) measure() *ast.Expr {
	keyword := p.next()
	first := sequence{p: p}
	var operand *ast.Expr
	var t *types.Type
	if p.at(token.LParen) && p.startsSpecifiers(p.peek()) {
		pos := p.next().Pos
		t, first = p.sizedTypeName()
		if p.expect(token.RParen); p.at(token.LBrace) {
			operand = p.operandOf(keyword, func() *ast.Expr { return p.postfix(p.compoundLiteral(pos, t)) })
		}
	} else {
		operand = p.operandOf(keyword, p.unary)
	}
	if operand != nil {
		t = operand.Type
	}
	switch {
	case t.Kind == types.Invalid:
		return p.invalid(keyword.Pos)
	case keyword.Kind == token.Alignof && operand != nil:
		return p.integer(keyword.Pos, p.u.Size, uint64(alignmentOf(operand)))
	case !t.IsComplete() && t.Kind != types.Void && t.Kind != types.Function:
		return p.bad(keyword.Pos, "invalid application of '%s' to incomplete type '%s'", p.spelling(keyword), t)
	case keyword.Kind == token.Alignof:
		return p.integer(keyword.Pos, p.u.Size, uint64(t.Align()))
	case t.VLA == nil:
		return p.sizeOf(t, keyword.Pos)
	case operand != nil:
		first.add(p.effectsOf(operand))
	}
	return first.then(p.sizeOf(t, keyword.Pos))
}

func alignmentOf(e *ast.Expr) int64 {
	switch e.Op {
	case ast.Var:
		return e.Object().Align()
	case ast.Member:
		return e.Field().Align
	}
	return e.Type.Align()
}

// sizeOf returns the size of t, which for a variable-length array is in a hidden variable.
func (p *parser) sizeOf(t *types.Type, pos token.Pos) *ast.Expr {
	if t.VLA == nil {
		return p.integer(pos, p.u.Size, uint64(t.Size()))
	}
	if t.VLA.SizeVar >= len(p.fn.Locals) {
		return p.bad(pos, "the size of '%s' is not known here", t)
	}
	return p.value(p.variable(p.fn.Locals[t.VLA.SizeVar], pos))
}

func (p *parser) genericSelection() *ast.Expr {
	pos := p.next().Pos
	p.expect(token.LParen)
	var control *types.Type
	if p.startsSpecifiers(p.tok) {
		control, _ = p.sizedTypeName()
	} else {
		control = p.unevaluated(func() *ast.Expr { return p.value(p.assignment()) }).Type
	}
	var seen []*types.Type
	var chosen, fallback *ast.Expr
	for p.expect(token.Comma); ; {
		at := p.tok.Pos
		if p.accept(token.Default) {
			if p.expect(token.Colon); fallback != nil {
				p.errorf(at, "duplicate 'default' case in '_Generic'")
			}
			fallback = p.assignment()
		} else if seen = append(seen, p.association(seen)); types.Compatible(control, seen[len(seen)-1]) {
			chosen = p.assignment()
		} else {
			p.unevaluated(p.assignment)
		}
		if !p.accept(token.Comma) {
			break
		}
	}
	p.expect(token.RParen)
	switch {
	case chosen != nil && control.Kind != types.Invalid:
		return chosen
	case fallback != nil && control.Kind != types.Invalid:
		return fallback
	}
	return p.bad(pos, "'_Generic' selector of type '%s' is not compatible with any association", control)
}

// association parses the type and colon of a generic association.
func (p *parser) association(earlier []*types.Type) *types.Type {
	pos := p.tok.Pos
	t, _ := p.sizedTypeName()
	p.expect(token.Colon)
	if !t.IsComplete() || t.IsVariablyModified() {
		p.errorf(pos, "'_Generic' association has incomplete or variable type '%s'", t)
	}
	for _, other := range earlier {
		if types.Compatible(t, other) {
			p.errorf(pos, "'_Generic' specifies two compatible types, '%s' and '%s'", other, t)
		}
	}
	return t
}

// integerExpression parses an integer constant expression. If it is not one, it says so of what and returns nil.
func (p *parser) integerExpression(what string) *ast.Expr {
	pos := p.tok.Pos
	e := p.integerOperand(p.conditional)
	if !isIntegerConstant(e) {
		p.reject(e, pos, "%s is not an integer constant", what)
		return nil
	}
	return e
}

// integerConstant is integerExpression for a count, which saturates if it needs more than 64 bits.
func (p *parser) integerConstant(what string) (n int64, ok bool) {
	switch e := p.integerExpression(what); {
	case e == nil:
		return 0, false
	case fits(e, p.u.Long):
		return int64(e.Int), true
	}
	return math.MaxInt64, true
}
