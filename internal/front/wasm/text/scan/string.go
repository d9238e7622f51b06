package scan

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// Strings reads any number of strings, and returns their bytes joined.
func (s *Scanner) Strings() []byte {
	var joined []byte
	for s.Token.Kind == String {
		joined = s.appendString(joined, s.Token)
		s.Next()
	}
	return joined
}

// Name reads a string that must be UTF-8.
func (s *Scanner) Name() string {
	if s.Token.Kind != String {
		s.Unexpected("a string")
		return ""
	}
	name := s.nameIn(s.Token)
	s.Next()
	return name
}

func (s *Scanner) nameIn(t Token) string {
	name := s.appendString(nil, t)
	if !utf8.Valid(name) {
		s.Fail(t.Offset, "malformed UTF-8 encoding")
	}
	return string(name)
}

// appendString appends the bytes of t, a string, to out.
func (s *Scanner) appendString(out []byte, t Token) []byte {
	for i, end := 1, len(t.Text)-1; i < end; i++ {
		switch c := t.Text[i]; {
		case c < ' ' || c == 0x7f:
			s.Fail(t.Offset+i, "illegal control character in a string")
			return nil
		case c != '\\':
			out = append(out, c)
		default:
			var length int
			if out, length = appendEscape(out, t.Text[i+1:end]); length == 0 {
				s.Fail(t.Offset+i, "illegal escape")
				return nil
			}
			i += length
		}
	}
	return out
}

// appendEscape decodes the start of text, which follows a backslash and is not
// empty. It returns how many bytes it used, or 0 if they are no escape.
func appendEscape(out []byte, text string) ([]byte, int) {
	if i := strings.IndexByte(`tnr"'\`, text[0]); i >= 0 {
		return append(out, "\t\n\r\"'\\"[i]), 1
	}
	if rest, ok := strings.CutPrefix(text, "u{"); ok {
		digits, _, closed := strings.Cut(rest, "}")
		code, err := parseDigits(digits, 16)
		if !closed || err != nil || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
			return nil, 0
		}
		return utf8.AppendRune(out, rune(code)), len("u{}") + len(digits)
	}
	out, err := hex.AppendDecode(out, []byte(text[:min(2, len(text))]))
	if err != nil {
		return nil, 0
	}
	return out, 2
}
