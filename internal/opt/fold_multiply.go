package opt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// WebAssembly has no wide multiplication, so every library spells it in 32-bit halves, each in its own way.
//
//	t = xh*yl + (xl*yl >> 32)
//	u = xl*yh + (t & 0xffffffff)            =>     high = umul_high x, y
//	high = xh*yh + (t >> 32) + (u >> 32)           low = mul x, y
//	low = u << 32 | xl*yl & 0xffffffff
//
// Rather than know the spellings, the rule proves the result. It writes x*y - high*2^64 as an exact
// sum of words. If that is never negative, and below 2^64, it can only be the low half of the product.

var wideProductsFound = tuning.NewMetric("wide_products_recognized", "long multiplications by 32-bit halves replaced by one instruction")

const (
	maxAddends      = 8
	maxWordTerms    = 24
	maxProductSteps = 96
	halfBits        = 32
)

// lowProduct says that a value is x*y. It is rewritten after the walk, which until then may look for it as it is.
type lowProduct struct{ value, x, y ssa.Value }

// foldWideProduct returns a simpler value for a sum that holds the high half of a product, or NoValue.
func (p *folder) foldWideProduct(in *ssa.Inst) ssa.Value {
	if in.Type != ssa.I64 || !p.isHighPart(in.Args[0]) && !p.isHighPart(in.Args[1]) && !p.isHighProduct(in.Args[0]) && !p.isHighProduct(in.Args[1]) {
		return ssa.NoValue
	}
	var buffer [maxAddends]ssa.Value
	addends := p.flatten(append(buffer[:0], in.Args[0], in.Args[1]))
	top := slices.IndexFunc(addends, p.isHighProduct)
	if top < 0 || len(addends) < 3 {
		return ssa.NoValue
	}
	product, rest := addends[top], addends[:0]
	proof := wordSum{folder: p, fuel: maxProductSteps}
	for i, v := range addends {
		if i == top || p.isHighPart(v) {
			proof.add(v, 2, -1)
		} else {
			rest = append(rest, v)
		}
	}
	x, y := proof.addProduct(product)
	if !proof.isOneWord() {
		return ssa.NoValue
	}
	if low := proof.word(); p.dependsOn(low, x, 8) && p.dependsOn(low, y, 8) {
		p.lowProducts = append(p.lowProducts, lowProduct{low, x, y})
	}
	p.record.Count(wideProductsFound)
	sum := p.binary(ssa.OpUMulHigh, x, y)
	for _, v := range rest {
		sum = p.binary(ssa.OpAdd, sum, v)
	}
	return sum
}

func (p *folder) rewriteLowProducts() {
	for _, low := range p.lowProducts {
		*p.f.Inst(low.value) = operation(ssa.OpMul, ssa.I64, p.f.Resolve(low.x), p.f.Resolve(low.y))
	}
}

// flatten replaces the sums among some values by their operands, while there is room.
func (p *folder) flatten(addends []ssa.Value) []ssa.Value {
	for i := 0; i < len(addends) && len(addends) < cap(addends); {
		if in := p.f.Inst(addends[i]); in.Op == ssa.OpAdd || p.isDisjointOr(in) {
			addends[i], addends = in.Args[0], append(addends, in.Args[1])
		} else {
			i++
		}
	}
	return addends
}

func (p *folder) isDisjointOr(in *ssa.Inst) bool {
	return in.Op == ssa.OpOr && p.known.Of(in.Args[0]).Max()&p.known.Of(in.Args[1]).Max() == 0
}

// byHalf returns x if v is the i64 x shifted by half its width, or else NoValue.
func (p *folder) byHalf(v ssa.Value, op ssa.Op) ssa.Value {
	if x, count, ok := p.withConst(v, op); ok && count == halfBits && p.f.Type(v) == ssa.I64 {
		return x
	}
	return ssa.NoValue
}

// isHighProduct reports whether v multiplies a high half by another, or by a constant.
func (p *folder) isHighProduct(v ssa.Value) bool {
	in := p.f.Inst(v)
	return in.Op == ssa.OpMul && p.byHalf(in.Args[0], ssa.OpLShr) != ssa.NoValue &&
		(p.isConst(in.Args[1]) || p.byHalf(in.Args[1], ssa.OpLShr) != ssa.NoValue)
}

// isHighPart reports whether v looks like something that overflows from the low half of a product.
func (p *folder) isHighPart(v ssa.Value) bool {
	if x := p.byHalf(v, ssa.OpShl); x != ssa.NoValue {
		v = x
	}
	return p.byHalf(v, ssa.OpLShr) != ssa.NoValue || p.overflowed(p.operandOf(v, ssa.OpZExt)) != ssa.NoValue
}

// overflowed returns the sum of two i64 whose carry v is, or NoValue.
func (p *folder) overflowed(v ssa.Value) ssa.Value {
	in := *p.f.Inst(v)
	if in.Op == ssa.OpCmp && in.Cond() == ssa.UGt {
		commute(&in)
	}
	if in.Op != ssa.OpCmp || in.Cond() != ssa.ULt || p.f.Type(in.Args[0]) != ssa.I64 || p.otherOperand(in.Args[0], ssa.OpAdd, in.Args[1]) == ssa.NoValue {
		return ssa.NoValue
	}
	return in.Args[0]
}

// dependsOn reports whether x is a constant or is among the operands from which v is computed, and so is available there.
func (p *folder) dependsOn(v, x ssa.Value, depth int) bool {
	switch in := p.f.Inst(v); in.Op {
	case ssa.OpAdd, ssa.OpOr, ssa.OpMul, ssa.OpShl, ssa.OpLShr, ssa.OpZExt, ssa.OpTrunc:
		return p.isConst(x) || in.Args[0] == x || in.Args[1] == x ||
			depth > 0 && (p.dependsOn(in.Args[0], x, depth-1) || p.dependsOn(in.Args[1], x, depth-1))
	}
	return false
}

// wordSum is a sum of unsigned values times powers of 2^32, in arithmetic that never wraps.
type wordSum struct {
	*folder
	terms [maxWordTerms]wordTerm
	size  int
	fuel  int // negative once it has given up
}

// wordTerm is count * value * 2^(32*place).
type wordTerm struct {
	value, whole ssa.Value // whole, if known, is an i64 that has the value as its low half
	place, count int
}

// add adds count * v * 2^(32*place), taken apart as far as can be.
func (s *wordSum) add(v ssa.Value, place, count int) {
	if s.fuel--; s.fuel < 0 || s.is(v, 0) {
		return
	}
	in := *s.f.Inst(v)
	_, exact := s.greatest(v, maxNarrowingDepth)
	switch down, up, sum := s.byHalf(v, ssa.OpLShr), s.byHalf(v, ssa.OpShl), s.overflowed(v); {
	case in.Op == ssa.OpZExt:
		s.add(in.Args[0], place, count)
	case in.Type == ssa.I64 && (in.Op == ssa.OpAdd && exact || s.isDisjointOr(&in)):
		s.add(in.Args[0], place, count)
		s.add(in.Args[1], place, count)
	case down != ssa.NoValue && place >= 1:
		s.add(down, place-1, count)
		s.addLowHalf(down, place-1, -count)
	case up != ssa.NoValue:
		s.addLowHalf(up, place+1, count)
	case sum != ssa.NoValue && place >= 2:
		operands := s.f.Inst(sum).Args
		s.add(operands[0], place-2, count)
		s.add(operands[1], place-2, count)
		s.add(sum, place-2, -count)
	default:
		s.addTerm(wordTerm{value: v, place: place, count: count})
	}
}

// addLowHalf has the folder name the half, so that it is the value that the source's own mask has become.
func (s *wordSum) addLowHalf(v ssa.Value, place, count int) {
	if s.known.Of(v).Max() <= math.MaxUint32 {
		s.add(v, place, count)
	} else {
		s.addTerm(wordTerm{s.convert(ssa.OpTrunc, ssa.I32, v), v, place, count})
	}
}

func (s *wordSum) addTerm(term wordTerm) {
	switch i := slices.IndexFunc(s.terms[:s.size], func(t wordTerm) bool { return t.value == term.value && t.place == term.place }); {
	case i >= 0:
		s.terms[i].count, s.terms[i].whole = s.terms[i].count+term.count, max(s.terms[i].whole, term.whole)
	case s.size == len(s.terms):
		s.fuel = -1
	default:
		s.terms[s.size] = term
		s.size++
	}
}

// greatest bounds v more tightly than its known bits do, and reports whether it is a sum that cannot wrap.
func (s *wordSum) greatest(v ssa.Value, depth int) (limit uint64, exact bool) {
	in, overflow := s.f.Inst(v), uint64(1)
	switch {
	case in.Type != ssa.I64:
	case in.Op == ssa.OpMul:
		overflow, limit = bits.Mul64(s.known.Of(in.Args[0]).Max(), s.known.Of(in.Args[1]).Max())
	case in.Op == ssa.OpAdd && depth > 0:
		x, _ := s.greatest(in.Args[0], depth-1)
		y, _ := s.greatest(in.Args[1], depth-1)
		limit, overflow = bits.Add64(x, y, 0)
	}
	if overflow != 0 {
		return s.known.Of(v).Max(), false
	}
	return limit, true
}

// addProduct guesses x and y from the product of their high halves, and adds x*y.
func (s *wordSum) addProduct(high ssa.Value) (x, y ssa.Value) {
	factors := s.f.Inst(high).Args
	x, y = s.byHalf(factors[0], ssa.OpLShr), s.byHalf(factors[1], ssa.OpLShr)
	if c, constant := s.f.IntConst(factors[1]); constant {
		var low uint64
		for _, term := range s.terms[:s.size] {
			if _, factor, ok := s.withConst(term.value, ssa.OpMul); ok && term.place == 0 && s.f.Type(term.value) == ssa.I64 {
				low = factor
			}
		}
		y = s.f.Const(ssa.I64, c<<halfBits|low)
	}
	halves := func(v ssa.Value) [2]ssa.Value {
		return [...]ssa.Value{s.binaryConst(ssa.OpAnd, v, math.MaxUint32), s.binaryConst(ssa.OpLShr, v, halfBits)}
	}
	for i, xHalf := range halves(x) {
		for k, yHalf := range halves(y) {
			s.add(s.binary(ssa.OpMul, xHalf, yHalf), i+k, 1)
		}
	}
	return x, y
}

// isOneWord drops the terms that have cancelled, and reports whether the rest is sure to fit in 64 bits.
func (s *wordSum) isOneWord() bool {
	terms := slices.DeleteFunc(s.terms[:s.size], func(t wordTerm) bool { return t.count == 0 })
	slices.SortFunc(terms, func(a, b wordTerm) int { return a.place - b.place })
	s.size = len(terms)
	isHalf := func(t wordTerm) bool { return s.f.Type(t.value) == ssa.I32 }
	return s.fuel >= 0 && s.size > 0 && terms[0].place == 0 && terms[0].count == 1 &&
		(s.size == 1 || s.size == 2 && terms[1].place == 1 && terms[1].count == 1 && isHalf(terms[0]) && isHalf(terms[1]))
}

// word returns the i64 that a sum of one word is, as the source would spell it, or NoValue.
func (s *wordSum) word() ssa.Value {
	switch low, high := s.terms[0], s.terms[1]; {
	case s.size == 1 && s.f.Type(low.value) == ssa.I64:
		return low.value
	case s.size == 2 && high.whole != ssa.NoValue:
		return s.binary(ssa.OpOr, s.binaryConst(ssa.OpShl, high.whole, halfBits), s.convert(ssa.OpZExt, ssa.I64, low.value))
	}
	return ssa.NoValue
}
