package script_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/script"
	"github.com/honejit/hone/internal/front/wasm/text"
)

const everyCommand = `;; Each kind of command.
(module $M (func (export "f")))
(register "lib" $M)
(invoke $M "f" (i32.const -1) (ref.extern 0) (ref.null func))
(assert_return (get "g") (f32.const nan:canonical) (v128.const i64x2 1 2))
(assert_trap (invoke "f" (f64.const 1.5)) "unreachable")
(assert_exhaustion (invoke "f") "call stack")
(assert_malformed (module quote "(fun" "k)") "unexpected token")
(assert_invalid
  (module (func drop)) "type mismatch")
(assert_unlinkable (module binary "\00asm" "\01\00\00\00") "unknown import")
(assert_trap (module) "out of bounds")`

func parse(t *testing.T, source string) []script.Command {
	t.Helper()
	commands, err := script.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return commands
}

func describe(c script.Command) string {
	description := fmt.Sprintln(c.Line, c.Kind, c.As, c.ModuleID, c.Message)
	if c.Action != nil {
		description += fmt.Sprintln(*c.Action, c.Results)
	}
	if c.Module != nil {
		description += fmt.Sprintln(c.Module.ID, c.Module.Form, load(c.Module))
	}
	return strings.Join(strings.Fields(description), " ")
}

func TestCommands(t *testing.T) {
	want := []string{
		"2 module $M 0 <nil>",
		"3 register lib $M",
		"4 action {false $M f [(i32.const -1) (ref.extern 0) (ref.null func)]} []",
		"5 assert_return {true g []} [(f32.const nan:canonical) (v128.const i64x2 1 2)]",
		"6 assert_trap unreachable {false f [(f64.const 1.5 (;0x3ff8000000000000;))]} []",
		"7 assert_exhaustion call stack {false f []} []",
		"8 assert_malformed unexpected token 1 1:1: unexpected token (funk, expected a module field such as (func",
		"9 assert_invalid type mismatch 0 10:17: invalid module: function 0: drop: type mismatch: expected a value, found nothing",
		"11 assert_unlinkable unknown import 2 <nil>",
		"12 assert_trap out of bounds 0 <nil>",
	}
	for _, source := range []string{everyCommand, "\ufeff" + strings.ReplaceAll(everyCommand, "\n", "\r\n")} {
		commands := parse(t, source)
		if len(commands) != len(want) || commands[len(want)-1].Kind != script.AssertUninstantiable {
			t.Fatalf("got %+v", commands)
		}
		for i, c := range commands {
			if got := describe(c); got != want[i] {
				t.Errorf("\n got %s\nwant %s", got, want[i])
			}
		}
	}
}

func TestBareModule(t *testing.T) {
	if commands := parse(t, "\n(func) (memory 0)"); len(commands) != 1 || describe(commands[0]) != "2 module 0 <nil>" {
		t.Errorf("got %+v", commands)
	}
}

func TestMatches(t *testing.T) {
	value := func(t module.ValType, low, high uint64) script.Value {
		return script.Value{Type: t, Bits: [2]uint64{low, high}}
	}
	for _, test := range []struct {
		result  string
		yes, no script.Value
	}{
		{"i32.const -1", value(module.I32, 0xffff_ffff, 0), value(module.I64, 0xffff_ffff, 0)},
		{"f64.const 0", value(module.F64, 0, 0), value(module.F64, 1<<63, 0)},
		{"f32.const nan", value(module.F32, 0x7fc0_0000, 0), value(module.F32, 0xffc0_0000, 0)},
		{"f32.const nan:canonical", value(module.F32, 0xffc0_0000, 0), value(module.F32, 0x7fc0_0001, 0)},
		{"f32.const nan:arithmetic", value(module.F32, 0xffc0_0001, 0), value(module.F32, 0x7fa0_0000, 0)},
		{"v128.const f64x2 0 nan:arithmetic", value(module.V128, 0, 0x7ffc<<48), value(module.V128, 1, 0x7ffc<<48)},
		{"v128.const i32x4 1 2 3 -1", value(module.V128, 2<<32|1, 0xffff_ffff<<32|3), value(module.V128, 2<<32|1, 3)},
		{"ref.extern 0", value(module.ExternRef, 0, 0), script.Value{Type: module.ExternRef, Null: true}},
		{"ref.extern 1", value(module.ExternRef, 1, 0), value(module.ExternRef, 2, 0)},
		{"ref.func", value(module.FuncRef, 7, 0), script.Value{Type: module.FuncRef, Null: true}},
		{"ref.null func", script.Value{Type: module.FuncRef, Null: true}, value(module.FuncRef, 0, 0)},
	} {
		result := parse(t, `(assert_return (get "g") (`+test.result+"))")[0].Results[0]
		if !result.Matches(test.yes) || result.Matches(test.no) {
			t.Errorf("%v should match %v and not %v", result, test.yes, test.no)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"(module)\n(assert_frob)":                 "2:1: unexpected token (assert_frob, expected a command",
		"(module))":                               "1:9: unexpected token ), expected a command",
		"\n(module (func)":                        "2:1: unclosed parenthesis",
		`(invoke "f" (f32.const nan:canonical))`:  "1:24: unexpected token",
		`(assert_invalid (invoke "f") "message")`: "1:17: unexpected token (invoke, expected (module",
		`(assert_trap (invoke "f"))`:              "1:26: unexpected token ), expected a string",
	} {
		if _, err := script.Parse([]byte(source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func FuzzScript(f *testing.F) {
	for line := range strings.Lines(everyCommand) {
		f.Add(line)
	}
	f.Add(everyCommand)
	f.Fuzz(func(t *testing.T, source string) {
		commands, err := script.Parse([]byte(source))
		if _, placed := errors.AsType[*text.Error](err); err != nil && !placed {
			t.Errorf("the error has no place: %v", err)
		}
		line := 1
		for _, c := range commands {
			if c.Line < line {
				t.Errorf("after line %d comes: %s", line, describe(c))
			}
			line = c.Line
		}
	})
}
