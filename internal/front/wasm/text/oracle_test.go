package text_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/internal/testenv"
)

// sampleImmediates holds what must follow an operator, where something must.
var sampleImmediates = map[module.Immediate]string{
	module.ImmI32: "0", module.ImmI64: "0", module.ImmF32: "0", module.ImmF64: "0", module.ImmV128: "i64x2 0 0",
	module.ImmLane: "1", module.ImmMemArgLane: "1", module.ImmShuffle: strings.Repeat(" 31", 16),
	module.ImmFunc: "0", module.ImmData: "0", module.ImmDataMemory: "0", module.ImmElem: "0", module.ImmElemTable: "0",
}

// TestOpcodeTableAgreesWithBinaryen has another implementation validate and
// name each instruction of fixed type. The assembler and the reader share one
// table, so a wrong number in it would pass every test of theirs alone.
func TestOpcodeTableAgreesWithBinaryen(t *testing.T) {
	wasmOpt := testenv.Tool(t, "wasm-opt")
	source := `(memory 1) (table 1 funcref) (data "") (elem func 0)`
	var ops []module.Opcode
	for op := range module.Opcode(module.NumOpcodes) {
		if op.Info().Fixed {
			ops, source = append(ops, op), source+sampleFunction(op.Info())
		}
	}
	binary, err := text.Assemble([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "all.wasm")
	if err := os.WriteFile(path, binary, 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(wasmOpt, "--all-features", "--emit-text", path, "-o", path+".wat").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	listing, err := os.ReadFile(path + ".wat")
	if err != nil {
		t.Fatal(err)
	}
	functions := strings.Split(string(listing), "\n (func ")[1:]
	if len(functions) != len(ops) {
		t.Fatalf("got %d functions, want %d", len(functions), len(ops))
	}
	for i, op := range ops {
		_, body, _ := strings.Cut(functions[i], "\n")
		// Binaryen prints align= only where the alignment is not natural.
		if strings.Trim(strings.Fields(body)[0], "()") != op.String() || strings.Contains(body, "align=") {
			t.Errorf("%v was read as:\n%s", op, body)
		}
	}
}

func sampleFunction(info *module.OpInfo) string {
	var signature, operands string
	for i, t := range info.Operands[:info.Arity] {
		signature += fmt.Sprintf("(param %v)", t)
		operands += fmt.Sprintf("(local.get %d)", i)
	}
	if info.Result != module.Void {
		signature += fmt.Sprintf("(result %v)", info.Result)
	}
	return fmt.Sprintf("(func %s %s %s %s)\n", signature, operands, info.Name, sampleImmediates[info.Imm])
}
