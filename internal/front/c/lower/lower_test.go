package lower_test

import (
	"regexp"
	"testing"

	"github.com/honejit/hone/internal/front/c"
	"github.com/honejit/hone/internal/front/c/lower"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

// lowered returns the IR of the last function of a source. It lowers every
// function twice in the same storage, and checks that the results agree.
func lowered(t *testing.T, source string, options lower.Options) *ssa.Func {
	t.Helper()
	translation, err := c.Translate("test.c", source, c.Options{Lower: options})
	if err != nil {
		t.Fatal(translation.Diags)
	}
	unit, f := translation.Object.Unit, new(ssa.Func)
	translate, texts := unit.NewTranslator(), map[ssa.Symbol]string{}
	for i := range 2 * unit.NumFuncs() {
		symbol := ssa.Symbol(i % unit.NumFuncs())
		if err := translate(symbol, f); err != nil {
			t.Fatal(err)
		}
		if err := verify.Func(f); err != nil {
			t.Fatal(err)
		}
		if first, ok := texts[symbol]; ok && first != irtext.Print(f) {
			t.Fatalf("first\n%s\nthen\n%s", first, irtext.Print(f))
		}
		texts[symbol] = irtext.Print(f)
	}
	return f
}

func TestWhatTheOptimizerIsGiven(t *testing.T) {
	const union = "union u { int i[2]; float f; };"
	tests := []struct {
		source  string
		options lower.Options
		pattern string
		count   int
	}{
		{source: "int f(int a, unsigned b) { return a + 1 + b + (a << 2); }", pattern: "no_signed_wrap", count: 1},
		{source: "int f(int a) { return a + 1; }", options: lower.Options{WrapSigned: true}, pattern: "no_signed_wrap"},
		{source: "int f(int *p, int n) { return *p / n; }", pattern: "no_trap", count: 2},
		{source: "const int a[2] = {1, 2}; int b[2]; int f(int i) { return a[i] + b[i]; }", pattern: "read_only", count: 1},
		{source: "static const short a[2] = {1, -2}; int f(void) { return a[1]; }", pattern: "return -2", count: 1},
		{source: "void f(volatile int *p) { *p; *p = 1; }", pattern: "volatile", count: 2},

		{source: "void f(int *p, unsigned *q, float *r) { *p = *q = *r; }", pattern: "store.*region=2", count: 2},
		{source: "void f(int *p) { *p = 1; }", options: lower.Options{NoStrictAliasing: true}, pattern: "region"},
		{source: union + "void f(union u *p, char *c) { p->i[*c] = p->f; }", pattern: "region"},
		{source: "struct __attribute__((may_alias)) s { int i; }; int f(struct s *p) { return p->i; }", pattern: "region"},

		{source: "void g(void); void f(int n) { while (n--) g(); }", pattern: "branch", count: 2},
		{source: "void g(void); void f(int n) { while (({ n--; })) g(); }", pattern: "branch", count: 1},
		{source: "void g(void); void f(int a, int b) { if (!(a < b) && b > 3) g(); }", pattern: "cmp", count: 2},
		{source: "void g(void); void f(int a) { if (__builtin_expect(!!(a > 1), 0)) g(); }", pattern: "!cold", count: 1},
		{source: "void exit(int), g(void); void f(void) { exit(1); g(); }", pattern: "call", count: 1},

		{source: "int f(int x) { switch (x) { case 1: x++; case 2: x++; case 3: x++; case 5: x++; case 8: x++; } return x; }", pattern: "switch", count: 1},
		{source: "int f(int x) { switch (x) { case 1: x++; case 200: x++; case 300: x++; case 500: x++; case 800: x++; } return x; }", pattern: "cmp slt", count: 1},
		{source: "int f(int x) { switch (x) { case ' ': case '\\t': case '\\n': return 1; } return 0; }", pattern: "cmp", count: 1},

		{source: "struct s { long a[3]; }; void f(struct s *p, struct s *q) { *p = *q; }", pattern: "store", count: 3},
		{source: "struct s { long a[99]; }; void f(struct s *p, struct s *q) { *p = *q; }", pattern: "call", count: 1},
		{source: "struct s { char a; int b : 4; char c; }; void f(struct s *p) { p->b = 1; }", pattern: `store.i8 \[\w+ \+ 1\]`, count: 1},
		{source: "#include <stddef.h>\nint memcmp(const void *, const void *, size_t); int f(char *p) { return !memcmp(p, \"abcd\", 4); }", pattern: "load|call", count: 1},
	}
	for _, test := range tests {
		text := irtext.Print(lowered(t, test.source, test.options))
		if got := len(regexp.MustCompile(test.pattern).FindAllString(text, -1)); got != test.count {
			t.Errorf("%s\nhas %d matches of %q, want %d:\n%s", test.source, got, test.pattern, test.count, text)
		}
	}
}

// TestClassification shows how a struct is passed and returned. A pointer for both means memory.
func TestClassification(t *testing.T) {
	const inMemory = "(i64, i64) -> (i64)"
	for members, want := range map[string]string{
		"":                                       "() -> ()",
		"char a[3];":                             "(i32) -> (i32)",
		"float a, b, c;":                         "(f64, f32) -> (f64, f32)",
		"float a; int b; double c;":              "(i64, f64) -> (i64, f64)",
		"float a; _Complex float b;":             "(f64, f32) -> (f64, f32)",
		"float a; int : 0; float b;":             "(f64) -> (f64)",
		"_Alignas(16) int a;":                    "(i64) -> (i64)",
		"_Float128 a;":                           "(v128) -> (v128)",
		"long double a;":                         "(i64, i64) -> ()",
		"long a[3];":                             inMemory,
		"char a; int b PACKED;":                  inMemory,
		"union { long double a; int b; };":       inMemory,
		"struct PACKED { int a; char b; } c[2];": "(i64, i32) -> (i64, i32)",
	} {
		source := "#define PACKED __attribute__((packed))\nstruct s { " + members + " } f(struct s x) { return x; }"
		if got := lowered(t, source, lower.Options{}).Signature.String(); got != want {
			t.Errorf("%s: got %s, want %s", members, got, want)
		}
	}
}

func TestOnlyWhatIsNeededHasASymbol(t *testing.T) {
	const source = "static inline int unused(void) { return 1; } static int used(void) { return 2; } int f(void) { return used(); }"
	translation, err := c.Translate("test.c", source, c.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if file := translation.Object; file.Unit.NumFuncs() != 2 || len(file.Roots) != 1 || file.Unit.Name(file.Roots[0]) != "f" {
		t.Errorf("%d functions, and the roots %v", file.Unit.NumFuncs(), file.Roots)
	}
}
