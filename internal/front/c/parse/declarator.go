package parse

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// declarator is a name and the type that is declared for it.
type declarator struct {
	// name has only a position if the declarator is abstract.
	name  token.Token
	typ   *types.Type
	attrs attributes
	// params is set if the declarator itself, rather than a typedef, makes the name a function.
	params   *parameters
	asmLabel string
}

// naming says whether a declarator has a name.
type naming uint8

const (
	named naming = iota
	abstract
	parameter // either, and its type is adjusted
)

// derivation is one step from a type to a pointer, array or function type.
type derivation struct {
	kind   types.Kind
	pos    token.Pos
	qual   types.Qual
	length *ast.Expr // nil for [] and [*]
	star   bool      // [*]
	static bool      // [static n]
	params *parameters
}

// parameters is a parameter list, with what a definition needs to reopen its scope.
type parameters struct {
	signature types.Signature
	objects   []*ast.Object
	symbols   []*symbol
	sizings   []*ast.Expr
	// identifiers is the names in an old-style list.
	identifiers []token.Token
}

func (p *parser) declarator(s *specifiers, how naming) declarator {
	d := declarator{name: token.Token{Pos: p.tok.Pos}, typ: s.typ, attrs: s.attrs}
	mark := len(p.derivations)
	p.derive(&d, how)
	if how == named && p.accept(token.Asm) {
		d.asmLabel = p.stringArgument()
	}
	d.attrs = p.attributes(d.attrs)

	// The steps run from the name outwards, so the last applies first.
	steps := p.derivations.cut(mark)
	for i := len(steps) - 1; i >= 0; i-- {
		step, adjusted := &steps[i], how == parameter && i == 0
		switch d.params = step.params; step.kind {
		case types.Pointer:
			d.typ = p.qualify(types.PointerTo(d.typ), step.qual, step.pos)
		case types.Function:
			d.typ = p.functionType(&d, step)
		default:
			d.typ = p.arrayType(&d, step, adjusted)
		}
	}
	switch {
	case how != parameter:
	case d.typ.Kind == types.Array:
		d.typ = types.PointerTo(d.typ.Elem)
	case d.typ.Kind == types.Function:
		d.typ = types.PointerTo(d.typ)
	}
	d.typ = p.reshaped(d.typ, d.attrs, d.name.Pos)
	return d
}

// derive parses a declarator onto p.derivations.
func (p *parser) derive(d *declarator, how naming) {
	p.enter()
	d.attrs = p.attributes(d.attrs)
	if p.at(token.Star) {
		step := derivation{kind: types.Pointer, pos: p.next().Pos}
		step.qual = p.qualifierList(d)
		p.derive(d, how)
		p.derivations.push(step)
	} else {
		p.directDeclarator(d, how)
	}
	p.leave()
}

func (p *parser) qualifierList(d *declarator) (q types.Qual) {
	for {
		if d.attrs = p.attributes(d.attrs); roles[p.tok.Kind] != qualifierRole {
			return q
		}
		q |= qualifiers[p.next().Kind]
	}
}

func (p *parser) directDeclarator(d *declarator, how naming) {
	switch {
	case how != abstract && p.at(token.Ident):
		d.name = p.next()
	case p.at(token.LParen):
		// Only what follows any attributes tells grouping from a parameter list.
		open := p.next()
		if d.attrs = p.attributes(d.attrs); how != named && p.atParameters() {
			p.derivations.push(p.functionSuffix(open.Pos))
			break
		}
		p.derive(d, how)
		p.expect(token.RParen)
	case how == named:
		p.expected("identifier or '('")
	}
	for {
		switch {
		case p.at(token.LParen):
			p.derivations.push(p.functionSuffix(p.operator().Pos))
		case !p.at(token.LBracket):
			return
		case p.atAttribute():
			d.attrs = p.attributes(d.attrs)
		default:
			p.derivations.push(p.arraySuffix(d))
		}
	}
}

func (p *parser) atParameters() bool {
	return p.at(token.RParen) || p.at(token.Ellipsis) || p.startsSpecifiers(p.tok)
}

func (p *parser) arraySuffix(d *declarator) derivation {
	step := derivation{kind: types.Array, pos: p.operator().Pos}
	step.static = p.accept(token.Static)
	step.qual = p.qualifierList(d)
	step.static = step.static || p.accept(token.Static)
	if p.at(token.Star) && p.peek().Kind == token.RBracket {
		if step.star = true; !p.scope.prototype {
			p.errorf(step.pos, "'[*]' is allowed only in a prototype")
		}
		p.next()
	} else if !p.at(token.RBracket) || step.static {
		step.length = p.integerOperand(p.assignment)
	}
	p.expect(token.RBracket)
	return step
}

// describe names what d declares, for a message.
func (p *parser) describe(d *declarator) string {
	return cmp.Or(p.names.Text(d.name.Name), "type name")
}

// arrayType applies step to d's type so far. An adjusted array is a parameter, and becomes a pointer.
func (p *parser) arrayType(d *declarator, step *derivation, adjusted bool) *types.Type {
	elem, n, pos := d.typ, step.length, d.name.Pos
	switch {
	case elem.Kind == types.Invalid || n != nil && isInvalid(n):
	case elem.Kind == types.Function:
		p.errorf(pos, "declaration of '%s' as array of functions", p.describe(d))
	case !elem.IsComplete():
		p.errorf(pos, "array type has incomplete element type '%s'", elem)
	case elem.Size()%elem.Align() != 0:
		p.errorf(pos, "alignment of array elements is greater than element size")
	case !adjusted && (step.static || step.qual != 0):
		p.errorf(step.pos, "static or type qualifiers in non-parameter array declarator")
	case n != nil && !n.Type.IsInteger():
		p.errorf(pos, "size of array '%s' has non-integer type", p.describe(d))
	case n != nil && n.Op == ast.Const && isNegative(n):
		p.errorf(pos, "size of array '%s' is negative", p.describe(d))
	case n != nil && n.Op == ast.Const && (n.High() != 0 || n.Int > uint64(types.MaxSize/max(elem.Size(), 1))):
		p.errorf(pos, "size of array '%s' is too large", p.describe(d))
	case adjusted:
		if n != nil && n.Op != ast.Const && n.Op != ast.Load {
			p.sizings.push(n)
		}
		return types.PointerTo(elem).Qualified(step.qual)
	case step.star:
		return p.variableArray(elem, p.integer(pos, p.u.Size, 0))
	case n == nil:
		return types.ArrayOf(elem, -1)
	case n.Op == ast.Const && elem.VLA == nil:
		return types.ArrayOf(elem, int64(n.Int))
	case p.atFileScope():
		p.errorf(pos, "variably modified '%s' at file scope", p.describe(d))
	default:
		return p.variableArray(elem, n)
	}
	return p.u.Invalid
}

// variableArray makes the hidden variables of an array type, and leaves their assignments on p.sizings.
func (p *parser) variableArray(elem *types.Type, n *ast.Expr) *types.Type {
	length, size := p.temporary(n.Pos, p.u.Size), p.temporary(n.Pos, p.u.Size)
	counted := p.store(length, p.convert(n, p.u.Size))
	p.sizings.push(p.store(size, p.arithmetic(ast.Mul, n.Pos, counted, p.sizeOf(elem, n.Pos))))
	return types.VariableArrayOf(elem, &types.VLA{LenVar: length.Object().Index, SizeVar: size.Object().Index})
}

func (p *parser) functionType(d *declarator, step *derivation) *types.Type {
	result := d.typ.Unqualified()
	if result.Kind == types.Array || result.Kind == types.Function {
		p.errorf(d.name.Pos, "'%s' declared as function returning '%s'", p.describe(d), result)
		result = p.u.Invalid
	}
	return types.FunctionOf(result, &step.params.signature)
}

// functionSuffix parses a parameter list after its opening parenthesis.
func (p *parser) functionSuffix(pos token.Pos) derivation {
	params := &parameters{}
	switch {
	case p.at(token.RParen):
		params.signature.Prototyped = p.opts.Dialect.Year >= 2023
	case p.at(token.Ident) && p.typedefOf(p.tok) == nil && (p.peek().Kind == token.Comma || p.peek().Kind == token.RParen):
		for more := true; more; more = p.accept(token.Comma) {
			params.identifiers = append(params.identifiers, p.expect(token.Ident))
		}
	default:
		p.prototype(params)
	}
	p.expect(token.RParen)
	return derivation{kind: types.Function, pos: pos, params: params}
}

func (p *parser) prototype(params *parameters) {
	outer, sizings := p.openScope(), len(p.sizings)
	p.scope.prototype = true
	sig := &params.signature
	sig.Prototyped = true
	for more := true; more; more = p.accept(token.Comma) {
		if sig.Variadic = p.accept(token.Ellipsis); sig.Variadic {
			if len(params.objects) == 0 && p.opts.Dialect.Year < 2023 {
				p.errorf(p.previous.Pos, "ISO C requires a named argument before '...'")
			}
			break
		}
		s := p.specifiers(noAttributes)
		if s.empty {
			p.expected("declaration specifiers or '...'")
		}
		d := p.declarator(&s, parameter)
		if d.typ.Kind == types.Void && d.name.Name == 0 {
			if len(params.objects) > 0 || !p.at(token.RParen) || d.typ.Qual != 0 {
				p.errorf(s.pos, "'void' must be the only parameter, and unqualified")
			}
			continue
		}
		params.objects = append(params.objects, p.declareParameter(&s, &d))
	}
	sig.Params = make([]*types.Type, len(params.objects))
	for i, o := range params.objects {
		sig.Params[i] = o.Type.Unqualified()
	}
	params.symbols = slices.Clone(p.symbols[p.scope.mark:])
	params.sizings = slices.Clone(p.sizings.cut(sizings))
	p.closeScope(outer)
}

func (p *parser) declareParameter(s *specifiers, d *declarator) *ast.Object {
	o := p.newObject(d.name, d.typ)
	o.Flags = ast.Parameter
	switch {
	case s.storage == token.Register:
		o.Flags |= ast.Register
	case s.storage != token.EOF || s.thread || s.constexpr || s.inferred:
		p.errorf(o.Pos, "storage class specified for parameter '%s'", p.describe(d))
	}
	if s.alignas != 0 {
		p.errorf(o.Pos, "alignment specified for parameter '%s'", p.describe(d))
	}
	if d.name.Name != 0 {
		p.bindFresh(d.name, "redefinition of parameter '%s'").object = o
	}
	return o
}

// declaredAlignment returns the alignment that _Alignas and attributes ask for, or 0.
func (p *parser) declaredAlignment(s *specifiers, d *declarator) int64 {
	if s.alignas != 0 && s.alignas < d.typ.Align() {
		p.errorf(d.name.Pos, "'_Alignas' specifiers cannot reduce alignment of '%s'", p.describe(d))
	}
	return max(s.alignas, d.attrs.align)
}
