package execute_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// assemblyOf returns the instructions of each function of a source, one to a line.
func assemblyOf(t *testing.T, source string, flags ...string) map[string]string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.s")
	if err := hone(t.Context(), append(flags, "-S", "-o", path, source)...); err != nil {
		t.Fatal(err)
	}
	functions, name := map[string]string{}, ""
	for line := range strings.Lines(readFile(t, path)) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "."):
		case strings.HasSuffix(line, ":"):
			name = strings.TrimSuffix(line, ":")
		default:
			functions[name] += line + "\n"
		}
	}
	return functions
}

// TestOptimizations checks what the comments in the sources say.
func TestOptimizations(t *testing.T) {
	const storesByte, anyAnd, anyShift = `^set\w+ byte ptr|^set\w+ .*\nmov byte ptr`, `^and`, `^s[ah][lr]`
	tests := []struct {
		source, level, function, pattern string
		count                            int
	}{
		{"compare-store.c", "-O2", "store_to_local", storesByte, 1},
		{"compare-store.c", "-O2", "store_to_local", `^movz`, 0},
		{"compare-store.c", "-O2", "store_through_pointer", storesByte, 1},
		{"compare-store.c", "-O2", "store_through_pointer", `^movz|^xor`, 0},
		{"compare-store.c", "-O2", "return_as_int", `^movz|^xor`, 1},
		{"fragments.c", "-O2", "swap_and_weigh", `ptr \[r[sb]p`, 0},
		{"inlining.c", "-O2", "sum_of_points", `^call|ptr \[r[sb]p`, 0},
		{"inlining.c", "-O2", "through_callback", `^call`, 0},
		{"inlining.c", "-O2", "through_table", `^call`, 0},
		{"inlining.c", "-O2", "constant_size", `^call|ptr \[r[sb]p`, 0},
		{"inlining.c", "-O2", "gcd", `^call`, 0},
		{"inlining.c", "-O2", "keeps_its_calls", `^call`, 4},
		{"inlining.c", "-O2 -fno-inline", "forced", `^call`, 0},
		{"inlining.c", "-O2 -fno-inline", "through_callback", `^call|^jmp`, 1},
		{"inlining.c", "-O0", "forced", `^call`, 0},
		{"inlining.c", "-O0", "through_table", `^call`, 1},
		{"inlining.c", "-O2", "restricted", `ptr`, 2},
		{"inlining.c", "-O2", "across_pure", `counter`, 1},
		{"shift-mask.c", "-O2", "shared_count", anyAnd, 0},
		{"shift-mask.c", "-O2", "mask_on_the_left", anyAnd, 0},
		{"shift-mask.c", "-O2", "masked_and_unmasked", `\Axor eax, eax\nret`, 1},
		{"shift-mask.c", "-O2", "rotate", `^ro[lr]`, 1},
		{"shift-mask.c", "-O2", "rotate", anyAnd + "|" + anyShift, 0},
		{"shift-mask.c", "-O0", "rotate", `^ro[lr]`, 1},
		{"shift-mask.c", "-O0", "rotate", anyAnd + "|" + anyShift, 0},
		{"shift-mask.c", "-O2", "narrow_mask", anyAnd, 1},
		{"shift-mask.c", "-O2", "mask_of_a_narrower_type", anyAnd, 1},
	}
	for _, test := range tests {
		code := assemblyOf(t, filepath.Join("testdata", "optimizations", test.source), strings.Fields(test.level)...)[test.function]
		if got := len(regexp.MustCompile("(?m)"+test.pattern).FindAllString(code, -1)); got != test.count || code == "" {
			t.Errorf("%s at %s has %d matches of %q, want %d:\n%s", test.function, test.level, got, test.pattern, test.count, code)
		}
	}
}

func TestUnsupportedConstructsAreErrorsInTheirPlace(t *testing.T) {
	tests := map[string]string{
		"void f(void) {\n  asm goto(\"jmp %l0\" :::: out);\nout:;\n}":      "source.c:2:3: error: 'asm goto' is not supported",
		"void *f(void) {\n  return __builtin_return_address(1);\n}":        "source.c:2:10: error: the frame and return addresses of callers",
		"void f(long double x) {\n  asm(\"fsqrt\" : \"+t\"(x));\n}":        "source.c:2:3: error: the constraint \"+t\" is not supported",
		"void g(char *);\nvoid f(void) {\n  char a[1L << 33];\n  g(a);\n}": "source.c:3:8: error: the local variables of 'f' take more than",
	}
	for source, want := range tests {
		err := hone(t.Context(), "-S", "-o", "-", writeSource(t, source))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", source, err, want)
		}
	}
}
