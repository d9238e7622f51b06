// Command bench measures hone beside other WebAssembly engines and gcc, and prints Markdown tables.
// Run it in its own folder, as "go -C bench run ." does.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

// Options are the flags that all commands share.
type Options struct {
	Engines     []string      `short:"e" enum:"${engines}" help:"Only these engines, from: ${enum}."`
	Workloads   []string      `short:"w" help:"Only these workloads. Any NAME with NAME.wasm and NAME.expected in the cache will do."`
	HeldOut     bool          `help:"Also run the workloads that are kept for the final check."`
	Repetitions int           `short:"n" default:"3" help:"Keep the best of this many runs."`
	Chart       string        `type:"path" placeholder:"FILE" help:"Draw the workloads' run times in this SVG file."`
	Cache       string        `default:"${cache}" type:"path" help:"Folder for built workloads and engines."`
	Rebuild     bool          `help:"Compile with LLVM and gcc again, rather than reuse their results and times."`
	Timeout     time.Duration `default:"15m" help:"Give up on a process after this long."`
}

func main() {
	log.SetFlags(0)
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	var cli struct {
		Options
		Run       runCommand       `cmd:"" default:"1" help:"Compile and run real programs."`
		Portable  portableCommand  `cmd:"" help:"Compare portable mode with guard pages."`
		Tiers     tiersCommand     `cmd:"" help:"Compare default tiering with eager compiling, on long runs."`
		Yosys     yosysCommand     `cmd:"" help:"Start a large module, and compile all of it."`
		Calls     callsCommand     `cmd:"" help:"Time calls between Go and a guest."`
		Instances instancesCommand `cmd:"" help:"Instantiate, call once and close."`
		WASI      wasiCommand      `cmd:"" help:"Time reads, writes and other WASI calls."`
		C         cCommand         `cmd:"" help:"Compile and run the C programs, beside gcc."`
		ARM64     arm64Command     `cmd:"" name:"arm64" help:"Compare C for arm64 with gcc's: its size, and the cycles that a model gives its loops."`
		Shapes    shapesCommand    `cmd:"" help:"Compile extreme programs at two sizes."`
		All       allCommand       `cmd:"" help:"Do all of the above. The long runs of tiers and yosys are not repeated."`
	}
	command := kong.Parse(&cli, kong.Vars{"cache": filepath.Join(cache, "hone", "bench"), "engines": strings.Join(engineNames(), ",")})
	if cli.Repetitions < 1 {
		command.Fatalf("--repetitions must be at least 1")
	}
	command.FatalIfErrorf(os.MkdirAll(cli.Cache, 0o777))
	command.FatalIfErrorf(command.Run(&cli.Options))
}

type allCommand struct{}

// Run runs the other commands, all of them even if one fails.
func (allCommand) Run(o *Options) error {
	once := *o
	once.Repetitions = 1
	return errors.Join(runCommand{}.Run(o), portableCommand{}.Run(o), tiersCommand{}.Run(&once), yosysCommand{}.Run(&once), callsCommand{}.Run(o),
		instancesCommand{}.Run(o), wasiCommand{}.Run(o), cCommand{}.Run(o), arm64Command{}.Run(o), shapesCommand{}.Run(o))
}

// choose returns those of a command's engines that were asked for.
func (o *Options) choose(engines ...string) []string {
	return keep(engines, func(name string) bool { return o.Engines == nil || slices.Contains(o.Engines, name) })
}

func keep(names []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !wanted(name) })
}

// path returns the place of a file in the cache.
func (o *Options) path(name string) string { return filepath.Join(o.Cache, name) }
