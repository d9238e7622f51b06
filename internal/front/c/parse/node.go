package parse

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// The constructors in this file check nothing.

func (p *parser) node(op ast.Op, pos token.Pos, t *types.Type, x, y *ast.Expr) *ast.Expr {
	e := p.arenas.exprs.new()
	e.Op, e.Pos, e.Type, e.X, e.Y = op, pos, t, x, y
	return e
}

// listNode returns a node that has args, which it keeps.
func (p *parser) listNode(op ast.Op, pos token.Pos, t *types.Type, args []*ast.Expr) *ast.Expr {
	e, list := p.node(op, pos, t, nil, nil), p.arenas.lists.new()
	*list, e.Aux = args, list
	return e
}

// relocated returns a copy of e at another position.
func (p *parser) relocated(e *ast.Expr, pos token.Pos) *ast.Expr {
	clone := p.arenas.exprs.new()
	*clone = *e
	clone.Pos = pos
	return clone
}

// variable returns the place of o, and notes that the function refers to it.
func (p *parser) variable(o *ast.Object, pos token.Pos) *ast.Expr {
	if o.Storage != ast.Auto && !p.static {
		p.fn.refs = append(p.fn.refs, o)
	}
	e := p.node(ast.Var, pos, o.Type, nil, nil)
	e.Aux = o
	return e
}

func (p *parser) store(place, value *ast.Expr) *ast.Expr {
	return p.node(ast.Assign, value.Pos, place.Type.Unqualified(), place, value)
}

// compound returns the place of a new unnamed variable, which its Decl has yet to initialize.
func (p *parser) compound(pos token.Pos, t *types.Type) *ast.Expr {
	e := p.node(ast.Compound, pos, t, nil, nil)
	e.Aux = &ast.Decl{At: ast.At{Pos: pos}, Var: p.addLocal(p.newObject(token.Token{Pos: pos}, t))}
	return e
}

// materialize returns a place that holds value.
func (p *parser) materialize(value *ast.Expr) *ast.Expr {
	e := p.compound(value.Pos, value.Type)
	e.Decl().Inits = []ast.Init{{Value: value}}
	return e
}

// effectsOf returns a value that has the side effects of e, without reading e if it is a place.
func (p *parser) effectsOf(e *ast.Expr) *ast.Expr {
	if e.IsPlace() {
		return p.address(e.Pos, e, e.Type)
	}
	return e
}

// sequence builds an expression that evaluates several things in order.
type sequence struct {
	p       *parser
	effects *ast.Expr
}

// add evaluates e for its side effects.
func (s *sequence) add(e *ast.Expr) {
	if !isSettled(e) {
		s.effects = s.then(e)
	}
}

// keep evaluates e once, and returns an expression for its value that may be used many times.
func (s *sequence) keep(e *ast.Expr) *ast.Expr {
	if isSettled(e) || e.Type.Kind == types.Void {
		return e
	}
	place := s.p.temporary(e.Pos, e.Type)
	s.add(s.p.store(place, e))
	return s.p.value(place)
}

// then returns the expression that evaluates the sequence, and then yields the value last.
func (s *sequence) then(last *ast.Expr) *ast.Expr {
	if s.effects == nil {
		return last
	}
	return s.p.node(ast.Comma, last.Pos, last.Type, s.effects, last)
}

// thenPlace is then for a place.
func (s *sequence) thenPlace(last *ast.Expr) *ast.Expr {
	if s.effects == nil || !last.IsPlace() {
		return last
	}
	return s.p.dereference(last.Pos, s.then(s.p.address(last.Pos, last, last.Type)))
}

// isSettled reports whether e has the same value whenever it is evaluated, and no effects.
func isSettled(e *ast.Expr) bool {
	return e.Op == ast.Const || e.Op == ast.Bad || e.Op == ast.Addr && e.X.Op == ast.Var
}
