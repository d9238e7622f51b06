package parse

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// namespace is one of C's separate spaces of scoped names.
type namespace uint8

const (
	ordinary namespace = iota
	tags
	localLabels // declared by __label__
	namespaces
)

// binding is everything that an identifier means at the moment.
type binding struct {
	visible [namespaces]*symbol
	linked  *linked
	builtin *builtin
}

// symbol is one declaration of an identifier.
type symbol struct {
	name     token.Name
	pos      token.Pos
	space    namespace
	level    int
	shadowed *symbol

	// One of these says what it declares.
	object   *ast.Object
	typ      *types.Type // a typedef or a tag
	constant *ast.Expr   // an enumerator, or an undeclared name that was reported
	label    *label

	defining bool // a tag whose body has begun
}

// scope is the innermost open scope.
type scope struct {
	level int // 0 for the file
	mark  int // where its symbols start in parser.symbols
	names *ast.Scope
	// prototype is set in a parameter list.
	prototype bool
}

func (p *parser) binding(name token.Name) *binding {
	if int(name) >= len(p.bindings) {
		p.bindings = append(p.bindings, make([]*binding, p.names.Len()-len(p.bindings))...)
	}
	b := p.bindings[name]
	if b == nil {
		b = p.arenas.bindings.new()
		b.builtin = p.builtins[p.names.Text(name)]
		p.bindings[name] = b
	}
	return b
}

func (p *parser) lookup(space namespace, name token.Name) *symbol {
	return p.binding(name).visible[space]
}

// lookupHere is lookup in the innermost scope alone.
func (p *parser) lookupHere(space namespace, name token.Name) *symbol {
	if s := p.lookup(space, name); s != nil && s.level == p.scope.level {
		return s
	}
	return nil
}

// bind declares the identifier name in the innermost scope.
func (p *parser) bind(space namespace, name token.Token) *symbol {
	s := p.arenas.symbols.new()
	s.name, s.pos, s.space = name.Name, name.Pos, space
	p.rebind(s)
	return s
}

func (p *parser) rebind(s *symbol) {
	visible := &p.binding(s.name).visible[s.space]
	s.level, s.shadowed, *visible = p.scope.level, *visible, s
	if s.level > 0 {
		p.symbols.push(s)
	}
}

// bindFresh is bind for an ordinary identifier that may be declared only once in a scope.
func (p *parser) bindFresh(name token.Token, redeclared string) *symbol {
	if old := p.lookupHere(ordinary, name.Name); old != nil && !old.isUndeclared() {
		p.conflict(name.Pos, old.pos, redeclared, p.spelling(name))
	}
	return p.bind(ordinary, name)
}

func (s *symbol) isUndeclared() bool { return s.constant != nil && isInvalid(s.constant) }

// unbind ends the symbols from mark on.
func (p *parser) unbind(mark int) {
	ended := p.symbols.cut(mark)
	for i := len(ended) - 1; i >= 0; i-- {
		s := ended[i]
		p.bindings[s.name].visible[s.space] = s.shadowed
	}
}

// openScope starts a scope, and returns the one to give to closeScope.
func (p *parser) openScope() scope {
	outer := p.scope
	p.scope = scope{level: outer.level + 1, mark: len(p.symbols), names: outer.names}
	return outer
}

func (p *parser) closeScope(outer scope) {
	p.unbind(p.scope.mark)
	p.scope = outer
}

func (p *parser) atFileScope() bool { return p.scope.level == 0 }

// typedefOf returns the type that t names, or nil if t is not a typedef name.
func (p *parser) typedefOf(t token.Token) *types.Type {
	if t.Kind == token.Ident {
		if s := p.lookup(ordinary, t.Name); s != nil {
			return s.typ
		}
	}
	return nil
}

// identifier returns a token that spells text.
func (p *parser) identifier(text string, pos token.Pos) token.Token {
	return token.Token{Kind: token.Ident, Name: p.names.Intern(text), Pos: pos}
}

func (p *parser) predeclare() {
	declare := func(name string, t *types.Type) { p.bind(ordinary, p.identifier(name, 0)).typ = t }
	declare("__builtin_va_list", p.u.VaList)
	declare("__int128_t", p.u.Int128)
	declare("__uint128_t", p.u.UInt128)
	if p.u.Model.X87 {
		declare("__float80", p.u.LongDouble)
	}
}
