// Package cc is the driver of the C compiler. It reads gcc's command line,
// compiles the sources in parallel, and runs the system's assembler and linker.
package cc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/honejit/hone/internal/outfile"
)

// ErrReported is the error of a run that has already printed why it failed.
var ErrReported = errors.New("compilation failed")

// Driver runs one command line.
type Driver struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Version        string // hone's

	*options
	scratch string // a directory for the objects that only the linker reads
}

// Run does what the arguments of "hone cc" say. It returns nil, ErrReported or the context's error.
func (d *Driver) Run(ctx context.Context, args []string) error {
	var err error
	if d.options, err = parseOptions(args); err == nil {
		err = d.run(ctx)
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	complain(d.Stderr, err)
	return ErrReported
}

// say prints a message, for which there is nothing to do if that fails.
func say(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func complain(w io.Writer, err error) {
	if !errors.Is(err, ErrReported) {
		say(w, "hone: error: %v\n", err)
	}
}

func (d *Driver) run(ctx context.Context) error {
	if len(d.queries) > 0 {
		text, err := d.answer(d.queries[0])
		if err != nil {
			return err
		}
		return d.write("-", []byte(text+"\n"))
	}
	if d.verbose {
		d.describe()
	}
	if len(d.inputs) == 0 && !d.verbose {
		return errors.New("no input files")
	}
	if err := d.checkFiles(); err != nil {
		return err
	}
	links := d.stage == linkStage && slices.ContainsFunc(d.inputs, func(in input) bool { return in.language != cHeader })
	var err error
	if links {
		if d.scratch, err = os.MkdirTemp("", "hone-cc-"); err != nil {
			return err
		}
		defer removeScratch(d.scratch)
	}
	objects, err := d.translateAll(ctx)
	if err != nil || !links {
		return err
	}
	support, err := d.profileObjects(ctx)
	if err != nil {
		return err
	}
	return d.runLinker(ctx, append(objects, support...))
}

// removeScratch removes a temporary directory. Litter is no reason to fail.
func removeScratch(dir string) { _ = os.RemoveAll(dir) }

// checkFiles refuses missing inputs, and outputs that would overwrite an input.
func (d *Driver) checkFiles() error {
	for _, in := range d.inputs {
		if in.language == linkerFlag || in.path == "-" {
			continue
		}
		info, err := os.Stat(in.path)
		if err != nil {
			return fmt.Errorf("%s: %w", in.path, errors.Unwrap(err))
		}
		outputs := []string{d.output, d.rule.path}
		if in.isSource() && in.language != assembly {
			outputs = append(outputs, d.outputPath(in.path))
		}
		if info.Mode().IsRegular() && slices.ContainsFunc(outputs, func(path string) bool { return outfile.Same(in.path, path) }) {
			return fmt.Errorf("input file '%s' is the same as an output file", in.path)
		}
		if in.language == linkerInput && d.stage != linkStage {
			say(d.Stderr, "hone: warning: %s: linker input file unused because linking not done\n", in.path)
		}
	}
	return nil
}

// outputPath returns where the last stage writes for a source; "-" is standard output.
func (o *options) outputPath(source string) string {
	switch o.stage {
	case compileStage:
		return cmp.Or(o.output, withSuffix(filepath.Base(source), ".s"))
	case assembleStage:
		return cmp.Or(o.output, withSuffix(filepath.Base(source), ".o"))
	case linkStage:
		return o.linkedPath()
	}
	return cmp.Or(o.output, "-")
}

// translateAll takes each source to the last stage, and returns the linker's
// inputs. Messages and outputs appear in the order of the command line.
func (d *Driver) translateAll(ctx context.Context) (linkerArgs []string, err error) {
	jobs := make([]*job, len(d.inputs))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, in := range d.inputs {
		if !in.isSource() {
			continue
		}
		j := &job{Driver: d, input: in, object: filepath.Join(d.scratch, strconv.Itoa(i)+"-"+withSuffix(filepath.Base(in.path), ".o")), done: make(chan error, 1)}
		jobs[i] = j
		go func() {
			slots <- struct{}{}
			j.done <- j.run(ctx)
			<-slots
		}()
	}
	for i, j := range jobs {
		if j == nil {
			linkerArgs = append(linkerArgs, d.inputs[i].path)
			continue
		}
		if failure := j.finish(); failure != nil && ctx.Err() == nil {
			complain(d.Stderr, failure)
			err = ErrReported
		}
		if j.input.language != cHeader {
			linkerArgs = append(linkerArgs, j.object)
		}
	}
	return linkerArgs, cmp.Or(ctx.Err(), err)
}

// write makes an output whole or not at all.
func (d *Driver) write(path string, data []byte) error {
	if path == "-" {
		_, err := d.Stdout.Write(data)
		return err
	}
	if err := outfile.Write(path, data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
