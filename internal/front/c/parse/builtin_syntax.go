package parse

import (
	"math"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// addSyntax adds the builtins whose operands are types, places, or expressions that do not run.
func (t builtins) addSyntax() {
	t.syntax("__builtin_offsetof", (*parser).offsetOf)
	t.syntax("__builtin_types_compatible_p", (*parser).typesCompatible)
	t.syntax("__builtin_choose_expr", (*parser).chooseExpression)
	t.syntax("__builtin_constant_p", (*parser).constantPredicate)
	t.syntax("__builtin_classify_type", (*parser).classifyType)
	t.syntax("__builtin_object_size", (*parser).objectSize)
	t.syntax("__builtin_dynamic_object_size", (*parser).objectSize)
	t.syntax("__builtin_va_start", (*parser).vaStart)
	t.syntax("__builtin_c23_va_start", (*parser).vaStart)
	t.syntax("__builtin_va_arg", (*parser).vaArg)
	t.syntax("__builtin_va_end", func(p *parser, _ token.Pos) *ast.Expr { return p.convert(p.vaList(), p.u.Void) })
	t.syntax("__builtin_va_copy", func(p *parser, pos token.Pos) *ast.Expr {
		destination := p.vaList()
		p.expect(token.Comma)
		return (&invocation{parser: p, pos: pos}).emit(ast.VaCopy, p.u.Void, destination, p.vaList())
	})
}

// typeArgument parses a comma and a type name.
func (p *parser) typeArgument() *types.Type {
	p.expect(token.Comma)
	t, _ := p.sizedTypeName()
	return t.Unqualified()
}

// inspected parses an argument that is looked at but does not run.
func (p *parser) inspected() *ast.Expr {
	return p.unevaluated(func() *ast.Expr { return p.value(p.assignment()) })
}

func (p *parser) offsetOf(pos token.Pos) *ast.Expr {
	t, first := p.sizedTypeName()
	p.expect(token.Comma)
	origin := p.dereference(pos, p.integer(pos, types.PointerTo(t), 0))
	place := p.postfix(p.member(p.tok.Pos, origin, p.expect(token.Ident)))
	return first.then(p.convertExplicitly(pos, p.addressOf(pos, place), p.u.Size))
}

func (p *parser) typesCompatible(pos token.Pos) *ast.Expr {
	a, _ := p.sizedTypeName()
	return p.truth(pos, p.u.Int, similarTargets(a, p.typeArgument()))
}

func (p *parser) chooseExpression(token.Pos) *ast.Expr {
	condition := p.integerExpression("first argument to '__builtin_choose_expr'")
	var chosen *ast.Expr
	for _, wanted := range [...]bool{true, false} {
		if p.expect(token.Comma); wanted == (condition != nil && !isZero(condition)) {
			chosen = p.assignment()
		} else {
			p.unevaluated(p.assignment)
		}
	}
	return chosen
}

func (p *parser) constantPredicate(pos token.Pos) *ast.Expr {
	e := p.inspected()
	optimized := p.opts.Optimize && !p.static && !p.wantsInteger
	if optimized && e.Op != ast.Const && e.Type.IsInteger() && e.Type.Size() <= 8 && isLocalArithmetic(e) {
		c := invocation{parser: p, pos: pos}
		return c.emit(ast.IsConstant, p.u.Int, p.convert(e, p.u.Promoted(e.Type)))
	}
	a, isAddress := addressIn(e)
	known := e.Op == ast.Const || isComplexConstant(e) || optimized && e.Op == ast.Load && p.readConstant(e.X) != nil
	return p.truth(pos, p.u.Int, known || isAddress && a.base != nil && a.base.Is(ast.Literal) && a.offset == 0)
}

// isLocalArithmetic reports whether e computes with local variables only, and can do no harm.
func isLocalArithmetic(e *ast.Expr) bool {
	switch {
	case e == nil || e.Op == ast.Const:
		return true
	case e.Op == ast.Load:
		return e.X.Op == ast.Var && e.X.Object().Storage == ast.Auto && e.X.Type.Qual&(types.Volatile|types.Atomic) == 0
	case e.Op == ast.Div || e.Op == ast.Rem:
		return e.Y.Op == ast.Const && int64(e.Y.Int) > 0 && isLocalArithmetic(e.X)
	case e.Op == ast.Convert || e.Op >= ast.Neg && e.Op <= ast.Cond:
		return isLocalArithmetic(e.X) && isLocalArithmetic(e.Y) && isLocalArithmetic(e.Z)
	}
	return false
}

// integerOperand parses a value that should be an integer constant if it can be.
func (p *parser) integerOperand(parse func() *ast.Expr) *ast.Expr {
	outer := p.wantsInteger
	p.wantsInteger = true
	e := p.value(parse())
	p.wantsInteger = outer
	return e
}

// classifyType gives the numbers of gcc's enum type_class.
func (p *parser) classifyType(pos token.Pos) *ast.Expr {
	t := p.inspected().Type
	class := map[types.Kind]uint64{types.Pointer: 5, types.Complex: 9, types.Struct: 12, types.Union: 13, types.Vector: math.MaxUint64}[t.Kind]
	if t.IsInteger() {
		class = 1
	} else if t.IsFloat() {
		class = 8
	}
	return p.integer(pos, p.u.Int, class)
}

// objectSize knows the bytes left in a named object, which bound those left in any part of it.
func (p *parser) objectSize(pos token.Pos) *ast.Expr {
	a, known := addressIn(p.inspected())
	p.expect(token.Comma)
	kind, _ := p.integerConstant("the kind of object size")
	switch {
	case kind < 0 || kind > 3:
		return p.bad(pos, "the kind of object size must be from 0 to 3")
	case kind < 3 && known && a.base != nil && a.base.Size() > 0 && !a.base.IsFunction():
		return p.integer(pos, p.u.Size, uint64(a.base.Size())-min(uint64(a.offset), uint64(a.base.Size())))
	case kind < 2:
		return p.integer(pos, p.u.Size, math.MaxUint64)
	}
	return p.integer(pos, p.u.Size, 0)
}

// vaList parses a va_list, and returns a pointer to its struct.
func (p *parser) vaList() *ast.Expr {
	e, record := p.assignment(), p.u.VaList.Innermost()
	if p.u.Model.VaListIsArray {
		e = p.value(e)
	} else {
		e = p.addressOf(e.Pos, e)
	}
	if e.Type.Kind != types.Pointer || !types.Similar(e.Type.Elem, record) {
		return p.reject(e, e.Pos, "argument is not of type 'va_list'")
	}
	return e
}

func (p *parser) vaStart(pos token.Pos) *ast.Expr {
	list := p.vaList()
	for p.accept(token.Comma) {
		p.unevaluated(p.assignment)
	}
	if p.fn.object == nil || !p.fn.object.Type.Variadic {
		return p.bad(pos, "'va_start' used in function with fixed arguments")
	}
	return (&invocation{parser: p, pos: pos}).emit(ast.VaStart, p.u.Void, list)
}

func (p *parser) vaArg(pos token.Pos) *ast.Expr {
	list := p.vaList()
	p.expect(token.Comma)
	t, first := p.sizedTypeName()
	if t = t.Unqualified(); !t.IsComplete() || t.Kind == types.Array {
		return p.bad(pos, "'va_arg' cannot yield type '%s'", t)
	}
	passed := p.u.ArgumentPromoted(t)
	if passed.Kind != t.Kind {
		p.warnf(pos, "", "'%s' is promoted to '%s' when passed through '...'", t, passed)
	}
	return first.then(p.convertExplicitly(pos, (&invocation{parser: p, pos: pos}).emit(ast.VaArg, passed, list), t))
}
