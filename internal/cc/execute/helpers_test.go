// Package execute_test compiles C programs with the whole of "hone cc", and runs them.
package execute_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/honejit/hone/internal/cc"
	"github.com/honejit/hone/internal/testenv"
)

var levels = []string{"-O0", "-O2"}

const runLimit = 30 * time.Second

// compiler runs a command line in gcc's syntax. Its error has all that it printed.
type compiler func(ctx context.Context, args ...string) error

func hone(ctx context.Context, args ...string) error {
	var output bytes.Buffer
	driver := cc.Driver{Stdin: strings.NewReader(""), Stdout: &output, Stderr: &output}
	if err := driver.Run(ctx, append([]string{"--verify"}, args...)); err != nil {
		return fmt.Errorf("%w\n%s", err, &output)
	}
	return nil
}

// system returns an installed compiler.
func system(t *testing.T, name string) compiler {
	t.Helper()
	path := testenv.Tool(t, name)
	return func(ctx context.Context, args ...string) error {
		if output, err := exec.CommandContext(ctx, path, args...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", name, err, output)
		}
		return nil
	}
}

// needToolchain ends a test where programs cannot be linked and run. With gcc come the linker and the C library.
func needToolchain(t *testing.T) (gcc compiler) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs are for x86-64 Linux")
	}
	return system(t, "gcc")
}

// with returns a compiler that always has some flags.
func (c compiler) with(flags ...string) compiler {
	return func(ctx context.Context, args ...string) error { return c(ctx, slices.Concat(flags, args)...) }
}

// target is a system, and the compilers for it.
type target struct {
	triple    string
	hone, gcc compiler
}

func eachTarget(t *testing.T, test func(*testing.T, target)) {
	t.Helper()
	testenv.EachCTarget(t, func(t *testing.T, triple string) {
		test(t, target{triple, compiler(hone).with("--target=" + triple), system(t, triple+"-gcc")})
	})
}

// link builds a program, and returns its path.
func (c compiler) link(t *testing.T, args ...string) (string, error) {
	program := filepath.Join(t.TempDir(), "program")
	return program, c(t.Context(), slices.Concat([]string{"-w", "-o", program}, args, []string{"-lm"})...)
}

// assembly compiles to text, and returns its path.
func (c compiler) assembly(t *testing.T, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "text.s")
	if err := c.with("-w", "-S", "-o", path)(t.Context(), args...); err != nil {
		t.Fatal(err)
	}
	return path
}

// run runs a program in its own folder, and returns its standard output.
func run(t *testing.T, program string, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	command := testenv.Command(ctx, t, program)
	command.Dir = filepath.Dir(program)
	output, err := command.Output()
	return string(output), err
}

// output builds and runs a program, both of which must succeed.
func (c compiler) output(t *testing.T, args ...string) string {
	t.Helper()
	program, err := c.link(t, args...)
	if err != nil {
		t.Fatal(err)
	}
	output, err := run(t, program, runLimit)
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return output
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// writeSource puts text into a new file, and returns its path.
func writeSource(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "source.c")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
