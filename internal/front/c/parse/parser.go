// Package parse turns preprocessed C into a checked tree, in one pass.
//
// The grammar is recursive descent. Each production resolves names, checks
// constraints, inserts conversions and folds constants as it builds its node.
//
// An error of meaning is reported and yields a node or type marked invalid, about
// which nothing more is said. An error of syntax unwinds to the enclosing statement,
// member or declaration, which skips to its end and carries on.
package parse

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/diag"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// Limits that keep recursion over the tree, here and later, within Go's stack.
const (
	// MaxNesting bounds the nesting of statements, expressions, declarators and initializers.
	MaxNesting = 20_000
	// MaxOperators bounds the binary and postfix operators of one expression.
	MaxOperators = 200_000
)

// Options is what the command line says about the language.
type Options struct {
	Model   abi.CModel
	Dialect token.Dialect
	// GNUInline gives inline the meaning it had before C99, as -fgnu89-inline does.
	GNUInline bool
	// NoBuiltin leaves the C library's names without special meaning, as -fno-builtin does.
	NoBuiltin bool
	// Optimize leaves it to the optimizer to decide __builtin_constant_p of local variables.
	Optimize bool
}

// Parse reads a translation unit. It returns nil if report has any errors at the end.
func Parse(in token.Stream, names *token.Names, report *diag.Reporter, opts Options) *ast.Unit {
	p := &parser{
		opts: opts, in: in, names: names, report: report, u: types.NewUniverse(opts.Model),
		builtins: builtinTable(), attributeRules: attributeTable(),
		strings: map[stringKey]*ast.Object{}, constants: map[*ast.Object]constantVariable{},
	}
	p.unit = &ast.Unit{Types: p.u, Scope: &ast.Scope{}}
	p.scope.names = p.unit.Scope
	p.predeclare()
	p.next()
	for p.tok.Kind != token.EOF && !report.Stopped() {
		p.fn = function{refs: p.fn.refs[:0]}
		p.recovering(p.externalDeclaration)
	}
	p.finish()
	if report.Errors() > 0 {
		return nil
	}
	markNeeded(p.unit)
	return p.unit
}

type parser struct {
	opts   Options
	names  *token.Names
	report *diag.Reporter
	u      *types.Universe
	unit   *ast.Unit

	in                   token.Stream
	previous, tok, ahead token.Token
	hasAhead             bool
	braces               int // those open before tok
	operators            int // in the current expression

	context
	fn      function
	pragmas pragmas

	bindings       []*binding // by token.Name
	linked         []*linked
	builtins       map[string]*builtin
	attributeRules map[string]attributeRule
	strings        map[stringKey]*ast.Object
	constants      map[*ast.Object]constantVariable

	// Stacks on which nested productions collect their lists.
	symbols     stack[*symbol]
	statements  stack[ast.Stmt]
	arguments   stack[*ast.Expr]
	derivations stack[derivation]
	sizings     stack[*ast.Expr] // assignments to the hidden variables of VLA types
	text        []byte

	arenas struct {
		exprs    arena[ast.Expr]
		lists    arena[[]*ast.Expr]
		args     arena[*ast.Expr]
		stmts    arena[ast.Stmt]
		objects  arena[ast.Object]
		symbols  arena[symbol]
		bindings arena[binding]
	}
}

// context is the state that productions change and then restore. Recovery from a
// syntax error restores it for them.
type context struct {
	scope scope
	jumps jumps
	depth int
	// static is set in an initializer that must be constant, where more is folded.
	static bool
	// wantsInteger is set where an integer constant is needed, or better than a variable.
	wantsInteger bool
}

// next consumes the current token and returns it.
func (p *parser) next() token.Token {
	switch p.tok.Kind {
	case token.LBrace:
		p.braces++
	case token.RBrace:
		p.braces--
	}
	p.previous = p.tok
	if p.hasAhead {
		p.tok, p.hasAhead = p.ahead, false
	} else {
		p.tok = p.read()
	}
	return p.previous
}

// peek returns the token after the current one.
func (p *parser) peek() token.Token {
	if !p.hasAhead {
		p.ahead, p.hasAhead = p.read(), true
	}
	return p.ahead
}

func (p *parser) read() token.Token {
	t := p.in.Next()
	for t.Kind == token.Pragma {
		p.pragma(t.Pos)
		t = p.in.Next()
	}
	return t
}

func (p *parser) at(kind token.Kind) bool { return p.tok.Kind == kind }

func (p *parser) accept(kind token.Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind token.Kind) token.Token {
	if p.tok.Kind != kind {
		p.missing(kind)
	}
	return p.next()
}

func (p *parser) spelling(t token.Token) string { return p.names.Spelling(t) }

// enter counts a level of nesting, and leave ends it.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.fatalf("nesting is deeper than %d levels", MaxNesting)
	}
}

func (p *parser) leave() { p.depth-- }

// operator consumes an operator that deepens the tree without recursion here.
func (p *parser) operator() token.Token {
	if p.operators++; p.operators > MaxOperators {
		p.fatalf("expression has more than %d operators", MaxOperators)
	}
	return p.next()
}
