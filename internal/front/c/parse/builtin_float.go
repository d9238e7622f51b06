package parse

import (
	"math/big"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

func (t builtins) addFloats() {
	for _, suffix := range floatSuffixes {
		t.addFloatsOfType(suffix)
	}
	for _, suffix := range []string{"", "f", "l"} {
		t.library("fabs"+suffix, func(c *invocation) *ast.Expr { return c.magnitude(c.args[0]) })
		t.library("copysign"+suffix, expandCopysign)
		t.library("creal"+suffix, func(c *invocation) *ast.Expr { return c.complexPart(c.pos, c.args[0], false) })
		t.library("cimag"+suffix, func(c *invocation) *ast.Expr { return c.complexPart(c.pos, c.args[0], true) })
		t.library("conj"+suffix, func(c *invocation) *ast.Expr { return c.negation(ast.BitNot, c.pos, c.args[0]) })
		t.classifier("isnan"+suffix, (*invocation).isNaN)
		t.classifier("isinf"+suffix, (*invocation).isInfinite)
		t.classifier("finite"+suffix, (*invocation).isFinite)
		t.classifier("signbit"+suffix, (*invocation).signbit)
	}
	t.classifier("isfinite", (*invocation).isFinite)
	t.classifier("isnormal", (*invocation).isNormal)
	t.classifier("isinf_sign", func(c *invocation, x *ast.Expr) *ast.Expr {
		infinity := c.infinity(c.pos, x.Type)
		return c.do(ast.Sub, c.do(ast.Eq, x, infinity), c.do(ast.Eq, x, c.withSign(infinity, true)))
	})
	t.generic("__builtin_fpclassify", 6, expandClassify)
	t.syntax("__builtin_tgmath", (*parser).typeGenericCall)
	for suffix, helper := range map[string]string{"f": "__powisf2", "": "__powidf2", "l": "__powixf2"} {
		t.generic("__builtin_powi"+suffix, 2, func(c *invocation) *ast.Expr { return c.callLibrary(helper, c.args...) })
	}
	t.generic("__builtin_complex", 2, expandComplex)
	for name, op := range map[string]ast.Op{"isgreater": ast.Gt, "isgreaterequal": ast.Ge, "isless": ast.Lt, "islessequal": ast.Le} {
		t.comparison(name, func(c *invocation, x, y *ast.Expr) *ast.Expr { return c.do(op, x, y) })
	}
	t.comparison("islessgreater", func(c *invocation, x, y *ast.Expr) *ast.Expr {
		return c.do(ast.Or, c.do(ast.Lt, x, y), c.do(ast.Gt, x, y))
	})
	t.comparison("isunordered", func(c *invocation, x, y *ast.Expr) *ast.Expr { return c.do(ast.Or, c.isNaN(x), c.isNaN(y)) })
}

// addFloatsOfType adds the builtins that exist for every floating type.
func (t builtins) addFloatsOfType(suffix string) {
	add := func(name string, arity int, expand expansion) {
		t.generic(builtinPrefix+name+suffix, arity, func(c *invocation) *ast.Expr {
			c.result = c.floatType(suffix)
			return expand(c)
		})
	}
	converted := func(expand expansion) expansion {
		return func(c *invocation) *ast.Expr {
			for i, arg := range c.args {
				c.args[i] = c.pass(arg, c.result, destination{kind: passing, argument: i + 1, callee: c.callee})
			}
			return c.run(expand)
		}
	}
	infinity := func(c *invocation) *ast.Expr { return c.infinity(c.pos, c.result) }
	add("inf", 0, infinity)
	add("huge_val", 0, infinity)
	add("nan", 1, notANumber(true))
	add("nans", 1, notANumber(false))
	add("fabs", 1, converted(func(c *invocation) *ast.Expr { return c.magnitude(c.args[0]) }))
	add("copysign", 2, converted(expandCopysign))
}

func notANumber(quiet bool) expansion {
	return func(c *invocation) *ast.Expr {
		text, ok := stringAt(c.args[0])
		payload := new(big.Int)
		if ok && len(text) > 0 {
			_, ok = payload.SetString(string(text), 0)
		}
		if !ok {
			return c.misfit(0, "a string literal that is empty or a number")
		}
		return c.fromBits(c.pos, c.result, formatOf(c.result).nan(false, quiet, payload))
	}
}

func expandCopysign(c *invocation) *ast.Expr {
	if x, y := c.args[0], c.args[1]; x.Op == ast.Const && y.Op == ast.Const {
		return c.withSign(x, c.signOf(y))
	}
	return as(ast.Copysign)(c)
}

func expandComplex(c *invocation) *ast.Expr {
	re, im := c.args[0], c.args[1]
	if !re.Type.IsFloat() || !types.Similar(re.Type, im.Type) {
		return c.bad(c.pos, "the operands of '%s' must have one real floating type", c.callee)
	}
	return c.makeComplex(c.pos, types.ComplexOf(re.Type), re, im)
}

// classifier adds a builtin that asks something of one floating value, which test may use many times.
func (t builtins) classifier(name string, test func(c *invocation, x *ast.Expr) *ast.Expr) {
	t.generic(builtinPrefix+name, 1, func(c *invocation) *ast.Expr { return c.classify(0, test) })
}

func (c *invocation) classify(i int, test func(c *invocation, x *ast.Expr) *ast.Expr) *ast.Expr {
	if !c.args[i].Type.IsFloat() {
		return c.misfit(i, "of a real floating type")
	}
	first := sequence{p: c.parser}
	x := first.keep(c.args[i])
	return first.then(test(c, x))
}

// comparison adds a builtin that compares two real values.
func (t builtins) comparison(name string, test func(c *invocation, x, y *ast.Expr) *ast.Expr) {
	t.generic(builtinPrefix+name, 2, func(c *invocation) *ast.Expr {
		x, y := c.args[0], c.args[1]
		if !x.Type.IsReal() || !y.Type.IsReal() || !x.Type.IsFloat() && !y.Type.IsFloat() {
			return c.bad(c.pos, "non-floating-point arguments in call to '%s'", c.callee)
		}
		first := sequence{p: c.parser}
		x, y = first.keep(x), first.keep(y)
		return first.then(test(c, x, y))
	})
}

func (c *invocation) magnitude(x *ast.Expr) *ast.Expr {
	if x.Op == ast.Const {
		return c.withSign(x, false)
	}
	return c.emit(ast.Fabs, x.Type, x)
}

func (c *invocation) signbit(x *ast.Expr) *ast.Expr {
	if x.Op == ast.Const {
		return c.truth(c.pos, c.u.Int, c.signOf(x))
	}
	return c.emit(ast.Signbit, c.u.Int, x)
}

func (c *invocation) isNaN(x *ast.Expr) *ast.Expr { return c.do(ast.Ne, x, x) }

func (c *invocation) isInfinite(x *ast.Expr) *ast.Expr {
	return c.do(ast.Eq, c.magnitude(x), c.infinity(c.pos, x.Type))
}

func (c *invocation) isFinite(x *ast.Expr) *ast.Expr {
	return c.do(ast.Lt, c.magnitude(x), c.infinity(c.pos, x.Type))
}

func (c *invocation) isNormal(x *ast.Expr) *ast.Expr {
	return c.do(ast.And, c.isFinite(x), c.do(ast.Ge, c.magnitude(x), c.smallestNormal(c.pos, x.Type)))
}

func (p *parser) smallestNormal(pos token.Pos, t *types.Type) *ast.Expr {
	return p.fromBits(pos, t, formatOf(t).pack(false, 1, new(big.Int)))
}

// expandClassify takes the results for NaN, infinite, normal, subnormal and zero, and then the value.
func expandClassify(c *invocation) *ast.Expr {
	for i, class := range c.args[:5] {
		if !isIntegerConstant(class) {
			return c.misfit(i, "an integer constant")
		}
	}
	return c.classify(5, func(c *invocation, x *ast.Expr) *ast.Expr {
		e := c.args[4]
		for i, test := range [...]*ast.Expr{x, c.isNormal(x), c.isInfinite(x), c.isNaN(x)} {
			e = c.choose(c.pos, test, c.args[3-i], e)
		}
		return c.convert(e, c.u.Int)
	})
}
