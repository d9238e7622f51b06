package arm_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/target/arm"
	"github.com/honejit/hone/internal/target/asmtest"
	"github.com/honejit/hone/internal/target/asmtest/listed"
)

var (
	baseline = abi.Platform{Arch: abi.ARM, Portable: true}
	dividing = abi.Platform{Arch: abi.ARM, Portable: true, Features: abi.ARMDivide}

	allocated = regexp.MustCompile(`\b([rsd])\d\b`)
	copies    = regexp.MustCompile(`; mov r, r$|mov r, r; `)
)

func TestSelection(t *testing.T) {
	const (
		words, pairs  = "(a: i32, b: i32, c: i32) -> (i32)", "(p: i64, q: i64) -> (i64)"
		result, check = "; return r", "; trap_if unreachable, t; return p"
	)
	for _, c := range []struct{ header, body, want string }{
		{words, "t: i32 = cmp slt, a, b; store.i8 [c], t; return a", "cmp r, r; mov r, #0; movlt r, #1; strb r, [r]"},
		{words, "x: i32 = shl a, c; y: i32 = lshr b, c; r: i32 = xor x, y" + result, "and r, r, #31; lsl r, r, r; eor r, r, r, lsr r"},
		{words, "n: i32 = lshr c, 27; r: i32 = shl a, n" + result, "lsr r, r, #27; lsl r, r, r"},
		{words, "n: i32 = load.i8 [c]; r: i32 = shl a, n" + result, "ldrb r, [r]; and r, r, #31; lsl r, r, r"},
		{words, "r: i32 = rotl a, c" + result, "rsb r, r, #0; ror r, r, r"},
		{words, "x: i32 = shl a, 3; r: i32 = sub x, b" + result, "rsb r, r, r, lsl #3"},
		{words, "r: i32 = and a, -256" + result, "bic r, r, #255"},
		{words, "x: i32 = lshr a, 7; r: i32 = and x, 1023" + result, "ubfx r, r, #7, #10"},
		{words, "x: i32 = mul a, b; r: i32 = add x, c" + result, "mla r, r, r, r"},
		{words, "x: i32 = add a, 5; t: i32 = cmp ult, b, c; r: i32 = select t, x, a" + result, "cmp r, r; addlo r, r, #5"},
		{words, "r: i32 = urem a, b" + result, "cmp r, #0; beq L; udiv r, r, r; mls r, r, r, r"},
		{words, "return 0x12345678", "movw r, #0x5678; movt r, #0x1234"},

		{words, "i: i32 = shl b, 2; r: i32 = load [a + i]" + result, "ldr r, [r, r, lsl #2]"},
		{words, "r: i32 = load_signed.i16 [a + 300]" + result, "add r12, r, #256; ldrsh r, [r12, #44]"},
		{words, "store.i32 [a + b + 4], c; store.i8 [a + b + 8], c; return a", "add r12, r, r; str r, [r12, #4]; strb r, [r12, #8]"},
		{words, "x: f32 = load [a]; r: i32 = to_signed_sat x" + result, "ldr r, [r]; vmov s, r; vcvt.s32.f32 s, s; vmov r, s"},

		{pairs, "r: i64 = add p, q" + result, "adds r, r, r; adc r, r, r"},
		{pairs, "r: i64 = add p, -8" + result, "subs r, r, #8; sbc r, r, #0"},
		{pairs, "r: i64 = sub p, q" + result, "subs r, r, r; sbc r, r, r"},
		{pairs, "x: i64 = and p, 0xffffffff; y: i64 = lshr q, 32; r: i64 = mul x, y" + result, "umull r, r, r, r"},
		{pairs, "t: i32 = cmp eq, p, q" + check, "teq r, r; teqeq r, r; beq L"},
		{pairs, "t: i32 = cmp ule, p, q" + check, "cmp r, r; cmpeq r, r; bls L"},
		{pairs, "t: i32 = cmp ugt, p, 100" + check, "cmp r, #0; cmpeq r, #100; bhi L"},
		{pairs, "t: i32 = cmp sgt, p, q" + check, "subs r12, r, r; sbcs r12, r, r; blt L"},
	} {
		source := "func f" + c.header + " {\n" + strings.ReplaceAll(c.body, "; ", "\n") + "\n}"
		if got := copies.ReplaceAllString(asmtest.Shape(listed.Source(t, source, dividing, compile.O2), allocated), ""); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}

func TestBaselineDoesNotDivide(t *testing.T) {
	const source = "func f(a: i32, b: i32) -> (i32) {\nr: i32 = sdiv a, b\nreturn r\n}"
	if got := asmtest.Shape(listed.Source(t, source, baseline, compile.O2), allocated); strings.Contains(got, "sdiv") || !strings.Contains(got, "vdiv.f64") {
		t.Errorf("got %s", got)
	}
}

func TestFunctionsAreEncodedAsListed(t *testing.T) {
	arm.LLVM.Check(t, listed.Random(t, dividing, 30))
}

// The first carry is read by the second sum, and again where that sum's own carry is made anew.
// So it keeps its place, and the first sum must not move down to its adc. The allocation checker would object.
func TestCarryThatIsAlsoAValue(t *testing.T) {
	const source = `
func f(a: i32, b: i32, x: i32, y: i32) -> (i32, i32) {
    low: i32 = add a, b
    carry: i32 = cmp ult, low, a
    middle: i32 = add x, carry
    store.i32 [y], middle
    next: i32 = cmp ult, middle, x
    high: i32 = add y, next
    return low, high
}`
	for _, level := range []compile.Level{compile.O0, compile.O2, compile.Quick} {
		if got := asmtest.Shape(listed.Source(t, source, baseline, level), allocated); !strings.Contains(got, "movlo r, #1; adds r12") {
			t.Errorf("at %v got %s", level, got)
		}
	}
}
