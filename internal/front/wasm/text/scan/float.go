package scan

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// parseFloat returns the bits of the float nearest to a literal.
func parseFloat(text string, f Format) (uint64, error) {
	text, negative := cutSign(text)
	bits, err := parseMagnitude(text, f)
	if negative {
		bits |= f.SignBit()
	}
	return bits, err
}

func parseMagnitude(text string, f Format) (uint64, error) {
	switch {
	case text == "inf":
		return f.infinity(), nil
	case text == "nan":
		return f.CanonicalNaN(), nil
	case strings.HasPrefix(text, "nan:0x"):
		payload, err := parseUnsigned(text[len("nan:"):], f)
		if err == nil && (payload == 0 || payload&(f.SignBit()|f.infinity()) != 0) {
			return 0, strconv.ErrRange
		}
		return f.infinity() | payload, err
	}
	normal, ok := normalizeFloat(text)
	if !ok {
		return 0, strconv.ErrSyntax
	}
	// ParseFloat rounds straight to the size asked for, so narrowing is exact.
	value, err := strconv.ParseFloat(normal, f.Bits)
	if f.Bits == 32 {
		return uint64(math.Float32bits(float32(value))), err
	}
	return math.Float64bits(value), err
}

// normalizeFloat checks the grammar of a finite, unsigned literal and rewrites
// it for strconv, with the point just before the first significant digit. In
// that form no number of digits can offset an exponent that strconv has capped.
func normalizeFloat(text string) (string, bool) {
	text, base := cutBase(text)
	layout, markers, exponentPerDigit := "0.%s0e%d", "eE", int64(1)
	if base == 16 {
		layout, markers, exponentPerDigit = "0x0.%s0p%d", "pP", 4
	}
	mantissa, exponentText := text, "0"
	if i := strings.IndexAny(text, markers); i >= 0 {
		mantissa, exponentText = text[:i], text[i+1:]
	}
	wholeText, fractionText, _ := strings.Cut(mantissa, ".")
	whole, wholeOK := plainDigits(wholeText, base)
	fraction, fractionOK := plainDigits(fractionText, base)
	exponent, exponentOK := parseExponent(exponentText)

	digits := strings.TrimLeft(whole+fraction, "0")
	exponent += int64(len(digits)-len(fraction)) * exponentPerDigit
	return fmt.Sprintf(layout, digits, exponent), wholeOK && exponentOK && (fractionOK || fractionText == "")
}

// parseExponent saturates far beyond the length of any text.
func parseExponent(text string) (int64, bool) {
	text, negative := cutSign(text)
	digits, ok := plainDigits(text, 10)
	exponent, _ := strconv.ParseInt(digits, 10, 48) // on overflow, the nearest value
	if negative {
		exponent = -exponent
	}
	return exponent, ok
}
