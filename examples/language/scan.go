package main

import (
	"fmt"
	"strings"
	"text/scanner"
)

// lexer reads tokens. After the first error it sees only the end of the text.
type lexer struct {
	source scanner.Scanner
	kind   rune
	token  string
	err    error
}

func (l *lexer) start(name, source string) {
	l.source.Init(strings.NewReader(source))
	l.source.Filename = name
	l.source.Error = func(_ *scanner.Scanner, message string) { l.fail("%s", message) }
	l.next()
}

// next moves on, and returns the token that it leaves.
func (l *lexer) next() string {
	left := l.token
	if l.err == nil {
		l.kind = l.source.Scan()
		l.token = l.source.TokenText()
	}
	if l.err != nil {
		l.kind, l.token = scanner.EOF, ""
	} else if strings.ContainsRune("<>=!", l.kind) && l.source.Peek() == '=' {
		at := l.source.Position // which Next clears
		l.token += string(l.source.Next())
		l.source.Position = at
	}
	return left
}

func (l *lexer) fail(format string, args ...any) { l.failAt(l.source.Position, format, args...) }

func (l *lexer) failAt(at scanner.Position, format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf("%v: %s", at, fmt.Sprintf(format, args...))
	}
	l.kind, l.token = scanner.EOF, ""
}

func (l *lexer) accept(token string) bool { return l.token == token && l.next() == token }

func (l *lexer) expect(token string) {
	if !l.accept(token) {
		l.fail("expected %q", token)
	}
}

// name is an identifier, and where it stands.
type name struct {
	text string
	at   scanner.Position
}

func (l *lexer) name() name {
	at := l.source.Position
	if l.kind != scanner.Ident {
		l.fail("expected a name")
	}
	return name{l.next(), at}
}

// list reads items with commas between them, in parentheses.
func (l *lexer) list(item func()) {
	l.expect("(")
	for more := l.token != ")"; more; more = l.accept(",") {
		item()
	}
	l.expect(")")
}
