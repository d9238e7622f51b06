package module_test

import (
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text"
)

func TestInstructionsPrintAsTheyAreWritten(t *testing.T) {
	lines := []string{
		"block (result i32)", "br_table 0 1 0", "br_table 0", "end", "call_indirect 1 (type 0)", "select (result f64)", "ref.null extern",
		"i32.const -1", "i64.const -9223372036854775808", "f32.const 0.1", "f64.const -inf", "f64.const nan",
		"i32.load", "i64.store offset=16 align=2", "v128.load8_lane offset=1 7", "i8x16.extract_lane_u 3",
		"v128.const i8x16 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 255", "table.init 1 2", "table.copy 2 1", "memory.copy", "local.get 300",
	}
	binary, err := text.Assemble([]byte("(type (func)) (func " + strings.Join(lines, "\n") + ")"))
	if err != nil {
		t.Fatal(err)
	}
	m, err := decode.Module(binary)
	if err != nil {
		t.Fatal(err)
	}
	var reader module.Reader
	var in module.Instruction
	reader.Open(&m.Funcs[0])
	for _, want := range lines {
		if !reader.Next(&in) || in.String() != want {
			t.Errorf("got %q, want %q", &in, want)
		}
	}
}
