// Package text assembles the text format of WebAssembly 2.0 into the binary format.
//
// It checks the grammar and resolves identifiers, but does not validate: a
// caller decodes and validates the result, and passes any error to Locate.
package text

import (
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// MaxNesting is how deep folded instructions may nest.
const MaxNesting = 100_000

// An Error is a fault at a line and column.
type Error = scan.Error

// Assemble returns the binary for a file that holds a module, or just its
// fields. The identifiers of the module, its functions and their locals go
// into a name section. An error is an *Error.
func Assemble(source []byte) ([]byte, error) { return wholeFile(source).Assemble() }

// Locate turns a *module.Error about the binary assembled from source into an
// *Error that wraps it. It returns any other error as it is.
func Locate(source []byte, err error) error { return wholeFile(source).Locate(err) }

// A Source is the text of a module that may be part of a larger file.
type Source struct {
	Text   string
	Origin scan.Position // of Text in its file
}

func wholeFile(source []byte) Source { return Source{string(source), scan.Start()} }

// Assemble is like the function Assemble.
func (s Source) Assemble() ([]byte, error) {
	binary, err := assemble(s)
	return binary.bytes, err
}

// Locate is like the function Locate. It assembles s again, so that nobody has
// to keep a source map for a module that proves valid.
func (s Source) Locate(err error) error {
	fault, ok := errors.AsType[*module.Error](err)
	if !ok {
		return err
	}
	binary, assemblyErr := assemble(s)
	if assemblyErr != nil {
		return err
	}
	message := fmt.Sprintf("%v: %s", fault.Kind, fault.Message)
	if fault.Func != "" {
		message = fmt.Sprintf("%v: function %s: %s", fault.Kind, fault.Func, fault.Message)
	}
	return &Error{Position: s.Origin.After(s.Text[:binary.sourceOf(fault.Offset)]), Message: message, Cause: err}
}
