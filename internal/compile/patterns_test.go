package compile_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/ssa"
)

// The cases here are shapes that targets have special instructions for, and that random programs seldom have.

// regularShuffles say which of the lanes of two vectors, of which each has n, lane i of the result is.
var regularShuffles = []func(i, n int) int{
	func(i, n int) int { return i/2 + i%2*n },
	func(i, n int) int { return n/2 + i/2 + i%2*n },
	func(i, _ int) int { return 2 * i },
	func(i, _ int) int { return 2*i + 1 },
	func(i, n int) int { return i&^1 + i%2*n },
	func(i, n int) int { return i | 1 + i%2*n },
	func(i, n int) int { return i + i%2*n },
	func(i, _ int) int { return i ^ 1 },
	func(i, _ int) int { return i ^ 3 },
	func(i, _ int) int { return i ^ 7 },
	func(i, _ int) int { return i + 1 },
	func(i, n int) int { return (i + 1) % n },
	func(_, n int) int { return n - 1 },
}

func TestRegularShuffles(t *testing.T) {
	// Each byte of x and y is one more than its number, so that it differs from those of zeros.
	const source = `
func f(p: i64, half: i64, zero: i64) -> (i64) {
    z: v128 = splat.i64 zero
    x: v128 = vor z, v128 0x100f0e0d0c0b0a090807060504030201
    y: v128 = vor z, v128 0x201f1e1d1c1b1a191817161514131211
    r: v128 = shuffle %s, %s, %s
    low: i64 = extract_lane.i64 0, r
    high: i64 = extract_lane.i64 1, r
    result: i64 = select half, high, low
    return result
}`
	const zeros = "v128 0x0"
	bytesOf := map[string]func(i byte) byte{
		"x": func(i byte) byte { return i + 1 }, "y": func(i byte) byte { return i + 17 }, zeros: func(byte) byte { return 0 },
	}
	for _, pattern := range shufflePatterns() {
		for _, from := range [][2]string{{"x", "y"}, {"x", "x"}, {"x", zeros}, {zeros, "y"}} {
			var want ssa.Vector
			for i, n := range pattern {
				want[i] = bytesOf[from[n/16]](n % 16)
			}
			run := load(t, fmt.Sprintf(source, from[0], from[1], strings.ReplaceAll(fmt.Sprint(pattern), " ", ", ")))
			for half := range 2 {
				if got, err := run(uint64(half), 0); err != nil || got != binary.LittleEndian.Uint64(want[8*half:]) {
					t.Errorf("half %d of %v from %v is %#x, %v", half, pattern, from, got, err)
				}
			}
		}
	}
}

// shufflePatterns returns each regular shuffle in each size of lane, and with its two vectors exchanged.
func shufflePatterns() (patterns []ssa.Vector) {
	for _, lane := range regularShuffles {
		for size := 1; size <= 8; size *= 2 {
			var pattern, exchanged ssa.Vector
			for i := range pattern {
				pattern[i] = byte(lane(i/size, 16/size)*size+i%size) % 32
				exchanged[i] = pattern[i] ^ 16
			}
			patterns = append(patterns, pattern, exchanged)
		}
	}
	return patterns
}

func TestCombinedComparisons(t *testing.T) {
	const source = `
func f(p: i64, x: i64, y: i64) -> (i64) {
    first: i32 = cmp ult, x, 2
    last: i32 = cmp %v, y, 5
    both: i32 = %s first, last
    result: i64 = select both, 7, 9
    return result
}`
	for relation := ssa.Eq; !relation.IsFloat(); relation++ {
		for _, op := range []string{"and", "or"} {
			run := load(t, fmt.Sprintf(source, relation, op))
			for _, y := range []int64{-1, 4, 5, 6} {
				last := [...]bool{y == 5, y < 5, y <= 5, uint64(y) < 5, uint64(y) <= 5}[relation/2] != (relation%2 == 1)
				for x, first := range map[uint64]bool{1: true, 2: false} {
					want := first && last || op == "or" && (first || last)
					if got, err := run(x, uint64(y)); err != nil || (got == 7) != want {
						t.Errorf("%t %s %d %v 5 gives %d, %v", first, op, y, relation, got, err)
					}
				}
			}
		}
	}
}
