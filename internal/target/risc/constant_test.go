package risc

import (
	"testing"

	"pgregory.net/rapid"
)

func (r recipe) value() (n int64) {
	for _, s := range r.steps[:r.n] {
		switch imm := int64(s.imm); s.op {
		case LoadImm:
			n = imm
		case LoadUpper:
			n = imm << lowerBits
		case AddImm:
			n += imm
		case ShiftLeftImm:
			n <<= imm
		case ShiftRightImm:
			n = int64(uint64(n) >> imm)
		}
		if s.size == 4 {
			n = int64(int32(n))
		}
	}
	return n
}

func checkRecipe(t rapid.TB, n int64) {
	if r := recipeFor(n); r.value() != n || n == int64(int32(n)) && r.n > 2 {
		t.Fatalf("the recipe for %#x makes %#x in %d steps", n, r.value(), r.n)
	}
}

func TestRecipesMakeTheirIntegers(t *testing.T) {
	for bit := range 64 {
		for _, near := range []int64{-2049, -2048, -1, 0, 1, 2047, 2048} {
			checkRecipe(t, 1<<bit+near)
			checkRecipe(t, -1<<bit+near)
		}
	}
	rapid.Check(t, func(t *rapid.T) { checkRecipe(t, rapid.Int64().Draw(t, "n")) })
}
