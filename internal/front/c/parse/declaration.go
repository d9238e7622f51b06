package parse

import (
	"strconv"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

func (p *parser) externalDeclaration() {
	for p.accept(token.Extension) {
	}
	switch {
	case p.accept(token.Semicolon):
	case p.accept(token.Asm):
		p.unit.Asm = append(p.unit.Asm, p.stringArgument())
		p.expect(token.Semicolon)
	default:
		p.declaration(noAttributes)
	}
}

// declaration parses a declaration or a function definition, after the attributes attrs.
// In a block, it pushes the statements that create and initialize the variables.
func (p *parser) declaration(attrs attributes) {
	if p.at(token.StaticAssert) {
		p.staticAssertion()
		return
	}
	sizings := len(p.sizings)
	s := p.specifiers(attrs)
	if p.accept(token.Semicolon) {
		p.evaluateSizes(sizings)
		return
	}
	for first := true; first || p.accept(token.Comma); first = false {
		p.operators = 0
		d := p.declarator(&s, named)
		p.evaluateSizes(sizings)
		p.checkSpecifiers(&s, &d)
		if first && p.atFunctionBody(&d) {
			p.functionDefinition(&s, &d)
			return
		}
		p.declare(&s, &d)
	}
	p.expect(token.Semicolon)
}

// evaluateSizes turns p.sizings, from mark on, into statements.
func (p *parser) evaluateSizes(mark int) {
	for _, e := range p.sizings.cut(mark) {
		if !p.atFileScope() {
			p.statements.push(e)
		}
	}
}

func (p *parser) checkSpecifiers(s *specifiers, d *declarator) {
	pos, isFunction := d.name.Pos, d.typ.Kind == types.Function
	if s.implicitInt && p.opts.Dialect.Year > 1989 {
		p.warnf(pos, "implicit-int", "type defaults to 'int' in declaration of '%s'", p.describe(d))
	}
	switch {
	case p.atFileScope() && s.storage == token.Register && d.asmLabel != "":
		p.errorf(pos, "global register variables are not supported")
	case p.atFileScope() && (s.storage == token.Auto || s.storage == token.Register):
		p.errorf(pos, "file-scope declaration of '%s' specifies '%s'", p.describe(d), s.storage)
	case isFunction && (s.thread || s.constexpr || s.inferred || !p.atFileScope() && s.storage != token.EOF && s.storage != token.Extern && s.storage != token.Typedef):
		p.errorf(pos, "invalid storage class for function '%s'", p.describe(d))
	case s.thread && s.storage != token.Static && s.storage != token.Extern && (s.storage != token.EOF || !p.atFileScope()):
		p.errorf(pos, "thread-local '%s' must be static or extern here", p.describe(d))
	case s.alignas != 0 && (isFunction || s.storage == token.Typedef || s.storage == token.Register):
		p.errorf(pos, "alignment cannot be specified for '%s'", p.describe(d))
	case (s.inferred || s.constexpr) && !p.at(token.Assign):
		p.errorf(pos, "'%s' needs an initializer", p.describe(d))
	}
}

// declare declares what d names, and parses its initializer.
func (p *parser) declare(s *specifiers, d *declarator) {
	if d.params != nil && d.params.identifiers != nil {
		p.warnf(d.name.Pos, "", "parameter names (without types) in function declaration")
	}
	if !p.atFileScope() && d.typ.IsVariablyModified() {
		if s.storage == token.Extern || d.typ.Kind == types.Function && s.storage != token.Typedef {
			p.errorf(d.name.Pos, "'%s' has linkage and a variably modified type", p.describe(d))
		}
		p.raiseBarrier("scope of identifier with variably modified type")
	}
	switch {
	case s.storage == token.Typedef:
		p.declareTypedef(d)
	case d.typ.Kind == types.Function:
		p.declareLinked(s, d, false)
	default:
		p.declareVariable(s, d)
	}
	if p.at(token.Assign) {
		p.failf(d.name.Pos, "'%s' is not a variable, and cannot be initialized", p.describe(d))
	}
}

func (p *parser) declareTypedef(d *declarator) {
	t := p.decorated(d.typ, d.attrs)
	if old := p.lookupHere(ordinary, d.name.Name); old != nil && old.typ != nil && old.pos != 0 {
		if !types.Compatible(old.typ, t) || old.typ.IsComplete() != t.IsComplete() || t.IsVariablyModified() {
			p.conflict(d.name.Pos, old.pos, "conflicting types for '%s'", p.describe(d))
		}
		if t.Align() <= old.typ.Align() {
			return
		}
	} else if old != nil && old.typ == nil {
		p.conflict(d.name.Pos, old.pos, differentKind, p.describe(d))
	}
	typedef := &types.Typedef{Name: p.describe(d), Pos: d.name.Pos, Type: t}
	p.bind(ordinary, d.name).typ = typedef.Named()
	p.scope.names.Typedefs = append(p.scope.names.Typedefs, typedef)
}

func (p *parser) declareVariable(s *specifiers, d *declarator) {
	initialized := p.accept(token.Assign)
	static := p.atFileScope() || s.storage == token.Static || s.storage == token.Extern || s.constexpr
	var value *ast.Expr // the initializer, if it had to be parsed to learn the type
	if s.inferred && initialized {
		if d.typ != s.typ {
			p.errorf(d.name.Pos, "an inferred type requires a plain identifier as declarator")
		}
		outer := p.static
		p.static = static
		value = p.value(p.assignment())
		p.static, d.typ = outer, value.Type.Qualified(s.typ.Qual)
	}
	if s.constexpr {
		d.typ = d.typ.Qualified(types.Const)
	}
	p.checkVariable(s, d, initialized, static)
	if !static {
		p.declareAutomatic(s, d, initialized, value)
		return
	}
	var o *ast.Object
	if p.atFileScope() || s.storage == token.Extern {
		o = p.declareLinked(s, d, initialized).Object
	} else {
		o = p.declareStaticLocal(s, d)
	}
	if initialized {
		p.initializeStatic(o, value)
	}
	if s.constexpr && initialized && o.Type.IsScalar() {
		if constant := p.readConstant(p.variable(o, o.Pos)); constant != nil {
			p.constants[o] = constantVariable{constant, true}
		}
	}
}

// checkVariable checks that d's type suits its storage, and makes it invalid if not.
func (p *parser) checkVariable(s *specifiers, d *declarator, initialized, static bool) {
	t, pos := d.typ, d.name.Pos
	switch {
	case s.storage == token.Extern && initialized && !p.atFileScope():
		p.errorf(pos, "'%s' has both 'extern' and initializer", p.describe(d))
	case static && t.VLA != nil:
		p.errorf(pos, "storage size of '%s' isn't constant", p.describe(d))
	case t.IsComplete() || t.Kind == types.Array && initialized || s.storage == token.Extern && !initialized:
		return
	case t.Kind == types.Void:
		p.errorf(pos, "variable '%s' declared void", p.describe(d))
	case initialized:
		p.errorf(pos, "variable '%s' has initializer but incomplete type", p.describe(d))
	case p.atFileScope():
		return
	case t.Kind == types.Array:
		p.errorf(pos, "array size missing in '%s'", p.describe(d))
	default:
		p.errorf(pos, "storage size of '%s' isn't known", p.describe(d))
	}
	d.typ = p.u.Invalid
}

func (p *parser) newObject(name token.Token, t *types.Type) *ast.Object {
	o := p.arenas.objects.new()
	o.Name, o.Pos, o.Type = p.names.Text(name.Name), name.Pos, t
	return o
}

// newStatic returns an object of static storage, as yet without linkage or a symbol.
func (p *parser) newStatic(name token.Token, t *types.Type) *ast.Object {
	o := p.newObject(name, t)
	o.Storage, o.Index, o.Placement = ast.Static, len(p.unit.Objects), &ast.Placement{}
	p.unit.Objects = append(p.unit.Objects, o)
	return o
}

// newPrivate defines a static object that has no linkage, and perhaps no name.
func (p *parser) newPrivate(name token.Token, t *types.Type) *ast.Object {
	o := p.newStatic(name, t)
	prefix := o.Name
	if prefix == "" {
		prefix = ".L"
	}
	o.Symbol, o.Flags = prefix+"."+strconv.Itoa(o.Index), ast.Defined|readOnlyFlag(t)
	return o
}

func readOnlyFlag(t *types.Type) ast.Flags {
	if t.Innermost().Qual&(types.Const|types.Volatile|types.Atomic) == types.Const {
		return ast.ReadOnly
	}
	return 0
}

func (p *parser) bindLocal(d *declarator, o *ast.Object) {
	p.bindFresh(d.name, "redeclaration of '%s'").object = o
	p.scope.names.Vars = append(p.scope.names.Vars, o)
}

func (p *parser) declareStaticLocal(s *specifiers, d *declarator) *ast.Object {
	o := p.newPrivate(d.name, d.typ)
	if s.thread {
		o.Storage = ast.Thread
	}
	if d.attrs.alias != "" || d.attrs.flags&ast.Weak != 0 {
		p.errorf(o.Pos, "'%s' has no linkage, so it cannot be weak or an alias", o.Name)
	}
	p.applyAttributes(o, s, d)
	p.bindLocal(d, o)
	return o
}

func (p *parser) declareAutomatic(s *specifiers, d *declarator, initialized bool, value *ast.Expr) {
	o := p.addLocal(p.newObject(d.name, d.typ))
	o.MinAlign = p.declaredAlignment(s, d)
	if s.storage == token.Register {
		o.Flags, o.Symbol = ast.Register, d.asmLabel
	}
	if d.attrs.placement.Section != "" {
		p.errorf(o.Pos, "section attribute cannot be specified for local variables")
	}
	p.bindLocal(d, o)
	decl := &ast.Decl{At: ast.At{Pos: o.Pos}, Var: o}
	if o.Type.VLA != nil {
		decl.Size = p.sizeOf(o.Type, o.Pos)
		o.Flags |= ast.AddressTaken
	}
	if initialized {
		if first := p.initializeAutomatic(decl, value); first.effects != nil {
			p.statements.push(first.effects)
		}
		if readOnlyFlag(o.Type) != 0 && o.Type.IsScalar() && len(decl.Inits) == 1 && decl.Inits[0].Value.Op == ast.Const {
			p.constants[o] = constantVariable{value: decl.Inits[0].Value}
		}
	}
	p.statements.push(decl)
	if d.attrs.cleanup != nil || decl.Size != nil {
		p.guard(o, d.attrs.cleanup)
	}
}

// guard notes that leaving the scope of o needs work.
func (p *parser) guard(o, cleanup *ast.Object) {
	g := &ast.Guard{Outer: p.jumps.guard, Depth: guardDepth(p.jumps.guard) + 1, Var: o}
	if cleanup != nil {
		g.Cleanup = p.call(p.variable(cleanup, o.Pos), o.Pos, []*ast.Expr{p.addressOf(o.Pos, p.variable(o, o.Pos))})
	}
	p.jumps.guard = g
}

func (p *parser) staticAssertion() {
	pos := p.next().Pos
	p.expect(token.LParen)
	condition := p.integerExpression("expression in static assertion")
	message := ""
	if p.accept(token.Comma) {
		_, text := p.stringBytes()
		message = ": " + strconv.Quote(string(text))
	}
	p.expect(token.RParen)
	p.expect(token.Semicolon)
	if condition != nil && isZero(condition) {
		p.errorf(pos, "static assertion failed%s", message)
	}
}
