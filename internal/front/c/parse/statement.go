package parse

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// openedBlock is a block being parsed, and the state to restore at its end.
type openedBlock struct {
	node  *ast.Block
	mark  int
	scope scope
	jumps jumps
}

func (p *parser) openBlock() openedBlock {
	b := openedBlock{&ast.Block{At: ast.At{Pos: p.tok.Pos}}, len(p.statements), p.openScope(), p.jumps}
	p.scope.names = &ast.Scope{Parent: b.scope.names}
	return b
}

func (p *parser) closeBlock(b openedBlock) *ast.Block {
	block := b.node
	block.End = p.previous.Pos
	block.List = p.arenas.stmts.clone(p.statements.cut(b.mark))
	block.Leave = ast.Unwind{From: p.jumps.guard, To: b.jumps.guard}
	if names := p.scope.names; len(names.Vars)+len(names.Typedefs)+len(names.Tags) > 0 {
		names.Pos, names.End, block.Scope = block.Pos, block.End, names
	}
	p.lowerBarriers(b.jumps.barrier)
	p.jumps = b.jumps
	p.closeScope(b.scope)
	return block
}

// blockItems parses a braced list of declarations and statements onto p.statements.
// It returns the last item if that is an expression statement.
func (p *parser) blockItems() (last *ast.Expr) {
	p.expect(token.LBrace)
	for p.accept(token.Label) {
		p.localLabels()
	}
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		p.recovering(func() {
			if !p.at(token.Semicolon) {
				last = nil
			}
			if e := p.blockItem(); e != nil {
				last = e
			}
		})
	}
	p.expect(token.RBrace)
	return last
}

// blockItem parses a label, declaration or statement, and returns it if it is an expression.
func (p *parser) blockItem() *ast.Expr {
	for p.accept(token.Extension) {
	}
	attrs := p.attributes(noAttributes)
	switch {
	case p.atLabel():
		p.labelDefinition()
	case p.at(token.RBrace): // attributes of a label that ends the block
	case p.atDeclaration():
		p.declaration(attrs)
	default:
		if s := p.unlabeledStatement(); s != nil {
			p.statements.push(s)
			e, _ := s.(*ast.Expr)
			return e
		}
	}
	return nil
}

func (p *parser) atDeclaration() bool {
	return p.startsSpecifiers(p.tok) || p.at(token.StaticAssert) || p.atUnknownType()
}

// statement parses the body of another statement, which is a scope of its own.
func (p *parser) statement() ast.Stmt {
	if p.attributes(noAttributes); !p.atLabel() {
		outer := p.openScope()
		s := p.unlabeledStatement()
		p.closeScope(outer)
		return s
	}
	block := p.openBlock()
	for p.atLabel() {
		p.labelDefinition()
	}
	if s := p.statement(); s != nil {
		p.statements.push(s)
	}
	return p.closeBlock(block)
}

func (p *parser) unlabeledStatement() (s ast.Stmt) {
	p.enter()
	switch at := (ast.At{Pos: p.tok.Pos}); p.tok.Kind {
	case token.LBrace:
		block := p.openBlock()
		p.blockItems()
		s = p.closeBlock(block)
	case token.If, token.Switch, token.While, token.Do:
		outer := p.openScope()
		s = p.controlStatement(at)
		p.closeScope(outer)
	case token.For:
		s = p.forStatement(at)
	default:
		s = p.simpleStatement(at)
		p.expect(token.Semicolon)
	}
	p.leave()
	return s
}

func (p *parser) controlStatement(at ast.At) ast.Stmt {
	switch p.next().Kind {
	case token.If:
		s := &ast.If{At: at, Cond: p.condition(p.parenthesized())}
		if s.Then = p.statement(); p.accept(token.Else) {
			s.Else = p.statement()
		}
		return s
	case token.Switch:
		return p.switchStatement(at)
	case token.While:
		s := &ast.Loop{At: at, Cond: p.condition(p.parenthesized())}
		s.Body = p.loopBody()
		return s
	}
	s := &ast.Loop{At: at, Body: p.loopBody(), BodyFirst: true}
	p.expect(token.While)
	s.Cond = p.condition(p.parenthesized())
	p.expect(token.Semicolon)
	return s
}

// simpleStatement parses a statement that ends with a semicolon, up to that.
func (p *parser) simpleStatement(at ast.At) ast.Stmt {
	switch p.tok.Kind {
	case token.Semicolon:
		return nil
	case token.Break:
		return &ast.Break{At: at, Leave: p.jumpOut(p.jumps.breaks, "loop or switch")}
	case token.Continue:
		return &ast.Continue{At: at, Leave: p.jumpOut(p.jumps.continues, "a loop")}
	case token.Goto:
		return p.gotoStatement(at)
	case token.Return:
		return p.returnStatement(at)
	case token.Asm:
		return p.asmStatement(at)
	case token.Else:
		p.failf(at.Pos, "'else' without a previous 'if'")
	}
	return p.value(p.expression())
}

func (p *parser) parenthesized() *ast.Expr {
	p.expect(token.LParen)
	e := p.expression()
	p.expect(token.RParen)
	return e
}

func (p *parser) loopBody() ast.Stmt {
	outer := p.jumps
	p.jumps.breaks = exit{true, p.jumps.guard}
	p.jumps.continues = p.jumps.breaks
	body := p.statement()
	p.jumps = outer
	return body
}

func (p *parser) forStatement(at ast.At) ast.Stmt {
	block := p.openBlock()
	p.next()
	p.expect(token.LParen)
	for p.accept(token.Extension) {
	}
	if p.atDeclaration() || p.atAttribute() {
		p.declaration(noAttributes)
		p.checkLoopDeclaration()
	} else if !p.accept(token.Semicolon) {
		p.statements.push(p.value(p.expression()))
		p.expect(token.Semicolon)
	}
	s := &ast.Loop{At: at}
	if !p.at(token.Semicolon) {
		s.Cond = p.condition(p.expression())
	}
	if p.expect(token.Semicolon); !p.at(token.RParen) {
		s.Step = p.value(p.expression())
	}
	p.expect(token.RParen)
	s.Body = p.loopBody()
	p.statements.push(s)
	return p.closeBlock(block)
}

func (p *parser) checkLoopDeclaration() {
	for _, s := range p.symbols[p.scope.mark:] {
		if s.object != nil && s.object.Storage != ast.Auto && !s.object.IsFunction() && p.opts.Dialect.Year < 2023 {
			p.errorf(s.pos, "declaration of static variable '%s' in 'for' loop initial declaration", s.object.Name)
		}
	}
}

func (p *parser) returnStatement(at ast.At) ast.Stmt {
	p.next()
	s := &ast.Return{At: at, Leave: ast.Unwind{From: p.jumps.guard}}
	result := p.fn.object.Type.Elem
	if p.at(token.Semicolon) {
		if result.Kind != types.Void && p.opts.Dialect.Year > 1989 {
			p.warnf(at.Pos, "return-type", "'return' with no value, in function returning '%s'", result)
		}
		return s
	}
	value := p.value(p.expression())
	if result.Kind != types.Void {
		s.Value = p.assignable(value, result, destination{kind: returning})
		return s
	}
	if value.Type.Kind != types.Void {
		p.warnf(value.Pos, "return-type", "'return' with a value of type '%s', in function returning void", value.Type)
	}
	s.Value = p.convert(value, result)
	return s
}

// statementExpression parses GNU C's ({ ... }) after the opening parenthesis.
func (p *parser) statementExpression(pos token.Pos) *ast.Expr {
	if p.fn.object == nil {
		p.failf(pos, "braced-group within expression allowed only inside a function")
	}
	static, labels := p.static, len(p.fn.Labels)
	block := p.openBlock()
	p.static = false
	p.raiseBarrier("statement expression")
	p.jumps.inExpression = true
	e := p.node(ast.Statements, pos, p.u.Void, p.blockItems(), nil)
	if e.X != nil {
		e.Type = e.X.Type
		p.statements.cut(len(p.statements) - 1)
	}
	e.Aux, p.static = p.closeBlock(block), static
	p.expect(token.RParen)
	if e.X != nil && e.X.Op == ast.Const && len(e.Block().List) == 0 && labels == len(p.fn.Labels) {
		return e.X
	}
	return e
}
