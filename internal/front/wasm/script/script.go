// Package script parses the .wast scripts in which WebAssembly's test suite is written.
package script

import "github.com/honejit/hone/internal/front/wasm/text"

// A Kind is a kind of command.
type Kind uint8

// The kinds of command, with the fields of Command that each one sets.
const (
	Instantiate          Kind = iota // Module, which becomes the current one
	Register                         // As; ModuleID
	Perform                          // Action, whose results are dropped
	AssertReturn                     // Action; Results
	AssertTrap                       // Action; Message
	AssertExhaustion                 // Action; Message
	AssertMalformed                  // Module; Message
	AssertInvalid                    // Module; Message
	AssertUnlinkable                 // Module; Message
	AssertUninstantiable             // Module; Message. Written as assert_trap of a module.
)

var kindNames = [...]string{
	Instantiate: "module", Register: "register", Perform: "action",
	AssertReturn: "assert_return", AssertTrap: "assert_trap", AssertExhaustion: "assert_exhaustion",
	AssertMalformed: "assert_malformed", AssertInvalid: "assert_invalid", AssertUnlinkable: "assert_unlinkable",
	AssertUninstantiable: "assert_trap",
}

// String returns the keyword that starts commands of kind k, or "action".
func (k Kind) String() string { return kindNames[k] }

// A Command is one step of a script.
type Command struct {
	Kind     Kind
	Line     int
	Module   *Module
	Action   *Action
	Results  []Result
	Message  string // part of the expected error
	As       string // the name under which later modules import the registered one
	ModuleID string // the module to register, or "" for the current one
}

// An Action calls an exported function or reads an exported global.
type Action struct {
	Get      bool   // it reads a global
	ModuleID string // such as "$M", or "" for the current module
	Name     string // of the export
	Args     []Value
}

// A Form is a way of writing a module in a script.
type Form uint8

// The forms of a module.
const (
	Text   Form = iota // (module field...)
	Quote              // (module quote "text"...)
	Binary             // (module binary "bytes"...)
)

// A Module is a module as written. It is not assembled until it is asked for,
// so that a fault in it fails one command rather than the script.
type Module struct {
	ID   string // such as "$M", or ""
	Form Form

	source text.Source
	binary []byte
}

// Binary returns the module in the binary format. An error is a *text.Error,
// and means that the module is malformed. Its position is in the script, or
// for a Quote in the quoted text.
func (m *Module) Binary() ([]byte, error) {
	if m.Form == Binary {
		return m.binary, nil
	}
	return m.source.Assemble()
}

// Locate gives an error from decoding or validating the module its place in the text, if it has one.
func (m *Module) Locate(err error) error {
	if m.Form == Binary {
		return err
	}
	return m.source.Locate(err)
}
