package preprocess

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/honejit/hone/internal/front/c/token"
)

// Kinds that only pass from the scanner to the lexer.
const (
	comment     = token.NumKinds + iota
	openComment // a comment that the text ends in
	escapedName // an identifier with universal character names
	digraph
)

// A scanner finds the ends of tokens in text without line splices.
type scanner struct {
	inName         [256]bool
	unicodeStrings bool // u"", U"", u8"", u'' and U''
	c23            bool // u8'' and digit separators
}

func newScanner(cfg *Config) *scanner {
	d := cfg.Dialect
	s := &scanner{unicodeStrings: d.Year >= 2011 || d.GNU && d.Year >= 1999, c23: d.Year >= 2023}
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" {
		s.inName[c] = true
	}
	s.inName['$'] = !cfg.Assembler
	return s
}

// punctuators gives for each character the token that it is alone, before "=", and doubled.
var punctuators = [256]struct{ alone, assign, doubled token.Kind }{
	'(': {alone: token.LParen}, ')': {alone: token.RParen},
	'[': {alone: token.LBracket}, ']': {alone: token.RBracket},
	'{': {alone: token.LBrace}, '}': {alone: token.RBrace},
	',': {alone: token.Comma}, ';': {alone: token.Semicolon},
	'~': {alone: token.Tilde}, '?': {alone: token.Question},
	':': {alone: token.Colon}, '.': {alone: token.Dot},
	'#': {alone: token.Hash, doubled: token.HashHash},
	'=': {alone: token.Assign, assign: token.Eq},
	'!': {alone: token.Not, assign: token.NotEq},
	'*': {alone: token.Star, assign: token.MulAssign},
	'/': {alone: token.Slash, assign: token.DivAssign},
	'%': {alone: token.Percent, assign: token.RemAssign},
	'^': {alone: token.Caret, assign: token.XorAssign},
	'+': {token.Plus, token.AddAssign, token.Inc},
	'-': {token.Minus, token.SubAssign, token.Dec},
	'&': {token.Amp, token.AndAssign, token.AndAnd},
	'|': {token.Pipe, token.OrAssign, token.OrOr},
	'<': {token.Less, token.LessEq, token.Shl},
	'>': {token.Greater, token.GreaterEq, token.Shr},
}

var digraphs = map[string]token.Kind{
	"<:": token.LBracket, ":>": token.RBracket, "<%": token.LBrace, "%>": token.RBrace,
	"%:": token.Hash, "%:%:": token.HashHash,
}

// byteAt returns text[i], or zero past the end.
func byteAt(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

func isDigit(c byte) bool { return c-'0' < 10 }

// scan returns the kind and length of the token or comment that text starts with.
func (s *scanner) scan(text string) (token.Kind, int) {
	c := text[0]
	switch {
	case isDigit(c) || c == '.' && isDigit(byteAt(text, 1)):
		return token.Number, s.number(text)
	case punctuators[c].alone != 0:
		return scanPunctuator(text)
	case c == '"' || c == '\'':
		return scanQuoted(text, 0)
	}
	return s.name(text)
}

func (s *scanner) name(text string) (token.Kind, int) {
	kind, n := token.Ident, 0
	for {
		for n < len(text) && s.inName[text[n]] {
			n++
		}
		c := byteAt(text, n)
		if (c == '"' || c == '\'') && s.isPrefix(text[:n], c) {
			return scanQuoted(text, n)
		}
		if c != '\\' && c < utf8.RuneSelf {
			break
		}
		r, size := extendedChar(text[n:])
		if !inExtendedName(r) {
			break
		}
		if c == '\\' {
			kind = escapedName
		}
		n += size
	}
	if n == 0 {
		_, n = utf8.DecodeRuneInString(text)
		return token.Other, n
	}
	return kind, n
}

// isPrefix reports whether word gives the encoding of a literal that starts with quote.
func (s *scanner) isPrefix(word string, quote byte) bool {
	switch word {
	case "u", "U":
		return s.unicodeStrings
	case "u8":
		return s.unicodeStrings && quote == '"' || s.c23
	}
	return word == "L"
}

// extendedChar decodes the UTF-8 sequence or universal character name that text starts with.
func extendedChar(text string) (r rune, size int) {
	if text[0] != '\\' {
		return utf8.DecodeRuneInString(text)
	}
	if byteAt(text, 1)|0x20 == 'u' {
		if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
			return r, len(text) - len(rest)
		}
	}
	return utf8.RuneError, 0
}

// inExtendedName reports whether an identifier may hold r, which is beyond ASCII.
func inExtendedName(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return r >= utf8.RuneSelf && (unicode.IsLetter(r) || r == '·')
	}
	const generalPunctuation, lastBMP = 0x2000, 0xffff
	return r != utf8.RuneError && (r < generalPunctuation || r > lastBMP || unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Pc))
}

// unescapeName writes the universal character names of an identifier as UTF-8.
func unescapeName(text string) string {
	var name []rune
	for text != "" {
		r, size := extendedChar(text)
		name, text = append(name, r), text[size:]
	}
	return string(name)
}

func (s *scanner) number(text string) int {
	n := 1
	for ; n < len(text); n++ {
		switch c, before := text[n], text[n-1]|0x20; {
		case s.inName[c] || c == '.':
		case (c == '+' || c == '-') && (before == 'e' || before == 'p'):
		case c == '\'' && s.c23 && s.inName[byteAt(text, n+1)]:
		case c == '\\' || c >= utf8.RuneSelf:
			r, size := extendedChar(text[n:])
			if !inExtendedName(r) {
				return n
			}
			n += size - 1
		default:
			return n
		}
	}
	return n
}

// scanQuoted scans a literal whose quote is at open. One that its line does not close is Other.
func scanQuoted(text string, open int) (token.Kind, int) {
	quote, n := text[open], open+1
	for ; n < len(text) && text[n] != '\n'; n++ {
		switch c := text[n]; {
		case c == '\\' && byteAt(text, n+1) != '\n':
			n++
		case c == quote && quote == '"':
			return token.StringLit, n + 1
		case c == quote:
			return token.CharLit, n + 1
		}
	}
	return token.Other, min(n, len(text))
}

func scanPunctuator(text string) (token.Kind, int) {
	c, next := text[0], byteAt(text, 1)
	forms := &punctuators[c]
	if next == '=' && forms.assign != 0 {
		return forms.assign, 2
	}
	switch uint16(c)<<8 | uint16(next) {
	case '-'<<8 | '>':
		return token.Arrow, 2
	case '/'<<8 | '*':
		return scanBlockComment(text)
	case '/'<<8 | '/':
		line, _, _ := strings.Cut(text, "\n")
		return comment, len(line)
	case '<'<<8 | ':', ':'<<8 | '>', '<'<<8 | '%', '%'<<8 | '>', '%'<<8 | ':':
		if strings.HasPrefix(text, "%:%:") {
			return digraph, 4
		}
		return digraph, 2
	}
	if next == c {
		switch third := byteAt(text, 2); {
		case c == '.' && third == '.':
			return token.Ellipsis, 3
		case c == '<' && third == '=':
			return token.ShlAssign, 3
		case c == '>' && third == '=':
			return token.ShrAssign, 3
		case forms.doubled != 0:
			return forms.doubled, 2
		}
	}
	return forms.alone, 1
}

// scanBlockComment looks for slashes, which are rarer in comments than stars.
func scanBlockComment(text string) (token.Kind, int) {
	for n := len("/**"); n < len(text); {
		slash := strings.IndexByte(text[n:], '/')
		if slash < 0 {
			break
		}
		if n += slash + 1; text[n-2] == '*' {
			return comment, n
		}
	}
	return openComment, len(text)
}
