package parse

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// function is the state of the function being defined. Every external declaration
// starts one, since a parameter list can need hidden variables before it is
// known to belong to a definition.
type function struct {
	ast.Function
	object *ast.Object // nil outside a body
	name   *ast.Object // __func__, once it is used
	refs   []*ast.Object

	labels      map[token.Name]*label
	gotos       []pendingGoto
	addresses   int  // how many labels have an address
	labelInExpr bool // some statement expression holds a label
	// forwardsArguments is where __builtin_va_arg_pack is used, which only inlining could give a meaning.
	forwardsArguments token.Pos
}

func (p *parser) addLocal(o *ast.Object) *ast.Object {
	o.Index = len(p.fn.Locals)
	p.fn.Locals = append(p.fn.Locals, o)
	return o
}

// temporary returns a new hidden variable.
func (p *parser) temporary(pos token.Pos, t *types.Type) *ast.Expr {
	return p.variable(p.addLocal(p.newObject(token.Token{Pos: pos}, t)), pos)
}

func (p *parser) atFunctionBody(d *declarator) bool {
	return d.params != nil && (p.at(token.LBrace) || d.params.identifiers != nil && p.startsSpecifiers(p.tok))
}

func (p *parser) functionDefinition(s *specifiers, d *declarator) {
	if !p.atFileScope() {
		p.failf(d.name.Pos, "nested functions are not supported")
	}
	if s.storage == token.Typedef {
		p.errorf(d.name.Pos, "function definition declared 'typedef'")
	}
	if result := d.typ.Elem; result.Kind != types.Void && !result.IsComplete() {
		p.errorf(d.name.Pos, "return type is an incomplete type")
		d.typ = d.typ.WithElem(p.u.Invalid)
	}
	var prototype *types.Signature // one that came before an old-style definition
	if l := p.binding(d.name.Name).linked; !d.typ.Prototyped && l != nil && !l.implicit && l.IsFunction() && l.Type.Prototyped {
		prototype = l.Type.Signature
		d.typ = types.FunctionOf(d.typ.Elem, prototype)
	}
	l := p.declareLinked(s, d, true)
	p.fn.object = l.Object

	block := p.openBlock()
	if d.params.signature.Prototyped {
		p.reopenParameters(d.params)
	} else {
		p.oldStyleParameters(d, prototype)
	}
	block.node.Pos = p.tok.Pos
	p.blockItems()
	if l.Name == "main" && l.Type.Elem.Kind == types.Int {
		end := p.previous.Pos
		p.statements.push(&ast.Return{At: ast.At{Pos: end}, Value: p.integer(end, p.u.Int, 0), Leave: ast.Unwind{From: p.jumps.guard}})
	}
	p.fn.Block = p.closeBlock(block)
	p.finishFunction(l)
}

func (p *parser) finishFunction(l *linked) {
	p.resolveGotos()
	if p.fn.forwardsArguments != 0 {
		if !p.isInlineOnly(l) {
			p.errorf(p.fn.forwardsArguments, "'__builtin_va_arg_pack' is not supported")
		}
		// Such a body is an optional wrapper, so calls go to the external definition.
		l.Flags &^= ast.Defined | ast.AlwaysInline
		return
	}
	slices.SortFunc(p.fn.refs, func(a, b *ast.Object) int { return cmp.Compare(a.Index, b.Index) })
	p.fn.Refs = slices.Clone(slices.Compact(p.fn.refs))
	l.Body = new(p.fn.Function)
}

func (p *parser) addParameter(o *ast.Object) {
	if !o.Type.IsComplete() {
		p.errorf(o.Pos, "parameter '%s' has incomplete type", o.Name)
		o.Type = p.u.Invalid
	}
	p.fn.Params = append(p.fn.Params, p.addLocal(o))
}

func (p *parser) reopenParameters(params *parameters) {
	for _, s := range params.symbols {
		p.rebind(s)
	}
	for _, o := range params.objects {
		p.addParameter(o)
	}
	for _, e := range params.sizings {
		p.statements.push(e)
	}
}

// oldStyleParameters parses the declarations between an identifier list and the body.
func (p *parser) oldStyleParameters(d *declarator, prototype *types.Signature) {
	names, sizings := d.params.identifiers, len(p.sizings)
	listed := make(map[token.Name]bool, len(names))
	for _, name := range names {
		if listed[name.Name] {
			p.failf(name.Pos, "multiple parameters named '%s'", p.spelling(name))
		}
		listed[name.Name] = true
	}
	for p.startsSpecifiers(p.tok) {
		s := p.specifiers(noAttributes)
		for more := !p.at(token.Semicolon); more; more = p.accept(token.Comma) {
			param := p.declarator(&s, parameter)
			if p.declareParameter(&s, &param); !listed[param.name.Name] {
				p.errorf(param.name.Pos, "declaration for parameter '%s' but no such parameter", p.describe(&param))
			}
		}
		p.expect(token.Semicolon)
	}
	if prototype != nil && len(prototype.Params) != len(names) {
		p.errorf(d.name.Pos, "number of arguments doesn't match prototype")
		prototype = nil
	}
	for i, name := range names {
		o := p.oldStyleParameter(name)
		passed := p.u.ArgumentPromoted(o.Type)
		if prototype != nil {
			if want := prototype.Params[i]; !types.Similar(want, passed) && !types.Similar(want, o.Type) {
				p.errorf(o.Pos, "argument '%s' doesn't match prototype", o.Name)
			}
			passed = prototype.Params[i]
		}
		p.receive(o, passed)
	}
	p.evaluateSizes(sizings)
}

func (p *parser) oldStyleParameter(name token.Token) *ast.Object {
	if s := p.lookupHere(ordinary, name.Name); s != nil && s.object != nil && s.object.Is(ast.Parameter) {
		return s.object
	}
	if p.opts.Dialect.Year > 1989 {
		p.warnf(name.Pos, "implicit-int", "type of '%s' defaults to 'int'", p.spelling(name))
	}
	return p.declareParameter(&specifiers{}, &declarator{name: name, typ: p.u.Int})
}

// receive adds the parameter o, whose argument has the type passed. If that is not
// o's type, o becomes a local that a hidden parameter initializes.
func (p *parser) receive(o *ast.Object, passed *types.Type) {
	if passed.Kind == o.Type.Kind {
		p.addParameter(o)
		return
	}
	hidden := p.newObject(token.Token{Pos: o.Pos}, passed)
	hidden.Flags, o.Flags = ast.Parameter, o.Flags&^ast.Parameter
	p.addParameter(hidden)
	p.scope.names.Vars = append(p.scope.names.Vars, p.addLocal(o))
	value := p.convert(p.value(p.variable(hidden, o.Pos)), o.Type.Unqualified())
	p.statements.push(&ast.Decl{At: ast.At{Pos: o.Pos}, Var: o, Inits: []ast.Init{{Value: value}}})
}

// functionName returns __func__.
func (p *parser) functionName(pos token.Pos) *ast.Expr {
	if p.fn.name == nil {
		name := ""
		if p.fn.object != nil {
			name = p.fn.object.Name
		}
		p.fn.name = p.stringObject(pos, p.u.Char.Qualified(types.Const), []byte(name))
	}
	return p.variable(p.fn.name, pos)
}
