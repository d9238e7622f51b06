package text_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/internal/front/wasm/validate"
)

// load assembles, decodes and validates source.
func load(source string) (*module.Module, error) {
	binary, err := text.Assemble([]byte(source))
	if err != nil {
		return nil, err
	}
	m, err := decode.Module(binary)
	if err == nil {
		err = validate.Module(m)
	}
	return m, text.Locate([]byte(source), err)
}

// abbreviations maps modules to what they are short for.
var abbreviations = map[string]string{
	"\ufeff(module\r\n;; é\r\n(func))": `(type (func)) (func (type 0))`,

	`(func (if $l (result i32) (i32.const 1) (then (br $l (i32.const 2))) (else (i32.const 3))) drop)`: `(func i32.const 1 if (result i32) i32.const 2 br 0 else i32.const 3 end drop)`,

	`(func block $a loop $b block $a br $a br $b end br $a end $b end $a)`: `(func block loop block br 0 br 1 end br 1 end end)`,
	`(func (export "a") (import "m" "f") (param i32))`:                     `(import "m" "f" (func (param i32))) (export "a" (func 0))`,
	`(func (param i32)) (type (func)) (type (func)) (func)`:                `(type (func)) (type (func)) (type (func (param i32))) (func (type 2)) (func (type 0))`,
	`(memory (data "a" "b")) (data $d "") (func data.drop $d)`:             `(memory 1 1) (data (offset i32.const 0) "ab") (data) (func data.drop 1)`,
	`(table funcref (elem 0 0)) (elem $e func) (func elem.drop $e)`:        `(table 2 2 funcref) (elem (i32.const 0) func 0 0) (elem func) (func elem.drop 1)`,
	`(func $"f" (call $"\66"))`:                                            `(func $f (call 0))`,
	`(elem externref (ref.null extern))`:                                   `(elem externref (item ref.null extern))`,
	`(func table.init 3 table.copy table.size i64.load)`:                   `(func table.init 0 3 table.copy 0 0 table.size 0 i64.load offset=0 align=8)`,
	`(func v128.const i16x8 -1 1 0 0 0 0 0 0x3f80)`:                        `(func v128.const f32x4 0x1ffffp-149 0 0 1)`,
}

func TestAbbreviations(t *testing.T) {
	for short, long := range abbreviations {
		got, err1 := text.Assemble([]byte(short))
		want, err2 := text.Assemble([]byte(long))
		if err := errors.Join(err1, err2); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s:\n got %x\nwant %x\nerror: %v", short, got, want, err)
		}
	}
}

func TestNames(t *testing.T) {
	m, err := load(`(module $m (import "a" "b" (func $in)) (func) (func $out (param $x i32)))`)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join([]string{m.Name(), m.FuncName(0), m.FuncName(1), m.FuncName(2)}, ","); got != "m,in,,out" {
		t.Errorf("got names %s", got)
	}
}

func TestLocalsFollowTheParametersOfALaterInlineType(t *testing.T) {
	if _, err := load(`(func (type 0) (local $x f32) (local.set $x (f32.const 0))) (func (param i32 i32))`); err != nil {
		t.Error(err)
	}
}

// faults maps modules to the start of their error.
var faults = map[string]string{
	"(module\n  (func\n    i32.frob))":          "3:5: unknown operator i32.frob",
	"(module\r\n  (func (call $nobody)))":       "2:15: unknown function $nobody",
	"(module\n  (func (nop)\n":                  "2:3: unclosed parenthesis",
	"(module) (module)":                         "1:10: unexpected token (module, expected the end",
	"(func $f) (func $f)":                       "1:17: duplicate function $f",
	"(func (param $x i32) (local $x i32))":      "1:29: duplicate local $x",
	"(func block $a end $b)":                    "1:20: mismatching label $b",
	"(func block $a end br $a)":                 "1:23: unknown label $a",
	"(func block (block end))":                  "1:20: unexpected token end",
	`(func $"")`:                                "1:8: empty identifier",
	`(func $"\0`:                                "1:8: unclosed string",
	"(func block)":                              "1:12: unexpected token ), expected end",
	"(func (i32.eqz i32.const 0))":              "1:16: unexpected token i32.const",
	`(memory 1) (func (import "a" "b"))`:        "1:18: import after memory",
	"(type (func)) (func (type 0) (param i32))": "1:21: inline function type",
	"(func i32.load align=3)":                   "1:16: alignment must be a power of two",
	"(func (; é ;) é)":                          `1:15: unexpected character "é"`,

	"(func $f\n (i32.add\n  (i32.const 1)\n  (i64.const 2)))": `2:2: invalid module: function 0 "f": i32.add: type mismatch`,
	"(func (result i32)\n  nop\n)":                            "3:1: invalid module: function 0: end: type mismatch",
	"(func)\n(export \"a\" (func 3))":                         "2:1: invalid module: unknown function 3",
	"(func)\n(func (type 9))":                                 "2:1: invalid module: unknown type 9",
	"(memory 1)\n(data (i64.const 0))":                        "2:7: invalid module: type mismatch",
	"(func)\n(elem func 0 5)":                                 "2:14: invalid module: unknown function 5",
	"(func)\n(memory 2 1)":                                    "2:1: invalid module: size minimum",
	"(func)\n(start 1)":                                       "2:1: invalid module: unknown function 1",
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	for source, want := range faults {
		if _, err := load(source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestNesting(t *testing.T) {
	nested := func(depth int) string {
		return "(func (block $out" + strings.Repeat("(block $in (br $out)", depth-2) + strings.Repeat(")", depth)
	}
	if _, err := load(nested(text.MaxNesting)); err != nil {
		t.Error(err)
	}
	if _, err := load(nested(text.MaxNesting + 1)); err == nil || !strings.Contains(err.Error(), "nest more than") {
		t.Errorf("got %v past the limit", err)
	}
}

func FuzzText(f *testing.F) {
	for _, seeds := range []map[string]string{abbreviations, faults} {
		for source := range seeds {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := load(source)
		if err == nil {
			return
		}
		if place, ok := errors.AsType[*text.Error](err); !ok || place.Line < 1 || place.Column < 1 {
			t.Errorf("the error has no place: %v", err)
		}
		if fault, ok := errors.AsType[*module.Error](err); ok && fault.Kind == module.Malformed {
			t.Errorf("assembled a malformed binary: %v", err)
		}
	})
}
