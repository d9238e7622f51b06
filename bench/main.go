// Command bench measures hone beside other WebAssembly engines, and prints Markdown tables.
// Run it in its own folder, as "go -C bench run ." does.
package main

import (
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"
)

// Options are the flags that all commands share.
type Options struct {
	Cache       string        `default:"${cache}" type:"path" help:"Folder for built workloads and engines."`
	Repetitions int           `short:"n" default:"3" help:"Keep the best of this many runs."`
	Timeout     time.Duration `default:"5m" help:"Give up on a run after this long."`
}

func main() {
	log.SetFlags(0)
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	var cli struct {
		Options
		Workloads workloadsCommand `cmd:"" default:"withargs" help:"Compile and run real programs."`
		Shapes    shapesCommand    `cmd:"" help:"Compile extreme modules at two sizes."`
		Calls     callsCommand     `cmd:"" help:"Time calls between Go and a guest."`
	}
	command := kong.Parse(&cli, kong.Vars{"cache": filepath.Join(cache, "hone", "bench")})
	if cli.Repetitions < 1 {
		command.Fatalf("--repetitions must be at least 1")
	}
	command.FatalIfErrorf(os.MkdirAll(cli.Cache, 0o777))
	command.FatalIfErrorf(command.Run(&cli.Options))
}
