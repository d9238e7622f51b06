package execute_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/testenv"
)

// randomType is a C type, with the paths of the scalars that a value of it holds.
type randomType struct {
	name   string
	leaves []leaf
}

type leaf struct{ path, typ string }

var scalarTypes = []randomType{
	scalar("_Bool"), scalar("signed char"), scalar("unsigned char"), scalar("short"), scalar("int"), scalar("int"), scalar("long"),
	scalar("float"), scalar("float"), scalar("double"), scalar("double"), scalar("long double"), scalar("__int128"), scalar("_Float128"),
	scalar("_Complex float"), scalar("_Complex double"), scalar("_Complex long double"), scalar("_Complex int"),
	{"v2i", []leaf{{"[0]", "int"}, {"[1]", "int"}}}, {"v4f", []leaf{{"[0]", "float"}, {"[3]", "float"}}},
}

const narrowScalars = 4 // the first ones, which a variadic call promotes, as it does float

func scalar(name string) randomType { return randomType{name, []leaf{{"", name}}} }

// signatures writes one source that is compiled twice: as the callers, and as the callees.
type signatures struct {
	*rand.Rand
	types, callees, callers strings.Builder
	names                   int
}

func (s *signatures) anyType(depth int) randomType {
	if depth == 0 || s.IntN(2) == 0 {
		return scalarTypes[s.IntN(len(scalarTypes))]
	}
	return s.record(depth)
}

func (s *signatures) record(depth int) (t randomType) {
	kind := []string{"struct", "struct", "struct", "struct", "union", "struct __attribute__((packed))", "struct __attribute__((aligned(16)))"}[s.IntN(7)]
	var members strings.Builder
	for i := range 1 + s.IntN(3) {
		member, name, suffix, index := s.anyType(depth-1), fmt.Sprint("m", i), "", ""
		switch n := 1 + s.IntN(3); s.IntN(8) {
		case 0:
			suffix, index = fmt.Sprintf("[%d]", n), fmt.Sprintf("[%d]", n-1)
		case 1:
			member, suffix = scalar("int"), fmt.Sprint(":", 8+7*n)
		}
		fmt.Fprintf(&members, "%s %s%s; ", member.name, name, suffix)
		if kind == "union" {
			t.leaves = nil
		}
		for _, l := range member.leaves {
			t.leaves = append(t.leaves, leaf{"." + name + index + l.path, l.typ})
		}
	}
	s.names++
	t.name = fmt.Sprint("T", s.names)
	fmt.Fprintf(&s.types, "typedef %s { %s} %s;\n", kind, &members, t.name)
	return t
}

// values returns the statements that fill a variable, and those that check it.
func (s *signatures) values(t randomType, variable string) (fill, check string) {
	for _, l := range t.leaves {
		value := fmt.Sprintf("(%s)(%d + %di)", l.typ, s.IntN(256)-128, s.IntN(100))
		fill += fmt.Sprintf("%s%s = %s; ", variable, l.path, value)
		check += fmt.Sprintf("CHECK(%s%s == %s); ", variable, l.path, value)
	}
	return fill, check
}

func (s *signatures) addFunction(number int) {
	var params, args []string
	var caller, callee string
	count := 1 + s.IntN(12)
	named := min(count, 1+s.IntN(2*count))
	for i := range count {
		t, name := s.anyType(2), fmt.Sprint("a", i)
		for i >= named-1 && named < count && isPromoted(t) {
			t = s.anyType(2)
		}
		fill, check := s.values(t, name)
		if args, caller = append(args, name), caller+fmt.Sprintf("%s %s; %s", t.name, name, fill); i < named {
			params = append(params, t.name+" "+name)
		} else if check = fmt.Sprintf("%s %s = va_arg(list, %[1]s); %[3]s", t.name, name, check); i == named {
			params, check = append(params, "..."), fmt.Sprintf("va_list list; va_start(list, a%d); %s", i-1, check)
		}
		callee += check
	}
	result := s.anyType(2)
	fill, check := s.values(result, "r")
	header := fmt.Sprintf("%s f%d(%s)", result.name, number, strings.Join(params, ", "))
	fmt.Fprintf(&s.callees, "%s { %s %s r; %s return r; }\n", header, callee, result.name, fill)
	fmt.Fprintf(&s.callers, "{ %s; %s %s r = f%d(%s); %s }\n", header, caller, result.name, number, strings.Join(args, ", "), check)
}

func isPromoted(t randomType) bool {
	for _, narrow := range scalarTypes[:narrowScalars] {
		if t.name == narrow.name {
			return true
		}
	}
	return t.name == "float"
}

const signaturesSource = `#include <stdarg.h>
#define CHECK(c) if (!(c)) __builtin_printf("line %%d: %%s\n", __LINE__, #c)
typedef int v2i __attribute__((vector_size(8)));
typedef float v4f __attribute__((vector_size(16)));
%s
#ifdef CALLEES
%s
#else
int main(void) {
%s
}
#endif
`

// TestSignatures makes calls with random signatures from hone's code into gcc's,
// and back. HONE_SIGNATURES says how many.
func TestSignatures(t *testing.T) {
	const batch = 50
	gcc := needToolchain(t)
	for seed := range (testenv.Count(t, "HONE_SIGNATURES", 2*batch) + batch - 1) / batch {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := signatures{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
			for i := range batch {
				s.addFunction(i)
			}
			text := fmt.Sprintf(signaturesSource, &s.types, &s.callees, &s.callers)
			source := writeSource(t, text)
			for _, sides := range [][2]string{{"-DCALLEES", "-DCALLERS"}, {"-DCALLERS", "-DCALLEES"}} {
				theirs := filepath.Join(t.TempDir(), "gcc.o")
				if err := gcc(t.Context(), "-w", "-c", sides[0], source, "-o", theirs); err != nil {
					t.Fatal(err)
				}
				for _, level := range levels {
					if wrong := compiler(hone).output(t, level, sides[1], source, theirs); wrong != "" {
						t.Fatalf("%s %s:\n%s\n%s", level, sides[1], wrong, text)
					}
				}
			}
		})
	}
}
