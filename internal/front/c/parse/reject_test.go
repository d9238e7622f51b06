package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/c/parse"
)

// A diagnosed program has an @ at the place of its only message.
type diagnosed struct{ text, message string }

func body(statements string) string { return "void f(int i, int *p, double d) { " + statements + " }" }

var invalid = []diagnosed{
	{"int x@ int y;", "expected ';' before 'int'"},
	{"int x = @;", "expected expression before ';' token"},
	{"void f(void) @{", "expected '}' at end of input"},
	{"@foo x;", "unknown type name 'foo'"},
	{"int @float x;", "two or more data types in declaration specifiers"},
	{"@unsigned float x;", "invalid combination of type specifiers"},
	{"@long long long x;", "invalid combination of type specifiers"},
	{"static @extern int x;", "multiple storage classes in declaration specifiers"},
	{"register int @x;", "file-scope declaration of 'x' specifies 'register'"},
	{"@restrict int x;", "invalid use of 'restrict' on type 'int'"},
	{"int x; long @x;", "conflicting types for 'x'"},
	{"int f(); int @f(char);", "conflicting types for 'f'"},
	{"int x = 1; int @x = 2;", "redefinition of 'x'"},
	{"int x; static int @x;", "static declaration of 'x' follows non-static declaration"},
	{"typedef int x; int @x;", "'x' redeclared as different kind of symbol"},
	{"struct S @s;", "storage size of 's' isn't known"},
	{"int @a[-1];", "size of array 'a' is negative"},
	{"struct @S { char a[1L << 62], b[1L << 62]; };", "type 'struct S' is too large"},
	{"int n; int @a[n];", "variably modified 'a' at file scope"},
	{"int @a[2][];", "array type has incomplete element type 'int[]'"},
	{"int @f(void)[2];", "'f' declared as function returning 'int[2]'"},
	{"void f(int a, int @a);", "redefinition of parameter 'a'"},
	{"void f(int, @void);", "'void' must be the only parameter, and unqualified"},
	{"int f(long); int f(a) int @a; {}", "argument 'a' doesn't match prototype"},
	{"struct S { int a; struct { int @a; }; };", "duplicate member 'a'"},
	{"struct S { struct S @s; };", "field 's' has incomplete type"},
	{"struct S { int @a : 33; };", "width of 'a' exceeds its type"},
	{"struct S { float @a : 1; };", "bit-field 'a' has invalid type 'float'"},
	{"struct S { int n, @a[], b; };", "flexible array member not at end of struct"},
	{"struct S {}; struct @S {};", "redefinition of 'struct S'"},
	{"struct S; union @S *p;", "'S' defined as wrong kind of tag"},
	{"enum { A = 0x7fffffff, @B };", "overflow in enumeration values"},
	{"enum { A = @1.5 };", "enumerator value is not an integer constant"},
	{`@_Static_assert(1 > 2, "no");`, `static assertion failed: "no"`},
	{"_Alignas(@3) int x;", "requested alignment '3' is not a positive power of 2"},
	{`int @f(void) __attribute__((alias("g")));`, "'f' aliased to undefined symbol 'g'"},

	{"int x = @08;", `invalid digit "8" in a constant of base 8`},
	{"int x = @1lul;", `invalid suffix "lul" on integer constant`},
	{"double x = @1e;", "exponent has no digits"},
	{"int y, x = @y;", "initializer element is not constant"},
	{"int x = 1 @/ 0;", "initializer element is not constant"},
	{"int y; int x = @(int)&y;", "initializer element is not constant"},
	{"_Thread_local int y; int *x = @&y;", "initializer element is not constant"},
	{"int a[2] = @1;", "an array must be initialized with braces or a string literal"},
	{"int a[2] = {@[2] = 1};", "array index in initializer exceeds array bounds"},
	{"struct S { int a; } s = {.@b = 1};", "'struct S' has no member named 'b'"},
	{"struct { int n, a[]; } s[] = {{1, {@2}}};", "initialization of flexible array member in a nested context"},

	{body("@x = 1; x = 2;"), "'x' undeclared"},
	{body("int @i;"), "redeclaration of 'i'"},
	{body("1 @= i;"), "lvalue required as operand of assignment"},
	{body("const int c = 0; c@++;"), "increment of read-only variable 'c'"},
	{body("struct { const int c; } a, b; a @= b;"), "assignment of read-only variable 'a'"},
	{body("int a[1]; a @= p;"), "assignment to expression with array type"},
	{body("d @= p;"), "incompatible types in assignment to 'double' from 'int *'"},
	{body("i @= f(0, 0, 0);"), "void value not ignored as it ought to be"},
	{body("d @% 2;"), "invalid operands to '%' (have 'double' and 'int')"},
	{body("p @+ p;"), "invalid operands to '+' (have 'int *' and 'int *')"},
	{body("p @- &d;"), "invalid operands to '-' (have 'int *' and 'double *')"},
	{body("struct S *s; s@++;"), "arithmetic on pointer to incomplete type 'struct S'"},
	{body("@~d;"), "wrong type argument to unary '~' (have 'double')"},
	{body("@*i;"), "invalid type argument of unary '*' (have 'int')"},
	{body("@&1;"), "lvalue required as unary '&' operand"},
	{body("register int r; @&r;"), "address of register variable 'r' requested"},
	{body("struct { int b : 1; } s; @sizeof s.b;"), "'sizeof' applied to a bit-field"},
	{body("p@[d];"), "array subscript is not an integer"},
	{body("i@.x;"), "request for member 'x' in 'int', which is not a structure or union"},
	{body("@i();"), "called object of type 'int' is not a function or function pointer"},
	{body("@f(1);"), "too few arguments to 'f': expected 3, have 1"},
	{body("f(1, @d, 2);"), "incompatible types in passing argument 2 of 'f' as 'int *' from 'double'"},
	{body("@(double)p;"), "cannot cast 'int *' to 'double'"},
	{body("i @? p : d;"), "type mismatch in conditional expression ('int *' and 'double')"},
	{body("@_Generic(d, int: 0);"), "'_Generic' selector of type 'double' is not compatible with any association"},
	{body("struct S {} s; if (@s);"), "used a value of type 'struct S' where a scalar is required"},
	{body("@break;"), "break statement not within loop or switch"},
	{body("switch (i) @continue;"), "continue statement not within a loop"},
	{body("switch (@d);"), "switch quantity not an integer"},
	{body("switch (i) { case 1 ... 3: @case 2:; }"), "duplicate case value"},
	{body("switch (i) { case @i:; }"), "case label is not an integer constant"},
	{body("switch (i) { int a[i]; @case 1:; }"), "switch jumps into scope of identifier with variably modified type"},
	{body("goto @l;"), "label 'l' used but not defined"},
	{body("l: @l:;"), "duplicate label 'l'"},
	{body("goto @l; int a[i]; l:;"), "jump into scope of identifier with variably modified type"},
	{body("({ l:; }); goto @l;"), "jump into statement expression"},
	{body("int a[][i] = @{{1}};"), "variable-sized object may not be initialized except with an empty initializer"},
	{body("static int @a[i];"), "storage size of 'a' isn't constant"},
	{body("__builtin_va_list a; @__builtin_va_start(a, d);"), "'va_start' used in function with fixed arguments"},
	{body("__builtin_add_overflow(@d, i, p);"), "argument 1 of '__builtin_add_overflow' must be an integer"},
}

var unsupported = []diagnosed{
	{body("void @g(void) { i++; }"), "nested functions are not supported"},
	{body("struct { int @a[i]; } s;"), "field 'a' has a variable size, which is not supported"},
	{body("@__builtin_apply_args();"), "the builtin '__builtin_apply_args' is not supported"},
	{"void f(void) __attribute__((@ms_abi));", "the 'ms_abi' attribute is not supported"},
	{`void f(void) __attribute__((optimize(@"O2,trapv")));`, "the 'optimize' attribute is not supported with 'trapv'"},
	{`register long @r __asm__("rbx");`, "global register variables are not supported"},
	{"@_Float16 h;", "'_Float16' is not supported"},
	{"char a[] = {[0 ... 1L << 40] = @1};", fmt.Sprintf("ranges in an initializer expand to more than %d values", parse.MaxRepeats)},
	{"char a[] = {[1L << 40] = @1};", fmt.Sprintf("initialized data is larger than %d bytes", parse.MaxImage)},
}

var suspect = []diagnosed{
	{"static @x;", "type defaults to 'int' in declaration of 'x'"},
	{"int a[1] = {1, @2};", "excess elements in initializer"},
	{"int x __attribute__((@unheard_of(1)));", "'unheard_of' attribute directive ignored"},
	{body("@g();"), "implicit declaration of function 'g'"},
	{body("p @= i;"), "assignment to 'int *' from 'int' makes pointer from integer without a cast"},
	{body("p @= &d;"), "assignment to 'int *' from 'double *' is between incompatible pointer types"},
	{body("const int *c; p @= c;"), "assignment to 'int *' from 'const int *' discards 'const' from the pointer's target"},
}

func (d diagnosed) source() string { return strings.Replace(d.text, "@", "", 1) }

func (d diagnosed) check(t *testing.T, severity string) {
	t.Helper()
	unit, got := parseText(t, d.source(), false)
	want := fmt.Sprintf("1:%d: %s: %s", strings.Index(d.text, "@")+1, severity, d.message)
	if (unit == nil) != (severity == "error") || !slices.Equal(got, []string{want}) {
		t.Errorf("%s\n got %q\nwant %q", d.text, got, want)
	}
}

func TestDiagnostics(t *testing.T) {
	for _, d := range slices.Concat(invalid, unsupported) {
		d.check(t, "error")
	}
	for _, d := range suspect {
		d.check(t, "warning")
	}
}

func TestGCCRejectsTheSame(t *testing.T) {
	gcc := findGCC(t)
	for _, d := range invalid {
		if _, err := gcc(d.source(), "-S", "-o", "-"); err == nil {
			t.Errorf("gcc accepts %s", d.source())
		}
	}
}

func TestRecovery(t *testing.T) {
	_, got := parseText(t, `struct S { int a b; int c; } s;
int t[] = {1, ), 3};
int f(int x) {
	if (x +) { x++; } else { x--; }
	s.c = missing + s.none;
	return x
}
unknown g(void) { return g()->x; }
int last = f;
`, false)
	want := []string{
		"1:17: error: expected ';' before 'b'",
		"2:15: error: expected expression before ')' token",
		"4:9: error: expected expression before ')' token",
		"5:8: error: 'missing' undeclared",
		"5:19: error: 'struct S' has no member named 'none'",
		"6:10: error: expected ';' before '}' token",
		"8:1: error: unknown type name 'unknown'",
		"9:12: warning: initialization of 'int' from 'int (*)(int)' makes integer from pointer without a cast",
		"9:12: error: initializer element is not constant",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestLimits(t *testing.T) {
	nested := func(open, middle, end string) func(int) string {
		return func(n int) string { return strings.Repeat(open, n) + middle + strings.Repeat(end, n) }
	}
	for _, shape := range []struct {
		make  func(int) string
		limit int
	}{
		{nested("(", "i", ")"), parse.MaxNesting},
		{nested("{", "", "}"), parse.MaxNesting},
		{nested("if (i) i++; else ", "", ""), parse.MaxNesting},
		{nested("i = ", "0", ""), parse.MaxNesting},
		{nested("struct { ", "int x", "; } x"), parse.MaxNesting},
		{func(n int) string { return "int " + nested("(", "x", ")")(n) }, parse.MaxNesting},
		{func(n int) string { return "int x = " + nested("{", "1", "}")(n) }, parse.MaxNesting},
		{nested("", "i", " + i"), parse.MaxOperators},
	} {
		mustParse(t, body(shape.make(shape.limit-10)+";"))
		if _, got := parseText(t, body(shape.make(shape.limit+10)+";"), false); len(got) != 1 || !strings.Contains(got[0], fmt.Sprint(shape.limit)) {
			t.Errorf("%s: got %q", shape.make(2), got)
		}
	}
}

// FuzzParse checks that any text gives either a well-formed tree or a message.
func FuzzParse(f *testing.F) {
	for _, text := range accepted {
		f.Add(withPrelude(text))
	}
	for _, d := range slices.Concat(invalid, unsupported, suspect) {
		f.Add(d.source())
	}
	for line := range strings.Lines(staticData) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if unit, messages := parseText(t, text, false); unit == nil && messages == nil {
			t.Error("refused without a message")
		}
	})
}
