package execute_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honejit/hone/internal/testenv"
)

// idioms writes functions in the shapes that back ends make one instruction of.
type idioms struct{ *rand.Rand }

var integerTypes = []string{"int", "unsigned", "long", "unsigned long", "signed char", "short", "unsigned char", "unsigned short"}

// operand returns a chain of shifts, masks and conversions, and its bits.
func (g idioms) operand(name string) (text string, bits int) {
	text, bits = name, 64
	for range 1 + g.IntN(4) {
		switch count := g.IntN(bits); g.IntN(5) {
		case 0:
			text = fmt.Sprintf("(%s << %d)", text, count)
		case 1:
			text = fmt.Sprintf("(%s >> %d)", text, count)
		case 2:
			text = fmt.Sprintf("(%s & (__typeof__(+%[1]s))%#xul)", text, g.run(bits))
		default:
			t := integerTypes[g.IntN(4+4*g.IntN(2))]
			if text, bits = "("+t+")"+text, 32; strings.HasSuffix(t, "long") {
				bits = 64
			}
		}
	}
	return text, bits
}

// run returns a mask of adjacent ones.
func (g idioms) run(bits int) uint64 {
	low := g.IntN(bits) * g.IntN(2)
	return (1<<(1+g.IntN(bits-low)) - 1) << low
}

// accesses returns loads and stores near each other, through pointers that overlap and that move.
func (g idioms) accesses() string {
	t := []string{"int", "long", "float", "double", "char"}[g.IntN(5)]
	text := fmt.Sprintf("%s m[64], n[3] = {3, 4, 5}, *p = m + 28 + (x & 1), *q = m + 28 + (y & 3), a = 1, b = 2; for (int i = 0; i < 64; i++) m[i] = i; for (int i = x & 1; i < 3; i++) { ", t)
	for range 3 + g.IntN(6) {
		statements := []string{
			"V = P[N];", "P[N] = V;", "V += P[N] - P[N];", "P[N] = V, P[N] = V;", "V = *P++;", "*--P = V;", "P[N] = 0;",
			"A[N] = A[N] + 1, A[N] = A[N] - 1;", "A[0] += A[N], A[1] += A[N];",
		}
		for _, c := range statements[g.IntN(len(statements))] {
			if choices, ok := map[rune]string{'V': "ab", 'P': "ppq", 'A': "mnp", 'N': "012"}[c]; ok {
				c = rune(choices[g.IntN(len(choices))])
			}
			text += string(c)
		}
	}
	return text + " } mix(m, sizeof m), mix(n, sizeof n); return a * 3 + b;"
}

func (g idioms) body() string {
	x, bits := g.operand("x")
	y, _ := g.operand("y")
	t, mask, count := map[int]string{32: "unsigned", 64: "unsigned long"}[bits], g.run(bits), 1+g.IntN(bits-1)
	shapes := []string{
		x, x, x + " * (long)" + y + " + x", "y - (long)" + x + " * 1000", x + " + (" + y + " < y)", "-(long)(x < " + y + ")",
		fmt.Sprintf("((%[1]s)y & ~(%[1]s)%#[2]xul) | ((%[1]s)x << __builtin_ctzl(%#[2]xul) & (%[1]s)%#[2]xul)", t, mask),
		fmt.Sprintf("((%[1]s)y & ~(%[1]s)%#[2]xul) | ((%[1]s)%[3]s & (%[1]s)%#[2]xul)", t, mask, x),
		fmt.Sprintf("(%[1]s)x << %d | (%[1]s)y >> %d", t, count, bits-count),
		fmt.Sprintf("%s & 1ul << %d ? (mix(&y, 1), 1) : 2", x, count),
		x + " < 0 ? -y : x",
		fmt.Sprintf("%s * %#xul + %d", x, mask|g.run(bits)&1, g.IntN(1<<25)>>g.IntN(16)-g.IntN(1<<18)),
		fmt.Sprintf("%s * %#xul", x, uint64(1<<count|1<<g.IntN(bits))),
		fmt.Sprintf("(WIDE(x, %s) %c WIDE(y, %s)) >> %d", y, "+-"[g.IntN(2)], x, 64-g.IntN(2)*count),
	}
	if i := g.IntN(len(shapes) + 3); i < len(shapes) {
		return "return " + shapes[i] + ";"
	}
	return g.accesses()
}

// TestIdioms compares them with gcc. HONE_IDIOMS says how many.
func TestIdioms(t *testing.T) {
	var text, calls strings.Builder
	for seed := range testenv.Count(t, "HONE_IDIOMS", 300) {
		fmt.Fprintf(&text, "NOINLINE long f%d(long x, long y) { %s }\n", seed, idioms{rand.New(rand.NewPCG(uint64(seed), 0))}.body())
		fmt.Fprintf(&calls, "f%d, ", seed)
	}
	source := writeSource(t, fmt.Sprintf(`#include "check.h"
%s
long (*const all[])(long, long) = {%s};
int main(void) {
    for (int f = 0; f < COUNT(all); f++) {
        EACH_EDGE(i) MIX(all[f](edges[i], 0x9e3779b97f4a7c15 * i)), MIX(all[f](0x9e3779b97f4a7c15 * i, edges[i]));
        printf("f%%d", f), SHOW("");
    }
}`, &text, &calls))
	eachTarget(t, func(t *testing.T, on target) {
		args := []string{source, "-Itestdata/programs", "-fwrapv"}
		if diff := cmp.Diff(on.gcc.output(t, args...), on.hone.output(t, append(args, "-O2")...)); diff != "" {
			t.Errorf("(-gcc +hone):\n%s", diff)
		}
	})
}
