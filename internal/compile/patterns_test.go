package compile_test

import (
	"bytes"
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
func f(p: word, at: word, zero: word) -> (word) {
    slot s: 16 !align=16
    z: v128 = splat.word zero
    x: v128 = vor z, v128 0x100f0e0d0c0b0a090807060504030201
    y: v128 = vor z, v128 0x201f1e1d1c1b1a191817161514131211
    r: v128 = shuffle %s, %s, %s
    store.v128 [&s], r
    result: word = load [&s + at]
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
			for at := 0; at < len(want); at += hostPointer.Size() {
				got, err := run(uint64(at), 0)
				if err != nil || !bytes.HasPrefix(want[at:], binary.LittleEndian.AppendUint64(nil, got)[:hostPointer.Size()]) {
					t.Errorf("the word at %d of %v from %v is %#x, %v", at, pattern, from, got, err)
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
func f(p: word, x: word, y: word) -> (word) {
    first: i32 = cmp ult, x, 2
    last: i32 = cmp %v, y, 5
    both: i32 = %s first, last
    result: word = select both, 7, 9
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

// The address takes the sum apart and asks for the carry as a value, so the sum must not wait for the addition that takes the flag.
func TestCarryThatIsAlsoAnIndex(t *testing.T) {
	if hostPointer != ssa.I64 {
		t.Skip("its pointers have 64 bits")
	}
	run := load(t, `
func f(p: i64, a: i64, b: i64) -> (i64) {
    store.i16 [p], i32 0x2010
    sum: i64 = add a, b
    carried: i32 = cmp ult, sum, a
    carry: i64 = zext carried
    q: i64 = add p, carry
    picked: i64 = load.i8 [q]
    same: i64 = xor q, p
    both: i64 = or picked, same
    result: i64 = xor both, sum
    return result
}`)
	for _, c := range [][3]uint64{{1 << 8, 1 << 9, 0x310}, {1 << 63, 1<<63 + 1<<8, 0x121}} {
		if got, err := run(c[0], c[1]); err != nil || got != c[2] {
			t.Errorf("f(%#x, %#x) = %#x, %v; want %#x", c[0], c[1], got, err, c[2])
		}
	}
}
