// Command hone compiles and runs WebAssembly and C. Run "hone --help" for its subcommands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

type commands struct {
	Run     runCommand     `cmd:"" help:"Run a .wasm, .wat, .c or precompiled file."`
	Compile compileCommand `cmd:"" help:"Compile a module into a file that starts without compiling."`
	CC      struct{}       `cmd:"" name:"cc" help:"Compile and link C, with gcc's flags."`
	Wast    wastCommand    `cmd:"" help:"Run WebAssembly specification scripts."`
	Asm     asmCommand     `cmd:"" help:"List machine code, with its size and perf score."`
	Diff    diffCommand    `cmd:"" help:"Compare the code of two settings, or of two hones."`
	Explain explainCommand `cmd:"" help:"Write a page that follows a function through every pass."`
	Knobs   knobsCommand   `cmd:"" help:"List the compiler's knobs, with their defaults and meanings."`
	Version versionCommand `cmd:"" help:"Print hone's version."`

	FillCache fillCacheCommand `cmd:"" hidden:""`
}

func main() {
	deferFirstCollection()
	args := os.Args[1:]
	if strings.HasSuffix(os.Args[0], "cc") { // a link such as hone-cc, for tools that take one word
		args = append([]string{"cc"}, args...)
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	err := execute(args)
	if _, silent := errors.AsType[exitStatus](err); err != nil && !silent {
		complain(err)
	}
	os.Exit(statusOf(err))
}

func complain(err error) { fmt.Fprintln(os.Stderr, "hone:", err) }

func execute(args []string) error {
	if args[0] == "cc" { // kong cannot read gcc's flags
		return runCC(context.Background(), args[1:])
	}
	parser, err := kong.New(&commands{}, kong.Name("hone"),
		kong.Description("An optimizing compiler and runtime for WebAssembly, and a C compiler."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return err
	}
	return command.Run()
}
