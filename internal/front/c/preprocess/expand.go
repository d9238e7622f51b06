package preprocess

import "github.com/honejit/hone/internal/front/c/token"

// spacing is what a macro's name passes on to the first token of its expansion.
const spacing = token.SpaceBefore | token.LineStart

// expander is the state of macro expansion.
type expander struct {
	macros   []*macro // by name
	saved    map[token.Name][]*macro
	contexts []context
	held     token.Token // read ahead from the file, if its Pos is not zero
	lead     token.Flags // spacing for the next token
	args     []argument  // of the calls being substituted, innermost last
	buffers  [][]token.Token
	depth    int       // of isolated expansions
	use      token.Pos // the last outermost use of a macro
	work     int       // tokens copied since then
	unitWork int
	counter  int
}

// A context is a list of tokens that is read before what lies under it.
type context struct {
	tokens   []token.Token
	at       int
	macro    *macro // enabled again when the context is left
	place    placement
	trail    token.Flags // spacing for the token that follows
	pooled   bool        // tokens goes back to the pool
	isolated bool        // EOF follows the tokens
}

// A placement moves the tokens of a macro's body to one use of it.
type placement struct {
	keep  token.Pos // all ones, or zero to give every token the same position
	shift token.Pos
}

var inPlace = placement{keep: ^token.Pos(0)}

func (pl placement) of(pos token.Pos) token.Pos { return pos&pl.keep + pl.shift }

func (p *Preprocessor) placement(m *macro, use token.Pos) placement {
	if shift, ok := p.Files.Expand(m.name, use, m.body[0].Pos, m.body[len(m.body)-1].Pos); ok {
		return placement{inPlace.keep, shift}
	}
	return placement{shift: use}
}

// buffer returns an empty list from the pool.
func (p *Preprocessor) buffer() []token.Token {
	n := len(p.buffers)
	if n == 0 {
		return make([]token.Token, 0, 32)
	}
	b := p.buffers[n-1]
	p.buffers = p.buffers[:n-1]
	return b
}

func (p *Preprocessor) release(b []token.Token) { p.buffers = append(p.buffers, b[:0]) }

// push makes the tokens of a pooled buffer come next.
func (p *Preprocessor) push(tokens []token.Token) {
	p.contexts = append(p.contexts, context{tokens: tokens, place: inPlace, pooled: true})
}

func (p *Preprocessor) pop() {
	c := &p.contexts[len(p.contexts)-1]
	if c.macro != nil {
		c.macro.disabled = false
	}
	if c.pooled {
		p.release(c.tokens)
	}
	p.contexts = p.contexts[:len(p.contexts)-1]
}

// read returns the next token as it stands. At the end of a file it returns EOF.
func (p *Preprocessor) read() token.Token {
	if p.halted {
		return token.Token{}
	}
	for len(p.contexts) > 0 {
		c := &p.contexts[len(p.contexts)-1]
		if c.at < len(c.tokens) {
			t := c.tokens[c.at]
			c.at++
			t.Pos = c.place.of(t.Pos)
			return t
		}
		if c.isolated {
			return token.Token{}
		}
		p.lead |= c.trail
		p.pop()
	}
	if t := p.held; t.Pos != 0 {
		p.held.Pos = 0
		return t
	}
	return p.file.next()
}

// unread gives back the token that read has just returned.
func (p *Preprocessor) unread(t token.Token) {
	switch {
	case t.Kind == token.EOF:
	case len(p.contexts) > 0:
		p.contexts[len(p.contexts)-1].at--
	default:
		p.held = t
	}
}

// unexpanded returns the next token after obeying directives, and the macro
// that it may start a use of.
func (p *Preprocessor) unexpanded() (token.Token, *macro) {
	t := p.read()
	for t.Kind == token.Hash && t.Flags&token.LineStart != 0 && len(p.contexts) == 0 && p.directive(t) {
		t = p.read()
	}
	if t.Kind != token.Ident || t.Flags&token.NoExpand != 0 {
		return t, nil
	}
	m := p.lookup(t.Name)
	if m != nil && m.disabled {
		t.Flags |= token.NoExpand
		return t, nil
	}
	return t, m
}

// expanded returns the next token that is not replaced.
func (p *Preprocessor) expanded() token.Token {
	for {
		t, m := p.unexpanded()
		t.Flags |= p.lead
		p.lead = 0
		if m == nil || !p.expand(m, t) {
			return t
		}
		p.lead = t.Flags & spacing
	}
}

// expand replaces a use of m, and reports whether name did start one.
func (p *Preprocessor) expand(m *macro, name token.Token) bool {
	if len(p.contexts) == 0 {
		p.use, p.work = name.Pos, 0
	}
	if m.builtin != notBuiltin {
		return p.expandBuiltin(m.builtin, name)
	}
	var c call
	if m.function {
		if t := p.read(); t.Kind != token.LParen {
			p.unread(t)
			return false
		}
		c = p.collect(m, name)
		defer p.endCall(c)
		if !c.valid {
			return false
		}
	}
	if len(m.body) == 0 {
		return true
	}
	next := context{tokens: m.body, macro: m, place: p.placement(m, name.Pos)}
	if !m.plain {
		c.macro, c.place = m, next.place
		next.tokens, next.trail = dropPlacemarkers(p.substitute(p.buffer(), m.body, &c))
		next.place, next.pooled = inPlace, true
	}
	p.charge(len(m.body))
	m.disabled = true
	p.contexts = append(p.contexts, next)
	return true
}

// charge counts n tokens of work against the limits on expansion.
func (p *Preprocessor) charge(n int) {
	p.work += n
	p.unitWork += n
	if p.work > MaxExpansion {
		p.fatalf(p.use, "macro expansion takes more than %d tokens", MaxExpansion)
	} else if p.unitWork > MaxUnitExpansion {
		p.fatalf(p.use, "the macro expansions of this file take more than %d tokens", MaxUnitExpansion)
	}
}

// isolate calls f while tokens is all that can be read.
func (p *Preprocessor) isolate(tokens []token.Token, f func()) {
	if p.depth >= MaxNesting {
		p.fatalf(p.use, "macro calls are nested more than %d deep", MaxNesting)
		return
	}
	outer, lead := len(p.contexts), p.lead
	p.contexts = append(p.contexts, context{tokens: tokens, place: inPlace, isolated: true})
	p.depth++
	p.lead = 0
	f()
	p.lead = lead
	p.depth--
	for len(p.contexts) > outer {
		p.pop()
	}
}

// trailingSpace ends an argument whose last macro expanded to nothing, for # to see.
var trailingSpace = token.Token{Kind: token.Placemarker, Flags: token.SpaceBefore | token.NoExpand}

// expandAll returns a pooled buffer with the full expansion of tokens.
func (p *Preprocessor) expandAll(tokens []token.Token) []token.Token {
	out := p.buffer()
	p.isolate(tokens, func() {
		t := p.expanded()
		for ; t.Kind != token.EOF; t = p.expanded() {
			out = append(out, t)
		}
		if len(out) > 0 && t.Flags&token.SpaceBefore != 0 {
			out = append(out, trailingSpace)
		}
	})
	return out
}
