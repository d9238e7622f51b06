// Sandbox runs a WASI command with a time limit, a memory limit and one read-only tree of files.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"testing/fstest"
	"time"

	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

//go:embed cat.wat
var cat []byte

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	module, err := wasm.Compile(ctx, cat, nil)
	if err != nil {
		log.Fatal(err)
	}

	files := fstest.MapFS{"motd": {Data: []byte("Welcome to the sandbox.\n")}}
	for _, name := range []string{"motd", "../outside"} {
		status, err := wasi.Run(ctx, module, &wasi.Config{
			Args:     []string{"cat", name},
			Stdout:   os.Stdout,
			Mounts:   []wasi.Mount{wasi.FS(files, "/")}, // or wasi.Dir("data", "/")
			Instance: wasm.Config{MaxMemory: 16 << 20},
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("cat %s: exit status %d\n", name, status)
	}
}
