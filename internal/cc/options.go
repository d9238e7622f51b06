package cc

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/preprocess"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/tuning"
)

// A stage is the last step that is taken. When flags name several, the earliest wins.
type stage uint8

const (
	preprocessStage stage = iota // -E
	checkStage                   // -fsyntax-only
	compileStage                 // -S
	assembleStage                // -c
	linkStage
)

// A language says what is done with an input.
type language uint8

const (
	bySuffix language = iota
	linkerInput
	linkerFlag
	cSource
	cHeader
	preprocessedC
	assembly
	assemblyWithMacros
	foreign
)

// An input is a file, or a flag whose place among the files matters to the linker.
type input struct {
	path     string
	language language
}

func (in input) isSource() bool { return in.language > linkerFlag }

// options is a command line, understood.
type options struct {
	stage    stage
	inputs   []input
	language language // of the files that follow
	output   string
	queries  []string // flags that ask for information instead
	verbose  bool

	source   preprocess.Config
	format   preprocess.Format
	macros   bool // -dM
	rule     ruleOptions
	prefixes []string // OLD=NEW, for __FILE__

	level      string // what follows -O
	settings   []string
	code       compile.Options
	features   features
	chosen     features // those that a flag has turned on or off
	pic        picMode
	debug      bool
	visibility ast.Visibility
	threads    bool
	profile    profileOptions

	machineFlags   []string // what follows each -m
	toolDirs       []string // -B
	assemblerFlags []string
	link           linkOptions
}

// picMode is the kind of file that code is meant for.
type picMode uint8

const (
	forPIE picMode = iota
	forLibrary
	forFixedAddress
)

// parseOptions understands gcc's command line.
func parseOptions(args []string) (*options, error) {
	o := &options{stage: linkStage, level: "0", features: defaultFeatures}
	o.source.Dialect = token.DefaultDialect
	o.source.Diagnostics.Enabled, o.source.Diagnostics.AsError = map[string]bool{}, map[string]bool{}
	o.code.Platform.Arch = defaultArch()
	args, err := expandResponseFiles(args)
	if err != nil {
		return nil, err
	}
	if err := o.parse(args); err != nil {
		return nil, err
	}
	return o, o.finish()
}

func (o *options) parse(args []string) error {
	for len(args) > 0 {
		arg := args[0]
		if args = args[1:]; arg == "-" || !strings.HasPrefix(arg, "-") {
			o.addFile(arg)
			continue
		}
		f, value := findFlag(arg)
		if f == nil {
			return fmt.Errorf("unrecognized command-line option '%s'", arg)
		}
		if f.form == separate || f.form == joinedOrSeparate && value == "" {
			if len(args) == 0 {
				return fmt.Errorf("missing argument to '%s'", arg)
			}
			value, args = args[0], args[1:]
		}
		if strings.HasPrefix(arg, "-Wp,") {
			args = append(splitPreprocessorFlags(value), args...)
		} else if err := f.apply(o, value); err != nil {
			return fmt.Errorf("'%s': %w", arg, err)
		}
	}
	return nil
}

// splitPreprocessorFlags splits the value of -Wp, in which -MD and -MMD take a file.
func splitPreprocessorFlags(list string) []string {
	var args []string
	for arg := range strings.SplitSeq(list, ",") {
		if args = append(args, arg); arg == "-MD" || arg == "-MMD" {
			args = append(args, "-MF")
		}
	}
	return args
}

func (o *options) addFile(path string) {
	in := input{path, o.language}
	if in.language == bySuffix {
		in.language = languageOf(path)
	}
	o.inputs = append(o.inputs, in)
}

func languageOf(path string) language {
	switch filepath.Ext(path) {
	case ".c":
		return cSource
	case ".h":
		return cHeader
	case ".i":
		return preprocessedC
	case ".s":
		return assembly
	case ".S", ".sx":
		return assemblyWithMacros
	case ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".ii", ".hpp", ".hh", ".m", ".mm", ".f", ".F", ".f90":
		return foreign
	}
	return linkerInput
}

// finish checks the flags against each other, and works out what follows from them.
func (o *options) finish() (err error) {
	sources := 0
	for i := range o.inputs {
		in := &o.inputs[i]
		if in.path == "-" && in.language == linkerInput {
			if o.stage != preprocessStage {
				return errors.New("-E or -x required when input is from standard input")
			}
			in.language = cSource
		}
		if in.language == foreign {
			return fmt.Errorf("%s: only C and assembly can be compiled", in.path)
		}
		if in.isSource() {
			sources++
		}
	}
	if o.output != "" && sources > 1 && o.stage != linkStage && o.stage != checkStage {
		return errors.New("cannot specify '-o' with '-c', '-S' or '-E' with multiple files")
	}
	if o.source.AllowMissing && !o.rule.instead {
		return errors.New("'-MG' may only be used with '-M' or '-MM'")
	}
	if o.code.Level = compile.O2; o.level == "0" {
		o.code.Level = compile.O0
	}
	if level, _ := strconv.Atoi(o.level); level >= 3 || o.level == "fast" {
		o.settings = append([]string{"frugal=false"}, o.settings...)
	}
	if !o.has(siblingCalls) {
		o.settings = append([]string{"find-tail-calls=false", "loop-tail-recursion=false"}, o.settings...)
	}
	if !o.has(inlining) {
		o.settings = append([]string{"inline=false", "inline-again=false"}, o.settings...)
	}
	if o.code.Settings, err = tuning.ParseSettings(o.settings...); err != nil {
		return err
	}
	return cmp.Or(o.finishMachine(), o.finishSource())
}
