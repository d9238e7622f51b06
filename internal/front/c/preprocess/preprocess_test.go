package preprocess

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/honejit/hone/internal/front/c/token"
)

// inMemory returns a configuration whose only files are those given as path, text, path, text.
func inMemory(files ...string) Config {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(files, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return Config{
		Open:         func(path string) (fs.File, error) { return fsys.Open(path) },
		Dirs:         []string{"a", "b"},
		NoPredefined: true,
		Now:          time.Date(2020, 3, 4, 5, 6, 7, 0, time.UTC),
		HasBuiltin:   func(name string) bool { return name == "__builtin_trap" },
		HasAttribute: func(name string) bool { return name == "packed" },
	}
}

// spellings cuts preprocessed text into tokens.
func spellings(text string) []string {
	p := New("", "", Config{Preprocessed: true})
	var list []string
	l := p.newLexer(text, 0)
	for t := l.next(); t.Kind != token.EOF; t = l.next() {
		list = append(list, p.Names.Spelling(t))
	}
	return list
}

func checkExpansion(t *testing.T, cfg Config, source, want string) {
	t.Helper()
	p := New("main.c", source, cfg)
	got := string(p.Text(Format{NoMarkers: true}))
	if !slices.Equal(spellings(got), spellings(want)) || p.Diags.String() != "" {
		t.Errorf("%s\n got: %s\nwant: %s\n%s", source, got, want, p.Diags)
	}
}

var expansions = []struct{ source, want string }{
	// Rescanning.
	{"#define a a b\n#define b a\na b", "a a a b"},
	{"#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2*9*g"},
	{"#define f(x) x\nf(f)(1) f\n(2) f + f", "f(1) 2 f + f"},
	{"#define f(x) [x]\n#define open f(open\nopen)", "[open]"},
	{"#define E\n#define later(m) m E\n#define f() 1\n#define id(x) x\nlater(f)() id(later(f)())", "f() 1"},
	{"#define f(x) x\nf(1\n#define N 2\n#if N\nN\n#endif\n)", "1 2"},
	{"#define f(x) x\nf\n#define N 2\n(N)", "f(2)"},
	// # and ##.
	{"#define s(x) #x\ns( a  +\n\"\\n\" '\"' ) s() s(\\n)", `"a + \"\\n\" '\"'" "" "\n"`},
	{"#define s(x) #x\n#define t(x) s(x)\n#define E\n#define f(a,b) [a b]\nt(x E+E y) t(f(,1)) t(f(1,))", `"x + y" "[ 1]" "[1 ]"`},
	{"#define c(a,b,d) a##b##d\nc(1,2,3) c(,4,) c(,,) c(<,<,=) c(x y,,z w) c(L,,\"s\")", `123 4 <<= x yz w L"s"`},
	{"#define h # ## #\n#define s(x) #x\n#define t(x) s(x)\nt(a h b)", `"a ## b"`},
	{"#define w(x) L ## #x\nw(a)", `L"a"`},
	{"#define c(a,b) a##b\n#define xy 1\n#define x 2\nc(x,y) c(c,)(x,y)", "1 c(2,y)"},
	{"#define m -\n#define id(x) x\n-m id(+)+ id(a)id(b) id(/)* id(1e)+ id(.).id(.)", "- - + + a b / * 1e + . . ."},
	{"#define s(x) #x\n#define t(x) s(x)\n#define E\n#define f(a,b) a b\n#define id(x) x\nt(f(<,)>) t(id(< E)>)", `"< >" "< >"`},
	// Variable arguments.
	{"#define f(a,...) g(a,##__VA_ARGS__)\nf(1) f(1,) f(1,2,3)", "g(1) g(1,) g(1,2,3)"},
	{"#define f(rest...) g(0,##rest) #rest\nf() f(1, 2)", `g(0) "" g(0,1,2) "1, 2"`},
	{"#define E\n#define f(...) g(0 __VA_OPT__(,) __VA_ARGS__)\nf() f(E) f(1)", "g(0) g(0) g(0,1)"},
	{"#define f(a,...) x##__VA_OPT__(a b)##y #__VA_OPT__(a##a  a)\nf(1) f(1,2) f(,2)", `xy "" x1 by "11 1" x by ""`},
	// Spelling.
	{"#def\\\nine A\\\nB 1\\ \n2 /\\\n* *\\\n/ +\\\n+\nAB \"a\\\\\nn\" .\\\n.\\\n. // x\\\ny", `12 ++ "a\n" ...`},
	{"\ufeff#define A 1 \\\r\n 2\r\nA\r\n#if 0\r\n#else\r\nB\r\n#endif", "1 2 B"},
	{"%:define s(a,b) %:a a%:%:b\ns(<:,) <% %>", `"<:" <: <% %>`},
	{"#define caf\\u00e9 1\ncafé a$b", "1 a$b"},
	// Conditions.
	{"#if 0\n#if 1/0\n#else\nit's\n#endif\n/*\n#endif\n*/ \"/*\"\n#elif 1\na\n#elif 1/0\n#else\n#endif", "a"},
	{"#define A\n#ifndef A\n#elifdef B\n#elifndef B\nb\n#endif", "b"},
	{"#if -1 > 0u && -1 < 0 && (1 ? -1 : 0u) > 0 && -8 >> 1 == -4 && 1 << -1 == 0 && 7 / -2 == -3\na\n#endif", "a"},
	{"#if (0 && 1/0) || (1 || 1%0) && 010 + 0x10 + 0b10 == 26ull && 2 + 3 * 4 == 14\na\n#endif", "a"},
	{"#if 'a' == 97 && '\\377' < 0 && L'\\xff' == 255 && '\\0' == 0 && 'ab' == 0x6162 && '\\n' == 10 && '\\'' == 39\na\n#endif", "a"},
	{"#define D defined(D)\n#if D && defined D && !defined E && !unknown\na\n#endif", "a"},
	// Built-in macros.
	{"#define L __LINE__\nL\n#line 40 \"x.y\"\nL __FILE__\n# 7 \"z\"\nL __COUNTER__ __COUNTER__", `2 40 "x.y" 7 0 1`},
	{"#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n_Pragma(\"pop_macro(\\\"A\\\")\") A", "A 1"},
	{"#define P(x) _Pragma(#x)\n#define id(x) x x\n#define N 1\nid(P(pack(1)))\n#pragma omp N", "#pragma pack(1) #pragma pack(1) #pragma omp N"},
}

func TestExpansion(t *testing.T) {
	for _, c := range expansions {
		checkExpansion(t, inMemory(), c.source, c.want)
	}
}

func TestQueries(t *testing.T) {
	checkExpansion(t, inMemory("a/x.h", ""), `__DATE__ __TIME__
#define x y
#define H "x.h"
__has_include(<x.h>) __has_include(H) __has_include(<y.h>) __has_builtin(__builtin_trap) __has_builtin(f)
__has_attribute(__packed__) __has_attribute(f) __has_c_attribute(gnu::packed) __has_c_attribute(packed) __has_c_attribute(nodiscard)`,
		`"Mar  4 2020" "05:06:07" 1 1 0 1 0 1 0 1 0 202003`)
}

func TestIncludes(t *testing.T) {
	cfg := inMemory(
		"a/x.h", "ax __INCLUDE_LEVEL__\n#include_next <x.h>", "b/x.h", "bx __FILE__\n#include \"y.h\"", "b/y.h", "by", "a/y.h", "ay",
		"once.h", "#pragma once\nonce", "guard.h", "// c\n#if !defined(G)\n#define G\nguard\n#endif\n",
		"tail.h", "#ifndef T\n#define T\n#endif\ntail", "head.h", "head\n#ifndef H\n#define H\n#endif",
		"else.h", "#ifndef E\n#define E\n#else\nelse\n#endif", "data", "AB", "empty", "",
		"first.h", "first", "macros.h", "#include \"once.h\"\nhidden\n#define M m")
	twice := func(name string) string { return strings.Repeat("#include \""+name+".h\"\n", 2) }
	checkExpansion(t, cfg, "#define N <x.h>\n#include N\nend", `ax 1 bx "b/x.h" by end`)
	checkExpansion(t, cfg, twice("once")+twice("guard")+"#undef G\n"+twice("guard")+twice("tail")+twice("head")+twice("else"),
		"once guard guard tail tail head head else")
	checkExpansion(t, cfg, "#embed \"data\" prefix(1,)\n#embed \"data\" limit(2-1)\n#embed \"empty\" if_empty(e)\n__has_embed(\"empty\")", "1,65,66 65 e 2")
	cfg.IncludeFiles, cfg.MacroFiles = []string{"first.h"}, []string{"macros.h"}
	cfg.Definitions = []Definition{{Text: "A"}, {Text: "F(x)=x=x"}, {Text: "B=2"}, {Text: "B", Undefine: true}}
	checkExpansion(t, cfg, "M A F(3) B", "first m 1 3=3 B")
}

func TestDialects(t *testing.T) {
	cfg := inMemory()
	cfg.Dialect, cfg.Trigraphs = token.Dialect{Year: 2023}, true
	checkExpansion(t, cfg, "??=if true && 1'000 == 1000\n__STDC_VERSION__\n#endif", "202311L")
	cfg = inMemory()
	cfg.Assembler = true
	checkExpansion(t, cfg, "#define N 4\n# a comment\nmov $N, %eax", "# a comment mov $4, %eax")
}

// diagnose reads a unit as the parser would, and returns what is reported.
func diagnose(source string, cfg Config) string {
	p := New("main.c", source, cfg)
	for p.Next().Kind != token.EOF {
	}
	return p.Diags.String()
}

func TestErrors(t *testing.T) {
	doubling := "#define A0 x\n"
	for i := range 40 {
		doubling += fmt.Sprintf("#define A%d A%d A%[2]d\n", i+1, i)
	}
	nest := func(open, inside string, n int) string {
		return strings.Repeat(open, n) + inside + strings.Repeat(")", n)
	}
	for source, want := range map[string]string{
		"#include <no.h>":             "main.c:1:10: fatal error: no.h: No such file",
		"#include no":                 "expects \"FILENAME\"",
		"#include \"self.h\"":         "nested more than 200 deep",
		"#if 1":                       "1:2: error: unterminated #if",
		"#if 0\n#else\n#else\n#endif": "3:2: error: #else after #else",
		"#endif":                      "#endif without #if",
		"#if 1 +\n#endif":             "1:8: error: expected a value",
		"#if 1 2\n#endif":             "missing binary operator",
		"#if 1.0\n#endif":             "not an integer constant",
		"#if 1/0\n#endif":             "division by zero",
		"#bogus":                      "invalid preprocessing directive #bogus",
		"#error it's  bad":            "#error it's  bad",
		"#define f(a,a)":              "duplicate macro parameter",
		"#define f(a":                 "expected ')'",
		"#define f(a) #b":             "not followed by a macro parameter",
		"#define f a ##":              "either end",
		"#define f(...) __VA_OPT__":   "operand in parentheses",
		"#define A 1\n#define A 2":    "2:9: warning: \"A\" redefined",
		"#define f(a) a\nf(1,2)":      "passed 2 arguments, but takes just 1",
		"#define f(a,b) a\nf(1)":      "requires 2 arguments, but only 1 given",
		"#define f(a) a\nf(1":         "unterminated argument list",
		"#define f(a,b) a##b\nf(/,/)": "does not give a valid preprocessing token",
		"#line x":                     "not a line number",
		"a /* b":                      "1:3: error: unterminated comment",
		"a \"b":                       "missing terminating \" character",
		"\t@":                         "1:9: error: stray '@' in program",
		strings.Repeat("@", 30):       "terminated due to -fmax-errors=20",
		doubling + "A40":              "42:1: fatal error: macro expansion takes more than",
		"#if " + nest("(", "1", 3000): "nested more than 2000 deep",
		"#define f(x) x\n" + nest("f(", "1", 2100):                   "nested more than 2000 deep",
		"#define s(x) #x\n#define t(x) s(x)\n" + nest("t(", "1", 40): "macro expansion takes more than",
	} {
		if got := diagnose(source, inMemory("self.h", `#include "self.h"`)); !strings.Contains(got, want) {
			t.Errorf("%.80q: got %.400q, want %q", source, got, want)
		}
	}
}

func TestTrails(t *testing.T) {
	got := diagnose("#include \"x.h\"\n", inMemory("x.h", "#define INNER 1 @\n#define OUTER INNER\n#include \"y.h\"", "y.h", "\tOUTER;"))
	const want = `In file included from main.c:1:
x.h:1:17: error: stray '@' in program
    1 | #define INNER 1 @
      |                 ^
x.h:2:15: note: in expansion of macro 'INNER'
    2 | #define OUTER INNER
      |               ^~~~~
In file included from x.h:3,
                 from main.c:1:
y.h:1:9: note: in expansion of macro 'OUTER'
    1 |         OUTER;
      |         ^~~~~
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestWarningControl(t *testing.T) {
	cfg := inMemory("system/x.h", "#define A 1\n#define A 2\n", "quiet.h", "#warning hidden\n")
	cfg.SystemDirs, cfg.Diagnostics.WarningsAsErrors = []string{"system"}, true
	got := diagnose(`#include <x.h>
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcpp"
#include "quiet.h"
#pragma GCC diagnostic pop
#warning shown`, cfg)
	if !strings.HasPrefix(got, "main.c:6:2: error: #warning shown [-Werror=cpp]\n") {
		t.Errorf("got:\n%s", got)
	}
}

// TestMarkers checks that the output, read again, has its tokens on their first lines.
func TestMarkers(t *testing.T) {
	const source = "a\n#include \"x.h\"\nb\n\n\nc _Pragma(\"pack()\") d\n\n\n\n\n\n\n\n\n\n\ne\n#line 3 \"q\"\nf"
	places := func(p *Preprocessor) (list []string) {
		for t := p.Next(); t.Kind != token.EOF; t = p.Next() {
			at := p.Files.Position(t.Pos)
			list = append(list, fmt.Sprint(p.Names.Spelling(t), " ", at.File, ":", at.Line))
		}
		return list
	}
	cfg := inMemory("x.h", "\nx")
	text := New("main.c", source, cfg).Text(Format{})
	want, got := places(New("main.c", source, cfg)), places(New("main.i", string(text), Config{Preprocessed: true}))
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q from:\n%s", got, want, text)
	}
}

func FuzzPreprocess(f *testing.F) {
	for _, c := range expansions {
		f.Add(c.source, false)
	}
	f.Add("#include \"x\"\n#embed <x> limit(1)\n#if __has_include(<x>) + __has_attribute(a::b)\n#pragma GCC diagnostic pop", true)
	f.Fuzz(func(t *testing.T, source string, assembler bool) {
		cfg := inMemory("a/x", "#ifndef X\n#define X(a) a\nX(\n#endif")
		cfg.Assembler = assembler
		report := diagnose(source, cfg)
		p := New("main.c", source, cfg)
		p.Text(Format{Definitions: true})
		p.Macros()
		if p.Diags.Errors() > 0 && report == "" {
			t.Errorf("only -E reports: %s", p.Diags)
		}
	})
}
