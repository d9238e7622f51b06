package cc

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/front/c"
	"github.com/honejit/hone/internal/front/c/preprocess"
)

// A job translates one source. It keeps its messages and outputs until finish.
type job struct {
	*Driver
	input    input
	object   string // where the linker reads the result
	messages bytes.Buffer
	outputs  []output
	done     chan error
}

type output struct {
	path string
	data []byte
}

// finish waits for the job, prints its messages, and writes its outputs if it has succeeded.
func (j *job) finish() error {
	err := <-j.done
	say(j.Stderr, "%s", &j.messages)
	for _, out := range j.outputs {
		if err == nil {
			err = j.write(out.path, out.data)
		}
	}
	j.outputs = nil
	return err
}

// emit makes data the result of the last stage.
func (j *job) emit(data []byte) {
	path := j.object
	if j.stage != linkStage {
		path = j.outputPath(j.input.path)
	}
	j.outputs = append(j.outputs, output{path, data})
}

// name returns what messages call the source.
func (j *job) name() string {
	if j.input.path == "-" {
		return "<stdin>"
	}
	return j.input.path
}

func (j *job) read() (string, error) {
	if j.input.path != "-" {
		return preprocess.ReadFile(j.input.path)
	}
	text, err := io.ReadAll(io.LimitReader(j.Stdin, preprocess.MaxFileSize+1))
	if len(text) > preprocess.MaxFileSize {
		return "", fmt.Errorf("standard input is larger than %d MiB", preprocess.MaxFileSize>>20)
	}
	return string(text), err
}

func (j *job) run(ctx context.Context) error {
	text, err := j.read()
	if err != nil {
		return err
	}
	if j.input.language == assembly {
		return j.assemble(ctx, fmt.Appendf(nil, "# 1 %q\n%s\n", j.name(), text))
	}
	config := j.source
	config.Assembler, config.Preprocessed = j.input.language == assemblyWithMacros, j.input.language == preprocessedC
	if j.stage == preprocessStage || config.Assembler {
		return j.preprocess(ctx, c.NewPreprocessor(j.name(), text, config))
	}
	return j.compile(ctx, text, config)
}

// conclude takes the diagnostics and dependencies of a unit that has been read, and fails if it has errors.
func (j *job) conclude(p *preprocess.Preprocessor) error {
	if j.rule.wanted {
		j.outputs = append(j.outputs, output{j.rulePath(j.input.path), j.makeRule(j.input.path, p.Dependencies())})
	}
	j.messages.WriteString(p.Diags.String())
	if p.Diags.Errors() > 0 {
		return ErrReported
	}
	return nil
}

// preprocess handles the sources that are never parsed.
func (j *job) preprocess(ctx context.Context, p *preprocess.Preprocessor) error {
	switch {
	case j.rule.instead:
		p.Skip()
	case j.macros && j.stage == preprocessStage:
		p.Skip()
		j.emit(p.Macros())
	case j.stage == preprocessStage || j.stage == compileStage:
		j.emit(p.Text(j.format))
	default:
		text := p.Text(j.format)
		if err := j.conclude(p); err != nil {
			return err
		}
		return j.assemble(ctx, text)
	}
	return j.conclude(p)
}

// assemble makes an object of text with the system's assembler, if the stages go that far.
func (j *job) assemble(ctx context.Context, text []byte) error {
	if j.stage < assembleStage {
		return nil
	}
	dir, err := os.MkdirTemp("", "hone-as-")
	if err != nil {
		return err
	}
	defer removeScratch(dir)
	object := filepath.Join(dir, "out.o")
	args := slices.Concat(strings.Fields(j.machine().assemblerFlags), []string{"-o", object}, j.assemblerFlags)
	for _, dir := range j.source.Dirs {
		args = append(args, "-I", dir)
	}
	if err := j.runTool(ctx, "as", args, text, &j.messages, &j.messages); err != nil {
		return err
	}
	data, err := os.ReadFile(object)
	j.emit(data)
	return err
}
