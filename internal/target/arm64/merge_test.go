package arm64_test

import (
	"strings"
	"testing"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/target/asmtest"
	"github.com/honejit/hone/internal/target/asmtest/listed"
)

func TestMerging(t *testing.T) {
	const sum = "; r: i64 = add x, y; return r"
	for _, c := range []struct{ body, want string }{
		{"x: i64 = load.i64 [p + 16]; y: i64 = load.i64 [p + 8]" + sum, "ldp x, x, [x, #8]; add x, x, x"},
		{"x: i64 = load_signed.i32 [p]; y: i64 = load_signed.i32 [p + 4]" + sum, "ldpsw x, x, [x]; add x, x, x"},
		{"store.i64 [p], q !no_trap; store.i64 [p + 8], i64 0 !no_trap; return p", "stp x, xzr, [x]"},
		{"store.i32 [p], i32 1 !no_trap; store.i32 [p + 4], i32 2 !no_trap; return p", "movz w, #2; movz w, #1; stp w, w, [x]"},
		{"store.i64 [p], q; r: i64 = add p, 8; return r", "str x, [x], #8"},
		{"store.i64 [p - 8], q; r: i64 = add p, -8; return r", "str x, [x, #-8]!"},
		{"c: i32 = cmp slt, p, q; x: i64 = select c, p, q; y: i64 = select c, q, 0" + sum, "cmp x, x; csel x, x, x, lt; csel x, x, xzr, lt; add x, x, x"},
		{"x: i64 = add p, q; c: i32 = cmp ult, x, p; y: i64 = select c, p, q" + sum, "adds x, x, x; csel x, x, x, hs; add x, x, x"},
		{"x: i64 = sub p, q !no_signed_wrap; c: i32 = cmp sgt, x, 0; r: i64 = select c, x, q; return r", "subs x, x, x; csel x, x, x, gt"},
		{"x: i64 = add p, -1; r: i64 = select x, x, q; return r", "subs x, x, #1; csel x, x, x, ne"},
		{
			"x: i64 = load.i64 [p] !no_trap; store.i64 [p + 16], x !no_trap; y: i64 = load.i64 [p + 8] !no_trap; store.i64 [p + 24], y !no_trap; return p",
			"ldp x, x, [x]; stp x, x, [x, #16]",
		},

		// These must stay apart.
		{
			"x: i64 = load.i64 [p] !no_trap; store.i64 [p + 12], x !no_trap; y: i64 = load.i64 [p + 8] !no_trap; return y",
			"ldr x, [x]; stur x, [x, #12]; ldr x, [x, #8]",
		},
		{
			"store.i64 [p], q !no_trap; x: i64 = load.i64 [p - 4] !no_trap; store.i64 [p + 8], x !no_trap; return p",
			"str x, [x]; ldur x, [x, #-4]; str x, [x, #8]",
		},
		{"x: i64 = sub p, q; c: i32 = cmp sgt, x, 0; r: i64 = select c, x, q; return r", "sub x, x, x; cmp x, #0; csel x, x, x, gt"},
		{
			"c: i32 = cmp slt, p, q; a: i64 = select c, p, q; x: i64 = add a, q; b: i64 = select c, q, x; r: i64 = select x, b, p; return r",
			"cmp x, x; csel x, x, x, lt; add x, x, x; csel x, x, x, lt; cmp x, #0; csel x, x, x, ne",
		},
		{"x: i64 = load.i64 [p]; y: i64 = load.i64 [p + 16]" + sum, "ldr x, [x]; ldr x, [x, #16]; add x, x, x"},
		{"x: i64 = load.i64 [p + 512]; y: i64 = load.i64 [p + 520]" + sum, "ldr x, [x, #512]; ldr x, [x, #520]; add x, x, x"},
		{"x: i64 = load.i64 [p] !volatile; y: i64 = load.i64 [p + 8]" + sum, "ldr x, [x]; ldr x, [x, #8]; add x, x, x"},
		{"x: i64 = load.i64 [p]; store.i64 [q], i64 0; y: i64 = load.i64 [p + 8]" + sum, "ldr x, [x]; str xzr, [x]; ldr x, [x, #8]; add x, x, x"},
		{"store.i64 [p], q; store.i64 [p + 8], q; return p", "str x, [x]; str x, [x, #8]"},
		{"store.i64 [p], p; r: i64 = add p, 8; return r", "str x, [x]; add x, x, #8"},
	} {
		source := "func f(p: i64, q: i64) -> (i64) {\n" + strings.ReplaceAll(c.body, "; ", "\n") + "\n}"
		if got := asmtest.Shape(listed.Source(t, source, portable, compile.O2), allocated); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}
