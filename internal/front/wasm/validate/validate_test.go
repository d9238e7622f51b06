package validate_test

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/internal/front/wasm/validate"
)

// cases maps modules to part of their error, or to "" if they are valid.
var cases = map[string]string{
	``:                                       "",
	`(func (result i32) unreachable select)`: "",
	`(func (param i32) (result i32) (local.get 0) (loop (param i32) (br_if 0 (i32.const 1)) drop) (i32.const 2))`: "",
	`(func (block (result f32) (block (result i32) unreachable br_table 0 1) unreachable) drop)`:                  "",
	`(memory 1) (data "x") (func (memory.init 0 (i32.const 0) (i32.const 0) (i32.const 1)))`:                      "",
	`(table 1 funcref) (elem (i32.const 0) 0) (func (table.set (i32.const 0) (ref.func 0)))`:                      "",
	`(import "a" "b" (global i64)) (global (export "g") i64 (global.get 0))`:                                      "",

	`(func) (func $f (drop (i32.eqz (i64.const 0))))`:                        `invalid module: function 1 "f" at offset 0x1d: i32.eqz: type mismatch: expected i32, found i64`,
	`(func (result i32) unreachable i64.const 0)`:                            "end: type mismatch",
	`(func i32.const 0 (block drop) drop)`:                                   "expected a value, found nothing",
	`(func i32.const 0)`:                                                     "the stack has 1 more",
	`(func (result i32) (if (result i32) (i32.const 0) (then unreachable)))`: "needs an else",
	`(func (block (result i32) unreachable br_table 0 1) drop)`:              "label 0 takes 1 values",
	`(func br 1)`: "unknown label 1",
	`(func (param i32) (local i64) local.get 2)`:                         "unknown local 2",
	`(func ref.func 0 drop)`:                                             "undeclared function reference",
	`(func (select (ref.null func) (ref.null func) (i32.const 0)) drop)`: "needs (result funcref)",
	`(func unreachable i8x16.extract_lane_s 16 drop)`:                    "invalid lane index 16",
	`(func unreachable i32.load drop)`:                                   "unknown memory 0",
	`(memory 1) (func unreachable i32.load16_u align=4 drop)`:            "alignment must not be larger",
	`(table 1 externref) (func (call_indirect (i32.const 0)))`:           "expected funcref, found externref",
	`(global i32 (i32.const 0)) (func (global.set 0 (i32.const 0)))`:     "global is immutable",
	`(global i32 (i32.const 0)) (global i32 (global.get 0))`:             "unknown global 0",
	`(global i32 (block) (i32.const 0))`:                                 "constant expression required, found block",
	`(global i32 (i32.const 0) (i32.const 0))`:                           "exactly one value",
	`(func (type 7)) (start 0)`:                                          "unknown type 7",
	`(func (param i32)) (start 0)`:                                       "start function",
	`(func (export "a") (export "a"))`:                                   "duplicate export name",
	`(memory 65537)`:                                                     "at most 65536 pages",
	`(table 2 1 funcref)`:                                                "minimum must not be greater",
}

func assemble(t testing.TB, source string) []byte {
	t.Helper()
	binary, err := text.Assemble([]byte(source))
	if err != nil {
		t.Fatalf("%.100s: %v", source, err)
	}
	return binary
}

func expect(t *testing.T, source string, workers int, want string) {
	t.Helper()
	err := check(assemble(t, source), workers)
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%.100s: got %v, want %q", source, err, want)
	}
}

func TestCases(t *testing.T) {
	for source, want := range cases {
		expect(t, source, 1, want)
	}
}

func TestMalformedBodies(t *testing.T) {
	for body, want := range map[string]string{
		"\x00\x01":             "END opcode expected",
		"\x00\x02\x40\x0b":     "END opcode expected",
		"\x00\x0b\x01":         "code follows the end",
		"\x00\x05\x0b":         "found else",
		"\x00\xfc\x09\x00\x0b": "data count section required",
	} {
		err := validate.Module(&module.Module{Types: []module.FuncType{{}}, Funcs: []module.Func{{Body: []byte(body)}}})
		if fault, ok := errors.AsType[*module.Error](err); !ok || fault.Kind != module.Malformed || !strings.Contains(fault.Message, want) {
			t.Errorf("%x: got %v, want a malformed module: %s", body, err, want)
		}
	}
}

func TestFirstErrorIsDeterministic(t *testing.T) {
	// The first faulty function is the slowest to reach its fault.
	good := "(func" + strings.Repeat(" nop", 40_000) + ")"
	source := good + good + "(func" + strings.Repeat(" nop", 400_000) + " drop)" + strings.Repeat("(func drop)"+good, 4)
	for _, workers := range []int{0, 1, 2, 16} {
		expect(t, source, workers, "function 2 at")
	}
}

func TestLargeShapes(t *testing.T) {
	const n = 20_000
	repeat := strings.Repeat
	wide := repeat(" i32", module.MaxResults)
	for name, shape := range map[string]struct{ source, want string }{
		"nested blocks": {"(func" + repeat(" block", n) + " i32.const 0 br_table" + repeat(" 19999", n) + repeat(" end", n) + ")", ""},
		"many locals":   {"(func (result f64) (local" + repeat(" i32", module.MaxLocals-1) + " f64) local.get 49999)", ""},
		"many bodies":   {repeat("(func)", 10*n), ""},
		"deep stack":    {"(func (result" + wide + ")" + repeat(" call 0", n) + " return)", "module too large"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, shape.source, 2, shape.want) })
	}
}

func TestValidatorIsReusable(t *testing.T) {
	m, err := decode.Module(assemble(t, `(func (block (block (i32.const 1) (br 9)))) (func (local i32) (block (drop (local.get 0))))`))
	if err != nil {
		t.Fatal(err)
	}
	c, err := validate.Declarations(m)
	if err != nil {
		t.Fatal(err)
	}
	var v validate.FuncValidator
	if v.Validate(c, 0) == nil {
		t.Error("function 0 passed")
	}
	if allocations := testing.AllocsPerRun(10, func() { err = v.Validate(c, 1) }); allocations != 0 || err != nil {
		t.Errorf("function 1: %v allocations, and error %v", allocations, err)
	}
}

func FuzzBinary(f *testing.F) {
	for source := range cases {
		f.Add(assemble(f, source))
	}
	f.Fuzz(func(t *testing.T, binary []byte) {
		err := check(binary, 1)
		if err == nil {
			return
		}
		if fault, ok := errors.AsType[*module.Error](err); !ok || fault.Offset < 0 || fault.Offset > len(binary) {
			t.Errorf("the error has no place in the input: %v", err)
		}
	})
}

// TestEveryOpcodeHasARule checks that each instruction is judged, not crashed on.
func TestEveryOpcodeHasARule(t *testing.T) {
	for op := range module.Opcode(module.NumOpcodes) {
		if !op.Defined() {
			continue
		}
		body := []byte{0, byte(module.Unreachable)}
		if prefix, code := op.Encoding(); prefix != 0 {
			body = binary.AppendUvarint(append(body, prefix), uint64(code))
		} else {
			body = append(body, byte(code))
		}
		// Zeros serve as immediates, and then as more of unreachable.
		body = append(body, make([]byte, 20)...)
		err := validate.Module(&module.Module{Types: []module.FuncType{{}}, Funcs: []module.Func{{Body: body}}})
		if err == nil {
			t.Errorf("%v: a body without an end passed", op)
		}
	}
}
