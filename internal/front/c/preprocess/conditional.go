package preprocess

import (
	"strings"

	"github.com/honejit/hone/internal/front/c/token"
)

// A conditional is an #if whose #endif has not been read.
type conditional struct {
	directive token.Token
	taken     bool // one of its groups has been chosen
	sawElse   bool
	guard     token.Name // the macro that may guard the whole file
}

func (p *Preprocessor) openConditional(hash, directive token.Token) {
	c := conditional{directive: directive}
	if p.file.directives == 1 {
		c.guard = p.guardName(hash)
	}
	c.taken = p.condition(directive)
	p.file.conditionals = append(p.file.conditionals, c)
	if !c.taken {
		p.skipGroups()
	}
}

// guardName returns X if the file starts, at hash, with "#ifndef X" or "#if !defined X".
func (p *Preprocessor) guardName(hash token.Token) token.Name {
	l := p.newLexer(p.file.text[:p.file.at], p.file.base)
	if l.next().Pos != hash.Pos {
		return 0
	}
	words := p.Names.Text(l.next().Name)
	var last token.Token
	l = p.file.lexer
	for t, n := l.next(), 0; t.Kind != token.Newline && n <= len("!d(X)"); t, n = l.next(), n+1 {
		if t.Kind == token.Ident && t.Name != p.words.defined {
			last, words = t, words+" X"
		} else {
			words += " " + p.Names.Spelling(t)
		}
	}
	if words == "ifndef X" || words == "if ! defined X" || words == "if ! defined ( X )" {
		return last.Name
	}
	return 0
}

// condition evaluates the rest of any of the directives that start a group.
func (p *Preprocessor) condition(directive token.Token) bool {
	word := p.Names.Text(directive.Name)
	if !strings.HasSuffix(word, "def") {
		var holds bool
		p.isolateLine(directive, func() { holds = p.evaluate() != 0 })
		return holds
	}
	name, ok := p.macroName(directive)
	if !ok {
		return false
	}
	p.endDirective(directive)
	return (p.lookup(name.Name) == nil) == strings.HasSuffix(word, "ndef")
}

// continueConditional obeys #elif, #else or #endif, and reports whether what follows is skipped.
func (p *Preprocessor) continueConditional(directive token.Token) (skip bool) {
	f, word := p.file, p.Names.Text(directive.Name)
	if len(f.conditionals) == 0 {
		p.errorf(directive.Pos, "#%s without #if", word)
		return false
	}
	c := &f.conditionals[len(f.conditionals)-1]
	if word == "endif" {
		p.endDirective(directive)
		if c.guard != 0 && f.atEnd() {
			f.source.guard = c.guard
		}
		f.conditionals = f.conditionals[:len(f.conditionals)-1]
		return false
	}
	if c.sawElse {
		p.errorf(directive.Pos, "#%s after #else", word)
		p.Diags.Notef(c.directive.Pos, "the conditional began here")
	}
	c.guard = 0
	if word == "else" {
		c.sawElse = true
		p.endDirective(directive)
	}
	if c.taken {
		return true
	}
	c.taken = c.sawElse || p.condition(directive)
	return !c.taken
}

// skipGroups passes lines until the innermost conditional has a group to read, or ends.
func (p *Preprocessor) skipGroups() {
	f := p.file
	for depth := 0; !p.halted; {
		if f.skipLine(); !f.skipToDirective() {
			return
		}
		name := f.next()
		switch word := p.Names.Text(name.Name); word {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			if depth == 0 && !p.continueConditional(name) {
				return
			}
			if word == "endif" {
				depth--
			}
		}
	}
}
