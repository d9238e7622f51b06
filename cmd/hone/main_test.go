package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/wasm"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hone": main, "hone-cc": main})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata/script") }

// TestLinkingScripts runs the scripts that need the system's assembler, linker and C library.
func TestLinkingScripts(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("C is compiled for x86-64 Linux")
	}
	testenv.Tool(t, "gcc") // which brings them all
	runScripts(t, "testdata/link")
}

// TestCrossScripts runs the scripts that build programs for AArch64, and emulate them.
func TestCrossScripts(t *testing.T) {
	testenv.Tool(t, "aarch64-linux-gnu-gcc")
	testenv.Tool(t, "qemu-aarch64")
	runScripts(t, "testdata/cross")
}

func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			examples, err := filepath.Abs("../../examples")
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HONE_CACHE", "off")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"profile":  printProfile,
			"cached":   cached,
			"inflate":  rewriter(func(data []byte) ([]byte, error) { return append(data, bytes.Repeat([]byte{' '}, smallModule)...), nil }),
			"status":   status,
			"assemble": rewriter(text.Assemble),
			"roughen":  rewriter(roughen),
			"shorten":  rewriter(func(data []byte) ([]byte, error) { return data[:len(data)-3], nil }),
			"flip":     rewriter(func(data []byte) ([]byte, error) { data[len(data)-3] ^= 1; return data, nil }),
		},
	})
}

// status is "status N PROGRAM ARG...": it runs a program that must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// cached is "cached FOLDER N": it waits until a cache has N entries, and no process is filling it.
func cached(ts *testscript.TestScript, _ bool, args []string) {
	store := wasm.Cache{Dir: ts.MkAbs(args[0])}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if entries, _ := filepath.Glob(filepath.Join(store.Dir, "*.code")); strconv.Itoa(len(entries)) != args[1] {
			continue
		}
		if release, err := claim(store); err == nil {
			release()
			return
		}
	}
	ts.Fatalf("the cache did not come to have %s entries", args[1])
}

// printProfile is "profile FILE": it prints a file that pprof can read.
func printProfile(ts *testscript.TestScript, _ bool, args []string) {
	parsed, err := profile.ParseData([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	_, err = ts.Stdout().Write([]byte(parsed.String()))
	ts.Check(err)
}

// rewriter makes the script command "NAME FROM TO".
func rewriter(change func([]byte) ([]byte, error)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		data, err := change([]byte(ts.ReadFile(args[0])))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o666))
	}
}

// roughen gives a text a byte-order mark, CRLF and no last newline.
func roughen(data []byte) ([]byte, error) {
	return append([]byte("\uFEFF"), bytes.ReplaceAll(bytes.TrimSpace(data), []byte("\n"), []byte("\r\n"))...), nil
}

func TestByteSize(t *testing.T) {
	for text, want := range map[string]byteSize{
		"65536": 65536, "64KiB": 64 << 10, "64MiB": 64 << 20, "2g": 2 << 30, "5MB": 5e6,
		"": 0, "0": 0, "MiB": 0, "-1": 0, "1.5GiB": 0, "12parsecs": 0, "99999999999999GiB": 0,
	} {
		var got byteSize
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestFolder(t *testing.T) {
	for text, want := range map[string]folder{
		"a":         {"a", "a", false},
		"a:/b":      {"a", "/b", false},
		"a:ro":      {"a", "a", true},
		"a,b:/c:ro": {"a,b", "/c", true},
		"12:30:/b":  {"12:30", "/b", false},
	} {
		var got folder
		if err := got.UnmarshalText([]byte(text)); got != want || err != nil {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}
