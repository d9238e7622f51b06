package parse

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// splitLiteral returns the encoding prefix of a string or character literal, and what is between its quotes.
func (p *parser) splitLiteral(t token.Token) (prefix, body string) {
	text := p.names.Text(t.Name)
	quote := strings.IndexAny(text, `"'`)
	return text[:quote], text[quote+1 : max(len(text)-1, quote+1)]
}

func (p *parser) unitType(prefix string) *types.Type {
	switch prefix {
	case "L":
		return p.u.WChar
	case "u":
		return p.u.UShort
	case "U":
		return p.u.UInt
	}
	return p.u.Char
}

// stringBytes parses adjacent string literals. It returns their element type and
// their image without the terminator, which is valid until the next literal is parsed.
func (p *parser) stringBytes() (elem *types.Type, image []byte) {
	pieces := append(make([]token.Token, 0, 4), p.expect(token.StringLit))
	for p.at(token.StringLit) {
		pieces = append(pieces, p.next())
	}
	encoding := ""
	for _, t := range pieces {
		if prefix, _ := p.splitLiteral(t); encoding == "" {
			encoding = prefix
		} else if prefix != "" && prefix != encoding {
			p.errorf(t.Pos, "concatenation of string literals with conflicting encoding prefixes")
		}
	}
	elem, p.text = p.unitType(encoding), p.text[:0]
	for _, t := range pieces {
		p.decodeLiteral(t, int(elem.Size()))
	}
	return elem, p.text
}

// plainString parses a string that is for the compiler rather than the program.
func (p *parser) plainString() string {
	pos := p.tok.Pos
	elem, image := p.stringBytes()
	if elem != p.u.Char {
		p.errorf(pos, "a wide string is invalid in this context")
	}
	return string(image)
}

type stringKey struct {
	elem  *types.Type
	image string
}

// stringObject returns the array that holds image and a terminator. Equal strings share one.
func (p *parser) stringObject(pos token.Pos, elem *types.Type, image []byte) *ast.Object {
	if o := p.strings[stringKey{elem, string(image)}]; o != nil {
		return o
	}
	data := &ast.Data{Size: int64(len(image)) + elem.Size()}
	data.Bytes = make([]byte, data.Size)
	copy(data.Bytes, image)
	o := p.literalObject(pos, types.ArrayOf(elem, data.Size/elem.Size()), data)
	p.strings[stringKey{elem, string(image)}] = o
	return o
}

func (p *parser) literalObject(pos token.Pos, t *types.Type, data *ast.Data) *ast.Object {
	o := p.newPrivate(token.Token{Pos: pos}, t)
	o.Flags, o.Data = o.Flags|ast.Literal|ast.ReadOnly, data
	return o
}

func (p *parser) character(t token.Token) *ast.Expr {
	prefix, _ := p.splitLiteral(t)
	elem := p.unitType(prefix)
	width := int(elem.Size())
	p.text = p.text[:0]
	p.decodeLiteral(t, width)
	switch {
	case len(p.text) == 0:
		return p.bad(t.Pos, "empty character constant")
	case len(p.text) > width && prefix != "":
		p.warnf(t.Pos, "", "character constant too long for its type")
	case len(p.text) > width:
		p.warnf(t.Pos, "multichar", "multi-character character constant")
		var n uint64
		for _, c := range p.text {
			n = n<<8 | uint64(c)
		}
		return p.integer(t.Pos, p.u.Int, n)
	}
	var last [8]byte
	copy(last[:], p.text[len(p.text)-width:])
	n := binary.LittleEndian.Uint64(last[:])
	switch prefix {
	case "":
		return p.integer(t.Pos, p.u.Int, wrap(elem, n))
	case "u8":
		elem = p.u.UChar
	}
	return p.integer(t.Pos, elem, n)
}

// decodeLiteral appends the characters of t to p.text, in code units of a width.
func (p *parser) decodeLiteral(t token.Token, width int) {
	for _, body := p.splitLiteral(t); body != ""; {
		switch {
		case body[0] == '\\' && len(body) > 1:
			body = p.decodeEscape(t.Pos, body[1:], width)
		case width == 1:
			p.text, body = append(p.text, body[0]), body[1:]
		default:
			r, size := utf8.DecodeRuneInString(body)
			if r == utf8.RuneError && size == 1 {
				p.errorf(t.Pos, "invalid UTF-8 in a wide literal")
			}
			p.appendRune(r, width)
			body = body[size:]
		}
	}
}

func (p *parser) appendUnit(unit uint64, width int) {
	p.text = binary.LittleEndian.AppendUint64(p.text, unit)[:len(p.text)+width]
}

func (p *parser) appendRune(r rune, width int) {
	switch {
	case width == 1:
		p.text = utf8.AppendRune(p.text, r)
	case width == 2 && utf16.RuneLen(r) == 2:
		first, second := utf16.EncodeRune(r)
		p.appendUnit(uint64(first)|uint64(second)<<16, 4)
	default:
		p.appendUnit(uint64(r), width)
	}
}

// decodeEscape appends the escape sequence that follows a backslash in text, and returns the rest.
func (p *parser) decodeEscape(pos token.Pos, text string, width int) string {
	const letters, meanings = `abefnrtvE\'"?`, "\a\b\x1b\f\n\r\t\v\x1b\\'\"?"
	switch c := text[0]; {
	case c >= '0' && c <= '7':
		return p.numericEscape(pos, text, skipDigits(text[:min(len(text), 3)], 0, 8), 8, width)
	case c == 'x':
		return p.numericEscape(pos, text[1:], skipDigits(text[1:], 0, 16), 16, width)
	case c == 'u':
		return p.universalName(pos, text[1:], 4, width)
	case c == 'U':
		return p.universalName(pos, text[1:], 8, width)
	case strings.IndexByte(letters, c) >= 0:
		p.appendUnit(uint64(meanings[strings.IndexByte(letters, c)]), width)
		return text[1:]
	}
	p.warnf(pos, "", "unknown escape sequence: '\\%c'", text[0])
	return text
}

// digitsValue returns the value of digits modulo 2^32, and whether that is all of it.
func digitsValue(digits string, base uint64) (n uint64, exact bool) {
	exact = true
	for i := range len(digits) {
		n = n*base + digitValue(digits[i])
		n, exact = uint64(uint32(n)), exact && n>>32 == 0
	}
	return n, exact
}

func (p *parser) numericEscape(pos token.Pos, text string, digits int, base uint64, width int) string {
	n, exact := digitsValue(text[:digits], base)
	if digits == 0 {
		p.errorf(pos, "'\\x' used with no following hex digits")
	} else if !exact || n>>(8*width) != 0 {
		p.warnf(pos, "", "escape sequence out of range")
	}
	p.appendUnit(n, width)
	return text[digits:]
}

func (p *parser) universalName(pos token.Pos, text string, digits, width int) string {
	found := skipDigits(text[:min(len(text), digits)], 0, 16)
	n, _ := digitsValue(text[:found], 16)
	if found < digits || !utf8.ValidRune(rune(n)) {
		p.errorf(pos, "incomplete or invalid universal character name")
	}
	p.appendRune(rune(n), width)
	return text[found:]
}
