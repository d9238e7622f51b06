package parse

import (
	"bytes"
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
		return s == nil || p.at(token.LParen) && s.object != nil && s.object.IsFunction() && !s.object.Is(ast.Defined)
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
	t.typed("__builtin_prefetch", "vV.", func(c *invocation) *ast.Expr {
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
