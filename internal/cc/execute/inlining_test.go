package execute_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// callGraph returns functions of several sizes, of which each calls two others, in circles.
func callGraph(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "static unsigned f%d(unsigned, unsigned *);\n", i)
	}
	for i := range count {
		fmt.Fprintf(&text, "static unsigned f%d(unsigned n, unsigned *p) { if (!n) return %d; %s unsigned x = f%d(n - 1, p); return 3 * x ^ f%d(n / 8, p); }\n",
			i, i, strings.Repeat("*p = *p * 33 + n;", i%7*i%5), (i+1)%count, i*i%count)
	}
	return text.String() + "int main(void) { unsigned h = 1, x = f0(40, &h); __builtin_printf(\"%u %u\\n\", x, h); }\n"
}

func TestInliningIgnoresWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	source, path := writeSource(t, callGraph(1500)), filepath.Join(t.TempDir(), "out.o")
	var objects [2]string
	for i, workers := range [...]int{1, 8} {
		runtime.GOMAXPROCS(workers)
		if err := hone(t.Context(), "-O2", "-c", "-o", path, source); err != nil {
			t.Fatal(err)
		}
		objects[i] = readFile(t, path)
	}
	if objects[0] != objects[1] {
		t.Error("the objects differ")
	}
}

func TestRecursiveCallGraphRuns(t *testing.T) {
	gcc, source := needToolchain(t), writeSource(t, callGraph(60))
	if got, want := compiler(hone).output(t, "-O2", source), gcc.output(t, source); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Inlining all of these would take 2^60 steps.
func TestInliningIsBounded(t *testing.T) {
	for _, leaf := range []string{"", "++*p;"} {
		text := "static inline void f0(volatile int *p) {" + leaf + "}\n"
		for i := range 60 {
			text += fmt.Sprintf("static inline void f%d(volatile int *p) { f%d(p); f%[2]d(p); }\n", i+1, i)
		}
		code := assemblyOf(t, writeSource(t, text+"void top(int *p) { f60(p); }\n"), "-O2")
		if code["top"] == "" || len(code) > 30 {
			t.Errorf("%d functions are left, and top is %q", len(code), code["top"])
		}
	}
}
