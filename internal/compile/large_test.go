package compile_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/ir"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/testenv"
)

// The functions here are past the reach of the short offsets and distances that instruction sets have.

// load compiles IR, and returns a way to call its first function with the address of a word of memory and two numbers.
// The type "word" in it is that of pointers.
func load(t *testing.T, source string) func(x, y uint64) (uint64, error) {
	t.Helper()
	if engine.Choose(engine.Portable) != engine.Portable {
		testenv.Missing(t, "a way to run native code")
	}
	unit, err := ir.ReadFor(strings.ReplaceAll(source, "word", hostPointer.String()), hostPointer)
	if err != nil {
		t.Fatal(err)
	}
	image, err := compile.Compile(t.Context(), unit, compile.Options{Platform: engine.Portable.Platform(), Level: compile.O0})
	if err != nil {
		t.Fatal(err)
	}
	program, err := engine.Load(image, engine.Portable, unit.Name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { program.Close() })
	return func(x, y uint64) (uint64, error) {
		call, err := program.Begin(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer call.End()
		block := native.NewBlock(8)
		defer runtime.KeepAlive(block)
		return call.Run(program.Address(0), block.Address(), x, y, 0)
	}
}

func checkTrap(t *testing.T, err error, want ssa.TrapCode, backtrace ...string) {
	t.Helper()
	if trap, ok := errors.AsType[*engine.Trap](err); !ok || trap.Code != want || !slices.Equal(trap.Backtrace, backtrace) {
		t.Errorf("got %#v, want %v in %v", err, want, backtrace)
	}
}

func TestLongFunction(t *testing.T) {
	run := load(t, `
func long(p: word, divisor: word, way: word) -> (word) {
    far: word = sub p, 0x12345679
    jump head(0, 3)
head(total: word, left: i32):
    poll
    share: word = udiv 100, divisor
    float: f64 = from_signed share
    scaled: f64 = fmul float, 0.1
    bits: word = to_signed scaled
    sum: word = add total, bits
    first: i32 = cmp ugt, way, 0
    second: i32 = cmp ugt, way, 1
    low: i32 = add first, second
    switch low, end, test, body, [1, 2]
test:
    odd: i32 = and left, 1
    branch odd, body !weight=0.99, latch !weight=0.01
body:
`+strings.Repeat("    store.i64 [far + 0x12345679], i64 0x123456789abcdef1 !volatile\n", 96_000)+`
    jump latch
latch:
    next: i32 = sub left, 1
    branch next, head(sum, next), end
end:
    result: word = call_indirect @twice(sum)
    return result
}
func twice(x: word) -> (word) {
    y: word = add x, x
    return y
}`)
	for way, rounds := range []uint64{3, 3, 1} {
		if got, err := run(5, uint64(way)); err != nil || got != 2*rounds*2 {
			t.Errorf("way %d gives %#x, %v", way, got, err)
		}
	}
	_, err := run(0, 0)
	checkTrap(t, err, ssa.TrapDivideByZero, "long")
}

func TestLargeFrames(t *testing.T) {
	const source = `
func outer(p: word, x: word, y: word) -> (word) {
    r: word = call @framed(x, x, x, x, x, x, x, x, x, y)
    sum: word = add r, x
    return sum
}
func framed(a: word, b: word, c: word, d: word, e: word, f: word, g: word, h: word, i: word, onStack: word) -> (word) {
    slot s: %[1]d !align=8
    slot above: 8 !align=8
    store.word [&s + %[2]d], onStack
    store.word [&above], b
    q: word = call @leaf(&above, onStack)
    last: word = load.word [&s + %[2]d]
    r1: word = add q, last
    r2: word = add r1, c
    r3: word = add r2, d
    return r3
}
func leaf(p: word, y: word) -> (word) {
    x: word = load.word [p]
    q: word = udiv x, y
    return q
}`
	for _, size := range []int{16, 464, 480, 4096, 5000, 40_000, 1<<20 + 8, 7 << 20, 20 << 20} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			run := load(t, fmt.Sprintf(source, size, size-8))
			got, err := run(100, 7)
			if size > 8<<20 {
				checkTrap(t, err, ssa.TrapStackOverflow, "framed", "outer")
				return
			}
			if want := uint64(100/7 + 7 + 3*100); err != nil || got != want {
				t.Errorf("got %d, %v; want %d", got, err, want)
			}
			_, err = run(100, 0)
			checkTrap(t, err, ssa.TrapDivideByZero, "leaf", "framed", "outer")
		})
	}
}
