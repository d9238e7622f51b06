package irtext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error is a mistake in a text. Lines and columns count from 1, columns in characters.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

type tokenKind uint8

const (
	endOfText tokenKind = iota
	endOfLine
	identifier
	number
	quoted
	punctuation
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

func (t token) String() string {
	switch t.kind {
	case endOfText:
		return "the end of the text"
	case endOfLine:
		return "the end of the line"
	}
	return fmt.Sprintf("%.40q", t.text)
}

// scanner reads tokens. A copy of it can look ahead. It reports a mistake by
// panicking with an *Error, which Parse recovers.
type scanner struct {
	source string
	token  // the next one
}

func (s *scanner) fail(at token, format string, args ...any) {
	before := s.source[:at.offset]
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	panic(&Error{1 + strings.Count(before, "\n"), column, fmt.Sprintf(format, args...)})
}

// next returns the next token, and moves past it.
func (s *scanner) next() token {
	current := s.token
	rest := strings.TrimLeft(s.source[s.offset+len(s.text):], " \t\r")
	if strings.HasPrefix(rest, ";") {
		comment, _, _ := strings.Cut(rest, "\n")
		rest = rest[len(comment):]
	}
	s.offset = len(s.source) - len(rest)
	s.kind, s.text = s.classify(rest)
	return current
}

func (s *scanner) classify(rest string) (tokenKind, string) {
	switch first, size := utf8.DecodeRuneInString(rest); {
	case rest == "":
		return endOfText, ""
	case first == '\n':
		return endOfLine, "\n"
	case first == '"':
		text, err := strconv.QuotedPrefix(rest)
		if err != nil {
			s.fail(s.token, "malformed string")
		}
		return quoted, text
	case '0' <= first && first <= '9':
		text := word(rest)
		after := rest[len(text):]
		isExponent := strings.HasSuffix(text, "e") && !strings.HasPrefix(text, "0x")
		if isExponent && (strings.HasPrefix(after, "+") || strings.HasPrefix(after, "-")) {
			text = rest[:len(text)+1+len(word(after[1:]))]
		}
		return number, text
	case startsIdentifier(first):
		return identifier, word(rest)
	case strings.HasPrefix(rest, "->"):
		return punctuation, "->"
	default:
		return punctuation, rest[:size]
	}
}

func startsIdentifier(r rune) bool { return unicode.IsLetter(r) || r == '_' || r == '$' }

// word returns the start of text, up to a character that is in no identifier or number.
func word(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return startsIdentifier(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '.'
	})
	return text[:len(text)-len(rest)]
}

func isIdentifier(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return startsIdentifier(first) && word(text) == text
}

// peek returns the token that follows the next one at some distance.
func (s *scanner) peek(distance int) token {
	ahead := *s
	for range distance {
		ahead.next()
	}
	return ahead.token
}

func (s *scanner) accept(text string) bool {
	found := s.text == text
	if found {
		s.next()
	}
	return found
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.expected(strconv.Quote(text))
	}
}

func (s *scanner) expected(what string) { s.fail(s.token, "expected %s, found %v", what, s.token) }

func (s *scanner) take(kind tokenKind, what string) token {
	if s.kind != kind {
		s.expected(what)
	}
	return s.next()
}

func (s *scanner) atLineEnd() bool { return s.kind == endOfLine || s.kind == endOfText }

func (s *scanner) skipBlankLines() {
	for s.kind == endOfLine {
		s.next()
	}
}

func (s *scanner) endLine() {
	if !s.atLineEnd() {
		s.expected("the end of the line")
	}
	s.skipBlankLines()
}

// list reads items between brackets, separated by commas.
func (s *scanner) list(opening, closing string, item func()) {
	s.expect(opening)
	for more := s.text != closing; more; more = s.accept(",") {
		item()
	}
	s.expect(closing)
}

// unsigned reads a number of at most so many bits.
func (s *scanner) unsigned(width int) uint64 {
	at := s.take(number, "a number")
	x, ok := parseInteger(at.text, width)
	if !ok {
		s.fail(at, "%v is not a whole number of at most %d bits", at, width)
	}
	return x
}

// name reads an identifier or a string.
func (s *scanner) name() string {
	if s.kind != quoted {
		return s.take(identifier, "a name").text
	}
	text, _ := strconv.Unquote(s.next().text) // classify has checked it
	return text
}

// enum is a type whose values, from zero up, each have a name.
type enum interface {
	~uint8
	fmt.Stringer
}

// find returns the value with a name, among those from first to just before end.
func find[T enum](name string, first, end T) (x T, found bool) {
	for x = first; x < end && x.String() != name; {
		x++
	}
	return x, x < end
}

// lookUp is find for a token that must be such a name.
func lookUp[T enum](s *scanner, at token, what string, first, end T) T {
	x, found := find(at.text, first, end)
	if !found {
		s.fail(at, "expected %s, found %v", what, at)
	}
	return x
}
