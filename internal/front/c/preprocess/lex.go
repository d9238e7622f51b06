package preprocess

import (
	"strings"

	"github.com/honejit/hone/internal/front/c/token"
)

// lookahead bounds how far past a token's end the scanner looks.
const lookahead = len(`\U00000000`)

var blanks = [256]bool{' ': true, '\t': true, '\r': true, '\f': true, '\v': true, 0: true}

// A lexer cuts one text into tokens. It scans the text in place up to the next
// line splice, and copies only the tokens that may run across one.
type lexer struct {
	*scanner
	names       *token.Names
	text        string
	base        token.Pos
	at          int
	splice      int         // the offset of the next line splice, or the end of the text
	flags       token.Flags // for the next token
	inDirective bool        // a line's end is the token Newline, and is not passed
	openComment token.Pos   // a comment that never ends
}

func (p *Preprocessor) newLexer(text string, base token.Pos) lexer {
	return lexer{scanner: p.scanner, names: p.Names, text: text, base: base, splice: findSplice(text, 0), flags: token.LineStart}
}

// spliceLen returns the length of the line splice that text starts with, or zero.
// As in gcc, blanks may follow the backslash.
func spliceLen(text string) int {
	if byteAt(text, 0) != '\\' {
		return 0
	}
	n := 1
	for n < len(text) && blanks[text[n]] {
		n++
	}
	if byteAt(text, n) != '\n' {
		return 0
	}
	return n + 1
}

func findSplice(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '\\')
		if i < 0 {
			return len(text)
		}
		if from += i; spliceLen(text[from:]) > 0 {
			return from
		}
		from++
	}
}

func (l *lexer) pos() token.Pos { return l.base + token.Pos(l.at) }

// seek moves forward to an offset.
func (l *lexer) seek(offset int) {
	if l.at = offset; offset > l.splice {
		l.splice = findSplice(l.text, offset)
	}
}

// next returns the next token.
func (l *lexer) next() token.Token {
	kind, start, text := l.advance()
	t := token.Token{Kind: kind, Flags: l.flags, Pos: l.base + token.Pos(start)}
	l.flags = 0
	switch {
	case kind <= token.Other:
		t.Name = l.names.Intern(text)
	case kind == escapedName:
		t.Kind, t.Name = token.Ident, l.names.Intern(unescapeName(text))
	case kind == digraph:
		t.Kind, t.Name = digraphs[text], l.names.Intern(text)
	}
	return t
}

// advance passes white space, comments and one token, which it returns.
func (l *lexer) advance() (kind token.Kind, start int, text string) {
	for {
		l.skipBlanks()
		start = l.at
		if start == len(l.text) || l.text[start] == '\n' {
			if l.inDirective {
				return token.Newline, start, ""
			}
			if start == len(l.text) {
				return token.EOF, start, ""
			}
			l.at++
			l.flags = token.LineStart | token.SpaceBefore
			continue
		}
		if start == l.splice {
			l.seek(start + spliceLen(l.text[start:]))
			continue
		}
		kind, n := l.scan(l.text[start:l.splice])
		if end := start + n; end+lookahead > l.splice && l.mayCrossSplice(end) {
			kind, text = l.scanSpliced()
		} else {
			l.at, text = end, l.text[start:end]
		}
		if kind != comment && kind != openComment {
			return kind, start, text
		}
		if kind == openComment {
			l.openComment = l.base + token.Pos(start)
		}
		l.flags |= token.SpaceBefore
	}
}

func (l *lexer) skipBlanks() {
	text, i := l.text, l.at
	for i < len(text) && blanks[text[i]] {
		i++
	}
	if i != l.at {
		l.at = i
		l.flags |= token.SpaceBefore
	}
}

// mayCrossSplice reports whether a token that seems to end close to the next splice could go on.
func (l *lexer) mayCrossSplice(end int) bool {
	return l.splice < len(l.text) && !blanks[l.text[end]]
}

// scanSpliced scans a copy without splices, of a length that doubles until the token fits.
func (l *lexer) scanSpliced() (token.Kind, string) {
	for size := 32; ; size *= 2 {
		window, end := l.unsplice(size)
		kind, n := l.scan(window)
		if n+lookahead <= len(window) || end == len(l.text) {
			text, end := l.unsplice(n)
			l.seek(end)
			return kind, text
		}
	}
}

// unsplice returns the next n bytes that are not in splices, and the offset after them.
func (l *lexer) unsplice(n int) (string, int) {
	var out strings.Builder
	out.Grow(n)
	i := l.at
	for i < len(l.text) && out.Len() < n {
		if size := spliceLen(l.text[i:]); size > 0 {
			i += size
		} else {
			out.WriteByte(l.text[i])
			i++
		}
	}
	return out.String(), i
}

// skipLine moves to the end of the logical line without making tokens.
func (l *lexer) skipLine() {
	line, _, _ := strings.Cut(l.text[l.at:], "\n")
	if end := l.at + len(line); end <= l.splice && strings.IndexByte(line, '/') < 0 {
		l.at = end
		return
	}
	was := l.inDirective
	l.inDirective = true
	for kind := token.Other; kind != token.Newline; {
		kind, _, _ = l.advance()
	}
	l.inDirective = was
}

// skipToDirective passes the lines that are not directives and the # of the
// next one. It reports false at the end of the text.
func (l *lexer) skipToDirective() bool {
	l.inDirective = false
	for {
		kind, _, text := l.advance()
		if kind == token.EOF || kind == token.Hash || kind == digraph && text == "%:" {
			l.inDirective, l.flags = true, 0
			return kind != token.EOF
		}
		l.skipLine()
	}
}

// headerName reads "name" or <name>, if one comes next. Backslashes and
// slashes have no meaning inside.
func (l *lexer) headerName() (name string, pos token.Pos, ok bool) {
	l.skipBlanks()
	line, _, _ := strings.Cut(l.text[l.at:l.splice], "\n")
	closer := byteAt(line, 0)
	if closer == '<' {
		closer = '>'
	} else if closer != '"' {
		return "", 0, false
	}
	n := strings.IndexByte(line[1:], closer)
	if n < 0 {
		return "", 0, false
	}
	pos = l.pos()
	l.at += n + 2
	return line[:n+2], pos, true
}

// atEnd reports whether only white space and comments remain. It works on a copy of the lexer.
func (l lexer) atEnd() bool {
	l.inDirective = false
	kind, _, _ := l.advance()
	return kind == token.EOF
}

// replaceTrigraphs does the first phase of translation, for the dialects that have it.
func replaceTrigraphs(text string) string {
	if !strings.Contains(text, "??") {
		return text
	}
	return strings.NewReplacer("??=", "#", "??(", "[", "??/", `\`, "??)", "]", "??'", "^", "??<", "{", "??!", "|", "??>", "}", "??-", "~").Replace(text)
}
