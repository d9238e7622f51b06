package preprocess

import (
	"slices"
	"strings"

	"github.com/honejit/hone/internal/front/c/token"
)

// A macro's body has no # or ## operators: they are flags on their operands.
type macro struct {
	name     token.Name
	pos      token.Pos
	params   []token.Name
	body     []token.Token
	function bool
	variadic bool // the last parameter takes the remaining arguments
	plain    bool // the body is used as it is, with nothing to substitute or paste
	disabled bool
	builtin  builtin
}

// lookup returns the macro of that name, or nil.
func (p *Preprocessor) lookup(name token.Name) *macro {
	if int(name) < len(p.macros) {
		return p.macros[name]
	}
	return nil
}

// bind gives name a meaning, or none if m is nil.
func (p *Preprocessor) bind(name token.Name, m *macro) {
	if missing := int(name) + 1 - len(p.macros); missing > 0 {
		p.macros = append(p.macros, make([]*macro, missing)...)
	}
	p.macros[name] = m
}

// macroName reads the operand of #define, #undef, #ifdef and the like.
func (p *Preprocessor) macroName(directive token.Token) (token.Token, bool) {
	t := p.file.next()
	switch {
	case t.Kind == token.Newline:
		p.errorf(t.Pos, "no macro name given in #%s directive", p.Names.Text(directive.Name))
	case t.Kind != token.Ident:
		p.errorf(t.Pos, "macro names must be identifiers")
	case t.Name == p.words.defined && !strings.Contains(p.Names.Text(directive.Name), "if"):
		p.errorf(t.Pos, `"defined" cannot be used as a macro name`)
	default:
		return t, true
	}
	return t, false
}

func (p *Preprocessor) undef(directive token.Token) {
	if name, ok := p.macroName(directive); ok {
		p.bind(name.Name, nil)
		p.endDirective(directive)
		p.printer.definition(name, nil)
	}
}

func (p *Preprocessor) define(directive token.Token) {
	name, ok := p.macroName(directive)
	if !ok || p.cfg.Preprocessed {
		return
	}
	m := &macro{name: name.Name, pos: name.Pos}
	line := p.readLine()
	defer p.release(line)
	rest := line
	if len(line) > 0 && line[0].Kind == token.LParen && line[0].Flags&token.SpaceBefore == 0 {
		m.function = true
		if rest, ok = p.parseParams(m, line); !ok {
			return
		}
	}
	if !p.parseBody(m, rest) {
		return
	}
	if old := p.lookup(m.name); old != nil && !old.equal(m) {
		p.Diags.Warnf(m.pos, "", "%q redefined", p.Names.Text(m.name))
		if old.pos != 0 {
			p.Diags.Notef(old.pos, "this is the location of the previous definition")
		}
	}
	p.bind(m.name, m)
	p.printer.definition(name, m)
}

// maxParams keeps the search for a parameter's name short.
const maxParams = 1 << 12

// parseParams reads the parameter list that line starts with, and returns what follows it.
func (p *Preprocessor) parseParams(m *macro, line []token.Token) ([]token.Token, bool) {
	c := cursor{tokens: line[1:], end: p.file.pos()}
	if c.accept(token.RParen) {
		return c.tokens, true
	}
	for {
		switch t := c.next(); {
		case t.Kind == token.Ellipsis:
			m.params, m.variadic = append(m.params, p.words.vaArgs), true
		case t.Kind != token.Ident:
			p.errorf(t.Pos, "expected parameter name, found %s", p.describe(t))
			return nil, false
		case slices.Contains(m.params, t.Name):
			p.errorf(t.Pos, "duplicate macro parameter %q", p.Names.Text(t.Name))
			return nil, false
		case len(m.params) == maxParams:
			p.errorf(t.Pos, "macro has more than %d parameters", maxParams)
			return nil, false
		default:
			m.params, m.variadic = append(m.params, t.Name), c.accept(token.Ellipsis)
		}
		t := c.next()
		if t.Kind == token.RParen {
			return c.tokens, true
		}
		if t.Kind != token.Comma || m.variadic {
			p.errorf(t.Pos, "expected ')' to end the parameter list, found %s", p.describe(t))
			return nil, false
		}
	}
}

func (p *Preprocessor) parseBody(m *macro, tokens []token.Token) bool {
	for i, t := range tokens {
		if t.Kind != token.Ident {
			continue
		}
		if index := slices.Index(m.params, t.Name); index >= 0 {
			tokens[i].Kind, tokens[i].Name = token.Param, token.Name(index)
		} else if t.Name == p.words.vaOpt && m.variadic {
			tokens[i].Kind = token.VaOpt
		}
	}
	m.body = make([]token.Token, 0, len(tokens))
	ok := p.appendBody(m, tokens)
	m.plain = !slices.ContainsFunc(m.body, func(t token.Token) bool { return isOperand(t) || t.Flags&token.PasteLeft != 0 })
	return ok
}

// isOperand reports whether t stands for something that a macro's arguments decide.
func isOperand(t token.Token) bool { return t.Kind == token.Param || t.Kind == token.VaOpt }

// appendBody adds a whole body, or the operand of a __VA_OPT__, to m.body.
func (p *Preprocessor) appendBody(m *macro, tokens []token.Token) bool {
	c := cursor{tokens: tokens}
	for last := -1; len(c.tokens) > 0; {
		t := c.next()
		if last < 0 {
			t.Flags &^= token.SpaceBefore
		}
		switch {
		case t.Kind == token.HashHash && (last < 0 || len(c.tokens) == 0):
			p.errorf(t.Pos, "'##' cannot appear at either end of a macro expansion")
			return false
		case t.Kind == token.HashHash:
			m.body[last].Flags |= token.PasteLeft
			continue
		case t.Kind == token.Hash && isOperand(c.peek()):
			space := t.Flags & token.SpaceBefore
			t = c.next()
			t.Flags = space | token.Stringify
		case t.Kind == token.Hash && m.function && !p.cfg.Assembler:
			p.errorf(t.Pos, "'#' is not followed by a macro parameter")
			return false
		}
		last = len(m.body)
		m.body = append(m.body, t)
		if t.Kind == token.VaOpt && !p.appendVaOpt(m, &c) {
			return false
		}
	}
	return true
}

// appendVaOpt adds the operand of the __VA_OPT__ that m.body ends with.
func (p *Preprocessor) appendVaOpt(m *macro, c *cursor) bool {
	at := len(m.body) - 1
	operand, ok := c.parenthesized()
	if !ok {
		p.errorf(m.body[at].Pos, "__VA_OPT__ must be followed by an operand in parentheses")
		return false
	}
	if slices.ContainsFunc(operand, func(t token.Token) bool { return t.Kind == token.VaOpt }) {
		p.errorf(m.body[at].Pos, "__VA_OPT__ may not appear in a __VA_OPT__")
		return false
	}
	ok = p.appendBody(m, operand)
	m.body[at].Name = token.Name(len(m.body) - at - 1)
	return ok
}

// equal reports whether redefining m as other changes nothing.
func (m *macro) equal(other *macro) bool {
	return m.builtin == other.builtin && m.function == other.function && m.variadic == other.variadic &&
		slices.Equal(m.params, other.params) &&
		slices.EqualFunc(m.body, other.body, func(a, b token.Token) bool {
			return a.Kind == b.Kind && a.Name == b.Name && a.Flags == b.Flags
		})
}

// describe names t in a message.
func (p *Preprocessor) describe(t token.Token) string {
	if t.Kind == token.EOF || t.Kind == token.Newline {
		return "end of line"
	}
	return `"` + p.Names.Spelling(t) + `"`
}
