package engine

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/native/handmade"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
)

// patience only tells a hang from a slow machine. The benchmarks measure real latencies.
const patience = time.Minute

//go:embed testdata/guests.ir
var guestSource string

// word takes the place of every i64 in a textUnit.
var word = ssa.IntOfSize(native.PointerSize)

// textUnit is a compile.Unit in the IR's text form.
type textUnit struct {
	source string
	names  []string
}

func newTextUnit(t testing.TB, source string) *textUnit {
	source = strings.ReplaceAll(source, "i64", word.String())
	funcs, err := irtext.ParseFor(source, word)
	check(t, err)
	unit := &textUnit{source: source}
	for _, f := range funcs {
		unit.names = append(unit.names, f.Name)
	}
	return unit
}

func (u *textUnit) NumFuncs() int            { return len(u.names) }
func (u *textUnit) Name(s ssa.Symbol) string { return u.names[s] }
func (u *textUnit) Size(ssa.Symbol) int      { return 1 }

func (u *textUnit) NewTranslator() compile.Translator {
	return func(symbol ssa.Symbol, f *ssa.Func) error {
		funcs, err := irtext.ParseFor(u.source, word)
		if err == nil {
			*f = *funcs[symbol]
		}
		return err
	}
}

// guest is a program of the test functions.
type guest struct {
	*Program
	names []string
}

// variant is a way to make and run them.
type variant struct {
	name     string
	mode     Mode
	handmade bool
}

var variants = []variant{
	{"handmade-guard", GuardPages, true},
	{"handmade-portable", Portable, true},
	{"compiled-guard", GuardPages, false},
	{"compiled-portable", Portable, false},
	{"interpreted", Interpreter, false},
}

func (v variant) available() bool {
	if v.handmade {
		return native.CanRun() && (v.mode == Portable || native.EnableGuardPages())
	}
	return Choose(v.mode) == v.mode
}

func (v variant) load(t testing.TB) guest {
	t.Helper()
	if !v.available() {
		t.Skipf("%s is not available here", v.name)
	}
	if v.handmade {
		image, names := handmade.Image(t)
		program, err := Load(image, v.mode, func(s ssa.Symbol) string { return names[s] })
		check(t, err)
		return guest{program, names}
	}
	unit := newTextUnit(t, guestSource)
	program, err := Compile(t.Context(), unit, v.mode, compile.Options{Verify: true})
	check(t, err)
	return guest{program, unit.names}
}

// eachVariant runs a test or a benchmark for each variant.
func eachVariant[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, run func(T, variant, guest)) {
	for _, v := range variants {
		t.Run(v.name, func(t T) { run(t, v, v.load(t)) })
	}
}

// address prefers a function's portable twin, if the mode needs it.
func (g guest) address(name string) uint64 {
	symbol := slices.Index(g.names, name+"Portable")
	if symbol < 0 || g.Mode() == GuardPages {
		symbol = slices.Index(g.names, name)
	}
	return g.Address(ssa.Symbol(symbol))
}

type hostFunc func(call *Call, x, y, z uint64) (uint64, error)

func (f hostFunc) Dispatch(call *Call, x, y, z uint64) (uint64, error) { return f(call, x, y, z) }

var echo = hostFunc(func(_ *Call, x, _, _ uint64) (uint64, error) { return x, nil })

func (g guest) call(ctx context.Context, host Host, name string, args ...uint64) (uint64, error) {
	var a [4]uint64
	copy(a[:], args)
	return g.run(ctx, host, g.address(name), a)
}

func (g guest) run(ctx context.Context, host Host, address uint64, a [4]uint64) (uint64, error) {
	call, err := g.Begin(ctx, host)
	if err != nil {
		return 0, err
	}
	defer call.End()
	return call.Run(address, a[0], a[1], a[2], a[3])
}

// expectHealthy checks that g still works, and that no call was left behind.
func (g guest) expectHealthy(t testing.TB) {
	t.Helper()
	if got, err := g.call(context.Background(), nil, "sum", 1, 10, 100, 1000); got != 8421 || err != nil {
		t.Errorf("sum = %d, %v", got, err)
	}
	eventually(t, "every thread is idle", func() bool { return threads.busy() == 0 })
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func expectTrap(t testing.TB, err error, code ssa.TrapCode, backtrace ...string) {
	t.Helper()
	if trap, ok := errors.AsType[*Trap](err); !ok || trap.Code != code || !slices.Equal(trap.Backtrace, backtrace) {
		t.Errorf("got %#v, want the trap %v in %q", err, code, backtrace)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func fullBacktrace(name string) []string { return slices.Repeat([]string{name}, maxBacktrace) }
