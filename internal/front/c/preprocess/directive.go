package preprocess

import (
	"math"
	"slices"
	"strconv"

	"github.com/honejit/hone/internal/front/c/token"
)

// directive obeys the directive that hash starts. It reports false, having
// read nothing, if the line is a comment for the assembler.
func (p *Preprocessor) directive(hash token.Token) bool {
	f := p.file
	before := f.lexer
	f.inDirective = true
	f.directives++
	name := f.next()
	if !p.obey(hash, name) {
		if p.cfg.Assembler {
			f.lexer = before
			return false
		}
		p.errorf(name.Pos, "invalid preprocessing directive #%s", p.Names.Spelling(name))
	}
	f.skipLine()
	f.inDirective = false
	return true
}

// obey reports whether name is that of a directive.
func (p *Preprocessor) obey(hash, name token.Token) bool {
	if name.Kind == token.Number && !p.cfg.Assembler {
		p.line(name)
		return true
	}
	switch word := p.Names.Text(name.Name); word {
	case "define":
		p.define(name)
	case "undef":
		p.undef(name)
	case "include", "include_next", "import":
		p.include(name)
	case "embed":
		p.embed(name)
	case "if", "ifdef", "ifndef":
		p.openConditional(hash, name)
	case "elif", "elifdef", "elifndef", "else", "endif":
		if p.continueConditional(name) {
			p.skipGroups()
		}
	case "line":
		p.line(name)
	case "error":
		p.errorf(name.Pos, "#error %s", p.join(p.readLine()))
	case "warning":
		p.Diags.Warnf(name.Pos, "cpp", "#warning %s", p.join(p.readLine()))
	case "pragma":
		p.pragma(hash.Pos, p.readLine())
	case "ident", "sccs":
	default:
		return name.Kind == token.Newline
	}
	return true
}

// readLine returns the rest of the directive in a pooled buffer.
func (p *Preprocessor) readLine() []token.Token {
	line := p.buffer()
	for t := p.file.next(); t.Kind != token.Newline; t = p.file.next() {
		line = append(line, t)
	}
	return line
}

// isolateLine calls f while the rest of the directive is all that can be read.
func (p *Preprocessor) isolateLine(directive token.Token, f func()) {
	line := p.readLine()
	p.use, p.work = directive.Pos, 0
	p.isolate(line, f)
	p.release(line)
}

// rest returns the expansion of all that can be read.
func (p *Preprocessor) rest() []token.Token {
	var tokens []token.Token
	for t := p.expanded(); t.Kind != token.EOF; t = p.expanded() {
		tokens = append(tokens, t)
	}
	return tokens
}

// endDirective warns if the directive goes on.
func (p *Preprocessor) endDirective(directive token.Token) {
	if t := p.file.next(); t.Kind != token.Newline {
		p.Diags.Warnf(t.Pos, "", "extra tokens at end of #%s directive", p.Names.Text(directive.Name))
		p.file.skipLine()
	}
}

// line obeys `#line N "path"`, or the line marker `# N "path" FLAGS` if first is its number.
func (p *Preprocessor) line(first token.Token) {
	var c cursor
	p.isolateLine(first, func() { c = cursor{p.rest(), p.file.pos()} })
	f, number := p.file, first
	if first.Kind != token.Number {
		number = c.next()
	}
	n, err := strconv.ParseUint(p.Names.Spelling(number), 10, 32)
	if err != nil || n > math.MaxInt32 {
		p.errorf(number.Pos, "%s after #line is not a line number", p.describe(number))
		return
	}
	mark := f.info.MarkAt(f.at)
	mark.Offset, mark.Line = min(f.at+1, len(f.text)), int(n)
	if path := c.next(); path.Kind == token.StringLit {
		mark.Path = unquote(p.Names.Text(path.Name))
		if first.Kind == token.Number {
			mark.System = slices.ContainsFunc(c.tokens, func(t token.Token) bool { return p.Names.Text(t.Name) == "3" })
		}
	} else if path.Kind != token.EOF {
		p.errorf(path.Pos, "%s is not a valid file name", p.describe(path))
		return
	}
	f.info.Mark(mark)
}
