package parse_test

import (
	"strings"
	"testing"
)

// prelude lets programs assert values and types.
const prelude = `
#define A(...) _Static_assert(__VA_ARGS__, #__VA_ARGS__);
#define IS(e, t) A(__builtin_types_compatible_p(__typeof__(e) *, __typeof__(t) *))
#define OFFSET __builtin_offsetof
`

var accepted = map[string]string{
	"integer constants": `IS(1, int) IS(2147483648, long) IS(0x80000000, unsigned) IS(1ul, unsigned long) IS(1LLU, unsigned long long)
		IS(0xffffffffffffffff, unsigned long) IS('a', int) IS(u'a', unsigned short) A(0b101 == 5 && 017 == 15 && '\377' == -1 && L'é' == 233)`,
	"strings": `A(sizeof "a\x41\101\u00e9" == 6) A(sizeof L"a" "b" == 12) A(sizeof u"\U0001F600" == 6) A(sizeof u8"é" == 3)
		void f(void) { IS(__func__, const char[2]) }`,
	"usual conversions": `short s; unsigned u; long l; unsigned long ul; float f; _Float32 g; _Float32x h;
		IS(s + s, int) IS(u + l, long) IS(1LL + ul, unsigned long long) IS(f + ul, float) IS(f + g, _Float32) IS(h + 1.0, double)
		IS(s << l, int) IS(f * 1i, _Complex float) IS((__int128)1 + ul, __int128) IS(1 ? s : s, int) IS((s, s), short) IS(s += l, short)`,
	"bit-field promotion": `struct { unsigned a : 31, b : 32; unsigned long c : 3; } s;
		IS(+s.a, int) IS(+s.b, unsigned) IS(s.c + 0, int) IS((unsigned)s.a + 0, unsigned) IS((s.a = 1) + 0, int) IS((0, s.a) + 0, int)`,
	"wide bit-fields": `struct { unsigned long a : 40; long b : 41; } s; IS(s.a + 1L, long) IS(s.a * 1.f, float)
		A((1 ? -1 : s.a) == 0xffffffffff && ~(1 ? 0 : s.a) >> 39 == 1 && (1 ? 1 : s.a) << 39 << 1 == 0 && (1 ? -1 : s.a + s.b) < 0)`,
	"conditional pointers": `const int *c; volatile int *v; void *p; int (*a)[], (*b)[3];
		IS(1 ? c : v, const volatile int *) IS(1 ? c : p, const void *) IS(1 ? (void *)0 : c, const int *) IS(1 ? a : b, int (*)[3])
		A(sizeof *(1 ? a : b) == 12)`,
	"declarators": `int *(*f[2])(int, char[]), (g)(int (int)), (*h(void))[3]; typedef int T; void k(int (T)), m(unsigned T);
		typedef int *F(int, char *); IS(f, F *[2]) IS(g, int(int (*)(int))) A(sizeof *h() == 12) IS(k, void(int (*)(int)))
		void n(int a[const static 1], int b[*][*]);`,
	"typedef shadowing": `typedef int T; int f(void) { T T = 1; { enum { T }; } return T; } struct S { T T; }; void g(void) { T: goto T; }`,
	"tags": `struct S; struct S *p; struct S { char c; }; A(sizeof *p == 1) void f(void) { struct S; struct S *q; struct S { int i; }; A(sizeof *q == 4) }
		struct A { int a; struct { union { char b; long c; }; }; char tail[]; }; A(OFFSET(struct A, c) == 8 && OFFSET(struct A, tail[3]) == 19)
		struct E {}; A(sizeof(struct E) == 0) A((long)&((struct A *)0)->tail[1] == 17)`,
	"enumerations": `enum U { U0 }; enum S { S0 = -1, S1 }; enum L { L0 = 1L << 40 }; enum __attribute__((packed)) P { P0 = 200 };
		typedef enum F F; enum F { F0 = -1 }; A((enum U)-1 > 0 && (enum S)-1 < 0 && (F)-1 < 0 && S1 == 0)
		A(sizeof(enum L) == 8 && sizeof L0 == 8 && sizeof(enum P) == 1) IS(P0, int)`,
	"array lengths": `int a[] = {1, [5] = 2, 3}, b[][2] = {1, 2, 3}, c[] = {[1 ... 3] = 1}; char s[] = "ab", t[] = {"abc"}; extern int e[]; int e[4];
		A(sizeof a == 28 && sizeof b == 16 && sizeof c == 16 && sizeof s == 3 && sizeof t == 4 && sizeof e == 16 && sizeof (int[]){1, 2} == 8)`,
	"old style": `f(a, b, c) char *b; float c; { return a + *b + c; } int g(char); int g(c) char c; { return c; } static x;
		void h() { later(1); IS(strlen(""), unsigned long) } void later(int i) {}`,
	"generic selection": `const int c; int a[2]; A(_Generic(c, int: 1, const int: 0) && _Generic(a, int *: 1, default: 0) && _Generic('a', char: 0, default: 1))`,
	"alignment": `_Alignas(32) char a; typedef int Low __attribute__((aligned(1))); struct S { char c; Low l; }; struct B { char c[2]; };
		A(__alignof__(a) == 32 && sizeof(struct S) == 5 && _Alignof(_Atomic struct B) == 2 && _Alignof(long double) == 16)
		#pragma pack(push, 2)
		struct P { char c; long l; };
		#pragma pack(pop)
		struct Q { char c; long l; }; A(sizeof(struct P) == 10 && sizeof(struct Q) == 16)
		struct Huge { char a[1L << 62]; int b; }; A(OFFSET(struct Huge, b) == 1L << 62)`,
	"variable-length arrays": `long f(int n, int m[n][n]) { typedef int Row[n + 1]; Row a[2], *p = a; p++; return sizeof a + (p - a) + sizeof(int[n]) + m[1][1]; }`,
	"statements": `int f(int x) { static void *t[] = {&&a, &&b}; static int d = &&b - &&a; __auto_type y = x ?: 2;
		switch (x) { case 1 ... 3: default: a: x++; } for (int i = 0;;) break; do continue; while (0);
		goto *t[x]; b: return ({ __label__ a; if (y) goto a; a: y; }); }`,
	"vectors": `typedef int V __attribute__((vector_size(16))); typedef float F __attribute__((vector_size(16))); typedef int W __attribute__((mode(DI)));
		IS(W, long) V f(V a, F b) { IS(b < b, V) IS(a[0], int) a[1] = 2; a += 1; a = -a << 2;
		return __builtin_shuffle(a, a) + __builtin_shufflevector(a, a, 0, 7, -1, 1) + __builtin_convertvector(b * 2, V) + (V)b + (V){1}; }`,
	"unions": `typedef union { int *i; char *c; } U __attribute__((transparent_union)); void g(U); union N { int i; double d; };
		double f(char *c) { g(c); g(0); return ((union N)1.0).d; }`,
	"complex": `_Complex double z; double f(void) { __imag__ z = 1; z = ~z * 2; return z ? __real__ z : __builtin_cimag(z + 1); }`,
	"folded builtins": `A(__builtin_clz(1) == 31 && __builtin_ctzl(8) == 3 && __builtin_ffs(0) == 0 && __builtin_clrsb(-2) == 30 && __builtin_parity(7))
		A(__builtin_bswap16(0x1234) == 0x3412 && __builtin_strlen("abc") == 3 && __builtin_abs(-2) == 2 && __builtin_expect(1, 0))
		A(__builtin_isnan(__builtin_nan("")) && __builtin_isinf_sign(-__builtin_inff()) == -1 && __builtin_fpclassify(0, 1, 2, 3, 4, 1e-310) == 3)
		A(__builtin_add_overflow_p(127, 1, (char)0) && __builtin_constant_p(1 + 1) && __builtin_choose_expr(0, 0, 1) && __builtin_classify_type(1.0) == 8)`,
	"running builtins": `#include <stdarg.h>
		struct Big { long a[3]; } big; _Atomic int n; char *p; float x;
		int f(int c, ...) { va_list a, b; va_start(a, c); va_copy(b, a); c = va_arg(b, int); va_end(a); n += 2; float y;
		__atomic_load(&x, &y, 0); __atomic_store(&big, &big, 5); p = __atomic_add_fetch(&p, 1, c); __sync_nand_and_fetch(p, 1);
		__builtin_memcpy(__builtin_alloca(c), p, 1); __asm__("" : [c] "+r"(c) : "m"(x) : "memory");
		return __sync_bool_compare_and_swap(p, 1, 2) + __builtin_mul_overflow(c, 2L, p) + __builtin_isless(x, 1) + __builtin_isnormal(x); }`,
	"array in a value": `struct S { int a[2]; } g(void); int f(void) { return g().a[1]; }`,

	"C23": c23 + `constexpr int n = 1'000; int a[n]; static_assert(sizeof a == 4000); enum E : unsigned char { X = 255 }; A(sizeof X == 1)
		[[nodiscard, gnu::noinline]] bool f(int, ...) { auto d = 1.0; IS(d, double) typeof_unqual(n) m = {}; m++; int *p = nullptr;
		l: int z[m] = {}; switch (m) { case 1: [[fallthrough]]; default: } return p || true; } void g(); IS(g, void(void))`,
}

func withPrelude(text string) string {
	if rest, found := strings.CutPrefix(text, c23); found {
		return c23 + prelude + rest
	}
	return prelude + text
}

func TestAccepted(t *testing.T) {
	for name, text := range accepted {
		t.Run(name, func(t *testing.T) { mustParse(t, withPrelude(text)) })
	}
}

func TestGCCAcceptsTheSame(t *testing.T) {
	gcc := findGCC(t)
	for name, text := range accepted {
		if strings.HasPrefix(text, c23) {
			continue
		}
		if out, err := gcc(withPrelude(text), "-fsyntax-only"); err != nil {
			t.Errorf("%s: %s", name, out)
		}
	}
}

func TestSystemHeaders(t *testing.T) {
	findGCC(t) // where it is installed, so are the C library's headers
	text := "#define _GNU_SOURCE\n#define __OPTIMIZE__ 1\n" + prelude
	for name := range strings.FieldsSeq(`assert ctype errno error fcntl fenv inttypes locale netinet/in pthread setjmp signal
		stdio stdlib string sys/socket sys/stat sys/wait tgmath time unistd wchar`) {
		text += "#include <" + name + ".h>\n"
	}
	text += "IS(sin(1), double) IS(pow(1.f, 2.f), float) IS(fabs(I), float) IS(sqrt(1.0L * I), _Complex long double) IS(fadd(1, 2.f), float)"
	if unit, messages := parseText(t, text, true); unit == nil || messages != nil {
		t.Error(strings.Join(messages, "\n"))
	}
}
