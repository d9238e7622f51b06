// Package scan reads the tokens and literals of WebAssembly's text format, for
// the parsers of modules and of scripts.
package scan

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// A Scanner walks a text with one token of lookahead. Its first error sticks:
// from then on the token is EOF and every read gives zero, so a parser's loops
// end by themselves and it need check only once.
type Scanner struct {
	Token Token // the next to be consumed

	source string
	origin Position
	pos    int // past Token
	err    *Error
}

// New returns a Scanner at the first token of source, which begins at origin in its file.
func New(source string, origin Position) Scanner {
	s := Scanner{source: source, origin: origin}
	s.pos = len(source) - len(strings.TrimPrefix(source, string(byteOrderMark)))
	if !utf8.ValidString(source) {
		s.Fail(firstInvalidByte(source), "malformed UTF-8 encoding")
	}
	s.Next()
	return s
}

func firstInvalidByte(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)) {
			return i
		}
	}
	return len(text)
}

// Failed reports whether there has been an error.
func (s *Scanner) Failed() bool { return s.err != nil }

// Err returns the first error, an *Error, or nil.
func (s *Scanner) Err() error {
	if s.err == nil {
		return nil
	}
	return s.err
}

// Fail records an error at an offset in the source, unless there is one already.
func (s *Scanner) Fail(offset int, format string, args ...any) {
	if s.err == nil {
		s.err = &Error{Position: s.origin.After(s.source[:offset]), Message: fmt.Sprintf(format, args...)}
	}
	s.pos = len(s.source)
	s.Token = Token{Kind: EOF, Offset: s.pos}
}

// Unexpected fails at the current token, saying what should have stood there.
func (s *Scanner) Unexpected(want string) {
	switch t := s.Token; t.Kind {
	case EOF:
		s.Fail(t.Offset, "unexpected end of input, expected %s", want)
	case Open:
		s.Fail(t.Offset, "unexpected token (%.40s, expected %s", t.Text, want)
	default:
		s.Fail(t.Offset, "unexpected token %.40s, expected %s", t.Text, want)
	}
}

// More reports whether the current list has another item.
func (s *Scanner) More() bool { return s.Token.Kind != Close && s.Token.Kind != EOF }

// At reports whether a list that starts with keyword comes next.
func (s *Scanner) At(keyword string) bool { return s.Token.Kind == Open && s.Token.Text == keyword }

// Enter consumes "(keyword" if it comes next.
func (s *Scanner) Enter(keyword string) bool { return s.accept(Open, keyword) }

// Keyword consumes a keyword if it comes next.
func (s *Scanner) Keyword(keyword string) bool { return s.accept(Atom, keyword) }

func (s *Scanner) accept(kind Kind, text string) bool {
	if s.Token.Kind != kind || s.Token.Text != text {
		return false
	}
	s.Next()
	return true
}

// Leave consumes the ")" that must come next.
func (s *Scanner) Leave() {
	if !s.accept(Close, ")") {
		s.Unexpected(")")
	}
}

// SkipRest consumes the rest of the list that began at offset start, and
// returns the offset just past its ")".
func (s *Scanner) SkipRest(start int) int {
	for depth := 1; ; {
		switch t := s.Next(); t.Kind {
		case Open:
			depth++
		case Close:
			if depth--; depth == 0 {
				return t.Offset + 1
			}
		case EOF:
			s.Fail(start, "unclosed parenthesis")
			return t.Offset
		}
	}
}

// OptionalID consumes an identifier if one comes next. Otherwise the result's Text is "".
func (s *Scanner) OptionalID() Token {
	if s.Token.Kind != ID {
		return Token{}
	}
	return s.Next()
}

// HeapType reads what follows ref.null, and returns the type of the reference.
func (s *Scanner) HeapType() module.ValType {
	switch {
	case s.Keyword("func"):
		return module.FuncRef
	case s.Keyword("extern"):
		return module.ExternRef
	}
	s.Unexpected("func or extern")
	return module.Void
}
