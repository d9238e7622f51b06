package preprocess

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/token"
)

// A value is an intmax_t or a uintmax_t.
type value struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

// An evaluator computes the expression of an #if.
type evaluator struct {
	p      *Preprocessor
	tok    token.Token
	depth  int
	unused int // the number of enclosing operands whose value does not matter
	failed bool
}

var precedence = [token.NumKinds]int{
	token.Comma: 1, token.Question: 2, token.OrOr: 3, token.AndAnd: 4, token.Pipe: 5, token.Caret: 6, token.Amp: 7,
	token.Eq: 8, token.NotEq: 8, token.Less: 9, token.Greater: 9, token.LessEq: 9, token.GreaterEq: 9,
	token.Shl: 10, token.Shr: 10, token.Plus: 11, token.Minus: 11, token.Star: 12, token.Slash: 12, token.Percent: 12,
}

// unaryPrecedence binds tighter than every binary operator.
const unaryPrecedence = 13

// evaluate returns the value of all that can be read, or zero after an error.
func (p *Preprocessor) evaluate() uint64 {
	e := evaluator{p: p}
	e.advance()
	v := e.expression(1)
	if e.tok.Kind != token.EOF {
		e.fail(e.tok, "missing binary operator before token %s", p.describe(e.tok))
	}
	if e.failed {
		return 0
	}
	return v.bits
}

func (e *evaluator) advance() {
	if !e.failed {
		e.tok = e.p.expanded()
	}
}

// fail reports the first error, and ends the expression.
func (e *evaluator) fail(at token.Token, format string, args ...any) value {
	if !e.failed {
		e.p.errorf(cmp.Or(at.Pos, e.p.file.pos()), format, args...)
	}
	e.failed, e.tok = true, token.Token{}
	return value{}
}

func (e *evaluator) expect(kind token.Kind) {
	if e.tok.Kind != kind {
		e.fail(e.tok, "expected '%s' in preprocessor expression, found %s", kind, e.p.describe(e.tok))
	}
	e.advance()
}

// expression parses operators of precedence lowest and above.
func (e *evaluator) expression(lowest int) value {
	if e.depth >= MaxNesting {
		return e.fail(e.tok, "preprocessor expression is nested more than %d deep", MaxNesting)
	}
	e.depth++
	left := e.unary()
	for precedence[e.tok.Kind] >= lowest {
		op := e.tok
		e.advance()
		left = e.binary(op, left)
	}
	e.depth--
	return left
}

// operand parses an expression whose value matters only if used is set.
func (e *evaluator) operand(lowest int, used bool) value {
	if !used {
		e.unused++
		defer func() { e.unused-- }()
	}
	return e.expression(lowest)
}

// binary parses what follows op, and applies op.
func (e *evaluator) binary(op token.Token, left value) value {
	holds, tighter := left.bits != 0, precedence[op.Kind]+1
	switch op.Kind {
	case token.AndAnd:
		return truth(e.operand(tighter, holds).bits != 0 && holds)
	case token.OrOr:
		return truth(e.operand(tighter, !holds).bits != 0 || holds)
	case token.Question:
		then := e.operand(1, holds)
		e.expect(token.Colon)
		result := e.operand(tighter-1, !holds)
		if holds {
			result.bits = then.bits
		}
		return value{result.bits, result.unsigned || then.unsigned}
	}
	right := e.expression(tighter)
	switch op.Kind {
	case token.Comma:
		return right
	case token.Shl, token.Shr:
		return shift(left, right, op.Kind == token.Shl)
	case token.Slash, token.Percent:
		if right.bits == 0 && e.unused == 0 {
			return e.fail(op, "division by zero in #if")
		}
		right.bits = cmp.Or(right.bits, 1)
	}
	if left.unsigned || right.unsigned {
		return arithmetic(op.Kind, left.bits, right.bits, true)
	}
	return arithmetic(op.Kind, int64(left.bits), int64(right.bits), false)
}

func arithmetic[T int64 | uint64](op token.Kind, a, b T, unsigned bool) value {
	var result T
	switch op {
	case token.Eq, token.NotEq:
		return truth(a == b == (op == token.Eq))
	case token.Less, token.GreaterEq:
		return truth(a < b == (op == token.Less))
	case token.Greater, token.LessEq:
		return truth(a > b == (op == token.Greater))
	case token.Pipe:
		result = a | b
	case token.Caret:
		result = a ^ b
	case token.Amp:
		result = a & b
	case token.Plus:
		result = a + b
	case token.Minus:
		result = a - b
	case token.Star:
		result = a * b
	case token.Slash:
		result = a / b
	case token.Percent:
		result = a % b
	}
	return value{uint64(result), unsigned}
}

// shift goes the other way for a negative count, as gcc's preprocessor does.
func shift(v, count value, left bool) value {
	if !count.unsigned && int64(count.bits) < 0 {
		count.bits, left = -count.bits, !left
	}
	switch {
	case left:
		v.bits <<= count.bits
	case v.unsigned:
		v.bits >>= count.bits
	default:
		v.bits = uint64(int64(v.bits) >> count.bits)
	}
	return v
}

func (e *evaluator) unary() value {
	t := e.tok
	if t.Kind == token.Ident && t.Name == e.p.words.defined {
		return e.defined()
	}
	e.advance()
	switch t.Kind {
	case token.Number:
		return e.number(t)
	case token.CharLit:
		return e.character(t)
	case token.Ident:
		return truth(e.p.Names.Keyword(t.Name) == token.True)
	case token.LParen:
		v := e.expression(1)
		e.expect(token.RParen)
		return v
	case token.Plus:
		return e.expression(unaryPrecedence)
	case token.Minus:
		v := e.expression(unaryPrecedence)
		return value{-v.bits, v.unsigned}
	case token.Tilde:
		v := e.expression(unaryPrecedence)
		return value{^v.bits, v.unsigned}
	case token.Not:
		return truth(e.expression(unaryPrecedence).bits == 0)
	}
	return e.fail(t, "expected a value in preprocessor expression, found %s", e.p.describe(t))
}

func (e *evaluator) defined() value {
	name := e.p.read()
	parenthesized := name.Kind == token.LParen
	if parenthesized {
		name = e.p.read()
	}
	if name.Kind != token.Ident {
		return e.fail(name, `operator "defined" requires an identifier`)
	}
	e.advance()
	if parenthesized {
		e.expect(token.RParen)
	}
	return truth(e.p.lookup(name.Name) != nil)
}

var integerSuffixes = []string{"", "u", "l", "ul", "lu", "ll", "ull", "llu"}

func (e *evaluator) number(t token.Token) value {
	text := strings.ToLower(strings.ReplaceAll(e.p.Names.Text(t.Name), "'", ""))
	digits := strings.TrimRight(text, "ul")
	suffix := text[len(digits):]
	n, err := strconv.ParseUint(digits, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return e.fail(t, "integer constant is too large for its type")
	case err != nil || strings.ContainsAny(digits, "_o") || !slices.Contains(integerSuffixes, suffix):
		return e.fail(t, "%s in preprocessor expression is not an integer constant", e.p.describe(t))
	}
	return value{n, n > math.MaxInt64 || strings.Contains(suffix, "u")}
}

func (e *evaluator) character(t token.Token) value {
	prefix, text, _ := strings.Cut(e.p.Names.Text(t.Name), "'")
	text = text[:len(text)-1]
	if text == "" {
		return e.fail(t, "empty character constant")
	}
	var last, packed uint32
	count := 0
	for ; text != ""; count++ {
		last, text = decodeChar(text, prefix != "")
		packed = packed<<8 | last&0xff
	}
	switch {
	case prefix == "L" && abi.CModelOf(e.p.cfg.Arch).WCharSigned:
		return value{bits: uint64(int32(last))}
	case prefix != "":
		return value{uint64(last), true}
	case count > 1:
		return value{bits: uint64(int32(packed))}
	case e.p.lookup(e.p.Names.Intern("__CHAR_UNSIGNED__")) == nil:
		return value{bits: uint64(int8(last))}
	}
	return value{uint64(packed), true}
}

// decodeChar returns the first character of a literal's inside, and the rest.
func decodeChar(text string, wide bool) (uint32, string) {
	if text[0] != '\\' || len(text) == 1 {
		if r, size := utf8.DecodeRuneInString(text); wide {
			return uint32(r), text[size:]
		}
		return uint32(text[0]), text[1:]
	}
	digits, base, limit := text[1:], uint64(8), 3
	if text[1] == 'x' {
		digits, base, limit = text[2:], 16, len(text)
	}
	var c uint32
	n := 0
	for ; n < min(limit, len(digits)); n++ {
		d, err := strconv.ParseUint(digits[n:n+1], int(base), 8)
		if err != nil {
			break
		}
		c = c*uint32(base) + uint32(d)
	}
	if n > 0 {
		return c, digits[n:]
	}
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		return uint32(r), rest
	}
	if text[1]|0x20 == 'e' {
		return '\x1b', text[2:]
	}
	return uint32(text[1]), text[2:]
}
