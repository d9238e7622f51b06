// Goguest uses files, streams and timers through Go's standard library.
package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	input, err := io.ReadAll(os.Stdin)
	check(err)
	fmt.Println(os.Args, os.Environ(), string(input))
	time.Sleep(time.Millisecond)

	check(os.CopyFS("copy", os.DirFS("/assets")))
	check(filepath.WalkDir("copy", func(path string, _ fs.DirEntry, err error) error {
		fmt.Println(path)
		return err
	}))
	file, err := os.OpenFile("copy/a/b", os.O_WRONLY|os.O_APPEND, 0)
	check(err)
	_, err = file.WriteString(" and more")
	check(err)
	check(file.Close())
	check(os.Rename("/copy/a/b", "moved"))
	check(os.RemoveAll("copy"))
	if os.WriteFile("/assets/new", nil, 0o666) == nil {
		panic("wrote to a read-only mount")
	}
}
