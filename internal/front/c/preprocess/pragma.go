package preprocess

import (
	"strings"

	"github.com/honejit/hone/internal/front/c/diag"
	"github.com/honejit/hone/internal/front/c/token"
)

// pragmaOperator obeys _Pragma("text"), and reports whether it is well formed.
func (p *Preprocessor) pragmaOperator(operator token.Token) bool {
	operand, ok := p.operand(operator)
	if !ok {
		return false
	}
	p.isolate(operand, func() { operand = p.rest() })
	if len(operand) != 1 || operand[0].Kind != token.StringLit {
		p.errorf(operator.Pos, "_Pragma takes a parenthesized string literal")
		return true
	}
	words := p.buffer()
	l := p.newLexer(unquote(p.Names.Text(operand[0].Name)), 0)
	for t := l.next(); t.Kind != token.EOF; t = l.next() {
		t.Pos = operator.Pos
		words = append(words, t)
	}
	p.pragma(operator.Pos, words)
	return true
}

// pragma obeys a pragma or passes it on. words is a pooled buffer.
func (p *Preprocessor) pragma(pos token.Pos, words []token.Token) {
	defer p.release(words)
	c := cursor{words, pos}
	name := p.Names.Text(c.next().Name)
	if name == "GCC" {
		name += " " + p.Names.Text(c.next().Name)
	}
	pass := p.printer != nil
	switch name {
	case "once":
		p.markOnce(p.file.source)
		return
	case "push_macro", "pop_macro":
		p.saveMacro(&c, name == "push_macro")
		return
	case "GCC system_header":
		p.markSystem()
		return
	case "GCC error":
		p.errorf(pos, "%s", p.pragmaText(c.tokens))
		return
	case "GCC warning":
		p.Diags.Warnf(pos, "", "%s", p.pragmaText(c.tokens))
		return
	case "GCC poison", "GCC dependency":
		return
	case "GCC diagnostic":
		p.controlWarnings(pos, &c)
	case "pack", "weak", "redefine_extname", "scalar_storage_order", "STDC", "GCC visibility":
		pass = true
	}
	if pass {
		out := append(p.buffer(), token.Token{Kind: token.Pragma, Pos: pos})
		for _, t := range words {
			t.Flags = t.Flags&token.SpaceBefore | token.NoExpand
			out = append(out, t)
		}
		p.push(append(out, token.Token{Kind: token.PragmaEnd, Pos: pos}))
	}
}

// pragmaText returns the contents of the string literals among tokens.
func (p *Preprocessor) pragmaText(tokens []token.Token) string {
	var text strings.Builder
	for _, t := range tokens {
		if t.Kind == token.StringLit {
			text.WriteString(unquote(p.Names.Text(t.Name)))
		}
	}
	return text.String()
}

// saveMacro obeys push_macro or pop_macro.
func (p *Preprocessor) saveMacro(c *cursor, push bool) {
	operand, _ := c.parenthesized()
	name := p.Names.Intern(p.pragmaText(operand))
	if p.saved == nil {
		p.saved = map[token.Name][]*macro{}
	}
	switch stack := p.saved[name]; {
	case name == 0:
		p.errorf(c.end, "expected a macro's name as a parenthesized string literal")
	case push:
		p.saved[name] = append(stack, p.lookup(name))
	case len(stack) > 0:
		p.bind(name, stack[len(stack)-1])
		p.saved[name] = stack[:len(stack)-1]
	}
}

// markSystem makes the rest of the current header a system header.
func (p *Preprocessor) markSystem() {
	if f := p.file; f.parent != nil {
		at := f.info.Position(f.at)
		f.info.Mark(token.LineMark{Offset: f.at, Line: at.Line, Path: at.File, System: true})
	}
}

var diagnosticActions = map[string]diag.Action{"ignored": diag.Ignore, "warning": diag.Warn, "error": diag.Fail}

// controlWarnings obeys "#pragma GCC diagnostic".
func (p *Preprocessor) controlWarnings(pos token.Pos, c *cursor) {
	verb := p.Names.Text(c.next().Name)
	if action, ok := diagnosticActions[verb]; ok {
		p.Diags.Set(pos, strings.TrimPrefix(p.pragmaText(c.tokens), "-W"), action)
	} else if verb == "push" {
		p.Diags.Push()
	} else if verb == "pop" {
		p.Diags.Pop(pos)
	}
}
