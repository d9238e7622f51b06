package cc

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/c"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/lower"
	"github.com/honejit/hone/internal/front/c/parse"
	"github.com/honejit/hone/internal/front/c/preprocess"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/object/asmtext"
	"github.com/honejit/hone/internal/object/elf"
)

func (o *options) setVisibility(name string) error {
	v, ok := map[string]ast.Visibility{
		"default": ast.Default, "hidden": ast.Hidden, "protected": ast.Protected, "internal": ast.InternalVisibility,
	}[name]
	if !ok {
		return errValue
	}
	return set(&o.visibility, v)
}

// frontOptions returns what the flags ask of the front end.
func (o *options) frontOptions(config preprocess.Config) c.Options {
	return c.Options{
		Preprocess: config,
		OtherChar:  o.hasOtherChar(),
		Parse:      parse.Options{GNUInline: o.has(gnu89Inline), NoBuiltin: !o.has(builtins), Optimize: o.code.Level != compile.O0},
		Lower: lower.Options{
			WrapSigned: o.has(wrapping), NoStrictAliasing: !o.has(strictAliasing), NoMathErrno: !o.has(mathErrno),
			Shared: o.pic == forLibrary, FramePointers: o.has(framePointers), Common: o.has(common), Visibility: o.visibility,
			Debug: o.debug, Plain: o.code.Level == compile.O0,
		},
	}
}

// compile takes C to the last stage.
func (j *job) compile(ctx context.Context, text string, config preprocess.Config) error {
	options := j.frontOptions(config)
	if j.debug {
		options.Dir, _ = os.Getwd() // without one, a debugger looks for sources in its own
	}
	t, err := c.Translate(j.name(), text, options)
	if err == nil && j.stage != checkStage && j.input.language != cHeader {
		err = t.Explain(j.generate(ctx, t.Object))
	}
	if invalid := j.conclude(t.Preprocessor); invalid != nil {
		return invalid
	}
	return err
}

// generate writes an object directly, unless assembly is asked for or the source holds some.
func (j *job) generate(ctx context.Context, file *object.File) error {
	options, err := j.codeOptions(ctx, file)
	if err != nil {
		return err
	}
	var data []byte
	err = elf.ErrNeedsAssembler
	if j.stage != compileStage {
		data, err = elf.Compile(ctx, file, options)
	}
	if errors.Is(err, elf.ErrNeedsAssembler) {
		if data, err = asmtext.Compile(ctx, file, options); err == nil && j.stage != compileStage {
			return j.assemble(ctx, data)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", j.name(), err)
	}
	j.emit(data)
	return nil
}
