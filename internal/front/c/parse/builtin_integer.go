package parse

import (
	"math/bits"
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
)

func (t builtins) addIntegers() {
	for suffix, unsigned := range map[string]string{"": "u", "l": "z", "ll": "Z"} {
		for name, op := range map[string]ast.Builtin{
			"clz": ast.Clz, "ctz": ast.Ctz, "clrsb": ast.Clrsb, "ffs": ast.Ffs, "popcount": ast.Popcount, "parity": ast.Parity,
		} {
			t.typed(builtinPrefix+name+suffix, "i"+unsigned, bitCount(op))
		}
	}
	for width, letter := range map[string]string{"16": "h", "32": "u", "64": "z", "128": "o"} {
		t.typed("__builtin_bswap"+width, letter+letter, expandBswap)
	}
	for _, name := range []string{"abs", "labs", "llabs", "imaxabs"} {
		t.library(name, expandAbs)
	}
	for name, op := range map[string]ast.Builtin{"add": ast.AddOverflow, "sub": ast.SubOverflow, "mul": ast.MulOverflow} {
		t.generic(builtinPrefix+name+"_overflow", 3, overflowing(op))
		t.generic(builtinPrefix+name+"_overflow_p", 3, overflowPredicate(op))
		for spelling, letter := range map[string]string{"s%": "i", "s%l": "l", "s%ll": "L", "u%": "u", "u%l": "z", "u%ll": "Z"} {
			t.typed(builtinPrefix+strings.Replace(spelling, "%", name, 1)+"_overflow", "b"+letter+letter+"p", func(c *invocation) *ast.Expr {
				return c.emit(op, c.result, c.args[0], c.args[1], c.convert(c.args[2], types.PointerTo(c.u.Basic(c.args[0].Type.Kind))))
			})
		}
	}
}

func bitCount(op ast.Builtin) expansion {
	return func(c *invocation) *ast.Expr {
		x := c.args[0]
		if x.Op != ast.Const {
			return as(op)(c)
		}
		width := int(8 * x.Type.Size())
		signed := int64(x.Int) << (64 - width) >> (64 - width)
		trailing := min(bits.TrailingZeros64(x.Int), width)
		return c.int(int64([...]int{
			ast.Clz: width - bits.Len64(x.Int), ast.Ctz: trailing, ast.Ffs: (trailing + 1) % (width + 1),
			ast.Clrsb:    width - 1 - bits.Len64(uint64(signed^signed>>63)),
			ast.Popcount: bits.OnesCount64(x.Int), ast.Parity: bits.OnesCount64(x.Int) % 2,
		}[op]))
	}
}

func expandBswap(c *invocation) *ast.Expr {
	if x := c.args[0]; x.Op == ast.Const && !isWide(x.Type) {
		return c.integer(c.pos, c.result, bits.ReverseBytes64(x.Int)>>(64-8*x.Type.Size()))
	}
	return as(ast.Bswap)(c)
}

func expandAbs(c *invocation) *ast.Expr {
	first := sequence{p: c.parser}
	x := first.keep(c.args[0])
	return first.then(c.choose(c.pos, c.do(ast.Lt, x, c.int(0)), c.negation(ast.Neg, c.pos, x), x))
}

func overflowing(op ast.Builtin) expansion {
	return func(c *invocation) *ast.Expr {
		for i, arg := range c.args[:2] {
			if !arg.Type.IsInteger() {
				return c.misfit(i, "an integer")
			}
		}
		if t := c.args[2].Type; t.Kind != types.Pointer || !t.Elem.IsInteger() || t.Elem.Kind == types.Bool || t.Elem.Qual&types.Const != 0 {
			return c.misfit(2, "a pointer to a modifiable integer")
		}
		return c.emit(op, c.u.Bool, c.promote(c.args[0]), c.promote(c.args[1]), c.args[2])
	}
}

// overflowPredicate expands the forms that only ask, whose last argument just gives a type.
func overflowPredicate(op ast.Builtin) expansion {
	return func(c *invocation) *ast.Expr {
		x, y, model := c.args[0], c.args[1], c.args[2]
		if !model.Type.IsInteger() || bitFieldOf(model) != nil {
			return c.misfit(2, "an integer that is not a bit-field")
		}
		if isIntegerConstant(x) && isIntegerConstant(y) {
			exact := computeBig(ast.Add+ast.Op(op-ast.AddOverflow), bigOf(x), bigOf(y))
			return c.ignoring(c.args[2:], c.truth(c.pos, c.u.Bool, exact.Cmp(bigOf(c.fromBig(c.pos, model.Type, exact))) != 0))
		}
		c.args[2] = c.addressOf(c.pos, c.materialize(model))
		return overflowing(op)(c)
	}
}
