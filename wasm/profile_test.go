package wasm_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/wasm"
)

// samplesCPUTime says whether samples fall on any instruction, by CPU time.
const samplesCPUTime = runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")

// profiled calls through a table, so that every function keeps its frame whatever is inlined.
// The counts are not constant, since a loop that is known to be short has no poll for a sample to fall on.
var profiled = `
	(import "env" "host" (func $host))
	(table (export "table") funcref (elem $light $heavy $both $dive $straight))
	(global $x (export "x") (mut i32) (i32.const 1))
	(func $light (param $n i32)` + countdown + `)
	(func $heavy (param $n i32) (local.set $n (i32.mul (local.get $n) (i32.const 3)))` + countdown + `)
	(func $both (param i32)
		(call_indirect (param i32) (i32.add (local.get 0) (i32.const 500)) (i32.const 0))
		(call_indirect (param i32) (i32.add (local.get 0) (i32.const 500)) (i32.const 1))
		(global.set $x (i32.const 1)))
	(func $dive (param $n i32)
		(call_indirect (param i32)
			(select (i32.sub (local.get $n) (i32.const 1)) (i32.const 20000) (local.get $n))
			(select (i32.const 3) (i32.const 1) (local.get $n)))
		(global.set $x (i32.const 1)))
	(func $straight (param i32)` + strings.Repeat(square, 200) + `)
	(func $run (export "run") (param $func i32) (param $arg i32)
		(loop (call_indirect (param i32) (local.get $arg) (local.get $func)) (br 0)))
	(func $ask (export "ask") (call $host) (global.set $x (i32.const 1)))`

const (
	square    = `(global.set $x (i32.mul (global.get $x) (global.get $x)))`
	countdown = `(loop ` + square + ` (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))`

	runBoth, runDive, runStraight = 2, 3, 4
)

// stacks has the share of each stack of a profile, written outermost first, without hone's own functions.
type stacks map[string]float64

func (e env) profile(work func()) stacks {
	e.Helper()
	var file bytes.Buffer
	stop := must(wasm.StartCPUProfile(&file))
	work()
	e.ok(stop())
	e.ok(stop())
	parsed, err := profile.Parse(&file)
	e.ok(err)
	shares, total := stacks{}, 0.0
	for _, sample := range parsed.Sample {
		total += float64(sample.Value[1])
	}
	for _, sample := range parsed.Sample {
		var names []string
		for _, location := range slices.Backward(sample.Location) {
			if name := location.Line[0].Function.Name; !strings.HasPrefix(name, "hone:") {
				names = append(names, name)
			}
		}
		shares[strings.Join(names, " ")] += float64(sample.Value[1]) / total
	}
	return shares
}

func (e env) hasShare(shares stacks, stack string, least, most float64) {
	e.Helper()
	if got := shares[stack]; got < least || got > most {
		e.Errorf("%.80q has a share of %.2f, want %.2f to %.2f, in %.400s", stack, got, least, most, fmt.Sprint(shares))
	}
}

const spinTime = 300 * time.Millisecond

// spin calls a function of the table over and over.
func (e env) spin(instance *wasm.Instance, function, argument int32) {
	ctx, cancel := context.WithTimeout(e.Context(), spinTime)
	defer cancel()
	_, err := instance.Func("run").Call(ctx, wasm.I32(function), wasm.I32(argument))
	e.is(err, context.DeadlineExceeded)
}

func (e env) spinner() *wasm.Instance { return e.instantiate(profiled, one("host", action(nil))) }

func TestProfileOfSeveralGoroutines(t *testing.T) {
	inEveryMode(t, func(e env) {
		shares := e.profile(func() {
			var group sync.WaitGroup
			for range 3 {
				instance := e.spinner()
				group.Go(func() { e.spin(instance, runBoth, 0); e.spin(instance, runBoth, 0) })
			}
			group.Wait()
		})
		e.hasShare(shares, "run both light", 0.02, 0.5)
		e.hasShare(shares, "run both heavy", 0.5, 0.98)
	})
}

func TestProfileHasWholeStacks(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.spinner()
		shares := e.profile(func() { e.spin(instance, runDive, 99) })
		e.hasShare(shares, "run "+strings.Repeat("dive ", 100)+"heavy", 0.5, 1.01)
		shares = e.profile(func() { e.spin(instance, runDive, 1100) })
		e.hasShare(shares, "(truncated) "+strings.Repeat("dive ", 1023)+"heavy", 0.2, 1.01)
	})
}

func TestProfileSeesAnyInstruction(t *testing.T) {
	if !samplesCPUTime {
		t.Skip("samples fall on polls here")
	}
	testenv.SkipIfEmulated(t) // which delivers signals only at branches
	for _, e := range []env{{t, nil}, {t, &wasm.Options{Portable: true}}} {
		instance := e.spinner()
		e.hasShare(e.profile(func() { e.spin(instance, runStraight, 0) }), "run straight", 0.7, 1.01)
		// Some of these samples fall in prologues and epilogues.
		for stack := range e.profile(func() { e.spin(instance, runDive, 900) }) {
			if !regexp.MustCompile(`^(run( dive)*( heavy)?( \(compiling\))?|\(entering and leaving\))$`).MatchString(stack) {
				t.Errorf("there was never a stack %.80q", stack)
			}
		}
	}
}

func TestProfileOfHostFunctions(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.instantiate(profiled, one("host", action(func(c *wasm.Caller) error {
			for start := time.Now(); time.Since(start) < spinTime; {
			}
			e.spin(c.Instance(), runBoth, 0)
			if samplesCPUTime {
				time.Sleep(spinTime)
			}
			return nil
		})))
		shares := e.profile(func() { e.returns(0, instance, "ask") })
		e.hasShare(shares, "ask host", 0.15, 0.85)
		e.hasShare(shares, "ask host run both heavy", 0.1, 0.8)
	})
}

func TestProfileOfARunningGuestBesideGos(t *testing.T) {
	e, running := env{t, nil}, make(chan struct{})
	if pprof.StartCPUProfile(io.Discard) == nil { // unless the test itself is being profiled
		defer pprof.StopCPUProfile()
	}
	var call sync.WaitGroup
	instance := e.instantiate(profiled, one("host", action(func(c *wasm.Caller) error {
		close(running)
		e.spin(c.Instance(), runDive, 0)
		return nil
	})))
	call.Go(func() { e.returns(0, instance, "ask") })
	<-running
	shares := e.profile(func() {
		if _, err := wasm.StartCPUProfile(io.Discard); err == nil {
			t.Error("a second profile started")
		}
		call.Wait()
	})
	e.hasShare(shares, "ask host run dive heavy", 0.5, 1.01)
}

func TestPerfMap(t *testing.T) {
	e := env{t, &wasm.Options{PerfMap: true}}
	if runtime.GOOS != "linux" || (env{t, nil}).compile("(func)").Interpreted() {
		t.Skip("needs machine code on Linux")
	}
	// The process keeps its map open, so a second run of this test would find none.
	if perfMapUsed {
		t.Skip("it has run already")
	}
	perfMapUsed = true
	perfMapPath := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	defer func() { e.ok(os.Remove(perfMapPath)) }()

	lazy := e.instantiate(`(func (export "f"))`)
	defer runtime.KeepAlive(lazy)
	e.returns(0, lazy, "f")
	eager := env{t, &wasm.Options{PerfMap: true, Eager: true}}
	defer runtime.KeepAlive(eager.compile(`(func (export "two\n1 2 lines\r\1b"))`))
	path := filepath.Join(t.TempDir(), "file")
	e.ok(os.WriteFile(path, must(wasm.Precompile(e.Context(), []byte(`(func $ahead)`), "", nil)), 0o666))
	defer runtime.KeepAlive(must(wasm.LoadPrecompiledFile(e.Context(), path, e.options)))

	starts := map[string]uint64{}
	for line := range strings.Lines(string(must(os.ReadFile(perfMapPath)))) {
		var start, size uint64
		if _, err := fmt.Sscanf(line, "%x %x ", &start, &size); err != nil || size == 0 {
			t.Fatalf("bad line %q: %v", line, err)
		}
		starts[strings.SplitN(line, " ", 3)[2]] = start
	}
	for _, name := range []string{"two?1 2 lines??\n", "f  \n", "ahead\n"} {
		if starts[name] == 0 {
			t.Errorf("no %q in %v", name, starts)
		}
	}
	for mapping := range strings.Lines(string(must(os.ReadFile("/proc/self/maps")))) {
		if strings.Contains(mapping, path) && strings.Contains(mapping, " r-xp ") {
			t.Errorf("code runs from a file, where perf ignores the map: %s", mapping)
		}
	}
}

var perfMapUsed bool
