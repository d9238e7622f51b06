package translate

import (
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

// What the code computes is tested by running it, in packages wast and wasm. These tests pin its shape.

func read(t *testing.T, source string, portable bool) *Unit {
	t.Helper()
	unit, err := Read([]byte(source), abi.Platform{Portable: portable})
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func TestEveryInstructionHasARule(t *testing.T) {
	inline := []module.Opcode{module.LocalGet, module.LocalSet, module.LocalTee, module.I32Const, module.I64Const, module.F32Const, module.F64Const}
	for op := range module.Opcode(module.NumOpcodes) {
		if has := rules[op].special != nil || rules[op].op != ssa.OpInvalid || slices.Contains(inline, op); has != op.Defined() {
			t.Errorf("%v has a rule: %v", op, has)
		}
	}
}

func TestOnlyNeededHelpers(t *testing.T) {
	for source, want := range map[string]string{
		`(memory 1) (table 1 funcref) (func $f) (elem (i32.const 0) $f)`:                        "f",
		`(type (func)) (type (func)) (func (export "a") (type 0)) (func (export "b") (type 1))`: "a b hone:enter.type0",
		`(import "m" "f" (func))`:                                                               "m.f hone:cross.type0",
		`(table (export "t") 1 funcref) (func) (elem (i32.const 0) 0)`:                          "func[0] hone:enter.type0 hone:cross.type0",
		`(memory 1) (func (param i32) (memory.fill (local.get 0) (local.get 0) (local.get 0)))`: "func[0] hone:memory.fill",
	} {
		unit := read(t, source, false)
		var names []string
		for symbol := range ssa.Symbol(unit.NumFuncs()) {
			names = append(names, unit.Name(symbol))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got functions %q, want %q", source, got, want)
		}
	}
}

func TestShapes(t *testing.T) {
	const indirect = `(call_indirect (local.get 0)) (call_indirect (local.get 0))`
	for _, test := range []struct {
		name, declarations, body string
		portable                 bool
		want                     map[ssa.Op]int
	}{
		{"unused labels", "", `(block (block (nop)))`, false, map[ssa.Op]int{ssa.OpJump: 0}},
		{"if without else", "", `(if (local.get 0) (then (nop)))`, false, map[ssa.Op]int{ssa.OpJump: 1, ssa.OpBranch: 1}},
		{"dead code", "", `(return) (loop (br 0))`, false, map[ssa.Op]int{ssa.OpJump: 0}},
		{"guarded access", "(memory 1)", `(drop (i32.load offset=0xffffffff (local.get 0)))`, false, map[ssa.Op]int{ssa.OpLoad: 1, ssa.OpTrapIf: 0}},
		{"moving memory", "(memory 1)", `(drop (i32.load (local.get 0)))`, true, map[ssa.Op]int{ssa.OpLoad: 2, ssa.OpTrapIf: 0}},
		{"far access", "(memory 1)", `(drop (i32.load offset=0xffffffff (local.get 0)))`, true, map[ssa.Op]int{ssa.OpLoad: 3, ssa.OpTrapIf: 1}},
		{"fixed memory", "(memory 1 1)", `(drop (i32.load (local.get 0)))`, true, map[ssa.Op]int{ssa.OpLoad: 1}},
		{"constant global", "(global i64 (i64.const 1))", `(drop (global.get 0))`, false, map[ssa.Op]int{ssa.OpLoad: 0}},
		{"no polls", "", `(loop (call 0 (local.get 0)))`, false, map[ssa.Op]int{ssa.OpPoll: 0}},
		{"polls", "", `(loop (call 0 (local.get 0)) (call 0 (local.get 0)))`, true, map[ssa.Op]int{ssa.OpPoll: 2}},
		{"private table", "(table 2 2 funcref)", indirect, false, map[ssa.Op]int{ssa.OpLoad: 4, ssa.OpBranch: 2, ssa.OpTrap: 1}},
		{"shared table", `(table (export "t") 2 2 funcref)`, indirect, false, map[ssa.Op]int{ssa.OpLoad: 4, ssa.OpCallIndirect: 2}},
		{"short copy", "(memory 1)", `(memory.copy (local.get 0) (local.get 0) (i32.const 24))`, false, map[ssa.Op]int{ssa.OpStore: 2, ssa.OpCall: 0}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var f ssa.Func
			if err := read(t, test.declarations+"(func (param i32) "+test.body+")", test.portable).NewTranslator()(0, &f); err != nil {
				t.Fatal(err)
			}
			if err := verify.Func(&f); err != nil {
				t.Fatal(err)
			}
			var counts [ssa.NumOps]int
			for _, in := range f.Insts {
				counts[in.Op]++
			}
			for op, want := range test.want {
				if counts[op] != want {
					t.Errorf("%d of %v, want %d, in\n%s", counts[op], op, want, irtext.Print(&f))
				}
			}
		})
	}
}

func TestTranslatorReusesItsStorage(t *testing.T) {
	translate := read(t, `(memory 1) (table 1 funcref) (global (mut i32) (i32.const 0))
		(func (param i32) (result i32) (local f64)
			(loop (block (br_table 0 1 (i32.load (local.get 0)))))
			(if (global.get 0) (then (call_indirect (memory.grow (local.get 0)))) (else (drop (local.get 1))))
			(memory.copy (local.get 0) (local.get 0) (i32.const 9))
			(call 0 (local.get 0)))`, true).NewTranslator()
	var f ssa.Func
	if n := testing.AllocsPerRun(10, func() {
		if err := translate(0, &f); err != nil {
			t.Fatal(err)
		}
	}); n != 0 {
		t.Errorf("%v allocations for each function", n)
	}
}

// FuzzTranslate checks that whatever is accepted becomes well-formed IR.
func FuzzTranslate(f *testing.F) {
	f.Add([]byte(`(import "a" "b" (func (param v128))) (memory 1) (table (export "t") 1 funcref)
		(func (export "f") (param i32) (result i32) (local.get 0)
			(if (param i32) (result i32) (local.get 0) (then (br_if 1 (local.get 0))) (else (call_indirect (result i32))))
			(memory.copy (local.get 0) (local.get 0) (local.get 0)) (memory.fill (local.get 0) (local.get 0) (local.get 0)))`), true)
	f.Add([]byte("\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x05\x03\x01\x00\x01\x0a\x0e\x01\x0c\x00\x41\x00\x04\x40\x03\x40\x0c\x01\x0b\x0b\x0b"), false)
	f.Fuzz(func(t *testing.T, source []byte, portable bool) {
		unit, err := Read(source, abi.Platform{Portable: portable})
		if err != nil {
			return
		}
		translate := unit.NewTranslator()
		var f ssa.Func
		for symbol := range ssa.Symbol(unit.NumFuncs()) {
			if translate(symbol, &f) != nil {
				continue
			}
			if err := verify.Func(&f); err != nil {
				t.Fatal(err)
			}
		}
	})
}
