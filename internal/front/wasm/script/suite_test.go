package script_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/script"
	"github.com/honejit/hone/internal/front/wasm/validate"
	"github.com/honejit/hone/internal/testenv"
)

// TestSuite takes every module of the specification's scripts through the
// assembler, the decoder and the validator.
func TestSuite(t *testing.T) {
	for _, path := range testenv.SpecScripts(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			commands, err := script.Parse(source)
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range commands {
				if c.Module != nil {
					checkVerdict(t, c)
				}
			}
		})
	}
}

func load(m *script.Module) error {
	binary, err := m.Binary()
	if err != nil {
		return err
	}
	decoded, err := decode.Module(binary)
	if err != nil {
		return m.Locate(err)
	}
	return m.Locate(validate.Module(decoded))
}

func checkVerdict(t *testing.T, c script.Command) {
	t.Helper()
	err := load(c.Module)
	fault, inBinary := errors.AsType[*module.Error](err)
	var right bool
	switch c.Kind {
	case script.AssertInvalid:
		right = inBinary && fault.Kind == module.Invalid && strings.Contains(fault.Message, c.Message)
	case script.AssertMalformed:
		// Which of several faults is met first depends on the parser, so the message is not compared.
		right = err != nil && inBinary == (c.Module.Form == script.Binary) && (!inBinary || fault.Kind == module.Malformed)
	default:
		right = err == nil
	}
	if !right {
		t.Errorf("line %d: %v %q: got error: %v", c.Line, c.Kind, c.Message, err)
	}
}
