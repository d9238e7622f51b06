package irtext_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

// tour shows every piece of syntax, as Print writes it.
const tour = `func "a tour"(v0: i64, v1: i32 !pos=2) -> (i32, f64) {
    var x0: f32
    slot s0: 16 !align=8 !name="buffer"
b0:
    v2: i32 = add v1, -1 !no_signed_wrap !no_unsigned_wrap !pos=7
    v3: i64 = shl v0, i32 3
    v4: i32 = load.i8 [pinned(1) + v2 + 8] !no_trap !read_only !region=3
    v5: f64 = load [&s0 + i32 -4 - 2147483648] !volatile
    store.i16 [v0], i32 0x12345678
    set_var x0, -inf
    v6: f32 = get_var x0
    v7: f32 = fadd v6, 0x7fa00000
    v8: i32 = cmp fnotlt, v5, 1e-300 !low_byte
    v9: v128 = splat.i16 7
    v10: v128 = shuffle v9, 0x0f0e0d0c0b0a09080706050403020100, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 31]
    v11: i64 = extract_lane.i64 1, v10
    _: i32, v12: f64 !pos=0 = call @0(v11, i32 5) !pos=9
    call_indirect @1(f32 -0)
    v13: i64 = call_host 1, v3, 3
    poll
    trap_if null_element, v13
    switch v4, b1 !weight=0.25, b2(1), b2(v2), [2, 1, 0] !pos=11
b1: !weight=0.25 !cold
    trap unreachable
b2(v14: i32):
    branch v14, b2(0), b3
b3:
    return v14, 1.5
b4:
    jump b3
}
func small(v0: f32) !pointer=i32 {
b0:
    v1: i32 = read_pinned 0
    write_pinned 0, v1
    return
}
`

func parse(t *testing.T, source string) []*ssa.Func {
	t.Helper()
	funcs, err := irtext.Parse(source)
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	for _, f := range funcs {
		if err := verify.Func(f); err != nil {
			t.Fatal(err)
		}
	}
	return funcs
}

func printAll(funcs []*ssa.Func) string {
	var text strings.Builder
	for _, f := range funcs {
		text.WriteString(irtext.Print(f))
	}
	return text.String()
}

func expectText(t *testing.T, source, want string) {
	t.Helper()
	if diff := cmp.Diff(want, printAll(parse(t, source))); diff != "" {
		t.Error(diff)
	}
}

func TestTourRoundTrips(t *testing.T) {
	expectText(t, tour, tour)
	expectText(t, "\ufeff"+strings.ReplaceAll(strings.TrimSpace(tour), "\n", " ; note\r\n\r\n"), tour)
}

func TestAnyNameAndOrder(t *testing.T) {
	expectText(t, `
func first(i32: i64, pinned: i32) -> (i64) {
	jump slot
return:
	été: i64 = call @"the second"(var)
	return été
slot:
	var: i64 = load [i32 + pinned+0x10]
	_: i64 = add var, @first
	jump return
}
func "the second"(x: i64) -> (i64) {
	return 18446744073709551615
}`, `func first(v0: i64, v1: i32) -> (i64) {
b0:
    jump b1
b1:
    v2: i64 = load [v0 + v1 + 16]
    v3: i64 = add v2, @0
    jump b2
b2:
    v4: i64 = call @1(v2)
    return v4
}
func "the second"(v0: i64) -> (i64) {
b0:
    return -1
}
`)
}

func TestManualsExampleIsSound(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/ir.md")
	if err != nil {
		t.Fatal(err)
	}
	if funcs := parse(t, strings.Split(string(manual), "```")[1]); len(funcs) != 1 {
		t.Errorf("got %d functions", len(funcs))
	}
}

func TestErrors(t *testing.T) {
	for line, want := range map[string]string{
		"é: i32 = add x, y":           `2:17: value "y" is not defined`,
		"x: i32 = add x, 1":           `2:1: value "x" is defined twice`,
		"y: i33 = add x, 1":           `2:4: expected a type, found "i33"`,
		"y: i32 = plus x, 1":          `2:10: expected an operation, found "plus"`,
		"y: i32 = add x":              `2:15: expected ",", found the end of the line`,
		"y: i32 = add x, x, x":        `2:18: expected the end of the line, found ","`,
		"y: i8 = add x, 256":          `2:16: "256" is not a constant of type i8`,
		"y: i8 = add x, -129":         `2:16: "-129" is not a constant of type i8`,
		"y: i64 = zext 1":             `2:15: a number needs a type here, as in "i32 1"`,
		"add x, x":                    `2:1: add has one result, as in "name: type = add"`,
		"y: i32 = poll":               `2:10: poll has no result`,
		"store [x], x":                `2:1: store needs a type after a dot, as in store.i32`,
		"poll !region=1":              `2:7: poll has no attribute "region"`,
		"jump nowhere":                `2:6: block "nowhere" is not defined`,
		"call @g()":                   `2:7: function "g" is not defined`,
		"call @\"g()":                 `2:7: malformed string`,
		"call @f()\n}\nfunc f() {":    `2:7: several functions are named "f"`,
		"y: i8 = load [x-0x80000001]": `2:17: the offset does not fit in 32 bits`,
		"y: v128 = shuffle x, x, [1]": `2:25: a pattern has 16 bytes, not 1`,
		"b(y: i32):":                  `2:2: the first block takes its parameters from the function's header`,
	} {
		_, err := irtext.Parse("func f(x: i32) {\n" + line + "\n}")
		if err == nil || err.Error() != want {
			t.Errorf("%s\n got %v\nwant %s", line, err, want)
		}
	}
}

func TestPrintsBrokenFunctions(t *testing.T) {
	for want, damage := range map[string]func(f *ssa.Func, first ssa.Value){
		"add v?9999, -1":      func(f *ssa.Func, v ssa.Value) { f.Inst(v).Args[0] = 9999 },
		"pinned(1) + v?":      func(f *ssa.Func, _ ssa.Value) { f.Blocks[0].Insts = f.Blocks[0].Insts[1:] },
		"alias v0":            func(f *ssa.Func, v ssa.Value) { f.Replace(v, f.Blocks[0].Params[0]) },
		"switch v4, b?-1":     func(f *ssa.Func, _ ssa.Value) { f.Edges[0].To = ssa.NoBlock },
		"switch v4, <malform": func(f *ssa.Func, _ ssa.Value) { f.Blocks[0].Succs[0] = 77 },
		"    <malformed":      func(f *ssa.Func, v ssa.Value) { f.Inst(v).Type = 200 },
		"func <malformed":     func(f *ssa.Func, _ ssa.Value) { *f = ssa.Func{} },
	} {
		f := parse(t, tour)[0]
		damage(f, f.Blocks[0].Insts[0])
		if text := irtext.Print(f); !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

// FuzzParse checks that any text is refused with a place, or parses into
// functions that can be verified and printed, and that sound ones round-trip.
func FuzzParse(f *testing.F) {
	f.Add(tour)
	f.Add("func f(x: i8) -> (i8) {\njump l(x)\nl(y: i8):\nreturn y\n}")
	f.Fuzz(func(t *testing.T, source string) {
		funcs, err := irtext.Parse(source)
		if mistake := new(irtext.Error); err != nil && (!errors.As(err, &mistake) || mistake.Line < 1) {
			t.Fatalf("error without a place: %v", err)
		}
		for _, f := range funcs {
			if text := irtext.Print(f); verify.Func(f) == nil {
				expectText(t, text, text)
			}
		}
	})
}
