package scan

import "fmt"

// A Position is a place in a text. Lines and columns count from 1, and a
// column is one character.
type Position struct {
	Line, Column int
}

// Start returns the position at which a file begins.
func Start() Position { return Position{1, 1} }

// After returns the position that follows text, which begins at p. A line ends
// in LF, CR or both.
func (p Position) After(text string) Position {
	for i, r := range text {
		switch {
		case r == '\n' && i > 0 && text[i-1] == '\r', r == byteOrderMark:
		case r == '\n', r == '\r':
			p = Position{p.Line + 1, 1}
		default:
			p.Column++
		}
	}
	return p
}

// String formats p as line:column.
func (p Position) String() string { return fmt.Sprintf("%d:%d", p.Line, p.Column) }

// An Error is a fault at a place in a text.
type Error struct {
	Position
	Message string
	Cause   error // the fault in the assembled binary, if it was found there
}

// Error returns "line:column: message", ready to follow a file name and a colon.
func (e *Error) Error() string { return fmt.Sprintf("%v: %s", e.Position, e.Message) }

// Unwrap returns e.Cause.
func (e *Error) Unwrap() error { return e.Cause }
