package parse

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// abandon is the panic that gives up a construct after a syntax error.
type abandon struct{}

// errorf reports an error, unless it is about a type that an earlier error left invalid.
func (p *parser) errorf(pos token.Pos, format string, args ...any) {
	if !mentionsInvalid(args) {
		p.report.Errorf(pos, format, args...)
	}
}

func (p *parser) warnf(pos token.Pos, option, format string, args ...any) {
	if !mentionsInvalid(args) {
		p.report.Warnf(pos, option, format, args...)
	}
}

func mentionsInvalid(args []any) bool {
	for _, arg := range args {
		for t, _ := arg.(*types.Type); t != nil; t = t.Elem {
			if t.Kind == types.Invalid {
				return true
			}
		}
	}
	return false
}

// conflict reports an error about name, and points to its earlier declaration.
func (p *parser) conflict(pos, earlier token.Pos, format, name string) {
	p.errorf(pos, format, name)
	if earlier != 0 {
		p.report.Notef(earlier, "previous declaration of '%s' is here", name)
	}
}

// bad reports an error and returns a node that stands in for the expression.
func (p *parser) bad(pos token.Pos, format string, args ...any) *ast.Expr {
	p.errorf(pos, format, args...)
	return p.invalid(pos)
}

// reject is bad for an error in the operand e, and is silent if e is invalid already.
func (p *parser) reject(e *ast.Expr, pos token.Pos, format string, args ...any) *ast.Expr {
	if isInvalid(e) {
		return p.invalid(pos)
	}
	return p.bad(pos, format, args...)
}

func (p *parser) invalid(pos token.Pos) *ast.Expr { return p.node(ast.Bad, pos, p.u.Invalid, nil, nil) }

func isInvalid(e *ast.Expr) bool { return e.Type.Kind == types.Invalid }

// failf reports an error and abandons the construct.
func (p *parser) failf(pos token.Pos, format string, args ...any) {
	p.errorf(pos, format, args...)
	panic(abandon{})
}

// fatalf reports an error that ends the run.
func (p *parser) fatalf(format string, args ...any) {
	p.report.Fatalf(p.tok.Pos, format, args...)
	panic(abandon{})
}

// expected fails because the current token does not start what.
func (p *parser) expected(what string) { p.expectedAt(p.tok.Pos, what) }

func (p *parser) expectedAt(pos token.Pos, what string) {
	switch kind := p.tok.Kind; {
	case kind == token.EOF:
		p.fatalAtEnd(what)
	case kind == token.Number || kind == token.CharLit || kind == token.StringLit:
		p.failf(pos, "expected %s before %s", what, kind)
	case kind.IsWord():
		p.failf(pos, "expected %s before '%s'", what, p.spelling(p.tok))
	}
	p.failf(pos, "expected %s before '%s' token", what, p.tok.Kind)
}

// fatalAtEnd reports that the input is cut short. Only the innermost construct does.
func (p *parser) fatalAtEnd(what string) {
	if p.previous.Kind != token.EOF {
		p.errorf(p.previous.Pos, "expected %s at end of input", what)
		p.next()
	}
	panic(abandon{})
}

// missing fails for want of a token. One that closes something belongs right after the previous token.
func (p *parser) missing(kind token.Kind) {
	switch kind {
	case token.Ident, token.StringLit:
		p.expected(kind.String())
	case token.Semicolon, token.RParen, token.RBracket:
		if last := p.previous; !last.Pos.InMacro() {
			p.expectedAt(last.Pos+token.Pos(len(p.spelling(last))), "'"+kind.String()+"'")
		}
	}
	p.expected("'" + kind.String() + "'")
}

// recovering parses a statement or declaration. After a syntax error it skips the rest of it.
func (p *parser) recovering(parse func()) {
	saved, braces := p.context, p.braces
	symbols, sizings, arguments, derivations := len(p.symbols), len(p.sizings), len(p.arguments), len(p.derivations)
	p.operators = 0
	defer func() {
		failure := recover()
		if failure == nil {
			return
		}
		if failure != (abandon{}) {
			panic(failure)
		}
		p.unbind(symbols)
		p.sizings.cut(sizings)
		p.arguments.cut(arguments)
		p.derivations.cut(derivations)
		p.context = saved
		p.skipStatement(braces)
	}()
	parse()
}

// skipStatement skips to the end of a construct that began inside a number of braces.
func (p *parser) skipStatement(braces int) {
	if p.report.Stopped() {
		p.previous, p.tok = token.Token{}, token.Token{}
	}
	for !p.at(token.EOF) && (p.braces > braces || !p.at(token.RBrace) || braces == 0) {
		if kind := p.next().Kind; p.braces <= braces && (kind == token.Semicolon || kind == token.RBrace && !p.continuesAfterBrace()) {
			break
		}
	}
	p.braces = max(p.braces, 0)
}

func (p *parser) continuesAfterBrace() bool {
	return p.at(token.Semicolon) || p.at(token.RParen) || p.at(token.Comma) || p.at(token.Else)
}

// skipParenthesized skips an opening parenthesis and all up to its match, calling visit for each token.
func (p *parser) skipParenthesized(visit func(token.Token)) {
	p.expect(token.LParen)
	for depth := 1; depth > 0; visit(p.next()) {
		switch p.tok.Kind {
		case token.LParen:
			depth++
		case token.RParen:
			depth--
		case token.EOF, token.Semicolon:
			p.missing(token.RParen)
		}
	}
}
