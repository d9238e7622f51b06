package validate

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/text"
)

// TestSkimmingChangesNoVerdict damages a body at random, and validates it with and without skimming.
func TestSkimmingChangesNoVerdict(t *testing.T) {
	binary, err := text.Assemble([]byte(`(memory 1) (func $g (param i32 f32) (result i64) unreachable)
		(func (param i32 i64 f32) (result i32) (local ` + strings.Repeat("i32 i64 ", 70) + `)
			(block (loop
				(br_if 1 (local.tee 0 (i32.load16_u offset=70000 (i32.const -300))))
				(i64.store (local.get 141) (i64.add (i64.const 1000) (call $g (i32.eqz (local.get 0)) (local.get 2))))
				(if (local.get 3) (then (local.set 1 (i64.const 0x7000000000)) (br 1) (drop (i32.add))))
				(drop (block (result i32) (br_if 0 (i32.const 0x7fffffff) (local.get 0))))
				(br_if 0 (f32.lt (local.get 2) (f32.neg (local.get 2))))))
			(i32.const 1) nop nop nop nop nop nop nop nop)`))
	if err != nil {
		t.Fatal(err)
	}
	m, err := decode.Module(binary)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Declarations(m)
	if err != nil {
		t.Fatal(err)
	}
	body, random, valid := m.Funcs[1].Body, rand.New(rand.NewPCG(1, 2)), 0
	original := bytes.Clone(body)
	code := body[len(body)-110:]
	quick, plain := FuncValidator{}, FuncValidator{noSkimming: true}
	for range 100_000 {
		copy(body, original)
		for range 1 + random.IntN(2) {
			code[random.IntN(len(code))] = [...]byte{byte(random.Uint32()), code[random.IntN(len(code))]}[random.IntN(2)]
		}
		got, want := quick.Validate(c, 1), plain.Validate(c, 1)
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%x: got %v, want %v", body, got, want)
		}
		if want == nil {
			valid++
		}
	}
	if valid < 1000 {
		t.Errorf("only %d bodies were valid", valid)
	}
}
