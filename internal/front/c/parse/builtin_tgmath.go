package parse

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// typeGenericCall parses the operands of __builtin_tgmath, on which <tgmath.h> stands:
// the forms of one function for each floating type, and then the arguments for one of them.
func (p *parser) typeGenericCall(pos token.Pos) *ast.Expr {
	var forms []*ast.Object
	var args []*ast.Expr
	for more := true; more; more = p.accept(token.Comma) {
		refs := len(p.fn.refs)
		if e := p.assignment(); args == nil && e.Op == ast.Var && e.Object().IsFunction() {
			forms, p.fn.refs = append(forms, e.Object()), p.fn.refs[:refs]
		} else {
			args = append(args, p.value(e))
		}
	}
	if len(forms) < 2 || slices.ContainsFunc(forms, func(f *ast.Object) bool { return len(f.Type.Params) != len(args) }) {
		return p.bad(pos, "'__builtin_tgmath' needs several functions, and then their arguments")
	}
	var part *types.Type
	generic, isComplex := 0, false
	for i, arg := range args {
		if !slices.ContainsFunc(forms, func(f *ast.Object) bool { return !types.Similar(f.Type.Params[i], forms[0].Type.Params[i]) }) {
			continue
		}
		t := realPart(arg.Type)
		if !t.IsReal() {
			return p.reject(arg, arg.Pos, "invalid type of argument %d of type-generic function", i+1)
		} else if t.IsInteger() {
			t = p.u.Double
		}
		part, generic, isComplex = p.u.Common(cmp.Or(part, t), t), i, isComplex || arg.Type.Kind == types.Complex
	}
	if part != nil {
		if f := chooseForm(forms, generic, part, isComplex); f != nil {
			return p.call(p.variable(f, pos), pos, args)
		}
	}
	return p.bad(pos, "no matching function for type-generic call")
}

// chooseForm returns the first form whose generic parameter has the wanted part type, or
// else a wider one, which suits the functions that round to a narrower result.
func chooseForm(forms []*ast.Object, generic int, part *types.Type, isComplex bool) *ast.Object {
	for _, exact := range [...]bool{true, false} {
		for _, f := range forms {
			t := f.Type.Params[generic]
			if have := realPart(t); (t.Kind == types.Complex || !isComplex) && (types.Similar(have, part) || !exact && have.Kind >= part.Kind) {
				return f
			}
		}
	}
	return nil
}
