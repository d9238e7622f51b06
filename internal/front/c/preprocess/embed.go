package preprocess

import (
	"strconv"

	"github.com/honejit/hone/internal/front/c/token"
)

// An embedding is a file's bytes and the parameters of the #embed that names it.
type embedding struct {
	data                    string
	prefix, suffix, ifEmpty []token.Token
}

// embed obeys #embed.
func (p *Preprocessor) embed(directive token.Token) {
	var e embedding
	ok := false
	p.isolateLine(directive, func() {
		name, pos, named := p.headerTokens(directive)
		if !named {
			return
		}
		if resource, exists := p.require(name, pos, false); exists {
			var bad token.Token
			if e, bad, ok = p.embedding(resource.source); !ok {
				p.errorf(bad.Pos, "invalid #embed parameter %s", p.describe(bad))
			}
		}
	})
	if p.charge(2 * len(e.data)); ok && !p.halted {
		p.push(p.embedTokens(e, directive.Pos))
	}
}

// embedding reads the parameters after a resource's name. If it fails, bad is the one at fault.
func (p *Preprocessor) embedding(resource *source) (e embedding, bad token.Token, ok bool) {
	e.data = resource.text
	for c := (cursor{tokens: p.rest()}); len(c.tokens) > 0; {
		name := c.next()
		operand, ok := c.parenthesized()
		switch word := trimUnderscores(p.Names.Text(name.Name)); {
		case ok && word == "limit":
			p.isolate(operand, func() { e.data = e.data[:min(p.evaluate(), uint64(len(e.data)))] })
		case ok && word == "prefix":
			e.prefix = operand
		case ok && word == "suffix":
			e.suffix = operand
		case ok && word == "if_empty":
			e.ifEmpty = operand
		default:
			return e, name, false
		}
	}
	return e, bad, true
}

// embedStatus answers __has_embed for a resource that exists.
func (p *Preprocessor) embedStatus(resource *source) int {
	const notFound, found, empty = 0, 1, 2
	switch e, _, ok := p.embedding(resource); {
	case !ok || resource.err != nil:
		return notFound
	case e.data == "":
		return empty
	}
	return found
}

func (p *Preprocessor) embedTokens(e embedding, pos token.Pos) []token.Token {
	out := p.buffer()
	if e.data == "" {
		return append(out, e.ifEmpty...)
	}
	var numbers [256]token.Token
	for i := range numbers {
		numbers[i] = p.make(token.Number, strconv.Itoa(i), pos)
	}
	out = append(out, e.prefix...)
	for _, b := range []byte(e.data) {
		out = append(out, numbers[b], token.Token{Kind: token.Comma, Pos: pos})
	}
	return append(out[:len(out)-1], e.suffix...)
}
