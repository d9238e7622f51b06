package preprocess

import (
	"slices"
	"strings"

	"github.com/honejit/hone/internal/front/c/token"
)

// A call is one use of a macro whose body is being filled in.
type call struct {
	macro   *macro
	place   placement
	tokens  []token.Token // of all arguments
	first   int           // the index of the first argument in Preprocessor.args
	valid   bool
	omitted bool // there are no variable arguments, not even an empty one
}

type argument struct {
	start, end int           // in call.tokens
	expanded   []token.Token // nil until it is needed
}

// collect reads the arguments of a call, after the opening parenthesis.
func (p *Preprocessor) collect(m *macro, name token.Token) call {
	c := call{tokens: p.buffer(), first: len(p.args)}
	for depth, start := 1, 0; depth > 0; {
		t, _ := p.unexpanded()
		if t.Kind == token.EOF {
			p.errorf(name.Pos, "unterminated argument list invoking macro %q", p.Names.Text(m.name))
			return c
		}
		depth += nesting(t)
		inVariable := m.variadic && len(p.args)-c.first == len(m.params)-1
		if depth == 0 || depth == 1 && t.Kind == token.Comma && !inVariable {
			p.args = append(p.args, argument{start: start, end: len(c.tokens)})
			start = len(c.tokens)
			continue
		}
		t.Flags &^= token.LineStart
		c.tokens = append(c.tokens, t)
	}
	p.charge(len(c.tokens))
	c.valid = p.checkCount(m, name, &c)
	return c
}

// checkCount reports whether a call has one argument for each parameter, once
// omitted variable arguments are supplied.
func (p *Preprocessor) checkCount(m *macro, name token.Token, c *call) bool {
	given, wanted := len(p.args)-c.first, len(m.params)
	empty := given == 1 && len(c.tokens) == 0
	switch {
	case given == wanted || empty && wanted == 0:
		c.omitted = empty && p.cfg.Dialect.GNU
		return true
	case m.variadic && given == wanted-1:
		p.args = append(p.args, argument{})
		c.omitted = true
		return true
	case given < wanted:
		p.errorf(name.Pos, "macro %q requires %d arguments, but only %d given", p.Names.Text(m.name), wanted, given)
	default:
		p.errorf(name.Pos, "macro %q passed %d arguments, but takes just %d", p.Names.Text(m.name), given, wanted)
	}
	p.Diags.Notef(m.pos, "macro %q defined here", p.Names.Text(m.name))
	return false
}

func (p *Preprocessor) endCall(c call) {
	for _, a := range p.args[c.first:] {
		if a.expanded != nil {
			p.release(a.expanded)
		}
	}
	p.args = p.args[:c.first]
	p.release(c.tokens)
}

// argument returns an argument as it was written, or fully expanded.
func (p *Preprocessor) argument(c *call, index int, expand bool) []token.Token {
	a := p.args[c.first+index]
	written := c.tokens[a.start:a.end]
	if a.expanded == nil && expand && slices.ContainsFunc(written, p.mayExpand) {
		a.expanded = p.expandAll(written)
		p.args[c.first+index] = a
	}
	if a.expanded != nil && expand {
		return a.expanded
	}
	return written
}

func (p *Preprocessor) mayExpand(t token.Token) bool {
	return t.Kind == token.Ident && p.lookup(t.Name) != nil
}

// substitute appends body to out with parameters replaced and # and ## applied.
// What comes out empty leaves a placemarker.
func (p *Preprocessor) substitute(out, body []token.Token, c *call) []token.Token {
	pasting := false // ## precedes body[i]
	for i := 0; i < len(body) && !p.halted; i++ {
		t, start := body[i], len(out)
		t.Pos = c.place.of(t.Pos)
		switch t.Kind {
		case token.Param:
			isVariable := c.macro.variadic && int(t.Name) == len(c.macro.params)-1
			if pasting && isVariable && out[start-1].Kind == token.Comma && t.Flags&token.Stringify == 0 {
				// In gcc's ", ## args" nothing is pasted, but the comma may vanish.
				out = append(out, p.argument(c, int(t.Name), false)...)
				if c.omitted {
					out[start-1] = token.Token{Kind: token.Placemarker}
				}
				p.charge(len(out) - start)
				pasting = t.Flags&token.PasteLeft != 0
				continue
			}
			out = append(out, p.argument(c, int(t.Name), !pasting && t.Flags&(token.PasteLeft|token.Stringify) == 0)...)
			p.charge(len(out) - start)
		case token.VaOpt:
			operand := body[i+1:][:t.Name]
			i += len(operand)
			if len(p.argument(c, len(c.macro.params)-1, true)) > 0 {
				out = p.substitute(out, operand, c)
			}
		default:
			out = append(out, t)
		}
		if t.Flags&token.Stringify != 0 {
			operand, _ := dropPlacemarkers(out[start:])
			out = append(out[:start], p.stringify(operand, t.Pos))
		} else if len(out) == start {
			out = append(out, token.Token{Kind: token.Placemarker})
		}
		out[start].Flags = out[start].Flags&token.NoExpand | t.Flags&token.SpaceBefore
		if pasting {
			out = p.paste(out, start)
		}
		pasting = t.Flags&token.PasteLeft != 0
	}
	return out
}

// dropPlacemarkers removes them in place, and passes their spacing on.
func dropPlacemarkers(tokens []token.Token) (kept []token.Token, space token.Flags) {
	n := 0
	for _, t := range tokens {
		if t.Kind == token.Placemarker {
			space |= t.Flags & token.SpaceBefore
			continue
		}
		t.Flags |= space
		tokens[n], space = t, 0
		n++
	}
	return tokens[:n], space
}

// paste joins out[i] to the token before it.
func (p *Preprocessor) paste(out []token.Token, i int) []token.Token {
	left, right := out[i-1], out[i]
	switch {
	case left == trailingSpace:
		return p.paste(slices.Delete(out, i-1, i), i-1)
	case left.Kind == token.Placemarker:
		right.Flags = right.Flags&token.NoExpand | left.Flags&token.SpaceBefore
		out[i-1] = right
	case right.Kind != token.Placemarker:
		text := p.Names.Spelling(left) + p.Names.Spelling(right)
		p.charge(len(text) / bytesPerToken)
		l := p.newLexer(text, 0)
		t := l.next()
		if t.Pos != 0 || l.at != len(text) {
			if !p.cfg.Assembler {
				p.errorf(left.Pos, "pasting %s and %s does not give a valid preprocessing token", p.describe(left), p.describe(right))
			}
			out[i].Flags &^= token.SpaceBefore
			return out
		}
		t.Pos, t.Flags = left.Pos, left.Flags&token.SpaceBefore
		out[i-1] = t
	}
	return slices.Delete(out, i, i+1)
}

// bytesPerToken is how much new text counts as one token of work.
const bytesPerToken = 4

// stringify applies the # operator.
func (p *Preprocessor) stringify(tokens []token.Token, pos token.Pos) token.Token {
	text := []byte{'"'}
	for i, t := range tokens {
		if i > 0 && t.Flags&token.SpaceBefore != 0 {
			text = append(text, ' ')
		}
		spelling := p.Names.Spelling(t)
		if p.charge(len(spelling) / bytesPerToken); p.halted {
			break
		}
		if t.Kind == token.StringLit || t.Kind == token.CharLit {
			text = appendEscaped(text, spelling)
		} else {
			text = append(text, spelling...)
		}
	}
	s := string(text)
	if backslashes := len(s) - len(strings.TrimRight(s, `\`)); backslashes%2 == 1 {
		p.Diags.Warnf(pos, "", `invalid string literal, ignoring final '\'`)
		s = s[:len(s)-1]
	}
	return p.make(token.StringLit, s+`"`, pos)
}

// appendEscaped appends text as the inside of a string literal.
func appendEscaped(out []byte, text string) []byte {
	for _, c := range []byte(text) {
		switch c {
		case '"', '\\':
			out = append(out, '\\', c)
		case '\n':
			out = append(out, `\n`...)
		default:
			out = append(out, c)
		}
	}
	return out
}

func quote(text string) string { return string(appendEscaped([]byte{'"'}, text)) + `"` }

// unquote returns the inside of a string literal, with \" and \\ undone.
func unquote(literal string) string {
	inside := literal[strings.IndexByte(literal, '"')+1 : len(literal)-1]
	if !strings.Contains(inside, `\`) {
		return inside
	}
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(inside)
}
