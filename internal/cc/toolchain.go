package cc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/front/c/headers"
)

func (o *options) triple() string { return headers.Triple(o.code.Platform.Arch) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// gccDir returns the newest directory that has libgcc and its start files, or "".
func (o *options) gccDir() string {
	cpu := headers.CPU(o.code.Platform.Arch)
	found, _ := filepath.Glob(filepath.Join(cmp.Or(o.source.Sysroot, "/"), "usr/lib*/gcc*", cpu+"-*linux*", "*", "crtbeginS.o")) // only a bad pattern fails
	if len(found) == 0 {
		return ""
	}
	major := func(path string) int {
		digits, _, _ := strings.Cut(filepath.Base(filepath.Dir(path)), ".")
		n, _ := strconv.Atoi(digits) // zero for what is no version
		return n
	}
	return filepath.Dir(slices.MaxFunc(found, func(a, b string) int { return major(a) - major(b) }))
}

// libraryDirs returns the directories that may hold start files and the system's libraries.
func (o *options) libraryDirs() []string {
	dirs := slices.Concat(o.toolDirs, environmentDirs("LIBRARY_PATH"), []string{o.gccDir()})
	for _, dir := range []string{"/usr/lib/" + o.triple(), "/lib/" + o.triple(), "/usr/" + o.triple() + "/lib", "/usr/lib64", "/lib64", "/usr/lib", "/lib"} {
		dirs = append(dirs, filepath.Join(o.source.Sysroot, dir))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !exists(dir) })
}

// findIn returns the path of a file in the first directory that has it.
func findIn(dirs []string, name string) (string, bool) {
	for _, dir := range dirs {
		if path := filepath.Join(dir, name); exists(path) {
			return path, true
		}
	}
	return name, false
}

// tool returns the command for one of the binutils, which is in a -B directory or on PATH.
func (o *options) tool(name string) string {
	if path, ok := findIn(o.toolDirs, name); ok {
		return cmp.Or(absolute(path), path)
	}
	if runtime.GOOS != "linux" || runtime.GOARCH != string(o.code.Platform.Arch) {
		return o.triple() + "-" + name
	}
	return name
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // empty on failure
	return path
}

// runTool runs one of the binutils on stdin, and sends its messages to stderr.
func (d *Driver) runTool(ctx context.Context, name string, args []string, stdin []byte, stdout, stderr io.Writer) error {
	command := exec.CommandContext(ctx, d.tool(name), args...)
	if errors.Is(command.Err, exec.ErrNotFound) {
		return fmt.Errorf("cannot find '%s'; install binutils", command.Path)
	}
	if d.verbose {
		say(stderr, " %s\n", command)
	}
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(stdin), stdout, stderr
	if err := command.Run(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s failed: %w", name, err))
	}
	return nil
}
