// Package token defines the tokens of C, their interned spellings and their
// places in the source.
package token

// Token is one token. It holds no pointer.
type Token struct {
	Kind  Kind
	Flags Flags
	// Name is the spelling of an identifier, a keyword or a literal (with its
	// prefix, quotes and escapes, without line splices). It is zero for
	// punctuators, except digraphs.
	Name Name
	Pos  Pos
}

// Flags holds what only the preprocessor needs to know of a token.
type Flags uint8

// The flags of a token.
const (
	SpaceBefore Flags = 1 << iota // white space precedes it
	LineStart                     // it is the first of its line
	NoExpand                      // it names a macro but is never expanded
	PasteLeft                     // in a macro's body, ## follows it
	Stringify                     // in a macro's body, # precedes it
)

// Stream is preprocessed source.
//
// Keywords have their own kinds. Adjacent string literals are not yet joined,
// and literals are not yet decoded or checked. The pragmas that can change the
// program (pack, weak, redefine_extname, scalar_storage_order, STDC and
// GCC visibility) may come between any two tokens, as Pragma, the unexpanded
// words after "#pragma", and PragmaEnd. Other pragmas never arrive.
type Stream interface {
	// Next returns the next token. At the end, and after a fatal error,
	// it returns EOF for ever.
	Next() Token
}
