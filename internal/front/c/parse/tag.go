package parse

import (
	"cmp"
	"math"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

func tagKeyword(t *types.Type) token.Kind {
	switch t.Kind {
	case types.Struct:
		return token.Struct
	case types.Union:
		return token.Union
	}
	return token.Enum
}

// tag parses the optional name after struct, union or enum.
func (p *parser) tag(keyword token.Token) token.Token {
	if p.at(token.Ident) {
		return p.next()
	}
	if !p.at(token.LBrace) && (keyword.Kind != token.Enum || !p.at(token.Colon)) {
		p.expected("'{'")
	}
	return token.Token{Pos: keyword.Pos}
}

// tagSymbol finds the tag name, or declares it if it is new or is being declared anew.
func (p *parser) tagSymbol(keyword token.Kind, name token.Token) *symbol {
	defines := p.at(token.LBrace)
	s := p.lookup(tags, name.Name)
	if defines || p.at(token.Semicolon) {
		s = p.lookupHere(tags, name.Name)
	}
	text := p.names.Text(name.Name)
	switch {
	case s == nil:
		if p.scope.prototype && name.Name != 0 {
			p.warnf(name.Pos, "", "'%s %s' declared inside parameter list will not be visible outside of this declaration", keyword, text)
		}
	case tagKeyword(s.typ) != keyword:
		p.conflict(name.Pos, s.pos, "'%s' defined as wrong kind of tag", text)
	case defines && s.defining:
		p.conflict(name.Pos, s.pos, "redefinition of '%s'", s.typ.String())
	default:
		s.defining = s.defining || defines
		return s
	}
	if s = (&symbol{}); name.Name != 0 {
		s = p.bind(tags, name)
	}
	s.defining = defines
	switch keyword {
	case token.Struct:
		s.typ = types.RecordOf(types.Struct, &types.Record{Tag: text, Pos: name.Pos})
	case token.Union:
		s.typ = types.RecordOf(types.Union, &types.Record{Tag: text, Pos: name.Pos})
	default:
		s.typ = types.EnumOf(&types.Enum{Tag: text, Pos: name.Pos}, p.u.UInt)
	}
	return s
}

func (p *parser) recordSpecifier() *types.Type {
	keyword := p.next()
	attrs := p.attributes(noAttributes)
	name := p.tag(keyword)
	t := p.tagSymbol(keyword.Kind, name).typ
	if !p.accept(token.LBrace) {
		return t
	}
	t.Record.Pos = name.Pos
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		p.recovering(func() { p.memberDeclaration(t.Record) })
	}
	limit := p.pragmas.pack
	p.expect(token.RBrace)
	attrs = p.attributes(attrs)
	p.checkMembers(t)
	if !p.u.Layout(t, types.Packing{Packed: attrs.packed, Align: attrs.align, Limit: limit}) {
		p.errorf(name.Pos, "type '%s' is too large", t)
		t.Record.Fields, t.Record.Size = nil, 0
	}
	t.MayAlias, t.Transparent = attrs.mayAlias, attrs.transparent && canBeTransparent(t)
	p.scope.names.Tags = append(p.scope.names.Tags, t)
	return t
}

func (p *parser) memberDeclaration(r *types.Record) {
	for p.accept(token.Extension) {
	}
	if p.accept(token.Semicolon) {
		return
	}
	if p.at(token.StaticAssert) {
		p.staticAssertion()
		return
	}
	defined := len(p.scope.names.Tags)
	s := p.plainSpecifiers()
	if p.at(token.Semicolon) {
		if t, tags := s.typ, p.scope.names.Tags; t.IsRecord() && t.Record.Tag == "" && len(tags) > defined && tags[len(tags)-1].Record == t.Record {
			r.Fields = append(r.Fields, &types.Field{Pos: s.pos, Type: t, Align: s.alignas})
		} else {
			p.warnf(s.pos, "", "declaration does not declare anything")
		}
	} else {
		for more := true; more; more = p.accept(token.Comma) {
			r.Fields = append(r.Fields, p.memberDeclarator(&s))
		}
	}
	if !p.at(token.RBrace) {
		p.expect(token.Semicolon)
	}
}

func (p *parser) memberDeclarator(s *specifiers) *types.Field {
	d := declarator{name: token.Token{Pos: p.tok.Pos}, typ: s.typ, attrs: s.attrs}
	if !p.at(token.Colon) {
		d = p.declarator(s, named)
	}
	f := &types.Field{Name: p.names.Text(d.name.Name), Pos: d.name.Pos, Type: d.typ}
	switch t := f.Type; {
	case t.Kind == types.Function:
		p.errorf(f.Pos, "field '%s' declared as a function", f.Name)
	case t.VLA != nil:
		p.errorf(f.Pos, "field '%s' has a variable size, which is not supported", f.Name)
	case !t.IsComplete() && t.Kind != types.Array:
		p.errorf(f.Pos, "field '%s' has incomplete type", f.Name)
		f.Type = p.u.Invalid
	}
	if p.accept(token.Colon) {
		p.bitField(f, s)
		d.attrs = p.attributes(d.attrs)
	}
	f.Align, f.Packed = p.declaredAlignment(s, &d), d.attrs.packed
	return f
}

func (p *parser) bitField(f *types.Field, s *specifiers) {
	name := cmp.Or(f.Name, "<anonymous>")
	width, ok := p.integerConstant("bit-field width")
	limit := 8 * f.Type.Size()
	if f.Type.Kind == types.Bool {
		limit = 1
	}
	f.IsBitField = true
	switch {
	case !ok:
	case !f.Type.IsInteger() || f.Type.Qual&types.Atomic != 0:
		p.errorf(f.Pos, "bit-field '%s' has invalid type '%s'", name, f.Type)
	case width < 0:
		p.errorf(f.Pos, "negative width in bit-field '%s'", name)
	case width == 0 && f.Name != "":
		p.errorf(f.Pos, "zero width for bit-field '%s'", name)
	case width > limit:
		p.errorf(f.Pos, "width of '%s' exceeds its type", name)
	case s.alignas != 0:
		p.errorf(f.Pos, "alignment specified for bit-field '%s'", name)
	default:
		f.Width = int(width)
		return
	}
	f.Type = p.u.Invalid
}

// checkMembers checks what concerns the members of t together.
func (p *parser) checkMembers(t *types.Type) {
	fields := t.Record.Fields
	seen := make(map[string]token.Pos, len(fields))
	for i, f := range fields {
		switch {
		case f.Type.Kind != types.Array || f.Type.IsComplete():
		case t.Kind == types.Union:
			p.errorf(f.Pos, "flexible array member in union")
		case i != len(fields)-1:
			p.errorf(f.Pos, "flexible array member not at end of struct")
		case len(seen) == 0:
			p.errorf(f.Pos, "flexible array member in a struct with no named members")
		}
		f.Named(func(member *types.Field) {
			if earlier, duplicate := seen[member.Name]; duplicate {
				p.conflict(member.Pos, earlier, "duplicate member '%s'", member.Name)
			}
			seen[member.Name] = member.Pos
		})
	}
}

func (p *parser) enumSpecifier() *types.Type {
	keyword := p.next()
	attrs := p.attributes(noAttributes)
	name := p.tag(keyword)
	fixed := p.underlyingType()
	t := p.tagSymbol(token.Enum, name).typ
	if base := t.Enum.Base; fixed != nil && base == nil {
		t.Enum.Complete(fixed)
	} else if fixed != nil && fixed.Kind != base.Kind {
		p.errorf(name.Pos, "'%s' redeclared with a different underlying type", t)
	}
	if !p.accept(token.LBrace) {
		return t
	}
	t.Enum.Pos = name.Pos
	constants := p.enumerators(t)
	if attrs = p.attributes(attrs); t.Enum.Base == nil {
		p.completeEnum(t, constants, attrs)
	}
	p.scope.names.Tags = append(p.scope.names.Tags, t)
	return t
}

// underlyingType parses C23's ": type" after an enumeration's tag, or returns nil.
func (p *parser) underlyingType() *types.Type {
	if !p.at(token.Colon) || !p.startsSpecifiers(p.peek()) {
		return nil
	}
	p.next()
	s := p.plainSpecifiers()
	if !s.typ.IsInteger() || s.typ.Size() > 8 {
		p.errorf(s.pos, "invalid underlying type '%s' for an enumeration", s.typ)
		return p.u.Int
	}
	return p.u.Basic(s.typ.Kind)
}

// enumerators parses and declares the constants of t, up to the closing brace.
func (p *parser) enumerators(t *types.Type) (constants []*ast.Expr) {
	value := p.integer(p.tok.Pos, p.u.Int, math.MaxUint64)
	for {
		name := p.expect(token.Ident)
		p.attributes(noAttributes)
		p.operators = 0
		if p.accept(token.Assign) {
			value = p.integerExpression("enumerator value")
		} else if value = p.successor(value); value == nil {
			p.errorf(name.Pos, "overflow in enumeration values")
		}
		if value == nil {
			value = p.integer(name.Pos, p.u.Int, 0)
		}
		value = p.enumeratorValue(t, name, value)
		p.bindFresh(name, "redeclaration of '%s' as an enumerator").constant = value
		t.Enum.Constants = append(t.Enum.Constants, types.Enumerator{Name: p.spelling(name), Pos: name.Pos, Value: int64(value.Int)})
		constants = append(constants, value)
		if !p.accept(token.Comma) || p.at(token.RBrace) {
			p.expect(token.RBrace)
			return constants
		}
	}
}

// successor returns the constant e plus one, or nil if its type cannot hold that.
func (p *parser) successor(e *ast.Expr) *ast.Expr {
	next := p.integer(e.Pos, e.Type, e.Int+1)
	if compareIntegers(e.Type, next.Int, e.Int) <= 0 {
		return nil
	}
	return next
}

// enumeratorValue returns a new constant for value, of the type that the enumerator has inside the braces.
func (p *parser) enumeratorValue(t *types.Type, name token.Token, value *ast.Expr) *ast.Expr {
	switch {
	case t.Enum.Base != nil:
		if !fits(value, t) {
			p.errorf(name.Pos, "enumerator value is outside the range of '%s'", t.Enum.Base)
		}
	case fits(value, p.u.Int):
		t = p.u.Int
	default:
		if t = p.u.Integer(min(value.Type.Size(), 8), isNegative(value) || value.Type.IsSigned() && fits(value, p.u.Long)); !fits(value, t) {
			p.errorf(name.Pos, "enumerator value needs more than 64 bits")
		}
	}
	return p.integer(name.Pos, t, value.Int)
}

// completeEnum picks the smallest underlying type that holds the constants, unsigned if it can.
func (p *parser) completeEnum(t *types.Type, constants []*ast.Expr, attrs attributes) {
	signed, size := false, int64(4)
	if attrs.packed {
		size = 1
	}
	for _, c := range constants {
		signed = signed || isNegative(c)
	}
	for _, c := range constants {
		for size < 8 && !fits(c, p.u.Integer(size, signed)) {
			size *= 2
		}
	}
	base := p.u.Integer(size, signed)
	if attrs.mode != "" {
		base = p.withMode(base, attrs.mode, t.Enum.Pos)
	}
	t.Enum.Complete(base)
	for _, c := range constants {
		if attrs.mode != "" && !fits(c, base) {
			p.errorf(c.Pos, "enumerator value is outside the range of '%s'", base)
		}
		if c.Type != p.u.Int {
			c.Type = t
		}
	}
}
