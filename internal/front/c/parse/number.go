package parse

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// digitValue returns the value of a hexadecimal digit, or 16 for any other byte.
func digitValue(c byte) uint64 {
	switch {
	case c >= '0' && c <= '9':
		return uint64(c - '0')
	case c|0x20 >= 'a' && c|0x20 <= 'f':
		return uint64(c|0x20-'a') + 10
	}
	return 16
}

// skipDigits returns the end of the digits of a base that start at text[i].
func skipDigits(text string, i int, base uint64) int {
	for i < len(text) && digitValue(text[i]) < base {
		i++
	}
	return i
}

func (p *parser) number(t token.Token) *ast.Expr {
	text := strings.ReplaceAll(p.names.Text(t.Name), "'", "")
	base, start := uint64(10), 0
	if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		base, start = 16, 2
	} else if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'b' {
		base, start = 2, 2
	}
	end := skipDigits(text, start, max(base, 10))
	if end < len(text) && base != 2 && (text[end] == '.' || text[end]|0x20 == exponentLetter(base)) {
		return p.floatLiteral(t.Pos, text, start, base)
	}
	if end == start {
		return p.bad(t.Pos, "invalid suffix \"%s\" on integer constant", text[1:])
	}
	if base == 10 && text[0] == '0' {
		base = 8
	}
	return p.integerLiteral(t.Pos, text[start:end], text[end:], base)
}

func exponentLetter(base uint64) byte {
	if base == 16 {
		return 'p'
	}
	return 'e'
}

// cutLetter removes one of letters from either end of a suffix.
func cutLetter(suffix, letters string) (rest string, found bool) {
	switch n := len(suffix); {
	case n > 0 && strings.IndexByte(letters, suffix[0]) >= 0:
		return suffix[1:], true
	case n > 0 && strings.IndexByte(letters, suffix[n-1]) >= 0:
		return suffix[:n-1], true
	}
	return suffix, false
}

func (p *parser) integerLiteral(pos token.Pos, digits, suffix string, base uint64) *ast.Expr {
	var n, lost uint64
	for i := range len(digits) {
		digit := digitValue(digits[i])
		if digit >= base {
			return p.bad(pos, "invalid digit \"%c\" in a constant of base %d", digits[i], base)
		}
		high, low := bits.Mul64(n, base)
		sum, carry := bits.Add64(low, digit, 0)
		n, lost = sum, lost|high|carry
	}
	if lost != 0 {
		p.warnf(pos, "", "integer constant is too large for its type")
	}
	length, imaginary := cutLetter(suffix, "ijIJ")
	length, unsigned := cutLetter(length, "uU")
	kind := types.Int
	switch length {
	case "":
	case "l", "L":
		kind = types.Long
	case "ll", "LL":
		kind = types.LongLong
	default:
		return p.bad(pos, "invalid suffix \"%s\" on integer constant", suffix)
	}
	for ; kind < types.Int128; kind++ {
		t := p.u.Basic(kind)
		if t.IsSigned() && !unsigned && n < 1<<(8*t.Size()-1) || !t.IsSigned() && (unsigned || base != 10) && wrap(t, n) == n {
			break
		}
	}
	return p.imaginaryIf(imaginary, p.constant(pos, p.u.Basic(kind), n, 0))
}

func (p *parser) imaginaryIf(imaginary bool, e *ast.Expr) *ast.Expr {
	if imaginary {
		return p.makeComplex(e.Pos, types.ComplexOf(e.Type), p.zero(e.Pos, e.Type), e)
	}
	return e
}

// floatSuffixes are the suffixes of floating constants, and of the builtins for each type.
var floatSuffixes = [...]string{"", "f", "l", "q", "f128", "f32", "f64", "f32x", "f64x", "w", "d"}

// floatType returns the type that a lowercase suffix gives a floating constant, or nil.
func (p *parser) floatType(suffix string) *types.Type {
	u := p.u
	for i, t := range [len(floatSuffixes)]*types.Type{
		u.Double, u.Float, u.LongDouble, u.Float128, u.Float128, u.Float32, u.Float64, u.Float32x, u.Float64x, u.LongDouble, u.Double,
	} {
		if floatSuffixes[i] == suffix {
			return t
		}
	}
	return nil
}

func (p *parser) floatLiteral(pos token.Pos, text string, start int, base uint64) *ast.Expr {
	point := skipDigits(text, start, base)
	end := point
	if text[point] == '.' {
		end = skipDigits(text, point+1, base)
	}
	significand, exponent := text[:end], ""
	if point == start && end <= point+1 {
		return p.bad(pos, "no digits in floating constant")
	}
	if end < len(text) && text[end]|0x20 == exponentLetter(base) {
		first := end + 1
		if first < len(text) && (text[first] == '+' || text[first] == '-') {
			first++
		}
		last := skipDigits(text, first, 10)
		if last == first {
			return p.bad(pos, "exponent has no digits")
		}
		exponent, end = text[end+1:last], last
	} else if base == 16 {
		return p.bad(pos, "hexadecimal floating constants require an exponent")
	}
	suffix, imaginary := cutLetter(strings.ToLower(text[end:]), "ij")
	t := p.floatType(suffix)
	if t == nil {
		return p.bad(pos, "invalid or unsupported suffix \"%s\" on floating constant", text[end:])
	}
	if isWide(t) {
		return p.imaginaryIf(imaginary, p.fromFloat(pos, t, exactFloat(significand, exponent, base)))
	}
	// The syntax is checked, and out of range the result is the infinity that C wants.
	x, _ := strconv.ParseFloat(text[:end], int(8*t.Size()))
	image := math.Float64bits(x)
	if t.Kind == types.Float {
		image = uint64(math.Float32bits(float32(x)))
	}
	return p.imaginaryIf(imaginary, p.constant(pos, t, image, 0))
}

// exactFloat returns a number so close to a well-formed constant that it rounds the same in every format.
func exactFloat(significand, exponent string, base uint64) *big.Float {
	limit := int64(20_000 + 4*len(significand)) // beyond which any format overflows or underflows
	power, _ := strconv.ParseInt(cmp.Or(exponent, "0"), 10, 64)
	power = min(max(power, -limit), limit)
	ratio, ok := new(big.Rat).SetString(significand + string(exponentLetter(base)) + strconv.FormatInt(power, 10))
	if !ok {
		return nil
	}
	return new(big.Float).SetPrec(uint(ratio.Num().BitLen() + ratio.Denom().BitLen() + workingPrecision)).SetRat(ratio)
}
