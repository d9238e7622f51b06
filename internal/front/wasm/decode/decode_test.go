package decode_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text"
)

const header = module.Magic + module.Version

func TestEverySection(t *testing.T) {
	binary, err := text.Assemble([]byte(`
		(import "env" "f" (func (param i32) (result i64)))
		(import "env" "g" (global i32))
		(func $main (export "main") data.drop 1)
		(table 1 2 funcref) (memory 3)
		(global (mut v128) (v128.const i64x2 1 2))
		(start $main)
		(elem (global.get 0) $main) (elem externref (ref.null extern)) (elem declare func 0)
		(data (i32.const -1) "a") (data "bc")`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := decode.Module(binary)
	if err != nil {
		t.Fatal(err)
	}
	type items = []module.ConstExpr
	want := &module.Module{
		Types: []module.FuncType{{Params: []module.ValType{module.I32}, Results: []module.ValType{module.I64}}, {}},
		Imports: []module.Import{
			{Module: "env", Name: "f", Kind: module.KindFunc}, {Module: "env", Name: "g", Kind: module.KindGlobal},
		},
		Imported: [module.NumKinds]uint32{module.KindFunc: 1, module.KindGlobal: 1},
		Funcs:    []module.Func{{}, {Type: 1, Body: []byte("\x00\xfc\x09\x01\x0b")}},
		Tables:   []module.Table{{TableType: module.TableType{Elem: module.FuncRef, Limits: module.Limits{Min: 1, Max: 2, HasMax: true}}}},
		Memories: []module.Memory{{MemoryType: module.MemoryType{Limits: module.Limits{Min: 3}}}},
		Globals: []module.Global{
			{GlobalType: module.GlobalType{Type: module.I32}},
			{GlobalType: module.GlobalType{Type: module.V128, Mutable: true}, Init: module.ConstExpr{Op: module.V128Const, Bits: [2]uint64{1, 2}}},
		},
		Exports: []module.Export{{Name: "main", Index: 1}},
		Start:   &module.Start{Func: 1},
		Elements: []module.Element{
			{Type: module.FuncRef, Base: module.ConstExpr{Op: module.GlobalGet}, Items: items{{Op: module.RefFunc, Index: 1}}},
			{Mode: module.Passive, Type: module.ExternRef, Items: items{{Op: module.RefNull, Type: module.ExternRef}}},
			{Mode: module.Declarative, Type: module.FuncRef, Items: items{{Op: module.RefFunc}}},
		},
		Data: []module.Data{
			{Base: module.ConstExpr{Op: module.I32Const, Bits: [2]uint64{1<<32 - 1}}, Bytes: []byte("a")},
			{Mode: module.Passive, Bytes: []byte("bc")},
		},
		Customs:      []module.Custom{{Name: "name", Bytes: []byte("\x01\x07\x01\x01\x04main")}},
		HasDataCount: true,
	}
	isOffset := func(path cmp.Path) bool { return strings.HasSuffix(path.Last().String(), "Offset") }
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(module.Module{}), cmp.FilterPath(isOffset, cmp.Ignore())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if f := got.Funcs[1]; &f.Body[0] != &binary[f.Offset] {
		t.Error("the body does not alias the input at its offset")
	}
}

func TestErrors(t *testing.T) {
	for binary, want := range map[string]string{
		"":                                      "0x0: unexpected end",
		"(module)":                              "0x0: magic header not detected",
		module.Magic + "\x0d\x00\x01\x00":       "0x4: unknown binary version",
		header + "\x0d\x00":                     "0x8: malformed section id 13",
		header + "\x03\x01\x00\x01\x01\x00":     "0xb: unexpected content after last section",
		header + "\x01\x02\x00\x00":             "0xb: section size mismatch",
		header + "\x01\x05\xff\xff\xff\xff\x0f": "0xa: unexpected end of section or function: length out of bounds",
		header + "\x00\x02\x01\xff":             "0xb: malformed UTF-8",
		header + "\x03\x02\x01\x00":             "function and code section have inconsistent lengths",
		header + "\x0c\x01\x01":                 "data count and data section have inconsistent lengths",
		header + "\x05\x04\x01\x03\x01\x01":     "0xb: malformed limits flags",
		header + "\x06\x05\x01\x7f\x00\x41\x00": "0xf: unexpected end",

		header + "\x01\xee\x07\x01\x60\xe9\x07" + strings.Repeat("\x7f", 1001) + "\x00": "module too large: at offset 0xd: too many parameters",
	} {
		if _, err := decode.Module([]byte(binary)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30x: got %v, want %q", binary, err, want)
		}
	}
}
