package arm64_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/target/arm64"
	"github.com/honejit/hone/internal/target/asmtest"
	"github.com/honejit/hone/internal/target/asmtest/listed"
)

var portable = abi.Platform{Arch: abi.ARM64, Portable: true}

var allocated = regexp.MustCompile(`\b([wxbhsdqv])(1[0-5]|19|2[0-479]|\d)\b`)

// TestSelection holds at both levels, as the compare that is stored and the masks of shift counts must.
func TestSelection(t *testing.T) {
	const result, trap = "; return r", "; trap_if unreachable, c; return p"
	for _, c := range []struct{ body, want string }{
		{"c: i32 = cmp slt, a, b; store.i8 [p], c; return p", "cmp w, w; cset w, lt; strb w, [x]"},
		{"n: i32 = and a, 63; r: i64 = shl p, n" + result, "lsl x, x, x"},
		{"n: i32 = and a, 31; r: i64 = shl p, n" + result, "and w, w, #0x1f; lsl x, x, x"},

		{"r: i64 = load.i64 [p + a]" + result, "ldr x, [x, w, uxtw]"},
		{"r: i64 = load_signed.i16 [p + 8190]" + result, "ldrsh x, [x, #0x1ffe]"},
		{"r: i64 = load.i64 [p - 3]" + result, "ldur x, [x, #-3]"},
		{"r: i64 = load.i32 [p + 0x123454]" + result, "add x16, x, #0x123000; ldr w, [x16, #1108]"},
		{"i: i64 = shl q, i32 3; r: i64 = load.i64 [p + i]" + result, "ldr x, [x, x, lsl #3]"},
		{"i: i32 = shl a, i32 3 !no_unsigned_wrap; r: i64 = load.i64 [p + i]" + result, "ldr x, [x, w, uxtw #3]"},
		{"i: i32 = shl a, i32 3; r: i64 = load.i64 [p + i]" + result, "lsl w, w, #3; ldr x, [x, w, uxtw]"},
		{"store.i32 [p + a + 4], b; store.i64 [p + a + 8], i64 0; return p", "add x16, x, w, uxtw; str w, [x16, #4]; str xzr, [x16, #8]"},

		{"e: i64 = sext a; s: i64 = shl e, i32 2; r: i64 = add s, p" + result, "add x, x, w, sxtw #2"},
		{"s: i64 = rotl q, i32 8; r: i64 = xor s, p" + result, "eor x, x, x, ror #56"},
		{"n: i64 = xor q, -1; r: i64 = and p, n" + result, "bic x, x, x"},
		{"s: i64 = lshr p, i32 40; r: i64 = and s, 1023" + result, "ubfx x, x, #40, #10"},
		{"e: i64 = sext a; r: i64 = shl e, i32 5" + result, "sbfiz x, x, #5, #32"},
		{"m: i64 = and p, 255; r: i64 = shl m, i32 9" + result, "ubfiz x, x, #9, #8"},
		{"s: i64 = shl p, i32 20; r: i64 = ashr s, i32 50" + result, "sbfx x, x, #30, #14"},
		{"h: i64 = and p, -0xff01; m: i64 = and q, 255; s: i64 = shl m, i32 8; r: i64 = or h, s" + result, "bfi x, x, #8, #8"},
		{"h: i64 = shl p, i32 24; l: i64 = lshr q, i32 40; r: i64 = or h, l" + result, "extr x, x, x, #40"},
		{"x: i64 = sext a; m: i64 = mul x, 24; r: i64 = add p, m" + result, "movz w, #24; smaddl x, w, w, x"},
		{"c: i32 = cmp ult, p, q; e: i64 = zext c; r: i64 = add p, e" + result, "cmp x, x; csinc x, x, x, hs"},
		{"l: i64 = add p, q; c: i32 = cmp ult, l, p; h: i32 = add a, b; n: i32 = add h, c; r: i64 = zext n" + result, "cmn x, x; adc w, w, w"},
		{"c: i32 = cmp ult, a, b; e: i64 = zext c; d: i64 = sub p, q; r: i64 = sub d, e" + result, "cmp w, w; sbc x, x, x"},
		{"r: i64 = add p, 0x12345" + result, "add x, x, #0x12000; add x, x, #837"},
		{"r: i64 = mul p, 24" + result, "add x, x, x, lsl #1; lsl x, x, #3"},
		{"n: i64 = sub 0, q; r: i64 = select a, p, n" + result, "cmp w, #0; csneg x, x, x, ne"},
		{"r: i64 = or p, 0x00ff00ff00ff00ff" + result, "orr x, x, #0xff00ff00ff00ff"},
		{"r: i64 = add p, -4096" + result, "sub x, x, #0x1000"},
		{"m: i64 = mul p, q; r: i64 = add q, m" + result, "madd x, x, x, x"},
		{"x: i64 = sext a; y: i64 = sext b; r: i64 = mul x, y" + result, "smull x, w, w"},
		{"x: i64 = zext a; y: i64 = zext b; r: i64 = mul x, y" + result, "umull x, w, w"},
		{"n: i64 = add q, 1; r: i64 = select a, p, n" + result, "cmp w, #0; csinc x, x, x, ne"},
		{"n: i64 = xor q, -1; r: i64 = select a, n, p" + result, "cmp w, #0; csinv x, x, x, eq"},
		{"r: i64 = urem p, q" + result, "cbz x, L; udiv x, x, x; msub x, x, x, x"},
		{"c: i32 = cmp ult, a, b; r: i64 = select c, 1, p" + result, "cmp w, w; csinc x, x, xzr, hs"},
		{"c: i32 = cmp slt, p, 0; r: i64 = zext c" + result, "lsr x, x, #63"},
		{"return 0xffff1234ffff5678", "movn x, #0xa987; movk x, #0x1234, lsl #32"},

		{"c: i32 = cmp eq, q, 0" + trap, "cbz x, L"},
		{"c: i32 = cmp sge, a, 0" + trap, "tbz w, #31, L"},
		{"c: i64 = and q, 0x100000000" + trap, "tbnz x, #32, L"},
		{"d: i32 = cmp ult, a, b; e: i32 = cmp eq, q, 7; c: i32 = or d, e" + trap, "cmp w, w; ccmp x, #7, #4, hs; b.eq L"},
	} {
		source := "func f(p: i64, q: i64, a: i32, b: i32) -> (i64) {\n" + strings.ReplaceAll(c.body, "; ", "\n") + "\n}"
		for _, level := range []compile.Level{compile.O0, compile.O2} {
			if got := asmtest.Shape(listed.Source(t, source, portable, level), allocated); got != c.want {
				t.Errorf("%s\n got %s\nwant %s", c.body, got, c.want)
			}
		}
	}
}

func TestFunctionsAreEncodedAsListed(t *testing.T) {
	arm64.LLVM.Check(t, listed.Random(t, portable, 60))
}
