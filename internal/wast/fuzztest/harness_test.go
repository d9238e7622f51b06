package fuzztest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/wasm"
)

// writeHarness writes the two modules that surround the subject. The support
// module supplies its imports, and the driver calls its exports. Both send all
// they see to one host function as i64s, since JavaScript cannot take a v128.
func writeHarness(t *testing.T, folder string, subject *wasm.Module, random *rand.Rand) {
	support, driver := harness{random: random}, harness{random: random}
	supplied := map[string]bool{}
	for _, wanted := range subject.Imports() {
		if !supplied[wanted.Name] {
			supplied[wanted.Name] = true
			support.supply(wanted)
		}
	}
	for _, export := range subject.Exports() {
		driver.drive(export)
	}
	for name, h := range map[string]harness{"support.wasm": support, "driver.wasm": driver} {
		binary, err := text.Assemble([]byte(logImport + h.imports + h.definitions + loggers))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(folder, name), binary, 0o666))
	}
}

const logImport = `(import "host" "log" (func $log_i64 (param i64)))`

const loggers = `
	(func $log_i32 (param i32) (call $log_i64 (i64.extend_i32_u (local.get 0))))
	(func $log_f32 (param f32) (call $log_i32 (i32.reinterpret_f32 (local.get 0))))
	(func $log_f64 (param f64) (call $log_i64 (i64.reinterpret_f64 (local.get 0))))
	(func $log_v128 (param v128)
		(call $log_i64 (i64x2.extract_lane 0 (local.get 0)))
		(call $log_i64 (i64x2.extract_lane 1 (local.get 0))))
	(func $log_funcref (param funcref) (call $log_i32 (ref.is_null (local.get 0))))
	(func $log_externref (param externref) (call $log_i32 (ref.is_null (local.get 0))))`

// harness is the text of a module.
type harness struct {
	imports, definitions string
	random               *rand.Rand
}

// supply defines an import. A function logs its arguments and returns constants.
func (h *harness) supply(wanted wasm.Import) {
	switch t := wanted.Type.(type) {
	case wasm.GlobalType:
		h.definitions += fmt.Sprintf("(global (export %q) %s %s)\n", wanted.Name, globalType(t), h.constants(t.Type))
	case wasm.FuncType:
		var body string
		for i, param := range t.Params {
			body += fmt.Sprintf("(call $log_%v (local.get %d))", param, i)
		}
		h.definitions += fmt.Sprintf("(func (export %q) %s %s %s)\n", wanted.Name, signature(t), body, h.constants(t.Results...))
	}
}

// drive exports a function that logs a global, or the results of a function.
func (h *harness) drive(export wasm.Export) {
	id := fmt.Sprintf("$%d", len(h.imports))
	var description, body string
	switch t := export.Type.(type) {
	case wasm.GlobalType:
		description = fmt.Sprintf("(global %s %s)", id, globalType(t))
		body = fmt.Sprintf("(call $log_%v (global.get %s))", t.Type, id)
	case wasm.FuncType:
		description = fmt.Sprintf("(func %s %s)", id, signature(t))
		for _, result := range t.Results {
			body = fmt.Sprintf("(call $log_%v)", result) + body
		}
		body = fmt.Sprintf("(call %s %s)", id, h.constants(t.Params...)) + body
	default:
		return
	}
	h.imports += fmt.Sprintf("(import \"subject\" %q %s)\n", export.Name, description)
	h.definitions += fmt.Sprintf("(func (export %q) %s)\n", export.Name, body)
}

// constants returns a random constant of each type. None is a NaN.
func (h *harness) constants(types ...wasm.ValueType) (code string) {
	number := func() string { return strconv.Itoa(int(h.random.Int32()<<1) >> h.random.IntN(32)) }
	for _, t := range types {
		switch t {
		case wasm.TypeFuncRef, wasm.TypeExternRef:
			code += fmt.Sprintf("(ref.null %s)", strings.TrimSuffix(t.String(), "ref"))
		case wasm.TypeV128:
			code += fmt.Sprintf("(v128.const f32x4 %s %s %s %s)", number(), number(), number(), number())
		default:
			code += fmt.Sprintf("(%v.const %s)", t, number())
		}
	}
	return code
}

func signature(t wasm.FuncType) string {
	list := func(types []wasm.ValueType) string { return strings.Trim(fmt.Sprint(types), "[]") }
	return fmt.Sprintf("(param %s) (result %s)", list(t.Params), list(t.Results))
}

func globalType(t wasm.GlobalType) string {
	if t.Mutable {
		return fmt.Sprintf("(mut %v)", t.Type)
	}
	return t.Type.String()
}
