package scan

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// A Format is the representation of a number or of a vector's lane.
type Format struct {
	Bits  int
	Float bool
}

// FormatOf returns the format of a number type.
func FormatOf(t module.ValType) Format {
	f := Format{Bits: 32, Float: t == module.F32 || t == module.F64}
	if t == module.I64 || t == module.F64 {
		f.Bits = 64
	}
	return f
}

// Mask returns a value with all of the format's bits set.
func (f Format) Mask() uint64 { return math.MaxUint64 >> (64 - f.Bits) }

// SignBit returns the format's highest bit.
func (f Format) SignBit() uint64 { return 1 << (f.Bits - 1) }

// CanonicalNaN returns the positive NaN of a float format whose payload has only its highest bit set.
func (f Format) CanonicalNaN() uint64 { return f.infinity() | f.infinity()>>1 }

func (f Format) infinity() uint64 {
	if f.Bits == 32 {
		return 0x7f80_0000
	}
	return 0x7ff0_0000_0000_0000
}

// String returns the name of the format's type.
func (f Format) String() string {
	if f.Float {
		return "f" + strconv.Itoa(f.Bits)
	}
	return "i" + strconv.Itoa(f.Bits)
}

// AtNumber reports whether what comes next starts as an unsigned number does.
func (s *Scanner) AtNumber() bool { return s.Token.Kind == Atom && isDigit(s.Token.Text[0], 10) }

// Number reads a constant, and returns its bits zero-extended. An integer may
// be written signed or unsigned.
func (s *Scanner) Number(f Format) uint64 {
	if f.Float {
		return s.literal(f, "", parseFloat)
	}
	return s.literal(f, "", parseInteger)
}

// Unsigned reads a number without a sign that fits in the given number of bits.
func (s *Scanner) Unsigned(bits int) uint64 { return s.literal(Format{Bits: bits}, "", parseUnsigned) }

// Attribute reads a 32-bit number joined to a prefix such as "offset=", if that comes next.
func (s *Scanner) Attribute(prefix string) (value uint64, found bool) {
	if s.Token.Kind != Atom || !strings.HasPrefix(s.Token.Text, prefix) {
		return 0, false
	}
	return s.literal(Format{Bits: 32}, prefix, parseUnsigned), true
}

func (s *Scanner) literal(f Format, prefix string, parse func(string, Format) (uint64, error)) uint64 {
	t := s.Token
	if t.Kind != Atom {
		s.Unexpected("a number")
		return 0
	}
	value, err := parse(t.Text[len(prefix):], f)
	switch {
	case err == nil:
		s.Next()
		return value
	case errors.Is(err, strconv.ErrRange):
		s.Fail(t.Offset, "%v constant out of range: %.40s", f, t.Text)
	default:
		s.Fail(t.Offset, "unexpected token or unknown operator %.40s, expected an %v number", t.Text, f)
	}
	return 0
}

func isDigit(c byte, base int) bool {
	return '0' <= c && c <= '9' || base == 16 && ('a' <= c && c <= 'f' || 'A' <= c && c <= 'F')
}

// plainDigits removes the underscores from a run of digits. Each must stand between two digits.
func plainDigits(text string, base int) (string, bool) {
	for i := range len(text) {
		separates := text[i] == '_' && i > 0 && i < len(text)-1 && text[i-1] != '_'
		if !separates && !isDigit(text[i], base) {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), text != ""
}

func parseDigits(text string, base int) (uint64, error) {
	digits, ok := plainDigits(text, base)
	if !ok {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseUint(digits, base, 64)
}

func cutSign(text string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(text, "-"); negative {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func cutBase(text string) (rest string, base int) {
	if rest, isHex := strings.CutPrefix(text, "0x"); isHex {
		return rest, 16
	}
	return text, 10
}

func parseUnsigned(text string, f Format) (uint64, error) {
	value, err := parseDigits(cutBase(text))
	if err == nil && value > f.Mask() {
		return 0, strconv.ErrRange
	}
	return value, err
}

func parseInteger(text string, f Format) (uint64, error) {
	digits, negative := cutSign(text)
	value, err := parseUnsigned(digits, f)
	switch {
	case err != nil:
		return 0, err
	case negative && value > f.SignBit(), text[0] == '+' && value >= f.SignBit():
		return 0, strconv.ErrRange
	case negative:
		return -value & f.Mask(), nil
	}
	return value, nil
}
