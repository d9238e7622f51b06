package cc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// cType is a type, and the scalars that a value of it is filled in and checked by.
type cType struct {
	name   string
	leaves []leaf
}

// leaf is a scalar. Its place has %s for the whole, and its value is a function of a number from 1 to 120.
type leaf struct{ place, value string }

func scalar(name, value string) cType { return cType{name, []leaf{{"%s", value}}} }

func parts(name, value string, places ...string) cType {
	t := cType{name: name}
	for _, place := range places {
		t.leaves = append(t.leaves, leaf{place, value})
	}
	return t
}

var (
	// promoted are the types that cannot be unnamed arguments.
	promoted = []cType{
		scalar("_Bool", "%d %% 2"), scalar("signed char", "-%d"), scalar("unsigned char", "130 + %d"),
		scalar("short", "-257 * %d"), scalar("unsigned short", "65535 - %d"), scalar("float", "%d.25f"),
	}
	usual = []cType{
		scalar("int", "-0x10101 * %d"), scalar("unsigned", "0xff0000ffu + %d"), scalar("long", "-0x101010101010 * %d"),
		scalar("double", "%d.1"), scalar("void *", "(void *)(0x10101010101 * %d)"),
	}
	exotic = []cType{
		scalar("long double", "%d.1L"), scalar("__int128", "((__int128)%d << 100 | 0x123456789)"), scalar("_Float128", "(_Float128)%d.5"),
		parts("_Complex float", "%d.5f", "__real__ %s", "__imag__ %s"),
		parts("_Complex double", "%d.1", "__real__ %s", "__imag__ %s"),
		parts("_Complex long double", "%d.1L", "__real__ %s", "__imag__ %s"),
		parts("floats", "%d.5f", "%s[0]", "%s[1]", "%s[2]", "%s[3]"),
		parts("longs", "0x101010101L * %d", "%s[0]", "%s[1]"),
		parts("shorts", "%d", "%s[0]", "%s[1]", "%s[2]", "%s[3]"),
	}
	floating = slices.Concat(promoted[5:], usual[3:4], exotic[:1], exotic[2:])
)

const signaturePrelude = `#include <stdarg.h>
typedef float floats __attribute__((vector_size(16)));
typedef long longs __attribute__((vector_size(16)));
typedef short shorts __attribute__((vector_size(8)));
int printf(const char *, ...);
#define CHECK(c) if (!(c)) printf("line %d: %s\n", __LINE__, #c);
`

// signatures writes a C file of random functions. With CALLER defined it has a
// main that calls them, and otherwise their definitions. Either side prints what arrives wrong.
type signatures struct {
	*rand.Rand
	text    strings.Builder
	records int
	only    []cType // if set, the scalars that the record under way may have
}

func randomSignatures(first, count int) string {
	g := new(signatures)
	g.text.WriteString(signaturePrelude)
	var calls strings.Builder
	for seed := first; seed < first+count; seed++ {
		g.Rand = rand.New(rand.NewPCG(uint64(seed), 0))
		g.function(fmt.Sprint("f", seed))
		fmt.Fprintf(&calls, "call_f%d();\n", seed)
	}
	g.printf("#ifdef CALLER\nint main(void) {\n%s}\n#endif\n", &calls)
	return g.text.String()
}

func (g *signatures) printf(format string, args ...any) { fmt.Fprintf(&g.text, format, args...) }
func (g *signatures) oneIn(n int) bool                  { return g.IntN(n) == 0 }
func (g *signatures) pick(types []cType) cType          { return types[g.IntN(len(types))] }

func (g *signatures) anyType(depth int, mayPromote bool) cType {
	switch {
	case depth < 3 && g.oneIn(2+4*depth):
		return g.record(depth + 1)
	case g.only != nil:
		return g.pick(g.only)
	case g.oneIn(7):
		return g.pick(exotic)
	case mayPromote && g.oneIn(2):
		return g.pick(promoted)
	}
	return g.pick(usual)
}

// record declares a struct, or a union of which the last member is used.
func (g *signatures) record(depth int) cType {
	var members strings.Builder
	var t cType
	isUnion, count := g.oneIn(6), 1+g.IntN(1+g.IntN(5))
	if g.oneIn(40) {
		count = 0
	}
	// AAPCS64 treats a record specially if all that it holds is floats or vectors of one size.
	if depth == 1 {
		if g.only = nil; g.oneIn(3) {
			g.only = []cType{g.pick(floating), g.pick(floating)}[:1+g.IntN(4)/3]
		}
		defer func() { g.only = nil }()
	}
	for i := range count {
		declaration, leaves := g.member(fmt.Sprint("m", i), depth)
		if members.WriteString(declaration + "; "); isUnion {
			t.leaves = nil
		}
		t.leaves = append(t.leaves, leaves...)
	}
	keyword, attribute := "struct", ""
	if isUnion {
		keyword = "union"
	}
	if g.oneIn(12) {
		attribute = "__attribute__((packed))"
	} else if g.oneIn(15) {
		attribute = fmt.Sprintf("__attribute__((aligned(%d)))", 8<<g.IntN(3))
	}
	g.records++
	t.name = fmt.Sprint("R", g.records)
	g.printf("typedef %s %s { %s} %s;\n", keyword, attribute, &members, t.name)
	return t
}

func (g *signatures) member(name string, depth int) (declaration string, leaves []leaf) {
	if g.only == nil && g.oneIn(10) {
		width := 1 + g.IntN(31)
		return fmt.Sprintf("unsigned %s %s : %d", [...]string{"int", "long"}[g.IntN(2)], name, width),
			[]leaf{{"%s." + name, fmt.Sprintf("(0x1010101 * %%d & %d)", 1<<width-1)}}
	}
	t, selectors := g.anyType(depth, true), []string{name}
	if declaration = t.name + " " + name; g.oneIn(5) {
		length := 1 + g.IntN(3)
		if g.oneIn(10) {
			length = 50
		}
		declaration += fmt.Sprintf("[%d]", length)
		selectors = []string{name + "[0]", fmt.Sprintf("%s[%d]", name, length-1)}[:min(length, 2)]
	}
	for _, selector := range selectors {
		for _, l := range t.leaves {
			leaves = append(leaves, leaf{fmt.Sprintf(l.place, "%s."+selector), l.value})
		}
	}
	return declaration, leaves
}

// fill returns the statements that declare a variable with random contents, and those that check them.
func (g *signatures) fill(t cType, name string) (set, check string) {
	set = t.name + " " + name + "; "
	for _, l := range t.leaves {
		place, value := fmt.Sprintf(l.place, name), fmt.Sprintf(l.value, 1+g.IntN(120))
		set += fmt.Sprintf("%s = %s; ", place, value)
		check += fmt.Sprintf("CHECK(%s == %s) ", place, value)
	}
	return set + "\n", check + "\n"
}

func (g *signatures) function(name string) {
	count := 1 + g.IntN(14)
	named := count
	if g.oneIn(3) {
		named = 1 + g.IntN(count)
	}
	var params, args []string
	var sets, checks string
	for i := range count {
		t, arg := g.anyType(0, i < named-1 || named == count), fmt.Sprint("a", i)
		set, check := g.fill(t, arg)
		if i == named {
			params, checks = append(params, "..."), checks+fmt.Sprintf("va_list list; va_start(list, a%d);\n", i-1)
		}
		if i < named {
			params = append(params, t.name+" "+arg)
		} else {
			checks += fmt.Sprintf("%s %s = va_arg(list, %[1]s); ", t.name, arg)
		}
		args, sets, checks = append(args, arg), sets+set, checks+check
	}
	result := g.anyType(0, true)
	setResult, checkResult := g.fill(result, "r")
	header := fmt.Sprintf("%s %s(%s)", result.name, name, strings.Join(params, ", "))
	g.printf("#ifdef CALLER\n%s;\nvoid call_%s(void) {\n%s%s r = %[2]s(%[5]s);\n%s}\n", header, name, sets, result.name, strings.Join(args, ", "), checkResult)
	g.printf("#else\n%s {\n%s%sreturn r;\n}\n#endif\n", header, checks, setResult)
}
