package scan

import "strings"

const byteOrderMark = '\ufeff'

// A Kind is a class of tokens.
type Kind uint8

// The kinds of token.
const (
	EOF    Kind = iota
	Open        // "(" and the keyword after it, which is the Text
	Close       // ")"
	Atom        // a keyword or a number
	ID          // $name
	String      // with its quotes and escapes
)

// A Token is a word of the text format.
type Token struct {
	Kind   Kind
	Text   string
	Offset int // in bytes, from the start of the source
}

// Next moves on to the next token, and returns the one that was current.
func (s *Scanner) Next() Token {
	previous := s.Token
	s.skipSpace()
	start := s.pos
	kind, text := s.lex()
	if !s.Failed() {
		s.Token = Token{kind, text, start}
	}
	return previous
}

func (s *Scanner) lex() (Kind, string) {
	if s.pos == len(s.source) {
		return EOF, ""
	}
	start := s.pos
	switch s.source[start] {
	case ')':
		s.pos++
		return Close, ")"
	case '(':
		s.pos++
		s.skipSpace()
		return Open, s.word()
	case '"':
		return String, s.quoted().Text
	}
	if strings.HasPrefix(s.source[start:], `$"`) {
		return ID, s.quotedID()
	}
	word := s.word()
	if len(word) > 1 && word[0] == '$' {
		return ID, word
	}
	return Atom, word
}

func (s *Scanner) quoted() Token {
	start := s.pos
	s.skipString()
	s.expectSeparator(start)
	if s.Failed() {
		return Token{String, `""`, start} // a String is always closed
	}
	return Token{String, s.source[start:s.pos], start}
}

// quotedID reads $"name" as $name. The form is from WebAssembly 3.0, but
// disassemblers write it for any module with such names as C++'s.
func (s *Scanner) quotedID() string {
	s.pos++
	t := s.quoted()
	name := s.nameIn(t)
	if name == "" {
		s.Fail(t.Offset, "empty identifier")
	}
	return "$" + name
}

// word reads a run of identifier characters, which may be empty.
func (s *Scanner) word() string {
	start := s.pos
	for s.pos < len(s.source) && isIDChar(s.source[s.pos]) {
		s.pos++
	}
	s.expectSeparator(start)
	return s.source[start:s.pos]
}

func isIDChar(c byte) bool {
	switch c {
	case '"', '(', ')', ',', ';', '[', ']', '{', '}':
		return false
	}
	return ' ' < c && c < 0x7f
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// expectSeparator checks that the token that began at start ends here.
func (s *Scanner) expectSeparator(start int) {
	rest := s.source[s.pos:]
	if rest == "" || isSpace(rest[0]) || rest[0] == '(' || rest[0] == ')' || strings.HasPrefix(rest, ";;") {
		return
	}
	if s.pos == start {
		s.Fail(start, "unexpected character %.1q", rest)
	} else {
		s.Fail(start, "unknown operator: %.40s runs into %.1q", s.source[start:s.pos], rest)
	}
}

func (s *Scanner) skipString() {
	start := s.pos
	for i := start + 1; i < len(s.source) && s.source[i] != '\n' && s.source[i] != '\r'; i++ {
		switch s.source[i] {
		case '\\':
			i++
		case '"':
			s.pos = i + 1
			return
		}
	}
	s.Fail(start, "unclosed string")
}

// skipSpace passes white space and comments.
func (s *Scanner) skipSpace() {
	for s.pos < len(s.source) {
		switch rest := s.source[s.pos:]; {
		case isSpace(rest[0]):
			s.pos++
		case strings.HasPrefix(rest, ";;"):
			length := strings.IndexAny(rest, "\r\n")
			if length < 0 {
				length = len(rest)
			}
			s.pos += length
		case strings.HasPrefix(rest, "(;"):
			s.skipBlockComment()
		default:
			return
		}
	}
}

func (s *Scanner) skipBlockComment() {
	depth := 0
	for i := s.pos; i+2 <= len(s.source); i++ {
		switch s.source[i : i+2] {
		case "(;":
			depth++
			i++
		case ";)":
			if depth--; depth == 0 {
				s.pos = i + 2
				return
			}
			i++
		}
	}
	s.Fail(s.pos, "unclosed comment")
}
