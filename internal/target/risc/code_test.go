package risc_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/target/asmtest"
	"github.com/honejit/hone/internal/target/asmtest/listed"
)

var allocated = regexp.MustCompile(`\$?\b(f?a)[0-7]\b`)

// TestSelection holds at both levels, as the compare that is stored and the masks of shift counts must.
func TestSelection(t *testing.T) {
	const result, trap = "; return r", "; trap_if unreachable, c; return p"
	for _, c := range []struct{ body, rv64gc, rva22, la64 string }{
		{"c: i32 = cmp slt, a, b; store.i8 [p], c; return p", "slt a, a, a; sb a, 0(a)", "", "slt a, a, a; st.b a, a, 0"},
		{"n: i32 = and a, 63; r: i64 = shl p, n" + result, "sll a, a, a", "", "sll.d a, a, a"},
		{"n: i32 = and a, 31; r: i64 = shl p, n" + result, "andi a, a, 31; sll a, a, a", "", "andi a, a, 31; sll.d a, a, a"},
		{"r: i64 = rotl p, a" + result, "sll a, a, a; subw a, zero, a; srl a, a, a; or a, a, a", "rol a, a, a", "sub.d a, $zero, a; rotr.d a, a, a"},

		{"x: i32 = add a, b; r: i64 = sext x" + result, "addw a, a, a", "", "add.w a, a, a"},
		{"r: i64 = zext a" + result, "slli a, a, 32; srli a, a, 32", "zext.w a, a", "bstrpick.d a, a, 31, 0"},
		{"x: i32 = load.i32 [p]; r: i64 = zext x" + result, "lwu a, 0(a)", "", "ld.wu a, a, 0"},
		{"x: i32 = lshr a, i32 1; r: i64 = zext x" + result, "srliw a, a, 1", "", "srli.w a, a, 1"},
		{"s: i64 = lshr p, i32 40; r: i64 = and s, 1023" + result, "srli a, a, 40; andi a, a, 1023", "", "bstrpick.d a, a, 49, 40"},

		{"r: i64 = load.i64 [p + q]" + result, "add a, a, a; ld a, 0(a)", "", "ldx.d a, a, a"},
		{"i: i32 = shl a, i32 3 !no_unsigned_wrap; r: i64 = load.i64 [p + i + 8]" + result,
			"slli a, a, 32; srli a, a, 29; add a, a, a; ld a, 8(a)", "sh3add.uw a, a, a; ld a, 8(a)", "bstrpick.d a, a, 31, 0; alsl.d a, a, a, 3; ld.d a, a, 8"},
		{"i: i32 = shl a, i32 3; r: i64 = load.i64 [p + i]" + result,
			"slliw a, a, 3; slli a, a, 32; srli a, a, 32; add a, a, a; ld a, 0(a)", "slliw a, a, 3; add.uw a, a, a; ld a, 0(a)", "slli.w a, a, 3; bstrpick.d a, a, 31, 0; ldx.d a, a, a"},
		{"store.i32 [p + q + 4], b; store.i64 [p + q + 8], i64 0; return p",
			"add a, a, a; sw a, 4(a); sd zero, 8(a)", "", "add.d a, a, a; st.w a, a, 4; st.d $zero, a, 8"},
		{"r: i64 = load.i32 [p + 0x123854]" + result,
			"lui t6, 0x124; add t6, t6, a; lwu a, -1964(t6)", "", "lu12i.w $t8, 292; add.d $t8, $t8, a; ld.wu a, $t8, -1964"},

		{"c: i32 = cmp ult, p, q; r: i64 = select c, p, q" + result,
			"bltu a, a, L; mv a, a", "minu a, a, a", "sltu a, a, a; maskeqz a, a, a; masknez a, a, a; or a, a, a"},
		{"c: i32 = cmp ule, a, 7; r: i64 = zext c" + result, "sltiu a, a, 8", "", "sltui a, a, 8"},
		{"r: i64 = urem p, q" + result, "beq a, zero, L; remu a, a, a", "", "beq a, $zero, L; mod.du a, a, a"},
		{"c: i32 = cmp ugt, a, b" + trap, "bltu a, a, L", "", "bltu a, a, L"},
		{"c: i32 = cmp fnotge, u, v" + trap, "fle.d a, fa, fa; beq a, zero, L", "", "fcmp.cle.d $fcc0, fa, fa; bceqz $fcc0, L"},
		{"return 0x123456789abcdef", "ld a, L", "", "ld.d a, L"},
	} {
		source := "func f(p: i64, q: i64, a: i32, b: i32, u: f64, v: f64) -> (i64) {\n" + strings.ReplaceAll(c.body, "; ", "\n") + "\n}"
		checkShape(t, source, rv64gc, c.rv64gc)
		checkShape(t, source, rva22, cmp.Or(c.rva22, c.rv64gc))
		checkShape(t, source, la64, c.la64)
	}
}

func checkShape(t *testing.T, source string, c cpu, want string) {
	t.Helper()
	for _, level := range []compile.Level{compile.O0, compile.O2} {
		if got := asmtest.Shape(listed.Source(t, source, c.Platform, level), allocated); got != want {
			t.Errorf("%v, %v: %s\n got %s\nwant %s", c.Platform, level, source, got, want)
		}
	}
}
