package c_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/c"
	"github.com/honejit/hone/internal/front/c/lower"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/verify"
)

// lowerAll lowers and verifies every function of a source that can include no file.
func lowerAll(t *testing.T, source string) (*c.Translation, error) {
	var options c.Options
	options.Preprocess.Open = func(string) (fs.File, error) { return nil, fs.ErrNotExist }
	translation, err := c.Translate("test.c", source, options)
	if err != nil {
		return translation, err
	}
	unit, f := translation.Object.Unit, new(ssa.Func)
	translate := unit.NewTranslator()
	for symbol := range ssa.Symbol(unit.NumFuncs()) {
		if err := translate(symbol, f); err != nil {
			return translation, err
		}
		if err := verify.Func(f); err != nil {
			t.Fatal(err)
		}
	}
	return translation, nil
}

func TestExplainGivesAnErrorItsPlace(t *testing.T) {
	translation, err := lowerAll(t, "void *f(void) {\n  return __builtin_frame_address(2);\n}")
	if !errors.Is(translation.Explain(err), c.ErrInvalid) || !strings.Contains(translation.Diags.String(), "test.c:2:10: error") {
		t.Errorf("%v:\n%s", err, translation.Diags)
	}
}

// FuzzTranslate checks that whatever the parser accepts becomes valid IR, or an error with a place.
func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{
		"struct s { int a : 3; __int128 b : 70; char c[5]; } g(struct s, ...); long f(struct s *p, int n) { p->a += g(*p, n, 1.0L).c[n]; return p->b--; }",
		"int f(int n) { char a[n][2]; switch (n) { case 1 ... 3: for (;;) { default: if (n-- && a[n][1]) break; } } x: goto *&&x; }",
		"typedef short v __attribute__((vector_size(16))); v f(v a, int i) { a[i] = 1; return __builtin_shuffle(a >> 2, a < -a); }",
		"typedef long double v __attribute__((vector_size(16))); v g(v); v f(v a) { return g(a) + a; }",
		"struct { char a[__PTRDIFF_MAX__ - 3], b[]; } s = {{0}, {1, 2, 3, 4}};",
		"_Atomic long double x; _Complex float f(_Complex int z, _Float128 q) { x *= q; return z ? ~z / 2.0 : ({ if (!q) return 1; x++; }); }",
		"void g(int *); int f(int n, ...) { __builtin_va_list l; __builtin_va_start(l, n); __attribute__((cleanup(g))) int r = __builtin_va_arg(l, int); return __builtin_mul_overflow(n, 3ul, &r); }",
		"int f(int x, float y) { asm(\"add %[a], %0\" : \"+r\"(x), \"=m\"(y) : [a] \"ir\"(2), \"x\"(y)); return __sync_fetch_and_or(&x, 1); }",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var unsupported *lower.Error
		if _, err := lowerAll(t, source); err != nil && !errors.Is(err, c.ErrInvalid) && !errors.As(err, &unsupported) {
			t.Fatal(err)
		}
	})
}
