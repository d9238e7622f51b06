package arm64_test

import (
	"strings"
	"testing"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/target/asmtest"
	"github.com/honejit/hone/internal/target/asmtest/listed"
)

func TestFusedVectorOperations(t *testing.T) {
	for body, want := range map[string]string{
		"a: v128 = vmul.i16 y, z; r: v128 = vadd.i16 a, x":                                       "mla v.8h, v.8h, v.8h",
		"a: v128 = vmul.i16 y, z; r: v128 = vsub.i16 x, a":                                       "mls v.8h, v.8h, v.8h",
		"a: v128 = vmul.i16 y, z; r: v128 = vadd.i32 a, x":                                       "mul v.8h, v.8h, v.8h; add v.4s, v.4s, v.4s",
		"a: v128 = vlshr.i32 y, i32 35; r: v128 = vadd.i32 x, a":                                 "usra v.4s, v.4s, #3",
		"a: v128 = vadd_pairs_u.i32 y; r: v128 = vadd.i32 x, a":                                  "uadalp v.4s, v.8h",
		"a: v128 = vmax_u.i8 x, y; b: v128 = vmin_u.i8 y, x; r: v128 = vsub.i8 a, b":             "uabd v.16b, v.16b, v.16b",
		"a: v128 = vextend_high_s.i32 y; r: v128 = vsub.i32 x, a":                                "ssubw2 v.4s, v.4s, v.8h",
		"a: v128 = vextend_low_u.i16 x; b: v128 = vextend_low_u.i16 y; r: v128 = vadd.i16 a, b":  "uaddl v.8h, v.8b, v.8b",
		"a: v128 = vextend_low_u.i16 x; b: v128 = vextend_high_u.i16 y; r: v128 = vadd.i16 a, b": "uxtl v.8h, v.8b; uaddw2 v.8h, v.8h, v.16b",
	} {
		source := "func f(x: v128, y: v128, z: v128) -> (v128) {\n" + strings.ReplaceAll(body, "; ", "\n") + "\nreturn r\n}"
		if got := asmtest.Shape(listed.Source(t, source, portable, compile.O2), allocated); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}
