package parse_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/testenv"
)

// compareData checks that every exported variable has the bytes that gcc gives it.
// Each line of text declares a few of them, and is shown if one differs.
func compareData(t *testing.T, text string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data.o")
	if out, err := findGCC(t)(text, "-c", "-fno-zero-initialized-in-bss", "-o", path); err != nil {
		t.Fatalf("gcc: %s", out)
	}
	want := symbolBytes(t, path)
	for _, o := range mustParse(t, text).Objects {
		if o.Linkage != ast.External || o.Data == nil {
			continue
		}
		got := make([]byte, o.Size())
		if copy(got, o.Data.Bytes); !bytes.Equal(got, want[o.Name]) {
			start := strings.LastIndex(text[:strings.Index(text, " "+o.Name+" ")+1], "\n") + 1
			line, _, _ := strings.Cut(text[start:], "\n")
			t.Errorf("%s in %s\n got %x\nwant %x", o.Name, line, got, want[o.Name])
		}
	}
}

func symbolBytes(t *testing.T, path string) map[string][]byte {
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	images := map[string][]byte{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) != elf.STT_OBJECT {
			continue
		}
		images[s.Name] = make([]byte, s.Size)
		if section := file.Sections[s.Section]; section.Type == elf.SHT_PROGBITS && s.Size > 0 {
			if _, err := section.ReadAt(images[s.Name], int64(s.Value)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return images
}

const staticData = `int elided [2][3] = {1, 2, 3, {4}}; int continued [2][2] = {[0][1] = 1, 2, 3};
struct P { int x, y; }; struct { struct P p[2]; char s[4]; } mixed = {1, 2, {3}, "abc"}, replaced = {.p = {1, 2, 3, 4}, .p[0] = {5}, .p[1].y = 6};
struct { int a; struct { int b; union { char c; int d; }; }; int e; } anonymous = {.d = -1, 7, .c = 1}, old = {e: 1, b: 2, 3};
int ranges [3][4] = {[0 ... 2][1 ... 2] = 7, 8, [1][1] = 0}; struct { char a, b; } pairs [4] = {[0 ... 3] = {1, 2}, [1 ... 2] = {3}};
char exact [3] = "abc"; char rows [][3] = {"a", {"bc"}, 'd', 'e'}; int wide [] = L"aé"; unsigned short pair [] = u"\U0001F600\x41\n\e";
struct { char c; int a[]; } flexible = {1, {2, 3}}; struct { int n; char s[]; } named = {1, "abc"};
union { struct { int n; char s[]; } a; char room[8]; } roomy = {{1, "abc"}};
struct { int a : 3, : 2, b : 9; _Bool c : 1; long d : 40; } fields = {-1, 300, 2, -2}, again = {-1, -1, .a = 2};
union U { char c; double d; }; union U cast = (union U)1.5; struct Q { int a[2]; }; struct Q literal = (struct Q){{1, 2}}; int copied [] = (int[]){1, 2};
static const int k = 3, ks[] = {4, 5}; int folded [] = {k + 1, "abc"[1], &ks[2] - ks, !&k, &k != 0, {6}};
typedef short V __attribute__((vector_size(16))); V vectors [2] = {{1, 2}, 3, 4}; V lanes = (V){1, -1};
_Complex double z [] = {1, 2.5i, (1 + 2i) * (3 - 4.0i), -(1.0 + 1i) / 2, __builtin_complex(1.0, -0.0)}; _Complex char small = 1 + 2i;
long double x [] = {0.1L, 1e4932L, 1e4933L, 3.6e-4951L, 1e-4952L, 0x1.ffffffffffffffffp0L, 0x.8p-16444L, 1.0L / 3, 0.1, 18446744073709551615u, 1.L, .5e1L};
_Float128 q [] = {0.1f128, 1e-4965f128, 1.0q / 3, 0.1L, -__builtin_inff128(), __builtin_nanf128("")};
float f [] = {16777217, 1e39, 1e-46, 1.4e-45f, 0x1.000001p0, __builtin_nanf("0x12"), __builtin_nansf(""), -__builtin_nan(""), 1 / -0.0};
long truncated [] = {1.9, -1.9, (int)1e30, (unsigned char)300.0, (_Bool)0.1, 1e18L};
`

func TestStaticDataMatchesGCC(t *testing.T) { compareData(t, staticData) }

func pick(r *rand.Rand, choices string) string {
	list := strings.Split(choices, ",")
	return list[r.IntN(len(list))]
}

// randomRecord declares a record, and variables that show its size and where each member lies.
func randomRecord(r *rand.Rand, id int) string {
	attribute := func() string {
		return pick(r, ",,,,,,,__attribute__((packed)),__attribute__((aligned(2))),__attribute__((aligned(16)))")
	}
	name := fmt.Sprintf("%s R%d", pick(r, "struct,struct,struct,union"), id)
	var members, probes string
	for i := range 1 + r.IntN(7) {
		size := 1 << r.IntN(5)
		integer := map[int]string{1: "char", 2: "short", 4: "int", 8: "long", 16: "__int128"}[size]
		switch r.IntN(8) {
		case 0:
			members += fmt.Sprintf("%s : %d %s; ", integer, r.IntN(2)*r.IntN(8*size), attribute())
		case 1, 2, 3:
			other := pick(r, integer+","+integer+",long double,float,_Complex float,Low,High,struct {}")
			members += fmt.Sprintf("%s m%d %s; ", other, i, attribute())
			probes += fmt.Sprintf("long o%d_%d = __builtin_offsetof(%s, m%d); ", id, i, name, i)
		default:
			members += fmt.Sprintf("%s m%d : %d %s; ", integer, i, 1+r.IntN(8*size), attribute())
			probes += fmt.Sprintf("%s b%d_%d = {.m%d = -1}; ", name, id, i, i)
		}
	}
	return fmt.Sprintf(`_Pragma("pack(%s)") %s { %s} %s; long s%d [] = {sizeof(%s), _Alignof(%s)}; %s`+"\n",
		pick(r, ",,,,1,2,4,8"), name, members, attribute(), id, name, name, probes)
}

func TestLayoutMatchesGCC(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("typedef long Low __attribute__((aligned(2))); typedef char High __attribute__((aligned(8)));\n")
	for id := range testenv.Count(t, "HONE_C_LAYOUTS", 1000) {
		text.WriteString(randomRecord(r, id))
	}
	compareData(t, text.String())
}

const integerTypes = "_Bool,char,unsigned char,short,int,unsigned,long,unsigned long,__int128,unsigned __int128"

func randomInteger(r *rand.Rand, depth int) string {
	if depth == 0 {
		return fmt.Sprintf("(%s)%#x", pick(r, integerTypes), r.Uint64()>>r.IntN(64))
	}
	x, y := randomInteger(r, depth-1), randomInteger(r, r.IntN(depth))
	switch r.IntN(8) {
	case 0:
		return fmt.Sprintf("(%s %s)", pick(r, "-,~,!"), x)
	case 1:
		return fmt.Sprintf("(%s %s (%s & 31))", x, pick(r, "<<,>>"), y)
	case 2:
		return fmt.Sprintf("(%s %s (%s | 1))", x, pick(r, "/,%"), y)
	case 3:
		return fmt.Sprintf("(%s ? %s : %s)", randomInteger(r, 0), x, y)
	}
	return fmt.Sprintf("(%s %s %s)", x, pick(r, "+,-,*,+,-,*,&,|,^,<,>=,==,&&,||"), y)
}

func randomFloat(r *rand.Rand, depth int) string {
	switch {
	case depth > 0:
		return fmt.Sprintf("(%s)(%s %s %s)", pick(r, "double,long double,_Float128"), randomFloat(r, depth-1), pick(r, "+,-,*,/"), randomFloat(r, r.IntN(depth)))
	case r.IntN(4) == 0:
		return fmt.Sprintf("(%s)(%s | 1)", pick(r, "float,double,long double"), randomInteger(r, 0))
	}
	return fmt.Sprintf("%d.%de%d%s", 1+r.IntN(9), r.Uint64(), r.IntN(20)-10, pick(r, ",f,L,f128"))
}

func TestFoldingMatchesGCC(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	for id := range testenv.Count(t, "HONE_C_CONSTANTS", 1000) {
		fmt.Fprintf(&text, "__auto_type i%d = %s;\n__auto_type f%d = %s;\n", id, randomInteger(r, 3), id, randomFloat(r, 2))
		fmt.Fprintf(&text, "long double tiny%d = %d.%de-%dL;\n", id, r.IntN(10), r.Uint64(), 4925+r.IntN(30))
	}
	compareData(t, text.String())
}
