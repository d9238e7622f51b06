package parse

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

func (t builtins) addVectors() {
	t.generic("__builtin_shuffle", -2, expandShuffle)
	t.generic("__builtin_shufflevector", -3, expandShuffleVector)
	t.syntax("__builtin_convertvector", (*parser).convertVector)
	for i, intrinsic := range ast.Intrinsics {
		t.typed(intrinsic.Name, intrinsic.Signature, func(c *invocation) *ast.Expr {
			if c.u.Model.Arch != abi.AMD64 {
				return c.bad(c.pos, "'%s' exists only on x86-64", c.callee)
			}
			e := as(ast.Machine)(c)
			e.Int = uint64(i)
			return e
		})
	}
}

func expandShuffle(c *invocation) *ast.Expr {
	last := len(c.args) - 1
	a, b, mask := c.args[0], c.args[last-1], c.args[last]
	switch {
	case !c.checkArity(c.pos, c.callee, max(len(c.args), 3), 3, false):
		return c.invalid(c.pos)
	case !interchangeableVectors(a.Type, b.Type):
		return c.misfit(last-1, "a vector of the first argument's type")
	case mask.Type.Kind != types.Vector || !mask.Type.Elem.IsInteger() || mask.Type.Len != a.Type.Len || mask.Type.Size() != a.Type.Size():
		return c.misfit(last, "an integer vector of the first argument's shape")
	}
	first := sequence{p: c.parser}
	if last == 1 {
		a = first.keep(a)
		b = a
	}
	return first.then(c.emit(ast.Shuffle, a.Type, a, c.convert(b, a.Type), mask))
}

func expandShuffleVector(c *invocation) *ast.Expr {
	a, b, indices := c.args[0], c.args[1], c.args[2:]
	if !interchangeableVectors(a.Type, b.Type) {
		return c.misfit(1, "a vector of the first argument's type")
	}
	if bits.OnesCount(uint(len(indices))) != 1 {
		return c.bad(c.pos, "'%s' must produce a power of two of lanes", c.callee)
	}
	lane := c.u.Integer(a.Type.Elem.Size(), false)
	for i, index := range indices {
		if !isIntegerConstant(index) || index.Int >= uint64(2*a.Type.Len) && index.Int != math.MaxUint64 {
			return c.misfit(i+2, "the constant index of a lane, or -1")
		}
		indices[i] = c.integer(c.pos, lane, index.Int%uint64(2*a.Type.Len))
	}
	n := int64(len(indices))
	mask := c.listNode(ast.MakeVector, c.pos, types.VectorOf(lane, n), indices)
	return c.emit(ast.Shuffle, types.VectorOf(a.Type.Elem, n), a, c.convert(b, a.Type), mask)
}

func (p *parser) convertVector(pos token.Pos) *ast.Expr {
	e := p.value(p.assignment())
	t := p.typeArgument()
	if e.Type.Kind != types.Vector || t.Kind != types.Vector || e.Type.Len != t.Len {
		return p.bad(pos, "cannot convert '%s' to '%s' lane by lane", e.Type, t)
	}
	return p.node(ast.Convert, pos, t, e, nil)
}
