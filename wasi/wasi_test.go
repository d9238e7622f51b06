package wasi_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

func compile(t *testing.T, source string) *wasm.Module {
	module, err := wasm.Compile(t.Context(), []byte(source), nil)
	check(t, err)
	return module
}

func TestNothingByDefault(t *testing.T) {
	g := newGuest(t, nil)
	g.expect(ok, "args_sizes_get", 0, 4)
	g.expect(ok, "environ_sizes_get", 8, 12)
	equal(t, "sizes", [2]uint64{g.u64(0), g.u64(8)}, [2]uint64{})
	g.expect(ebadf, "fd_prestat_get", mount, out)
	equal(t, "stdin", g.read(0, 10), "")
	g.write(1, "discarded")
}

func TestArguments(t *testing.T) {
	g := newGuest(t, &wasi.Config{Args: []string{"é", "", "x"}})
	g.expect(ok, "args_sizes_get", 0, 4)
	equal(t, "count and size", [2]int{g.u32(0), g.u32(4)}, [2]int{3, 6})
	g.expect(ok, "args_get", 0, 100)
	equal(t, "addresses", [3]int{g.u32(0), g.u32(4), g.u32(8)}, [3]int{100, 103, 104})
	equal(t, "text", string(g.get(100, 6)), "é\x00\x00x\x00")
}

func TestClocksAndRandom(t *testing.T) {
	g := newGuest(t, nil)
	g.expect(ok, "clock_time_get", 0, 0, out)
	equal(t, "the time is right", time.Since(time.Unix(0, int64(g.u64(out)))).Abs() < time.Minute, true)
	g.expect(ok, "clock_res_get", 3, out)
	equal(t, "resolution", g.u64(out), 1)
	g.expect(einval, "clock_time_get", 4, 0, out)
	g.expect(einval, "clock_res_get", 4, out)
	g.expect(ok, "random_get", 100, 16)
	equal(t, "random bytes, and no more", g.u64(100) != g.u64(108) && g.u64(116) == 0, true)
	g.expect(ok, "sched_yield")
}

const importExit = `(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))`

func TestRun(t *testing.T) {
	for _, c := range []struct {
		source string
		status int
		err    error
	}{
		{`(func (export "_start"))`, 0, nil},
		{`(func (export "_start") (call $exit (i32.const 0)) unreachable)`, 0, nil},
		{`(func (export "_start") (call $exit (i32.const 300)))`, 300, nil},
		{`(func $f (call $exit (i32.const 3))) (start $f)`, 3, nil},
		{`(func (export "_start") unreachable)`, 0, wasm.TrapUnreachable},
		{`(func (export "main"))`, 0, wasi.ErrNotCommand},
	} {
		status, err := wasi.Run(t.Context(), compile(t, importExit+c.source), nil)
		if status != c.status || !errors.Is(err, c.err) {
			t.Errorf("%s: got %d, %v; want %d, %v", c.source, status, err, c.status, c.err)
		}
	}
}

func TestReactorWithHostImports(t *testing.T) {
	module := compile(t, importExit+`
		(import "host" "number" (func $number (result i32)))
		(global $n (mut i32) (i32.const 0))
		(func (export "_initialize") (global.set $n (call $number)))
		(func (export "quit") (call $exit (global.get $n)))`)
	imports := new(wasm.Imports).Define("host", "number", wasm.Host0(func(caller *wasm.Caller) (int32, error) {
		n, _ := wasm.State[int32](caller)
		return n, nil
	}))
	instance, err := wasi.Instantiate(t.Context(), module, &wasi.Config{
		Instance: wasm.Config{Imports: []*wasm.Imports{imports}, State: []any{int32(42)}},
	})
	check(t, err)
	_, err = instance.Func("quit").Call(t.Context())
	if exit, exited := errors.AsType[*wasi.ExitError](err); !exited || exit.Status != 42 {
		t.Errorf("got %v, want exit status 42", err)
	}
	check(t, instance.Close())
}

func TestBadConfig(t *testing.T) {
	module := compile(t, `(func (export "_start"))`)
	for want, config := range map[string]wasi.Config{
		"NUL":              {Args: []string{"a\x00b"}},
		"NAME=VALUE":       {Env: []string{"A"}},
		"nothing to mount": {Mounts: []wasi.Mount{{}}},
		"not a path":       {Mounts: []wasi.Mount{wasi.Dir(".", "")}},
		"limit is 2":       {MaxOpenFiles: 2},
	} {
		if _, err := wasi.Run(t.Context(), module, &config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

// build compiles the module that a toolchain writes when given -o.
func build(t *testing.T, program string, args ...string) *wasm.Module {
	path := filepath.Join(t.TempDir(), "guest.wasm")
	command := exec.Command(program, slices.Concat(args[:1], []string{"-o", path}, args[1:])...)
	command.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "GOFLAGS=")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return compile(t, contents(t, path))
}

func succeeds(t *testing.T, module *wasm.Module, config wasi.Config) (output string) {
	var combined bytes.Buffer
	config.Stdout, config.Stderr = &combined, &combined
	if status, err := wasi.Run(t.Context(), module, &config); status != 0 || err != nil {
		t.Fatalf("exit status %d, %v\n%s", status, err, &combined)
	}
	return combined.String()
}

func TestCGuests(t *testing.T) {
	clang := testenv.Tool(t, "clang-19")
	sources, err := filepath.Glob("testdata/*.c")
	check(t, err)
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			module := build(t, clang, "--target=wasm32-wasi", "-O1", source)
			succeeds(t, module, wasi.Config{Mounts: []wasi.Mount{wasi.Dir(t.TempDir(), ".")}})
		})
	}
}

func TestGoGuest(t *testing.T) {
	module := build(t, "go", "build", "./testdata/goguest")
	for _, top := range []string{"/", "."} {
		dir := t.TempDir()
		output := succeeds(t, module, wasi.Config{
			Args: []string{"guest", "é"}, Env: []string{"A=1"}, Stdin: strings.NewReader("input"),
			Mounts: []wasi.Mount{wasi.Dir(dir, top), wasi.FS(fstest.MapFS{"a/b": {Data: []byte("embedded")}}, "/assets")},
		})
		equal(t, "output", output, "[guest é] [A=1] input\ncopy\ncopy/a\ncopy/a/b\n")
		equal(t, "file", contents(t, dir, "moved"), "embedded and more")
	}
}
