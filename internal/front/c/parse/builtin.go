package parse

import (
	"bytes"
	"math"
	"math/bits"
	"strings"
	"sync"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

const builtinPrefix = "__builtin_"

// builtin is a name whose calls the parser expands itself.
type builtin struct {
	// parse parses what follows the name.
	parse func(p *parser, name token.Token) *ast.Expr
	// library marks a name that is special only while it means the C library's function.
	library bool
}

// invocation is a call of a builtin, whose arguments are valid values.
type invocation struct {
	*parser
	callee string
	pos    token.Pos
	args   []*ast.Expr
	// result is the result type of the builtin's signature, if it has one.
	result *types.Type
}

type expansion func(c *invocation) *ast.Expr

// builtins is the table of builtins, by name.
type builtins map[string]*builtin

// syntax adds a builtin that parses what is between its parentheses itself.
func (t builtins) syntax(name string, parse func(p *parser, pos token.Pos) *ast.Expr) {
	t[name] = &builtin{parse: func(p *parser, name token.Token) *ast.Expr {
		p.expect(token.LParen)
		e := parse(p, name.Pos)
		p.expect(token.RParen)
		return e
	}}
}

// generic adds a builtin that takes a number of arguments of any type, or more if that is negative.
func (t builtins) generic(name string, arity int, expand expansion) {
	t[name] = &builtin{parse: func(p *parser, name token.Token) *ast.Expr {
		c := p.invocation(name)
		if !p.checkArity(c.pos, c.callee, len(c.args), max(arity, -arity), arity < 0) {
			return p.invalid(c.pos)
		}
		return c.run(expand)
	}}
}

// typed adds a builtin whose arguments are converted to a signature, written as for library functions.
func (t builtins) typed(name, signature string, expand expansion) {
	t[name] = &builtin{parse: func(p *parser, name token.Token) *ast.Expr {
		c, function := p.invocation(name), p.functionTypeOf(signature)
		if c.result = function.Elem; !p.passArguments(c.pos, c.callee, function.Signature, c.args) {
			return p.invalid(c.pos)
		}
		return c.run(expand)
	}}
}

// library is typed for a function of the C library, with and without the prefix.
func (t builtins) library(name string, expand expansion) {
	t.typed(builtinPrefix+name, librarySignatures()[name], expand)
	t[name] = &builtin{parse: t[builtinPrefix+name].parse, library: true}
}

func (p *parser) invocation(name token.Token) *invocation {
	return &invocation{parser: p, callee: p.spelling(name), pos: name.Pos, args: p.argumentList()}
}

func (c *invocation) run(expand expansion) *ast.Expr {
	for _, arg := range c.args {
		if isInvalid(arg) || arg.Type.Kind == types.Void {
			return c.reject(arg, arg.Pos, "invalid use of void expression")
		}
	}
	return expand(c)
}

// meansBuiltin reports whether the name just read, which has the binding b, calls its builtin.
func (p *parser) meansBuiltin(b *binding) bool {
	s := b.visible[ordinary]
	switch {
	case !b.builtin.library:
		return s == nil || s.object != nil && s.object.IsFunction() && !s.object.Is(ast.Defined)
	case !p.at(token.LParen) || p.opts.NoBuiltin:
		return false
	case s == nil:
		return b.linked == nil || b.linked.Is(ast.Library)
	}
	return s.object != nil && s.object.Is(ast.Library) && (!s.object.Is(ast.Defined) || s.object.Is(ast.Inline))
}

// HasBuiltin answers __has_builtin.
func HasBuiltin(name string) bool {
	_, inLibrary := librarySignatures()[strings.TrimPrefix(name, builtinPrefix)]
	return inLibrary || builtinTable()[name] != nil
}

var builtinTable = sync.OnceValue(func() builtins {
	t := builtins{}
	t.addSyntax()
	t.addControl()
	t.addIntegers()
	t.addFloats()
	t.addVectors()
	t.addAtomics()
	return t
})

// emit returns the operation op on args.
func (c *invocation) emit(op ast.Builtin, result *types.Type, args ...*ast.Expr) *ast.Expr {
	e := c.listNode(ast.CallBuiltin, c.pos, result, args)
	e.Builtin = op
	return e
}

// as expands to op with the arguments and result of the signature.
func as(op ast.Builtin) expansion {
	return func(c *invocation) *ast.Expr { return c.emit(op, c.result, c.args...) }
}

// misfit reports that argument i is not what it must be.
func (c *invocation) misfit(i int, must string) *ast.Expr {
	return c.bad(c.args[i].Pos, "argument %d of '%s' must be %s", i+1, c.callee, must)
}

// ignoring returns e, after the side effects of args.
func (c *invocation) ignoring(args []*ast.Expr, e *ast.Expr) *ast.Expr {
	first := sequence{p: c.parser}
	for _, arg := range args {
		first.add(arg)
	}
	return first.then(e)
}

func (c *invocation) do(op ast.Op, x, y *ast.Expr) *ast.Expr { return c.arithmetic(op, c.pos, x, y) }

func (c *invocation) int(n int64) *ast.Expr { return c.integer(c.pos, c.u.Int, uint64(n)) }

func (c *invocation) callLibrary(name string, args ...*ast.Expr) *ast.Expr {
	return c.call(c.libraryCallee(name, c.pos), c.pos, args)
}

func (t builtins) addControl() {
	first := func(c *invocation) *ast.Expr { return c.ignoring(c.args[1:], c.convert(c.args[0], c.result)) }
	t.typed("__builtin_expect", "lll", expandExpect)
	t.typed("__builtin_expect_with_probability", "llld", first)
	t.typed("__builtin_assume_aligned", "pPz.", first)
	t.typed("__builtin_extract_return_addr", "pp", first)
	t.typed("__builtin_frob_return_addr", "pp", first)
	t.typed("__builtin_unreachable", "v", as(ast.Unreachable))
	t.typed("__builtin_trap", "v", as(ast.Trap))
	t.typed("__builtin_prefetch", "vP.", func(c *invocation) *ast.Expr {
		return c.ignoring(c.args[1:], c.emit(ast.Prefetch, c.result, c.args[0]))
	})
	t.typed("__builtin_frame_address", "pu", frameQuery(ast.FrameAddress))
	t.typed("__builtin_return_address", "pu", frameQuery(ast.ReturnAddress))
	t.library("alloca", expandAlloca)
	t.typed("__builtin_alloca_with_align", "pzz", expandAlloca)
	t.library("strlen", expandStrlen)
	for _, name := range []string{"__builtin_va_arg_pack", "__builtin_va_arg_pack_len"} {
		t.typed(name, "i", func(c *invocation) *ast.Expr {
			c.fn.forwardsArguments = c.pos
			return c.int(0)
		})
	}
}

func expandExpect(c *invocation) *ast.Expr {
	if c.args[0].Op == ast.Const || c.args[1].Op != ast.Const {
		return c.ignoring(c.args[1:], c.args[0])
	}
	return as(ast.Expect)(c)
}

func frameQuery(op ast.Builtin) expansion {
	return func(c *invocation) *ast.Expr {
		if c.args[0].Op != ast.Const {
			return c.misfit(0, "a constant")
		}
		e := c.emit(op, c.result)
		e.Int = c.args[0].Int
		return e
	}
}

func expandAlloca(c *invocation) *ast.Expr {
	e := c.emit(ast.Alloca, c.result, c.args[0])
	if e.Int = abi.CMaxAlign; len(c.args) > 1 {
		align := c.args[1]
		if align.Op != ast.Const || bits.OnesCount64(align.Int) != 1 || align.Int > 8*maxAlign {
			return c.misfit(1, "a constant power of 2")
		}
		e.Int = max(e.Int, align.Int/8)
	}
	return e
}

// stringAt returns the characters of the string literal into which e points.
func stringAt(e *ast.Expr) (text []byte, ok bool) {
	a, ok := addressIn(e)
	if !ok || a.base == nil || !a.base.Is(ast.Literal) || a.offset < 0 {
		return nil, false
	}
	text, _, ok = bytes.Cut(bytesIn(a.base.Data, min(a.offset, a.base.Size()), a.base.Size()), []byte{0})
	return text, ok
}

func expandStrlen(c *invocation) *ast.Expr {
	if text, ok := stringAt(c.args[0]); ok {
		return c.integer(c.pos, c.result, uint64(len(text)))
	}
	return c.callLibrary("strlen", c.args...)
}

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
