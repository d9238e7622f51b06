package parse

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// specifiers is the part of a declaration before its declarators.
type specifiers struct {
	pos     token.Pos
	typ     *types.Type
	attrs   attributes
	alignas int64
	// storage is typedef, extern, static, auto or register, or EOF for none.
	storage token.Kind
	flags   ast.Flags // Inline and NoReturn

	thread, constexpr bool
	inferred          bool // the type comes from the initializer
	implicitInt       bool
	empty             bool // nothing at all was written
}

// typeWords collects the type specifiers of a declaration.
type typeWords struct {
	named   *types.Type // a typedef, tag or typeof
	base    token.Kind  // such as int or double, or EOF
	sign    token.Kind
	shorts  int
	longs   int
	complex bool
	qual    types.Qual
}

func (w *typeWords) any() bool {
	return w.named != nil || w.base != token.EOF || w.sign != token.EOF || w.shorts+w.longs > 0 || w.complex
}

// role is what a keyword does among specifiers.
type role uint8

const (
	notSpecifier role = iota
	storageRole       // storage classes and function specifiers, which no type name has
	baseRole
	modifierRole
	qualifierRole
	otherRole
)

var roles = [token.NumKinds]role{
	token.Typedef: storageRole, token.Extern: storageRole, token.Static: storageRole, token.Auto: storageRole,
	token.Register: storageRole, token.ThreadLocal: storageRole, token.Constexpr: storageRole,
	token.Inline: storageRole, token.Noreturn: storageRole,

	token.Void: baseRole, token.Bool: baseRole, token.Char: baseRole, token.Int: baseRole, token.Int128: baseRole,
	token.Float: baseRole, token.Double: baseRole, token.Float32: baseRole, token.Float32x: baseRole,
	token.Float64: baseRole, token.Float64x: baseRole, token.Float128: baseRole,

	token.Short: modifierRole, token.Long: modifierRole, token.Signed: modifierRole, token.Unsigned: modifierRole,
	token.Complex: modifierRole,

	token.Const: qualifierRole, token.Volatile: qualifierRole, token.Restrict: qualifierRole, token.Atomic: qualifierRole,

	token.Struct: otherRole, token.Union: otherRole, token.Enum: otherRole, token.Typeof: otherRole,
	token.TypeofUnqual: otherRole, token.Attribute: otherRole, token.Alignas: otherRole, token.AutoType: otherRole,
	token.BitInt: otherRole, token.Imaginary: otherRole, token.Float16: otherRole,
}

var qualifiers = [token.NumKinds]types.Qual{
	token.Const: types.Const, token.Volatile: types.Volatile, token.Restrict: types.Restrict, token.Atomic: types.Atomic,
}

// startsSpecifiers reports whether a declaration or a type name can start with t.
func (p *parser) startsSpecifiers(t token.Token) bool {
	return roles[t.Kind] != notSpecifier || p.typedefOf(t) != nil
}

// atUnknownType reports whether the current token is an undeclared name that is used like a type.
func (p *parser) atUnknownType() bool {
	if !p.at(token.Ident) || p.lookup(ordinary, p.tok.Name) != nil {
		return false
	}
	next := p.peek().Kind
	return next == token.Ident || next == token.Star
}

// specifiers parses declaration specifiers, which follow the attributes attrs.
func (p *parser) specifiers(attrs attributes) specifiers {
	p.enter()
	s := specifiers{pos: p.tok.Pos, attrs: attrs, empty: true}
	var w typeWords
	for p.specifier(&s, &w) {
		s.empty = false
	}
	if !w.any() && s.storage == token.Auto && p.opts.Dialect.Year >= 2023 {
		s.inferred, s.storage = true, token.EOF
	}
	s.implicitInt = !w.any() && !s.inferred
	s.typ = p.qualify(p.specifiedType(&w, s.pos), w.qual, s.pos)
	if s.attrs.mayAlias {
		s.typ = s.typ.Aliasing()
	}
	if s.attrs.vectorSize != 0 {
		rest := *s.attrs
		rest.vectorSize, rest.mode = 0, ""
		s.typ, s.attrs = p.reshaped(s.typ, s.attrs, s.pos), &rest
	}
	p.leave()
	return s
}

// specifier parses one specifier, and reports whether there was one.
func (p *parser) specifier(s *specifiers, w *typeWords) bool {
	switch t := p.tok; roles[t.Kind] {
	case storageRole:
		p.storageClass(s)
	case baseRole:
		if w.base != token.EOF || w.named != nil {
			p.twoTypes(t.Pos)
		}
		w.base = p.next().Kind
	case modifierRole:
		p.modifier(w)
	case qualifierRole:
		if p.next(); t.Kind == token.Atomic && p.accept(token.LParen) {
			p.nameType(w, t.Pos, p.typeName())
			p.expect(token.RParen)
		}
		w.qual |= qualifiers[t.Kind]
	case otherRole:
		p.otherSpecifier(s, w)
	default:
		if p.atAttribute() {
			s.attrs = p.attributes(s.attrs)
			return true
		}
		return !w.any() && !s.inferred && p.typedefName(w)
	}
	return true
}

func (p *parser) typedefName(w *typeWords) bool {
	if w.named = p.typedefOf(p.tok); w.named == nil {
		if !p.atUnknownType() {
			return false
		}
		p.errorf(p.tok.Pos, "unknown type name '%s'", p.spelling(p.tok))
		w.named = p.u.Invalid
	}
	p.next()
	return true
}

func (p *parser) twoTypes(pos token.Pos) {
	p.errorf(pos, "two or more data types in declaration specifiers")
}

func (p *parser) nameType(w *typeWords, pos token.Pos, t *types.Type) {
	if w.any() {
		p.twoTypes(pos)
		*w = typeWords{qual: w.qual}
	}
	w.named = t
}

func (p *parser) storageClass(s *specifiers) {
	switch t := p.next(); t.Kind {
	case token.Inline:
		s.flags |= ast.Inline
	case token.Noreturn:
		s.flags |= ast.NoReturn
	case token.ThreadLocal:
		s.thread = true
	case token.Constexpr:
		s.constexpr = true
	default:
		if s.storage != token.EOF {
			p.errorf(t.Pos, "multiple storage classes in declaration specifiers")
		}
		s.storage = t.Kind
	}
}

func (p *parser) modifier(w *typeWords) {
	switch t := p.next(); t.Kind {
	case token.Short:
		w.shorts++
	case token.Long:
		w.longs++
	case token.Complex:
		w.complex = true
	default:
		if w.sign != token.EOF {
			p.errorf(t.Pos, "both '%s' and '%s' in declaration specifiers", w.sign, t.Kind)
		}
		w.sign = t.Kind
	}
}

func (p *parser) otherSpecifier(s *specifiers, w *typeWords) {
	switch t := p.tok; t.Kind {
	case token.Struct, token.Union:
		p.nameType(w, t.Pos, p.recordSpecifier())
	case token.Enum:
		p.nameType(w, t.Pos, p.enumSpecifier())
	case token.Typeof, token.TypeofUnqual:
		p.nameType(w, t.Pos, p.typeofSpecifier())
	case token.Attribute:
		s.attrs = p.attributes(s.attrs)
	case token.Alignas:
		s.alignas = max(s.alignas, p.alignasSpecifier())
	case token.AutoType:
		p.next()
		s.inferred = true
	default:
		p.failf(t.Pos, "'%s' is not supported", t.Kind)
	}
}

func (p *parser) typeofSpecifier() *types.Type {
	keyword := p.next()
	p.expect(token.LParen)
	var t *types.Type
	if p.startsSpecifiers(p.tok) {
		t = p.typeName()
	} else {
		e := p.operandOf(keyword, p.expression)
		if t = e.Type; t.IsVariablyModified() {
			p.sizings.push(p.effectsOf(e))
		}
	}
	p.expect(token.RParen)
	if keyword.Kind == token.TypeofUnqual {
		return t.Unqualified()
	}
	return t
}

func (p *parser) alignasSpecifier() int64 {
	p.next()
	p.expect(token.LParen)
	pos := p.tok.Pos
	var align int64
	if p.startsSpecifiers(p.tok) {
		align = p.typeName().Align()
	} else {
		align, _ = p.integerConstant("requested alignment")
	}
	p.expect(token.RParen)
	return p.checkAlignment(pos, align)
}

// specifiedType returns the unqualified type that the words spell.
func (p *parser) specifiedType(w *typeWords, pos token.Pos) *types.Type {
	t := w.named
	if t == nil {
		t = p.realType(w)
	} else if w.sign != token.EOF || w.shorts+w.longs > 0 || w.complex {
		t = nil
	}
	if t == nil || w.complex && (!t.IsReal() || t.Kind == types.Bool) {
		p.errorf(pos, "invalid combination of type specifiers")
		return p.u.Invalid
	}
	if w.complex {
		return types.ComplexOf(t)
	}
	return t
}

// realType returns the type that the words spell without _Complex, or nil.
func (p *parser) realType(w *typeWords) *types.Type {
	t, sized := p.baseType(w.base), w.shorts+w.longs > 0
	switch {
	case w.base == token.EOF && w.complex && !sized && w.sign == token.EOF:
		return p.u.Double
	case !sized:
	case t == p.u.Int && w.shorts == 1 && w.longs == 0:
		t = p.u.Short
	case t == p.u.Int && w.shorts == 0 && w.longs <= 2:
		t = [...]*types.Type{1: p.u.Long, 2: p.u.LongLong}[w.longs]
	case t == p.u.Double && w.shorts == 0 && w.longs == 1:
		t = p.u.LongDouble
	default:
		return nil
	}
	switch {
	case w.sign == token.EOF:
	case !t.IsInteger() || t == p.u.Bool:
		return nil
	case w.sign == token.Unsigned:
		return p.u.Unsigned(t)
	case t == p.u.Char:
		return p.u.SChar
	}
	return t
}

func (p *parser) baseType(keyword token.Kind) *types.Type {
	switch keyword {
	case token.Void:
		return p.u.Void
	case token.Bool:
		return p.u.Bool
	case token.Char:
		return p.u.Char
	case token.Int128:
		return p.u.Int128
	case token.Float:
		return p.u.Float
	case token.Double:
		return p.u.Double
	case token.Float32:
		return p.u.Float32
	case token.Float32x:
		return p.u.Float32x
	case token.Float64:
		return p.u.Float64
	case token.Float64x:
		return p.u.Float64x
	case token.Float128:
		return p.u.Float128
	}
	return p.u.Int
}

// qualify returns t with qualifiers that were written at pos.
func (p *parser) qualify(t *types.Type, q types.Qual, pos token.Pos) *types.Type {
	if inner := t.Innermost(); q&types.Restrict != 0 && (inner.Kind != types.Pointer || inner.Elem.Kind == types.Function) {
		p.errorf(pos, "invalid use of 'restrict' on type '%s'", t)
	}
	if q&types.Atomic != 0 && (t.Kind == types.Array || t.Kind == types.Function) {
		p.errorf(pos, "'_Atomic' cannot qualify type '%s'", t)
	}
	if t.Kind == types.Function {
		return t
	}
	return t.Qualified(q)
}

// plainSpecifiers parses the specifiers of a member or a type name, which have no storage class.
func (p *parser) plainSpecifiers() specifiers {
	s := p.specifiers(noAttributes)
	if s.empty {
		p.expected("a type")
	}
	if s.storage != token.EOF || s.flags != 0 || s.thread || s.constexpr || s.inferred {
		p.errorf(s.pos, "a storage class or function specifier is not allowed here")
	}
	return s
}

// typeName parses a type name. What sizes its variable-length arrays is left on p.sizings.
func (p *parser) typeName() *types.Type {
	s := p.plainSpecifiers()
	d := p.declarator(&s, abstract)
	return p.decorated(d.typ, d.attrs)
}

// sizedTypeName parses a type name in an expression, and returns with it what must be evaluated first.
func (p *parser) sizedTypeName() (*types.Type, sequence) {
	mark := len(p.sizings)
	t := p.typeName()
	first := sequence{p: p}
	for _, e := range p.sizings.cut(mark) {
		first.add(e)
	}
	return t, first
}
