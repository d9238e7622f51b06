// Package c is the front end for C. It preprocesses and parses a source file,
// and describes the object that it compiles to.
package c

import (
	"errors"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/describe"
	"github.com/honejit/hone/internal/front/c/diag"
	"github.com/honejit/hone/internal/front/c/lower"
	"github.com/honejit/hone/internal/front/c/parse"
	"github.com/honejit/hone/internal/front/c/preprocess"
	"github.com/honejit/hone/internal/object"
)

// Options is what the command line says. Its zero value is gcc's default on x86-64 Linux.
type Options struct {
	Preprocess preprocess.Config
	// Parse takes its Model and Dialect from Preprocess.
	Parse parse.Options
	Lower lower.Options
	// OtherChar makes plain char signed where the platform has it unsigned, and the other way around.
	OtherChar bool
	// Dir is the folder that debug information gives for relative paths.
	Dir string
}

// ErrInvalid is the error for a unit whose diagnostics say what is wrong with it.
var ErrInvalid = errors.New("the source has errors")

// Translation is a source file that has been read.
type Translation struct {
	// Preprocessor has the diagnostics, the positions and the files that were included.
	*preprocess.Preprocessor
	// Tree and Object are nil if the source has errors.
	Tree   *ast.Unit
	Object *object.File
}

// NewPreprocessor returns a preprocessor that knows the parser's builtins and attributes.
func NewPreprocessor(path, text string, config preprocess.Config) *preprocess.Preprocessor {
	config.HasBuiltin, config.HasAttribute = parse.HasBuiltin, parse.HasAttribute
	return preprocess.New(path, text, config)
}

// Translate reads text, the contents of the file at path. It returns a Translation
// even with an error, which is ErrInvalid. Functions are lowered only as the
// object is compiled: give an error from that to [Translation.Explain].
func Translate(path, text string, options Options) (*Translation, error) {
	config := options.Preprocess.WithDefaults()
	options.Parse.Model, options.Parse.Dialect = abi.CModelOf(config.Arch), config.Dialect
	options.Parse.Model.CharSigned = options.Parse.Model.CharSigned != options.OtherChar
	t := &Translation{Preprocessor: NewPreprocessor(path, text, config)}
	if t.Tree = parse.Parse(t.Preprocessor, t.Names, t.Diags, options.Parse); t.Tree == nil {
		return t, ErrInvalid
	}
	t.Object = lower.File(path, t.Tree, options.Lower)
	if options.Lower.Debug {
		t.Object.Describe = describe.Unit(t.Tree, t.Object.Unit.(*lower.Unit), t.Files, options.Dir).Sections
	}
	return t, nil
}

// Explain turns an error that has a place in the source into a diagnostic, and
// returns ErrInvalid in its stead. It returns any other error as it is.
func (t *Translation) Explain(err error) error {
	var unsupported *lower.Error
	if !errors.As(err, &unsupported) {
		return err
	}
	t.Diags.Report(diag.Diagnostic{Severity: diag.Error, Pos: unsupported.Pos, Message: unsupported.Message})
	return ErrInvalid
}
