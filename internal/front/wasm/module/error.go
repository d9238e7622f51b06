package module

import "fmt"

// An ErrorKind says why a module is refused.
type ErrorKind uint8

// The kinds of Error.
const (
	Malformed ErrorKind = iota // it breaks the grammar
	Invalid                    // it breaks a rule of validation
	TooLarge                   // it passes a limit of this implementation
)

// String returns the words for k in messages.
func (k ErrorKind) String() string {
	return [...]string{"malformed module", "invalid module", "module too large"}[k]
}

// An Error is a fault in a module, with its place in the binary.
type Error struct {
	Kind    ErrorKind
	Offset  int
	Func    string // the index and name of the function at fault, or ""
	Message string
}

// Errorf returns an Error with a formatted message.
func Errorf(kind ErrorKind, offset int, format string, args ...any) *Error {
	return &Error{Kind: kind, Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Error returns the kind, the place and the message.
func (e *Error) Error() string {
	if e.Func != "" {
		return fmt.Sprintf("%v: function %s at offset %#x: %s", e.Kind, e.Func, e.Offset, e.Message)
	}
	return fmt.Sprintf("%v: at offset %#x: %s", e.Kind, e.Offset, e.Message)
}
