package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/c/ast"
)

func TestObjectFlags(t *testing.T) {
	unit := mustParse(t, `
		inline int only(void) { return 0; }
		inline int emitted(void) { return 0; } int emitted(void);
		extern inline __attribute__((gnu_inline)) int gnu_only(void) { return 0; }
		inline __attribute__((gnu_inline)) int gnu_emitted(void) { return 0; }
		static int measured(void) { return 0; }
		static int called(void) { return sizeof measured() + only(); }
		static int pointed(void) { return called(); }
		int (*const table)(void) = pointed;
		static int kept __attribute__((used));
		int tentative, settled; int settled = 1;
		extern int declared __attribute__((weak));
		int alias(void) __attribute__((alias("target"))); static int target(void) { return 0; }
		int _setjmp(void *); void exit(int); int strlen(int);
		void lax(void) __attribute__((optimize("-fwrapv", "O3,no-strict-aliasing")));
		#pragma weak declared_weak
		void declared_weak(void);`)
	const exported = ast.Defined | ast.Needed
	for name, want := range map[string]ast.Flags{
		"only":          exported | ast.Inline | ast.InlineOnly,
		"emitted":       exported | ast.Inline,
		"gnu_only":      ast.Defined | ast.Inline | ast.GNUInline | ast.InlineOnly,
		"gnu_emitted":   exported | ast.Inline | ast.GNUInline,
		"measured":      ast.Defined,
		"called":        exported,
		"pointed":       exported | ast.AddressTaken,
		"table":         exported | ast.ReadOnly,
		"kept":          exported | ast.Used | ast.Tentative,
		"tentative":     exported | ast.Tentative,
		"settled":       exported,
		"declared":      ast.Weak,
		"declared_weak": ast.Weak,
		"target":        exported | ast.AddressTaken,
		"_setjmp":       ast.ReturnsTwice,
		"exit":          ast.Library | ast.NoReturn,
		"lax":           ast.WrapSigned | ast.NoStrictAliasing,
		"strlen":        0,
	} {
		if got := objectNamed(t, unit, name).Flags; got != want {
			t.Errorf("%s has flags %b, want %b", name, got, want)
		}
	}
}

func TestRelocations(t *testing.T) {
	unit := mustParse(t, `struct { int a, b[4]; } s; void f(void) __asm__("g");
		void *p[] = {[3] = f, [0] = &s.b[2] - 1, (char *)&s + 1, &s, [2] = 0};
		void *literal[] = {(void *[]){0, 0}};`)
	var got []string
	for _, r := range objectNamed(t, unit, "p").Data.Relocs {
		got = append(got, fmt.Sprintf("%d:%s+%d", r.Offset, r.Target.Symbol, r.Addend))
	}
	if want := []string{"0:s+8", "8:s+1", "24:g+0"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if o := objectNamed(t, unit, "literal"); o.Size() != 8 || len(o.Data.Relocs) != 1 {
		t.Error("an array literal in braces must decay to its address")
	}
}

func TestAutomaticInitializers(t *testing.T) {
	for declaration, want := range map[string]string{
		"int a[2] = {1, i};":                                    "0=1 4=?",
		"int a[3] = {[1] = 1};":                                 "zero 4=1",
		"double x = {};":                                        "0=0",
		`char s[8] = "ab";`:                                     "zero 0=?",
		"int a[2][2] = {{1, 2}, {3, 4}, [0] = {5}};":            "zero 8=3 12=4 0=5",
		"union { int i; char c; } u = {.i = -1, .c = 2};":       "zero 0=2",
		"int a[3][1] = {[0 ... 2] = {i++}, [0] = {1}};":         "first zero 4=? 8=? 0=1",
		"char a[20] = {[0 ... 19] = 1};":                        "0=?",
		"int v __attribute__((vector_size(16))) = {1, i};":      "0=?",
		"struct { char c; int b : 3; } s = {.b = 1, .c = 'a'};": "zero 1=1 0=97",
	} {
		var got []string
		for _, s := range objectNamed(t, mustParse(t, body(declaration)), "f").Body.Block.List {
			decl, ok := s.(*ast.Decl)
			if !ok {
				got = append(got, "first")
				continue
			}
			if decl.Zero {
				got = append(got, "zero")
			}
			for _, init := range decl.Inits {
				if init.Value.Op == ast.Const {
					got = append(got, fmt.Sprintf("%d=%d", init.Offset, init.Value.Int))
				} else {
					got = append(got, fmt.Sprintf("%d=?", init.Offset))
				}
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %q", declaration, got, want)
		}
	}
}

func TestJumpsUnwindGuards(t *testing.T) {
	unit := mustParse(t, `void end(int *); void f(int n) {
		int a __attribute__((cleanup(end)));
		again: while (n) { int b[n], c __attribute__((cleanup(end))); inner: break; goto inner; goto again; return; } }`)
	list := objectNamed(t, unit, "f").Body.Block.List
	block := list[len(list)-1].(*ast.Loop).Body.(*ast.Block)
	jumps := block.List[len(block.List)-4:]
	var got []string
	for _, leave := range []ast.Unwind{jumps[0].(*ast.Break).Leave, jumps[1].(*ast.Goto).Leave, jumps[2].(*ast.Goto).Leave, jumps[3].(*ast.Return).Leave, block.Leave} {
		names := ""
		for g := leave.From; g != leave.To; g = g.Outer {
			names += g.Var.Name
		}
		got = append(got, names)
	}
	if want := []string{"cb", "", "cb", "cba", "cb"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSwitchCases(t *testing.T) {
	unit := mustParse(t, body("switch (i) { case 5: case -1 ... 1: i++; default: case 3:; }"))
	s := objectNamed(t, unit, "f").Body.Block.List[0].(*ast.Switch)
	var got []string
	for _, c := range s.Cases {
		got = append(got, fmt.Sprint(int64(c.Low), int64(c.High), c.Label.Index))
	}
	if want := []string{"-1 1 0", "3 3 1", "5 5 0"}; !slices.Equal(got, want) || s.Default.Index != 1 {
		t.Errorf("got %q and default %d", got, s.Default.Index)
	}
}

func TestBitFieldUnitsSpareTheirNeighbours(t *testing.T) {
	unit := mustParse(t, `struct { char a; int b : 4, c : 12; char d; unsigned e : 1, f : 20; int : 0; long g : 3; } s;
		struct __attribute__((packed)) { char a : 4; long b : 64; } p;`)
	var got []string
	for _, name := range []string{"s", "p"} {
		for _, f := range objectNamed(t, unit, name).Type.Record.Fields {
			if f.Width > 0 {
				got = append(got, fmt.Sprintf("%s@%d/%d+%d", f.Name, f.Offset, f.Unit, f.Bit))
			}
		}
	}
	if want := []string{"b@1/1+0", "c@1/2+4", "e@4/4+0", "f@4/4+1", "g@8/8+0", "a@0/1+0", "b@0/9+4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
