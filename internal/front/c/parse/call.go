package parse

import (
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// call calls callee, a function or a pointer to one, with the values args, which it keeps.
func (p *parser) call(callee *ast.Expr, pos token.Pos, args []*ast.Expr) *ast.Expr {
	name, direct := "the function", callee.Op == ast.Var && callee.Type.Kind == types.Function
	switch callee.Op {
	case ast.Var:
		name = callee.Object().Name
	case ast.Member:
		name = callee.Field().Name
	}
	var pointer *ast.Expr
	if direct {
		p.fn.CallsReturnsTwice = p.fn.CallsReturnsTwice || callee.Object().Is(ast.ReturnsTwice)
		pointer = p.node(ast.Addr, pos, types.PointerTo(p.calledType(callee, args)), callee, nil)
	} else if pointer = p.value(callee); pointer.Type.Kind != types.Pointer || pointer.Type.Elem.Kind != types.Function {
		return p.bad(pos, "called object of type '%s' is not a function or function pointer", pointer.Type)
	}
	t := pointer.Type.Elem
	if !p.passArguments(pos, name, t.Signature, args) {
		return p.invalid(pos)
	}
	if t.Elem.Kind != types.Void && !t.Elem.IsComplete() {
		return p.bad(pos, "call to function returning incomplete type '%s'", t.Elem)
	}
	e := p.listNode(ast.Call, pos, t.Elem, args)
	e.X = pointer
	return e
}

// calledType returns the type by which a named function is called. One of the C library
// that was declared without a prototype gets its real one, if the arguments fit it.
func (p *parser) calledType(callee *ast.Expr, args []*ast.Expr) *types.Type {
	o := callee.Object()
	if callee.Type.Prototyped || !o.Is(ast.Library) || o.Is(ast.Defined) {
		return callee.Type
	}
	t, _ := p.libraryFunction(o.Name)
	if len(args) < len(t.Params) || len(args) > len(t.Params) && !t.Variadic {
		return callee.Type
	}
	for i, param := range t.Params {
		if !canCast(args[i].Type, param) {
			return callee.Type
		}
	}
	return t
}

// passArguments converts args in place, and reports whether their number suits sig.
func (p *parser) passArguments(pos token.Pos, callee string, sig *types.Signature, args []*ast.Expr) bool {
	if !p.checkArity(pos, callee, len(args), len(sig.Params), sig.Variadic || !sig.Prototyped) {
		return false
	}
	for i, arg := range args {
		if i < len(sig.Params) {
			args[i] = p.pass(arg, sig.Params[i], destination{kind: passing, argument: i + 1, callee: callee})
		} else if arg.Type.Kind == types.Void {
			p.errorf(arg.Pos, "invalid use of void expression")
		} else {
			args[i] = p.convert(arg, p.u.ArgumentPromoted(p.promotedType(arg)))
		}
	}
	return true
}

func (p *parser) checkArity(pos token.Pos, callee string, have, want int, orMore bool) bool {
	switch {
	case have < want:
		p.errorf(pos, "too few arguments to '%s': expected %d, have %d", callee, want, have)
	case have > want && !orMore:
		p.errorf(pos, "too many arguments to '%s': expected %d, have %d", callee, want, have)
	default:
		return true
	}
	return false
}

func (p *parser) pass(arg *ast.Expr, t *types.Type, to destination) *ast.Expr {
	if !t.IsComplete() {
		return p.bad(arg.Pos, "parameter %d of '%s' has incomplete type '%s'", to.argument, to.callee, t)
	}
	if t.Transparent && !types.Similar(arg.Type, t) {
		for _, f := range t.Record.Fields {
			if member := f.Type.Unqualified(); fitsTransparently(arg, member) {
				return p.unionOf(t, p.convert(arg, member))
			}
		}
	}
	return p.assignable(arg, t, to)
}

func fitsTransparently(arg *ast.Expr, member *types.Type) bool {
	if member.Kind == types.Pointer && arg.Type.Kind == types.Pointer {
		from, to := arg.Type.Elem, member.Elem
		return from.Kind == types.Void || to.Kind == types.Void || similarTargets(from, to)
	}
	return types.Similar(arg.Type, member) || member.Kind == types.Pointer && isNull(arg)
}

// implicitFunction returns the function that is called by a name with no declaration in scope.
func (p *parser) implicitFunction(name token.Token) *ast.Expr {
	text := p.spelling(name)
	if plain, reserved := strings.CutPrefix(text, builtinPrefix); reserved {
		if e := p.libraryCallee(plain, name.Pos); e != nil {
			return e
		}
		p.failf(name.Pos, "the builtin '%s' is not supported", text)
	}
	if year := p.opts.Dialect.Year; year >= 2023 {
		p.errorf(name.Pos, "implicit declaration of function '%s'", text)
	} else if year > 1989 {
		p.warnf(name.Pos, "implicit-function-declaration", "implicit declaration of function '%s'", text)
	}
	l := p.binding(name.Name).linked
	if l == nil {
		t, flags := p.libraryFunction(text)
		if t == nil || p.opts.NoBuiltin {
			t, flags = types.FunctionOf(p.u.Int, &types.Signature{}), 0
		}
		l = p.declareImplicitly(name, t, flags)
	}
	p.bind(ordinary, name).object = l.Object
	return p.variable(l.Object, name.Pos)
}

func (p *parser) declareImplicitly(name token.Token, t *types.Type, flags ast.Flags) *linked {
	l := p.newLinked(name, t, ast.External)
	l.implicit, l.Flags = true, l.Flags|flags
	return l
}

// libraryCallee returns a function of the C library with its standard type, whatever
// the program has declared, or nil if there is none of that name.
func (p *parser) libraryCallee(name string, pos token.Pos) *ast.Expr {
	t, flags := p.libraryFunction(name)
	if t == nil {
		return nil
	}
	id := p.identifier(name, pos)
	l := p.binding(id.Name).linked
	if l == nil {
		l = p.declareImplicitly(id, t, flags)
	}
	if !l.IsFunction() {
		return p.bad(pos, "the library function '%s' is hidden by a variable", name)
	}
	e := p.variable(l.Object, pos)
	e.Type = t
	return e
}
