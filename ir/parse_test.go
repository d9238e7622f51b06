package ir_test

import (
	"strings"
	"testing"

	"github.com/honejit/hone/ir"
)

// refused has bodies of func f(p: i64), by what is said of them.
var refused = map[string]string{
	"2:":                         "jump nowhere",
	"func f":                     "x: i32 = add p, p\nreturn",
	"no such function":           "call @7()\nreturn",
	"but f is (i64) -> ()":       "call @f(i32 1)\nreturn",
	"the call is (i64) -> (i32)": "x: i32 = call @f(p)\nreturn",
	"may not use load":           "x: i32 = load.i32 [p]\nreturn",
	"may not use store":          "store.i64 [p], p\nreturn",
	"may not use call_indirect":  "call_indirect p()\nreturn",
	"may not use call_host":      "call_host p, p, p\nreturn",
	"may not use write_pinned":   "write_pinned 0, p\nreturn",
	"may not use the address":    "x: i64 = add p, pinned(0)\nreturn",
	"may not have flags":         "x: i64 = udiv p, p !no_trap\nreturn",
	"may have no slots":          "slot s: 8\nreturn",
	"no attributes in a header":  "return\n}\nfunc g() !c {\nreturn",
}

func wrap(body string) string { return "func f(p: i64) {\n" + body + "\n}\n" }

func TestParseRefuses(t *testing.T) {
	for want, body := range refused {
		if m, err := ir.Parse(wrap(body)); m != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", body, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(wrap("x: i64 = mul p, 3\ncall @f(x)\nreturn"))
	for _, body := range refused {
		f.Add(wrap(body))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ir.Parse(text)
		if err != nil {
			return
		}
		printed, _ := m.Text()
		if _, err := ir.Parse(printed); err != nil {
			t.Errorf("%v in\n%s", err, printed)
		}
	})
}
